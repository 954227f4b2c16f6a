"""The manual's reference is current, and its examples run."""

import re
import subprocess

from gi.repository import Gimp

import files
import reference
from support import (GimpCase, OPERATION, SOURCE_ROOT, compute_normals, create_layer, make_noise,
                     read_composite, read_pixels, run_script_fu)

SOURCE = make_noise()
EXPECTED = compute_normals(SOURCE, 20, "wrap", "directx")


def get_example(page, heading):
    """The first block of code under the heading."""
    text = (SOURCE_ROOT / page).read_text()
    return re.search(rf"^#+ {re.escape(heading)}\n.*?^```\w+\n(.*?)^```", text, re.S | re.M)[1]


class Manual(GimpCase):
    def run_scheme(self, page, heading):
        layer = create_layer(SOURCE)
        run_script_fu(f"(let ((image {layer.get_image().get_id()}) (layer {layer.get_id()}))"
                      f"{get_example(page, heading)})")
        return layer

    def run_shell(self, heading):
        files.write_png(self.directory / "heights" / "wall.png", SOURCE)
        subprocess.run(["bash", "-e", "-c", get_example("docs/scripting.md", heading)], check=True,
                       cwd=self.directory)

    def test_the_reference_matches_the_procedures(self):
        self.maxDiff = None
        self.assertEqual((SOURCE_ROOT / "docs/reference.md").read_text(), reference.format_page())
        registered = Gimp.get_pdb().query_procedures(
            "^(plug-in-.*(normal|occlusion|material)|file-normal)", *[""] * 7)
        self.assertCountEqual(registered, reference.PROCEDURES)

    def test_script_fu(self):
        self.assert_close(read_pixels(self.run_scheme("docs/scripting.md", "Script-Fu")), EXPECTED)
        self.assert_close(read_pixels(self.run_scheme("README.md", "Script it")), EXPECTED)

    def test_the_editable_filter(self):
        layer = self.run_scheme("docs/scripting.md", "An editable filter")
        self.assertEqual([f.get_operation_name() for f in layer.get_filters()], [OPERATION])
        self.assert_close(read_composite(layer.get_image()), EXPECTED)

    def test_python(self):
        layer = create_layer(SOURCE)
        names = {"Gimp": Gimp, "image": layer.get_image(), "layer": layer}
        exec(get_example("docs/scripting.md", "Python in GIMP"), names)
        self.assert_close(read_pixels(names["normal_map"]), EXPECTED)

    def test_the_headless_line(self):
        self.run_shell("A directory, headless")
        self.assert_close(files.decode_image(self.directory / "normals/wall_normal.png"), EXPECTED)

    def test_the_gegl_command(self):
        self.run_shell("The GEGL operation")
        self.assert_close(files.decode_image(self.directory / "wall_normal.png"), EXPECTED)

    def test_the_gegl_command_on_every_core(self):
        self.run_shell("On many cores or machines")
        self.assert_close(files.decode_image(self.directory / "normals/wall.png"), EXPECTED)

    def test_the_preset(self):
        (self.directory / "a.preset").write_text(get_example("docs/command-line.md", "Presets"))
        layer = create_layer(SOURCE)
        run_script_fu(f"""(plug-in-normal-from-height #:image {layer.get_image().get_id()}
            #:drawables (vector {layer.get_id()}) #:preset "{self.directory}/a.preset")""")
        self.assert_close(read_pixels(layer), EXPECTED)
