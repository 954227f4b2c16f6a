#include "height/integrate/poisson.h"

typedef struct {
  NfhPoissonParams params;
  bool is_vertical; /* the slope is downward */
  int first_line, last_line;
} Axis;

/* Returns `kernel_weight` × the slope smoothed along `secondary_stride` + `step_weight` × `*slope`.
 */
static inline float compute_weighted_gradient(const float *slope, ptrdiff_t secondary_stride,
                                              NfhPoissonParams params)
{
  const float mean = *slope + params.side_weight * ((slope[-secondary_stride] - *slope) +
                                                    (slope[secondary_stride] - *slope));
  return params.kernel_weight * mean + params.step_weight * *slope;
}

/* The cosine transform mirrors the surface at a free border, as clamped edges do. That halves the
 * operator's slope on the last line, and negates it beyond. */
static void mirror_border(const Axis *axis, const NfhPlane *slopes, const NfhPlane *weighted,
                          int line, int outward)
{
  const NfhRect rect = weighted->rect;
  const int start = axis->is_vertical ? rect.y : rect.x;
  const int end = start + (axis->is_vertical ? rect.height : rect.width);
  if (line < start || line >= end)
    return;

  NfhPoissonParams params = axis->params;
  if (params.clamp)
    params.step_weight *= 2;
  else
    params.kernel_weight /= 2;

  const bool contains_outer_line = line + outward >= start && line + outward < end;
  for (int i = 0; i < (axis->is_vertical ? rect.width : rect.height); i++) {
    const int x = axis->is_vertical ? rect.x + i : line, y = axis->is_vertical ? line : rect.y + i;
    float *value = nfh_plane_get_pointer(weighted, x, y);
    *value = compute_weighted_gradient(nfh_plane_get_pointer(slopes, x, y),
                                       axis->is_vertical ? 1 : slopes->stride, params);
    if (contains_outer_line)
      value[outward * (axis->is_vertical ? weighted->stride : 1)] = -*value;
  }
}

/* `slopes` covers one more pixel on all sides than `destination`, and `weighted` one more along the
 * axis. */
static void add_axis_divergence(const Axis *axis, const NfhPlane *slopes, const NfhPlane *weighted,
                                const NfhPlane *destination)
{
  const ptrdiff_t secondary_stride = axis->is_vertical ? 1 : slopes->stride;
  const ptrdiff_t primary_stride = axis->is_vertical ? weighted->stride : 1;
  const NfhPoissonParams params = axis->params;

  NfhRect rect = weighted->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *input = nfh_plane_get_pointer(slopes, rect.x, y);
    float *output = nfh_plane_get_pointer(weighted, rect.x, y);
    for (int x = 0; x < rect.width; x++)
      output[x] = compute_weighted_gradient(input + x, secondary_stride, params);
  }
  if (!(axis->is_vertical ? params.wrap_y : params.wrap_x)) {
    mirror_border(axis, slopes, weighted, axis->first_line, -1);
    mirror_border(axis, slopes, weighted, axis->last_line, 1);
  }

  rect = destination->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *input = nfh_plane_get_pointer(weighted, rect.x, y);
    float *output = nfh_plane_get_pointer(destination, rect.x, y);
    for (int x = 0; x < rect.width; x++)
      output[x] += (input[x - primary_stride] - input[x + primary_stride]) / 2;
  }
}

/* Allocates `divergence` and sets `rect` of it, for a surface whose borders are those of `domain`.
 * That rectangle ends where the image ends. */
static bool compute_divergence(const NfhPlaneSource *const slopes[2],
                               const NfhPoissonParams *params, NfhRect domain, NfhRect rect,
                               NfhPlane *divergence)
{
  const int width = domain.x + domain.width, height = domain.y + domain.height;
  if (!nfh_plane_allocate_filled(divergence, rect, 0))
    return false;
  for (int is_vertical = 0; is_vertical <= 1; is_vertical++) {
    const NfhPaddedSource padded =
        nfh_poisson_pad_source(params, slopes[is_vertical], width, height);
    const Axis axis = {*params, is_vertical, is_vertical ? domain.y : domain.x,
                       (is_vertical ? height : width) - 1};
    [[gnu::cleanup(nfh_plane_free)]] NfhPlane gradients = {};
    [[gnu::cleanup(nfh_plane_free)]] NfhPlane weighted = {};
    if (!nfh_plane_source_read(&padded.field, nfh_rect_inflate(rect, 1), &gradients) ||
        !nfh_plane_allocate(&weighted, (NfhRect){rect.x - !is_vertical, rect.y - is_vertical,
                                                 rect.width + 2 * !is_vertical,
                                                 rect.height + 2 * is_vertical}))
      return false;
    add_axis_divergence(&axis, &gradients, &weighted, divergence);
  }
  return true;
}

bool nfh_load_divergence(const NfhPlaneSource *const slopes[2], const NfhPoissonParams *params,
                         NfhRect bounds, NfhRect block, const NfhPlane *system)
{
  for (int i = 0; i < 4; i++) {
    /* The image itself, then its parts that the right, bottom and corner margins mirror. */
    const bool mirrors_x = i % 2, mirrors_y = i / 2;
    const int left = mirrors_x ? 2 * bounds.width - system->rect.width : 0;
    const int top = mirrors_y ? 2 * bounds.height - system->rect.height : 0;
    const NfhRect domain = {left, top, bounds.width - left, bounds.height - top};
    const NfhRect rect = nfh_rect_intersect(block, domain);
    if (nfh_rect_is_empty(rect))
      continue;

    [[gnu::cleanup(nfh_plane_free)]] NfhPlane divergence = {};
    if (!compute_divergence(slopes, params, domain, rect, &divergence))
      return false;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
      const float *input = nfh_plane_get_pointer(&divergence, rect.x, y);
      float *row = nfh_plane_get_pointer(system, 0, mirrors_y ? 2 * bounds.height - 1 - y : y);
      for (int x = 0; x < rect.width; x++)
        row[mirrors_x ? 2 * bounds.width - 1 - rect.x - x : rect.x + x] = input[x];
    }
  }
  return true;
}
