/* What the BC1 and BC4 kernels share. Each lane holds another block. Endpoints come from
 * least-squares fits, which alternate with the choice of the nearest index for each texel. */
#pragma once

#include "io/dds/kernels.h"
#include "simd/pixels.h"

constexpr int TEXEL_COUNT = 16;

/* One channel of the blocks, from 0 to 255. */
typedef struct {
  NfhVecF32 texels[TEXEL_COUNT];
  NfhVecF32 min, max, sum;
} Channel;

NFH_INLINE void load_channel(const NfhBlockRows *source, ptrdiff_t first_block, Channel *channel)
{
  for (ptrdiff_t y = 0; y < 4; y++) {
    NfhVecF32 v[4], *texels = channel->texels + 4 * y;
    for (int i = 0; i < 4; i++)
      v[i] = nfh_vec_load(source->rows[y] + 4 * first_block + (ptrdiff_t)i * NFH_LANES) * 255;
    nfh_vec_deinterleave(v[0], v[1], &v[0], &v[1]);
    nfh_vec_deinterleave(v[2], v[3], &v[2], &v[3]);
    nfh_vec_deinterleave(v[0], v[2], &texels[0], &texels[2]);
    nfh_vec_deinterleave(v[1], v[3], &texels[1], &texels[3]);
  }
  channel->min = channel->max = channel->sum = channel->texels[0];
  for (int i = 1; i < TEXEL_COUNT; i++) {
    channel->min = nfh_vec_min(channel->min, channel->texels[i]);
    channel->max = nfh_vec_max(channel->max, channel->texels[i]);
    channel->sum += channel->texels[i];
  }
}

/* For magnitudes below 2^22. Halves go to the even integer. */
NFH_INLINE NfhVecF32 round_to_integer(NfhVecF32 values)
{
  return values + 0x1.8p23f - 0x1.8p23f;
}

/* The nearest integer from 0 to `max`; 0 for NaN. */
NFH_INLINE NfhVecF32 round_to_range(NfhVecF32 values, float max)
{
  return round_to_integer(nfh_vec_min_scalar(nfh_vec_max_scalar(values, 0), max));
}

NFH_INLINE void store_blocks(NfhVecI32 low_words, NfhVecI32 high_words, int block_count,
                             uint8_t *blocks, ptrdiff_t stride)
{
  for (int lane = 0; lane < NFH_LANES && lane < block_count; lane++)
    memcpy(blocks + lane * stride, (int32_t[]){low_words[lane], high_words[lane]}, 8);
}

/* A palette's ends, in the units of the texels. */
typedef struct {
  NfhVecF32 low, high;
} Endpoints;

/* Of the texels' positions in a palette, which count steps from its low end. */
typedef struct {
  NfhVecF32 sum, square_sum;
} PositionSums;

/* The least-squares endpoints, given the sum of position × texel. With only one position in use
 * both are the mean. */
NFH_INLINE Endpoints solve_endpoints(const Channel *channel, PositionSums positions,
                                     NfhVecF32 product_sum, float step_count)
{
  const NfhVecF32 variance =
      (float)TEXEL_COUNT * positions.square_sum - positions.sum * positions.sum;
  const NfhVecF32 step = nfh_vec_mask(
      variance > 0, ((float)TEXEL_COUNT * product_sum - positions.sum * channel->sum) / variance);
  const NfhVecF32 low = (channel->sum - step * positions.sum) * (1.0f / TEXEL_COUNT);
  return (Endpoints){low, low + step * step_count};
}
