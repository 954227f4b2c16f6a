"""How scripts pass arguments."""

import numpy as np
from gi.repository import Gimp

import files
from support import (GimpCase, MAIN_PROCEDURE, ProcedureError, compute_normals, create_layer,
                     load_image, make_noise, make_pixels, read_pixels, run_script_fu, run_tool,
                     to_unit_range)

SETTINGS = """strength strength-unit source invert kernel convention flip-x edges packing alpha
    deband smooth detail-fine detail-medium detail-large detail-size bevel bevel-height
    bevel-profile cell-width cell-height"""
# Scripts may pass these by position.
RELEASED_ARGUMENTS = {
    MAIN_PROCEDURE: f"image drawables {SETTINGS} output preset",
    MAIN_PROCEDURE + "-files": f"""source-folder target-folder pattern recursive output-name format
        bits overwrite {SETTINGS} preset""",
    "plug-in-normal-map-adjust": """image drawables source-convention convention slope-scale
        normalize flip-x source-packing packing output""",
    "plug-in-normal-map-combine": """image drawables amount repeat detail-type detail-convention
        strength edges source-convention source-packing normalize output detail""",
    "plug-in-height-from-normal": """image drawables source-convention source-packing edges kernel
        output sixteen-bits""",
    "plug-in-occlusion-from-height": """image drawables map strength strength-unit radius source
        invert edges output""",
}


def get_tilt_degrees(layer):
    normals = 2 * to_unit_range(read_pixels(layer)) - 1
    return np.degrees(np.arctan2(np.hypot(normals[..., 0], normals[..., 1]), normals[..., 2]))


class Arguments(GimpCase):
    def setUp(self):
        super().setUp()
        self.layer = create_layer(make_noise())
        self.image_id, self.layer_id = self.layer.get_image().get_id(), self.layer.get_id()

    def run_by_name(self, arguments):
        run_script_fu(f"""({MAIN_PROCEDURE} #:image {self.image_id}
                           #:drawables (vector {self.layer_id}) {arguments})""")

    def test_released_arguments_keep_their_positions(self):
        for procedure, text in RELEASED_ARGUMENTS.items():
            expected = ["run-mode", *text.split()]
            specs = Gimp.get_pdb().lookup_procedure(procedure).get_arguments()
            self.assertEqual([spec.name for spec in specs[:len(expected)]], expected)

    def test_a_positional_call_with_the_released_arguments(self):
        run_script_fu(f"""({MAIN_PROCEDURE} RUN-NONINTERACTIVE {self.image_id}
            (vector {self.layer_id}) 20 "pixels" "luminance" FALSE "sobel" "directx" FALSE "wrap"
            "xyz" "keep" FALSE 0 1 1 1 2 0 8 "round" 0 0 "replace" "")""")
        self.assert_close(read_pixels(self.layer),
                          compute_normals(make_noise(), 20, "wrap", "directx"))

    def test_script_fu_passes_arguments_by_name(self):
        self.run_by_name('#:strength 20 #:convention "directx" #:edges "clamp" #:invert TRUE')
        self.assert_close(read_pixels(self.layer),
                          compute_normals(255 - make_noise(), 20, "clamp", "directx"))

    def test_a_choice_matches_in_any_letter_case(self):
        self.run_by_name('#:convention "DirectX" #:edges "WRAP"')
        self.assert_close(read_pixels(self.layer),
                          compute_normals(make_noise(), 8, "wrap", "directx"))

    def test_an_invalid_choice_in_script_fu_fails_and_lists_the_values(self):
        with self.assertRaisesRegex(ProcedureError, "replace, new-layer, new-image, filter"):
            self.run_by_name('#:output "new_layer"')
        self.assert_same(read_pixels(self.layer), make_noise())

    def test_an_explicit_default_choice_overrides_a_preset(self):
        self.run_by_name('#:preset "Unreal" #:convention "opengl" #:edges "extend"')
        self.assert_close(read_pixels(self.layer), compute_normals(make_noise()))

    def test_auto_strength_gives_the_same_tilt_at_any_resolution(self):
        for size in [128, 512]:
            y, x = np.mgrid[:size, :size] * 2 * np.pi / size
            heights = make_pixels(0.5 + 0.2 * np.sin(3 * x) + 0.2 * np.cos(2 * y), "u16")
            result = run_tool(create_layer(heights), auto_strength=True)
            self.assertAlmostEqual(get_tilt_degrees(result).mean(), 12, delta=2)

    def test_elevations_get_their_true_slope(self):
        meters = 400 + 10 * np.mgrid[:64, :64][1]
        result = run_tool(create_layer(make_pixels(meters, "float")), auto_strength=True,
                          meters_per_pixel=10)
        np.testing.assert_allclose(get_tilt_degrees(result), 45, atol=0.1)

        for sample_type in [np.float32, np.int16, np.uint16]:
            with self.subTest(sample_type):
                path = files.write_geotiff(self.directory / "a.tif", meters.astype(sample_type), 10)
                result = run_tool(*load_image(path).get_layers(), auto_strength=True)
                np.testing.assert_allclose(get_tilt_degrees(result), 45, atol=0.5)
