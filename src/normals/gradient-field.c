#include "normals/gradient-field.h"

#include "base/blocks.h"
#include "raster/padding.h"
#include "raster/tileability.h"

#include <math.h>

/* A line across a tiling map has a mean slope of 0. Compression and bias leave up to a tenth of the
 * RMS slope. */
static constexpr double MAX_MEAN_SLOPE_RATIO = 0.2;

/* A line this far from the border has the same large features, but unrelated grain. */
static constexpr int CONTROL_DISTANCE = 16;

/* These hold a block of Height From Normal with its halo. */
static constexpr int TILE_WIDTH = 288;
static constexpr int TILE_HEIGHT = 144;

/* Near the horizon one quantization step is a large change of slope, which would raise spikes. */
static float get_max_slope(NfhSampleType sample_type)
{
  return sample_type == NFH_SAMPLE_U8 ? 20 : 200;
}

static bool fill_gradients(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const NfhGradientField *gradients = (const NfhGradientField *)field;
  const NfhNormalMap *map = gradients->map;
  const float sign = gradients->sign, max_slope = get_max_slope(map->image->format.sample_type);
  for (NfhRect tile = {}; nfh_get_next_tile(destination->rect, TILE_WIDTH, TILE_HEIGHT, &tile);) {
    [[gnu::cleanup(nfh_normals_free)]] NfhNormalPlanes normals = {};
    if (!nfh_normals_decode_rect(map, tile, &normals))
      return false;
    nfh_normals_kernels(map->isa)->compute_gradients(&normals, max_slope);
    for (int y = tile.y; y < tile.y + tile.height; y++) {
      const float *input = nfh_plane_get_pointer(&normals.planes[gradients->axis], tile.x, y);
      float *output = nfh_plane_get_pointer(destination, tile.x, y);
      for (int x = 0; x < tile.width; x++)
        output[x] = input[x] * sign;
    }
  }
  return true;
}

NfhGradientField nfh_gradient_field_make(const NfhNormalMap *map, NfhSourceConvention convention,
                                         int axis)
{
  const bool is_flipped = axis == NFH_Y && convention == NFH_SOURCE_CONVENTION_DIRECTX;
  return (NfhGradientField){{fill_gradients}, map, axis, is_flipped ? -1 : 1};
}

/* A plane seen along an axis that may wrap. A line is perpendicular to that axis. */
typedef struct {
  int line_count, line_length;
  ptrdiff_t line_stride, pixel_stride;
} LineLayout;

static LineLayout get_layout(const NfhPlane *plane, int axis)
{
  const NfhRect rect = plane->rect;
  return axis == NFH_X ? (LineLayout){rect.width, rect.height, 1, plane->stride}
                       : (LineLayout){rect.height, rect.width, plane->stride, 1};
}

/* Measured on the paths along `axis` that have no invalid pixel. */
static bool has_zero_mean_gradient(const NfhPlane *slopes, int axis)
{
  const LineLayout layout = get_layout(slopes, axis);
  double mean_energy = 0, total_energy = 0;
  for (int position = 0; position < layout.line_length; position += 4) {
    double sum = 0, squared_sum = 0;
    for (int line = 0; line < layout.line_count; line++) {
      const double slope =
          slopes->values[line * layout.line_stride + position * layout.pixel_stride];
      sum += slope;
      squared_sum += slope * slope;
    }
    if (!isnan(sum)) {
      mean_energy += sum * sum / layout.line_count;
      total_energy += squared_sum;
    }
  }
  return mean_energy <= MAX_MEAN_SLOPE_RATIO * MAX_MEAN_SLOPE_RATIO * total_energy;
}

/* 1 if `candidate` is nearer to `value` than `control` is, -1 if farther, and 0 for a tie or NaN.
 */
static int compare_distances(float value, float candidate, float control)
{
  const float difference = fabsf(control - value) - fabsf(candidate - value);
  return (difference > 0) - (difference < 0);
}

/* A sign test. On a grainy map the steps across any seam are about as small as those beside it, but
 * only across a true seam does a border pixel resemble its neighbor more than a control pixel. */
