#include "height/analysis/strength.h"

#include "height/pipeline.h"
#include "raster/cells.h"
#include "raster/channels.h"

#include <math.h>
#include <string.h>

/* The mean tilt of texture authors' own maps, in radians: 12 degrees. */
static constexpr double MEAN_TILT = 0.2094;
/* The slope that the dominant edges may reach: 50 degrees. */
static constexpr double MAX_EDGE_SLOPE = 1.19;
/* Float heights beyond this are elevations. */
static constexpr double MAX_UNITLESS_HEIGHT = 4;

/* Tiles are sampled in rounds, until they hold enough pixels with a slope. */
static constexpr int TILE_SIZE = 64;
static constexpr int TILES_PER_ROUND = 96;
static constexpr int MAX_TILE_COUNT = 4096;
static constexpr int SUFFICIENT_SLOPE_COUNT = 20000;
/* The pixels that are read to measure the effect of the filters, halos included. */
static constexpr double FILTERED_PIXEL_BUDGET = 1 << 20;
/* What filters leave of a slope beyond this attenuation is mostly noise. */
static constexpr double MAX_FILTER_COMPENSATION = 10;

/* A slope's bin is its float's exponent and top three mantissa bits. Bin 0 holds the zeros. */
static constexpr int BIN_SHIFT = 20;
static constexpr int BIN_COUNT = 1 << (31 - BIN_SHIFT);

/* Values are in the units of the NfhHeightSource. */
typedef struct {
  int slope_counts[BIN_COUNT];
  int count;
  double sum, squared_sum; /* of the heights, less `origin` */
  double origin;
  double squared_residual_sum; /* of each height from the mean of its four neighbors */
  float min_step;              /* the smallest nonzero difference between neighbors */
  float min, max;
} HeightStatistics;

static void accumulate_tile(const NfhPlane *plane, HeightStatistics *statistics)
{
  const NfhRect rect = plane->rect;
  /* An axis that is too short for a central difference contributes no slope. */
  const int dx = rect.width > 2, dy = rect.height > 2;
  for (int y = rect.y + dy; y < rect.y + rect.height - dy; y++)
    for (int x = rect.x + dx; x < rect.x + rect.width - dx; x++) {
      const float *center = nfh_plane_get_pointer(plane, x, y);
      const double left = center[-dx], right = center[dx], up = center[-dy * plane->stride],
                   down = center[dy * plane->stride];
      const double residual = *center - (left + right + up + down) / 4;
      if (isnan(residual))
        continue;
      const float slope =
          (float)(sqrt((right - left) * (right - left) + (down - up) * (down - up)) / 2);
      uint32_t bits;
      memcpy(&bits, &slope, sizeof bits);
      statistics->slope_counts[bits >> BIN_SHIFT]++;

      if (statistics->count++ == 0)
        statistics->origin = *center;
      statistics->sum += *center - statistics->origin;
      statistics->squared_sum += (*center - statistics->origin) * (*center - statistics->origin);
      statistics->squared_residual_sum += residual * residual;
      const float step = (float)fabs(right != *center ? right - *center : down - *center);
      statistics->min_step = step > 0 && step < statistics->min_step ? step : statistics->min_step;
      statistics->min = *center < statistics->min ? *center : statistics->min;
      statistics->max = *center > statistics->max ? *center : statistics->max;
    }
}

static int64_t compute_gcd(int64_t a, int64_t b)
{
  return b ? compute_gcd(b, a % b) : a;
}

static NfhStatus sample_heights(const NfhHeightSource *heights, const NfhSettings *filters,
                                int max_tile_count, HeightStatistics *statistics)
{
  *statistics = (HeightStatistics){.min_step = INFINITY};
  const NfhRect bounds = nfh_image_get_bounds(heights->image);
  const int column_count = (bounds.width + TILE_SIZE - 1) / TILE_SIZE;
  const int64_t tile_count = (int64_t)column_count * ((bounds.height + TILE_SIZE - 1) / TILE_SIZE);
  /* A stride near the golden section that is coprime to the count spreads the tiles evenly. */
  int64_t stride = (int64_t)(0.618 * tile_count);
  while (compute_gcd(tile_count, stride) != 1)
    stride++;

  for (int i = 0; i < tile_count && i < max_tile_count; i++) {
    if (i % TILES_PER_ROUND == 0 &&
        statistics->count - statistics->slope_counts[0] >= SUFFICIENT_SLOPE_COUNT)
      break;
    const int index = (int)(i * stride % tile_count);
    const NfhRect tile = {index % column_count * TILE_SIZE, index / column_count * TILE_SIZE,
                          TILE_SIZE, TILE_SIZE};
    const NfhRect area = nfh_rect_intersect(nfh_rect_inflate(tile, 1), bounds);
    [[gnu::cleanup(nfh_height_pipeline_clear)]] NfhHeightPipeline pipeline;
    [[gnu::cleanup(nfh_plane_free)]] NfhPlane plane = {};
    if (!nfh_height_pipeline_init(&pipeline, filters, 1, heights, NFH_EDGES_EXTEND, area) ||
        !nfh_plane_source_read(pipeline.field, area, &plane))
      return NFH_OUT_OF_MEMORY;
    accumulate_tile(&plane, statistics);
  }
  return NFH_OK;
}

