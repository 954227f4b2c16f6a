"""Export Material's dialog, the main dialog's Export button, and Export Material Again."""

import numpy as np
from gi.repository import Gimp

from dialog_case import DialogCase, make_rgb_hills, open_main_dialog, run_noninteractive
from files import decode_image, write_png
from screen import press_keys, wait_until
from support import (add_layer, call_procedure, load_image, make_gfile, read_pixels, run_tool,
                     save_image, write_pixels)
from widgets import Dialog, PlugInWindow

PROCEDURE, TITLE = "plug-in-export-material", "Export Material"
AGAIN_MENU_KEYS = "alt+f", "g"


def list_files(dialog):
    """Returns the name and the status of each listed file."""
    cells = dialog.find_widget("File list").list_cells()
    return dict(zip(cells[1::3], cells[2::3]))


def find_smallest_difference(frame, pixels):
    """Returns the largest sample difference at the best position near the frame's center."""
    height, width = pixels.shape[:2]
    top, left = (frame.shape[0] - height) // 2, (frame.shape[1] - width) // 2
    return min(np.abs(frame[y:y + height, x:x + width].astype(int) - pixels).max()
               for y in range(top - 1, top + 2) for x in range(left - 1, left + 2))


def export_again(image, run_mode=Gimp.RunMode.INTERACTIVE):
    return call_procedure(PROCEDURE + "-again", run_mode=run_mode, image=image,
                          drawables=image.get_selected_layers())


