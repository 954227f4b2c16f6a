/* The levels of a mip chain as float planes, the filter from one to the next, and the encoders of
 * BC1 and BC4 blocks, of which BC3 and BC5 are pairs. */
#pragma once

#include "base/plane.h"
#include "settings/settings.h"
#include "simd/isa.h"

#include <stdint.h>

/* A plane's rows are followed by this many finite floats, which kernels may read and write. */
constexpr int NFH_MIP_ROW_PADDING = 4 * NFH_PLANE_ROW_PADDING;

/* The channels as they are stored, and then Z of a normal map, which its packing may omit. */
constexpr int NFH_MIP_Z_PLANE = 4;
constexpr int NFH_MIP_PLANE_COUNT = 5;

/* Part of a level. A plane that is not in use has null values, and all have the same `rect`. The
 * texels are means of those of level 0, so that normals are shorter than 1 until renormalized. */
typedef struct {
  NfhPlane planes[NFH_MIP_PLANE_COUNT];
} NfhMipTile;

typedef struct {
  /* Clamps interleaved `pixels`, whose rows are packed, into the tile. */
  void (*split_channels)(const float *pixels, int channel_count, NfhPacking packing,
                         const NfhMipTile *tile);
  /* Each texel of `destination` is the area average of the 2 texels of `source` that it covers on
   * an axis, or of 3 if that axis of the whole source level, `width` by `height`, is odd. */
  void (*downsample_plane)(const NfhPlane *source, int width, int height,
                           const NfhPlane *destination);
  void (*renormalize_tile)(const NfhMipTile *tile, NfhPacking packing);
} NfhMipKernels;

NFH_DECLARE_KERNELS(NfhMipKernels, nfh_mip_kernels)

/* Four rows of one channel, with values from 0 to 1 and NFH_MIP_ROW_PADDING after each. */
typedef struct {
  const float *rows[4];
} NfhBlockRows;

/* Each encoder writes the 8 bytes of each of `block_count` blocks, `stride` bytes apart. */
typedef struct {
  void (*encode_bc1)(const NfhBlockRows rgb[3], int block_count, uint8_t *blocks, ptrdiff_t stride);
} NfhBc1Kernels;

typedef struct {
  /* With `is_coverage`, the values 0 and 1 stay exact. */
  void (*encode_bc4)(const NfhBlockRows *channel, bool is_coverage, int block_count,
                     uint8_t *blocks, ptrdiff_t stride);
} NfhBc4Kernels;

NFH_DECLARE_KERNELS(NfhBc1Kernels, nfh_bc1_kernels)
NFH_DECLARE_KERNELS(NfhBc4Kernels, nfh_bc4_kernels)
