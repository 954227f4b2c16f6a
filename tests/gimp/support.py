"""GIMP's images as numpy arrays of their raw values, and calls of the plug-in's procedures."""

import os
import tempfile
import unittest
from pathlib import Path

import numpy as np
from gi.repository import Gegl, Gimp, Gio

SOURCE_ROOT = Path(__file__).resolve().parents[2]
MAIN_PROCEDURE = "plug-in-normal-from-height"
ADJUST = "plug-in-normal-map-adjust"
COMBINE = "plug-in-normal-map-combine"
FILES = "plug-in-normal-from-height-files"
INTEGRATE = "plug-in-height-from-normal"
OCCLUSION = "plug-in-occlusion-from-height"
PHOTOS = "plug-in-normal-from-photos"
OPERATION = "nfh:normal-from-height"
HAS_OPERATION = not os.environ.get("NFH_WITHOUT_OPERATION")

SAMPLE_TYPES = {
    "u8": np.uint8,
    "u16": np.uint16,
    "u32": np.uint32,
    "half": np.float16,
    "float": np.float32,
    "double": np.float64,
}
LAYER_TYPES = {
    1: Gimp.ImageType.GRAY_IMAGE,
    2: Gimp.ImageType.GRAYA_IMAGE,
    3: Gimp.ImageType.RGB_IMAGE,
    4: Gimp.ImageType.RGBA_IMAGE,
}


class ProcedureError(Exception):
    """A procedure failed, with this message."""


def get_max_value(dtype):
    return np.iinfo(dtype).max if np.issubdtype(dtype, np.integer) else 1


def make_pixels(values, sample="u8"):
    """Values from 0 to 1 as raw values of that sample type, with a channel axis."""
    dtype = SAMPLE_TYPES[sample]
    scaled = np.atleast_3d(values) * float(get_max_value(dtype))
    return (np.round(scaled) if get_max_value(dtype) > 1 else scaled).astype(dtype)


def to_unit_range(pixels):
    return pixels.astype(np.float64) / get_max_value(pixels.dtype)


def make_noise(width=150, height=140, channels=3, sample="u8", seed=1):
    """Values from 0.3 to 0.7, so that no normal saturates and no pixel is transparent."""
    return make_pixels(np.random.default_rng(seed).uniform(0.3, 0.7, (height, width, channels)),
                       sample)


def make_large_noise(width, height, channels):
    """Like make_noise() for 8 bits, without its intermediate doubles."""
    return np.random.default_rng(1).integers(77, 179, (height, width, channels), np.uint8)


def make_hills(width, height):
    """Heights from 0 to 1 that tile."""
    y, x = np.mgrid[:height, :width] * 2 * np.pi
    u, v = x / width, y / height
    return 0.5 + 0.25 * np.sin(3 * u + 2 * v) + 0.25 * np.sin(2 * u) * np.cos(5 * v)


def compute_correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def write_pixels(drawable, pixels, x=0, y=0):
    buffer = drawable.get_buffer()
    height, width = pixels.shape[:2]
    buffer.set(Gegl.Rectangle.new(x, y, width, height), get_format_name(drawable), pixels.tobytes())
    buffer.flush()
    drawable.update(x, y, width, height)


def get_format_name(drawable):
    """babl's name for the drawable's format. Python cannot name its space, so see read_pixels()."""
    sample, curve = drawable.get_image().get_precision().value_nick.split("-", 1)
    suffix = {"linear": "", "non-linear": "'", "perceptual": "~"}[curve]
    model = "".join(name + suffix for name in ("Y" if drawable.is_gray() else "RGB"))
    return f"{model}{'A' if drawable.has_alpha() else ''} {sample}"


def read_pixels(drawable):
    buffer = drawable.get_buffer()
    encoding = get_format_name(drawable)
    # With no format, GEGL returns the stored bytes, whatever the profile.
    data = buffer.get(buffer.get_extent(), 1, None, Gegl.AbyssPolicy.NONE)
    pixels = np.frombuffer(data, SAMPLE_TYPES[encoding.split()[1]])
    return pixels.reshape(drawable.get_height(), drawable.get_width(), -1)


def add_layer(image, pixels, name="height", parent=None):
    height, width, channels = pixels.shape
    layer = Gimp.Layer.new(
        image, name, width, height, LAYER_TYPES[channels], 100, Gimp.LayerMode.NORMAL
    )
    image.insert_layer(layer, parent, 0)
    write_pixels(layer, pixels)
    return layer


