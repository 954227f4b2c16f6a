#include "height/occlusion/occlusion.h"

#include "simd/vector.h"

static constexpr float PI = 3.14159265f;
static constexpr float MAX_SLOPE = 1e4f;

/* This many vectors of pixels and of their horizons stay in registers for a whole ray. */
static constexpr int GROUP_SIZE = 4;

NFH_INLINE NfhVecF32 replace_nan_by_zero(NfhVecF32 values)
{
  return nfh_vec_mask(nfh_vec_is_not_nan(values), values);
}

NFH_INLINE void blur_axis(bool preserves_crests, const NfhPlane *source, ptrdiff_t spacing,
                          const NfhPlane *destination)
{
  const NfhRect rect = destination->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *input = nfh_plane_get_pointer(source, rect.x, y);
    float *output = nfh_plane_get_pointer(destination, rect.x, y);
    for (int x = 0; x < rect.width; x += NFH_LANES, input += NFH_LANES) {
      const NfhVecF32 center = nfh_vec_load(input);
      const NfhVecF32 previous = nfh_vec_load(input - spacing) - center;
      const NfhVecF32 next = nfh_vec_load(input + spacing) - center;
      NfhVecF32 change = (previous + next) * 0.25f;
      /* The weights -1, 4, 10, 4, -1 preserve a parabola. `limit` prevents overshoot at a step. */
      if (preserves_crests) {
        const NfhVecF32 outer = (nfh_vec_load(input - 2 * spacing) - center) +
                                (nfh_vec_load(input + 2 * spacing) - center);
        const NfhVecF32 limit = nfh_vec_max_scalar(nfh_vec_max(previous, next), 0);
        change = nfh_vec_min(limit, change - outer * 0.0625f);
      }
      nfh_vec_store(output + x, center + replace_nan_by_zero(change));
    }
  }
}

static void blur_preserving_crests(const NfhPlane *source, ptrdiff_t spacing,
                                   const NfhPlane *destination)
{
  blur_axis(true, source, spacing, destination);
}

static void blur_binomial(const NfhPlane *source, ptrdiff_t spacing, const NfhPlane *destination)
{
  blur_axis(false, source, spacing, destination);
}

static void take_maximum(const NfhPlane *source, const NfhPlane *destination)
{
  const NfhRect rect = destination->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *input = nfh_plane_get_pointer(source, rect.x, y);
    float *output = nfh_plane_get_pointer(destination, rect.x, y);
    for (int x = 0; x < rect.width; x += NFH_LANES)
      nfh_vec_store(output + x, nfh_vec_max(nfh_vec_load(input + x), nfh_vec_load(output + x)));
  }
}

/* NaN becomes 0. */
NFH_INLINE NfhVecF32 clamp_slope(NfhVecF32 slope)
{
  return nfh_vec_max_scalar(nfh_vec_min_scalar(replace_nan_by_zero(slope), MAX_SLOPE), -MAX_SLOPE);
}

/* The central difference, or the one-sided one beside an invalid pixel. */
NFH_INLINE NfhVecF32 compute_slope(const float *heights, ptrdiff_t stride, float pixels_per_unit)
{
  const NfhVecF32 backward = nfh_vec_load(heights) - nfh_vec_load(heights - stride);
  const NfhVecF32 forward = nfh_vec_load(heights + stride) - nfh_vec_load(heights);
  const NfhVecF32 sum = nfh_vec_select(nfh_vec_is_not_nan(backward), backward, forward) +
                        nfh_vec_select(nfh_vec_is_not_nan(forward), forward, backward);
  return clamp_slope(sum * (pixels_per_unit / 2));
}

/* A ray step, bound to the first pixel of the destination. */
typedef struct {
  const float *heights[2][2]; /* by side, then as in NfhRayStep */
  float weights[2];           /* negated */
} RaySample;

/* The slopes of one vector of pixels along a ray. Side 1 is the opposite ray, whose tangent is
 * -`tangent`. No horizon is below its tangent, except by rounding. */
typedef struct {
  NfhVecF32 tangent, horizons[2];
} Slice;

/* Raises the horizons of `vector_count` slices, and returns the first sample of the next segment. A
 * NaN slope never raises a horizon. */