static bool is_grain_discontinuous(const NfhPlane *first_lines, const NfhPlane *last_lines,
                                   int axis)
{
  const LineLayout layout = get_layout(first_lines, axis);
  const ptrdiff_t step = layout.line_stride, control = (layout.line_count - 1) * step;
  int seam_scores[2] = {}, interior_scores[2] = {}; /* by side */
  for (int i = 0; i < layout.line_length; i++) {
    const float *first = first_lines->values + i * layout.pixel_stride;
    const float *last = last_lines->values + i * layout.pixel_stride + control;
    seam_scores[0] += compare_distances(*first, *last, first[control]);
    seam_scores[1] += compare_distances(*last, *first, last[-control]);
    interior_scores[0] += compare_distances(*first, first[step], first[control]);
    interior_scores[1] += compare_distances(*last, last[-step], last[-control]);
  }
  /* Twice the standard deviation of a score between unrelated lines. */
  const double min_score = 2 * sqrt(layout.line_length);
  return nfh_min(interior_scores[0], interior_scores[1]) > min_score &&
         seam_scores[0] + seam_scores[1] < 0.3 * (interior_scores[0] + interior_scores[1]);
}

static bool read_lines(const NfhGradientField *gradients, int axis, int first_line, int line_count,
                       NfhPlane *plane)
{
  const NfhRect bounds = nfh_image_get_bounds(gradients->map->image);
  const NfhRect rect = axis == NFH_X ? (NfhRect){first_line, 0, line_count, bounds.height}
                                     : (NfhRect){0, first_line, bounds.width, line_count};
  return nfh_plane_source_read(&gradients->field, nfh_rect_intersect(rect, bounds), plane);
}

/* The slope along the seam must match on its two sides. The slope across it need not, as a seam
 * often runs in a groove. */
static bool detect_wrapping(const NfhNormalMap *map, int axis, bool *wraps)
{
  const int sizes[] = {map->image->width, map->image->height}, other_axis = NFH_X + NFH_Y - axis;
  const NfhGradientField tangential =
      nfh_gradient_field_make(map, NFH_SOURCE_CONVENTION_AUTO, other_axis);
  const NfhGradientField transverse =
      nfh_gradient_field_make(map, NFH_SOURCE_CONVENTION_AUTO, axis);
  int edges;
  if (!nfh_detect_edge_mode(&tangential.field, sizes[NFH_X], sizes[NFH_Y], &edges))
    return false;
  *wraps = axis == NFH_X ? nfh_edges_wrap_x(edges) : nfh_edges_wrap_y(edges);
  if (!*wraps)
    return true;

  constexpr int STRIP_SIZE = NFH_SAMPLE_TILE_SIZE;
  const int line_count = 1 + nfh_clamp(sizes[axis] / 4, 1, CONTROL_DISTANCE);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane first_lines = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane last_lines = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane strip = {};
  if (!read_lines(&tangential, axis, 0, line_count, &first_lines) ||
      !read_lines(&tangential, axis, sizes[axis] - line_count, line_count, &last_lines) ||
      !read_lines(&transverse, other_axis, sizes[other_axis] / 2 / STRIP_SIZE * STRIP_SIZE,
                  STRIP_SIZE, &strip))
    return false;
  *wraps = !is_grain_discontinuous(&first_lines, &last_lines, axis) &&
           has_zero_mean_gradient(&strip, axis);
  return true;
}

bool nfh_detect_normal_map_edges(const NfhNormalMap *map, int *edges)
{
  static const NfhEdgeMode modes[2][2] = {{NFH_EDGES_EXTEND, NFH_EDGES_WRAP_Y},
                                          {NFH_EDGES_WRAP_X, NFH_EDGES_WRAP}};
  bool wraps_x = false, wraps_y = false;
  const bool ok = detect_wrapping(map, NFH_X, &wraps_x) && detect_wrapping(map, NFH_Y, &wraps_y);
  *edges = modes[wraps_x][wraps_y];
  return ok;
}
