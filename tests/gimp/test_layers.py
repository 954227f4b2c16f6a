"""Offset, selected, grouped and filtered layers, and edits after a call."""

import itertools

import numpy as np
from gi.repository import Gimp

import files
from support import (GimpCase, MAIN_PROCEDURE, add_group, add_layer, append_filter, call_procedure,
                     compute_normals, create_layer, load_image, make_gfile, make_noise, make_pixels,
                     read_composite, read_pixels, run_tool, save_image, to_unit_range, write_pixels)

REPLACE = Gimp.ChannelOps.REPLACE


def create_offset_layer(source):
    """Above a larger background, and partly outside the canvas."""
    image = create_layer(make_noise(300, 200, source.shape[2], seed=2)).get_image()
    layer = add_layer(image, source)
    layer.set_offsets(-20, 70)
    return layer


def create_generated_layer(kind, image, directory):
    if kind == "text":
        return Gimp.TextLayer.new(image, "Text", Gimp.context_get_font(), 30, Gimp.Unit.pixel())
    if kind == "link":
        path = files.write_png(directory / "link.png", make_noise(channels=1))
        return Gimp.LinkLayer.new(image, make_gfile(path))
    outline = Gimp.Path.new(image, "outline")
    image.insert_path(outline, None, 0)
    outline.bezier_stroke_new_ellipse(70, 70, 40, 30, 0)
    return Gimp.VectorLayer.new(image, outline)


