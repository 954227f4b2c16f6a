"""Files from other encoders decode to their raw values, and damaged ones fail."""
import struct

import numpy as np
from PIL import Image

from codec_case import (CORRUPT, LIMIT_EXCEEDED, UNSUPPORTED, CodecCase, make_noise, make_png,
                        run_command)

RAMP = np.tile(0.2 + 0.04 * np.arange(16), (16, 1))[..., None]


def make_dds(width, height, fourcc, data):
    return b'DDS ' + struct.pack('<4I56x3I40x', 124, 0x1007, height, width, 32, 4, fourcc) + data


def make_exr(channels):
    """Returns an uncompressed file; `channels` maps each name to its float samples."""
    def make_attribute(name, kind, data):
        return name + b'\0' + kind + b'\0' + struct.pack('<I', len(data)) + data
    names = sorted(channels)
    height, width = channels[names[0]].shape
    window = struct.pack('<4i', -3, 5, width - 4, height + 4)
    channel_list = b''.join(name.encode() + struct.pack('<x4i', 2, 0, 1, 1) for name in names)
    header = b'v/1\x01\x02\0\0\0' + b''.join(make_attribute(*attribute) for attribute in [
        (b'channels', b'chlist', channel_list + b'\0'), (b'compression', b'compression', b'\0'),
        (b'dataWindow', b'box2i', window), (b'displayWindow', b'box2i', window),
        (b'lineOrder', b'lineOrder', b'\0'), (b'pixelAspectRatio', b'float', struct.pack('<f', 1)),
        (b'screenWindowCenter', b'v2f', bytes(8)),
        (b'screenWindowWidth', b'float', struct.pack('<f', 1))]) + b'\0'
    size = 4 * width * len(names)
    offsets = len(header) + 8 * height + (8 + size) * np.arange(height, dtype='<u8')
    rows = np.stack([channels[name] for name in names], 1).astype('<f4')
    return header + offsets.tobytes() + b''.join(
        struct.pack('<2i', y + 5, size) + row.tobytes() for y, row in enumerate(rows))


