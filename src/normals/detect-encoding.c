#include "normals/detect.h"

#include "normals/tile-sampler.h"

#include <math.h>

static constexpr int SUFFICIENT_PIXEL_COUNT = 1024;
/* Coprime with the sizes of compression blocks and grids. */
static constexpr int PIXEL_STEP = 5;
static constexpr float MAX_FLAT_SQUARED_TILT = 2e-4f;

/* Each channel is read as -1..1. */
typedef struct {
  double pixel_count; /* of valid pixels, over which all but `black_count` are taken */
  double black_count, gray_count, no_blue_count, extreme_red_count, translucent_count;
  double upward_count, tilted_count, in_disc_count;
  double unit_count, unit_full_z_count, length_outlier_count;
  double low_blue_count; /* of vectors that are shorter than filtering and compression explain */
  double red_sum, green_sum, blue_sum, alpha_sum;
  double squared_tilt_sum, red_green_sum;
  /* The squared differences to the next pixels: of red in x and green in y, and the other two. */
  double divergence_energy, curl_energy;
  double length_error_sum, full_z_length_error_sum;
} PixelStatistics;

typedef struct {
  PixelStatistics visible, transparent;
  bool ignores_alpha; /* all pixels count as visible */
} ImageStatistics;

static void accumulate_pixel(PixelStatistics *statistics, float r, float g, float b, float a)
{
  const float squared_tilt = r * r + g * g, full_z = (b + 1) / 2;
  const float error = fabsf(sqrtf(squared_tilt + b * b) - 1);
  const float full_z_error = fabsf(sqrtf(squared_tilt + full_z * full_z) - 1);
  statistics->pixel_count++;
  statistics->gray_count += fabsf(r - g) + fabsf(g - b) < 0.05f;
  statistics->no_blue_count += b < -0.8f;
  statistics->extreme_red_count += fabsf(r) > 0.95f;
  statistics->translucent_count += a < 1;
  statistics->upward_count += b > -0.1f;
  statistics->tilted_count += squared_tilt > MAX_FLAT_SQUARED_TILT;
  statistics->in_disc_count += squared_tilt < 1.2f;
  statistics->unit_count += error < 0.03f && b > -0.1f;
  statistics->unit_full_z_count += full_z_error < 0.03f;
  statistics->length_outlier_count += error > 0.1f;
  statistics->red_sum += r;
  statistics->green_sum += g;
  statistics->blue_sum += b;
  statistics->alpha_sum += a;
  statistics->red_green_sum += r * g;
  statistics->squared_tilt_sum += squared_tilt;
  statistics->length_error_sum += error;
  statistics->full_z_length_error_sum += full_z_error;
}

static float square(float value)
{
  return value * value;
}

static void accumulate_differences(PixelStatistics *statistics, const float *r, const float *g,
                                   float b, ptrdiff_t stride)
{
  const float divergence_energy = square(r[1] - *r) + square(g[stride] - *g);
  const float curl_energy = square(r[stride] - *r) + square(g[1] - *g);
  statistics->divergence_energy += divergence_energy;
  statistics->curl_energy += curl_energy;
  /* Filtering shortens vectors mainly where they vary. In resized and compressed real maps, at most
   * 0.2% are this short. */
  const float squared_length = square(*r) + square(*g) + square(b > 0 ? b : 0);
  statistics->low_blue_count +=
      squared_length < 0.3f || squared_length < 0.6f - 100 * (divergence_energy + curl_energy);
}

