"""Takes the manual's screenshots of a generated height. scripts/make-pictures runs it."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from gi.repository import Gimp

from dialog_case import show_image
from screen import Window, capture_rectangle, move_pointer, press_keys, save_screenshot
from support import (SOURCE_ROOT, create_layer, make_pixels, read_pixels, run_script_fu,
                     to_unit_range)
from widgets import Dialog, PlugInWindow

THUMBNAIL_SIZE = 250
SHAPE_TOOLTIP, MAPPING_TOOLTIP = "The shape that", "How depth is"


def make_example_height():
    run_script_fu((SOURCE_ROOT / "examples/height.scm").read_text() + "(nfh-example-height 1024)")
    return Gimp.get_images()[0].get_layers()[0]


def colorize_heights(heights):
    """Returns sandstone with moss in the gaps."""
    levels = np.quantile(heights, [0, 0.12, 0.26, 0.6, 1])
    ramp = np.array([[40, 48, 26], [78, 88, 44], [140, 118, 92], [176, 150, 118], [198, 180, 152]])
    return make_pixels(np.dstack([np.interp(heights, levels, channel) for channel in ramp.T / 255]))


def crop_to_square(frame):
    size = min(frame.shape[:2])
    top, left = (np.array(frame.shape[:2]) - size) // 2
    return frame[top:top + size, left:left + size]


def save_jpeg(pixels, path, *options):
    with tempfile.NamedTemporaryFile(suffix=".ppm") as raw:
        save_screenshot(pixels, raw.name)
        subprocess.run(["magick", raw.name, *options, "-strip", "-quality", "84",
                        "-sampling-factor", "1x1", path], check=True)


def save_row(frames, path):
    save_jpeg(np.hstack([crop_to_square(frame) for frame in frames]), path,
              "-resize", f"x{THUMBNAIL_SIZE}")


def capture_window(window):
    """Returns the window's content, without the window manager's frame."""
    move_pointer(0, 0)
    window.wait_for_stable_frame()
    return window.get_content().capture_screenshot()


def capture_after_keys(dialog, *keys):
    previous_frame = dialog.wait_for_stable_frame()
    press_keys(*keys)
    return dialog.wait_for_stable_frame(unlike=previous_frame)


def save_dialog_screenshots(output_directory):
    dialog = Dialog()
    dialog.enter_value("Strength", 56)
    save_row([capture_after_keys(dialog, key) for key in ["ctrl+1", "ctrl+2", "ctrl+3", "t"]],
             output_directory / "preview-views.jpg")

    press_keys("t", "ctrl+4")
    dialog.choose_item("Color", "Colors")
    dialog.choose_item(SHAPE_TOOLTIP, "Sphere")
    save_jpeg(capture_window(dialog), output_directory / "dialog.jpg")

    dialog.choose_item(SHAPE_TOOLTIP, "Plane")
    capture_after_keys(dialog, "ctrl+4", *["Up"] * 2, *["plus"] * 5)
    frames = [dialog.wait_for_stable_frame()]
    for mapping in "Parallax", "Steep", "Relief":
        dialog.choose_item(MAPPING_TOOLTIP, mapping)
        frames.append(dialog.wait_for_stable_frame(unlike=frames[-1]))
    save_row(frames, output_directory / "preview-mappings.jpg")

    dialog.click("Export...")
    export = PlugInWindow("Export Material")
    export.choose_item("Engine", "Unreal")
    export.enter_value("Directory", "/home/user/game/textures")
    export.enter_value("Name", "cobblestones")
    press_keys("ctrl+5")
    save_jpeg(capture_window(export), output_directory / "export.jpg")
    export.close("Escape")
    Dialog(menu_keys=()).cancel()


def save_viewer_screenshot(path):
    gimp = Window("GIMP$")
    gimp.set_geometry(x=0, y=0, width=860, height=600)
    viewer = Dialog("View Normal Map", ("alt+r", "m", "v"))
    viewer.set_geometry(x=862, y=0, width=440, height=600)
    move_pointer(1365, 767)
    viewer.wait_for_stable_frame()
    save_jpeg(capture_rectangle(0, 0, 1304, 624), path, "-resize", "1000x")
    viewer.cancel()


def main(output_directory):
    heights = make_example_height()
    colors = create_layer(colorize_heights(to_unit_range(read_pixels(heights))[..., 0]))
    colors.set_name("Colors")
    colors.get_image().insert_layer(colors.copy(), None, 1)
    show_image(heights)
    save_dialog_screenshots(Path(output_directory))
    save_viewer_screenshot(Path(output_directory, "viewer.jpg"))
