"""Runs nfh in a temporary directory. ImageMagick and Pillow encode and decode the files."""

import functools
import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

PROGRAM = Path(os.environ["NFH_PROGRAM"]).resolve()
TOP = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 300


def make_terrain(size=64):
    """Smooth heights within 0.1 to 0.9 that tile."""
    y, x = np.mgrid[:size, :size] * 2 * np.pi / size
    return 0.5 + 0.2 * np.sin(2 * x + np.sin(y)) + 0.2 * np.cos(3 * y) * np.sin(x)


def make_ramp():
    """Rises by 1/255 a pixel to the right, which is 45° at strength 255."""
    return np.tile(np.arange(64) / 255, (8, 1))


RAMP_NORMAL = np.array([37, 128, 218]) / 255


def pack_samples(pixels):
    return np.round(pixels * 65535).astype("<u2").tobytes()


@functools.cache
def encode_image(samples, shape, extension, depth, options):
    layout = {1: "gray", 3: "rgb", 4: "rgba"}[shape[2]]
    return subprocess.check_output(
        ["magick", "-size", f"{shape[1]}x{shape[0]}", "-depth", "16", "-endian", "LSB",
         f"{layout}:-", "-depth", str(depth), "-define", f"png:bit-depth={depth}", *options,
         f"{extension}:-"], input=samples)


def write_image(path, pixels, *options, depth=16):
    """`pixels` are 0 to 1, with 1, 3 or 4 channels."""
    path, samples = Path(path), pack_samples(pixels)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(samples if path.suffix == ".r16" else encode_image(
        samples, np.atleast_3d(pixels).shape, path.suffix[1:], depth, options))


def decode_image(data, extension="png"):
    """RGBA from 0 to 1. Pillow needs no process, but reads only 8 bits of a color."""
    if extension == "png" and data[24] == 8:
        return np.array(Image.open(io.BytesIO(data)).convert("RGBA")) / 255
    output = subprocess.run(
        ["magick", f"{extension}:-", "-auto-orient", "-set", "colorspace", "sRGB",
         "-print", "%w %h\n", "-depth", "16", "-endian", "LSB", "rgba:-"],
        input=data, check=True, capture_output=True).stdout
    size, samples = output.split(b"\n", 1)
    width, height = map(int, size.split())
    return np.frombuffer(samples, "<u2").reshape(height, width, 4) / 65535


def read_image(path):
    return decode_image(Path(path).read_bytes(), Path(path).suffix[1:])


def get_png_depth(path):
    return Path(path).read_bytes()[24]


def list_files(directory="."):
    return sorted(str(path.relative_to(directory))
                  for path in Path(directory).rglob("*") if path.is_file())


def read_files(directory="."):
    return {name: Path(directory, name).read_bytes() for name in list_files(directory)}


class CliCase(unittest.TestCase):
    def setUp(self):
        directory = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(directory)
        os.environ.update(LC_ALL="C", GIMP3_DIRECTORY=os.path.join(directory, "profile"))

    def run_nfh(self, *arguments, status=0, **options):
        """Returns the standard output, or the standard error if `status` is not 0."""
        result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True,
                                encoding="utf-8", timeout=TIMEOUT_SECONDS, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout

    def assert_close(self, actual, expected, levels=0.51):
        """`levels` is the tolerance in 8-bit steps."""
        self.assertLessEqual(np.abs(actual - expected).max() * 255, levels)