static bool accumulate_tile(const NfhNormalPlanes *tile, void *context)
{
  ImageStatistics *image = context;
  const NfhRect rect = nfh_normals_get_rect(tile);
  const NfhPlane *planes = tile->planes;
  const int step = rect.width * rect.height > SUFFICIENT_PIXEL_COUNT ? PIXEL_STEP : 1;

  for (int y = 0; y < rect.height; y++)
    for (int x = 2 * y % step; x < rect.width; x += step) {
      const ptrdiff_t i = y * planes->stride + x;
      const float opacity = planes[NFH_OPACITY].values[i];
      PixelStatistics *statistics =
          opacity > 0 || image->ignores_alpha ? &image->visible : &image->transparent;
      const float *r = planes[NFH_X].values + i, *g = planes[NFH_Y].values + i;
      if (isnan(*r)) {
        statistics->black_count += planes[NFH_Z].values[i] == -1;
        continue;
      }
      accumulate_pixel(statistics, *r, *g, planes[NFH_Z].values[i], 2 * opacity - 1);
      if (x + 1 < rect.width && y + 1 < rect.height && !isnan(r[1] + r[planes->stride]))
        accumulate_differences(statistics, r, g, planes[NFH_Z].values[i], planes->stride);
    }
  return image->visible.pixel_count >= SUFFICIENT_PIXEL_COUNT;
}

static bool is_dominant(const PixelStatistics *statistics, double count)
{
  return count >= 0.9 * statistics->pixel_count;
}

/* The tilts of a surface cancel out; the colors of a photo seldom do. */
static bool is_centered(const PixelStatistics *statistics, double x_sum)
{
  return hypot(x_sum, statistics->green_sum) < 0.3 * statistics->pixel_count;
}

static double compute_tilt_variance(const PixelStatistics *statistics)
{
  const double count = fmax(statistics->pixel_count, 1);
  return statistics->squared_tilt_sum / count -
         pow(hypot(statistics->red_sum, statistics->green_sum) / count, 2);
}

/* Red and green of a photo follow its brightness together; X and Y of most surfaces do not. */
static bool has_independent_tilts(const PixelStatistics *statistics)
{
  const double count = statistics->pixel_count;
  const double covariance =
      (statistics->red_green_sum - statistics->red_sum * statistics->green_sum / count) / count;
  return 2 * fabs(covariance) < 0.6 * compute_tilt_variance(statistics);
}

/* Painting, scaling and compression change the lengths, and one tilted face shifts the mean, so an
 * image is rejected only if it fails on both. */
static bool matches_packing(const PixelStatistics *statistics, NfhPacking packing)
{
  const double count = statistics->pixel_count;
  /* Some DXT5nm files repeat Y in all three colors. */
  if (packing == NFH_PACKING_DXT5NM)
    return statistics->alpha_sum < 0.99 * count;
  if (is_dominant(statistics, statistics->gray_count))
    return false;
  if (packing == NFH_PACKING_XY)
    return is_dominant(statistics, statistics->in_disc_count);
  if (packing == NFH_PACKING_FULL_Z)
    return is_dominant(statistics, statistics->unit_full_z_count) ||
           is_centered(statistics, statistics->red_sum);
  return is_dominant(statistics, statistics->unit_count) ||
         (statistics->upward_count >= 0.7 * count && statistics->blue_sum > 0.08 * count &&
          statistics->length_error_sum < 0.4 * count &&
          hypot(statistics->red_sum, statistics->green_sum) < 0.6 * statistics->blue_sum);
}

static NfhPacking select_packing(const PixelStatistics *statistics)
{
  if (is_dominant(statistics, statistics->extreme_red_count) &&
      is_dominant(statistics, fabs(statistics->red_sum)) &&
      is_centered(statistics, statistics->alpha_sum))
    return NFH_PACKING_DXT5NM;
  if (is_dominant(statistics, statistics->no_blue_count))
    return is_centered(statistics, statistics->red_sum) ? NFH_PACKING_XY : NFH_PACKING_XYZ;
  /* Read as full-z, a blurred standard map is closer to unit length too, but only by a half. */
  return is_dominant(statistics, statistics->unit_full_z_count) &&
                 statistics->length_error_sum > 4 * statistics->full_z_length_error_sum
             ? NFH_PACKING_FULL_Z
             : NFH_PACKING_XYZ;
}

/* Blue is data, not Z, if the vectors are not of unit length and the gradients have less curl
 * without it. The margin allows for compression, which changes lengths a little. If the curl is
 * undetermined, as on a flat map or on grooves, the lengths alone decide. */
