"""The preview panel of the dialogs: color, marks, polarities, lights and the cell grid."""

import functools

import numpy as np

from dialog_case import (DialogCase, apply_preset, compute_mean_tilt, make_hills, make_rgb_hills,
                         open_main_dialog, run_noninteractive)
from process_monitor import get_megabytes
from screen import list_plug_in_pids, press_keys, set_button_state, wait_until
from support import add_layer, make_pixels, read_composite, read_pixels, run_tool
from widgets import Dialog

HEIGHT_VIEW, NORMAL_MAP_VIEW = "ctrl+1", "ctrl+2"
SIZE = 256


def make_brick_photo():
    """Returns stained red bricks and gray mortar of equal luminance, and the mortar's rows."""
    is_mortar = np.arange(SIZE) % 64 >= 48
    colors = np.where(is_mortar[:, None, None], (0.41, 0.41, 0.41), (0.65, 0.31, 0.29))
    stains = 0.3 * (make_hills(SIZE, SIZE) - 0.5) + np.random.default_rng(1).normal(
        0, 0.01, (SIZE, SIZE))
    return make_pixels(colors + stains[..., None]), is_mortar


def map_to_preview(preview, x, y):
    """Returns the (u, v) of a source pixel while the image fits the preview."""
    _, _, width, height = preview.get_rectangle()
    scale = min(width, height) / SIZE
    return 0.5 + (x - SIZE / 2) * scale / width, 0.5 + (y - SIZE / 2) * scale / height


def get_redness(frame):
    return (frame[..., 0].astype(int) - frame[..., 2]).mean()


