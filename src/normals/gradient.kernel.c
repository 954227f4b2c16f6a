#include "normals/gradient.h"

#include "base/blocks.h"
#include "normals/encode.h"

#include <float.h>

/* A steeper slope is vertical at any precision, and the square of this one is still finite. */
static constexpr float MAX_SLOPE = 1e15f;

typedef struct {
  NfhGradientWeights weights;
  float gain_x, gain_y; /* from a weighted sum of differences to the normal's component */
  ptrdiff_t stride;
} Stencil;

/* The x and y of a normal whose z is 1. */
typedef struct {
  NfhVecF32 x, y;
} Gradient;

/* Part of a row. It is normalized while the gradients of the next row are computed, because the
 * latency of the square root and the division would otherwise leave the execution units idle. */
static constexpr int SPAN_WIDTH = 512;
typedef struct {
  NfhVecF32 x[SPAN_WIDTH / NFH_LANES], y[SPAN_WIDTH / NFH_LANES]; /* as in Gradient */
  NfhVecF32 z[SPAN_WIDTH / NFH_LANES]; /* the squared length, and then z of the unit normal */
  bool needs_repair;
} Span;

/* The weighted sum of three central differences along `primary_stride`. */
NFH_INLINE NfhVecF32 compute_difference(const float *center, ptrdiff_t primary_stride,
                                        ptrdiff_t secondary_stride, NfhGradientWeights weights)
{
  const float *back = center - primary_stride, *front = center + primary_stride;
  const NfhVecF32 before =
      nfh_vec_load(front - secondary_stride) - nfh_vec_load(back - secondary_stride);
  const NfhVecF32 middle = nfh_vec_load(front) - nfh_vec_load(back);
  const NfhVecF32 after =
      nfh_vec_load(front + secondary_stride) - nfh_vec_load(back + secondary_stride);
  const NfhVecF32 sides = (before + after) * weights.side;
  return weights.middle == 2 ? nfh_vec_scale_and_add(middle, 2, sides)
                             : sides + middle * weights.middle;
}

/* The same from the valid pixels only. A line with one invalid end uses a one-sided difference, and
 * a line with no difference gives its weight to the others. So a plane keeps its slope up to an
 * invalid pixel. */
static NfhVecF32 compute_masked_difference(const float *center, ptrdiff_t primary_stride,
                                           ptrdiff_t secondary_stride, NfhGradientWeights weights)
{
  NfhVecF32 sum = {}, weight_sum = {};
  for (int line = -1; line <= 1; line++) {
    const float *heights = center + line * secondary_stride;
    const NfhVecF32 back = nfh_vec_load(heights - primary_stride);
    const NfhVecF32 middle = nfh_vec_load(heights);
    const NfhVecF32 front = nfh_vec_load(heights + primary_stride);
    const NfhVecF32 one_sided =
        nfh_vec_select(nfh_vec_is_not_nan(front), front - middle, middle - back);
    const NfhVecF32 difference =
        nfh_vec_select(nfh_vec_is_not_nan(front - back), front - back, one_sided * 2);
    const float weight = line == 0 ? weights.middle : weights.side;
    sum += nfh_vec_mask(nfh_vec_is_not_nan(difference), difference * weight);
    weight_sum += nfh_vec_mask(nfh_vec_is_not_nan(difference), nfh_vec_splat(weight));
  }
  return nfh_vec_mask(weight_sum > 0, sum * ((2 * weights.side + weights.middle) / weight_sum));
}

/* For lanes at or beside an invalid pixel, and for slopes whose square overflows. */
static Gradient compute_masked_gradient(const Stencil *stencil, const float *center)
{
  const NfhVecF32 x = compute_masked_difference(center, 1, stencil->stride, stencil->weights);
  const NfhVecF32 y = compute_masked_difference(center, stencil->stride, 1, stencil->weights);
  const NfhVecF32 magnitude = nfh_vec_max(nfh_vec_abs(x), nfh_vec_abs(y));
  const float gain =
      __builtin_fmaxf(__builtin_fabsf(stencil->gain_x), __builtin_fabsf(stencil->gain_y));
  const NfhVecF32 limit = nfh_vec_min(MAX_SLOPE / gain / magnitude, nfh_vec_splat(1));
  const NfhVecI32 is_valid = nfh_vec_is_not_nan(nfh_vec_load(center)) &
                             (nfh_vec_abs(x) <= FLT_MAX) & (nfh_vec_abs(y) <= FLT_MAX);
  return (Gradient){nfh_vec_mask(is_valid, x * limit * stencil->gain_x),
                    nfh_vec_mask(is_valid, y * limit * stencil->gain_y)};
}

NFH_INLINE NfhVecF32 compute_squared_length(NfhVecF32 x, NfhVecF32 y)
{
  return x * x + y * y + 1;
}

/* Recomputes the lanes for which compute_gradients() got no finite result. */
[[gnu::noinline]] static void repair_normals(const Stencil *stencil, const float *heights,
                                             int width, Span *span)
{
  for (int i = 0; i * NFH_LANES < width; i++, heights += NFH_LANES) {
    const NfhVecI32 is_valid = nfh_vec_is_not_nan(nfh_vec_load(heights));
    const NfhVecI32 is_done = (span->z[i] > 0) & is_valid;
    if (!nfh_vec_any(~is_done))
      continue;
    const Gradient masked =
        nfh_vec_any(is_valid) ? compute_masked_gradient(stencil, heights) : (Gradient){};
    span->x[i] = nfh_vec_select(is_done, span->x[i], masked.x);
    span->y[i] = nfh_vec_select(is_done, span->y[i], masked.y);
    span->z[i] = 1 / nfh_vec_sqrt(compute_squared_length(span->x[i], span->y[i]));
  }
}

