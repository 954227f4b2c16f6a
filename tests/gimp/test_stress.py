"""Extreme aspect ratios, memory limits, many calls and many files, with the operation installed."""

import contextlib
import os
import resource

from gi.repository import Gimp

import files
from support import (FILES, GimpCase, INTEGRATE, ProcedureError, call_procedure, compute_normals,
                     create_blank_layer, create_layer, make_gfile, make_large_noise, make_noise,
                     read_pixels, run_tool, write_pixels)
from process_monitor import get_megabytes, kill_plug_in_when, measure_peak_megabytes


@contextlib.contextmanager
def limit_gimp(limit_type, megabytes):
    """Lowers a soft limit of GIMP's process, which its plug-ins inherit."""
    previous = resource.prlimit(os.getppid(), limit_type)
    resource.prlimit(os.getppid(), limit_type, (int(megabytes) << 20, previous[1]))
    try:
        yield
    finally:
        resource.prlimit(os.getppid(), limit_type, previous)


class MemoryLimits(GimpCase):
    def assert_out_of_memory(self, layer, **arguments):
        image = layer.get_image()
        image.clean_all()
        with self.assertRaisesRegex(ProcedureError, "not enough memory"):
            run_tool(layer, **arguments)
        self.assertFalse(image.is_dirty())
        self.assertNotIn("nfh-raw-values", image.get_parasite_list())

    def test_the_operation_running_out_of_memory_fails_the_procedure(self):
        """The largest radii need more memory for one block than the limit leaves."""
        layer = create_blank_layer(2048, 2048)
        write_pixels(layer, make_large_noise(2000, 2000, 4))
        with limit_gimp(resource.RLIMIT_DATA, get_megabytes(os.getppid(), "VmData") + 8):
            self.assert_out_of_memory(layer, smooth=256, bevel=512, denoise=1, deband=True,
                                      bevel_outline="height")

    def test_height_from_normal_at_its_limit_does_not_abort_a_gimp_of_3_gigabytes(self):
        layer = create_blank_layer(16384, 16384)
        with limit_gimp(resource.RLIMIT_AS, 3072):
            self.assert_out_of_memory(layer, procedure=INTEGRATE)
            source = make_noise()
            self.assert_close(read_pixels(run_tool(create_layer(source), edges="wrap")),
                              compute_normals(source, edges="wrap"))


class Stress(GimpCase):
    def test_very_long_thin_layers(self):
        for size in [(65536, 4), (4, 65536)]:
            source = make_noise(*size)
            self.assert_close(read_pixels(run_tool(create_layer(source), edges="wrap")),
                              compute_normals(source, edges="wrap"))
            blurred = read_pixels(run_tool(create_layer(source), edges="wrap", smooth=256,
                                           bevel=512))
            self.assertLessEqual(abs(blurred[..., :2] - 127.5).max(), 0.5)

    def test_500_calls_leave_no_image_and_leak_no_memory(self):
        source = make_noise(256, 256)
        layer = create_layer(source)
        layer.get_image().undo_disable()
        for index in range(500):
            if index == 100:
                baseline = get_megabytes(os.getppid(), "RssAnon")
            write_pixels(layer, source)
            run_tool(layer)
        self.assertEqual(Gimp.get_images(), [layer.get_image()])
        # One leaked layer per call would be 75 MB.
        self.assertLess(get_megabytes(os.getppid(), "RssAnon") - baseline, 25)

    def test_a_batch_s_memory_stays_constant_over_1000_files(self):
        first_path = files.write_png(self.directory / "0.png", make_noise(200, 200))

        def convert_directory():
            call_procedure(FILES, source_folder=make_gfile(self.directory), overwrite=True)

        peaks = []
        for indices in [range(1, 50), range(50, 1000)]:
            for index in indices:
                (self.directory / f"{index}.png").hardlink_to(first_path)
            peaks.append(measure_peak_megabytes(convert_directory))
        self.assertEqual(len(list(self.directory.glob("*_normal.png"))), 1000)
        self.assertLess(peaks[1] - peaks[0], 8)

    def test_a_killed_batch_leaves_no_partial_file_and_the_next_run_finishes(self):
        files.write_png(self.directory / "a.png", make_large_noise(3000, 3000, 3))

        with (kill_plug_in_when(lambda pid: list(self.directory.glob(".*.part"))),
              self.assertRaises(ProcedureError)):
            call_procedure(FILES, source_folder=make_gfile(self.directory))
        self.assertFalse((self.directory / "a_normal.png").exists())
        call_procedure(FILES, source_folder=make_gfile(self.directory))
        self.assertEqual(sorted(os.listdir(self.directory)), ["a.png", "a_normal.png"])
