"""GIMP's exporters store a map's raw values. Running one with its last values gives the options
with which its dialog opens. The TIFF
exporter needs a display for that. ImageMagick decodes the files."""

import shutil
import subprocess

import numpy as np
from gi.repository import Gimp

import files
from dialog_case import DialogCase, show_image
from screen import Window, press_keys, type_text, wait_until
from support import (GimpCase, add_group, add_layer, call_procedure, create_layer, load_image,
                     make_gfile, make_pixels, read_pixels, run_tool, save_image, to_unit_range)
from widgets import Dialog, PlugInWindow

Y, X = np.mgrid[:32, :48]
HEIGHTS = np.clip(0.4 + 0.5 * np.sin(X / 48 * 2 * np.pi) * np.cos(Y / 32 * 2 * np.pi), 0, 1)
SOFT_ALPHA = np.clip(1.3 - np.hypot(X - 24, Y - 16) / 14, 0, 1)

OUTPUTS = ["replace", "new-layer", "new-image", "filter"]
LOSSLESS_FORMATS = ["png", "tga", "dds", "tif", "exr"]
ALL_FORMATS = [*LOSSLESS_FORMATS, "jpg", "webp"]


def load_exr_heights(directory):
    path = files.write_png(directory / "height.png", make_pixels(HEIGHTS, "u16").repeat(3, 2))
    subprocess.run(["magick", path, "-set", "colorspace", "RGB", path.with_suffix(".exr")],
                   check=True)
    image = load_image(path.with_suffix(".exr"))
    assert image.get_precision().value_nick in ("half-linear", "float-linear")
    return image.get_layers()[0]


class ExportedFiles(GimpCase):
    def assert_exports(self, image, expected, formats):
        for extension in formats:
            with self.subTest(format=extension):
                path = save_image(image, self.directory / f"map.{extension}",
                                  Gimp.RunMode.WITH_LAST_VALS)
                actual = files.decode_image(path)[..., :expected.shape[2]]
                errors = abs(actual - 255 * expected.astype(float))
                if extension in LOSSLESS_FORMATS:
                    self.assertLessEqual(errors.max(), 1.5)
                else:  # A color conversion would shift the mean by 15 steps or more.
                    self.assertLess(errors.mean(), 5)

    def assert_every_output_exports(self, create_source, formats, **arguments):
        plain = create_layer(read_pixels(create_source()))
        expected = to_unit_range(read_pixels(run_tool(plain, **arguments)))
        for output in OUTPUTS:
            with self.subTest(output=output):
                result = run_tool(create_source(), output=output, **arguments)
                self.assert_exports(result.get_image(), expected, formats)

    def test_a_16_bit_gray_height(self):
        self.assert_every_output_exports(lambda: create_layer(make_pixels(HEIGHTS, "u16")),
                                         ALL_FORMATS)

    def test_an_exr_height(self):
        self.assert_every_output_exports(lambda: load_exr_heights(self.directory), ALL_FORMATS)

    def test_two_layers_with_a_custom_profile(self):
        def create_source():
            pixels = make_pixels(HEIGHTS).repeat(3, 2)
            image = create_layer(255 - pixels).get_image()
            layer = add_layer(image, pixels)
            image.set_color_profile(Gimp.ColorProfile.new_rgb_srgb_linear())
            return layer
        self.assert_every_output_exports(create_source, ALL_FORMATS)

    def test_a_soft_sprite_and_its_transparent_pixels(self):
        pixels = make_pixels(np.dstack([HEIGHTS] * 3 + [SOFT_ALPHA]))
        self.assert_every_output_exports(lambda: create_layer(pixels), LOSSLESS_FORMATS)

    def test_data_in_alpha(self):
        for arguments in [{"alpha": "height"}, {"packing": "dxt5nm"}]:
            with self.subTest(**arguments):
                self.assert_every_output_exports(lambda: create_layer(make_pixels(HEIGHTS)),
                                                 LOSSLESS_FORMATS, **arguments)

    def test_a_filter_on_a_group(self):
        pixels = make_pixels(HEIGHTS).repeat(3, 2)
        layer = create_layer(pixels)
        group = add_group(layer.get_image())
        layer.get_image().reorder_item(layer, group, 0)
        run_tool(group, output="filter")
        self.assert_exports(layer.get_image(),
                            to_unit_range(read_pixels(run_tool(create_layer(pixels)))),
                            LOSSLESS_FORMATS)

    def test_transparent_pixels_in_a_group_or_above_a_hidden_layer(self):
        pixels = make_pixels(np.dstack([HEIGHTS] * 3 + [SOFT_ALPHA]))

        def create_grouped_source():
            image = create_layer(pixels).get_image()
            image.reorder_item(layer := image.get_layers()[0], add_group(image), 0)
            return layer

        def create_top_source():
            background = create_layer(pixels)
            background.set_visible(False)
            return add_layer(background.get_image(), pixels)

        for create_source in create_grouped_source, create_top_source:
            with self.subTest(create_source.__name__):
                self.assert_every_output_exports(create_source, ["png"])

    def test_a_filter_after_a_change_of_encoding(self):
        pixels = make_pixels(HEIGHTS, "float").repeat(3, 2)
        expected = read_pixels(run_tool(create_layer(pixels)))
        image = run_tool(create_layer(pixels, "LINEAR"), output="filter").get_image()
        for precision in [Gimp.Precision.FLOAT_LINEAR, Gimp.Precision.U16_NON_LINEAR]:
            with self.subTest(precision.value_nick):
                image.convert_precision(precision)
                self.assert_exports(image, expected, LOSSLESS_FORMATS)

    def test_a_gray_map_of_an_exr_height(self):
        result = run_tool(load_exr_heights(self.directory), output="new-image", map="curvature",
                          procedure="plug-in-occlusion-from-height")
        self.assert_exports(result.get_image(), read_pixels(result)[..., :1], ["png", "exr"])

    def test_the_tag_and_the_export_options_survive_an_xcf(self):
        result = run_tool(create_layer(make_pixels(HEIGHTS)), output="new-layer", alpha="height")
        image = load_image(save_image(result.get_image(), self.directory / "a.xcf"))
        self.assert_exports(image, to_unit_range(read_pixels(result)), LOSSLESS_FORMATS)

    def test_any_other_image_gets_the_exr_that_gimp_writes(self):
        for sample, channels in [("u8", 3), ("float", 4)]:
            image = create_layer(make_pixels(HEIGHTS, sample).repeat(channels, 2)).get_image()
            expected = self.directory / "expected.exr"
            call_procedure("file-exr-export", image=image, file=make_gfile(expected))
            actual = save_image(image, self.directory / "actual.exr")
            self.assert_same(files.decode_image(actual, "u16"), files.decode_image(expected, "u16"))


