"""What a commit does while the user goes on working in GIMP."""

import contextlib
import os
import signal

import numpy as np
from gi.repository import Gimp

from dialog_case import DialogCase
from files import decode_image
from runner import displayed_image_ids
from screen import (Window, capture_rectangle, gimp_pid, is_idle, list_plug_in_pids, poll_until,
                    press_keys, wait_until, wait_until_idle)
from support import (OPERATION, add_layer, append_filter, make_gfile, make_noise, make_pixels,
                     read_composite, read_pixels, run_tool, write_pixels)
from widgets import Dialog

SIZE = 160


def signal_plug_ins(number):
    for pid in list_plug_in_pids():
        os.kill(pid, number)


@contextlib.contextmanager
def pause_during_computation(start, scratch_layer_count=2):
    """Calls `start`, and stops the plug-in once its copy of the source, and any target, exist."""
    def has_scratch_layers():
        return scratch_layer_count <= sum(len(image.get_layers()) for image in Gimp.get_images()
                                          if image.get_id() not in displayed_image_ids)

    def answer_one_call():
        os.kill(gimp_pid, signal.SIGSTOP)
        try:
            signal_plug_ins(signal.SIGCONT)
            wait_until_idle()
            signal_plug_ins(signal.SIGSTOP)
        finally:
            os.kill(gimp_pid, signal.SIGCONT)
        # The call may start another process of the plug-in.
        poll_until("idle GIMP", lambda: signal_plug_ins(signal.SIGSTOP) or is_idle(), 0.001)
        return has_scratch_layers()

    start()
    try:
        poll_until("plug-in process", list_plug_in_pids, 0)
        # GIMP and the plug-in take turns, so the plug-in cannot finish unnoticed.
        poll_until("scratch images", answer_one_call, 0)
        yield
    finally:
        signal_plug_ins(signal.SIGCONT)
        wait_until("exit of the plug-in", lambda: not list_plug_in_pids())


def repeat_last_filter():
    Window("GIMP$")
    press_keys("ctrl+f")


class ConcurrentEdits(DialogCase):
    def test_an_edit_during_the_computation_fails_the_commit_and_a_stroke_is_kept(self):
        # Height From Normal always streams, so GIMP answers calls while it computes.
        normals = np.full((SIZE, SIZE, 3), [0.5, 0.5, 1], np.float32)
        self.open_image(normals[:64, :64])
        dialog = Dialog("Height From Normal", ("alt+r", "m", "End", *["Up"] * 5, "Right", "h"))
        dialog.choose_item("Output", "Replace")
        dialog.accept()

        edits = {
            "selection": lambda image, _: image.select_rectangle(0, 5, 5, 20, 20),
            "size": lambda _, layer: layer.resize(70, 60, 0, 0),
            "precision": lambda image, _: image.convert_precision(Gimp.Precision.HALF_NON_LINEAR),
            "lock": lambda _, layer: layer.set_lock_content(True),
        }
        for name, edit in edits.items():
            with self.subTest(name):
                layer = self.open_image(normals)
                with pause_during_computation(repeat_last_filter):
                    edit(layer.get_image(), layer)
                    expected = read_pixels(layer)
                self.assert_same(read_pixels(layer), expected)
                self.assertRegex(self.read_log(), "are locked" if name == "lock" else "changed dur")

        image = self.open_image(make_pixels(normals)).get_image()
        image.convert_indexed(0, Gimp.ConvertPaletteType.GENERATE, 2, False, False, "")
        with pause_during_computation(repeat_last_filter):
            image.crop(70, 60, 0, 0)
        self.assertRegex(self.read_log(), "changed during")

        # The conversion from linear rewrites every other layer too.
        layer = self.open_image(normals)
        image = layer.get_image()
        image.convert_precision(Gimp.Precision.FLOAT_LINEAR)
        write_pixels(layer, normals)
        other = add_layer(image, make_noise(sample="float"))
        image.set_selected_layers([layer])
        stroke = make_noise(sample="float", seed=2)
        with pause_during_computation(repeat_last_filter):
            write_pixels(other, stroke)
        self.assertEqual(image.get_precision(), Gimp.Precision.FLOAT_NON_LINEAR)
        self.assert_same(read_pixels(other), stroke)

    def test_a_crop_does_not_affect_the_reading_of_a_channel(self):
        heights = make_noise(SIZE, SIZE, 1)
        image = self.open_image(heights).get_image()
        image.set_file(make_gfile(self.directory / "a.xcf"))
        channel = Gimp.Channel.new_from_component(image, Gimp.ChannelType.GRAY, "channel")
        image.insert_channel(channel, None, 0)
        Gimp.displays_flush()
        Dialog("Export Material", ("alt+f", "g")).close("alt+x")
        path = self.directory / "export" / "a_normal.png"
        expected = decode_image(path)
        path.unlink()
        Window("GIMP$")
        with pause_during_computation(lambda: press_keys("alt+f", "g"), scratch_layer_count=1):
            image.crop(70, 60, 0, 0)
        self.assert_same(decode_image(path), expected)


class Undo(DialogCase):
    def test_an_update_of_the_filter_is_one_undo_step(self):
        for operations in [[OPERATION], ["gegl:invert-gamma", OPERATION]]:
            layer = run_tool(self.open_image(make_noise()), output="filter", strength=2)
            image = layer.get_image()
            if len(operations) > 1:
                append_filter(layer, operations[0])
            before = read_composite(image)
            run_tool(layer, output="filter", strength=20)
            after = read_composite(image)
            self.assertFalse(np.array_equal(after, before))
            Gimp.displays_flush()
            Window("GIMP$")
            # Under another filter the layer is replaced, and GIMP redoes that without its filters.
            redo = [("ctrl+y", after)] if operations == [OPERATION] else []
            for keys, expected in [("ctrl+z", before), *redo]:
                press_keys(keys)
                wait_until(keys, lambda: np.array_equal(read_composite(image), expected))
                self.assertEqual([effect.get_operation_name()
                                  for effect in image.get_layers()[0].get_filters()], operations)


class StatusBar(DialogCase):
    @contextlib.contextmanager
    def show_status_bar_under_dialog(self, profile):
        """Yields a function that captures the status bar."""
        image = self.open_image(make_noise()).get_image()
        if profile:
            image.set_color_profile(profile)
            # That starts a progress of this script's own.
            Gimp.progress_end()
        x, y, width, height = Window("GIMP$").get_rectangle()
        dialog = Dialog()
        dialog.wait_for_stable_frame()
        dialog.set_geometry(x=x + width + 20, y=0)
        yield lambda: capture_rectangle(x, y + height - 40, width * 3 // 4, 40)
        dialog.cancel()
        self.displays.pop().delete()

    def test_a_profile_leaves_no_message_while_the_dialog_is_open(self):
        with self.show_status_bar_under_dialog(None) as capture_status_bar:
            captures = []

            def is_stable():
                captures.append(capture_status_bar())
                return len(captures) > 1 and np.array_equal(*captures[-2:])

            wait_until("stable status bar", is_stable, 0.3)
        with self.show_status_bar_under_dialog(Gimp.ColorProfile.new_rgb_adobe()) as capture:
            wait_until("status bar without a message",
                       lambda: np.array_equal(capture(), captures[-1]))
