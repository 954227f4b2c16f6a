"""Filters > Map > View Normal Map."""

import numpy as np
from gi.repository import Gimp

from dialog_case import DialogCase, make_rgb_hills, run_noninteractive
from screen import Window, press_keys, wait_until
from support import add_layer, call_procedure, read_pixels, run_tool, write_pixels
from widgets import Dialog

TITLE, PROCEDURE = "View Normal Map", "plug-in-view-normal-map"
SIZE = 600


def open_viewer():
    return Dialog(TITLE, ("alt+r", "m", "v"))


def make_heights():
    return make_rgb_hills(SIZE, SIZE)


def get_mean_difference(a, b):
    return np.abs(a.astype(int) - b).mean()


class Viewer(DialogCase):
    def assert_follows(self, viewer, edit):
        """Checks that `edit` changes the frame, to the one that a new viewer shows."""
        before = viewer.wait_for_stable_frame()
        Window("GIMP$")
        edit()
        Gimp.displays_flush()
        frame = viewer.wait_for_stable_frame(unlike=before)
        self.assertFalse(viewer.has_focus())
        viewer.activate()
        viewer.cancel()
        viewer = open_viewer()
        self.assert_same(viewer.wait_for_stable_frame(), frame)
        return viewer

    def test_it_follows_the_heights_and_the_settings_of_a_filter_without_the_focus(self):
        layer = self.open_image(make_heights())
        run_tool(layer, output="filter", strength=30)
        viewer = open_viewer()
        viewer.wait_for_label("“height” through its filter")
        patch = np.full((40, 40, read_pixels(layer).shape[2]), 255, np.uint8)
        viewer = self.assert_follows(viewer, lambda: write_pixels(layer, patch, 520, 300))
        viewer = self.assert_follows(viewer, lambda: run_tool(layer, output="filter", strength=90))

        # The user hides the filter to see the heights while painting.
        layer.get_filters()[0].set_visible(False)
        self.assert_follows(viewer, lambda: write_pixels(layer, patch, 30, 500))

    def test_it_follows_a_layer_in_a_group_that_has_the_filter(self):
        image = self.open_image(make_heights()).get_image()
        group = Gimp.GroupLayer.new(image, "<b>&group")
        image.insert_layer(group, None, 0)
        layer = add_layer(image, make_heights(), "paint", group)
        run_tool(group, output="filter", strength=30)
        image.set_selected_layers([layer])
        viewer = open_viewer()
        viewer.wait_for_label("“<b>&group” through its filter")
        grouped = viewer.wait_for_stable_frame()
        plain = image.get_layers()[1]
        run_tool(plain, output="filter", strength=30)
        image.set_selected_layers([plain])
        viewer.wait_for_label("“height” through its filter")
        self.assert_same(viewer.wait_for_stable_frame(), grouped)
        image.set_selected_layers([layer])
        viewer.wait_for_label("group")
        patch = np.zeros((50, 50, 3), np.uint8)
        self.assert_follows(viewer, lambda: write_pixels(layer, patch, 300, 20))

    def test_it_follows_a_color_layer_and_keeps_the_heights_while_that_is_selected(self):
        layer = self.open_image(make_heights())
        image = layer.get_image()
        run_tool(layer, output="filter", strength=30)
        color = add_layer(image, np.full((SIZE, SIZE, 3), (200, 30, 30), np.uint8), "color")
        image.set_selected_layers([layer])
        viewer = open_viewer()
        viewer.choose_item("Color", "color")
        wait_until("red frame", lambda: viewer.capture_preview()[..., 0].mean() > 100
                   and viewer.capture_preview()[..., 2].mean() < 70)
        image.set_selected_layers([color])
        write_pixels(color, np.full((SIZE, SIZE, 3), (30, 30, 200), np.uint8))
        wait_until("blue frame", lambda: viewer.capture_preview()[..., 2].mean() > 100)
        self.assertIn("“height” through its filter", viewer.list_labels())

    def test_a_normal_map_of_either_convention_is_lit_like_its_heights(self):
        heights = make_heights()
        maps = [run_noninteractive(heights, strength=30, convention=convention)
                for convention in ("opengl", "directx")]
        layer = self.open_image(heights)
        viewer = open_viewer()
        viewer.wait_for_label("The image as a height")
        viewer.enter_value("Strength", 30)
        expected = viewer.wait_for_stable_frame()

        write_pixels(layer, np.full_like(heights, (128, 128, 255)))
        viewer.wait_for_label("The image's normal map")
        for normal_map in maps:
            write_pixels(layer, normal_map[..., :3])
            wait_until("frame of the normal map",
                       lambda: get_mean_difference(viewer.capture_preview(), expected) < 1)
            write_pixels(layer, np.full_like(heights, (128, 128, 255)))
            wait_until("frame of the flat map",
                       lambda: get_mean_difference(viewer.capture_preview(), expected) > 5)

    def test_it_shows_only_the_control_of_its_content_and_the_preview_keeps_its_size(self):
        heights = make_heights()
        layer = self.open_image(heights)
        viewer = open_viewer()
        preview = viewer.find_widget("Preview")
        names, rectangles = ["Strength", "Which way green points"], set()

        def assert_controls(caption, expected):
            viewer.wait_for_label(caption)
            press_keys("ctrl+2", "ctrl+1")  # Any change of an option updates the form.
            self.assertEqual([name for name in names if viewer.has_widget(name)], expected)
            rectangles.add(preview.get_rectangle())

        assert_controls("The image as a height", names[:1])
        write_pixels(layer, np.full_like(heights, (128, 128, 255)))
        assert_controls("The image's normal map", names[1:])
        write_pixels(layer, heights)
        run_tool(layer, output="filter")
        assert_controls("through its filter", [])
        self.assertEqual(len(rectangles), 1)

    def test_it_changes_nothing_fits_360_pixels_and_closes_with_its_image(self):
        heights = make_heights()
        layer = self.open_image(heights)
        image = layer.get_image()
        run_tool(layer, output="filter", strength=30)
        image.clean_all()
        image_count = len(Gimp.get_images())
        viewer = open_viewer()
        lit = viewer.wait_for_stable_frame()
        press_keys("ctrl+2")
        viewer.wait_for_stable_frame(unlike=lit)
        viewer.find_widget("The shape that")
        viewer.set_geometry(width=360, height=420)
        wait_until("width of 360 pixels", lambda: viewer.get_rectangle()[2] == 360)

        self.assertFalse(image.is_dirty())
        self.assertEqual((image.get_layers(), len(layer.get_filters())), ([layer], 1))
        self.assert_same(read_pixels(layer)[..., :3], heights)
        self.displays[0].delete()
        viewer.wait_until_closed()
        self.assertEqual(len(Gimp.get_images()), image_count - 1)

    def test_it_survives_a_crop_and_the_removal_of_its_layer(self):
        layer = self.open_image(make_heights())
        image = layer.get_image()
        top = add_layer(image, make_heights()[::-1], "top")
        run_tool(top, output="filter", strength=30)
        image.set_selected_layers([top])
        viewer = open_viewer()
        viewer = self.assert_follows(viewer, lambda: image.crop(400, 250, 10, 10))
        image.remove_layer(top)
        viewer.wait_for_label("The image as a height")

    def test_a_noninteractive_call_fails(self):
        layer = self.open_image()
        with self.assertRaisesRegex(Exception, "`run-mode` that is interactive"):
            call_procedure(PROCEDURE, image=layer.get_image(), drawables=[layer])
