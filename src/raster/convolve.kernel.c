#include "raster/convolve.h"

#include "simd/cross-lane.h"

/* The number of vectors that are summed together, to hide the latency of the additions. */
static constexpr int GROUP_SIZE = 4;

/* The value of a pixel whose weight is 0. It is below every height, and their difference is finite,
 * so its product with the weight is 0. */
static constexpr float NAN_SUBSTITUTE = -1e38f;

NFH_INLINE bool has_nan_in_row(const float *row, int width)
{
  NfhVecI32 is_valid = ~(NfhVecI32){};
  int x = 0;
  for (; x + NFH_LANES <= width; x += NFH_LANES)
    is_valid &= nfh_vec_is_not_nan(nfh_vec_load(row + x));
  return nfh_vec_any(~is_valid |
                     (~nfh_vec_is_not_nan(nfh_vec_load(row + x)) & (nfh_vec_iota(x) < width)));
}

static bool has_nan(const NfhPlane *plane)
{
  for (int y = 0; y < plane->rect.height; y++)
    if (has_nan_in_row(plane->values + y * plane->stride, plane->rect.width))
      return true;
  return false;
}

static void extract_weights(const NfhPlane *source, const NfhPlane *values, const NfhPlane *weights)
{
  const NfhRect rect = values->rect;
  for (int y = 0; y < rect.height; y++) {
    const float *source_row = source->values + y * source->stride;
    float *value_row = values->values + y * values->stride;
    float *weight_row = weights->values + y * weights->stride;
    for (int x = 0; x < rect.width; x += NFH_LANES) {
      const NfhVecF32 value = nfh_vec_load(source_row + x);
      nfh_vec_store(weight_row + x, nfh_vec_mask(nfh_vec_is_not_nan(value), nfh_vec_splat(1)));
      nfh_vec_store(value_row + x, nfh_vec_max_scalar(value, NAN_SUBSTITUTE));
    }
  }
}

/* The result is origin + sum / weight. */
typedef struct {
  NfhVecF32 origins[GROUP_SIZE], sums[GROUP_SIZE], weights[GROUP_SIZE];
} Group;

NFH_INLINE Group start_group(const NfhConvolutionRow *row, int x, int vector_count)
{
  Group group = {};
  for (ptrdiff_t v = 0; v < vector_count; v++)
    group.origins[v] =
        nfh_vec_load(row->values + x + (row->tap_count - 1) / 2 * row->stride + v * NFH_LANES);
  return group;
}

NFH_INLINE void accumulate_taps(const NfhConvolutionRow *row, int x, int vector_count, Group *group)
{
  const float *values = row->values + x;
  for (int i = 0; i < row->tap_count; i++, values += row->stride)
    for (ptrdiff_t v = 0; v < vector_count; v++)
      group->sums[v] += (nfh_vec_load(values + v * NFH_LANES) - group->origins[v]) * row->taps[i];
}

NFH_INLINE void accumulate_weighted_taps(const NfhConvolutionRow *row, int x, int vector_count,
                                         Group *group)
{
  for (int i = 0; i < row->tap_count; i++)
    for (ptrdiff_t v = 0; v < vector_count; v++) {
      const ptrdiff_t index = x + i * row->stride + v * NFH_LANES;
      const NfhVecF32 weight = nfh_vec_load(row->weights + index) * row->taps[i];
      group->sums[v] += (nfh_vec_load(row->values + index) - group->origins[v]) * weight;
      group->weights[v] += weight;
    }
}

/* Replaces each invalid origin by the maximum of its window. */
NFH_INLINE void replace_invalid_origins(const NfhConvolutionRow *row, int x, int vector_count,
                                        Group *group)
{
  NfhVecF32 maxima[GROUP_SIZE];
  for (int v = 0; v < vector_count; v++)
    maxima[v] = group->origins[v];
  for (int i = 0; i < row->tap_count; i++)
    for (ptrdiff_t v = 0; v < vector_count; v++)
      maxima[v] =
          nfh_vec_max(maxima[v], nfh_vec_load(row->values + x + i * row->stride + v * NFH_LANES));
  for (int v = 0; v < vector_count; v++)
    group->origins[v] =
        nfh_vec_select(group->origins[v] > NAN_SUBSTITUTE, group->origins[v], maxima[v]);
}

