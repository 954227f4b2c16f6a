#include "raster/distance/distance-field.h"

#include "base/buffer-pool.h"

#include <math.h>
#include <string.h>

/* How far past a border that does not wrap the contour is traced. */
static constexpr int BORDER_MARGIN = 5;

/* The contour within this radius is always traced, and beyond it only as far as necessary. */
static constexpr int NEAR_RADIUS = 48;

/* Offsets are truncated to this resolution, so that distances along a line are exact. */
static constexpr float STEPS_PER_PIXEL = 1024;

static int get_search_radius(float max_inside)
{
  return (int)ceilf(max_inside) + NFH_MAX_CROSSING_OFFSET;
}

int nfh_distance_field_get_halo(float max_inside)
{
  return get_search_radius(max_inside) + NFH_MAX_SMOOTHING_RADIUS + NFH_CROSSING_HALO;
}

/* Of the periodic copies of a crossing, the nearest is within half a period. */
static void inflate_span(int *start, int *length, int radius, int axis_length, NfhBorder border)
{
  int before = nfh_clamp(*start + BORDER_MARGIN, 0, radius);
  int after = nfh_clamp(axis_length + BORDER_MARGIN - *start - *length, 0, radius);
  if (border == NFH_BORDER_WRAP)
    before = after = nfh_min(radius, axis_length / 2 + 1 + NFH_MAX_CROSSING_OFFSET);
  *start -= before;
  *length += before + after;
}

static NfhRect get_search_region(NfhRect area, int radius, const NfhImageDomain *domain)
{
  inflate_span(&area.x, &area.width, radius, domain->width, domain->border_x);
  inflate_span(&area.y, &area.height, radius, domain->height, domain->border_y);
  return area;
}

/* Aliasing is visible only in a wide bevel, and in a small sprite the steps are the shape. */
static int choose_smoothing_radius(const NfhImageDomain *domain, float bevel_width)
{
  const int radius = nfh_min((int)bevel_width, nfh_max(domain->width, domain->height) / 10);
  return radius < 2 * NFH_MIN_SMOOTHING_RADIUS ? 0 : nfh_min(radius, NFH_MAX_SMOOTHING_RADIUS);
}

/* An upper bound of the distance from any pixel of `area` to the pixel of a crossing, by a chamfer
 * transform on a coarse grid. */
static int bound_distance(const NfhContour *contour, NfhRect area)
{
  constexpr int GRID_SIZE = 32;
  constexpr int UNREACHED = 1000;
  const int cell_size = nfh_max(area.width, area.height) / GRID_SIZE + 1;
  const int column_count = (area.width - 1) / cell_size + 1;
  const int row_count = (area.height - 1) / cell_size + 1;
  int steps[GRID_SIZE + 2][GRID_SIZE + 2];
  for (int y = 0; y < GRID_SIZE + 2; y++)
    for (int x = 0; x < GRID_SIZE + 2; x++)
      steps[y][x] = UNREACHED;
  for (int axis = 0; axis < NFH_CONTOUR_AXIS_COUNT; axis++)
    for (int i = 0; i < contour->crossings[axis].count; i++) {
      const int x = contour->crossings[axis].items[i].x - area.x;
      const int y = contour->crossings[axis].items[i].y - area.y;
      if (x >= 0 && x < area.width && y >= 0 && y < area.height)
        steps[y / cell_size + 1][x / cell_size + 1] = 0;
    }

  for (int y = 1; y <= row_count; y++)
    for (int x = 1; x <= column_count; x++)
      steps[y][x] = nfh_min(steps[y][x], nfh_min(steps[y - 1][x], steps[y][x - 1]) + 1);
  int max_steps = 0;
  for (int y = row_count; y >= 1; y--)
    for (int x = column_count; x >= 1; x--) {
      steps[y][x] = nfh_min(steps[y][x], nfh_min(steps[y + 1][x], steps[y][x + 1]) + 1);
      max_steps = nfh_max(max_steps, steps[y][x]);
    }
  return (max_steps + 2) * cell_size;
}

/* Traces every crossing that can be the nearest to a pixel of `values`, and sets `region` to the
 * rectangle that was searched. Among many small shapes that is far less than `radius` allows. */
static bool trace_contour(NfhContour *contour, const NfhImageDomain *domain, int radius,
                          const NfhPlane *values, NfhRect *region)
{
  const NfhRect area = values->rect;
  const NfhRect inner = *region = get_search_region(area, nfh_min(radius, NEAR_RADIUS), domain);
  if (!nfh_contour_trace(contour, inner, values))
    return false;
  if (radius <= NEAR_RADIUS)
    return true;

  const int bound = bound_distance(contour, area) + 2 * NFH_MAX_CROSSING_OFFSET;
  const NfhRect outer = *region =
      get_search_region(area, nfh_clamp(bound, NEAR_RADIUS, radius), domain);
  const int right = inner.x + inner.width, bottom = inner.y + inner.height;
  const NfhRect frame[] = {{outer.x, outer.y, outer.width, inner.y - outer.y},
                           {outer.x, inner.y, inner.x - outer.x, inner.height},
                           {right, inner.y, outer.x + outer.width - right, inner.height},
                           {outer.x, bottom, outer.width, outer.y + outer.height - bottom}};
  for (int i = 0; i < 4; i++)
    if (!nfh_contour_trace(contour, frame[i], values))
      return false;
  return true;
}

/* A pass with the buffers that it points to. */
typedef struct {
  NfhDistancePass pass;
  NfhSeed *seeds;
  int *strip_starts;
  NfhPlane costs, squares;
} PassStorage;