class Export(DialogCase):
    def setUp(self):
        super().setUp()
        self.heights = make_rgb_hills(96, 64)
        self.layer = self.open_image(self.heights)
        self.image = self.layer.get_image()
        self.image.set_file(make_gfile(self.directory / "wall.xcf"))
        self.output_directory = self.directory / "export"

    def assert_normal_map(self, name, heights, **settings):
        self.assert_same(decode_image(self.output_directory / name)[..., :3],
                         run_noninteractive(heights, **settings))

    def test_the_file_menu_lists_the_files_and_exports_without_changing_the_image(self):
        self.assertEqual(Gimp.get_pdb().lookup_procedure(PROCEDURE).get_menu_paths(),
                         ["<Image>/File/[Export]"])
        dialog = Dialog(TITLE, AGAIN_MENU_KEYS)
        self.assertEqual(list_files(dialog), {"wall_normal.png": "New"})
        dialog.choose_item("Engine", "Unreal")
        dialog.click("Cavity")
        wait_until("four files", lambda: len(list_files(dialog)) == 4)
        names = sorted(list_files(dialog))
        self.assertLess({"T_wall_N.png", "T_wall_ORM.png", "T_wall_H.png"}, set(names))
        dialog.click("Relief")
        dialog.enter_value("Strength", 5)
        self.assertFalse(self.output_directory.exists())
        dialog.close("alt+x")

        self.assertEqual(sorted(path.name for path in self.output_directory.iterdir()), names)
        self.assertFalse(self.image.is_dirty())
        self.assert_same(read_pixels(self.layer), self.heights)
        self.assert_normal_map("T_wall_N.png", self.heights, strength=5, convention="directx")

    def test_the_mnemonics_are_unique_in_the_file_menu(self):
        gimp_mnemonics = set("acefilmnopqrstuvwxy")
        for name in PROCEDURE, PROCEDURE + "-again":
            label = Gimp.get_pdb().lookup_procedure(name).get_menu_label()
            self.assertNotIn(label.partition("_")[2][:1].lower(), gimp_mnemonics)

    def test_the_main_dialog_exports_its_settings_and_stays_open(self):
        main_dialog = open_main_dialog(strength=7)
        main_dialog.enter_value("Smooth", 2)
        main_dialog.click("Export...")
        PlugInWindow(TITLE).close("alt+x")
        main_dialog = Dialog(menu_keys=())
        main_dialog.wait_for_value("Strength", 7)
        main_dialog.cancel()
        self.assertFalse(self.image.is_dirty())
        self.assert_normal_map("wall_normal.png", self.heights, strength=7, smooth=2)

    def test_the_first_export_of_a_directx_map_starts_with_unreal(self):
        main_dialog = open_main_dialog()
        main_dialog.choose_item("Convention", "DirectX")
        main_dialog.click("Export...")
        PlugInWindow(TITLE).close("alt+x")
        Dialog(menu_keys=()).cancel()
        self.assert_normal_map("T_wall_N.png", self.heights, strength=8, convention="directx")

    def test_export_again_follows_the_filter_and_the_pixels_after_saving_and_reopening(self):
        run_tool(self.layer, output="filter", strength=3)
        future = self.pool.submit(export_again, self.image)
        dialog = Dialog(TITLE, menu_keys=())
        dialog.choose_item("Engine", "Godot")
        dialog.close("alt+x")
        future.result()
        self.assert_normal_map("wall_normal.png", self.heights, strength=3)

        image = load_image(save_image(self.image, self.directory / "wall.xcf"))
        (layer,) = image.get_layers()
        painted = self.heights[::-1]
        write_pixels(layer, np.dstack([painted, read_pixels(layer)[..., 3:]]))
        run_tool(layer, output="filter", strength=6)
        image.set_selected_layers([add_layer(image, self.heights // 2, "notes")])
        self.assertEqual(len(export_again(image, Gimp.RunMode.NONINTERACTIVE)[0]), 3)
        self.assert_normal_map("wall_normal.png", painted, strength=6)

    def test_it_asks_each_time_before_replacing_a_file_from_another_program(self):
        for attempt in range(2):
            foreign = write_png(self.output_directory / "wall_normal.png", self.heights)
            contents = foreign.read_bytes()
            future = self.pool.submit(export_again, self.image)
            dialog = Dialog(TITLE, menu_keys=())
            self.assertIn("another program", list_files(dialog)["wall_normal.png"])
            press_keys("alt+x")
            PlugInWindow("Replace Files").close("Escape")
            dialog.activate()
            self.assertEqual(foreign.read_bytes(), contents)
            press_keys("alt+x")
            PlugInWindow("Replace Files").close("alt+r")
            future.result()
            self.assertNotEqual(foreign.read_bytes(), contents)

    def test_an_imported_file_names_the_material_and_is_never_replaced(self):
        source = write_png(self.directory / "rock_height.png", self.heights)
        self.open_file(source)
        dialog = Dialog(TITLE, AGAIN_MENU_KEYS)
        dialog.choose_item("Engine", "Godot")
        wait_until("the height file", lambda: list_files(dialog).get("rock_height.png") == "New")
        dialog.enter_value("Directory", self.directory.as_uri())
        message = dialog.wait_for_label("rock_height.png")
        press_keys("alt+x")
        wait_until("error dialog", lambda: not dialog.is_active())
        self.assertIn("source", message)
        self.assertEqual(list(self.directory.iterdir()), [source])

    def test_repeat_last_on_another_image_opens_the_dialog_with_that_image_s_name(self):
        Dialog(TITLE, AGAIN_MENU_KEYS).close("alt+x")
        other = self.open_image()
        other.set_name("sand")
        future = self.pool.submit(call_procedure, PROCEDURE, image=other.get_image(),
                                  drawables=[other],
                                  **{"run-mode": Gimp.RunMode.WITH_LAST_VALS})
        dialog = Dialog(TITLE, menu_keys=())
        self.assertEqual(list_files(dialog), {"sand_normal.png": "New"})
        dialog.cancel()
        self.assertIsNotNone(future.exception())

    def assert_previews_equal_exported_maps(self, dialog):
        previews = {}
        for name in "Ambient occlusion", "Roughness":
            dialog.click(name, role="check box")
        dialog.click("Material")
        dialog.enter_value("Intensity", 2)
        frame = None
        for name in "Occlusion", "Roughness":
            dialog.click(name, role="radio button")
            dialog.find_widget("Preview").grab_focus()
            press_keys("1")
            previews[name] = frame = dialog.wait_for_stable_frame(unlike=frame)
        dialog.close("alt+x")
        for name, frame in previews.items():
            exported = decode_image(self.output_directory / f"wall_{name.lower()}.png")[..., :3]
            self.assertLessEqual(find_smallest_difference(frame, exported), 1)

    def test_the_preview_shows_occlusion_and_roughness_as_exported(self):
        self.assert_previews_equal_exported_maps(Dialog(TITLE, AGAIN_MENU_KEYS))

    def test_a_finished_normal_map_has_no_relief_page_and_previews_its_maps(self):
        write_pixels(self.layer, run_noninteractive(self.heights, strength=6))
        dialog = Dialog(TITLE, AGAIN_MENU_KEYS)
        self.assertEqual(dialog.list_tabs(), ["Files", "Material"])
        self.assert_previews_equal_exported_maps(dialog)
