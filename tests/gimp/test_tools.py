"""The Normal Map Tools, as procedures. Their arithmetic is tested in tests/tools."""

import itertools

import numpy as np
from gi.repository import Gimp

from support import (ADJUST, COMBINE, GimpCase, INTEGRATE, OCCLUSION, PHOTOS, ProcedureError,
                     SAMPLE_TYPES, add_layer, append_filter, call_procedure, compute_correlation,
                     compute_normals, create_blank_layer, create_layer, make_hills, make_noise,
                     make_pixels, read_pixels, run_tool, to_unit_range)

Y, X = np.mgrid[:192, :256]
HILLS = make_hills(256, 192)


def make_normals(sample="u8", **settings):
    return make_pixels(compute_normals(make_pixels(HILLS, "double"), 20, "wrap", **settings),
                       sample)


def make_flat_normals(sample="u8"):
    return make_pixels(np.ones((192, 256, 1)) * [0.5, 0.5, 1], sample)


def read_palette_colors(layer):
    image = layer.get_image().duplicate()
    image.convert_rgb()
    return read_pixels(image.get_layers()[0])


def run_on_layer(procedure, layer, **arguments):
    return call_procedure(procedure, image=layer.get_image(), drawables=[layer], **arguments)[1:]


class Tools(GimpCase):
    def test_adjust_finds_the_convention_and_flips_without_loss_in_every_precision(self):
        for sample, curve in itertools.product(SAMPLE_TYPES, ["LINEAR", "NON_LINEAR"]):
            with self.subTest(sample=sample, curve=curve):
                source = make_normals(sample, convention="directx")
                layer, detected, confidence = run_on_layer(ADJUST, create_layer(source, curve))
                self.assertEqual(detected, "directx")
                self.assertGreater(confidence, 0.5)
                self.assert_close(read_pixels(layer), to_unit_range(make_normals("double")), 3)
                if sample in ("u8", "u16"):
                    self.assert_same(
                        read_pixels(run_on_layer(ADJUST, layer, convention="directx")[0]), source)

    def test_adjust_reports_an_unknown_convention_and_flips_nothing(self):
        heights = make_pixels(np.sin(2 * np.pi * Y / 192) / 2 + 0.5, "double")
        stripes = make_pixels(compute_normals(heights, 40, "wrap"))
        for source in [make_flat_normals(), stripes]:
            layer, detected, _ = run_on_layer(ADJUST, create_layer(source), convention="directx")
            self.assertEqual(detected, "unknown")
            self.assert_same(read_pixels(layer), source)

    def test_combine_takes_a_map_or_a_height_from_another_image(self):
        base = make_normals("u16")
        self.assert_same(read_pixels(run_on_layer(
            COMBINE, create_layer(base), detail=create_layer(make_flat_normals()))[0]), base)
        for detail in [base, make_pixels(HILLS, "float")]:
            layer, = run_on_layer(COMBINE, create_layer(make_flat_normals("u16")),
                                  detail=create_layer(detail), strength=20)
            self.assert_close(read_pixels(layer), to_unit_range(base), 4)

    def test_any_detail_gives_the_same_pixels_with_and_without_a_selection(self):
        filtered, detached = create_layer(make_pixels(HILLS)), create_layer(make_normals()).copy()
        append_filter(filtered, "gegl:invert-gamma")
        indexed = create_layer(make_pixels(HILLS))
        indexed.get_image().convert_indexed(0, Gimp.ConvertPaletteType.GENERATE, 99, 0, 0, "")
        moved = create_layer(make_normals("half")[:50, :70], "LINEAR")
        moved.set_offsets(30, -20)
        visible = {filtered: 255 - make_pixels(HILLS), indexed: read_palette_colors(indexed),
                   moved: read_pixels(moved), detached: make_normals()}
        for detail, repeat in itertools.product(visible, [1, 3]):
            whole, selected = create_layer(make_normals()), create_layer(make_normals())
            Gimp.Selection.all(selected.get_image())
            for base in whole, selected:
                run_on_layer(COMBINE, base, detail=detail, repeat=repeat, amount=0.7)
            self.assert_same(read_pixels(whole), read_pixels(selected))
            self.assertFalse(np.array_equal(read_pixels(whole), make_normals()))
            # A copy of what the detail shows needs no special handling by either backend.
            plain = create_layer(visible[detail])
            expected, = run_on_layer(COMBINE, create_layer(make_normals()), detail=plain,
                                     repeat=repeat, amount=0.7)
            self.assert_same(read_pixels(whole), read_pixels(expected))

    def test_the_recovered_height_and_strength_reproduce_the_map(self):
        for output in ["replace", "new-layer", "new-image"]:
            with self.subTest(output):
                layer, strength = run_on_layer(INTEGRATE, create_layer(make_normals()),
                                               output=output)
                height = read_pixels(layer)
                self.assertEqual((height.dtype, height.min(), height.max()), (np.uint16, 0, 65535))
                self.assertGreater(compute_correlation(height[..., 0], HILLS), 0.999)
                self.assertEqual(layer.is_gray(), output == "new-image")
                np.testing.assert_allclose(to_unit_range(read_pixels(
                    run_tool(layer, strength=strength))), to_unit_range(make_normals()), atol=0.01)
        layer, _ = run_on_layer(INTEGRATE, create_layer(make_normals()), sixteen_bits=False)
        self.assertEqual(read_pixels(layer).dtype, np.uint8)

    def test_occlusion_is_white_on_a_plane_and_dark_in_a_pit(self):
        heights = np.where(np.hypot(X - 60, Y - 96) < 10, 0.0, 1.0)
        for sample, channels in itertools.product(SAMPLE_TYPES, [1, 3]):
            layer, = run_on_layer(OCCLUSION, create_layer(
                make_pixels(heights, sample).repeat(channels, 2)), strength=30)
            occlusion = to_unit_range(read_pixels(layer))
            self.assertEqual(occlusion.shape[2], channels)
            self.assertTrue((occlusion[:, 150:220] == 1).all())
            self.assertLess(occlusion[96, 60].max(), 0.4)

    def test_a_selection_limits_a_tool(self):
        layer = create_layer(make_normals())
        layer.get_image().select_rectangle(Gimp.ChannelOps.REPLACE, 30, 20, 200, 100)
        expected = make_normals()
        expected[20:120, 30:230] = [128, 128, 255]
        self.assert_same(read_pixels(run_on_layer(ADJUST, layer, slope_scale=0)[0]), expected)

    def test_what_is_not_a_normal_map_is_rejected_and_unchanged(self):
        for procedure, channels in itertools.product([ADJUST, COMBINE, INTEGRATE], [1, 3]):
            layer = create_layer(make_noise(channels=channels))
            layer.get_image().clean_all()
            detail = {"detail": create_layer(make_flat_normals())} if procedure == COMBINE else {}
            with self.assertRaisesRegex(ProcedureError, "not a tangent-space normal map"):
                run_on_layer(procedure, layer, **detail)
            self.assertFalse(layer.get_image().is_dirty())

    def test_a_missing_detail_and_an_oversized_map_are_rejected(self):
        with self.assertRaisesRegex(ProcedureError, "no detail"):
            run_on_layer(COMBINE, create_layer(make_flat_normals()))
        with self.assertRaisesRegex(ProcedureError, "too large"):
            run_on_layer(INTEGRATE, create_blank_layer(20000, 20000))

    def test_occlusion_takes_height_settings_presets_and_an_intensity(self):
        def compute_darkening(**arguments):
            layer, = run_on_layer(OCCLUSION, create_layer(make_noise(channels=1)), **arguments)
            return 1 - to_unit_range(read_pixels(layer)).mean()

        plain = compute_darkening()
        self.assertEqual(compute_darkening(intensity=0), 0)
        self.assertGreater(compute_darkening(intensity=2), 1.3 * plain)
        self.assertLess(compute_darkening(smooth=3), plain / 3)
        (self.directory / "a.preset").write_text("[Normal From Height]\nsmooth=3")
        self.assertEqual(compute_darkening(preset=str(self.directory / "a.preset")),
                         compute_darkening(smooth=3))


