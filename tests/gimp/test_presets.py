"""Presets in scripted calls, including hand-edited files."""

from pathlib import Path

import numpy as np
from gi.repository import Gimp

import files
from support import (FILES, GimpCase, MAIN_PROCEDURE, ProcedureError, SOURCE_ROOT, call_procedure,
                     create_layer, make_gfile, make_noise, read_composite, read_pixels, run_tool)

HEADER = "[Normal From Height]\n"

NON_DEFAULT_SETTINGS = {
    "strength": 7.5, "strength-unit": "percent", "source": "weights", "invert": True,
    "kernel": "scharr", "convention": "directx", "flip-x": True, "edges": "wrap-x",
    "packing": "full-z", "alpha": "opaque", "deband": True, "smooth": 0.75, "detail-fine": 0.5,
    "detail-medium": 2, "detail-large": 0.25, "detail-size": 1.5, "bevel": 6, "bevel-height": -3,
    "bevel-profile": "smooth", "cell-width": 64, "cell-height": 100, "weight-red": 0.9,
    "weight-green": -0.4, "weight-blue": 0.6, "weight-offset": 0.1, "source-alpha": "ignore",
    "denoise": 0.25, "bevel-outline": "height", "bevel-threshold": 0.375, "pixel-aspect": 0.75,
}


def make_sprite():
    pixels = make_noise(channels=4)
    pixels[:30, :50, 3] = 0
    return pixels


def render_sprite(**arguments):
    return read_pixels(run_tool(create_layer(make_sprite()), **arguments))


class Presets(GimpCase):
    def write_preset(self, text, name="mine.preset", encoding="utf-8"):
        (self.directory / name).write_bytes(text.encode(encoding))
        return str(self.directory / name)

    def test_every_setting_gives_the_same_pixels_by_argument_preset_filter_and_batch(self):
        arguments = {spec.name
                     for spec in Gimp.get_pdb().lookup_procedure(MAIN_PROCEDURE).get_arguments()}
        self.assertEqual(arguments - set(NON_DEFAULT_SETTINGS),
                         {"run-mode", "image", "drawables", "output", "preset", "auto-strength",
                          "meters-per-pixel", "sample-merged"})
        preset = self.write_preset(
            HEADER + "".join(f"{name}={value}\n" for name, value in NON_DEFAULT_SETTINGS.items()))
        expected = render_sprite(**NON_DEFAULT_SETTINGS)
        self.assert_same(render_sprite(preset=preset), expected)
        filtered = run_tool(create_layer(make_sprite()), preset=preset, output="filter")
        np.testing.assert_allclose(read_composite(filtered.get_image()), expected, atol=1)

        files.write_png(self.directory / "a.png", make_sprite())
        call_procedure(FILES, source_folder=make_gfile(self.directory), preset=preset)
        self.assert_same(files.decode_image(self.directory / "a_normal.png"), expected)

    def test_builtin_presets_load_by_name_and_combine_under_the_arguments(self):
        for path in (SOURCE_ROOT / "presets").glob("*.preset"):
            self.assert_same(render_sprite(preset=path.stem), render_sprite(preset=str(path)))
        self.assert_same(render_sprite(preset="Unreal\n8-bit height map", strength=3),
                         render_sprite(convention="directx", deband=True, strength=3))

    def test_a_user_s_preset_may_have_any_name(self):
        directory = Path(Gimp.directory(), "normal-from-height", "presets")
        directory.mkdir(parents=True, exist_ok=True)
        (directory / "50%25 %22Höhe%22 a%2Fb.preset").write_text(HEADER + "strength=2.5\n")
        self.assert_same(render_sprite(preset='50% "Höhe" a/b'), render_sprite(strength=2.5))

    def test_a_preset_saved_by_notepad_loads(self):
        text = f"{HEADER} Strength = 2.5 \nconvention=DirectX".replace("\n", "\r\n")
        self.assert_same(render_sprite(preset=self.write_preset(text, encoding="utf-8-sig")),
                         render_sprite(strength=2.5, convention="directx"))

    def test_a_corrupt_preset_is_named_with_the_cause(self):
        for text, cause in [
            (HEADER + "strength=2,5", 'strength is "2,5", but must be a number'),
            (HEADER + "smooth=nan", "from 0 to 256"),
            (HEADER + "cell-width=1.5", "an integer"),
            (HEADER + "kernel=soble", "one of: sobel, scharr"),
            (HEADER + "strenght=2", 'no setting called "strenght"'),
            (HEADER + "format=2", "reads format 1"),
            (HEADER + "\0", "UTF-8"),
            ("strength=2", "group"),
            ("", "group"),
        ]:
            with self.assertRaisesRegex(ProcedureError, f'bad.preset" cannot be read.*{cause}'):
                render_sprite(preset=self.write_preset(text, "bad.preset"))
