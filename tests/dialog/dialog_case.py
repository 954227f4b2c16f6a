"""The base class and the fixtures of the dialog tests."""

import concurrent.futures
import os
import re
from pathlib import Path

import numpy as np
from gi.repository import Gimp

from runner import displayed_image_ids
from screen import (Window, find_window, get_property, list_plug_in_pids, list_windows, press_keys,
                    send_window_request, type_text, wait_until)
from support import (GimpCase, call_procedure, create_layer, make_pixels, read_pixels, run_tool,
                     to_unit_range)
from widgets import Dialog, PlugInWindow, click_menu_item

MAX_DISPLAY_ID = 200


def make_hills(width=300, height=260):
    """Returns tiling heights from 0 to 1."""
    y, x = np.ogrid[:height, :width]
    x, y = x * 2 * np.pi / width, y * 2 * np.pi / height
    return 0.5 + 0.3 * np.sin(5 * x) * np.sin(4 * y) + 0.2 * np.sin(3 * x + 2 * y)


def make_rgb_hills(width=300, height=260):
    return make_pixels(make_hills(width, height)).repeat(3, 2)


def show_image(layer):
    """Opens the layer's image in GIMP's window, and returns the display."""
    image = layer.get_image()
    image.set_selected_layers([layer])
    display = Gimp.Display.new(image)
    displayed_image_ids.add(image.get_id())
    image.clean_all()
    Gimp.displays_flush()
    wait_until("image window", lambda: find_window(f"]-{image.get_id()}\\.[0-9]+ .*GIMP$"))
    return display


def run_noninteractive(pixels, **arguments):
    """Returns a script's result."""
    return read_pixels(run_tool(create_layer(pixels), **arguments))


def compute_mean_tilt(normal_map):
    """Returns degrees."""
    return np.degrees(np.arccos((2 * to_unit_range(normal_map)[..., 2] - 1).clip(-1, 1))).mean()


def contains_image(screenshot, pixels):
    """Whether `pixels` appear exactly, at any position."""
    height, width = pixels.shape[:2]
    row_count, column_count = np.subtract(screenshot.shape[:2], (height - 1, width - 1)).clip(0)
    candidates = np.ones((row_count, column_count), bool)
    for y, x in [(0, 0), (height // 2, width // 3), (height - 1, width - 1)]:
        candidates &= (screenshot[y:y + row_count, x:x + column_count] == pixels[y, x]).all(axis=2)
    return any(np.array_equal(screenshot[y:y + height, x:x + width], pixels)
               for y, x in np.argwhere(candidates))


def open_main_dialog(strength=8):
    """Opens Normal From Height from the menu, and sets what a script's defaults would."""
    dialog = Dialog()
    dialog.choose_item("Output", "Replace")
    dialog.enter_value("Strength", strength)
    dialog.find_widget("Preview").grab_focus()
    return dialog


def get_preset_path(name):
    return Path(Gimp.directory(), "normal-from-height", "presets", name + ".preset")


def apply_preset(dialog, name):
    dialog.click("Apply a preset")
    click_menu_item(name)
    dialog.find_widget("Preset: " + name)


def save_preset(dialog, name, button="Presets", item="Save As..."):
    dialog.click(button)
    click_menu_item(item)
    prompt = PlugInWindow(button)
    type_text(name)
    prompt.close("Return")
    dialog.activate()


class DialogCase(GimpCase):
    """Each test starts without stored settings, and fails if the plug-in logs a message."""

    def setUp(self):
        super().setUp()
        for path in Path(Gimp.directory(), "plug-in-settings").glob("*"):
            path.unlink()
        self.displays = []
        self.pool = concurrent.futures.ThreadPoolExecutor(1)
        self.log_offset = os.path.getsize(os.environ["NFH_LOG"])

    def tearDown(self):
        def close_windows():
            pids = list_plug_in_pids()
            if pids:
                press_keys("Escape")  # An open menu would ignore the request to close.
            for window in list_windows():
                if set(get_property(window, "_NET_WM_PID")) & set(pids):
                    send_window_request(window, "_NET_CLOSE_WINDOW")
            return not pids

        # GIMP releases a menu command's return values only when it reaps the process, and crashes
        # if their image has been closed before that.
        wait_until("exit of the plug-in", close_windows)
        self.pool.shutdown()
        for display in filter(Gimp.Display.is_valid, self.displays):
            display.delete()
        log = self.read_log()
        # libgimp may find the pipe closed as any plug-in exits.
        messages = re.findall(r"(?m)^(?!dbus-daemon|.*gimp_flush).*normal-from-height.*", log)
        self.assertEqual(messages, [])

    def read_log(self):
        """Returns what GIMP and its plug-ins have printed since the last call."""
        data = Path(os.environ["NFH_LOG"]).read_bytes()[self.log_offset:]
        self.log_offset += len(data)
        return data.decode(errors="replace")

    def open_image(self, pixels=None):
        """Shows a new image in GIMP's window, and returns its layer."""
        layer = create_layer(make_rgb_hills() if pixels is None else pixels)
        self.displays.append(show_image(layer))
        return layer

    def open_file(self, path):
        """Uses File > Open, because an image that a script loads has no imported file."""
        Window("GIMP$|^GNU Image")
        press_keys("ctrl+o")
        chooser = Window("^Open Image$")
        press_keys("ctrl+l")
        type_text(path.as_uri())
        # The chooser ignores Return until it has listed the directory.
        wait_until("closing of the chooser",
                   lambda: not chooser.is_open() or press_keys("Return"), 0.1)
        wait_until("image window", lambda: find_window(r"\(imported\).*GIMP$"))
        display_id = max(filter(Gimp.Display.id_is_valid, range(1, MAX_DISPLAY_ID)))
        self.displays.append(Gimp.Display.get_by_id(display_id))
        image = Gimp.get_images()[0]
        displayed_image_ids.add(image.get_id())
        return image.get_layers()[0]

    def run_dialog(self, procedure, title, *layers, **arguments):
        """Calls the procedure interactively, and returns its dialog and a future of its return
        values. Make no other call of GIMP until the future is done."""
        arguments["run-mode"] = Gimp.RunMode.INTERACTIVE
        if layers:
            arguments.update(image=layers[0].get_image(), drawables=list(layers))
        future = self.pool.submit(call_procedure, procedure, **arguments)
        return Dialog(title, menu_keys=()), future

    def assert_preview_shows(self, dialog, pixels):
        preview = dialog.find_widget("Preview")
        wait_until("expected pixels in the preview",
                   lambda: contains_image(preview.capture_screenshot(), pixels[..., :3]))