NFH_INLINE const RaySample *raise_horizons(int vector_count, NfhRaySegment segment,
                                           const RaySample *samples, ptrdiff_t offset,
                                           const NfhVecF32 *heights, Slice *slices)
{
  const int horizon_count = 2 * vector_count;
  NfhVecF32 horizons[2 * GROUP_SIZE];
#pragma GCC unroll 8
  for (int i = 0; i < horizon_count; i++)
    horizons[i] = slices[i % vector_count].horizons[i / vector_count];

  /* Each sample is the subtrahend, so that x86 needs no separate instruction to load it. */
  const RaySample *sample = samples;
  for (; sample < samples + segment.interpolated_count; sample++) {
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < horizon_count; i++) {
      const float *const *planes = sample->heights[i / vector_count];
      const ptrdiff_t column = i % vector_count * NFH_LANES;
      const NfhVecF32 first = heights[i % vector_count] - nfh_vec_load(planes[0] + offset + column);
      const NfhVecF32 second =
          heights[i % vector_count] - nfh_vec_load(planes[1] + offset + column);
      horizons[i] =
          nfh_vec_max(first * sample->weights[0] + second * sample->weights[1], horizons[i]);
    }
  }
  for (; sample < samples + segment.step_count; sample++) {
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < horizon_count; i++) {
      const float *row = sample->heights[i / vector_count][0] + offset;
      const NfhVecF32 depth =
          heights[i % vector_count] - nfh_vec_load(row + i % vector_count * NFH_LANES);
      horizons[i] = nfh_vec_max(depth * sample->weights[0], horizons[i]);
    }
  }

#pragma GCC unroll 8
  for (int i = 0; i < horizon_count; i++)
    slices[i % vector_count].horizons[i / vector_count] =
        nfh_vec_min_scalar(horizons[i], 2 * MAX_SLOPE);
  return sample;
}

/* Sets the horizons of the odd ray `ray` from those of its neighbors. The result is exact for a
 * plane and for a straight edge. The neighbor after the last ray is the opposite of the first. */
NFH_INLINE void interpolate_horizons(int vector_count, const NfhRay *rays, int ray,
                                     Slice (*slices)[GROUP_SIZE])
{
  const float previous_weight = rays[ray].neighbor_weights[0],
              next_weight = rays[ray].neighbor_weights[1];
  const int next = (ray + 1) % NFH_RAY_PAIR_COUNT;
  for (int i = 0; i < vector_count; i++)
    for (int side = 0; side < 2; side++)
      slices[ray][i].horizons[side] = slices[ray - 1][i].horizons[side] * previous_weight +
                                      slices[next][i].horizons[side ^ (next == 0)] * next_weight;
}

/* The angle, from 0 to pi, of a vector x, y with y >= 0. `ratio` is x / (|x| + y). The polynomial
 * is within 0.001 radians, and exact at 0. */
NFH_INLINE NfhVecF32 compute_angle(NfhVecF32 ratio)
{
  const NfhVecF32 t = nfh_vec_abs(ratio), u = ratio - ratio * t;
  return (1 - ratio) * (PI / 2) - u * (t - 0.5f) * (1.0576f + nfh_vec_abs(u) * 2.4818f);
}

/* Adds to `sums`, for each ray, the integral of the cosine to the unnormalized normal between the
 * tangent t and the horizon h: h (h - t) / (1 + h²) - t (atan h - atan t). Opposite rays need only
 * the difference of their angles, which is one arctangent. The stages are separate loops, because
 * one long dependency chain would leave most execution units idle. */
NFH_INLINE void integrate_blocked_light(int vector_count, const NfhRay *rays,
                                        Slice (*slices)[GROUP_SIZE], NfhVecF32 *sums)
{
  NfhVecF32 ratios[NFH_RAY_PAIR_COUNT][GROUP_SIZE];
  for (int ray = 0; ray < NFH_RAY_PAIR_COUNT; ray++)
#pragma GCC unroll 4
    for (int i = 0; i < vector_count; i++) {
      Slice *slice = &slices[ray][i];
      const NfhVecF32 t = slice->tangent, h0 = slice->horizons[0], h1 = slice->horizons[1];
      const NfhVecF32 sine0 = h0 - t, cosine0 = 1 + h0 * t, sine1 = h1 + t, cosine1 = 1 - h1 * t;
      const NfhVecF32 sine = sine0 * cosine1 - cosine0 * sine1;
      const NfhVecF32 cosine = cosine0 * cosine1 + sine0 * sine1;
      const NfhVecF32 norm0 = 1 + h0 * h0, norm1 = 1 + h1 * h1;
      sums[i] += rays[ray].weight * ((h0 * sine0 * norm1 + h1 * sine1 * norm0) / (norm0 * norm1));
      ratios[ray][i] = cosine / (nfh_vec_abs(sine) + nfh_vec_abs(cosine));
      /* The tangent takes the sign of the angle. */
      slice->tangent = (NfhVecF32)((NfhVecI32)t ^ ((NfhVecI32)sine & INT32_MIN));
    }
  for (int ray = 0; ray < NFH_RAY_PAIR_COUNT; ray++)
#pragma GCC unroll 4
    for (int i = 0; i < vector_count; i++)
      sums[i] -= rays[ray].weight * slices[ray][i].tangent * compute_angle(ratios[ray][i]);
}

/* Writes `vector_count` vectors to `output`. `offset` is their position relative to `center` and to
 * `samples`. */
