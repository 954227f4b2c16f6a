"""The main dialog's initial values, and editing its settings and its filter."""

import numpy as np
from gi.repository import Gimp

from dialog_case import (DialogCase, compute_mean_tilt, make_hills, make_rgb_hills,
                         open_main_dialog, run_noninteractive)
from screen import Window, press_keys, set_button_state, set_key_state, wait_until
from support import add_layer, make_pixels, read_composite, read_pixels, run_tool
from widgets import Dialog

NORMAL_MAP, ACTUAL_SIZE = "ctrl+2", "1"


def get_filter_strength(layer):
    (effect,) = layer.get_filters()
    return effect.get_config().get_property("strength")


class InitialValues(DialogCase):
    def test_ok_with_the_defaults_adds_a_filter_with_a_typical_tilt(self):
        for size in 64, 600:
            layer = self.open_image(make_rgb_hills(size, size))
            heights = read_pixels(layer)
            Dialog().accept()
            self.assert_same(read_pixels(layer)[..., :3], heights)
            self.assertEqual(len(layer.get_filters()), 1)
            self.assertAlmostEqual(compute_mean_tilt(read_composite(layer.get_image())), 12,
                                   delta=4)

    def test_with_a_selection_the_default_output_is_a_new_layer(self):
        layer = self.open_image()
        heights = read_pixels(layer)
        layer.get_image().select_rectangle(Gimp.ChannelOps.REPLACE, 10, 20, 50, 60)
        Dialog().accept()
        self.assert_same(read_pixels(layer), heights)
        self.assertEqual((len(layer.get_image().get_layers()), layer.get_filters()), (2, []))

    def test_an_image_keeps_its_settings_and_another_gets_only_the_convention_and_view(self):
        first = self.open_image()
        dialog = Dialog()
        estimate = dialog.find_widget("Strength").get_value()
        dialog.enter_value("Strength", 40)
        dialog.enter_value("Smooth", 2)
        dialog.choose_item("Convention", "DirectX")
        dialog.choose_item("Output", "New image")
        press_keys(NORMAL_MAP)
        dialog.accept()

        heights = read_pixels(first)
        default = run_noninteractive(heights, strength=estimate)
        remembered = run_noninteractive(heights, strength=40, smooth=2, convention="directx")
        carried_over = run_noninteractive(heights, strength=estimate, convention="directx")
        dialog, future = self.run_dialog("plug-in-normal-from-height", "Normal From Height", first)
        press_keys(ACTUAL_SIZE)
        self.assert_preview_shows(dialog, remembered)
        dialog.click("Reset")
        self.assert_preview_shows(dialog, default)
        self.assertEqual(dialog.find_widget("Output").get_text(), "Editable filter")
        dialog.cancel()
        future.exception()

        self.open_image()
        dialog = Dialog()
        press_keys(ACTUAL_SIZE)
        self.assert_preview_shows(dialog, carried_over)

    def test_elevations_get_their_true_slope_from_meters_per_pixel(self):
        layer = self.open_image(make_pixels(400 + 300 * make_hills(), "float"))
        dialog = Dialog()
        dialog.enter_value("Meters per pixel", 25)
        dialog.wait_for_value("Strength", 0.04)
        dialog.enter_value("Strength", 0.125)
        dialog.accept()
        self.assertEqual(get_filter_strength(layer), 0.125)