/* Fills `span`, and normalizes `previous`. */
NFH_INLINE void compute_gradients(Stencil stencil, NfhGradientWeights weights, const float *heights,
                                  int vector_count, Span *restrict span, Span *restrict previous)
{
  /* NaN and infinity propagate into this sum, so the loop needs no branch. An invalid pixel is in
   * the stencil of an adjacent lane. */
  NfhVecF32 checksum = {};
  for (ptrdiff_t i = 0; i < vector_count; i++) {
    previous->z[i] = 1 / nfh_vec_sqrt(previous->z[i]);
    const float *center = heights + i * NFH_LANES;
    const NfhVecF32 x = compute_difference(center, 1, stencil.stride, weights) * stencil.gain_x;
    const NfhVecF32 y = compute_difference(center, stencil.stride, 1, weights) * stencil.gain_y;
    span->x[i] = x;
    span->y[i] = y;
    span->z[i] = compute_squared_length(x, y);
    checksum += span->z[i];
  }
  span->needs_repair = nfh_vec_any(~(checksum <= FLT_MAX));
}

/* Encodes vector `i` of the span. `alphas` is nullptr for opaque. */
NFH_INLINE NfhVecRgba encode_vector(const Span *span, ptrdiff_t i, NfhPacking packing,
                                    const float *alphas, NfhValueRange alpha_range)
{
  NfhVecF32 alpha = nfh_vec_splat(1);
  if (alphas)
    alpha = nfh_vec_saturate((nfh_vec_load(alphas + i * NFH_LANES) - (float)alpha_range.min) /
                             (float)alpha_range.extent);
  return nfh_encode_normal(packing, span->x[i] * span->z[i], span->y[i] * span->z[i], span->z[i],
                           alpha);
}

NFH_INLINE void encode_span(NfhPixelFormat format, const NfhNormalWriteParams *params,
                            const Span *span, const float *alphas, uint8_t *restrict pixels,
                            const uint8_t *prefetched, int width)
{
  const ptrdiff_t pixel_size = nfh_format_get_pixel_size(format);
  const NfhPacking packing = params->settings->packing;
  ptrdiff_t i = 0;
  if (packing == NFH_PACKING_XYZ && !alphas)
    for (; i < width / NFH_LANES; i++) {
      __builtin_prefetch(prefetched + i * NFH_LANES * pixel_size);
      nfh_store_all_pixels(format, pixels + i * NFH_LANES * pixel_size,
                           encode_vector(span, i, NFH_PACKING_XYZ, nullptr, params->alpha_range));
    }
  for (; i * NFH_LANES < width; i++) {
    __builtin_prefetch(prefetched + i * NFH_LANES * pixel_size);
    nfh_store_pixels(format, pixels + i * NFH_LANES * pixel_size,
                     encode_vector(span, i, packing, alphas, params->alpha_range),
                     width - (int)i * NFH_LANES);
  }
}

/* `view` is at most SPAN_WIDTH wide. */
static void write_strip(const NfhNormalWriteParams *params, const Stencil *stencil,
                        const NfhImageView *view)
{
  const NfhRect rect = view->rect;
  const int vector_count = (rect.width + NFH_LANES - 1) / NFH_LANES;
  const NfhPlane *alpha = nfh_format_has_alpha(params->format) ? params->alpha : nullptr;
  Span spans[2];
  for (int i = 0; i < vector_count; i++)
    spans[1].z[i] = nfh_vec_splat(1);

  for (int y = -1; y < rect.height; y++) {
    Span *span = &spans[y & 1], *next = &spans[~y & 1];
    const float *heights = nfh_plane_get_pointer(params->heights, rect.x, rect.y + y);
    const float *next_heights = heights + stencil->stride;
    if (y + 1 == rect.height)
      for (int i = 0; i < vector_count; i++)
        span->z[i] = 1 / nfh_vec_sqrt(span->z[i]);
    /* Constant weights save the default operator its multiplications. */
    else if (params->settings->kernel == NFH_KERNEL_SOBEL)
      compute_gradients(*stencil, nfh_get_gradient_weights(NFH_KERNEL_SOBEL), next_heights,
                        vector_count, next, span);
    else
      compute_gradients(*stencil, stencil->weights, next_heights, vector_count, next, span);
    if (y < 0)
      continue;

    if (span->needs_repair)
      repair_normals(stencil, heights, rect.width, span);
    const float *alphas = alpha ? nfh_plane_get_pointer(alpha, rect.x, rect.y + y) : nullptr;
    NFH_WITH_RGB_FORMAT(params->format, encode_span, params, span, alphas,
                        view->pixels + y * view->stride, nfh_image_view_get_prefetch_row(view, y),
                        rect.width)
  }
}

static void write_normals(const NfhNormalWriteParams *params, const NfhImageView *view)
{
  const NfhSettings *settings = params->settings;
  const NfhGradientWeights weights = nfh_get_gradient_weights(settings->kernel);
  const double gain = params->pixels_per_unit / (2 * (2 * weights.side + weights.middle));
  const float gain_x = (float)gain, gain_y = (float)(gain * settings->pixel_aspect);

  /* The normal points away from the gradient, and rows count downward while OpenGL's y points up.
   */
  const Stencil stencil = {weights, settings->flip_x ? gain_x : -gain_x,
                           settings->convention == NFH_CONVENTION_OPENGL ? gain_y : -gain_y,
                           params->heights->stride};
  for (NfhRect strip = {}; nfh_get_next_tile(view->rect, SPAN_WIDTH, view->rect.height, &strip);) {
    const NfhImageView strip_view = nfh_image_view_crop(view, params->format, strip);
    write_strip(params, &stencil, &strip_view);
  }
}

const NfhGradientKernels NFH_KERNELS(nfh_gradient_kernels) = {write_normals};