static bool detect_blue_data(NfhNormalMap *map, const PixelStatistics *statistics)
{
  const double count = statistics->pixel_count;
  if (statistics->length_outlier_count <= 0.01 * count ||
      !matches_packing(statistics, NFH_PACKING_XY) || !is_centered(statistics, statistics->red_sum))
    return true;

  NfhNormalMap without_blue = *map;
  nfh_normal_map_set_packing(&without_blue, NFH_SOURCE_PACKING_LABPBR);
  NfhCurlAnalysis xy = {}, xyz = {};
  if (has_independent_tilts(statistics) &&
      (!nfh_analyze_curl(&without_blue, false, &xy) || !nfh_analyze_curl(map, false, &xyz)))
    return false;
  const double max_ratio = statistics->length_error_sum > 0.15 * count ? 1.05 : 0.75;
  const bool has_less_curl = xy.residual < max_ratio * xyz.residual;
  const bool has_low_blue = statistics->low_blue_count > 0.01 * count &&
                            statistics->upward_count >= 0.7 * count &&
                            hypot(statistics->red_sum, statistics->green_sum) < 0.05 * count &&
                            (statistics->tilted_count == 0 || has_independent_tilts(statistics));
  if (xy.estimate.confidence > 0.5 ? has_less_curl : has_low_blue)
    *map = without_blue;
  return true;
}

/* Whether the transparent pixels have relief that is not noise, nor much fainter than the rest. */
static bool has_relief_under_transparency(const ImageStatistics *image)
{
  const PixelStatistics *transparent = &image->transparent;
  return transparent->pixel_count >= fmax(32, transparent->black_count) &&
         transparent->curl_energy < 0.8 * transparent->squared_tilt_sum &&
         compute_tilt_variance(transparent) >
             MAX_FLAT_SQUARED_TILT + 0.1 * compute_tilt_variance(&image->visible);
}

/* Alpha is data if it is translucent nearly everywhere, if it is the map's height, or if the colors
 * under its zeros describe a surface. Those of a sprite are flat, black, arbitrary or copied from
 * its outline. */
static bool detect_alpha_data(NfhNormalMap *map, const ImageStatistics *image)
{
  const PixelStatistics *visible = &image->visible, *transparent = &image->transparent;
  const double transparent_count = transparent->pixel_count + transparent->black_count;

  map->ignores_alpha = visible->translucent_count > 0.5 * visible->pixel_count &&
                       visible->translucent_count > 50 * transparent_count;
  if (map->ignores_alpha || !matches_packing(transparent, map->packing))
    return true;
  if (!nfh_detect_height_in_alpha(map, &map->ignores_alpha))
    return false;
  if (map->ignores_alpha || transparent->tilted_count == 0)
    return true;

  NfhCurlAnalysis curl;
  if (!nfh_analyze_curl(map, true, &curl))
    return false;
  map->ignores_alpha = curl.estimate.confidence > 0;
  if (map->ignores_alpha || !has_relief_under_transparency(image))
    return true;

  /* Grooves along the axes have no curl under either convention. Nor is an undetermined curl
   * evidence of a sprite, if that of the visible pixels is undetermined too. */
  if (!nfh_analyze_curl(map, false, &curl))
    return false;
  map->ignores_alpha = transparent->curl_energy < 0.35 * transparent->divergence_energy ||
                       curl.estimate.confidence <= 0.5;
  return true;
}

static NfhStatus classify_pixels(NfhNormalMap *map, NfhSourcePacking packing,
                                 ImageStatistics *image)
{
  if (nfh_format_is_gray(map->image->format))
    return NFH_NOT_A_NORMAL_MAP;
  *image = (ImageStatistics){.ignores_alpha = map->ignores_alpha};
  const NfhNormalMap raw = {.image = map->image, .isa = map->isa, .ignores_alpha = true};
  if (!nfh_sample_tiles(&raw, 24, accumulate_tile, image))
    return NFH_OUT_OF_MEMORY;

  const PixelStatistics *visible = &image->visible;
  nfh_normal_map_set_packing(map, packing);
  if (visible->pixel_count == 0)
    return visible->black_count > 0 ? NFH_NOT_A_NORMAL_MAP : NFH_OK;
  if (packing == NFH_SOURCE_PACKING_AUTO) {
    map->packing = select_packing(visible);
    if (map->packing == NFH_PACKING_XYZ && !detect_blue_data(map, visible))
      return NFH_OUT_OF_MEMORY;
  }
  return matches_packing(visible, map->packing) ? NFH_OK : NFH_NOT_A_NORMAL_MAP;
}

