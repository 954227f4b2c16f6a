#include "height/deband/deband.h"

#include "base/blocks.h"
#include "height/deband/multiscale-fit.h"
#include "height/deband/quadratic-fit.h"

#include <math.h>

/* The levels are read in tiles that stay in the cache while they are copied and scaled. */
static constexpr int TILE_WIDTH = 1024;
static constexpr int TILE_HEIGHT = 64;

/* The size of one quantization level, in the units of `heights`. With channel weights of mixed
 * signs, the channels' errors add up to more than the weights' sum. */
static double get_level_size(const NfhHeightSource *heights)
{
  const double level_size = heights->levels.extent / 255;
  if (heights->source != NFH_SOURCE_WEIGHTS)
    return level_size;
  const float *weights = heights->weights;
  const double norm = nfh_format_is_gray(heights->image->format)
                          ? 0
                          : hypotf(hypotf(weights[0], weights[1]), weights[2]);
  return level_size * fmaxf((float)norm, fabsf(weights[0] + weights[1] + weights[2]));
}

static bool is_packed_height(NfhHeightChannel source)
{
  return source == NFH_SOURCE_RGB24 || source == NFH_SOURCE_TERRARIUM ||
         source == NFH_SOURCE_TERRAIN_RGB;
}

/* Invalidates each pixel of a high bit depth image that is not on an 8-bit level, so that no patch
 * covers it. The pixels of a preview are means, which cannot be tested. */
static bool mask_unquantized_pixels(const NfhDebandSource *deband, const NfhPlane *levels)
{
  const NfhHeightSource *heights = deband->heights;
  const NfhSampleType sample_type = heights->image->format.sample_type;
  if (sample_type == NFH_SAMPLE_U8 || deband->domain.scale < 1)
    return true;

  const bool is_mixed = heights->source == NFH_SOURCE_LUMINANCE ||
                        heights->source == NFH_SOURCE_AVERAGE ||
                        heights->source == NFH_SOURCE_WEIGHTS;
  NfhHeightSource channel = nfh_channel_source_make(
      heights->image, is_mixed ? NFH_SOURCE_GREEN : heights->source, heights->isa);
  channel.ignores_alpha = heights->ignores_alpha;
  const float levels_per_unit = (float)(255 / channel.levels.extent);
  const float tolerance = sample_type == NFH_SAMPLE_HALF ? 0.07f : 0.01f;

  const NfhPaddedSource padded = nfh_domain_pad_source(&deband->domain, &channel.field);
  NfhPlane samples;
  const bool ok = nfh_plane_source_read(&padded.field, levels->rect, &samples);
  for (int y = 0; ok && y < levels->rect.height; y++)
    for (int x = 0; x < levels->rect.width; x++) {
      const float sample = samples.values[y * samples.stride + x] * levels_per_unit;
      float *level = levels->values + y * levels->stride + x;
      *level = fabsf(sample - (sample + NFH_ROUNDING_BIAS - NFH_ROUNDING_BIAS)) <= tolerance
                   ? *level
                   : NAN;
    }
  nfh_plane_free(&samples);
  return ok;
}

/* Sets `levels`, and the part of `heights` that it covers. */
static bool read_levels(const NfhDebandSource *deband, float levels_per_unit,
                        const NfhPlane *levels, const NfhPlane *heights)
{
  const NfhPaddedSource padded = nfh_domain_pad_source(&deband->domain, &deband->heights->field);
  if (!padded.field.fill(&padded.field, levels))
    return false;
  const NfhRect rect = levels->rect, overlap = nfh_rect_intersect(rect, heights->rect);
  if (!nfh_rect_is_empty(overlap)) {
    const NfhPlane destination = nfh_plane_crop(heights, overlap);
    nfh_plane_copy(levels, &destination);
  }
  for (int y = 0; y < rect.height; y++)
    for (int x = 0; x < rect.width; x++)
      levels->values[y * levels->stride + x] *= levels_per_unit;
  return mask_unquantized_pixels(deband, levels);
}

static bool fill_debanded(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const NfhDebandSource *deband = (const NfhDebandSource *)field;
  const double level_size = get_level_size(deband->heights);
  if (is_packed_height(deband->heights->source) || level_size == 0)
    return deband->heights->field.fill(&deband->heights->field, destination);

  const NfhRect rect = nfh_multiscale_fit_get_input(&deband->domain, destination->rect);
  NfhPlane levels;
  bool ok = nfh_plane_allocate(&levels, rect);
  for (NfhRect tile = {}; ok && nfh_get_next_tile(rect, TILE_WIDTH, TILE_HEIGHT, &tile);) {
    const NfhPlane view = nfh_plane_crop(&levels, tile);
    ok = read_levels(deband, (float)(1 / level_size), &view, destination);
  }
  ok = ok && nfh_multiscale_fit_correct_heights(&deband->domain, &levels, level_size, destination);
  nfh_plane_free(&levels);
  return ok;
}

int nfh_deband_get_halo(void)
{
  return nfh_multiscale_fit_get_halo();
}

NfhDebandSource nfh_deband_source_make(const NfhHeightSource *heights, const NfhImageDomain *domain)
{
  return (NfhDebandSource){{fill_debanded}, heights, *domain};
}
