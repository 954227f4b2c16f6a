"""Our files, read by decoders that are not ours."""
import io
import struct

import numpy as np
from PIL import Image

from codec_case import CodecCase, expand_to_rgba, make_noise, make_png, run_command

NONE, BC3, BC5 = range(3)
XYZ, DXT5NM = 0, 3


def make_normals(heights):
    y_slopes, x_slopes = np.gradient(heights)
    vectors = np.dstack([-x_slopes, y_slopes, np.ones_like(heights)])
    return vectors / np.linalg.norm(vectors, axis=2, keepdims=True)


def make_rough_heights(size):
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(size)] * 2)) + 1 / size
    noise = np.random.default_rng(1).normal(size=(size, size))
    return np.fft.ifft2(np.fft.fft2(noise) * frequencies ** -1.5).real / 16


def compute_rms_angle(encoded_xy, normals):
    xy = encoded_xy * 2 - 1
    vectors = np.dstack([xy, np.sqrt(np.maximum(1 - (xy ** 2).sum(2), 0))])
    cosines = (vectors * normals).sum(2) / np.linalg.norm(vectors, axis=2)
    return np.degrees(np.sqrt(np.mean(np.arccos(np.minimum(cosines, 1)) ** 2)))


def decode_with_pillow(contents):
    with Image.open(io.BytesIO(contents)) as image:
        return np.atleast_3d(np.array(image)) / 255


