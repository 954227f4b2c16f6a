"""The main dialog, opened from GIMP's menu."""

import numpy as np
from gi.repository import Gimp

from dialog_case import (DialogCase, apply_preset, get_preset_path, make_hills, make_rgb_hills,
                         open_main_dialog, run_noninteractive, save_preset)
from screen import Window, press_keys, type_text, wait_until
from support import create_layer, make_pixels, read_pixels, write_pixels
from widgets import Dialog, PlugInWindow, click_menu_item, list_children

NORMAL_MAP, LIT, VIEW_3D = "ctrl+2", "ctrl+3", "ctrl+4"
ACTUAL_SIZE = "1"


class Preview(DialogCase):
    def test_it_fits_a_small_screen_and_grows_with_the_window(self):
        self.open_image(make_pixels(make_hills(2000, 2000)))
        dialog = Dialog()
        press_keys(NORMAL_MAP)
        dialog.wait_for_stable_frame()
        _, _, width, height = dialog.get_rectangle()
        self.assertTrue(width <= 1366 and height <= 768 - 64, (width, height))

        def count_blue_pixels():
            return np.count_nonzero(dialog.capture_screenshot()[..., 2] > 250)

        large = count_blue_pixels()
        dialog.set_geometry(height=height - 100)
        wait_until("smaller frame", lambda: 0.5 < count_blue_pixels() / large < 0.8)

    def test_a_change_updates_the_preview_and_ok_writes_what_it_and_a_script_give(self):
        layer = self.open_image()
        before = read_pixels(layer)
        default = run_noninteractive(before)
        expected = run_noninteractive(before, strength=31, smooth=1.5, convention="directx")
        dialog = open_main_dialog()
        press_keys(NORMAL_MAP, ACTUAL_SIZE)
        self.assert_preview_shows(dialog, default)
        dialog.enter_value("Strength", 31)
        dialog.enter_value("Smooth", 1.5)
        dialog.choose_item("Convention", "DirectX")
        self.assert_preview_shows(dialog, expected)
        dialog.accept()
        self.assert_same(read_pixels(layer), expected)

    def test_a_number_still_being_typed_counts(self):
        layer = self.open_image()
        expected = run_noninteractive(read_pixels(layer), strength=17)
        dialog = open_main_dialog()
        press_keys("alt+s", "ctrl+a")
        type_text("17")
        dialog.accept()
        self.assert_same(read_pixels(layer), expected)

    def test_cancel_changes_nothing(self):
        layer = self.open_image(make_pixels(make_hills()))
        before, images = read_pixels(layer), len(Gimp.get_images())
        dialog = Dialog()
        first = dialog.wait_for_stable_frame()
        dialog.enter_value("Strength", 50)
        dialog.wait_for_stable_frame(unlike=first)
        dialog.cancel()
        self.assert_same(read_pixels(layer), before)
        self.assertFalse(layer.get_image().is_dirty())
        self.assertEqual(len(Gimp.get_images()), images)

    def test_keys_and_drags_move_the_light_the_shape_and_the_zoom(self):
        self.open_image()
        dialog = Dialog()
        frame = dialog.wait_for_stable_frame()
        for keys in ["Right", "t", "plus", VIEW_3D, "Left", "shift+Down", "plus", "0"]:
            press_keys(keys)
            frame = dialog.wait_for_stable_frame(unlike=frame)
        for button in 1, 3:
            dialog.find_widget("Preview").drag((0.6, 0.65), (0.75, 0.7), button)
            frame = dialog.wait_for_stable_frame(unlike=frame)

    def test_after_rapid_dragging_the_preview_shows_the_last_values(self):
        pixels = make_rgb_hills(1500, 1200)
        expected = run_noninteractive(pixels, strength=90, smooth=9, deband=True)
        self.open_image(pixels)
        dialog = Dialog()
        dialog.click("Rebuild the slopes")
        slider, preview = dialog.find_widget("Strength"), dialog.find_widget("Preview")
        dialog.enter_value("Smooth", 9)
        for view in VIEW_3D, LIT, "ctrl+1", VIEW_3D, NORMAL_MAP:
            press_keys(view)
            slider.drag((0.05, 0.3), (0.6, 0.3))
            preview.drag((0.6, 0.65), (0.15, 0.3))
        press_keys(ACTUAL_SIZE)
        preview.drag((0.02, 0.02), (0.95, 0.85))
        preview.drag((0.02, 0.02), (0.95, 0.85))
        dialog.enter_value("Strength", 90)
        self.assert_preview_shows(dialog, expected[20:400, 20:500])