NFH_INLINE bool has_origin(const Group *group, int vector_count, bool is_valid)
{
  NfhVecI32 matches = {};
  for (int v = 0; v < vector_count; v++)
    matches |= is_valid ? group->origins[v] > NAN_SUBSTITUTE : group->origins[v] <= NAN_SUBSTITUTE;
  return nfh_vec_any(matches);
}

/* Whether all the weights that a group reads in a horizontal pass are `expected`. */
NFH_INLINE bool has_uniform_weights(const NfhConvolutionRow *row, int x, float expected)
{
  const int last = x + (GROUP_SIZE - 1) * NFH_LANES + row->tap_count - 1;
  NfhVecI32 differs = nfh_vec_load(row->weights + last) != expected;
  for (; x < last; x += NFH_LANES)
    differs |= nfh_vec_load(row->weights + x) != expected;
  return !nfh_vec_any(differs);
}

NFH_INLINE void convolve_group(const NfhConvolutionRow *row, int x, int vector_count)
{
  Group group = start_group(row, x, vector_count);
  accumulate_taps(row, x, vector_count, &group);
  for (int v = 0; v < vector_count; v++, x += NFH_LANES)
    nfh_vec_store_partial(row->results + x, group.origins[v] + group.sums[v],
                          vector_count > 1 ? NFH_LANES : row->width - x);
}

NFH_INLINE void convolve_group_normalized(const NfhConvolutionRow *row, int x, int vector_count,
                                          float tap_sum)
{
  Group group = start_group(row, x, vector_count);
  const bool is_horizontal = row->stride == 1 && vector_count == GROUP_SIZE;
  if (is_horizontal && has_uniform_weights(row, x, 1)) {
    accumulate_taps(row, x, vector_count, &group);
    for (int v = 0; v < vector_count; v++)
      group.weights[v] = nfh_vec_splat(tap_sum);
  } else if (!is_horizontal || !has_uniform_weights(row, x, 0)) {
    if (has_origin(&group, vector_count, false))
      replace_invalid_origins(row, x, vector_count, &group);
    if (has_origin(&group, vector_count, true))
      accumulate_weighted_taps(row, x, vector_count, &group);
  }

  for (int v = 0; v < vector_count; v++, x += NFH_LANES) {
    const int count = vector_count > 1 ? NFH_LANES : row->width - x;
    NfhVecF32 result = group.origins[v] + group.sums[v] / group.weights[v];
    if (row->result_weights) {
      result = nfh_vec_max_scalar(result, NAN_SUBSTITUTE);
      nfh_vec_store_partial(row->result_weights + x, group.weights[v], count);
    }
    nfh_vec_store_partial(row->results + x, result, count);
  }
}

/* The local copies of the row tell the compiler that no store changes it. */
static void convolve(const NfhConvolutionRow *shared_row)
{
  const NfhConvolutionRow row = *shared_row;
  int x = 0;
  for (; x + GROUP_SIZE * NFH_LANES <= row.width; x += GROUP_SIZE * NFH_LANES)
    convolve_group(&row, x, GROUP_SIZE);
  for (; x < row.width; x += NFH_LANES)
    convolve_group(&row, x, 1);
}

static void convolve_normalized(const NfhConvolutionRow *shared_row)
{
  const NfhConvolutionRow row = *shared_row;
  float tap_sum = 0;
  for (int i = 0; row.stride == 1 && i < row.tap_count; i++)
    tap_sum += row.taps[i];
  int x = 0;
  for (; x + GROUP_SIZE * NFH_LANES <= row.width; x += GROUP_SIZE * NFH_LANES)
    convolve_group_normalized(&row, x, GROUP_SIZE, tap_sum);
  for (; x < row.width; x += NFH_LANES)
    convolve_group_normalized(&row, x, 1, tap_sum);
}

static void transpose_plane(const NfhPlane *source, const NfhPlane *destination)
{
  const int width = source->rect.width, height = source->rect.height;
  for (int y = 0; y < height; y += NFH_LANES)
    for (int x = 0; x < width; x += NFH_LANES) {
      NfhVecF32 columns[NFH_LANES];
      nfh_vec_load_columns(source->values + y * source->stride + x, source->stride, height - y,
                           columns);
      for (int i = 0; i < nfh_min(NFH_LANES, width - x); i++)
        nfh_vec_store(destination->values + (x + i) * destination->stride + y, columns[i]);
    }
}

const NfhConvolutionKernels NFH_KERNELS(nfh_convolution_kernels) = {
    has_nan, extract_weights, convolve, convolve_normalized, transpose_plane};