class ColorSource(DialogCase):
    def test_it_is_its_own_color_until_the_user_chooses_none(self):
        self.open_image(make_brick_photo()[0])
        dialog = Dialog()
        colored = dialog.wait_for_stable_frame()
        self.assertGreater(get_redness(colored), 40)
        self.assertFalse(dialog.has_widget("Dark is high"))
        # The color's thumbnail must not make babl measure its lookup tables.
        self.assertLess(get_megabytes(*list_plug_in_pids(), "VmHWM"), 200)

        dialog.choose_item("Height from", "Terrarium")
        wait_until("no color", lambda: dialog.find_widget("Color").get_text() == "None")
        dialog.choose_item("Height from", "Luminance")
        wait_until("color", lambda: get_redness(dialog.capture_preview()) > 40)
        dialog.choose_item("Color", "None")
        dialog.enter_value("Strength", 5)
        self.assertLess(get_redness(dialog.wait_for_stable_frame(unlike=colored)), 20)

    def test_a_normal_map_gets_neither_marks_nor_polarities(self):
        self.open_image(run_noninteractive(make_rgb_hills(), strength=30))
        dialog = Dialog()
        dialog.wait_for_label("normal map")
        self.assertEqual([name for name in ("Mark High", "Dark is high")
                          if dialog.has_widget(name)], [])

    def test_marks_fit_the_weights_during_the_stroke_and_more_strokes_refine_them(self):
        photo, is_mortar = make_brick_photo()
        layer = self.open_image(photo)
        dialog = Dialog()
        preview = dialog.find_widget("Preview")
        press_keys(HEIGHT_VIEW)
        unmarked = dialog.wait_for_stable_frame()
        _, _, _, height = preview.get_rectangle()
        get_position = functools.partial(map_to_preview, preview)

        def get_gray(y):
            return preview.capture_screenshot()[int(get_position(0, y)[1] * height)].mean()

        dialog.click("Mark High")
        preview.drag(get_position(20, 88), get_position(120, 88))
        wait_until("switch to Mark Low", dialog.find_widget("Mark Low").is_checked)
        self.assertEqual(dialog.find_widget("Height from").get_text(), "Luminance")
        preview.move_pointer(*get_position(20, 120))
        set_button_state(1, True)
        preview.move_pointer(*get_position(60, 120))
        try:
            wait_until("weights during the stroke",
                       lambda: dialog.find_widget("Height from").get_text() != "Luminance")
            wait_until("sunken mortar during the stroke",
                       lambda: get_gray(160) > get_gray(184) + 100)
        finally:
            set_button_state(1, False)

        dialog.click("Clear Marks")
        wait_until("unmarked frame", lambda: np.array_equal(dialog.capture_preview(), unmarked))
        dialog.click("Mark Low")
        preview.drag(get_position(20, 120), get_position(30, 120))
        preview.drag(get_position(20, 88), get_position(30, 88))
        first_fit = dialog.wait_for_stable_frame(unlike=unmarked)
        preview.drag(get_position(130, 150), get_position(240, 150))
        refined = dialog.wait_for_stable_frame(unlike=first_fit)
        self.assertFalse(np.array_equal(first_fit[:height // 4], refined[:height // 4]))
        dialog.accept()

        config = layer.get_filters()[0].get_config()
        heights = photo / 255 @ [config.get_property(f"weight-{name}")
                                 for name in ("red", "green", "blue")]
        truth = np.broadcast_to(~is_mortar[:, None], heights.shape)
        self.assertGreater(np.corrcoef(heights.ravel(), truth.ravel())[0, 1], 0.9)
        high = np.concatenate([heights[88, 20:30], heights[150, 130:240]])
        self.assertAlmostEqual(high.mean() - heights[120, 20:30].mean(), 1, delta=0.05)

    def test_a_photo_preset_gives_a_typical_tilt_without_marks_and_before_or_after_them(self):
        def draw_marks(dialog):
            preview = dialog.find_widget("Preview")
            dialog.click("Mark High")
            for y in 88, 120:
                preview.drag(map_to_preview(preview, 20, y), map_to_preview(preview, 120, y))

        photo = make_brick_photo()[0]
        photo[..., 0] += np.random.default_rng(2).integers(0, 24, (SIZE, SIZE), np.uint8)
        tilts = []
        for steps in [["Stone"], ["Stone", draw_marks], [draw_marks, "Stone"]]:
            layer = self.open_image(photo)
            dialog = Dialog()
            for step in steps:
                step(dialog) if callable(step) else apply_preset(dialog, step)
            dialog.accept()
            tilts.append(compute_mean_tilt(read_composite(layer.get_image())))
        self.assertAlmostEqual(tilts[0], 12, delta=2)
        # The marks leave flat bricks with sharp edges, whose slope limits the strength.
        self.assertAlmostEqual(tilts[1], 8, delta=3)
        self.assertAlmostEqual(tilts[1], tilts[2], delta=0.1)


class GraySource(DialogCase):
    def test_its_polarities_are_thumbnails_that_set_invert(self):
        self.open_image()
        dialog = Dialog()
        frame = dialog.wait_for_stable_frame()
        self.assertEqual(dialog.find_widget("Color").get_text(), "None")
        self.assertFalse(dialog.has_widget("Mark High"))
        buttons = [dialog.find_widget(name) for name in ("Light is high", "Dark is high")]

        def get_correlation():
            return np.corrcoef([button.capture_screenshot()[20:80, 20:80, 1].ravel()
                                for button in buttons])[0, 1]

        wait_until("thumbnails of opposite relief", lambda: get_correlation() < -0.8)
        buttons[1].click()
        dialog.wait_for_stable_frame(unlike=frame)
        self.assertTrue(dialog.find_widget("Invert height").is_checked())
        self.assertEqual([button.is_checked() for button in buttons], [False, True])
        dialog.click("Invert height")
        wait_until("first polarity", buttons[0].is_checked)

    def test_3d_starts_in_normal_mapping_and_a_point_light_follows_the_pointer(self):
        self.open_image()
        dialog = Dialog()
        press_keys("ctrl+4")
        self.assertEqual(dialog.find_widget("How depth is drawn").get_text(), "normal")
        press_keys("ctrl+3")
        frame = dialog.wait_for_stable_frame()
        dialog.click("More options")
        dialog.choose_item("Light", "Point")
        press_keys("Escape")
        for u in 0.1, 0.9:
            dialog.find_widget("Preview").drag((0.5, 0.5), (u, 0.5))
            frame = dialog.wait_for_stable_frame(unlike=frame)
            left, right = (half.mean() for half in np.array_split(frame, 2, axis=1))
            self.assertGreater((left - right) * np.sign(0.5 - u), 25)

    def test_a_cell_size_shows_the_grid(self):
        self.open_image()
        dialog = open_main_dialog()
        press_keys(NORMAL_MAP_VIEW, "1")
        plain = dialog.wait_for_stable_frame()
        dialog.click("Sprite")
        dialog.enter_value("Cell width", 100)
        frame = dialog.wait_for_stable_frame(unlike=plain)
        row = frame[len(frame) // 2].astype(int)
        (columns,) = np.nonzero(row[:, 1] - row[:, 0] > 70)
        self.assertEqual(np.diff(columns).tolist(), [100])


class Photos(DialogCase):
    def test_each_shot_is_labeled_with_its_light_and_the_preview_shows_the_result(self):
        slope_y, slope_x = np.gradient(20 * make_hills(200, 180))
        shots = [make_pixels(0.5 - 0.2 * (slope_x * np.cos(angle) - slope_y * np.sin(angle)))
                 for angle in np.radians([270, 180, 90, 0])]
        layers = [self.open_image(shots[0])]
        for shot in shots[1:]:
            layers.insert(0, add_layer(layers[0].get_image(), shot))
        procedure = "plug-in-normal-from-photos"
        expected = read_pixels(run_tool(*layers, procedure=procedure))

        dialog, future = self.run_dialog(procedure, "Normal Map From Photos", *layers)
        dialog.wait_for_label("2: from 90°")
        press_keys("ctrl+1", "1")
        self.assert_preview_shows(dialog, expected)
        dialog.choose_item("Light order", "Clockwise")
        dialog.wait_for_label("2: from 270°")


class Material(DialogCase):
    def test_it_has_occlusion_and_roughness_views_instead_of_the_gloss_slider(self):
        layer = self.open_image(make_rgb_hills())
        dialog, future = self.run_dialog("plug-in-export-material", "Export Material", layer)
        lit = dialog.wait_for_stable_frame()
        self.assertFalse(dialog.has_widget("Gloss"))
        dialog.click("The occlusion map as it is exported")
        occlusion = dialog.wait_for_stable_frame(unlike=lit)
        self.assert_same(occlusion[150:-150, :, 0], occlusion[150:-150, :, 1])
        dialog.click("The roughness map as it is exported")
        wait_until("roughness in the preview",
                   lambda: np.median(dialog.capture_preview()) < np.median(occlusion) - 30)