class ExportAsMenu(DialogCase):
    def export_by_menu(self, name, dialog_title):
        path = self.directory / name
        Window("GIMP$")
        press_keys("ctrl+shift+e")
        chooser = Window("^Export Image$")
        press_keys("ctrl+a")
        type_text(str(path))
        press_keys("Return")
        if dialog_title:
            options = PlugInWindow(dialog_title)
            options.click("Export")
        chooser.wait_until_closed()
        wait_until(name, lambda: self.is_exported(path))
        return files.decode_image(path)

    def is_exported(self, path):
        exported = self.image.get_exported_file()
        return exported and exported.get_path() == str(path)

    def test_an_exr_height_with_the_height_in_alpha_as_a_new_layer(self):
        self.directory = self.directory.with_name(self.directory.name.split()[0])
        self.directory.mkdir()
        self.addCleanup(shutil.rmtree, self.directory)  # type_text() takes only ASCII.
        # show_image() expects the window title of an image without a file.
        self.image = load_exr_heights(self.directory).get_image().duplicate()
        self.displays.append(show_image(*self.image.get_layers()))
        dialog = Dialog()
        dialog.choose_item("Output", "New layer")
        dialog.click("Format")
        dialog.choose_item("Alpha", "Height")
        dialog.accept()

        expected = 255 * read_pixels(self.image.get_selected_layers()[0]).astype(float)
        self.assertEqual(expected[..., 3].min(), 0)
        for name, title in [("a.png", "Export Image as PNG"), ("a.tif", "Export Image as TIFF"),
                            ("a.tga", "Export Image as TGA"), ("a.dds", "Export Image as DDS"),
                            ("a.exr", None)]:
            np.testing.assert_allclose(self.export_by_menu(name, title), expected, atol=1,
                                       err_msg=name)
