"""Runs the codecs through $NFH_TRANSCODE, beside other programs' encoders and decoders."""
import json
import os
import pathlib
import struct
import subprocess
import tempfile
import unittest
import zlib

import numpy as np

# The error codes, as transcode.c prints them.
CORRUPT, UNSUPPORTED, LIMIT_EXCEEDED = 'corrupt', 'unsupported', 'limit-exceeded'

CHANNEL_NAMES = {1: 'gray', 2: 'graya', 3: 'rgb', 4: 'rgba'}


def make_noise(channel_count, max_value=255, width=37, height=21):
    """Returns random samples from 0 to 1, in steps of 1 / max_value."""
    random = np.random.default_rng(channel_count)
    return random.integers(0, max_value + 1, (height, width, channel_count)) / max_value


def expand_to_rgba(pixels):
    channel_count = pixels.shape[2]
    colors = pixels[..., :3] if channel_count > 2 else pixels[..., [0, 0, 0]]
    return np.dstack([colors, pixels[..., -1] if channel_count % 2 == 0 else colors[..., 0] ** 0])


def make_png(width, height, bit_depth, color_type, rows, chunks=()):
    def make_chunk(kind, data):
        return struct.pack(f'>I4s{len(data)}sI', len(data), kind, data, zlib.crc32(kind + data))
    header = struct.pack('>IIBBxxx', width, height, bit_depth, color_type)
    chunks = [(b'IHDR', header), *chunks, (b'IDAT', zlib.compress(rows, 1)), (b'IEND', b'')]
    return b'\x89PNG\r\n\x1a\n' + b''.join(make_chunk(*chunk) for chunk in chunks)


def run_command(*arguments, input_bytes=None):
    return subprocess.run([str(argument) for argument in arguments], input=input_bytes,
                          stdout=subprocess.PIPE, check=True).stdout


class CodecCase(unittest.TestCase):
    def setUp(self):
        self.directory = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def create_file(self, name, contents):
        path = self.directory / name
        path.write_bytes(contents)
        return path

    def convert_with_imagemagick(self, pixels, name, options=''):
        """Encodes `pixels`; `name` may start with a format and a colon."""
        height, width, channel_count = pixels.shape
        prefix, colon, name = name.rpartition(':')
        run_command('magick', '-size', f'{width}x{height}', '-depth', 16,
                    f'{CHANNEL_NAMES[channel_count]}:-', *options.split(),
                    f'{prefix}{colon}{self.directory / name}',
                    input_bytes=np.round(pixels * 65535).astype('<u2').tobytes())
        return self.directory / name

    def read_with_imagemagick(self, path, shape):
        samples = run_command('magick', f'{path}[0]', '-depth', 16, 'rgba:-')
        return np.frombuffer(samples, '<u2').reshape(*shape[:2], 4) / 65535

    def run_transcode(self, source, name, *options):
        """Returns the source's properties, or its `error` and `message`."""
        result = subprocess.run(
            [os.environ['NFH_TRANSCODE'], source, self.directory / name, *map(str, options)],
            capture_output=True, text=True, check=False)
        self.assertIn(result.returncode, (0, 2), result.stderr)
        return json.loads(result.stdout.splitlines()[-1]) | {'message': result.stderr}

    def read_file(self, path):
        """Returns the pixels and the properties."""
        info = self.run_transcode(path, 'samples')
        self.assertNotIn('error', info, info['message'])
        return np.fromfile(self.directory / 'samples', '<f4').reshape(info['shape']), info

    def assert_pixels(self, path, expected, tolerance=1e-6):
        actual, info = self.read_file(path)
        np.testing.assert_allclose(expand_to_rgba(actual), expand_to_rgba(expected), 1e-7,
                                   tolerance, err_msg=path.name)
        return info

    def assert_error(self, path, expected_error, expected_text=''):
        info = self.run_transcode(path, 'samples')
        self.assertEqual(info.get('error'), expected_error, f'{path.name}: {info["message"]}')
        self.assertIn(expected_text, info['message'])
