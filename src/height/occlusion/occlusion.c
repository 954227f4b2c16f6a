#include "height/occlusion/occlusion.h"

#include <math.h>
#include <string.h>

/* A mean slope difference of 1 / this gives a curvature of 0.7. */
static constexpr double CURVATURE_GAIN = 4;
static constexpr int MAX_CURVATURE_LEVELS = 20;

/* Horizons are traced in vertical strips with their own planes. Short rows keep the samples around
 * a pixel within few memory pages, which saves a tenth of the time. */
static constexpr int STRIP_WIDTH = 128;
static constexpr int MAX_STRIP_COUNT = 8;

/* Blurs both axes in place. `heights` shrinks by `margin` on each side. `scratch` is at least as
 * large. */
static void blur_plane(NfhBlurKernel kernel, int spacing, int margin, NfhPlane *heights,
                       NfhPlane scratch)
{
  const NfhRect outer = heights->rect, inner = nfh_rect_inflate(outer, -margin);
  scratch.rect = (NfhRect){inner.x, outer.y, inner.width, outer.height};
  kernel(heights, spacing, &scratch);
  heights->rect = inner;
  kernel(&scratch, spacing * scratch.stride, heights);
}

/* Each blurred level is the maximum of two consecutive blurs. The narrower one preserves the height
 * of ridges, and the wider one spreads a thin peak over adjacent rays. `heights` has been blurred
 * `level` times. */
static bool add_level(NfhHeightStack *stack, const NfhOcclusionKernels *kernels,
                      const NfhPlane *heights, int level)
{
  const NfhRays *rays = stack->rays;
  if (level > 1)
    kernels->take_maximum(heights, &stack->levels[level - 1]);
  if (level > rays->max_blur_level)
    return true;

  NfhPlane *copy = &stack->levels[level];
  const NfhRect rect = nfh_rect_inflate(stack->area, rays->radii[level]);
  if (!nfh_plane_allocate(copy, (NfhRect){0, 0, stack->area.width + 2 * rays->radius, rect.height}))
    return false;
  copy->rect = rect;
  nfh_plane_copy(heights, copy);
  return true;
}

bool nfh_compute_occlusion(const NfhPlane *heights, float pixels_per_unit, const NfhRays *rays,
                           NfhIsa isa, const NfhPlane *destination)
{
  const NfhOcclusionKernels *kernels = nfh_occlusion_kernels(isa);
  const NfhRect area = destination->rect;
  const int strip_width =
      STRIP_WIDTH *
      (1 + nfh_max(rays->radius / 40, (area.width - 1) / (STRIP_WIDTH * MAX_STRIP_COUNT)));
  NfhHeightStack stacks[MAX_STRIP_COUNT];
  int strip_count = 0;
  for (int x = area.x; x < area.x + area.width; x += strip_width)
    stacks[strip_count++] = (NfhHeightStack){
        rays, nfh_rect_intersect(area, (NfhRect){x, area.y, strip_width, area.height}),
        .pixels_per_unit = pixels_per_unit};

  [[gnu::cleanup(nfh_plane_free)]] NfhPlane scratch = {};
  bool ok = nfh_plane_allocate(&scratch, heights->rect);
  NfhPlane blurred = *heights;
  for (int level = 0; ok && level <= rays->max_blur_level + (rays->max_blur_level > 0); level++) {
    if (level > 0)
      blur_plane(kernels->blur_preserving_crests, 1 << (level - 1), 1 << level, &blurred, scratch);
    for (int i = 0; ok && i < strip_count; i++)
      ok = add_level(&stacks[i], kernels, &blurred, level);
  }
  for (NfhHeightStack *stack = stacks; stack < stacks + strip_count; stack++) {
    if (ok)
      kernels->trace_horizons(stack, destination);
    for (int level = 0; level <= rays->max_blur_level; level++)
      nfh_plane_free(&stack->levels[level]);
  }
  return ok;
}

/* Curvature is a weighted mean, over circles up to the radius, of the slope from the circle's mean
 * height to the pixel's. A blur of variance d² / 2 stands in for the circle of radius d, and is
 * interpolated between the levels of an à trous cascade with tap spacings 1, 1, 2, 2, 4, 4 and so
 * on. */
typedef struct {
  int level_count, halo;
  double weights[MAX_CURVATURE_LEVELS + 1]; /* index 0 is the unblurred height */
} CurvatureFilter;

static int get_tap_spacing(int level)
{
  return 1 << (level - 1) / 2;
}

static CurvatureFilter make_curvature_filter(double radius)
{
  radius = fmax(radius, 1);
  CurvatureFilter filter = {};
  double variances[MAX_CURVATURE_LEVELS + 1] = {};
  /* The outermost circles have little weight, and are extrapolated to keep the halo small. */
  while (variances[filter.level_count] < radius * radius / 6) {
    const int level = ++filter.level_count, spacing = get_tap_spacing(level);
    variances[level] = variances[level - 1] + spacing * spacing / 2.0;
    filter.halo += spacing;
  }

  double weight_sum = 0, distance = 0;
  for (int level = 1; distance < radius;) {
    distance = fmin(fmax(distance + 1.12, distance * 1.17), radius);
    const double variance = distance * distance / 2, weight = 1 / sqrt(distance);
    while (level < filter.level_count && variances[level] < variance)
      level++;
    const int lower = variance > variances[level] ? 0 : level - 1;
    const double t = (variance - variances[lower]) / (variances[level] - variances[lower]);
    filter.weights[lower] += (1 - t) * weight / distance;
    filter.weights[level] += t * weight / distance;
    weight_sum += weight;
  }
  for (int level = 1; level <= filter.level_count; level++)
    filter.weights[level] *= CURVATURE_GAIN / weight_sum;
  return filter;
}

int nfh_get_curvature_halo(double radius)
{
  return make_curvature_filter(radius).halo;
}

bool nfh_compute_curvature(const NfhPlane *heights, float pixels_per_unit, double radius,
                           NfhIsa isa, const NfhPlane *destination)
{
  const NfhOcclusionKernels *kernels = nfh_occlusion_kernels(isa);
  const CurvatureFilter filter = make_curvature_filter(radius);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane unblurred = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane scratch = {};
  if (!nfh_plane_allocate(&unblurred, destination->rect) ||
      !nfh_plane_allocate(&scratch, heights->rect))
    return false;

  nfh_plane_copy(heights, &unblurred);
  memset(destination->values, 0, sizeof(float) * destination->stride * destination->rect.height);
  NfhPlane blurred = *heights;
  for (int level = 1; level <= filter.level_count; level++) {
    const int spacing = get_tap_spacing(level);
    blur_plane(kernels->blur_binomial, spacing, spacing, &blurred, scratch);
    kernels->accumulate_difference(&unblurred, &blurred,
                                   (float)(filter.weights[level] * pixels_per_unit), destination);
  }
  kernels->compress_range(destination);
  return true;
}
