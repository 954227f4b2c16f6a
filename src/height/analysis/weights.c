#include "height/analysis/weights.h"

#include "raster/channels.h"

#include <math.h>

/* Added to the covariance's diagonal, as a fraction of its trace. */
static constexpr double REGULARIZATION = 0.003;

/* The covariance comes from a grid of at most this many tiles per axis. */
static constexpr int GRID_SIZE = 8;
static constexpr int TILE_SIZE = 32;

static bool add_color(NfhColorMean *mean, const double color[3])
{
  if (isnan(color[0] + color[1] + color[2]))
    return false;
  for (int i = 0; i < 3; i++)
    mean->sum[i] += color[i];
  mean->count++;
  return true;
}

/* Adds the valid pixels of `rect`, which is at most a tile, to `mean`, and their outer products to
 * `products`. */
static void accumulate_colors(const NfhImage *image, NfhRect rect, NfhColorMean *mean,
                              double products[3][3])
{
  float values[3][TILE_SIZE * TILE_SIZE];
  for (int i = 0; i < 3; i++) {
    const NfhHeightSource channel =
        nfh_channel_source_make(image, NFH_SOURCE_RED + i, NFH_ISA_BASELINE);
    channel.field.fill(&channel.field, &(NfhPlane){rect, values[i], rect.width});
  }
  const double scale = 1 / nfh_sample_type_get_max_value(image->format.sample_type);
  for (int index = 0; index < rect.width * rect.height; index++) {
    const double color[] = {values[0][index] * scale, values[1][index] * scale,
                            values[2][index] * scale};
    if (add_color(mean, color))
      for (int i = 0; i < 9; i++)
        products[i / 3][i % 3] += color[i / 3] * color[i % 3];
  }
}

NfhStatus nfh_compute_color_covariance(const NfhImage *image, NfhColorCovariance *covariance)
{
  NfhColorMean mean = {};
  double products[3][3] = {};
  const int step_x = nfh_max(image->width / GRID_SIZE, TILE_SIZE),
            step_y = nfh_max(image->height / GRID_SIZE, TILE_SIZE);
  /* Each row and column of the grid is offset, so that the tiles do not share a pattern's phase. */
  for (int y = 0, row = 0; y < image->height; y += step_y, row++)
    for (int x = 0, column = 0; x < image->width; x += step_x, column++) {
      const NfhRect tile = nfh_rect_intersect(
          (NfhRect){x + (step_x - TILE_SIZE) * row / GRID_SIZE,
                    y + (step_y - TILE_SIZE) * column / GRID_SIZE, TILE_SIZE, TILE_SIZE},
          nfh_image_get_bounds(image));
      if (!nfh_rect_is_empty(tile))
        accumulate_colors(image, tile, &mean, products);
    }

  const double count = nfh_max(mean.count, 1);
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      covariance->values[i][j] = (products[i][j] - mean.sum[i] * mean.sum[j] / count) / count;
  return NFH_OK;
}

bool nfh_covariance_has_chroma(const NfhColorCovariance *covariance)
{
  /* Of R - G plus that of B - G. */
  constexpr double MIN_VARIANCE = 1.0 / (255 * 255);
  auto const c = covariance->values;
  return c[0][0] + 2 * c[1][1] + c[2][2] - 2 * (c[0][1] + c[1][2]) > MIN_VARIANCE;
}

void nfh_color_mean_add_pixel(NfhColorMean *mean, const NfhImage *image, int x, int y)
{
  const NfhRect pixel = nfh_rect_intersect((NfhRect){x, y, 1, 1}, nfh_image_get_bounds(image));
  if (!nfh_rect_is_empty(pixel))
    accumulate_colors(image, pixel, mean, (double[3][3]){});
}

static double get_regularized_entry(const NfhColorCovariance *covariance, int row, int column)
{
  const double (*c)[3] = covariance->values;
  const double ridge = fmax(REGULARIZATION * (c[0][0] + c[1][1] + c[2][2]), 1e-9);
  return c[row % 3][column % 3] + (row % 3 == column % 3 ? ridge : 0);
}

/* Fisher's linear discriminant. The adjugate replaces the inverse, as the result is scaled anyway.
 */
bool nfh_fit_channel_weights(const NfhColorCovariance *covariance, const NfhColorMean *high,
                             const NfhColorMean *low, NfhSettings *settings)
{
  if (high->count == 0 || low->count == 0)
    return false;
  double difference[3], weights[3] = {};
  for (int i = 0; i < 3; i++)
    difference[i] = high->sum[i] / high->count - low->sum[i] / low->count;

  double separation = 0, max_magnitude = 0, low_height = 0;
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++)
      weights[i] += difference[j] * (get_regularized_entry(covariance, i + 1, j + 1) *
                                         get_regularized_entry(covariance, i + 2, j + 2) -
                                     get_regularized_entry(covariance, i + 1, j + 2) *
                                         get_regularized_entry(covariance, i + 2, j + 1));
    separation += weights[i] * difference[i];
    max_magnitude = fmax(max_magnitude, fabs(weights[i]));
    low_height += weights[i] * low->sum[i] / low->count;
  }
  if (!(separation > 0) || !isfinite(separation) ||
      fabs(difference[0]) + fabs(difference[1]) + fabs(difference[2]) < 1e-9)
    return false;

  const double divisor =
      fmax(separation, max_magnitude / nfh_get_setting(NFH_SETTING_WEIGHT_RED)->max);
  const double values[] = {weights[0], weights[1], weights[2], -low_height};
  static_assert(NFH_SETTING_WEIGHT_RED + 3 == NFH_SETTING_WEIGHT_OFFSET);
  for (int i = 0; i < 4; i++) {
    const NfhSetting *setting = nfh_get_setting(NFH_SETTING_WEIGHT_RED + i);
    nfh_setting_set_value(setting, settings,
                          fmin(fmax(values[i] / divisor, setting->min), setting->max));
  }
  settings->source = NFH_SOURCE_WEIGHTS;
  settings->invert = false;
  return true;
}
