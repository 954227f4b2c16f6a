/* BC1, always in its mode of four colors. */
#include "io/dds/block-fit.h"

static const int color_bit_counts[] = {5, 6, 5};

typedef struct {
  NfhVecI32 low, high; /* RGB565 */
  NfhVecU32 positions; /* 2 bits a texel */
  NfhVecF32 error;
} Bc1Block;

NFH_INLINE float get_max_code(int channel)
{
  return (float)((1 << color_bit_counts[channel]) - 1);
}

/* Appends the nearest code to `color`, and returns what it decodes to. */
NFH_INLINE NfhVecF32 quantize_color(NfhVecF32 value, int channel, NfhVecI32 *color)
{
  const int bit_count = color_bit_counts[channel];
  const NfhVecI32 code =
      nfh_vec_to_i32(round_to_range(value * (get_max_code(channel) / 255), get_max_code(channel)));
  *color = *color << bit_count | code;
  return nfh_vec_to_f32(code << (8 - bit_count) | code >> (2 * bit_count - 8));
}

NFH_INLINE NfhVecI32 select_words(NfhVecI32 mask, NfhVecI32 if_set, NfhVecI32 if_clear)
{
  return (mask & if_set) | (~mask & if_clear);
}

/* Quantizes `endpoints`, keeps the block in the lanes where it is the best so far, and refits
 * `endpoints`. */
static void try_bc1_endpoints(const Channel rgb[3], Endpoints endpoints[3], Bc1Block *best)
{
  Bc1Block block = {};
  NfhVecF32 origin[3], step[3], square_length = {}, product_sums[3] = {};
  for (int c = 0; c < 3; c++) {
    origin[c] = quantize_color(endpoints[c].low, c, &block.low);
    step[c] = (quantize_color(endpoints[c].high, c, &block.high) - origin[c]) * (1.0f / 3);
    square_length += step[c] * step[c];
  }
  const NfhVecF32 scale = nfh_vec_mask(square_length > 0, 1 / square_length);
  PositionSums positions = {};
  for (int i = 0; i < TEXEL_COUNT; i++) {
    NfhVecF32 projection = {};
    for (int c = 0; c < 3; c++)
      projection += (rgb[c].texels[i] - origin[c]) * step[c];
    const NfhVecF32 position = round_to_range(projection * scale, 3);
    block.positions |= (NfhVecU32)nfh_vec_to_i32(position) << 2 * i;
    positions.sum += position;
    positions.square_sum += position * position;
    for (int c = 0; c < 3; c++) {
      const NfhVecF32 residual = rgb[c].texels[i] - origin[c] - position * step[c];
      block.error += residual * residual;
      product_sums[c] += position * rgb[c].texels[i];
    }
  }
  const NfhVecI32 is_better = block.error < best->error;
  *best = (Bc1Block){
      select_words(is_better, block.low, best->low),
      select_words(is_better, block.high, best->high),
      (NfhVecU32)select_words(is_better, (NfhVecI32)block.positions, (NfhVecI32)best->positions),
      nfh_vec_min(block.error, best->error)};
  for (int c = 0; c < 3; c++)
    endpoints[c] = solve_endpoints(&rgb[c], positions, product_sums[c], 3);
}

/* The diagonal of the bounding box whose signs follow the covariance with the widest channel. */
NFH_INLINE void get_diagonal_endpoints(const Channel rgb[3], Endpoints endpoints[3])
{
  const NfhVecF32 ranges[] = {rgb[0].max - rgb[0].min, rgb[1].max - rgb[1].min,
                              rgb[2].max - rgb[2].min};
  const NfhVecI32 is_red = ranges[0] >= nfh_vec_max(ranges[1], ranges[2]);
  const NfhVecI32 is_green = ranges[1] >= ranges[2];
  NfhVecF32 covariances[3] = {};
  for (int i = 0; i < TEXEL_COUNT; i++) {
    NfhVecF32 offsets[3];
    for (int c = 0; c < 3; c++)
      offsets[c] = rgb[c].texels[i] - rgb[c].sum * (1.0f / TEXEL_COUNT);
    const NfhVecF32 widest =
        nfh_vec_select(is_red, offsets[0], nfh_vec_select(is_green, offsets[1], offsets[2]));
    for (int c = 0; c < 3; c++)
      covariances[c] += widest * offsets[c];
  }
  for (int c = 0; c < 3; c++)
    endpoints[c] = (Endpoints){nfh_vec_select(covariances[c] < 0, rgb[c].max, rgb[c].min),
                               nfh_vec_select(covariances[c] < 0, rgb[c].min, rgb[c].max)};
}

/* Endpoints whose first interpolated color is the mean, three times finer than RGB565. */
NFH_INLINE void get_mean_endpoints(const Channel rgb[3], Endpoints endpoints[3])
{
  for (int c = 0; c < 3; c++) {
    const float max_code = get_max_code(c);
    const NfhVecF32 thirds =
        round_to_range(rgb[c].sum * (3 * max_code / (255 * TEXEL_COUNT)), 3 * max_code);
    const NfhVecF32 low = round_to_range(thirds / 3, max_code);
    endpoints[c] = (Endpoints){low * (255 / max_code), (thirds - 2 * low) * (255 / max_code)};
  }
}

static void encode_bc1(const NfhBlockRows source[3], int block_count, uint8_t *blocks,
                       ptrdiff_t stride)
{
  constexpr int ITERATION_COUNT = 4;
  for (int first = 0; first < block_count; first += NFH_LANES) {
    Channel rgb[3];
    for (int c = 0; c < 3; c++)
      load_channel(&source[c], first, &rgb[c]);
    Endpoints endpoints[3];
    Bc1Block best = {.error = nfh_vec_splat(__builtin_inff())};
    get_mean_endpoints(rgb, endpoints);
    try_bc1_endpoints(rgb, endpoints, &best);
    get_diagonal_endpoints(rgb, endpoints);
    for (int i = 0; i < ITERATION_COUNT; i++)
      try_bc1_endpoints(rgb, endpoints, &best);

    /* The greater color comes first, and from it the indices are 0, 2, 3, 1. */
    const NfhVecI32 is_swapped = best.high > best.low;
    const NfhVecU32 positions = best.positions ^ (NfhVecU32)is_swapped;
    const NfhVecU32 high_bits = positions >> 1 & 0x55555555;
    const NfhVecU32 low = (NfhVecU32)best.low, high = (NfhVecU32)best.high;
    store_blocks(
        select_words(is_swapped, (NfhVecI32)(high | low << 16), (NfhVecI32)(low | high << 16)),
        (NfhVecI32)(((positions & 0x55555555) ^ high_bits) << 1 | high_bits), block_count - first,
        blocks + first * stride, stride);
  }
}

const NfhBc1Kernels NFH_KERNELS(nfh_bc1_kernels) = {encode_bc1};