def create_shots(sample="u8", curve="NON_LINEAR"):
    """Four layers, top first, lit at 40 degrees from the right, top, left and bottom."""
    normals = 2 * make_normals("double") - 1
    layers = []
    for azimuth in np.radians([270, 180, 90, 0]):
        light = [0.766 * np.cos(azimuth), 0.766 * np.sin(azimuth), 0.643]
        linear = 0.6 * np.clip(normals @ light, 0.01, 1)
        pixels = make_pixels(linear if curve == "LINEAR" else 1.055 * linear ** (1 / 2.4) - 0.055,
                             sample)
        layers.insert(0, add_layer(layers[0].get_image(), pixels) if layers
                      else create_layer(pixels, curve))
    return layers


class Photos(GimpCase):
    def test_the_shots_are_taken_top_first_in_any_encoding_and_give_a_new_image(self):
        results = []
        for sample, curve in itertools.product(["u16", "float"], ["NON_LINEAR", "LINEAR"]):
            shots = create_shots(sample, curve)
            result = run_tool(*shots[2:], *shots[:2], procedure=PHOTOS)
            self.assertNotEqual(result.get_image(), shots[0].get_image())
            results.append(to_unit_range(read_pixels(result)))
            np.testing.assert_allclose(results[-1], results[0], atol=0.005)
        for channel in [0, 1]:
            self.assertGreater(compute_correlation(results[0][..., channel],
                                                   make_normals()[..., channel]), 0.95)

    def test_no_output_overwrites_a_shot(self):
        shots = create_shots()
        result = run_tool(*shots, procedure=PHOTOS, output="replace")
        self.assertEqual(result.get_image().get_layers(), [result, *shots])

    def test_too_few_shots_and_unequal_sizes_are_rejected(self):
        shots = create_shots()
        with self.assertRaisesRegex(ProcedureError, "3 to 16"):
            run_tool(*shots[:2], procedure=PHOTOS)
        shots[1].resize(100, 100, 0, 0)
        with self.assertRaisesRegex(ProcedureError, "differ in size"):
            run_tool(*shots, procedure=PHOTOS)
