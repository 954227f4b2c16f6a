#include "oracle.h"

#include <math.h>

typedef struct {
  const TestImage *source;
  const NfhSettings *settings;
} Oracle;

static double get_raw_height(const Oracle *oracle, int x, int y)
{
  const TestImage *source = oracle->source;
  const int step = source->image.format.channel_count >= 3;
  const double r = nfh_test_image_get_sample(source, x, y, 0);
  const double g = nfh_test_image_get_sample(source, x, y, step);
  const double b = nfh_test_image_get_sample(source, x, y, 2 * step);
  const double a = nfh_test_image_get_alpha(source, x, y);
  const NfhSettings *settings = oracle->settings;
  const double code = round(255 * r) * 65536 + round(255 * g) * 256 + round(255 * b);
  const double by_source[] = {0.30 * r + 0.59 * g + 0.11 * b,
                              (r + g + b) / 3,
                              isnan(r + g + b) ? NAN : fmax(r, fmax(g, b)),
                              r,
                              g,
                              b,
                              a,
                              settings->weight_red * r + settings->weight_green * g +
                                  settings->weight_blue * b + settings->weight_offset,
                              code / 0xFFFFFF,
                              code / 256 - 32768,
                              code / 10 - 10000};
  const double height = by_source[oracle->settings->source];
  if (!isfinite(height) || (a <= 0 && settings->source != NFH_SOURCE_ALPHA &&
                            settings->source_alpha == NFH_SOURCE_ALPHA_COVERAGE))
    return NAN;
  return oracle->settings->invert ? 1 - height : height;
}

/* At most one pixel outside the image. */
static double get_padded_height(const Oracle *oracle, int x, int y)
{
  const int width = oracle->source->image.width, height = oracle->source->image.height;
  const int edges = oracle->settings->edges;

  if (y < 0 || y >= height) {
    const int border = y < 0 ? 0 : height - 1;
    if (edges == NFH_EDGES_WRAP || edges == NFH_EDGES_WRAP_Y)
      return get_padded_height(oracle, x, height - 1 - border);
    if (edges == NFH_EDGES_CLAMP || height == 1)
      return get_padded_height(oracle, x, border);
    return 2 * get_padded_height(oracle, x, border) - get_padded_height(oracle, x, 2 * border - y);
  }
  if (x < 0 || x >= width) {
    const int border = x < 0 ? 0 : width - 1;
    if (edges == NFH_EDGES_WRAP || edges == NFH_EDGES_WRAP_X)
      return get_padded_height(oracle, width - 1 - border, y);
    if (edges == NFH_EDGES_CLAMP || width == 1)
      return get_padded_height(oracle, border, y);
    return 2 * get_padded_height(oracle, border, y) - get_padded_height(oracle, 2 * border - x, y);
  }
  return get_raw_height(oracle, x, y);
}

/* The derivative in the direction dx, dy: the weighted mean over three lines of the slope between
 * the outermost pixels that each line has. */
static double compute_derivative(const Oracle *oracle, int x, int y, int dx, int dy)
{
  static const double weights[4][3] = {{1, 2, 1}, {3, 10, 3}, {1, 1, 1}, {0, 1, 0}};
  double sum = 0, weight_sum = 0;

  for (int line = -1; line <= 1; line++) {
    double h[3];
    for (int i = -1; i <= 1; i++)
      h[i + 1] = get_padded_height(oracle, x + i * dx + line * dy, y + i * dy + line * dx);
    const int first = isnan(h[0]) ? 1 : 0, last = isnan(h[2]) ? 1 : 2;
    if (first < last && !isnan(h[last] - h[first])) {
      const double weight = weights[oracle->settings->kernel][line + 1];
      sum += weight * (h[last] - h[first]) / (last - first);
      weight_sum += weight;
    }
  }
  return weight_sum > 0 ? sum / weight_sum : 0;
}

void nfh_compute_expected_pixel(const TestImage *source, const NfhSettings *settings, int x, int y,
                                double rgba[4])
{
  const Oracle oracle = {source, settings};
  const double height = get_padded_height(&oracle, x, y);
  double strength = isnan(height) ? 0 : settings->strength;
  if (settings->strength_unit == NFH_UNIT_PERCENT)
    strength *= source->image.width / 100.0;

  const double sx = strength * compute_derivative(&oracle, x, y, 1, 0);
  const double sy = strength * settings->pixel_aspect * compute_derivative(&oracle, x, y, 0, -1);
  const double length = sqrt(sx * sx + sy * sy + 1);
  const double nx = (settings->flip_x ? sx : -sx) / length;
  const double ny = (settings->convention == NFH_CONVENTION_DIRECTX ? sy : -sy) / length;
  const double nz = 1 / length;

  const double blues[] = {(nz + 1) / 2, nz, 0, 0};
  const double alphas[] = {nfh_test_image_get_alpha(source, x, y), fmin(fmax(height, 0), 1), 1};
  const bool swizzled = settings->packing == NFH_PACKING_DXT5NM;
  rgba[0] = swizzled ? 1 : (nx + 1) / 2;
  rgba[1] = (ny + 1) / 2;
  rgba[2] = blues[settings->packing];
  rgba[3] = swizzled ? (nx + 1) / 2 : alphas[settings->alpha];
}
