/* BC4, always in its mode of eight interpolated values. */
#include "io/dds/block-fit.h"

NFH_INLINE NfhVecF32 get_bc4_scale(Endpoints endpoints)
{
  return nfh_vec_mask(endpoints.high > endpoints.low, 7 / (endpoints.high - endpoints.low));
}

/* The least-squares fit to the positions that a palette gives the texels. */
typedef struct {
  PositionSums positions;
  NfhVecF32 product_sum;
  Endpoints endpoints;
} Bc4Fit;

/* Unless `is_clamped`, no texel may be half a step or more outside the palette. */
NFH_INLINE Bc4Fit fit_bc4(const Channel *channel, Endpoints endpoints, bool is_clamped)
{
  const NfhVecF32 scale = get_bc4_scale(endpoints);
  Bc4Fit fit = {};
  for (int i = 0; i < TEXEL_COUNT; i++) {
    const NfhVecF32 offset = (channel->texels[i] - endpoints.low) * scale;
    const NfhVecF32 position = is_clamped ? round_to_range(offset, 7) : round_to_integer(offset);
    fit.positions.sum += position;
    fit.positions.square_sum += position * position;
    fit.product_sum += position * channel->texels[i];
  }
  fit.endpoints = solve_endpoints(channel, fit.positions, fit.product_sum, 7);
  return fit;
}

typedef struct {
  Endpoints endpoints;
  NfhVecF32 error;
  Endpoints limits; /* the greatest `low` and the least `high` */
} Bc4Search;

NFH_INLINE Endpoints quantize_bc4(const Bc4Search *search, Endpoints endpoints)
{
  const NfhVecF32 low = round_to_range(nfh_vec_min(endpoints.low, search->limits.low), 255);
  return (Endpoints){
      low, round_to_range(nfh_vec_max(endpoints.high, nfh_vec_max(search->limits.high, low)), 255)};
}

NFH_INLINE void update_best_endpoints(Bc4Search *search, Endpoints endpoints, NfhVecF32 error)
{
  const NfhVecI32 is_better = error < search->error;
  search->error = nfh_vec_min(error, search->error);
  search->endpoints.low = nfh_vec_select(is_better, endpoints.low, search->endpoints.low);
  search->endpoints.high = nfh_vec_select(is_better, endpoints.high, search->endpoints.high);
}

/* The squared error of `endpoints` with the fit's positions, less a term that only the texels set.
 */
NFH_INLINE NfhVecF32 estimate_bc4_error(const Channel *channel, const Bc4Fit *fit,
                                        Endpoints endpoints)
{
  const NfhVecF32 mean = channel->sum * (1.0f / TEXEL_COUNT);
  const NfhVecF32 low = endpoints.low - mean, step = (endpoints.high - endpoints.low) * (1.0f / 7);
  const NfhVecF32 covariance = fit->product_sum - mean * fit->positions.sum;
  return (float)TEXEL_COUNT * low * low +
         step * (step * fit->positions.square_sum + 2 * (low * fit->positions.sum - covariance));
}

NFH_INLINE NfhVecF32 compute_bc4_error(const Channel *channel, Endpoints endpoints)
{
  const NfhVecF32 scale = get_bc4_scale(endpoints),
                  step = (endpoints.high - endpoints.low) * (1.0f / 7);
  NfhVecF32 error = {};
  for (int i = 0; i < TEXEL_COUNT; i++) {
    const NfhVecF32 offset = channel->texels[i] - endpoints.low;
    const NfhVecF32 residual = offset - round_to_range(offset * scale, 7) * step;
    error += residual * residual;
  }
  return error;
}

NFH_INLINE Endpoints search_bc4(const Channel *channel, bool is_coverage)
{
  /* How far inside the texels' range each end starts, in steps of the palette. */
  static const float insets[] = {0, 0.4f, -0.5f};
  const NfhVecF32 infinity = nfh_vec_splat(__builtin_inff()), white = nfh_vec_splat(255);
  Bc4Search search = {.error = infinity, .limits.low = white};
  if (is_coverage)
    search.limits = (Endpoints){nfh_vec_mask(channel->min > 0, white),
                                nfh_vec_mask(channel->max >= white, white)};
  const NfhVecF32 step = (channel->max - channel->min) * (1.0f / 7);
  for (int i = 0; i < 9; i++) {
    const Endpoints start = {channel->min + insets[i / 3] * step,
                             channel->max - insets[i % 3] * step};
    const Bc4Fit fit = fit_bc4(channel, start, false);
    const Endpoints endpoints = quantize_bc4(&search, fit.endpoints);
    update_best_endpoints(&search, endpoints, estimate_bc4_error(channel, &fit, endpoints));
  }

  /* Rounding each end to the nearest integer need not give the best pair. */
  const Endpoints fit = fit_bc4(channel, search.endpoints, true).endpoints;
  search.error = infinity;
  for (int i = 0; i < 4; i++) {
    const Endpoints endpoints =
        quantize_bc4(&search, (Endpoints){fit.low + (i & 1 ? 0.499f : -0.499f),
                                          fit.high + (i & 2 ? 0.499f : -0.499f)});
    update_best_endpoints(&search, endpoints, compute_bc4_error(channel, endpoints));
  }

  /* A constant block decodes to what an uncompressed file holds: flat is 128 in every decoder. */
  const NfhVecI32 is_constant = channel->min == channel->max;
  const NfhVecF32 constant = nfh_vec_to_f32(nfh_vec_to_i32(channel->min + 0.5f));
  return (Endpoints){nfh_vec_select(is_constant, constant, search.endpoints.low),
                     nfh_vec_select(is_constant, constant, search.endpoints.high)};
}

static void encode_bc4(const NfhBlockRows *source, bool is_coverage, int block_count,
                       uint8_t *blocks, ptrdiff_t stride)
{
  for (int first = 0; first < block_count; first += NFH_LANES) {
    Channel channel;
    load_channel(source, first, &channel);
    const Endpoints endpoints = search_bc4(&channel, is_coverage);
    const NfhVecF32 scale = get_bc4_scale(endpoints);
    NfhVecU32 halves[2] = {}; /* 24 bits each */
    for (int i = 0; i < TEXEL_COUNT; i++) {
      const NfhVecI32 position =
          nfh_vec_to_i32(round_to_range((channel.texels[i] - endpoints.low) * scale, 7));
      /* From the low end, the indices are 1, 7, 6, 5, 4, 3, 2, 0. */
      const NfhVecI32 index = -position & 7;
      halves[i / 8] |= (NfhVecU32)(index ^ ((index < 2) & 1)) << 3 * (i % 8);
    }
    store_blocks(nfh_vec_to_i32(endpoints.high) | nfh_vec_to_i32(endpoints.low) << 8 |
                     (NfhVecI32)(halves[0] << 16),
                 (NfhVecI32)(halves[0] >> 16 | halves[1] << 8), block_count - first,
                 blocks + first * stride, stride);
  }
}

const NfhBc4Kernels NFH_KERNELS(nfh_bc4_kernels) = {encode_bc4};