static void clear_pass(PassStorage *storage)
{
  nfh_buffer_release(storage->seeds);
  nfh_buffer_release(storage->strip_starts);
  nfh_plane_free(&storage->pass.neighbors);
  nfh_plane_free(&storage->costs);
  nfh_plane_free(&storage->squares);
}

static NfhSeed make_seed(NfhCrossing crossing, NfhContourAxis axis, int first_line, int first_pixel)
{
  const int line = axis == NFH_CONTOUR_AXIS_X ? crossing.y : crossing.x;
  const int pixel = axis == NFH_CONTOUR_AXIS_X ? crossing.x : crossing.y;
  return (NfhSeed){line - first_line,
                   (float)(pixel - first_pixel) +
                       (int)(crossing.offset * STEPS_PER_PIXEL) / STEPS_PER_PIXEL};
}

/* The strip of `seed`, plus 1. */
static int get_bucket(NfhSeed seed, float strips_per_pixel, int strip_count)
{
  return nfh_clamp((int)(seed.position * strips_per_pixel + 1), 0, strip_count + 1);
}

/* Clear `storage` even if an allocation fails. */
static bool init_pass(PassStorage *storage, const NfhContour *contour, NfhContourAxis axis,
                      NfhRect area, NfhRect region, int radius)
{
  const NfhCrossingList list = contour->crossings[axis];
  const int lane_count = nfh_distance_kernels(contour->isa)->lane_count;
  if (axis == NFH_CONTOUR_AXIS_X) {
    area = nfh_rect_transpose(area);
    region = nfh_rect_transpose(region);
  }
  const int strip_count = (area.height - 1) / lane_count + 1;
  const int max_index = radius + NFH_PLANE_ROW_PADDING;
  NfhSeed *seeds = storage->seeds = nfh_buffer_acquire(sizeof *seeds * list.count);
  int *starts = storage->strip_starts = nfh_buffer_acquire(sizeof *starts * (strip_count + 4));
  NfhPlane *neighbors = &storage->pass.neighbors;
  if (!seeds || !starts ||
      !nfh_plane_allocate(&storage->squares, (NfhRect){-max_index, 0, 2 * max_index + 1, 1}) ||
      !nfh_plane_allocate(&storage->costs, (NfhRect){0, 0, region.width * lane_count, 1}) ||
      !nfh_plane_allocate_filled(neighbors, (NfhRect){0, -1, region.width, strip_count + 1},
                                 INFINITY))
    return false;
  for (int i = -max_index; i <= max_index; i++)
    *nfh_plane_get_pointer(&storage->squares, i, 0) = i * i;

  /* A counting sort, which leaves the start of bucket b in starts[b]. */
  const float strips_per_pixel = 1.0f / lane_count;
  memset(starts, 0, sizeof *starts * (strip_count + 4));
  for (int i = 0; i < list.count; i++)
    starts[2 + get_bucket(make_seed(list.items[i], axis, region.x, area.y), strips_per_pixel,
                          strip_count)]++;
  for (int i = 1; i < strip_count + 4; i++)
    starts[i] += starts[i - 1];
  for (int i = 0; i < list.count; i++) {
    const NfhSeed seed = make_seed(list.items[i], axis, region.x, area.y);
    seeds[starts[1 + get_bucket(seed, strips_per_pixel, strip_count)]++] = seed;
  }

  storage->pass = (NfhDistancePass){.seeds = seeds,
                                    .strip_starts = starts + 1,
                                    .strip_count = strip_count,
                                    .first_line = area.x - region.x,
                                    .line_count = area.width,
                                    .radius = radius,
                                    .neighbors = *neighbors,
                                    .costs = storage->costs.values,
                                    .squares = nfh_plane_get_pointer(&storage->squares, 0, 0)};
  return true;
}

bool nfh_compute_distance_field(NfhShape shape, const NfhImageDomain *domain, float max_inside,
                                float max_outside, NfhRect area, NfhPlane *distances)
{
  [[gnu::cleanup(nfh_contour_clear)]] NfhContour contour = {
      .shape = shape,
      .smoothing_radius = choose_smoothing_radius(domain, max_inside - max_outside),
      .isa = domain->isa};
  NfhRect region;
  if (!nfh_plane_allocate(distances, area) ||
      !trace_contour(&contour, domain, get_search_radius(max_inside), distances, &region))
    return false;

  /* The kernels process whole square blocks, which may extend past the last line. */
  const NfhDistanceKernels *kernels = nfh_distance_kernels(domain->isa);
  const int lane_count = kernels->lane_count, radius = (int)ceilf(max_inside);
  [[gnu::cleanup(clear_pass)]] PassStorage x = {}, y = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane x_distances = {}, scratch = {};
  if (!init_pass(&x, &contour, NFH_CONTOUR_AXIS_X, area, region, radius) ||
      !init_pass(&y, &contour, NFH_CONTOUR_AXIS_Y, area, region, radius) ||
      !nfh_plane_allocate(&x_distances,
                          (NfhRect){0, 0, (area.height + NFH_PLANE_ROW_PADDING) * lane_count,
                                    x.pass.strip_count}) ||
      !nfh_plane_allocate(&scratch,
                          (NfhRect){0, 0, (area.width + NFH_PLANE_ROW_PADDING) * lane_count, 1}))
    return false;
  kernels->run_x_pass(&x.pass, &x_distances);
  kernels->run_y_pass(&y.pass, &x_distances, scratch.values, max_inside, max_outside, distances);
  return true;
}
