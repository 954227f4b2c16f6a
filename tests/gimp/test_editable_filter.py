"""Commands on a layer or a group that has the editable filter."""

import itertools

import numpy as np
from gi.repository import Gimp

from support import (GimpCase, OCCLUSION, OPERATION, ProcedureError, add_group, add_layer,
                     append_filter, compute_normals, create_layer, make_noise, read_composite,
                     read_pixels, run_tool)

SOURCE = make_noise()


def create_source(item_type):
    layer = create_layer(SOURCE)
    if item_type == "layer":
        return layer
    group = add_group(layer.get_image())
    layer.get_image().reorder_item(layer, group, 0)
    return group


def list_operations(drawable):
    return [effect.get_operation_name() for effect in drawable.get_filters()]


class EditableFilter(GimpCase):
    def test_every_output_reads_the_heights_beneath_the_filter(self):
        for item_type, output in itertools.product(["layer", "group"],
                                                   ["replace", "new-layer", "new-image", "filter"]):
            with self.subTest(item_type=item_type, output=output):
                drawable = run_tool(create_source(item_type), output="filter", strength=2)
                result = run_tool(drawable, output=output, strength=20, edges="wrap")
                self.assertEqual(list_operations(result), [OPERATION] * (output == "filter"))
                self.assert_close(read_composite(result.get_image()),
                                  compute_normals(SOURCE, 20, "wrap"), 2)

    def test_occlusion_reads_the_heights_beneath_the_filter(self):
        arguments = {"procedure": OCCLUSION, "output": "new-image"}
        expected = read_pixels(run_tool(create_source("layer"), **arguments))
        for item_type in ["layer", "group"]:
            drawable = run_tool(create_source(item_type), output="filter")
            self.assert_same(read_pixels(run_tool(drawable, **arguments))[..., :1], expected)

    def test_a_layer_in_a_filtered_group_updates_the_group(self):
        group = run_tool(create_source("group"), output="filter", strength=2)
        child, = group.get_children()
        self.assertEqual(run_tool(child, output="filter", edges="wrap"), group)
        self.assertEqual((list_operations(group), list_operations(child)), ([OPERATION], []))
        self.assert_close(read_composite(group.get_image()), compute_normals(SOURCE, 8, "wrap"), 2)

    def test_a_group_reads_the_heights_of_its_filtered_layer_and_gets_no_second_filter(self):
        group = create_source("group")
        child, = group.get_children()
        append_filter(child, "gegl:invert-gamma")
        run_tool(child, output="filter")
        result = run_tool(group, output="new-image", edges="wrap")
        self.assert_close(read_pixels(result), compute_normals(255 - SOURCE, 8, "wrap"))
        with self.assertRaisesRegex(ProcedureError, "already has the editable filter"):
            run_tool(group, output="filter")

    def test_an_update_keeps_the_filters_above_and_beneath_in_order(self):
        layer = create_source("layer")
        append_filter(layer, "gegl:invert-gamma")
        run_tool(layer, output="filter", strength=2)
        append_filter(layer, "gegl:invert-gamma")
        result = run_tool(layer, output="filter", strength=20, edges="wrap")
        self.assertEqual(list_operations(result),
                         ["gegl:invert-gamma", OPERATION, "gegl:invert-gamma"])
        self.assertEqual((result.get_image().get_layers(), result.get_name()), ([result], "height"))
        self.assert_close(read_composite(result.get_image()),
                          1 - compute_normals(255 - SOURCE, 20, "wrap"), 2)

    def test_an_update_shows_a_hidden_filter(self):
        layer = run_tool(create_source("layer"), output="filter")
        layer.get_filters()[0].set_visible(False)
        run_tool(layer, output="filter")
        self.assertEqual([effect.get_visible() for effect in layer.get_filters()], [True])

    def test_a_filter_stored_in_a_linear_image_survives_its_conversion(self):
        source = make_noise(sample="float")
        for converter in ["gimp", "plug-in"]:
            with self.subTest(converter):
                layer = create_layer(source, "LINEAR")
                image = layer.get_image()
                append_filter(layer, OPERATION, encoding="linear")
                if converter == "gimp":
                    image.convert_precision(Gimp.Precision.FLOAT_NON_LINEAR)
                else:
                    run_tool(add_layer(image, source)).set_visible(False)
                np.testing.assert_allclose(read_composite(image)[..., :3], compute_normals(source),
                                           atol=1e-3)

    def test_an_update_after_a_change_to_linear_reads_the_same_heights(self):
        source = make_noise(sample="float")
        layer = run_tool(create_layer(source), output="filter")
        layer.get_image().convert_precision(Gimp.Precision.FLOAT_LINEAR)
        for output in ["new-image", "filter"]:
            result = run_tool(layer, output=output, edges="extend")
            np.testing.assert_allclose(read_composite(result.get_image())[..., :3],
                                       compute_normals(source), atol=1e-3)