class ReadingTest(CodecCase):
    def test_lossless_variants_give_the_encoded_samples(self):
        floats = '-define quantum:format=floating-point -compress Zip'
        for name, channel_count, max_value, options in [
            ('a.png', 1, 1, '-depth 1'), ('a.png', 1, 3, '-depth 2 -interlace PNG'),
            ('a.png', 1, 15, '-depth 4'), ('a.png', 2, 255, '-depth 8 -quality 91'),
            ('a.png', 3, 3, '-type Palette -interlace PNG'),
            ('a.png', 3, 65535, '-interlace PNG'), ('a.PNG', 4, 65535, '-set gamma 1'),
            ('png:misnamed.tga', 1, 65535, ''),
            ('a.tga', 1, 255, '-depth 8 -orient bottom-left -flip'),
            ('a.tga', 3, 3, '-depth 8 -orient top-left -compress RLE'),
            ('a.tga', 4, 255, '-depth 8 -orient top-left -compress RLE'),
            ('a.bmp', 4, 255, ''), ('bmp2:a.bmp', 3, 255, ''),
            ('bmp3:a.bmp', 1, 1, '-type Bilevel'),
            ('bmp3:a.bmp', 3, 3, '-type Palette -compress RLE'),
            ('bmp3:a.bmp', 3, 1, '-type Palette -compress None'),
            ('a.pcx', 3, 255, '-depth 8'), ('a.pcx', 3, 3, '-type Palette'),
            ('a.pgm', 1, 65535, ''), ('a.pgm', 1, 15, '-depth 4 -compress None'),
            ('a.ppm', 3, 255, '-depth 8'), ('a.pfm', 1, 65535, ''),
            ('a.dds', 4, 255, '-define dds:compression=none'),
            ('a.tif', 1, 1, '-depth 1 -compress Group4'), ('a.tif', 1, 15, '-depth 4'),
            ('a.tif', 3, 3, '-type Palette -depth 8'), ('a.tif', 2, 255, '-depth 8 -compress LZW'),
            ('a.tif', 4, 65535, '-interlace Plane -compress Zip'),
            ('a.tif', 3, 65535, '-define tiff:tile-geometry=16x16 -define tiff:endian=msb'),
            ('tiff64:a.tif', 1, 65535, f'-depth 32 {floats}'),
            ('a.tif', 1, 65535, f'-depth 64 {floats}'),
            ('a.tif', 3, 65535, '-depth 32'), ('a.tif', 1, 255, '-orient bottom-left -flip'),
        ]:
            with self.subTest(name=name, options=options):
                pixels = make_noise(channel_count, max_value)
                self.assert_pixels(self.convert_with_imagemagick(pixels, name, options), pixels)

    def test_lossy_variants_match_another_decoder(self):
        pixels = make_noise(4)
        for name, options, tolerance in [
            ('a.jpg', '-alpha off', 4), ('a.jpg', '-colorspace Gray -interlace JPEG', 2),
            ('a.tif', '-alpha off -depth 8 -colorspace YCbCr -compress JPEG', 4),
            ('a.bmp', '-alpha off -define bmp:subtype=RGB565', 1),
            ('a.dds', '-alpha off -define dds:compression=dxt1', 1),
            ('a.dds', '-define dds:compression=dxt1', 1),
            ('a.dds', '-define dds:compression=dxt5', 1),
        ]:
            with self.subTest(name=name, options=options):
                path = self.convert_with_imagemagick(pixels, name, options)
                with Image.open(path) as image:
                    self.assert_pixels(path, np.array(image.convert('RGBA')) / 255, tolerance / 254)

    def test_png_filters_and_color_key(self):
        random = np.random.default_rng(1)
        rows = b''.join(bytes([y % 5]) + random.bytes(30) for y in range(20))
        for bit_depth, color_type, width in (8, 0, 30), (16, 0, 15), (8, 2, 10), (16, 2, 5):
            path = self.create_file('a.png', make_png(width, 20, bit_depth, color_type, rows))
            self.assert_pixels(path, self.read_with_imagemagick(path, (20, width)))
        indexed = make_png(2, 1, 2, 3, b'\0\x10', [(b'PLTE', bytes(range(6))), (b'tRNS', b'\x09')])
        self.assert_pixels(self.create_file('a.png', indexed),
                           np.array([[[0, 1, 2, 9], [3, 4, 5, 255]]]) / 255)
        keyed = make_png(2, 1, 16, 0, b'\0\x01\x02\x01\x03', [(b'tRNS', b'\x01\x02')])
        self.assert_pixels(self.create_file('a.png', keyed),
                           np.array([[[258, 0], [259, 65535]]]) / 65535)

    def test_reported_ramps(self):
        gray = np.round(RAMP * 255).astype('u1')
        unused_alpha = struct.pack('<2xB9xHHBB', 2, 16, 16, 32, 32) + np.dstack(
            [gray, gray, gray, 0 * gray]).tobytes()
        floats = RAMP.astype('<f4').tobytes()
        shorts = np.round(RAMP * 65535).astype('<u2').tobytes()
        for name, contents, tolerance in [
            ('zero_alpha.tga', unused_alpha, 0.002), ('r32f.dds', make_dds(16, 16, 114, floats), 0),
            ('red_only.exr', make_exr({'R': RAMP[..., 0]}), 0), ('a.r32', floats, 0),
            ('a.r16', shorts, 1e-5), ('A.RAW', shorts, 1e-5),
        ]:
            self.assert_pixels(self.create_file(name, contents), RAMP, tolerance + 1e-7)
        radiance = self.convert_with_imagemagick(RAMP, 'ramp.hdr', '-set colorspace RGB')
        self.assert_pixels(radiance, RAMP, 0.004)
        inverted = self.convert_with_imagemagick(1 - RAMP, 'white_is_zero.tif')
        run_command('tiffset', '-s', 262, 0, inverted)
        self.assert_pixels(inverted, RAMP, 1e-5)

    def test_run_length_bmp_skips_pixels_and_rows(self):
        codes = bytes([2, 0x12, 0, 2, 1, 2, 0, 3, 0x32, 0x10, 0, 1])
        header = struct.pack('<2s8x4I2HI20x', b'BM', 70, 40, 6, 4, 1, 4, 2)
        palette = bytes(np.repeat([0, 85, 170, 255], 4).astype('u1'))
        self.assert_pixels(self.create_file('a.bmp', header + palette + codes), np.array(
            [[0] * 6, [0, 0, 0, 3, 2, 1], [0] * 6, [1, 2, 0, 0, 0, 0]])[..., None] / 3)

    def test_tga_from_right_to_left(self):
        pixels = make_noise(3)
        header = struct.pack('<2xB9xHHBB', 2, 37, 21, 24, 16)
        samples = np.round(pixels[::-1, ::-1, ::-1] * 255).astype('u1').tobytes()
        self.assert_pixels(self.create_file('a.tga', header + samples), pixels)

    def test_tiff_bands_join_in_every_layout(self):
        pixels = make_noise(3, width=600, height=520)
        source = self.directory / 'source.tif'
        Image.fromarray(np.round(pixels * 255).astype('u1')).save(source)
        for options in '-c lzw -r 7', '-c packbits -t -w 48 -l 32 -p separate':
            run_command('tiffcp', *options.split(), source, self.directory / 'a.tif')
            self.assert_pixels(self.directory / 'a.tif', pixels)

    def test_exr_compressions_tiles_and_layers(self):
        pixels = make_noise(4)
        channels = {f'Layer.{name}': pixels[..., i] for i, name in enumerate('RGBA')}
        source = self.create_file('a.exr', make_exr(channels | {'Depth.Z': pixels[..., 0]}))
        self.assert_pixels(source, pixels)
        tiled = self.directory / 'tiled.exr'
        for compression in 'rle', 'zip', 'piz':
            run_command('exrmaketiled', '-t', 16, 16, '-z', compression, source, tiled)
            self.assert_pixels(tiled, pixels)
        self.assert_pixels(self.create_file('a.exr', make_exr({'Z': RAMP[..., 0]})), RAMP)

    def test_premultiplied_alpha_is_divided_out(self):
        pixels = make_noise(2) * 0.75 + 0.25
        premultiplied = np.dstack([pixels[..., 0] * pixels[..., 1], pixels[..., 1]])
        exr = make_exr({'Y': premultiplied[..., 0], 'A': premultiplied[..., 1]})
        self.assert_pixels(self.create_file('a.exr', exr), pixels)
        tiff = self.convert_with_imagemagick(premultiplied, 'a.tif')
        run_command('tiffset', '-s', 338, 1, 1, tiff)
        self.assert_pixels(tiff, pixels, 1e-4)

    def test_hgt_has_meters_voids_and_a_scale(self):
        elevations = np.arange(121 * 121).reshape(121, 121, 1) % 5000 - 400
        elevations[7, 9] = -32768
        path = self.create_file('N59E006.hgt', elevations.astype('>i2').tobytes())
        info = self.assert_pixels(path, np.where(elevations == -32768, np.nan, elevations))
        self.assertEqual(info['meters_per_unit'], 1)
        # At 59.5° on WGS 84, a degree is 56640 m wide and 111404 m tall.
        self.assertAlmostEqual(info['meters_per_pixel'], 56640 / 120, delta=0.005)
        self.assertAlmostEqual(info['pixel_aspect'], 56640 / 111404, 4)

    def test_truncated_files_fail(self):
        pixels = make_noise(3, 3)
        for name, options in [
            ('a.png', ''), ('a.jpg', ''), ('a.jpg', '-interlace JPEG'),
            ('a.tga', '-type TrueColor'), ('a.tga', '-compress RLE'), ('a.bmp', ''),
            ('bmp3:a.bmp', '-type Palette -compress RLE'),
            ('a.gif', ''), ('a.pcx', '-type Palette'), ('a.ppm', ''), ('a.ppm', '-compress None'),
            ('a.hdr', ''), ('a.dds', ''), ('a.tif', ''), ('a.exr', ''), ('gray:a.hgt', ''),
            ('gray:a.r16', ''),
        ]:
            path = self.convert_with_imagemagick(pixels, name, options)
            contents = path.read_bytes()
            for size in 0, 12, len(contents) * 6 // 10:
                with self.subTest(name=name, options=options, size=size):
                    self.assert_error(self.create_file(path.name, contents[:size]), CORRUPT)

    def test_damaged_compressed_data_fails(self):
        pixels = make_noise(3, width=160, height=160)
        jpeg = self.convert_with_imagemagick(pixels, 'a.jpg').read_bytes()
        bad_code = b'\xff\x00' * 6
        self.assert_error(self.create_file('a.jpg', jpeg[:2000] + bad_code + jpeg[2012:]), CORRUPT)
        junk = b'junk' * 99
        self.assert_error(self.create_file('a.jpg', jpeg[:2000] + junk + jpeg[2000:]), CORRUPT)
        self.read_file(self.create_file('padded.jpg', jpeg[:-2] + bytes(700) + jpeg[-2:]))
        png = bytearray(self.convert_with_imagemagick(pixels, 'a.png').read_bytes())
        png[2000] ^= 1
        self.assert_error(self.create_file('a.png', png), CORRUPT, 'PNG')

    def test_huge_headers_are_rejected(self):
        for size, expected_error in (60000, LIMIT_EXCEEDED), (30000, CORRUPT):
            for name, contents in [
                ('a.png', make_png(size, size, 16, 6, bytes(99))),
                ('a.tga', struct.pack('<2xB9xHHBB', 10, size, size, 32, 8)),
                ('a.bmp', struct.pack('<2s8x4I2H24x', b'BM', 54, 40, size, size, 1, 24)),
                ('a.dds', make_dds(size, size, 116, b'')),
                ('a.pgm', b'P5 %d %d 255 ' % (size, size)),
                ('a.hdr', b'#?RADIANCE\n\n-Y %d +X %d\n' % (size, size)),
            ]:
                self.assert_error(self.create_file(name, contents), expected_error)

    def test_formats_for_gimp_are_reported_as_unsupported(self):
        for name, options in ('a.gif', ''), ('a.psd', ''), ('a.jpg', '-colorspace CMYK'):
            path = self.convert_with_imagemagick(make_noise(3), name, options)
            self.assert_error(path, UNSUPPORTED)
