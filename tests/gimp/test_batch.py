"""The directory procedure. tests/cli covers the rules that it shares with nfh. Files are read back
with ImageMagick, not GIMP."""

import itertools
import os
import struct
import subprocess

import numpy as np

import files
from support import (FILES, GimpCase, ProcedureError, add_layer, call_procedure, compute_normals,
                     create_layer, load_image, make_gfile, make_noise, make_pixels, read_pixels,
                     run_tool, save_image, to_unit_range)


class Batch(GimpCase):
    def setUp(self):
        super().setUp()
        self.source = self.directory / "in"
        self.target = self.directory / "out" / "nested"
        self.source.mkdir()

    def add_png(self, name, pixels=None, **options):
        pixels = make_noise() if pixels is None else pixels
        return files.write_png(self.source / name, pixels, **options)

    def run_batch(self, **arguments):
        arguments = {"source_folder": make_gfile(self.source),
                     "target_folder": make_gfile(self.target), "edges": "extend", **arguments}
        return call_procedure(FILES, **arguments)

    def list_outputs(self):
        return sorted(str(path.relative_to(self.target))
                      for path in self.target.rglob("*") if path.is_file())

    def test_names_lose_their_height_suffixes_in_any_letter_case(self):
        self.add_png("wall_height.png")
        self.add_png("Стена-Displacement.PNG")
        self.add_png("height.png")
        save_image(create_layer(make_noise()).get_image(), self.source / "roof.jpg").rename(
            self.source / "roof_disp.JPG")
        save_image(create_layer(make_noise()).get_image(), self.source / "v1.2.tif")
        (self.source / "license.txt").write_text("CC0")
        self.assertEqual(self.run_batch()[0], 5)
        self.assertEqual(self.list_outputs(),
                         ["height_normal.png", "roof_normal.png", "v1.2_normal.png",
                          "wall_normal.png", "Стена_normal.png"])

    def test_every_format_holds_the_expected_values_even_under_zero_alpha(self):
        ramp = np.tile(np.linspace(0, 1, 150), (140, 1))
        noise = to_unit_range(make_noise(channels=1, sample="u16"))[..., 0]
        source = make_pixels(ramp * noise, "u16")
        self.add_png("a.png", source, gamma=1)
        cases = [("png", 8), ("png", 16), ("tga", 8), ("tiff", 8), ("tiff", 16), ("dds", 8),
                 ("dds", 16), ("exr", 16)]
        for (extension, bits), alpha in itertools.product(cases, ["keep", "height"]):
            with self.subTest(extension=extension, bits=bits, alpha=alpha):
                self.run_batch(format=extension, bits=bits, alpha=alpha, overwrite=True)
                result = files.decode_image(self.target / f"a_normal.{extension[:3]}", f"u{bits}")
                tolerance = 20 if extension == "exr" else 1
                self.assert_close(result, compute_normals(source), tolerance)
                expected_alpha = to_unit_range(source) if alpha == "height" else 1
                self.assert_close(result[..., 3:], expected_alpha, tolerance)

    def test_every_kind_of_source_gives_the_same_values(self):
        gray = make_noise(channels=1) & 0xF0
        plain = self.add_png("plain.png", gray)
        self.add_png("gamma.png", gray.repeat(3, 2), gamma=0.35)
        self.add_png("depth16.png", gray.astype(np.uint16) * 257)
        for name, options in [("palette.png", ["-define", "png:color-type=3"]),
                              ("interlaced.png", ["-interlace", "PNG"]), ("b.bmp", []),
                              ("t.tga", []), ("t.tiff", ["-depth", "16"]), ("g.gif", [])]:
            subprocess.run(["magick", plain, *options, self.source / f"{name}_{name}"], check=True)
        linear = create_layer(make_pixels(to_unit_range(gray), "float").repeat(3, 2), "LINEAR")
        save_image(linear.get_image(), self.source / "linear.exr")
        layers = create_layer(make_noise(seed=2)).get_image()
        add_layer(layers, gray.repeat(3, 2))
        save_image(layers, self.source / "layers.xcf")

        self.assertEqual(self.run_batch(bits=8)[0], 11)
        for name in self.list_outputs():
            with self.subTest(name):
                self.assert_close(files.decode_image(self.target / name), compute_normals(gray))

    def test_an_xcf_is_read_beneath_the_editable_filter(self):
        for name, layer_count in [("single", 1), ("layered", 2)]:
            layer = create_layer(make_noise(seed=layer_count))
            if layer_count == 2:
                layer = add_layer(layer.get_image(), make_noise())
            run_tool(layer, output="filter", strength=30)
            save_image(layer.get_image(), self.source / f"{name}.xcf")
        self.assertEqual(self.run_batch()[0], 2)
        for name in self.list_outputs():
            self.assert_close(files.decode_image(self.target / name), compute_normals(make_noise()))

    def test_a_single_file_needs_no_target_directory(self):
        self.run_batch(source_folder=make_gfile(self.add_png("wall.png")), target_folder=None)
        self.assert_close(files.decode_image(self.source / "wall_normal.png"),
                          compute_normals(make_noise()))

    def test_an_output_name_with_an_extension_skips_no_source(self):
        self.add_png("wall.png")
        self.run_batch(output_name="{name}.png")
        self.assertEqual(self.list_outputs(), ["wall.png"])

    def test_dds_takes_compression_and_mipmaps(self):
        self.add_png("a.png", make_noise(16, 16))
        self.run_batch(format="DDS", compression="BC5", mipmaps=True)
        data = (self.target / "a_normal.dds").read_bytes()
        self.assertEqual(struct.unpack_from("<I", data, 28), (5,))
        self.assertIn(len(data) - 16 * (16 + 4 + 1 + 1 + 1), [128, 148])

    def test_a_jpeg_gives_the_same_pixels_as_through_gimp_s_loader(self):
        plain = files.write_png(self.directory / "plain.png", make_noise())
        for name, options in [("color", "-sampling-factor 2x2"), ("gray", "-type Grayscale"),
                              ("interlaced", "-interlace JPEG"), ("cmyk", "-colorspace CMYK")]:
            subprocess.run(["magick", plain, *options.split(), self.source / f"{name}.jpg"],
                           check=True)
        data = (self.source / "color.jpg").read_bytes()
        exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
        (self.source / "rotated.jpg").write_bytes(
            data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + data[2:])

        self.assertEqual(self.run_batch(bits=8)[0], 5)
        for path in self.source.iterdir():
            with self.subTest(path.name):
                result = files.decode_image(self.target / f"{path.stem}_normal.png")[..., :3]
                expected = run_tool(load_image(path).get_layers()[0], edges="extend")
                self.assert_same(result, read_pixels(expected))

    def test_pngs_are_at_most_a_fifth_larger_than_gimp_s_whether_or_not_they_repeat(self):
        tiled = np.tile(make_noise(32, 32), (16, 16, 1))
        for name, pixels in [("noise", make_noise(512, 512)), ("tiled", tiled)]:
            self.add_png(f"{name}.png", pixels)
            self.run_batch()
            output = self.target / f"{name}_normal.png"
            self.assert_close(files.decode_image(output), compute_normals(pixels))
            reference = save_image(load_image(output), self.directory / "gimp.png")
            self.assertLess(output.stat().st_size, 1.2 * reference.stat().st_size)

    def test_the_depth_follows_the_source(self):
        self.add_png("a.png")
        self.add_png("b.png", make_noise(sample="u16"))
        self.run_batch()
        depths = [(self.target / name).read_bytes()[24] for name in self.list_outputs()]
        self.assertEqual(depths, [8, 16])

    def test_a_second_run_in_one_directory_changes_nothing_without_overwrite(self):
        self.add_png("wall.png")
        self.target = self.source
        self.run_batch(target_folder=None)
        (self.source / "wall_normal.png").write_text("edited")
        self.assertEqual(self.run_batch()[1], "Converted: 0. Already there: 1. Failed: 0.")
        self.assertEqual((self.source / "wall_normal.png").read_text(), "edited")
        self.run_batch(overwrite=True)
        self.assertEqual(self.list_outputs(), ["wall.png", "wall_normal.png"])
        self.assert_close(files.decode_image(self.source / "wall_normal.png"),
                          compute_normals(make_noise()))

    def test_sources_that_would_share_a_name_are_reported(self):
        for name in ["wall_height.png", "WALL_disp.png", "roof.png"]:
            self.add_png(name)
        with self.assertRaisesRegex(ProcedureError, 'WALL_disp.png: It and "wall_height.png"'):
            self.run_batch(overwrite=True)
        self.assertEqual(self.list_outputs(), ["roof_normal.png"])

    def test_a_source_is_never_overwritten_even_through_a_link(self):
        before = self.add_png("wall.png").read_bytes()
        (self.directory / "link").symlink_to(self.source)
        with self.assertRaisesRegex(ProcedureError, "would overwrite a source"):
            self.run_batch(target_folder=make_gfile(self.directory / "link"), output_name="{name}",
                           overwrite=True)
        self.assertEqual((self.source / "wall.png").read_bytes(), before)

    def test_unreadable_files_are_named_and_the_rest_converted(self):
        good = self.add_png("good.png").read_bytes()
        (self.source / "cut.png").write_bytes(good[:500])
        (self.source / "empty.jpg").touch()
        photo = save_image(create_layer(make_noise()).get_image(), self.source / "part.jpg")
        photo.write_bytes(photo.read_bytes()[:-2000])
        (self.source / "gone.png").symlink_to("nowhere")
        with self.assertRaises(ProcedureError) as caught:
            self.run_batch()
        self.assertRegex(str(caught.exception), "Converted: 1.* Failed: 4.\n.*cut.png: .*truncated"
                                                ".*\n.*empty.jpg: .+(\n.*)*gone.png: .+"
                                                "\n.*part.jpg: .*JPEG data is corrupt")
        self.assertEqual(self.list_outputs(), ["good_normal.png"])

    def test_patterns_and_recursion_choose_the_files(self):
        for name in ["a_height.png", "a_albedo.png", "sub/b_HEIGHT.png", ".cache/c_height.png"]:
            self.add_png(name)
        (self.source / "sub" / "loop").symlink_to(self.source)
        os.mkfifo(self.source / "pipe_height.png")
        self.target = self.source / "maps"
        self.run_batch(pattern="*_height.*", output_name="{name}")
        self.assertEqual(self.list_outputs(), ["a.png"])
        self.run_batch(pattern="*_height.*", output_name="{name}", recursive=True)
        self.assertEqual(self.list_outputs(), ["a.png", "sub/b.png"])

    def test_invalid_requests_are_rejected_before_any_file(self):
        self.add_png("a.png")
        for message, arguments in [
            ("bits.* is 16.*tga", {"format": "tga", "bits": 16}),
            ("without a directory", {"output_name": "../{name}"}),
            ('format is "jpg"', {"format": "jpg"}),
            ("no height maps matching", {"pattern": "*.tif"}),
            ("missing", {"source_folder": make_gfile(self.directory / "missing")}),
            ("Choose a source directory", {"source_folder": None}),
        ]:
            with self.assertRaisesRegex(ProcedureError, message):
                self.run_batch(**arguments)
        self.assertFalse(self.target.exists())
