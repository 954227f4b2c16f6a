"""Elevation files as GDAL writes them."""
import numpy as np

from codec_case import CORRUPT, CodecCase, run_command

ELEVATIONS = 100.0 + np.arange(40 * 48).reshape(40, 48, 1)
IS_VOID = np.indices(ELEVATIONS.shape).max(0) < 16
EXPECTED = np.where(IS_VOID, np.nan, ELEVATIONS)


class GeoTiffTest(CodecCase):
    def translate_grid(self, no_data, options):
        """Converts a grid with pixels of 30 m, and returns the GeoTIFF's path."""
        header = 'ncols 48\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 30\n'
        rows = np.where(IS_VOID, no_data, ELEVATIONS)[..., 0]
        lines = [f'NODATA_value {no_data}', *(' '.join(map(str, row)) for row in rows)]
        grid = self.create_file('dem.asc', (header + '\n'.join(lines)).encode())
        path = self.directory / 'dem.tif'
        run_command('gdal_translate', '-q', *options.split(), grid, path)
        return path

    def test_samples_are_meters_and_no_data_is_masked(self):
        tiles = '-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16'
        for no_data, options in [
            (-32768, '-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG'),
            (0, '-ot UInt32 -co BIGTIFF=YES -b 1 -b 1'),
            (-9999, f'-ot Int32 {tiles} -co SPARSE_OK=TRUE'),
            (-3.4028234663852886e38, '-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3'),
            (-9999.9, '-ot Float64 -of COG'),
        ]:
            with self.subTest(options=options):
                info = self.assert_pixels(self.translate_grid(no_data, options), EXPECTED)
                self.assertEqual((info['meters_per_pixel'], info['meters_per_unit']), (30, 1))

    def test_overviews_are_ignored(self):
        path = self.translate_grid(-9999, '-ot Float32')
        run_command('gdaladdo', '-q', path, 2, 4)
        self.assert_pixels(path, EXPECTED)

    def test_file_truncated_after_its_directory_fails(self):
        for options in '', '-co TILED=YES -co COMPRESS=DEFLATE':
            contents = self.translate_grid(-9999, options).read_bytes()
            self.assert_error(self.create_file('a.tif', contents[:-200]), CORRUPT, 'truncated')

    def test_unsigned_16_bit_samples_stay_normalized(self):
        info = self.assert_pixels(self.translate_grid(0, '-ot UInt16'), EXPECTED / 65535)
        self.assertEqual(info['meters_per_unit'], 65535)
        _, info = self.read_file(self.translate_grid(0, '-ot UInt16 -scale 0 2020 0 65535'))
        self.assertEqual(info['meters_per_unit'], 0)

    def test_scale_follows_the_coordinate_system(self):
        """At 60° on WGS 84, a degree is 55800 m wide and 111412 m tall."""
        for options, expected in [
            ('-a_srs EPSG:4326 -a_ullr 0 60.02 0.048 59.98', [55.800, 55800 / 111412, 1]),
            ('-a_srs EPSG:4326 -a_ullr 0 -60.02 0.096 -59.98', [111.60, 111600 / 111412, 1]),
            ('-a_srs EPSG:3857 -a_ullr 0 8399938 480 8399538', [5.0126, 1.0017, 1]),
            ('-a_srs EPSG:32632 -a_ullr 0 1000 480 0', [10, 0.4, 1]),
            ('-a_srs EPSG:32632 -a_gt 0 6 20 0 8 -15', [10, 0.4, 1]),
            ('-a_srs EPSG:2227 -a_scale 0.1', [30 * 0.3048, 1, 0.03048]),
        ]:
            with self.subTest(options=options):
                _, info = self.read_file(self.translate_grid(-9999, f'-ot Int16 {options}'))
                np.testing.assert_allclose([info['meters_per_pixel'], info['pixel_aspect'],
                                            info['meters_per_unit']], expected, 1e-4)
