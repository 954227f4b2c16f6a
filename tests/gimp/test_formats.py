"""Every pixel format of a layer, and the bytes of exported files. Runs with and without the
operation, so both backends are compared with the same oracle."""

import itertools

import numpy as np
from gi.repository import Gimp

import files
from support import (GimpCase, HAS_OPERATION, OPERATION, ProcedureError, SAMPLE_TYPES, add_group,
                     add_layer, append_filter, call_procedure, compute_normals, create_layer,
                     load_image, make_gfile, make_noise, make_pixels, read_composite, read_pixels,
                     run_tool, save_image, to_unit_range)


class Formats(GimpCase):
    def test_every_precision_and_layer_type_matches_the_oracle(self):
        curves = ["NON_LINEAR", "LINEAR", "PERCEPTUAL"]
        for sample, curve, channels in itertools.product(SAMPLE_TYPES, curves, [1, 2, 3, 4]):
            with self.subTest(sample=sample, curve=curve, channels=channels):
                source = make_noise(channels=channels, sample=sample)
                layer = create_layer(source, curve)
                result = read_pixels(run_tool(layer, edges="extend"))
                self.assertEqual(result.shape[2], 4 - channels % 2)
                self.assert_close(result, compute_normals(source))
                if channels % 2 == 0:
                    self.assert_same(result[..., 3], source[..., -1])
                layer.get_image().delete()

    def test_gray_and_the_same_gray_in_rgb_give_the_same_bytes(self):
        """With the operation installed, both are rendered inside GIMP."""
        for sample, edges in itertools.product(SAMPLE_TYPES, ["wrap", "clamp"]):
            with self.subTest(sample=sample, edges=edges):
                gray = make_noise(700, 300, 1, sample)
                self.assert_same(
                    read_pixels(run_tool(create_layer(gray), edges=edges)),
                    read_pixels(run_tool(create_layer(gray.repeat(3, 2)), edges=edges)))

    def test_an_indexed_image_becomes_rgb(self):
        layer = create_layer(make_noise() & 0xC0)
        source = read_pixels(layer)
        layer.get_image().convert_indexed(
            Gimp.ConvertDitherType.NONE, Gimp.ConvertPaletteType.GENERATE, 64, False, False, "")
        self.assert_close(read_pixels(run_tool(layer, edges="extend")), compute_normals(source))
        self.assertEqual(layer.get_image().get_base_type(), Gimp.ImageBaseType.RGB)

    def test_an_indexed_image_with_a_profile_keeps_its_palette_s_raw_values(self):
        palette, indices = make_noise(256, 1)[0], make_noise(channels=1)
        source = palette[indices[..., 0]]
        image = load_image(files.write_png(self.directory / "in.png", indices, 1, palette))
        self.assertEqual(image.get_base_type(), Gimp.ImageBaseType.INDEXED)
        self.assertIsNotNone(image.get_color_profile())
        layer, = image.get_layers()
        result = run_tool(layer, edges="extend", output="new-layer")
        # GIMP rounds the palette to 8 bits in the profile's space.
        np.testing.assert_allclose(read_pixels(layer), source, atol=1)
        self.assert_close(read_pixels(result), compute_normals(read_pixels(layer)))

    def test_single_pixels_and_lines_work(self):
        for size, channels in itertools.product([(1, 1), (1, 300), (300, 1)], [1, 3]):
            source = make_noise(*size, channels)
            self.assert_close(read_pixels(run_tool(create_layer(source), edges="extend")),
                              compute_normals(source))

    def test_nan_and_infinity_never_reach_the_output(self):
        source = make_noise(sample="float")
        source[5, 5], source[9, 9], source[0, 0] = np.nan, np.inf, -np.inf
        result = read_pixels(run_tool(create_layer(source)))
        self.assertTrue(np.isfinite(result).all())
        self.assertEqual(list(result[9, 9]), [0.5, 0.5, 1])

    def test_a_profile_changes_no_exported_byte(self):
        for sample, channels, output in itertools.product(
                ["u8", "u16"], [1, 3], ["replace", "new-image"]):
            with self.subTest(sample=sample, channels=channels, output=output):
                source = make_noise(channels=channels, sample=sample)
                image = load_image(files.write_png(self.directory / "in.png", source, gamma=1))
                self.assertIsNotNone(image.get_color_profile())
                result = run_tool(*image.get_layers(), edges="extend", output=output).get_image()
                self.assertIsNone(result.get_color_profile())
                for name in ["out.png"] + ["out.tga"] * (sample == "u8"):
                    exported = files.decode_image(save_image(result, self.directory / name), sample)
                    self.assert_close(exported, compute_normals(source))

    def test_discarding_a_profile_keeps_the_raw_values_of_other_layers(self):
        source = make_noise(sample="u16")
        image = load_image(files.write_png(self.directory / "in.png", source, gamma=0.35))
        result = run_tool(*image.get_layers(), edges="extend", output="new-layer")
        self.assert_close(read_pixels(result), compute_normals(source))
        self.assert_close(read_pixels(run_tool(image.get_layers()[1], edges="extend")),
                          compute_normals(source))
        self.assertIsNone(image.get_color_profile())

    def test_a_flat_16_bit_map_is_exported_as_32768(self):
        for curve, convention in itertools.product(["LINEAR", "NON_LINEAR"], ["opengl", "directx"]):
            layer = create_layer(make_pixels(np.full((8, 8), 0.3), "u16"), curve)
            image = run_tool(layer, convention=convention).get_image()
            # The export dialog saves the profile by default; a script must request it.
            call_procedure("file-png-export", image=image,
                           file=make_gfile(self.directory / "flat.png"), include_color_profile=True)
            exported = files.decode_image(self.directory / "flat.png", "u16")
            self.assertTrue((exported[..., :3] == [32768, 32768, 65535]).all())

    def test_gray_layers_keep_their_values_when_the_image_becomes_rgb(self):
        elevations = make_noise(channels=1, sample="float") * 400
        layers = [create_layer(elevations), create_layer(make_noise(channels=2, sample="half")),
                  *load_image(files.write_png(self.directory / "in.png", make_noise(channels=1),
                                              1)).get_layers()]
        for layer in layers:
            before = read_pixels(layer)
            run_tool(layer, output="new-layer")
            self.assert_same(read_pixels(layer)[..., 2:], before)

    def test_linear_layers_keep_their_values_when_the_image_becomes_non_linear(self):
        for sample, channels in itertools.product(SAMPLE_TYPES, [2, 3]):
            with self.subTest(sample=sample, channels=channels):
                source = make_noise(40, 30, channels, sample)
                layer = create_layer(source, "LINEAR")
                image = layer.get_image()
                locked = add_layer(image, source, parent=add_group(image))
                locked.set_lock_content(True)
                run_tool(layer, output="new-layer")
                self.assertEqual(image.get_precision().value_nick, sample + "-non-linear")
                for unchanged in [layer, locked]:
                    self.assert_same(read_pixels(unchanged)[..., -channels:], source)

    def test_the_layer_gains_alpha_where_the_result_needs_it(self):
        for channels in [1, 3]:
            source = make_pixels(np.tile(np.linspace(0, 1, 64), (8, 1))).repeat(channels, 2)
            result = read_pixels(run_tool(create_layer(source), alpha="height"))
            self.assert_same(result[..., 3], source[..., 0])
            self.assert_close(result, compute_normals(source))
            swizzled = read_pixels(run_tool(create_layer(source), packing="dxt5nm"))
            self.assert_same(swizzled[..., 3], result[..., 0])

    def test_the_editable_filter_is_exact_or_names_the_missing_module(self):
        if not HAS_OPERATION:
            layer = create_layer(make_noise(channels=1))
            with self.assertRaisesRegex(ProcedureError,
                                        "nfh-normal-from-height into GEGL's plug-ins"):
                run_tool(layer, output="filter")
            self.assertTrue(layer.is_gray())
            return

        for sample, curve, channels in itertools.product(
                ["u8", "u16", "float"], ["NON_LINEAR", "LINEAR"], [1, 3]):
            with self.subTest(sample=sample, curve=curve, channels=channels):
                source = make_noise(channels=channels, sample=sample)
                layer = run_tool(create_layer(source, curve), output="filter", edges="wrap")
                self.assertEqual([f.get_operation_name() for f in layer.get_filters()], [OPERATION])
                self.assert_close(read_composite(layer.get_image()),
                                  compute_normals(source, edges="wrap"), 2)

                # Above another filter the operation receives linear floats.
                layer = create_layer(source.repeat(3 // channels, 2), curve)
                append_filter(layer, "gegl:invert-linear")
                append_filter(layer, "gegl:invert-linear")
                run_tool(layer, output="filter", edges="wrap")
                np.testing.assert_allclose(to_unit_range(read_composite(layer.get_image()))[
                    ..., :3], compute_normals(source, edges="wrap"), atol=1 / 255)
