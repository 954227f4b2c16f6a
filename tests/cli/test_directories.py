"""Which files of a directory are sources, and what their outputs are called."""

import os
import struct
import unittest
from pathlib import Path

from cli_case import (CliCase, list_files, make_terrain, read_files, read_image, write_image)


class Directories(CliCase):
    def setUp(self):
        super().setUp()
        write_image("template.png", make_terrain(16))

    def add_files(self, names, directory="in"):
        """Each name gets PNG data, which is recognized by its signature."""
        for name in names.split():
            path = Path(directory, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(Path("template.png").read_bytes())

    def plan_conversion(self, names):
        """Returns {source: output}."""
        self.add_files(names, names[:20])
        lines = self.run_nfh("normal", names[:20], "out", "--dry-run").splitlines()
        return {line.split()[0]: Path(line.split()[2]).name for line in lines if " -> " in line}

    def test_a_texture_set_gives_one_map_from_its_height(self):
        for source, output, others in [
            ("Bricks040_2K-JPG_Displacement.jpg", "Bricks040_2K-JPG_normal.png",
             "Bricks040.png Bricks040_2K-JPG_Color.jpg Bricks040_2K-JPG_NormalGL.jpg "
             "Bricks040_2K-JPG_NormalDX.jpg Bricks040_2K-JPG_Roughness.jpg "
             "Bricks040_2K-JPG_AmbientOcclusion.jpg Bricks040_2K-JPG_Metalness.jpg"),
            ("wall_disp_4k.png", "wall_normal_4k.png",
             "wall_disp_4k.jpg wall_diff_8k.jpg wall_nor_gl_4k.exr wall_rough_4k.jpg "
             "wall_arm_4k.jpg wall_ao_4k.jpg wall_bump_4k.png wall_metal_4k.png"),
            ("skin_Height.1001.png", "skin_normal.1001.png",
             "skin_Base_Color.1001.png skin_Normal_DirectX.1001.png skin_Mixed_AO.1001.png "
             "skin_OcclusionRoughnessMetallic.1001.png skin_Metallic.1001.png"),
            ("T_Wall_H.png", "T_Wall_normal.png",
             "T_Wall_BC.png T_Wall_N.png T_Wall_ORM.png T_Wall_R.png T_Wall_M.png"),
            ("floor_h.png", "floor_normal.png", "floor_d.png floor_n.png floor_s.png FLOOR.png"),
            ("height.png", "height_normal.png", "albedo.jpg normal-gl.jpg"),
            ("rusty_metal_height.png", "rusty_metal_normal.png", "rusty_metal.jpg"),
        ]:
            self.assertEqual(self.plan_conversion(f"{source} {others}"), {source: output})

    def test_a_set_without_a_height_uses_its_color_map(self):
        names = "a_albedo.png a_roughness.png b.png b_n.png c_ao.png"
        self.assertEqual(self.plan_conversion(names),
                         {"a_albedo.png": "a_normal.png", "b.png": "b_normal.png"})

    def test_tiles_resolutions_and_ordinary_words_are_separate_sources(self):
        expected = {"a_h.1001.png": "a_normal.1001.png", "a_d.1002.png": "a_normal.1002.png",
                    "b_disp_1k.png": "b_normal_1k.png", "b_disp_2k.png": "b_normal_2k.png",
                    "sheet_metal.png": "sheet_metal_normal.png", "n.png": "n_normal.png",
                    "path.png": "path_normal.png", "frame_001.png": "frame_001_normal.png",
                    "Стена-Displacement.PNG": "Стена_normal.png", "v1.2.png": "v1.2_normal.png"}
        self.assertEqual(self.plan_conversion(" ".join(expected)), expected)

    def test_the_summary_says_what_was_skipped_and_why(self):
        self.add_files("Wall_Color.png Wall_Displacement.png Wall_NormalGL.png Wall_Roughness.png")
        self.assertEqual(self.run_nfh("normal", "in", "out").splitlines(), [
            "Converted: 1. Already there: 0. Failed: 0.",
            "Skipped: 3.",
            'Wall_Color.png: The source of its texture set is "Wall_Displacement.png".',
            "Wall_NormalGL.png: It is a normal map.",
            "Wall_Roughness.png: It is a roughness, occlusion, metalness or similar map."])
        self.assertEqual(list_files("out"), ["Wall_normal.png"])

    def test_an_output_name_with_an_extension_skips_no_source(self):
        self.add_files("a.png b_height.png")
        self.run_nfh("normal", "in", "out", "--output-name", "{name}.png")
        self.assertEqual(list_files("out"), ["a.png", "b.png"])

    def test_our_outputs_are_not_sources_whatever_their_names(self):
        self.add_files("a_height.png")
        self.run_nfh("normal", "in", "in", "--output-name", "{name}")
        self.run_nfh("normal", "in/a_height.png", "in/renamed.png")
        self.assertIn("Converted: 1. Already there: 0. Failed: 0.",
                      self.run_nfh("normal", "in", "in", "--output-name", "{name}", "--overwrite"))
        self.assertEqual(list_files("in"), ["a.png", "a_height.png", "renamed.png"])

    def test_an_existing_output_is_kept_unless_overwrite_is_given(self):
        self.add_files("wall.png")
        Path("in/wall_normal.png").write_text("edited")
        self.assertEqual(self.run_nfh("normal", "in", "in"),
                         "Converted: 0. Already there: 1. Failed: 0.\n")
        self.assertEqual(Path("in/wall_normal.png").read_text(), "edited")
        self.run_nfh("normal", "in", "in", "--overwrite")
        self.assertEqual(read_image("in/wall_normal.png").shape, (16, 16, 4))

    def test_a_skipped_color_map_is_never_overwritten(self):
        self.add_files("wall.png wall_height.png")
        before = read_files()
        self.assertIn("would overwrite a source", self.run_nfh(
            "normal", "in", "in", "--output-name", "{name}", "--overwrite", status=1))
        self.assertEqual(read_files(), before)

    def test_failures_are_named_and_the_other_files_are_converted(self):
        self.add_files("good.png wall.png WALL.tga")
        Path("in/truncated.png").write_bytes(Path("template.png").read_bytes()[:200])
        Path("in/gone.png").symlink_to("nowhere")
        self.assertRegex(self.run_nfh("normal", "in", "out", status=1),
                         'Converted: 1.* Failed: 4.\nWALL.tga: It and "wall.png" would both .*\n'
                         "gone.png: .+\ntruncated.png: .+\nwall.png: It and")
        self.assertEqual(list_files("out"), ["good_normal.png"])

    def test_pattern_and_recursive_select_the_files(self):
        self.add_files("a_height.png b.png sub/b_HEIGHT.png .cache/c_height.png")
        Path("in/sub/loop").symlink_to("..")
        os.mkfifo("in/pipe_height.png")
        arguments = ["normal", "in", "in/maps", "--pattern", "*_height.*", "--format", "TGA"]
        self.run_nfh(*arguments)
        self.assertEqual(list_files("in/maps"), ["a_normal.tga"])
        self.run_nfh(*arguments, "--recursive")
        self.assertEqual(list_files("in/maps"), ["a_normal.tga", "sub/b_normal.tga"])

    def test_a_file_is_converted_into_a_directory_even_if_its_name_is_not_utf8(self):
        name = os.fsdecode(b"H\xf6he")
        self.add_files(f"{name}_roughness.png")
        self.run_nfh("normal", f"in/{name}_roughness.png", "out/")
        self.assertEqual(list_files("out"), [f"{name}_roughness_normal.png"])

    def test_dds_options_reach_every_file(self):
        self.add_files("a.png b.png")
        self.run_nfh("normal", "in", "out", "--format=dds", "--compression=bc5", "--mipmaps")
        for data in read_files("out").values():
            self.assertEqual(struct.unpack_from("<I", data, 28), (5,))
            self.assertIn(len(data) - 16 * (16 + 4 + 1 + 1 + 1), [128, 148])
        self.assertEqual(len(list_files("out")), 2)


if __name__ == "__main__":
    unittest.main()
