/* DDS mip chains against a direct evaluation, and properties of the block encoders. */
#include "file-fixture.h"
#include "io/dds/header.h"
#include "io/dds/kernels.h"

#include <math.h>

/* X, Y, Z and a data channel. */
typedef double Texel[4];

static void normalize_vector(double *vector)
{
  const double length = hypot(hypot(vector[0], vector[1]), vector[2]);
  for (int i = 0; i < 3; i++)
    vector[i] /= length;
}

static void pack_texel(const Texel texel, NfhPacking packing, double rgba[4])
{
  const double x = (texel[0] + 1) / 2, y = (texel[1] + 1) / 2;
  const double packings[][4] = {[NFH_PACKING_XYZ] = {x, y, (texel[2] + 1) / 2, texel[3]},
                                [NFH_PACKING_FULL_Z] = {x, y, texel[2], texel[3]},
                                [NFH_PACKING_XY] = {x, y, texel[3], 1},
                                [NFH_PACKING_DXT5NM] = {1, y, 0, x}};
  memcpy(rgba, packings[packing], sizeof packings[0]);
}

static int halve_size(int size)
{
  return MAX(size / 2, 1);
}

/* The fraction of texel `i` of an axis of the next level that texel `j` covers. */
static double get_overlap(int size, int i, int j)
{
  const double scale = (double)size / halve_size(size);
  return fmax(fmin((i + 1) * scale, j + 1) - fmax(i * scale, j), 0) / scale;
}

static Texel *compute_next_level(Texel *texels, int width, int height)
{
  const int next_width = halve_size(width);
  const int count = next_width * halve_size(height);
  Texel *next = g_new0(Texel, count);
  for (int i = 0; i < count; i++) {
    const int x = i % next_width, y = i / next_width;
    for (int v = MAX(2 * y - 1, 0); v < MIN(2 * y + 4, height); v++)
      for (int u = MAX(2 * x - 1, 0); u < MIN(2 * x + 4, width); u++)
        for (int c = 0; c < 4; c++)
          next[i][c] +=
              get_overlap(width, x, u) * get_overlap(height, y, v) * texels[v * width + u][c];
  }
  return next;
}

static void check_mip_chain(int width, int height, NfhPacking packing, bool is_normal_map)
{
  g_autofree Texel *texels = g_new(Texel, (gsize)width * height);
  g_auto(TestImage) image = nfh_test_image_new(RGBA_FLOAT, width, height);
  for (int i = 0; i < width * height; i++) {
    double rgba[4];
    for (int c = 0; c < 4; c++)
      texels[i][c] = nfh_get_random_double() + (c < 2 ? -0.6 : c == 2 ? 0.1 : 0);
    normalize_vector(texels[i]);
    pack_texel(texels[i], packing, rgba);
    for (int c = 0; c < 4; c++)
      nfh_test_image_set_sample(&image, i % width, i / width, c, rgba[c]);
  }
  NfhPixelSource source = nfh_pixel_source_from_image(&image.image);
  source.is_normal_map = is_normal_map;
  source.packing = packing;
  source.block_width = source.block_height = 32;
  g_autoptr(GBytes) bytes =
      nfh_encode_to_bytes(&source, &(NfhWriteOptions){NFH_OUTPUT_FORMAT_DDS, 16, .mipmaps = true});

  const NfhDdsHeader *header = g_bytes_get_data(bytes, nullptr);
  const uint16_t *sample = (const uint16_t *)((const NfhDdsExtension *)(header + 1) + 1);
  double max_error = 0;
  uint32_t level_count = 1;
  for (;; level_count++) {
    for (int i = 0; i < width * height; i++) {
      double rgba[4];
      Texel texel;
      memcpy(texel, texels[i], sizeof texel);
      if (is_normal_map)
        normalize_vector(texel);
      pack_texel(texel, packing, rgba);
      for (int c = 0; c < 4; c++)
        max_error = fmax(max_error, fabs(*sample++ - 65535 * rgba[c]));
    }
    if (width * height == 1)
      break;
    g_autofree Texel *previous = texels;
    texels = compute_next_level(previous, width, height);
    width = halve_size(width);
    height = halve_size(height);
  }
  CHECK_NEAR(max_error, 0, 0.6);
  CHECK(MAX(header->level_count, 1) == level_count);
  CHECK((gsize)((const char *)sample - (const char *)header) == g_bytes_get_size(bytes));
}

static void levels_are_renormalized_area_averages_at_any_size()
{
  static const int sizes[][2] = {{1, 1}, {2, 1}, {1, 67}, {64, 64}, {127, 95}, {65, 33}, {543, 3}};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
    check_mip_chain(sizes[i][0], sizes[i][1], NFH_PACKING_XYZ, true);
  for (int i = 0; i < nfh_get_iteration_count(24); i++)
    check_mip_chain(nfh_get_random_int(1, 110), nfh_get_random_int(1, 110), i % 4, i % 3 != 0);
}

static GBytes *encode_blocks(const TestImage *image, NfhCompression compression, int block_size)
{
  NfhPixelSource source = nfh_pixel_source_from_image(&image->image);
  source.is_normal_map = true;
  source.block_width = source.block_height = block_size;
  return nfh_encode_to_bytes(
      &source,
      &(NfhWriteOptions){NFH_OUTPUT_FORMAT_DDS, .compression = compression, .mipmaps = true});
}

static void blocks_do_not_depend_on_the_tile_size()
{
  for (int i = 0; i < nfh_get_iteration_count(8); i++) {
    g_auto(TestImage) image = nfh_test_image_new_noise(RGBA_FLOAT, nfh_get_random_int(1, 150),
                                                       nfh_get_random_int(1, 150), 0);
    const NfhCompression compression = i % 2 ? NFH_COMPRESSION_BC3 : NFH_COMPRESSION_BC5;
    g_autoptr(GBytes) whole = encode_blocks(&image, compression, 160);
    g_autoptr(GBytes) tiled = encode_blocks(&image, compression, 20);
    CHECK(g_bytes_equal(whole, tiled));
  }
}

static void blocks_do_not_depend_on_the_instruction_set()
{
  constexpr int BLOCK_COUNT = 37;
  static float values[3][4][4 * BLOCK_COUNT + NFH_MIP_ROW_PADDING];
  NfhBlockRows rgb[3];
  for (int i = 0; i < 3 * 4; i++) {
    rgb[i / 4].rows[i % 4] = values[i / 4][i % 4];
    for (int x = 0; x < 4 * BLOCK_COUNT; x++)
      values[i / 4][i % 4][x] = nfh_get_random_double() * x / (4 * BLOCK_COUNT);
  }
  uint8_t blocks[NFH_ISA_AVX512 + 1][16 * BLOCK_COUNT];
  for (NfhIsa isa = 0; isa <= nfh_isa_detect(); isa++) {
    nfh_bc4_kernels(isa)->encode_bc4(rgb, false, BLOCK_COUNT, blocks[isa], 16);
    nfh_bc1_kernels(isa)->encode_bc1(rgb, BLOCK_COUNT, blocks[isa] + 8, 16);
    CHECK(memcmp(blocks[isa], blocks[0], sizeof blocks[0]) == 0);
  }
}

RUN_TESTS(TEST(levels_are_renormalized_area_averages_at_any_size),
          TEST(blocks_do_not_depend_on_the_tile_size),
          TEST(blocks_do_not_depend_on_the_instruction_set))
