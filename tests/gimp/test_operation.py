"""The GEGL operation in a graph of its own, and as users have stored it."""

import numpy as np
from gi.repository import Gegl, GObject

import files
from support import (GimpCase, OPERATION, SOURCE_ROOT, append_filter, compute_normals, create_layer,
                     load_image, make_noise, read_composite, read_pixels, run_tool)

FIXTURES = SOURCE_ROOT / "tests" / "gimp" / "fixtures"
FORMAT = "R'G'B' u8"


class Operation(GimpCase):
    def attach_operation(self, source, **properties):
        node = self.graph.create_child(OPERATION)
        for name, value in properties.items():
            node.set_property(name, value)
        source.link(node)
        return node

    def create_buffer_source(self, pixels, x=0, y=0):
        self.buffer = Gegl.Buffer.new(FORMAT, x, y, pixels.shape[1], pixels.shape[0])
        self.buffer.set(self.buffer.get_extent(), FORMAT, pixels.tobytes())
        source = self.graph.create_child("gegl:buffer-source")
        source.set_property("buffer", self.buffer)
        return source

    def render_area(self, node, x, y, width, height):
        area = Gegl.Rectangle.new(x, y, width, height)
        result = Gegl.Buffer.new(FORMAT, x, y, width, height)
        node.blit_buffer(result, area, 0, Gegl.AbyssPolicy.NONE)
        data = result.get(area, 1, FORMAT, Gegl.AbyssPolicy.NONE)
        return np.frombuffer(data, np.uint8).reshape(height, width, 3)

    def setUp(self):
        self.graph = Gegl.Node()

    def test_an_input_anywhere_in_the_plane_and_rendered_in_parts(self):
        source = make_noise(700, 300)
        node = self.attach_operation(self.create_buffer_source(source, -333, 77))
        for x, y, width, height in [(0, 0, 700, 300), (0, 0, 1, 1), (690, 100, 10, 200)]:
            self.assert_close(self.render_area(node, x - 333, y + 77, width, height),
                              compute_normals(source)[y:y + height, x:x + width])

    def test_gimp_lets_a_plug_in_run_the_private_operation(self):
        """Otherwise every procedure would stream. Without a job it changes nothing."""
        layer = create_layer(make_noise())
        append_filter(layer, "nfh:render-tool", merge=True)
        self.assert_same(read_pixels(layer), make_noise())

    def test_an_infinite_input_works(self):
        plane = self.graph.create_child("gegl:color")
        plane.set_property("value", Gegl.Color.new("gray"))
        node = self.attach_operation(plane, smooth=4.0)
        self.assertTrue((self.render_area(node, 0, 0, 64, 64) == [128, 128, 255]).all())

    def test_painting_invalidates_only_the_neighborhood_even_with_wrapped_edges(self):
        node = self.attach_operation(self.create_buffer_source(make_noise(1000, 1000)), edges=3)
        self.render_area(node, 0, 0, 8, 8)
        areas = []
        GObject.Object.connect(node, "invalidated",
                               lambda _, r: areas.append((r.x, r.y, r.width, r.height)))
        for x in [500, 0]:
            self.buffer.set(Gegl.Rectangle.new(x, 400, 4, 4), FORMAT, bytes(48))
        # At the border that includes the opposite side, and GEGL takes only one rectangle.
        self.assertEqual(areas, [(499, 399, 6, 6), (0, 399, 1000, 6)])

    def test_stored_xcf_files_and_presets_give_the_same_pixels_as_at_release(self):
        """Never regenerate these files: they represent what users have saved."""
        paths = sorted(FIXTURES.glob("*.xcf"))
        self.assertGreaterEqual(len(paths), 3)
        for path in paths:
            with self.subTest(path.stem):
                expected = files.decode_image(path.with_suffix(".png"), "u16")
                image = load_image(path)
                np.testing.assert_allclose(read_composite(image), expected, atol=2)
                heights = create_layer(read_pixels(image.get_layers()[0]))
                result = run_tool(heights, preset=str(path.with_suffix(".preset")))
                self.assert_same(read_pixels(result), expected)
