"""plug-in-export-material, as a script calls it."""

import numpy as np
from gi.repository import Gimp

from files import decode_image, write_png
from process_monitor import kill_plug_in_when
from support import (GimpCase, ProcedureError, add_layer, call_procedure, compute_correlation,
                     create_layer, make_gfile, make_large_noise, make_pixels, read_composite,
                     read_pixels, run_tool)


def make_heights(width=80, height=60):
    y, x = np.mgrid[:height, :width] * 2 * np.pi
    return make_pixels(np.dstack([0.5 + 0.4 * np.sin(3 * x / width) * np.sin(2 * y / height)] * 3))


def compute_normal_map(pixels, **settings):
    return read_pixels(run_tool(create_layer(pixels), **settings))[..., :3]


class ExportMaterial(GimpCase):
    def run_export(self, layer, **arguments):
        """Returns the written paths and the height range."""
        arguments = {"output_directory": make_gfile(self.directory), "base_name": "wall",
                     **arguments}
        return call_procedure("plug-in-export-material", image=layer.get_image(), drawables=[layer],
                              **arguments)

    def decode_rgb(self, name):
        return decode_image(self.directory / name)[..., :3]

    def list_names(self):
        return sorted(path.name for path in self.directory.iterdir())

    def test_an_engine_s_set_is_written_and_the_image_is_unchanged(self):
        heights = make_heights()[..., :1]
        layer = create_layer(heights)
        layer.get_image().clean_all()
        paths, height_range = self.run_export(layer, engine="Unreal", strength=5)
        self.assertEqual(self.list_names(), ["T_wall_H.png", "T_wall_N.png", "T_wall_ORM.png"])
        self.assertEqual(sorted(paths), [str(self.directory / name) for name in self.list_names()])
        self.assertEqual(Gimp.get_images(), [layer.get_image()])
        self.assertFalse(layer.get_image().is_dirty())
        self.assert_same(read_pixels(layer), heights)
        self.assert_same(self.decode_rgb("T_wall_N.png"),
                         compute_normal_map(heights, strength=5, convention="directx"))
        relief = np.ptp(decode_image(self.directory / "T_wall_H.png",
                                     "u16")[..., 0]) / 65535 * height_range
        self.assertAlmostEqual(relief, np.ptp(heights) / 255 * 5, delta=0.01)

    def test_a_filter_provides_the_settings_that_are_not_given(self):
        layer = create_layer(make_heights())
        run_tool(layer, output="filter", strength=4, smooth=2)
        self.run_export(layer)
        self.assert_same(self.decode_rgb("wall_normal.png"),
                         read_composite(layer.get_image())[..., :3])
        self.run_export(layer, strength=2)
        self.assert_same(self.decode_rgb("wall_normal.png"),
                         compute_normal_map(make_heights(), strength=2, smooth=2))

    def test_a_preset_changes_only_the_filter_s_settings_that_it_names(self):
        layer = create_layer(make_heights())
        run_tool(layer, output="filter", strength=4, smooth=2)
        self.run_export(layer, preset="Unreal", smooth=1)
        self.assert_same(
            self.decode_rgb("wall_normal.png"),
            compute_normal_map(make_heights(), strength=4, smooth=1, convention="directx"))

    def test_a_finished_normal_map_changes_only_its_convention(self):
        normal_map = compute_normal_map(make_heights(), strength=6)
        self.run_export(create_layer(normal_map), engine="unreal")
        expected = np.abs(normal_map - np.array([0, 255, 0]))
        # 127 and 128 both stand for zero, which may be written as either.
        error = np.abs(self.decode_rgb("T_wall_N.png") - expected)
        self.assertFalse((error > np.isin(expected, (127, 128))).any())
        recovered = self.decode_rgb("T_wall_H.png")
        self.assertGreater(compute_correlation(recovered, make_heights()), 0.98)

    def test_sample_merged_and_auto_strength_match_the_filter(self):
        image = create_layer(make_heights()).get_image()
        top = add_layer(image, make_heights(40, 30))
        self.run_export(top, sample_merged=True, auto_strength=True)
        self.assert_same(self.decode_rgb("wall_normal.png"),
                         compute_normal_map(read_composite(image), auto_strength=True))

    def test_the_color_map_is_srgb(self):
        linear = create_layer(make_pixels(np.full((60, 80, 3), (0.214, 0, 1)), "float"), "LINEAR")
        for source, arguments in (linear, {}), (create_layer(make_heights()), {"color": linear}):
            self.run_export(source, maps="color", bits=8, **arguments)
            np.testing.assert_allclose(self.decode_rgb("wall_color.png")[9, 9], (128, 0, 255),
                                       atol=1)

    def test_the_names_default_to_the_source_s_and_stay_inside_the_directory(self):
        layer = create_layer(make_heights())
        layer.get_image().set_file(make_gfile(self.directory / "höhe_disp.xcf"))
        paths, _ = self.run_export(layer, output_directory=None, base_name="")
        self.assertEqual(paths, [str(self.directory / "export" / "höhe_normal.png")])

        layer = create_layer(make_heights())
        layer.set_name('../a/"b"')
        (path,), _ = self.run_export(layer, output_directory=make_gfile(self.directory / "out"),
                                     base_name="")
        self.assertEqual([str(child) for child in (self.directory / "out").iterdir()], [path])

    def test_another_program_s_file_needs_overwrite(self):
        source = write_png(self.directory / "wall_height.png", make_heights())
        contents = source.read_bytes()
        with self.assertRaisesRegex(ProcedureError, "wall_height.png"):
            self.run_export(create_layer(make_heights()), engine="godot")
        self.assertEqual((self.list_names(), source.read_bytes()), (["wall_height.png"], contents))
        self.run_export(create_layer(make_heights()), engine="godot", overwrite=True)
        self.assertNotEqual(source.read_bytes(), contents)

    def test_cancelling_keeps_the_previous_set_and_the_next_export_removes_temporary_files(self):
        small = create_layer(make_heights())
        self.run_export(small, engine="unreal")
        previous = {path: path.read_bytes() for path in self.directory.iterdir()}
        large = create_layer(make_large_noise(1500, 1500, 1))
        with (kill_plug_in_when(lambda pid: len(self.list_names()) > len(previous)),
              self.assertRaises(ProcedureError)):
            self.run_export(large, engine="unreal")
        self.assertEqual({path: path.read_bytes() for path in previous}, previous)
        self.run_export(small, engine="unreal")
        self.assertEqual(set(self.directory.iterdir()), set(previous))

    def test_invalid_arguments_are_named_and_nothing_is_written(self):
        layer = create_layer(make_heights())
        for arguments, message in [({"engine": "unrael"}, "unrael.*unreal"),
                                   ({"maps": "normal,bump"}, "bump"),
                                   ({"compression": "bc5"}, "compression"),
                                   ({"output_directory": None}, "output-directory")]:
            with self.subTest(arguments), self.assertRaisesRegex(ProcedureError, message):
                self.run_export(layer, **arguments)
        self.assertEqual(self.list_names(), [])

    def test_export_again_fails_without_an_earlier_export_instead_of_opening_the_dialog(self):
        layer = create_layer(make_heights())
        with self.assertRaisesRegex(ProcedureError, "no export that can be repeated"):
            call_procedure("plug-in-export-material-again", image=layer.get_image(),
                           drawables=[layer], run_mode=Gimp.RunMode.NONINTERACTIVE)
