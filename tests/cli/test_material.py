"""nfh material: names, channels, and all-or-nothing writes."""

import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np

from cli_case import (PROGRAM, TIMEOUT_SECONDS, CliCase, get_png_depth, list_files, make_terrain,
                      read_files, read_image, write_image)

ALL_MAPS = "normal,height,occlusion,curvature,cavity,roughness,orm,mask,color"


class Material(CliCase):
    def setUp(self):
        super().setUp()
        write_image("wall_height.png", make_terrain(), depth=8)

    def export(self, *options, source="wall_height.png", directory="out", **keywords):
        return self.run_nfh("material", source, directory, *options, **keywords)

    def run_tool(self, name, *options):
        self.run_nfh(name, "wall_height.png", "expected.png", "--overwrite", *options)
        return read_image("expected.png")

    def test_each_engine_gets_its_names_and_green_direction(self):
        for engine, convention, names in [
            ("generic", "directx", "wall_normal"),
            ("godot", "opengl", "wall_height wall_normal wall_orm"),
            ("unity", "opengl", "wall_height wall_mask wall_normal"),
            ("Unreal", "directx", "T_wall_H T_wall_N T_wall_ORM"),
        ]:
            given = "opengl" if engine == "Unreal" else "directx"
            self.export("--engine", engine, "--convention", given, directory=engine)
            self.assertEqual(list_files(engine), [f"{name}.png" for name in names.split()])
            normal_map, = Path(engine).glob("*_[nN]*")
            self.assert_close(read_image(normal_map),
                              self.run_tool("normal", "--convention", convention), 0)

    def test_every_map_comes_from_the_same_processed_height(self):
        settings = "--strength 20 --smooth 1.5 --detail-large 0.5 --deband --invert".split()
        self.export("--maps", ALL_MAPS, "--metallic", 0.2, "--intensity", 1.5, *settings)
        maps = {name: read_image(f"out/wall_{name}.png") for name in ALL_MAPS.split(",")}
        self.assert_close(maps["normal"], self.run_tool("normal", *settings), 0)
        self.assert_close(maps["height"][..., 0],
                          self.run_tool("normal", "--alpha", "height", *settings)[..., 3])
        for name in ["ambient-occlusion", "cavity", "curvature"]:
            self.assert_close(maps[name.split("-")[-1]], self.run_tool(
                "occlusion", "--map", name, "--intensity", 1.5, *settings), 1.01)
        self.assert_close(maps["color"], read_image("wall_height.png"), 0)

        occlusion, roughness = maps["occlusion"][..., 0], maps["roughness"][..., 0]
        self.assertGreater(min(np.ptp(occlusion), np.ptp(roughness)), 0.01)
        one = np.ones_like(occlusion)
        self.assert_close(maps["orm"], np.dstack([occlusion, roughness, 0.2 * one, one]))
        self.assert_close(maps["mask"], np.dstack([0.2 * one, occlusion, one, 1 - roughness]), 1.01)

    def test_the_maps_tile_if_the_height_does(self):
        write_image("shifted.png", np.roll(make_terrain(), (20, 27), (0, 1)), depth=8)
        options = ["--maps", ALL_MAPS, "--base-name", "a", "--strength", 20, "--smooth", 1]
        self.export(*options)
        self.export(*options, source="shifted.png", directory="shifted")
        for name in list_files("out"):
            self.assert_close(np.roll(read_image(f"out/{name}"), (20, 27), (0, 1)),
                              read_image(f"shifted/{name}"), 1.01)

    def test_the_height_has_16_bits_no_gamma_and_a_reported_scale(self):
        output = self.export("--engine", "godot", "--bits", 8, "--strength", 20)
        self.assertIn("wall_height.png: white is 20 pixels above black", output)
        self.assertEqual([get_png_depth(f"out/{name}") for name in list_files("out")], [16, 8, 8])
        self.assert_close(read_image("out/wall_height.png"), read_image("wall_height.png"), 0.01)
        for data in read_files("out").values():
            self.assertNotRegex(data[:data.index(b"IDAT")], rb"gAMA|sRGB|iCCP|cHRM")
        self.export("--engine", "godot", "--format", "tga", directory="tga")
        self.assertEqual(list_files("tga"), ["wall_height.png", "wall_normal.tga", "wall_orm.tga"])

    def test_elevations_are_stretched_to_the_range_of_the_height_map(self):
        meters = np.round(1000 + 500 * make_terrain(121))
        Path("N45E006.hgt").write_bytes(meters.astype(">i2").tobytes())
        output = self.export("--maps", "height", "--strength", 0.5, source="N45E006.hgt")
        self.assertIn(f"white is {np.ptp(meters) / 2:g} pixels", output)
        self.assert_close(read_image("out/N45E006_height.png")[..., 0],
                          (meters - meters.min()) / np.ptp(meters), 0.01)

    def test_a_finished_normal_map_is_kept_and_the_others_come_from_its_height(self):
        self.export("--engine", "unreal", "--strength", 15, directory="expected")
        self.run_nfh("normal", "wall_height.png", "wall_normal.png", "--strength", 15)
        self.export("--engine", "unreal", source="wall_normal.png")
        expected = read_image("wall_normal.png")
        # A green of 127 or 128 is flat in both conventions.
        is_tilted = np.abs(expected[..., 1] * 255 - 127.5) > 1
        expected[is_tilted, 1] = 1 - expected[is_tilted, 1]
        self.assert_close(read_image("out/T_wall_N.png"), expected, 0.01)
        for name in ["T_wall_H.png", "T_wall_ORM.png"]:
            self.assertGreater(np.corrcoef(read_image(f"out/{name}")[..., 0].flat,
                                           read_image(f"expected/{name}")[..., 0].flat)[0, 1], 0.98)
        self.assertIn("normal map", self.export("--maps=color", source="wall_normal.png", status=1))

    def test_a_linear_color_map_gets_the_srgb_curve(self):
        write_image("color.exr", np.full((8, 8, 3), 0.214), "-set", "colorspace", "RGB")
        self.export("--maps", "color", "--color", "color.exr")
        self.assert_close(read_image("out/wall_color.png"), [0.5, 0.5, 0.5, 1])

    def test_only_our_files_are_replaced_without_overwrite(self):
        self.export("--engine", "godot")
        first = read_files("out")
        self.export("--engine", "godot", "--invert")
        self.assertFalse(set(first.values()) & set(read_files("out").values()))

        write_image("out/wall_orm.png", make_terrain())
        before = read_files()
        self.assertIn("wall_orm.png", self.export("--engine", "godot", status=1))
        self.assertIn("would overwrite a source",
                      self.export("--engine", "godot", "--overwrite", directory=".", status=1))
        self.assertEqual(read_files(), before)
        self.export("--engine", "godot", "--overwrite")
        self.assertEqual(read_files("out"), first)

    def test_a_base_name_cannot_leave_the_directory(self):
        self.export("--base-name", '../"a"/$(b) 高')
        self.assertEqual(list_files(), ["out/_.__a__$(b) 高_normal.png", "wall_height.png"])
        self.assertIn("base-name", self.export("--base-name", " ", status=2))
        self.assertIn('maps is "bump"', self.export("--maps", "normal,bump", status=2))

    def test_a_full_disk_keeps_the_previous_set(self):
        def limit_file_size():
            """The normal map fits, and the mask does not."""
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (14000, 14000))

        options = ["--maps", "normal,mask", "--format", "tiff"]
        self.export(*options)
        before = read_files("out")
        self.assertIn("File too large", self.export(*options, "--invert", status=1,
                                                    preexec_fn=limit_file_size))
        self.assertEqual(read_files("out"), before)

    def test_a_signal_keeps_the_previous_set_and_leaves_no_lasting_temporary_file(self):
        write_image("large.r16", make_terrain(1024))
        options = ["--maps", ALL_MAPS, "--base-name", "wall"]
        self.export(*options)
        before = read_files("out")
        for number, status in [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)]:
            process = subprocess.Popen([PROGRAM, "material", "large.r16", "out", "--threads=1",
                                        *options], stderr=subprocess.DEVNULL)
            while len(os.listdir("out")) < len(before) + 2 and process.poll() is None:
                time.sleep(0.001)
            process.send_signal(number)
            self.assertEqual(process.wait(TIMEOUT_SECONDS), status)
            if number == signal.SIGINT:
                self.assertEqual(read_files("out"), before)
        self.assertLess(before.items(), read_files("out").items())
        self.export(*options)
        self.assertEqual(read_files("out"), before)


if __name__ == "__main__":
    unittest.main()