class Editing(DialogCase):
    def test_changing_the_unit_converts_the_strength_in_one_undo_step(self):
        self.open_image(make_rgb_hills(400, 100))
        dialog = open_main_dialog(strength=10)
        self.assertFalse(dialog.has_widget("Meters per pixel"))
        dialog.choose_item("Unit", "Percent")
        dialog.wait_for_value("Strength", 2.5)
        press_keys("ctrl+z")
        dialog.wait_for_value("Strength", 10)
        self.assertEqual(dialog.find_widget("Unit").get_text(), "Pixels")

    def test_the_strength_follows_the_contrast_of_the_source(self):
        hills = make_hills(96, 64)
        self.open_image(make_pixels(np.dstack([hills, 0.4 + hills / 4, hills])))
        dialog = Dialog()
        dialog.choose_item("Height from", "Red")
        slider = dialog.find_widget("Strength")
        red_estimate = slider.get_value()
        dialog.choose_item("Height from", "Green")
        self.assertAlmostEqual(slider.get_value() / red_estimate, 4, delta=0.5)

        dialog.enter_value("Strength", 20)
        dialog.choose_item("Height from", "Weighted")
        self.assertAlmostEqual(slider.get_value(), 20 * 0.25 / (0.41 + 0.59 / 4), delta=1)
        dialog.click("Estimate")
        wait_until("estimate", lambda: slider.get_value() < 2.2 * red_estimate)

    def test_undo_redo_and_compare(self):
        layer = self.open_image()
        dialog = Dialog()
        estimate = dialog.find_widget("Strength").get_value()
        self.assertFalse(dialog.find_widget("Undo").is_sensitive())
        press_keys(NORMAL_MAP)
        initial_frame = dialog.wait_for_stable_frame()
        dialog.enter_value("Strength", 30)
        dialog.enter_value("Smooth", 3)
        dialog.click("Undo")
        dialog.wait_for_value("Smooth", 0)
        press_keys("ctrl+z")
        dialog.wait_for_value("Strength", estimate)
        press_keys("ctrl+y", "ctrl+shift+z")
        dialog.wait_for_value("Smooth", 3)
        edited_frame = dialog.wait_for_stable_frame(unlike=initial_frame)

        dialog.find_widget("Compare").move_pointer()
        for set_state, button in (set_button_state, 1), (set_key_state, "backslash"):
            set_state(button, True)
            held_frame = dialog.wait_for_stable_frame(unlike=edited_frame)
            set_state(button, False)
            self.assert_same(held_frame, initial_frame)
            self.assert_same(dialog.wait_for_stable_frame(unlike=initial_frame), edited_frame)
        dialog.accept()
        self.assertEqual(get_filter_strength(layer), 30)

    def test_controls_and_tabs_follow_the_settings(self):
        self.open_image()
        dialog = Dialog()
        self.assertFalse(dialog.has_widget("Red weight"))
        rectangle = dialog.find_widget("Preview").get_rectangle()
        dialog.choose_item("Height from", "Weighted")
        dialog.find_widget("Red weight")
        dialog.wait_for_stable_frame()
        self.assertEqual(dialog.find_widget("Preview").get_rectangle(), rectangle)

        dialog.click("Bevel")
        profile = dialog.find_widget("Bevel profile")
        dialog.wait_for_stable_frame()  # By then the tab has been drawn.
        disabled_pixels = profile.capture_screenshot()
        self.assertFalse(profile.is_sensitive())
        dialog.enter_value("Width", 4)
        wait_until("enabled control", profile.is_sensitive)
        wait_until("higher contrast",
                   lambda: np.ptp(profile.capture_screenshot()) > 1.5 * np.ptp(disabled_pixels))
        self.assertFalse(dialog.has_widget("Bevel threshold"))
        dialog.choose_item("Bevel outline", "Height")
        dialog.find_widget("Bevel threshold")
        self.assertEqual(dialog.list_tabs(), ["Height •", "Detail", "Bevel •", "Sprite", "Format"])

    def test_the_menu_command_edits_an_existing_filter_in_one_undo_step(self):
        layer = self.open_image()
        heights = read_pixels(layer)
        before = run_noninteractive(heights, strength=21, smooth=2)
        after = run_noninteractive(heights, strength=35, smooth=2)
        run_tool(layer, output="filter", strength=21, smooth=2)
        dialog = Dialog()
        press_keys(NORMAL_MAP, ACTUAL_SIZE)
        self.assert_preview_shows(dialog, before)
        dialog.enter_value("Strength", 35)
        dialog.accept()
        self.assertEqual(get_filter_strength(layer), 35)
        self.assert_same(read_composite(layer.get_image())[..., :3], after)

        Window("GIMP$")
        press_keys("ctrl+z")
        wait_until("undo",
                   lambda: np.array_equal(read_composite(layer.get_image())[..., :3], before))
        self.assertEqual(get_filter_strength(layer), 21)

    def test_sample_merged_previews_and_converts_all_visible_layers(self):
        image = self.open_image().get_image()
        top = add_layer(image, make_rgb_hills(100, 80))
        image.set_selected_layers([top])
        expected = run_noninteractive(read_composite(image), strength=12)
        dialog = Dialog()
        dialog.enter_value("Strength", 12)
        dialog.click("Sample merged")
        wait_until("another output", lambda: dialog.find_widget("Output").get_text() == "New layer")
        press_keys(NORMAL_MAP, ACTUAL_SIZE)
        self.assert_preview_shows(dialog, expected)
        dialog.accept()
        self.assert_same(read_composite(image), expected)
