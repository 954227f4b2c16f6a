"""Inputs from users' reports, through the procedures. The core's tests cover their variations."""

import numpy as np

from support import (ADJUST, GimpCase, INTEGRATE, OCCLUSION, ProcedureError, compute_correlation,
                     compute_normals, create_layer, make_hills, make_pixels, read_pixels, run_tool,
                     to_unit_range)

Y, X = np.mgrid[:128, :128]
U, V = 2 * np.pi * X / 128, 2 * np.pi * Y / 128
HEIGHTS = make_hills(128, 128)
NORMALS = make_pixels(compute_normals(make_pixels(HEIGHTS, "double"), 10, "wrap"))
MASK = make_pixels(np.clip(0.4 + np.sin(U + 1) * np.cos(3 * V), 0, 1))


def apply_tool(pixels, **arguments):
    return read_pixels(run_tool(create_layer(pixels), **arguments))


class UserReports(GimpCase):
    def test_a_gloss_mask_in_a_normal_map_s_alpha_is_data(self):
        source = np.dstack([NORMALS, MASK])
        arguments = {"procedure": ADJUST, "slope_scale": 2}
        self.assert_same(apply_tool(source, **arguments),
                         np.dstack([apply_tool(NORMALS, **arguments), MASK]))
        result = apply_tool(source, procedure=INTEGRATE)[..., 0]
        self.assertGreater(compute_correlation(result, HEIGHTS), 0.99)

    def test_a_height_in_blue_with_data_in_alpha(self):
        heights = make_pixels(HEIGHTS)
        result = apply_tool(np.dstack([MASK, MASK, heights, MASK]), source="blue",
                            source_alpha="ignore", edges="wrap")
        self.assert_close(result, compute_normals(heights, edges="wrap"))

    def test_adjust_keeps_the_occlusion_in_a_labpbr_map_s_blue(self):
        source = np.dstack([NORMALS[..., :2], MASK, make_pixels(HEIGHTS)])
        expected = source.copy()
        expected[..., 1] = 255 - source[..., 1]
        np.testing.assert_allclose(apply_tool(source, procedure=ADJUST, convention="directx"),
                                   expected, atol=1)

    def test_flip_x_of_a_mirrored_map_changes_only_red(self):
        mirrored = NORMALS[:, ::-1]
        expected = np.dstack([255 - mirrored[..., 0], mirrored[..., 1:]])
        np.testing.assert_allclose(apply_tool(mirrored, procedure=ADJUST, flip_x=True), expected,
                                   atol=1)

    def test_a_swirl_is_not_flipped(self):
        angle = np.arctan2(Y - 63.5, X - 63.5)
        swirl = make_pixels(np.dstack([0.5 - 0.3 * np.sin(angle), 0.5 - 0.3 * np.cos(angle),
                                       np.full(X.shape, 0.9)]))
        np.testing.assert_allclose(apply_tool(swirl, procedure=ADJUST), swirl, atol=1)

    def test_occlusion_recovers_the_height_of_a_normal_map(self):
        expected = apply_tool(make_pixels(HEIGHTS, "u16"), procedure=OCCLUSION, strength=10)
        result = apply_tool(NORMALS, procedure=OCCLUSION)[..., 0]
        self.assertGreater(compute_correlation(result, expected), 0.95)

    def test_a_normal_map_is_no_height_but_a_blue_image_is(self):
        for output in ["replace", "filter"]:
            layer = create_layer(NORMALS)
            layer.get_image().clean_all()
            with self.assertRaisesRegex(ProcedureError, "already a normal map.*Adjust"):
                run_tool(layer, output=output)
            self.assertFalse(layer.get_image().is_dirty())
        for blue in [np.ones((128, 128, 1)) * [0.5, 0.5, 1], HEIGHTS[..., None] * [0.2, 0.4, 1]]:
            pixels = make_pixels(blue)
            self.assert_close(apply_tool(pixels, edges="wrap"), compute_normals(pixels, 8, "wrap"))

    def test_a_tile_that_repeats_its_first_row_and_column(self):
        tile = make_pixels(HEIGHTS, "u16")
        padding = [(0, 1), (0, 1), (0, 0)]
        self.assert_close(apply_tool(np.pad(tile, padding, "wrap")),
                          np.pad(compute_normals(tile, edges="wrap"), padding, "wrap"))

    def test_automatic_edges_wrap_patterns_whose_line_is_at_the_border(self):
        bricks = (Y % 32 >= 4) & ((X + Y // 32 % 2 * 32) % 64 >= 4)
        for pattern in [bricks, (X // 16 + Y // 16) % 2, X % 32 >= 2]:
            pixels = make_pixels(pattern)
            self.assert_close(apply_tool(pixels), compute_normals(pixels, edges="wrap"))

    def test_a_sprite_is_beveled_where_it_touches_the_border(self):
        sprite = make_pixels(np.dstack([np.ones(X.shape), (abs(X - 64) < 30) & (Y > 40)]))
        green = [apply_tool(sprite, bevel=8, bevel_outline=outline)[-2, 64, 1]
                 for outline in ["alpha", "alpha-and-border"]]
        self.assertEqual(green[0], 128)
        self.assertLess(green[1], 60)

    def test_deband_flattens_dither(self):
        dither = np.random.default_rng(1).integers(127, 129, (128, 128, 1), np.uint8)
        result = to_unit_range(apply_tool(dither, deband=True))
        self.assertLess((abs(result[..., :2] - 0.5) > 0.6 / 255).any(axis=2).mean(), 0.02)