NfhStatus nfh_detect_encoding(NfhNormalMap *map, NfhSourcePacking packing)
{
  ImageStatistics image;
  const NfhStatus status = classify_pixels(map, packing, &image);
  if (status != NFH_OK || map->ignores_alpha || map->packing == NFH_PACKING_DXT5NM)
    return status;
  return detect_alpha_data(map, &image) ? NFH_OK : NFH_OUT_OF_MEMORY;
}

/* A prefilter on short rows: whether most colors are predominantly blue, or have no blue. */
static bool has_normal_map_colors(const NfhNormalMap *map, bool *is_plausible)
{
  constexpr int ROW_COUNT = 12;
  constexpr int ROW_LENGTH = 16;
  const int width = map->image->width, length = nfh_min(ROW_LENGTH, width);
  int score = 0;
  for (int i = 0; i < ROW_COUNT && score > -3 * ROW_LENGTH; i++) {
    NfhRect rect = nfh_get_sample_position(i, width - length + 1, map->image->height);
    rect.width = length;
    [[gnu::cleanup(nfh_normals_free)]] NfhNormalPlanes row = {};
    if (!nfh_normals_decode_rect(map, rect, &row))
      return false;
    for (int x = 0; x < length; x++) {
      const float r = row.planes[NFH_X].values[x], g = row.planes[NFH_Y].values[x];
      const float b = row.planes[NFH_Z].values[x];
      if (!isnan(r))
        score += b > fmaxf((r + g) / 2 + 0.3f, -0.3f) || (b < -0.9f && g > -0.5f) ? 1 : -1;
    }
  }
  *is_plausible = score >= 0;
  return true;
}

bool nfh_is_certain_normal_map(const NfhImage *image, const NfhSettings *settings, NfhIsa isa,
                               bool *is_normal_map)
{
  *is_normal_map = false;
  NfhNormalMap map = {.image = image,
                      .isa = isa,
                      .ignores_alpha = settings->source_alpha == NFH_SOURCE_ALPHA_IGNORE};
  bool is_plausible = !nfh_format_is_gray(image->format) && settings->source <= NFH_SOURCE_VALUE;
  if (is_plausible && !has_normal_map_colors(&map, &is_plausible))
    return false;
  if (!is_plausible)
    return true;

  ImageStatistics statistics;
  const NfhStatus status = classify_pixels(&map, NFH_SOURCE_PACKING_AUTO, &statistics);
  const PixelStatistics *visible = &statistics.visible;
  if (status != NFH_OK || visible->tilted_count == 0 ||
      !is_centered(visible,
                   map.packing == NFH_PACKING_DXT5NM ? visible->alpha_sum : visible->red_sum) ||
      (map.packing == NFH_PACKING_XYZ && visible->length_error_sum > 0.15 * visible->pixel_count))
    return status != NFH_OUT_OF_MEMORY;

  /* Grooves along the axes and fine grain leave the curl undetermined, so they count if the colors
   * scatter independently around the flat normal. */
  const double count = visible->pixel_count;
  *is_normal_map = (map.packing == NFH_PACKING_XYZ || map.has_blue_data) &&
                   has_independent_tilts(visible) &&
                   hypot(visible->red_sum, visible->green_sum) < 0.02 * count &&
                   visible->squared_tilt_sum > 0.002 * count;
  NfhCurlAnalysis curl = {};
  if (!*is_normal_map && !nfh_analyze_curl(&map, false, &curl))
    return false;
  *is_normal_map |= curl.estimate.confidence > 0.5;
  return true;
}
