"""Bad input gets an error that names the cause, and leaves the image unchanged."""

from pathlib import Path

from gi.repository import Gimp, GLib, GObject

from support import (GimpCase, MAIN_PROCEDURE, ProcedureError, add_group, add_layer, call_procedure,
                     create_layer, make_noise, read_pixels)


class Errors(GimpCase):
    def setUp(self):
        self.layer = create_layer(make_noise(channels=2))
        self.image = self.layer.get_image()

    def assert_rejected(self, message, drawables, **arguments):
        self.image.clean_all()
        with self.assertRaisesRegex(ProcedureError, message):
            call_procedure(MAIN_PROCEDURE, image=self.image, drawables=drawables, **arguments)
        self.assertFalse(self.image.is_dirty())
        self.assert_same(read_pixels(self.layer), make_noise(channels=2))
        self.assertEqual(Gimp.get_images(), [self.image])

    def inject_failure(self, name):
        """Shadows one of GIMP's procedures by one that fails, until the test ends."""
        def return_error(procedure, *arguments):
            return procedure.new_return_values(Gimp.PDBStatusType.EXECUTION_ERROR,
                                               GLib.Error(f"injected into {name}"))

        plug_in = Gimp.get_plug_in()
        procedure = Gimp.Procedure.new(plug_in, name, Gimp.PDBProcType.TEMPORARY, return_error)
        procedure.add_image_argument("image", "image", "", False, GObject.ParamFlags.READWRITE)
        plug_in.add_temp_procedure(procedure)
        self.addCleanup(plug_in.remove_temp_procedure, name)

    def test_a_failed_conversion_restores_the_pixels_of_every_layer(self):
        other_pixels = make_noise(40, 30, channels=1, seed=2)
        other = add_layer(self.image, other_pixels)
        self.inject_failure("gimp-image-convert-rgb")
        with self.assertRaisesRegex(ProcedureError, "injected"):
            call_procedure(MAIN_PROCEDURE, image=self.image, drawables=[self.layer])
        self.assert_same(read_pixels(self.layer), make_noise(channels=2))
        self.assert_same(read_pixels(other), other_pixels)
        self.assertEqual(self.image.get_layers(), [other, self.layer])
        self.assertEqual(Gimp.get_images(), [self.image])

    def test_no_drawable(self):
        self.assert_rejected("No layer is selected", [])

    def test_without_its_module_a_dialog_names_the_file_and_scripts_still_work(self):
        module, = Path(Gimp.directory(), "plug-ins", "normal-from-height").glob("*-dialogs.*")
        self.addCleanup(module.rename(module.with_name("renamed")).rename, module)
        self.assert_rejected(module.stem, [self.layer], run_mode=Gimp.RunMode.INTERACTIVE)
        call_procedure(MAIN_PROCEDURE, image=self.image, drawables=[self.layer])
        self.assertTrue(self.layer.is_rgb())

    def test_a_locked_layer_even_as_the_second_of_two(self):
        locked = add_layer(self.image, make_noise(channels=1), "<b>100%s</b>")
        locked.set_lock_content(True)
        for output in ["replace", "filter"]:
            self.assert_rejected('"<b>100%s</b>" are locked', [self.layer, locked], output=output)

    def test_a_layer_in_a_locked_group(self):
        group = add_group(self.image)
        child = add_layer(self.image, make_noise(channels=1), parent=group)
        group.set_lock_content(True)
        self.assert_rejected("are locked", [child])

    def test_locked_alpha_that_the_settings_would_write(self):
        self.layer.set_lock_alpha(True)
        self.assert_rejected("alpha channel .* is locked", [self.layer], alpha="height")

    def test_a_removed_layer(self):
        removed = add_layer(self.image, make_noise(channels=1))
        self.image.remove_layer(removed)
        self.assert_rejected("been removed", [removed])

    def test_a_mask_or_a_channel_as_the_destination(self):
        self.layer.add_mask(self.layer.create_mask(Gimp.AddMaskType.WHITE))
        for drawable in [self.layer.get_mask(), Gimp.Selection.save(self.image)]:
            for output in ["replace", "filter"]:
                self.assert_rejected("mask or a channel", [drawable], output=output)

    def test_a_selection_that_misses_the_layer(self):
        small = add_layer(self.image, make_noise(10, 10, 1))
        self.image.select_rectangle(Gimp.ChannelOps.REPLACE, 50, 50, 10, 10)
        self.assert_rejected("selection does not touch", [small])

    def test_a_preset_that_does_not_exist(self):
        self.assert_rejected('no preset .* "Marble"', [self.layer], preset="Marble")

    def test_an_invalid_choice(self):
        self.assert_rejected('output is "new_layer", but must be one of: replace, new-layer',
                             [self.layer], output="new_layer")
        self.assert_rejected('"dx", but must be one of: opengl, directx', [self.layer],
                             convention="dx")

    def test_a_filter_with_sample_merged(self):
        self.assert_rejected("sample-merged", [self.layer], output="filter", sample_merged=True)
