"""Options, exit statuses, the overwrite rule, and each tool's subcommand."""

import contextlib
import os
import pty
import re
import subprocess
import unittest
from pathlib import Path

import numpy as np

from cli_case import (PROGRAM, RAMP_NORMAL, TIMEOUT_SECONDS, TOP, CliCase, get_png_depth,
                      list_files, make_ramp, make_terrain, read_files, read_image, write_image)

SUBCOMMANDS = ["normal", "material", "adjust", "height", "occlusion", "combine", "photos"]


class Options(CliCase):
    def setUp(self):
        super().setUp()
        write_image("in.png", make_terrain())

    def convert(self, *options, source="in.png"):
        self.run_nfh("normal", source, "out.png", *options)
        return Path("out.png").read_bytes()

    def test_a_ramp_gives_its_slope_in_every_format(self):
        write_image("ramp.png", make_ramp(), depth=8)
        for name in ["a.png", "a.tga", "a.TIF", "a.tiff", "a.exr", "a.dds"]:
            self.run_nfh("normal", "ramp.png", name, "--strength", 255)
            self.assert_close(read_image(name)[..., :3], RAMP_NORMAL, 0.7)

    def test_options_override_presets_in_any_order_and_letter_case(self):
        expected = self.convert("--convention=directx", "--strength=8", "--smooth=0.5")
        Path("mine").write_text("[Normal From Height]\nsmooth=0.5\nstrength=3\ninvert=true")
        self.assertEqual(self.convert("--strength", 8, "--invert=False", "--preset", "unreal",
                                      "--preset", "mine"), expected)
        self.assertNotEqual(self.convert("--convention", "DirectX", "--preset", "mine"), expected)

    def test_a_preset_saved_in_gimp_is_found_by_name(self):
        directory = Path("config/GIMP/3.2/normal-from-height/presets")
        directory.mkdir(parents=True)
        (directory / "Höhe.preset").write_text("[Normal From Height]\nstrength=3")
        expected = self.convert("--strength", 3)
        environment = {"HOME": os.getcwd(), "XDG_CONFIG_HOME": os.path.abspath("config")}
        self.run_nfh("normal", "in.png", "user.png", "--preset", "Höhe", env=environment)
        self.assertEqual(Path("user.png").read_bytes(), expected)

    def test_every_preset_file_is_built_in(self):
        for path in (TOP / "presets").glob("*.preset"):
            self.assertEqual(self.convert("--preset", path.stem), self.convert("--preset", path))

    def test_the_thread_count_does_not_change_the_file(self):
        write_image("in.r16", make_terrain(600))
        self.assertEqual(self.convert("--threads", 1, source="in.r16"),
                         self.convert("--threads", 5, source="in.r16"))

    def test_a_usage_error_names_the_cause_and_writes_nothing(self):
        for arguments, cause in [
            ("in.png out.png --convention dx", 'convention is "dx", but must be one of: opengl,'),
            ("in.png out.png --smooth 300", 'smooth is "300", but must be a number from 0 to 256'),
            ("in.png out.png --deband=maybe", "one of: false, true"),
            ("in.png out.png --radius 3", "Unknown option --radius"),
            ("in.png out.png --strength", "--strength"),
            ("in.png out.png --strength 2 --auto-strength", "cannot be combined"),
            ("in.png out.png --preset Unrael", 'called "Unrael". The presets are .*"Unreal"'),
            ("in.png out.png --format tga", 'format is "tga", but the output is "out.png"'),
            ("in.png out.png --compression bc5", "compression"),
            ("in.png out.tga --bits 16", "16"),
            ("in.png out.jpg", "must be one of: png"),
            ("in.png", "number of paths is 1"),
            ("in.png in.png in.png", "number of paths is 3"),
        ]:
            self.assertRegex(self.run_nfh("normal", *arguments.split(), status=2), cause)
        self.assertIn('no command "normals"', self.run_nfh("normals", status=2))
        self.assertEqual(list_files(), ["in.png"])

    def test_a_dry_run_names_the_outputs_and_writes_nothing(self):
        for arguments, output in [("normal . maps", "maps/in_normal.png"),
                                  ("occlusion in.png ao.png", "ao.png"),
                                  ("material in.png maps --engine unreal", "maps/T_in_ORM.png")]:
            self.assertIn(output, self.run_nfh(*arguments.split(), "--dry-run"))
        self.assertEqual(os.listdir(), ["in.png"])

    def test_the_help_the_man_page_and_the_completion_list_every_option(self):
        def complete(*words):
            script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _nfh "$1";'
                      'echo "${COMPREPLY[@]}"')
            return subprocess.check_output(["bash", "-c", script, "bash",
                                            TOP / "src/cli/completion.bash", PROGRAM, *words],
                                           text=True).split()

        self.assertRegex(self.run_nfh("--version"), r"^nfh \d+\.\d+")
        self.assertEqual(complete(""), ["--help", "--version", *SUBCOMMANDS])
        sections = self.run_nfh("--man-page").replace("\\-", "-").split(".SS nfh ")[1:]
        for name, section in zip(SUBCOMMANDS, sections, strict=True):
            text = self.run_nfh(name, "--help")
            self.assertIn(f"Examples:\n  nfh {name} ", text)
            options = re.findall(r"^  (--[\w-]+)", text, re.M)
            self.assertEqual(re.findall(r"^\.B (--[\w-]+)", section, re.M), options)
            self.assertEqual(complete(name, "--"), ["--help", *options])
        self.assertEqual(complete("normal", "--convention", ""), ["opengl", "directx"])
        self.assertEqual(complete("material", "--engine", "=", "un"), ["unity", "unreal"])

    def test_the_progress_bar_appears_only_on_a_terminal(self):
        command = [PROGRAM, "normal", "in.png", "out.png", "--threads=1"]
        self.assertEqual(subprocess.run(command, capture_output=True).stderr, b"")
        controller, terminal = pty.openpty()
        subprocess.run(command, stdout=terminal, stderr=terminal, timeout=TIMEOUT_SECONDS)
        os.close(terminal)
        text = b""
        with contextlib.suppress(OSError):
            while data := os.read(controller, 4096):
                text += data
        os.close(controller)
        self.assertRegex(text, rb"\[#+\] 100%\r +\rConverted: 1")


