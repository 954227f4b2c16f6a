"""What the plug-in reads from an image's imported file, which only File > Open records."""

import struct

import numpy as np
from gi.repository import Gegl, Gimp

from dialog_case import DialogCase, make_hills, open_main_dialog, run_noninteractive
from files import write_geotiff, write_png
from screen import press_keys
from support import (MAIN_PROCEDURE, create_layer, make_pixels, read_composite, read_pixels,
                     run_tool)
from widgets import Dialog


class ImportedFiles(DialogCase):
    def test_an_indexed_png_with_a_gamma_chunk_gives_the_map_of_its_raw_palette(self):
        indices = make_pixels(make_hills(64, 48))
        palette = np.arange(256, dtype=np.uint8)[:, None].repeat(3, 1) // np.uint8([1, 2, 3])
        layer = self.open_file(write_png(self.directory / "a.png", indices, 1, palette))
        image = layer.get_image()
        palette[128] = 255
        image.get_palette().set_entry_color(128, Gegl.Color.new("white"))
        expected = run_noninteractive(palette[indices[..., 0]])

        for arguments in {}, {"sample-merged": True}:
            result = run_tool(layer, output="new-image", **arguments)
            self.assert_same(read_pixels(result)[..., :3], expected)
        dialog = open_main_dialog()
        dialog.choose_item("Output", "Editable filter")
        press_keys("ctrl+2", "1")
        self.assert_preview_shows(dialog, expected)
        dialog.accept()
        self.assert_same(read_composite(image)[..., :3], expected)

    def test_the_pixel_aspect_follows_the_file_and_stays_with_its_image(self):
        heights = (300 * make_hills(64, 48)).astype(np.float32)
        path = write_geotiff(self.directory / "a.tif", heights, 10)
        square_scale, scale = struct.pack("<2d", 10, 10), struct.pack("<2d", 10, 20)
        path.write_bytes(path.read_bytes().replace(square_scale, scale))
        self.open_file(path)
        dialog = Dialog()
        dialog.enter_value("Meters per pixel", 5)
        dialog.click("Reset")
        dialog.wait_for_value("Strength", 0.1)
        dialog.wait_for_value("Pixel aspect ratio", 0.5)
        dialog.choose_item("Output", "Replace")
        dialog.accept()

        source = heights[..., None]
        repeated = run_tool(create_layer(source), procedure=MAIN_PROCEDURE,
                            run_mode=Gimp.RunMode.WITH_LAST_VALS)
        self.assert_same(read_pixels(repeated), run_noninteractive(source, strength=0.1))
