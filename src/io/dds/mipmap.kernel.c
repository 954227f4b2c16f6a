#include "io/dds/kernels.h"

#include "simd/pixels.h"

NFH_INLINE float *get_row(const NfhPlane *plane, int y)
{
  return plane->values + y * plane->stride;
}

NFH_INLINE NfhVecF32 decode_component(NfhVecF32 value)
{
  return value * 2 - 1;
}

NFH_INLINE NfhVecF32 decode_z(NfhPacking packing, NfhVecRgba p)
{
  if (packing == NFH_PACKING_XYZ || packing == NFH_PACKING_FULL_Z)
    return packing == NFH_PACKING_XYZ ? decode_component(p.b) : p.b;
  const NfhVecF32 x = decode_component(packing == NFH_PACKING_DXT5NM ? p.a : p.r);
  const NfhVecF32 y = decode_component(p.g);
  return nfh_vec_sqrt(nfh_vec_max_scalar(1 - x * x - y * y, 0));
}

NFH_INLINE void split_rows(int channel_count, const float *pixels, NfhPacking packing,
                           const NfhMipTile *tile)
{
  const NfhRect rect = tile->planes[0].rect;
  for (int y = 0; y < rect.height; y++, pixels += (ptrdiff_t)rect.width * channel_count) {
    float *rows[NFH_MIP_PLANE_COUNT];
    for (int i = 0; i < NFH_MIP_PLANE_COUNT; i++)
      rows[i] = tile->planes[i].values ? get_row(&tile->planes[i], y) : nullptr;
    for (ptrdiff_t x = 0; x < rect.width; x += NFH_LANES) {
      NfhVecRgba p = nfh_load_pixels((NfhPixelFormat){NFH_SAMPLE_FLOAT, channel_count},
                                     (const uint8_t *)(pixels + x * channel_count), rect.width - x);
      p = (NfhVecRgba){nfh_vec_saturate(p.r), nfh_vec_saturate(p.g), nfh_vec_saturate(p.b),
                       nfh_vec_saturate(p.a)};
      nfh_vec_store(rows[0] + x, p.r);
      if (channel_count >= 3) {
        nfh_vec_store(rows[1] + x, p.g);
        nfh_vec_store(rows[2] + x, p.b);
      }
      if (channel_count % 2 == 0)
        nfh_vec_store(rows[3] + x, p.a);
      if (rows[NFH_MIP_Z_PLANE])
        nfh_vec_store(rows[NFH_MIP_Z_PLANE] + x, decode_z(packing, p));
    }
  }
}

static void split_channels(const float *pixels, int channel_count, NfhPacking packing,
                           const NfhMipTile *tile)
{
#pragma GCC unroll 4
  for (int constant_count = 1; constant_count <= 4; constant_count++)
    if (channel_count == constant_count)
      split_rows(constant_count, pixels, packing, tile);
}

/* The weights of texels 2i, 2i + 1 and 2i + 2 of an axis of `size`, in texel i of the next level.
 */
typedef struct {
  NfhVecF32 first, second, third;
} Taps;

NFH_INLINE Taps get_taps(int size, NfhVecI32 i)
{
  if (size == 1)
    return (Taps){.first = nfh_vec_splat(1)};
  if (size % 2 == 0)
    return (Taps){.first = nfh_vec_splat(0.5f), .second = nfh_vec_splat(0.5f)};
  const int next_size = size / 2;
  return (Taps){nfh_vec_to_f32(next_size - i) / (float)size,
                nfh_vec_splat((float)next_size / (float)size), nfh_vec_to_f32(i + 1) / (float)size};
}

NFH_INLINE NfhVecF32 filter_columns(const float *const rows[3], ptrdiff_t x, Taps taps,
                                    bool has_third_tap)
{
  const NfhVecF32 sum =
      nfh_vec_load(rows[0] + x) * taps.first + nfh_vec_load(rows[1] + x) * taps.second;
  return has_third_tap ? sum + nfh_vec_load(rows[2] + x) * taps.third : sum;
}

static void downsample_plane(const NfhPlane *source, int width, int height,
                             const NfhPlane *destination)
{
  const NfhRect rect = destination->rect;
  for (int y = 0; y < rect.height; y++) {
    const Taps row_taps = get_taps(height, (NfhVecI32){} + (rect.y + y));
    const float *rows[3];
    for (int i = 0; i < 3; i++)
      rows[i] = get_row(source, nfh_min(2 * y + i, source->rect.height - 1));
    for (ptrdiff_t x = 0; x < rect.width; x += NFH_LANES) {
      const Taps taps = get_taps(width, nfh_vec_iota(rect.x + x));
      NfhVecF32 even, odd;
      nfh_vec_deinterleave(filter_columns(rows, 2 * x, row_taps, height % 2),
                           filter_columns(rows, 2 * x + NFH_LANES, row_taps, height % 2), &even,
                           &odd);
      NfhVecF32 mean = even * taps.first + odd * taps.second;
      if (width % 2) {
        nfh_vec_deinterleave(filter_columns(rows, 2 * x + 2, row_taps, height % 2),
                             filter_columns(rows, 2 * x + 2 + NFH_LANES, row_taps, height % 2),
                             &even, &odd);
        mean += even * taps.third;
      }
      nfh_vec_store(get_row(destination, y) + x, nfh_vec_saturate(mean));
    }
  }
}

static void renormalize_tile(const NfhMipTile *tile, NfhPacking packing)
{
  constexpr float MIN_Z = 1e-10f; /* so that vectors that cancel become flat */
  const NfhRect rect = tile->planes[0].rect;
  for (int row = 0; row < rect.height; row++) {
    float *xs = get_row(&tile->planes[packing == NFH_PACKING_DXT5NM ? 3 : 0], row);
    float *ys = get_row(&tile->planes[1], row), *blues = get_row(&tile->planes[2], row);
    const float *zs = get_row(&tile->planes[NFH_MIP_Z_PLANE], row);
    for (int i = 0; i < rect.width; i += NFH_LANES) {
      const NfhVecF32 x = decode_component(nfh_vec_load(xs + i));
      const NfhVecF32 y = decode_component(nfh_vec_load(ys + i));
      const NfhVecF32 z = nfh_vec_max_scalar(nfh_vec_load(zs + i), MIN_Z);
      const NfhVecF32 scale = 0.5f / nfh_vec_sqrt(x * x + y * y + z * z);
      nfh_vec_store(xs + i, x * scale + 0.5f);
      nfh_vec_store(ys + i, y * scale + 0.5f);
      if (packing == NFH_PACKING_XYZ || packing == NFH_PACKING_FULL_Z)
        nfh_vec_store(blues + i,
                      z * scale + (packing == NFH_PACKING_XYZ ? nfh_vec_splat(0.5f) : z * scale));
    }
  }
}

const NfhMipKernels NFH_KERNELS(nfh_mip_kernels) = {split_channels, downsample_plane,
                                                    renormalize_tile};