class WritingTest(CodecCase):
    def write_file(self, pixels, name, *options):
        height, width, channel_count = pixels.shape
        rows = b''.join(b'\0' + row.tobytes() for row in np.round(pixels * 65535).astype('>u2'))
        color_type = {1: 0, 2: 4, 3: 2, 4: 6}[channel_count]
        source = self.create_file('source.png', make_png(width, height, 16, color_type, rows))
        self.assertNotIn('error', self.run_transcode(source, name, *options))
        return self.directory / name

    def test_uncompressed_formats_hold_the_raw_values(self):
        for channel_count in range(1, 5):
            for name, bits in [('a.png', 8), ('a.png', 16), ('a.tga', 8), ('a.tif', 8),
                               ('a.tif', 16), ('a.tif', 32), ('a.exr', 16), ('a.dds', 8)]:
                with self.subTest(name=name, bits=bits, channel_count=channel_count):
                    pixels = make_noise(channel_count, 255 if bits == 8 else 65535)
                    path = self.write_file(pixels, name, bits)
                    if name in ('a.tga', 'a.dds'):
                        actual = expand_to_rgba(decode_with_pillow(path.read_bytes()))
                    else:
                        actual = self.read_with_imagemagick(path, pixels.shape)
                    if name == 'a.exr' and channel_count < 3:  # ImageMagick puts Y in red only
                        actual = actual[..., [0, 0, 0, 3]]
                    np.testing.assert_allclose(actual, expand_to_rgba(pixels),
                                               atol=3e-4 if name == 'a.exr' else 1e-9)

    def test_png_size_is_close_to_the_default_of_zlib(self):
        y, x = np.indices((512, 512))
        for name, heights in {
            'rough': make_rough_heights(512),
            'smooth': make_rough_heights(512).cumsum(0).cumsum(1) / 4000,
            'dome': np.sqrt(np.maximum(200 ** 2 - (x - 256) ** 2 - (y - 256) ** 2, 0)) / 4,
            'bricks': np.minimum(np.minimum((x + y // 32 * 32) % 64, y % 32), 4.0),
            'tiled noise': np.tile(8 * make_noise(1, width=32, height=32)[..., 0], (16, 16)),
            'flat': 0.0 * x,
        }.items():
            with self.subTest(name=name):
                pixels = np.round((make_normals(heights) + 1) * 127.5) / 255
                path = self.write_file(pixels, 'a.png', 8)
                np.testing.assert_array_equal(decode_with_pillow(path.read_bytes()), pixels)
                reference = self.convert_with_imagemagick(
                    pixels, 'png24:b.png', '-strip -define png:compression-level=6 '
                    '-define png:compression-filter=5')
                self.assertLess(path.stat().st_size, 1.2 * reference.stat().st_size)

    def test_bc5_is_more_accurate_than_nvcompress(self):
        normals = make_normals(make_rough_heights(128))
        pixels = (normals + 1) / 2
        source = self.convert_with_imagemagick(np.round(pixels * 255) / 255, 'a.png', '-depth 8')
        reference = self.directory / 'b.dds'
        run_command('nvcompress', '-nocuda', '-normal', '-bc5', source, reference)
        our_angle, their_angle = (
            compute_rms_angle(decode_with_pillow(path.read_bytes())[..., :2], normals)
            for path in (self.write_file(pixels, 'a.dds', 0, BC5, 0, XYZ), reference))
        self.assertLess(our_angle, 0.95 * their_angle)

    def test_flat_is_128_in_bc5(self):
        path = self.write_file(np.full((5, 7, 3), [0.5, 0.5, 1]), 'a.dds', 0, BC5, 1, XYZ)
        np.testing.assert_array_equal(decode_with_pillow(path.read_bytes())[..., :2], 128 / 255)

    def test_every_mip_level_decodes(self):
        """Pillow reads one level, so each gets a header of its own."""
        y, x = np.indices((45, 70))
        normals = make_normals((x - 20.0) ** 2 / 300 + (y - 30.0) ** 2 / 200)
        xyz = (normals + 1) / 2
        dxt5nm = np.dstack([x ** 0, xyz[..., 1], 0 * x, xyz[..., 0]])
        for pixels, compression, packing, fourcc, channels in [
            (xyz, BC5, [XYZ], b'ATI2', [0, 1]), (xyz, BC3, [XYZ], b'DXT5', [0, 1, 2, 3]),
            (dxt5nm, BC3, [DXT5NM], b'DXT5', [0, 1, 2, 3]), (xyz[..., :1], BC5, [], b'ATI1', [0]),
            (xyz, BC5, [], b'DXT5', [0, 1, 2]),
        ]:
            contents = self.write_file(pixels, 'a.dds', 0, compression, 1, *packing).read_bytes()
            reference = self.write_file(expand_to_rgba(pixels), 'b.dds', 16, NONE, 1, *packing)
            expected = np.fromfile(reference, '<u2', offset=148).reshape(-1, 4) / 65535
            self.assertEqual((contents[84:88], contents[28]), (fourcc, 7))
            header, blocks = bytearray(contents[:128]), contents[128:]
            for level in range(7):
                height, width = max(45 >> level, 1), max(70 >> level, 1)
                struct.pack_into('<2I', header, 12, height, width)
                actual = decode_with_pillow(header + blocks).reshape(width * height, -1)
                errors = actual[:, channels] - expected[:width * height, channels]
                self.assertLess(np.sqrt(np.mean(errors ** 2)),
                                (0.005 if fourcc == b'DXT5' else 0.002) * (1 + 2 ** level / 2))
                expected = expected[width * height:]
                block_count = (width + 3) // 4 * ((height + 3) // 4)
                blocks = blocks[block_count * (8 if fourcc == b'ATI1' else 16):]
            self.assertEqual(blocks, b'')

    def test_our_decoder_agrees_on_bc4_and_bc5(self):
        for channel_count in 1, 3:
            path = self.write_file(make_noise(channel_count), 'a.dds', 0, BC5, 0, XYZ)
            self.assert_pixels(path, decode_with_pillow(path.read_bytes()), 1 / 254)

    def test_bc3_keeps_transparent_and_opaque_exact(self):
        pixels = make_noise(4, 5)
        actual = decode_with_pillow(self.write_file(pixels, 'a.dds', 0, BC3).read_bytes())
        is_extreme = pixels[..., 3] % 1 == 0
        np.testing.assert_array_equal(actual[is_extreme, 3], pixels[is_extreme, 3])
