"""The dialog that converts a directory, and its summary."""

from dialog_case import DialogCase, make_rgb_hills, run_noninteractive
from files import decode_image, write_png
from screen import wait_until
from support import ProcedureError, make_gfile
from widgets import PlugInWindow

PROCEDURE, TITLE = "plug-in-normal-from-height-files", "Normal Maps From a Directory"


class Directory(DialogCase):
    def setUp(self):
        super().setUp()
        self.heights = make_rgb_hills(64, 48)
        write_png(self.directory / "<b>hills_height.png", self.heights)

    def open_dialog(self):
        return self.run_dialog(PROCEDURE, TITLE, **{"source-folder": make_gfile(self.directory)})

    def test_it_lists_the_files_first_and_summarizes_the_result(self):
        write_png(self.directory / "<b>hills_roughness.png", self.heights)
        broken = write_png(self.directory / "broken.png", self.heights)
        broken.write_bytes(broken.read_bytes()[:200])
        inputs = sorted(self.directory.iterdir())
        expected = run_noninteractive(self.heights, convention="directx")
        dialog, future = self.open_dialog()
        dialog.choose_item("Convention", "DirectX")
        dialog.wait_for_label("To convert: 2. Skipped: 1.")
        cells = dialog.find_widget("Files").list_cells()
        self.assertEqual(cells[1:3], ["<b>hills_height.png", "<b>hills_normal.png"])
        self.assertIn("roughness", cells[-1])
        self.assertEqual(sorted(self.directory.iterdir()), inputs)
        dialog.click("OK")

        summary = PlugInWindow("Conversion Summary")
        summary.wait_for_label("Converted: 1. Skipped: 1. Failed: 1.")
        cells = summary.find_widget("Files").list_cells()
        self.assertEqual([cells[1], cells[7]], ["broken.png", "Converted"])
        self.assertTrue(cells[3])
        summary.close("Escape")
        self.assertEqual(future.result()[0], 1)
        self.assert_same(decode_image(self.directory / "<b>hills_normal.png")[..., :3], expected)

    def test_dds_defaults_to_bc5_with_mipmaps(self):
        dialog, future = self.open_dialog()
        self.assertFalse(dialog.has_widget("Compression"))
        dialog.choose_item("Format", "DDS")
        self.assertIn("BC5", dialog.find_widget("Compression").get_text())
        self.assertTrue(dialog.find_widget("Mipmaps").is_checked())
        dialog.click("OK")
        PlugInWindow("Conversion Summary").close("Escape")
        future.result()
        header = (self.directory / "<b>hills_normal.dds").read_bytes()[:148]
        self.assertEqual(header[28], 7)
        self.assertTrue(header[84:88] in (b"ATI2", b"BC5U") or header[128] == 83, header)

    def test_the_chooser_has_a_plain_title_and_reset_clears_the_directories(self):
        dialog, future = self.open_dialog()
        entry = dialog.find_widget("Source directory")
        self.assertEqual(entry.get_text(), str(self.directory))
        entry.click(u=0.97)
        PlugInWindow("Source directory").close("Escape")
        dialog.activate()
        dialog.click("Reset")
        dialog.wait_for_label("Choose a source directory")
        self.assertEqual(entry.get_text(), "")
        wait_until("disabled OK", lambda: not dialog.find_widget("OK").is_sensitive())
        dialog.cancel()
        self.assertRaises(ProcedureError, future.result)
