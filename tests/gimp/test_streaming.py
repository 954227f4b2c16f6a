"""The streaming backend on huge layers. Runs without the operation."""

import resource

import numpy as np
from gi.repository import Gegl, Gimp

from support import (GimpCase, INTEGRATE, ProcedureError, compute_normals, create_blank_layer,
                     create_layer, make_large_noise, make_noise, read_pixels, run_tool,
                     write_pixels)
from process_monitor import (get_megabytes, kill_plug_in_when, measure_peak_megabytes,
                             monitor_plug_in)

MAX_RADII = {"deband": True, "smooth": 256, "detail_size": 32, "detail_large": 0.5, "bevel": 512}


class Streaming(GimpCase):
    def test_a_16384_square_layer_takes_under_256_megabytes(self):
        layer = create_blank_layer(16384, 16384)
        patch = make_noise(channels=4)
        write_pixels(layer, patch, 16000, 16000)
        self.assertLess(measure_peak_megabytes(lambda: run_tool(layer)), 256)
        data = layer.get_buffer().get(Gegl.Rectangle.new(16001, 16001, 148, 138), 1, None, 0)
        self.assert_close(np.frombuffer(data, np.uint8).reshape(138, 148, 4),
                          compute_normals(patch)[1:-1, 1:-1])

    def test_the_largest_radii_take_under_256_megabytes(self):
        layer = create_blank_layer(16384, 3000)
        write_pixels(layer, make_large_noise(2000, 2000, 4), 5000, 500)
        self.assertLess(measure_peak_megabytes(lambda: run_tool(layer, **MAX_RADII)), 256)

    def test_a_kill_changes_nothing_and_the_next_run_deletes_the_scratch_image(self):
        source = make_large_noise(16384, 1500, 4)
        layer = create_layer(source)
        layer.get_image().clean_all()

        # Startup takes about 20 MB.
        with (kill_plug_in_when(lambda pid: get_megabytes(pid, "RssAnon") > 80),
              self.assertRaises(ProcedureError)):
            run_tool(layer, **MAX_RADII)
        self.assertFalse(layer.get_image().is_dirty())
        self.assert_same(read_pixels(layer), source)

        self.assertEqual(len(Gimp.get_images()), 3)  # With the source's copy and the target.
        run_tool(layer)
        self.assertEqual(Gimp.get_images(), [layer.get_image()])

    def test_running_out_of_memory_is_an_error_that_changes_nothing(self):
        layer = create_blank_layer(16384, 16384)
        layer.get_image().clean_all()
        limit = (800 << 20, 800 << 20)
        with monitor_plug_in(lambda pid: resource.prlimit(pid, resource.RLIMIT_DATA, limit)):
            with self.assertRaisesRegex(ProcedureError, "not enough memory"):
                run_tool(layer, procedure=INTEGRATE)
        self.assertFalse(layer.get_image().is_dirty())