class Safety(CliCase):
    def test_a_glob_of_two_height_maps_does_not_overwrite_the_second(self):
        write_image("a.png", make_terrain())
        write_image("b.png", make_ramp())
        before = read_files()
        self.assertRegex(self.run_nfh("normal", "a.png", "b.png", status=1), "b.png.* overwrite")
        self.assertEqual(read_files(), before)
        self.run_nfh("normal", "a.png", "b.png", "--overwrite")
        self.assertEqual(read_image("b.png").shape, (64, 64, 4))

    def test_our_output_is_replaced_only_by_the_same_kind_of_map(self):
        write_image("in.png", make_terrain())
        for name in ["a.png", "a.tga", "a.tif", "a.exr", "a.dds"]:
            self.run_nfh("normal", "in.png", name)
            first = Path(name).read_bytes()
            self.run_nfh("occlusion", "in.png", name, status=1)
            self.assertEqual(Path(name).read_bytes(), first)
            self.run_nfh("normal", "in.png", name, "--invert")
            self.assertNotEqual(Path(name).read_bytes(), first)

    def test_an_input_is_never_replaced(self):
        write_image("in.png", make_terrain())
        self.run_nfh("normal", "in.png", "n.png")
        Path("link").symlink_to(".")
        before = read_files()
        for arguments in ["normal in.png link/in.png", "adjust n.png n.png",
                          "combine n.png in.png ./in.png"]:
            self.assertIn("would overwrite a source",
                          self.run_nfh(*arguments.split(), "--overwrite", status=1))
        self.assertEqual(read_files(), before)

    def test_a_source_that_would_give_a_wrong_map_is_an_error(self):
        write_image("in.png", make_terrain())
        self.run_nfh("normal", "in.png", "normals.tga", "--strength", 20)
        write_image("blank.png", np.dstack([make_ramp()] * 3 + [make_ramp() * 0]), depth=8)
        Path("truncated.png").write_bytes(Path("in.png").read_bytes()[:500])
        for name, cause in [("normals.tga", "already a normal map"), ("truncated.png", ""),
                            ("blank.png", "Every pixel is transparent"), ("missing.png", "")]:
            self.assertRegex(self.run_nfh("normal", name, "out.png", status=1), f"{name}.*{cause}")
        self.run_nfh("material", "blank.png", "maps", status=1)
        self.assertEqual(list_files(), ["blank.png", "in.png", "normals.tga", "truncated.png"])

        arguments = ["normal", "blank.png", "out.png", "--source-alpha=ignore", "--strength=255"]
        self.run_nfh(*arguments, status=1)
        self.run_nfh(*arguments, "--alpha=opaque")
        self.assert_close(read_image("out.png"), np.append(RAMP_NORMAL, 1))

    def test_concurrent_conversions_publish_a_whole_file(self):
        write_image("in.r16", make_terrain(700))
        self.run_nfh("normal", "in.r16", "expected.png")
        processes = [subprocess.Popen([PROGRAM, "normal", "in.r16", "out/a.png", "--overwrite"],
                                      stdout=subprocess.DEVNULL) for _ in range(4)]
        self.assertEqual([process.wait(TIMEOUT_SECONDS) for process in processes], [0] * 4)
        self.assertEqual(read_files("out"), {"a.png": Path("expected.png").read_bytes()})