def create_layer(pixels, curve="NON_LINEAR"):
    """The only layer of a new image."""
    height, width, channels = pixels.shape
    sample = next(name for name, dtype in SAMPLE_TYPES.items() if dtype == pixels.dtype)
    image = Gimp.Image.new_with_precision(
        width,
        height,
        Gimp.ImageBaseType.GRAY if channels < 3 else Gimp.ImageBaseType.RGB,
        getattr(Gimp.Precision, f"{sample.upper()}_{curve}"),
    )
    return add_layer(image, pixels)


def create_blank_layer(width, height):
    """Transparent, so that GIMP needs no memory for it."""
    image = Gimp.Image.new(width, height, Gimp.ImageBaseType.RGB)
    layer = Gimp.Layer.new(image, None, width, height, LAYER_TYPES[4], 100, Gimp.LayerMode.NORMAL)
    image.insert_layer(layer, None, 0)
    return layer


def read_composite(image):
    """The projection of the image, which includes filters."""
    layer = Gimp.Layer.new_from_visible(image, image, None)
    pixels = read_pixels(layer)
    layer.delete()
    return pixels


def add_group(image, name="group"):
    group = Gimp.GroupLayer.new(image, name)
    image.insert_layer(group, None, 0)
    return group


def append_filter(drawable, operation, merge=False, **properties):
    effect = Gimp.DrawableFilter.new(drawable, operation, None)
    for name, value in properties.items():
        effect.get_config().set_property(name, value)
    (drawable.merge_filter if merge else drawable.append_filter)(effect)
    return effect


def call_procedure(procedure_name, **arguments):
    """Returns the procedure's return values."""
    procedure = Gimp.get_pdb().lookup_procedure(procedure_name)
    config = procedure.create_config()
    for name, value in arguments.items():
        if name == "drawables":
            config.set_core_object_array(name, value)
        else:
            config.set_property(name, value)
    values = procedure.run(config)
    if values.index(0) != Gimp.PDBStatusType.SUCCESS:
        raise ProcedureError(Gimp.get_pdb().get_last_error())
    return [values.index(i) for i in range(1, values.length())]


def run_tool(*drawables, procedure=MAIN_PROCEDURE, **arguments):
    """Returns the layer that holds the result."""
    image = drawables[0].get_image()
    return call_procedure(procedure, image=image, drawables=list(drawables), **arguments)[1]


def run_script_fu(code):
    call_procedure("plug-in-script-fu-eval", script=code)


def make_gfile(path):
    return Gio.File.new_for_path(str(path))


def load_image(path):
    return Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, make_gfile(path))


def save_image(image, path, run_mode=Gimp.RunMode.NONINTERACTIVE):
    if not Gimp.file_save(run_mode, image, make_gfile(path), None):
        raise ProcedureError(Gimp.get_pdb().get_last_error())
    return path


def compute_normals(pixels, strength=8, edges="extend", convention="opengl"):
    """The default filter's RGB from 0 to 1, for pixels that are all valid."""
    values = to_unit_range(pixels)
    heights = values[..., 0] if values.shape[2] < 3 else values[..., :3] @ [0.30, 0.59, 0.11]
    padding = {
        "extend": {"mode": "reflect", "reflect_type": "odd"},
        "clamp": {"mode": "edge"},
        "wrap": {"mode": "wrap"},
    }
    h = np.pad(heights, 1, **padding[edges])
    right, up = h[:, 2:] - h[:, :-2], h[:-2] - h[2:]
    sx = strength * (right[:-2] + 2 * right[1:-1] + right[2:]) / 8
    sy = strength * (up[:, :-2] + 2 * up[:, 1:-1] + up[:, 2:]) / 8
    normals = np.dstack([-sx, -sy if convention == "opengl" else sy, np.ones_like(sx)])
    return (normals / np.linalg.norm(normals, axis=2, keepdims=True) + 1) / 2


class GimpCase(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" höhe 高")))

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected, strict=True)

    def assert_close(self, pixels, expected, steps=1):
        """Asserts that RGB is within `steps` quantization steps of `expected`, from 0 to 1."""
        step_sizes = {"uint8": 0.51 / 255, "uint16": 1 / 65535, "float16": 2**-11}
        tolerance = steps * step_sizes.get(pixels.dtype.name, 2e-5)
        np.testing.assert_allclose(to_unit_range(pixels)[..., :3], expected, rtol=0, atol=tolerance)