class ConcurrentEdits(DialogCase):
    def test_closing_the_image_closes_the_dialog(self):
        self.open_image(make_pixels(make_hills(3000, 3000)))
        dialog = Dialog()
        self.displays.pop().delete()
        dialog.wait_until_closed()
        self.assertEqual(Gimp.get_images(), [])

    def test_removing_the_layer_closes_the_dialog(self):
        layer = self.open_image()
        dialog = Dialog()
        dialog.wait_for_stable_frame()
        layer.get_image().remove_layer(layer)
        dialog.wait_until_closed()

    def test_returning_to_the_dialog_leaves_it_the_focus_however_many_images_are_open(self):
        self.open_image()
        dialog = Dialog()
        for others in range(1, 6):
            Window("GIMP$")
            create_layer(make_pixels(make_hills(8, 8)))
            dialog.activate()
            dialog.wait_for_stable_frame()
            self.assertTrue(dialog.has_focus())
            self.assertEqual(len(Gimp.get_images()), others + 2)

    def test_the_preview_follows_a_crop_and_painting(self):
        layer = self.open_image()
        cropped = read_pixels(layer)[10:160, 10:210]
        after_crop, after_painting = run_noninteractive(cropped), run_noninteractive(cropped[::-1])
        dialog = open_main_dialog()
        press_keys(NORMAL_MAP, ACTUAL_SIZE)
        layer.get_image().crop(200, 150, 10, 10)
        self.assert_preview_shows(dialog, after_crop)

        Window("GIMP$")
        write_pixels(layer, cropped[::-1])
        dialog.activate()
        self.assert_preview_shows(dialog, after_painting)


class Presets(DialogCase):
    def write_preset(self, name, settings):
        path = get_preset_path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("[Normal From Height]\nformat=1\n" + settings)
        self.addCleanup(path.unlink)

    def test_a_saved_preset_serves_scripts(self):
        before = read_pixels(self.open_image())
        dialog = open_main_dialog(strength=23)
        save_preset(dialog, "slate")
        self.addCleanup(get_preset_path("slate").unlink)
        dialog.cancel()
        self.assert_same(run_noninteractive(before, preset="slate"),
                         run_noninteractive(before, strength=23))

    def test_a_preset_is_saved_applied_renamed_and_deleted(self):
        before = read_pixels(self.open_image())
        default, expected = run_noninteractive(before), run_noninteractive(before, strength=23)
        dialog = open_main_dialog(strength=23)
        save_preset(dialog, "<b>my_rock & 50")

        press_keys(NORMAL_MAP, ACTUAL_SIZE)
        dialog.enter_value("Strength", 8)
        self.assert_preview_shows(dialog, default)
        dialog.click("Presets")
        click_menu_item("<b>my_rock & 50")
        self.assert_preview_shows(dialog, expected)

        press_keys("alt+p")
        click_menu_item("Rename")
        press_keys("Right", "Return")
        prompt = PlugInWindow("Presets")
        type_text("granite")
        prompt.close("Return")
        wait_until("renamed file", get_preset_path("granite").exists)

        dialog.activate()
        dialog.click("Presets")
        click_menu_item("Delete")
        press_keys("Right", "Return")
        PlugInWindow("Presets").close("alt+d")
        wait_until("deletion", lambda: not list(get_preset_path("granite").parent.iterdir()))

    def test_a_damaged_preset_gets_a_message_and_changes_nothing(self):
        layer = self.open_image()
        expected = run_noninteractive(read_pixels(layer))
        self.write_preset("damaged", "strength=50\nsmooth=much\n")
        dialog = open_main_dialog()
        dialog.click("Presets")
        click_menu_item("damaged")
        PlugInWindow("Presets").close("Escape")
        dialog.activate()
        dialog.accept()
        self.assert_same(read_pixels(layer), expected)

    def test_a_saved_preset_with_another_unit_keeps_its_own_strength(self):
        self.write_preset("tiles", "strength=0.6\nstrength-unit=percent\nsource=red\n")
        self.open_image()
        dialog = Dialog()
        apply_preset(dialog, "tiles")
        self.assertAlmostEqual(dialog.find_widget("Strength").get_value(), 0.6)

    def test_engine_and_material_presets_are_separate_groups_that_combine(self):
        self.open_image()
        dialog = Dialog()
        button = dialog.find_widget("Apply a preset")
        button.click()
        items = wait_until("menu", lambda: [item.get_name() for item in
                                            list_children(button.accessible)])
        positions = [items.index(name) for name in ["Engine", "Unreal", "Material", "Stone"]]
        self.assertEqual(positions, sorted(positions))
        click_menu_item("Unreal")
        dialog.click("Preset: Unreal")
        click_menu_item("Stone")
        dialog.find_widget("Preset: Stone")
        self.assertIn("DirectX", dialog.find_widget("Convention").get_text())