class Tools(CliCase):
    def setUp(self):
        super().setUp()
        write_image("height.png", make_terrain())
        self.run_nfh("normal", "height.png", "normal.png", "--strength", 10)
        self.normals = read_image("normal.png")

    def test_adjust_flips_green(self):
        self.run_nfh("adjust", "normal.png", "out.png", "--convention", "directx")
        self.assert_close(read_image("out.png"), np.abs([0, 1, 0, 0] - self.normals))

    def test_height_recovers_16_bits_and_prints_the_strength(self):
        self.run_nfh("normal", "height.png", "normal.png", "--strength", 10, "--bits", 8)
        strength = float(self.run_nfh("height", "normal.png", "out.png").split()[-1])
        terrain = make_terrain()
        self.assertAlmostEqual(strength, 10 * np.ptp(terrain), delta=0.1)
        self.assertEqual(get_png_depth("out.png"), 16)
        self.assert_close(read_image("out.png")[..., 0],
                          (terrain - terrain.min()) / np.ptp(terrain), 3)

    def test_occlusion_darkens_valleys(self):
        self.run_nfh("occlusion", "height.png", "out.png", "--strength", 20)
        occlusion = read_image("out.png")[..., 0]
        self.assertGreater(np.corrcoef(occlusion.flat, make_terrain().flat)[0, 1], 0.7)

    def test_combine_adds_the_detail_to_a_flat_base(self):
        write_image("flat.png", np.full((64, 64, 3), [0.5, 0.5, 1]), "-type", "TrueColor")
        self.run_nfh("combine", "flat.png", "normal.png", "out.png")
        self.assert_close(read_image("out.png"), self.normals, 1)
        self.assertIn("missing.png", self.run_nfh("combine", "flat.png", "missing.png", "out.png",
                                                  status=1))

    def test_photos_recovers_the_normals_from_four_shots(self):
        elevation = np.radians(40)
        for index, azimuth in enumerate(np.radians([0, 90, 180, 270])):
            light = np.cos(elevation) * np.array([np.cos(azimuth), np.sin(azimuth), 0])
            light[2] = np.sin(elevation)
            linear = 0.8 * np.clip((2 * self.normals[..., :3] - 1) @ light, 0, 1)
            write_image(f"{index}.png", linear ** (1 / 2.2))
        self.run_nfh("photos", "0.png", "1.png", "2.png", "3.png", "out.png")
        for axis in range(2):
            self.assertGreater(np.corrcoef(read_image("out.png")[..., axis].flat,
                                           self.normals[..., axis].flat)[0, 1], 0.9)
        self.assertIn("3 to 16", self.run_nfh("photos", "0.png", "1.png", "out.png", status=1))

    def test_auto_strength_tilts_by_about_12_degrees(self):
        self.assertIn("height.png: strength",
                      self.run_nfh("normal", "height.png", "out.png", "--auto-strength"))
        tilts = np.degrees(np.arccos(2 * read_image("out.png")[..., 2] - 1))
        self.assertAlmostEqual(tilts.mean(), 12, delta=3)

    def test_elevations_get_their_true_slope(self):
        Path("dem.asc").write_text("ncols 8 nrows 8 xllcorner 0 yllcorner 0 cellsize 30\n"
                                   + "0 30 60 90 120 150 180 210\n" * 8)
        subprocess.run(["gdal_translate", "-q", "-ot", "Int16", "-a_srs", "EPSG:32632", "dem.asc",
                        "dem.tif"], check=True)
        self.run_nfh("normal", "dem.tif", "out.png", "--auto-strength", "--bits", 8)
        self.assert_close(read_image("out.png")[..., :3], RAMP_NORMAL)
        self.run_nfh("normal", "dem.tif", "out.png", "--meters-per-pixel", 40)
        self.assert_close(read_image("out.png")[..., :3], [0.2, 0.5, 0.9])
        self.assertIn("not in meters", self.run_nfh("normal", "height.png", "out.png",
                                                    "--meters-per-pixel", 40, status=1))

    def test_a_grid_in_degrees_gets_its_true_slope_on_both_axes(self):
        """At 45.5° on WGS 84, a degree is 78158 m wide and 111142 m tall."""
        north, east = np.mgrid[1:0:-9j, 0:1:9j]
        meters = np.round(0.1 * 78158 * east + 0.2 * 111142 * north)
        Path("dem").mkdir()
        Path("dem/N45E006.hgt").write_bytes(meters.astype(">i2").tobytes())
        vector = np.array([-0.1, -0.2, 1])
        for arguments, output in [("normal dem maps", "maps/N45E006_normal.png"),
                                  ("material dem/N45E006.hgt .", "N45E006_normal.png")]:
            self.run_nfh(*arguments.split(), "--auto-strength")
            self.assert_close(read_image(output)[..., :3],
                              (vector / np.linalg.norm(vector) + 1) / 2, 0.03)

    def test_raw_width_gives_a_headerless_file_its_shape(self):
        write_image("ramp.r16", make_ramp())
        self.run_nfh("normal", "ramp.r16", "out.png", "--raw-width", 64, "--strength", 255)
        self.assert_close(read_image("out.png")[..., :3], np.full((8, 64, 3), RAMP_NORMAL))


if __name__ == "__main__":
    unittest.main()