static double get_bin_slope(int bin)
{
  const uint32_t bits = (uint32_t)bin << BIN_SHIFT | 1U << (BIN_SHIFT - 1);
  float slope;
  memcpy(&slope, &bits, sizeof slope);
  return slope;
}

/* The slope of the dominant edges: the median weighted by the squared slope. */
static double compute_edge_slope(const HeightStatistics *statistics)
{
  double energies[BIN_COUNT] = {};
  for (int bin = 1; bin < BIN_COUNT; bin++)
    energies[bin] =
        energies[bin - 1] + (statistics->slope_counts[bin]
                                 ? statistics->slope_counts[bin] * pow(get_bin_slope(bin), 2)
                                 : 0);
  int bin = 1;
  while (energies[bin] < energies[BIN_COUNT - 1] / 2)
    bin++;
  return get_bin_slope(bin);
}

static double compute_mean_tilt(const HeightStatistics *statistics, double gain)
{
  double sum = 0;
  for (int bin = 1; bin < BIN_COUNT; bin++)
    if (statistics->slope_counts[bin])
      sum += statistics->slope_counts[bin] * atan(gain * get_bin_slope(bin));
  return sum / statistics->count;
}

/* The pixels per unit of height that give MEAN_TILT, or less if the edges would saturate. */
static double find_gain(const HeightStatistics *statistics)
{
  double low = 0, high = MAX_EDGE_SLOPE / compute_edge_slope(statistics);
  for (int i = 0; i < 24; i++) {
    const double middle = (low + high) / 2;
    *(compute_mean_tilt(statistics, middle) < MEAN_TILT ? &low : &high) = middle;
  }
  return high;
}

/* The power of the heights over that of their grain or quantization. It is about 1 or less on a
 * flat image with noise. */
static double compute_signal_to_noise_ratio(const HeightStatistics *statistics)
{
  const double variance =
      statistics->squared_sum / statistics->count - pow(statistics->sum / statistics->count, 2);
  return variance / fmax(statistics->squared_residual_sum / statistics->count,
                         pow(statistics->min_step / 2, 2));
}

static bool has_slopes(const HeightStatistics *statistics)
{
  return statistics->count > statistics->slope_counts[0];
}

/* Multiplies `strength` by the factor that restores the tilt after denoise and the equalizer.
 * Deband keeps the mean slope, and the bevel does not depend on the strength. */
static NfhStatus compensate_filters(const NfhHeightSource *heights, NfhSettings filters,
                                    double *strength)
{
  filters.deband = false;
  filters.bevel = 0;
  const NfhBands bands = nfh_bands_make(&filters, 1);
  if (filters.denoise == 0 && nfh_bands_are_identity(&bands))
    return NFH_OK;

  const double tile_size = TILE_SIZE + 2 * nfh_height_pipeline_get_halo(&filters);
  const int tile_count = (int)ceil(FILTERED_PIXEL_BUDGET / (tile_size * tile_size));
  const NfhSettings no_filters = nfh_settings_make_default();
  HeightStatistics raw, filtered;
  NfhStatus status = sample_heights(heights, &no_filters, tile_count, &raw);
  if (status == NFH_OK)
    status = sample_heights(heights, &filters, tile_count, &filtered);
  if (status == NFH_OK && has_slopes(&raw) && has_slopes(&filtered))
    *strength *= fmin(find_gain(&filtered) / find_gain(&raw), MAX_FILTER_COMPENSATION);
  return status;
}

NfhStatus nfh_estimate_strength(const NfhImage *source, const NfhSettings *settings,
                                double meters_per_pixel, const NfhExecutor *executor,
                                NfhStrengthEstimate *estimate)
{
  const NfhHeightSource heights = nfh_height_source_make(source, settings, nfh_isa_detect());
  const NfhSettings no_filters = nfh_settings_make_default();
  HeightStatistics statistics;
  NfhStatus status = nfh_rect_is_empty(nfh_image_get_bounds(source))
                         ? NFH_INVALID_SIZE
                         : sample_heights(&heights, &no_filters, MAX_TILE_COUNT, &statistics);
  if (status != NFH_OK)
    return status;

  const bool is_float = !nfh_sample_type_is_integer(source->format.sample_type) &&
                        settings->source < NFH_SOURCE_ALPHA;
  estimate->is_in_meters =
      settings->source == NFH_SOURCE_TERRARIUM || settings->source == NFH_SOURCE_TERRAIN_RGB ||
      (is_float &&
       (meters_per_pixel > 0 || fmaxf(statistics.max, -statistics.min) > MAX_UNITLESS_HEIGHT));

  const NfhSetting *setting = nfh_get_setting(NFH_SETTING_STRENGTH);
  const int width = nfh_get_cell_rect(settings, source->width, source->height, 0, 0).width;
  double strength = setting->default_value;
  if (estimate->is_in_meters && meters_per_pixel > 0) {
    strength = 1 / meters_per_pixel;
  } else if (has_slopes(&statistics)) {
    /* Only relief that stands out from its noise is amplified beyond the default. */
    const double limit = fmin(strength * compute_signal_to_noise_ratio(&statistics),
                              nfh_max(source->width, source->height));
    strength = fmin(find_gain(&statistics) * heights.levels.extent, fmax(strength, limit));
    status = compensate_filters(&heights, *settings, &strength);
  }
  estimate->strength =
      fmin(settings->strength_unit == NFH_UNIT_PERCENT ? 100 * strength / width : strength,
           setting->max);
  return status;
}