class Layers(GimpCase):
    def test_an_offset_layer_keeps_its_position_under_every_output(self):
        for channels, output in itertools.product([1, 3], ["replace", "new-layer", "new-image"]):
            with self.subTest(channels=channels, output=output):
                source = make_noise(channels=channels)
                layer = create_offset_layer(source)
                result = run_tool(layer, edges="wrap", output=output)
                self.assert_close(read_pixels(result), compute_normals(source, edges="wrap"))
                offsets = (0, 0) if output == "new-image" else (-20, 70)
                self.assertEqual(result.get_offsets()[1:], offsets)
                self.assertEqual(result == layer, output == "replace")
                self.assertEqual(layer.is_gray(), channels == 1 and output == "new-image")
                self.assertEqual(len(Gimp.get_images()), 1 + (output == "new-image"))
                for image in Gimp.get_images():
                    image.delete()

    def test_a_selection_limits_the_change_and_reads_unselected_neighbors(self):
        for channels, sample in itertools.product([1, 3, 4], ["u8", "u16", "float"]):
            with self.subTest(channels=channels, sample=sample):
                source = make_noise(channels=channels, sample=sample)
                image = create_layer(make_noise(300, 200, channels, sample)).get_image()
                layer = add_layer(image, source)
                layer.set_offsets(-20, 30)
                image.select_rectangle(REPLACE, 11, 45, 100, 60)
                expected = to_unit_range(source)[..., :3] * np.ones(3)
                expected[15:75, 31:131] = compute_normals(source)[15:75, 31:131]
                self.assert_close(read_pixels(run_tool(layer)), expected)
                self.assertEqual(Gimp.Selection.bounds(image)[2:], (11, 45, 111, 105))

    def test_pixels_between_selected_parts_keep_their_values(self):
        for sample in ["u8", "u16"]:
            source = make_noise(sample=sample)
            layer = create_layer(source)
            layer.get_image().select_rectangle(REPLACE, 0, 0, 10, 10)
            layer.get_image().select_rectangle(Gimp.ChannelOps.ADD, 140, 130, 10, 10)
            result = read_pixels(run_tool(layer, edges="extend"))
            self.assert_same(result[10:130], source[10:130])
            self.assert_close(result[130:, 140:], compute_normals(source)[130:, 140:])

    def test_a_new_layer_shows_only_in_the_selection(self):
        source = make_noise()
        layer = create_layer(source)
        layer.get_image().select_rectangle(REPLACE, 10, 20, 50, 60)
        run_tool(layer, output="new-layer")
        expected = to_unit_range(source)
        expected[20:80, 10:60] = compute_normals(source)[20:80, 10:60]
        self.assert_close(read_composite(layer.get_image()), expected)

    def test_several_layers_are_converted_and_the_first_is_returned(self):
        sources = [make_noise(channels=1, seed=seed) for seed in (1, 2)]
        first = create_layer(sources[0])
        second = add_layer(first.get_image(), sources[1])
        self.assertEqual(run_tool(first, second, edges="extend"), first)
        for layer, source in zip([first, second], sources):
            self.assert_close(read_pixels(layer), compute_normals(source))

    def test_a_group_gets_a_new_layer_of_what_it_shows(self):
        source = make_noise()
        image = create_layer(make_noise(seed=2)).get_image()
        group = add_group(image)
        add_layer(image, source[:, :100], parent=group)
        add_layer(image, source[:, 100:], parent=group).set_offsets(100, 0)
        append_filter(group, "gegl:invert-gamma")
        result = run_tool(group, edges="extend")
        self.assert_close(read_pixels(result), compute_normals(255 - source))
        self.assertEqual(image.get_layers()[:2], [result, group])
        self.assertEqual(result.get_name(), "group normal")

    def test_visible_filters_are_part_of_the_height_and_hidden_ones_stay(self):
        for channels, selected in itertools.product([1, 3], [False, True]):
            with self.subTest(channels=channels, selected=selected):
                source = make_noise(channels=channels)
                layer = create_layer(source)
                append_filter(layer, "gegl:invert-gamma")
                append_filter(layer, "gegl:gaussian-blur").set_visible(False)
                expected = compute_normals(255 - source)
                if selected:
                    layer.get_image().select_rectangle(REPLACE, 0, 0, 150, 70)
                    expected[70:] = to_unit_range(255 - source)[70:]
                run_tool(layer, edges="extend")
                self.assert_close(read_composite(layer.get_image()), expected)
                self.assertEqual([f.get_visible() for f in layer.get_filters()], [False])

    def test_a_mask_or_a_channel_can_be_the_source(self):
        source = make_noise(channels=1)
        for output in ["new-layer", "new-image"]:
            layer = create_layer(make_noise(seed=2))
            mask = layer.create_mask(Gimp.AddMaskType.WHITE)
            layer.add_mask(mask)
            channel = Gimp.Selection.save(layer.get_image())
            for drawable in [mask, channel]:
                write_pixels(drawable, source)
                self.assert_close(read_pixels(run_tool(drawable, edges="extend", output=output)),
                                  compute_normals(read_pixels(drawable)))

    def test_a_gray_layer_keeps_its_mask_and_its_attributes(self):
        layer = create_layer(make_noise(channels=1))
        layer.add_mask(layer.create_mask(Gimp.AddMaskType.COPY))
        layer.set_opacity(40)
        mask = read_pixels(layer.get_mask())
        run_tool(layer)
        self.assert_same(read_pixels(layer.get_mask()), mask)
        self.assertEqual((layer.get_name(), round(layer.get_opacity())), ("height", 40))

    def test_automatic_edges_wrap_a_tile_and_extend_a_crop(self):
        y, x = np.mgrid[:256, :256] * 2 * np.pi / 256
        tile = make_pixels(0.5 + 0.2 * np.sin(x + 1) + 0.2 * np.cos(2 * y + 1), "u16").repeat(3, 2)
        self.assert_close(read_pixels(run_tool(create_layer(tile))),
                          compute_normals(tile, edges="wrap"))
        crop = tile[:170, :170]
        self.assert_close(read_pixels(run_tool(create_layer(crop))), compute_normals(crop))

    def test_the_filter_follows_painting_and_survives_an_xcf(self):
        source = make_noise(400, 300)
        layer = create_layer(source)
        image = layer.get_image()
        image.select_rectangle(REPLACE, 10, 10, 20, 20)
        run_tool(layer, output="filter", edges="wrap", strength=20, convention="directx")
        self.assertEqual(Gimp.Selection.bounds(image)[2:], (10, 10, 30, 30))
        self.assertEqual((image.get_selected_layers(), image.get_channels()), ([layer], []))
        self.assert_close(read_composite(image), compute_normals(source, 20, "wrap", "directx"))

        for x, y in [(0, 0), (200, 150), (391, 100)]:
            source[y:y + 9, x:x + 9] = 255
            write_pixels(layer, source[y:y + 9, x:x + 9], x, y)
        # GIMP redraws the whole layer after a brush stroke, from the filter's cache where valid.
        layer.set_visible(False)
        layer.set_visible(True)
        expected = compute_normals(source, 20, "wrap", "directx")
        self.assert_close(read_composite(image), expected)
        self.assert_close(read_composite(load_image(save_image(image, self.directory / "a.xcf"))),
                          expected)

    def test_the_result_s_image_and_layer_are_returned(self):
        layer = create_layer(make_noise())
        image, result = call_procedure(MAIN_PROCEDURE, image=layer.get_image(), drawables=[layer],
                                       output="new-image")
        self.assertEqual(image.get_layers(), [result])
        self.assertTrue(image.undo_is_enabled())
        self.assertEqual([name for name in image.get_parasite_list() if name.startswith("nfh")],
                         ["nfh-raw-values"])

    def test_a_new_image_is_named_after_its_source_and_after_no_existing_file(self):
        image = create_layer(make_noise()).get_image()
        image.set_file(make_gfile(self.directory / "壁_height.xcf"))
        (self.directory / "壁_normal-2.xcf").touch()
        results = [run_tool(*image.get_layers(), output="new-image") for _ in range(2)]
        self.assertEqual([result.get_image().get_file().get_path() for result in results],
                         [str(self.directory / f"壁_normal{suffix}.xcf") for suffix in ["", "-3"]])

    def test_a_second_new_layer_goes_above_the_first(self):
        layer = create_layer(make_noise())
        results = [run_tool(layer, output="new-layer", strength=strength) for strength in [2, 20]]
        self.assertEqual(layer.get_image().get_layers(), [*reversed(results), layer])

    def test_new_layers_of_several_soft_sprites_do_not_blend_with_their_sources(self):
        source = make_noise(60, 50, 4)
        first = create_layer(source)
        image = first.get_image()
        image.resize(120, 50, 0, 0)
        second = add_layer(image, source)
        second.set_offsets(60, 0)
        result = run_tool(first, second, output="new-layer", edges="extend")
        np.testing.assert_allclose(read_composite(image), np.hstack([read_pixels(result)] * 2),
                                   atol=1)

    def test_sample_merged_reads_the_visible_heights_and_no_earlier_result(self):
        source = make_noise()
        left = create_layer(source)
        image = left.get_image()
        write_pixels(left, source[:, 100:] * 0, 100, 0)
        right = add_layer(image, source[:, 100:])
        right.set_offsets(100, 0)
        add_layer(image, make_noise(seed=2)).set_visible(False)
        run_tool(left, output="filter")
        for output in ["replace", "new-layer", "new-image"]:
            result = run_tool(right, sample_merged=True, edges="extend", output=output)
            self.assertEqual(result.get_image().get_layers()[0], result)
            self.assertEqual(result.get_offsets()[1:], (0, 0))
            self.assert_close(read_pixels(result), compute_normals(source))
        self.assert_same(read_pixels(right), source[:, 100:])

    def test_sample_merged_still_reads_the_layers_that_its_result_hid(self):
        layer = create_layer(make_noise())
        results = [run_tool(layer, sample_merged=True, alpha="height") for _ in range(2)]
        self.assert_same(read_pixels(results[1]), read_pixels(results[0]))
        self.assertEqual([item.get_visible() for item in [layer, *results]], [False, False, True])

    def test_an_inactive_component_does_not_change_the_result(self):
        components = Gimp.ChannelType
        for channels, component in [(3, components.GREEN), (4, components.ALPHA),
                                    (1, components.GRAY)]:
            source = make_noise(channels=channels)
            expected = read_pixels(run_tool(create_layer(source), alpha="height"))
            for output in ["replace", "new-layer", "filter"]:
                with self.subTest(channels=channels, output=output):
                    layer = create_layer(source)
                    image = layer.get_image()
                    image.set_component_active(component, False)
                    run_tool(layer, alpha="height", output=output)
                    np.testing.assert_allclose(read_composite(image), expected, atol=1)
                    if channels > 1:
                        self.assertEqual(image.get_component_active(component), output == "filter")

    def test_text_link_and_vector_layers_stay_editable(self):
        for kind in ["text"] + ["link", "vector"] * hasattr(Gimp, "LinkLayer"):
            with self.subTest(kind):
                background = create_layer(make_noise(channels=1, sample="float"), "LINEAR")
                image = background.get_image()
                layer = create_generated_layer(kind, image, self.directory)
                image.insert_layer(layer, None, 0)
                run_tool(background)
                result = run_tool(layer)
                self.assertNotEqual(result, layer)
                self.assertTrue((read_pixels(result)[..., 2] >= 0.5).all())
                if hasattr(layer, "is_rasterized"):
                    self.assertFalse(layer.is_rasterized())
                else:
                    self.assertTrue(layer.is_text_layer())