NFH_INLINE void trace_group(int vector_count, const NfhHeightStack *stack, const RaySample *samples,
                            const float *center, ptrdiff_t offset, float *output)
{
  const NfhRay *rays = stack->rays->rays;
  NfhVecF32 heights[GROUP_SIZE], normal_lengths[GROUP_SIZE];
  Slice slices[NFH_RAY_PAIR_COUNT][GROUP_SIZE];
#pragma GCC unroll 4
  for (ptrdiff_t i = 0; i < vector_count; i++) {
    const float *pixels = center + offset + i * NFH_LANES;
    const NfhVecF32 slope_x = compute_slope(pixels, 1, stack->pixels_per_unit);
    const NfhVecF32 slope_y = compute_slope(pixels, stack->levels[0].stride,
                                            stack->pixels_per_unit * stack->rays->pixel_aspect);
    heights[i] = nfh_vec_load(pixels);
    normal_lengths[i] = nfh_vec_sqrt(1 + slope_x * slope_x + slope_y * slope_y);
#pragma GCC unroll 16
    for (int ray = 0; ray < NFH_RAY_PAIR_COUNT; ray++) {
      Slice *slice = &slices[ray][i];
      slice->tangent = slope_x * rays[ray].x + slope_y * rays[ray].y;
      if (ray % 2 == 0) {
        slice->horizons[0] = slice->tangent;
        slice->horizons[1] = -slice->tangent;
      }
    }
  }
  for (int ray = 0; ray < NFH_RAY_PAIR_COUNT; ray += 2)
    samples =
        raise_horizons(vector_count, rays[ray].near_segment, samples, offset, heights, slices[ray]);
  for (int ray = 1; ray < NFH_RAY_PAIR_COUNT; ray += 2)
    interpolate_horizons(vector_count, rays, ray, slices);
  for (int ray = 0; ray < NFH_RAY_PAIR_COUNT; ray++)
    samples =
        raise_horizons(vector_count, rays[ray].far_segment, samples, offset, heights, slices[ray]);
  NfhVecF32 sums[GROUP_SIZE] = {};
  integrate_blocked_light(vector_count, rays, slices, sums);
  for (int i = 0; i < vector_count; i++)
    nfh_vec_store(output + (ptrdiff_t)i * NFH_LANES, nfh_vec_saturate(sums[i] / normal_lengths[i]));
}

static void trace_horizons(const NfhHeightStack *stack, const NfhPlane *destination)
{
  const NfhRect rect = stack->area;
  const int step_count = stack->rays->step_count;
  RaySample samples[NFH_MAX_STEP_COUNT];
  for (int i = 0; i < step_count; i++)
    for (int j = 0; j < 2; j++) {
      const NfhRayStep *step = &stack->rays->steps[i];
      const NfhPlane *level = &stack->levels[step->blur_level];
      const int x = step->x[j], y = step->y[j];
      samples[i].heights[0][j] = nfh_plane_get_pointer(level, rect.x + x, rect.y + y);
      samples[i].heights[1][j] = nfh_plane_get_pointer(level, rect.x - x, rect.y - y);
      samples[i].weights[j] = -step->weights[j] * stack->pixels_per_unit;
    }

  const float *center = nfh_plane_get_pointer(&stack->levels[0], rect.x, rect.y);
  for (ptrdiff_t y = 0; y < rect.height; y++) {
    const ptrdiff_t row = y * stack->levels[0].stride;
    float *output = nfh_plane_get_pointer(destination, rect.x, rect.y + (int)y);
    int x = 0;
    for (; x + GROUP_SIZE * NFH_LANES <= rect.width; x += GROUP_SIZE * NFH_LANES)
      trace_group(GROUP_SIZE, stack, samples, center, row + x, output + x);
    for (; x < rect.width; x += NFH_LANES)
      trace_group(1, stack, samples, center, row + x, output + x);
  }
}

static void accumulate_difference(const NfhPlane *heights, const NfhPlane *blurred, float weight,
                                  const NfhPlane *sums)
{
  const NfhRect rect = sums->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *minuend = nfh_plane_get_pointer(heights, rect.x, y);
    const float *subtrahend = nfh_plane_get_pointer(blurred, rect.x, y);
    float *row = nfh_plane_get_pointer(sums, rect.x, y);
    for (int x = 0; x < rect.width; x += NFH_LANES)
      nfh_vec_store(row + x,
                    nfh_vec_load(row + x) +
                        (nfh_vec_load(minuend + x) - nfh_vec_load(subtrahend + x)) * weight);
  }
}

static void compress_range(const NfhPlane *plane)
{
  const NfhRect rect = plane->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    float *row = nfh_plane_get_pointer(plane, rect.x, y);
    for (int x = 0; x < rect.width; x += NFH_LANES) {
      const NfhVecF32 value = clamp_slope(nfh_vec_load(row + x));
      nfh_vec_store(row + x, value / nfh_vec_sqrt(1 + value * value));
    }
  }
}

const NfhOcclusionKernels NFH_KERNELS(nfh_occlusion_kernels) = {
    blur_preserving_crests, blur_binomial,         take_maximum,
    trace_horizons,         accumulate_difference, compress_range};
