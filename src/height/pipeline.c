#include "height/pipeline.h"

#include "height/deband/deband.h"
#include "height/denoise/denoise.h"

#include <math.h>

/* A wider blur removes banding and noise by itself. It reads the raw heights, so that its halo need
 * not be debanded and denoised. */
static constexpr double MAX_RESTORED_SIGMA = 24;

static constexpr int HALOS_PER_BLOCK = 4;
static constexpr int HALOS_PER_STORED_BLOCK = 16; /* with deband, denoise or a bevel */
static constexpr int MAX_BLOCK_SIZE = 1024;

/* Restoration is deband and denoise. */
static bool has_restoration(const NfhSettings *settings)
{
  return settings->deband || settings->denoise > 0;
}

static bool reads_restored_heights(double sigma, double scale)
{
  return sigma <= MAX_RESTORED_SIGMA * scale;
}

static bool has_height_outline(const NfhSettings *settings)
{
  return nfh_bevel_is_enabled(settings) && settings->bevel_outline == NFH_BEVEL_OUTLINE_HEIGHT;
}

int nfh_height_pipeline_get_halo(const NfhSettings *settings)
{
  const int restoration_halo =
      (settings->deband ? nfh_deband_get_halo() : 0) + nfh_denoise_get_halo(settings->denoise);
  /* The sigmas of a preview are never smaller than those at full scale. */
  const NfhBands bands = nfh_bands_make(settings, 0);
  int halo = 0;
  for (int i = 0; i < NFH_BAND_COUNT; i++)
    halo = nfh_max(halo, nfh_gaussian_get_halo(bands.sigmas[i]) +
                             (reads_restored_heights(bands.sigmas[i], 1) ? restoration_halo : 0));

  const int bevel_halo = nfh_bevel_is_enabled(settings) ? nfh_bevel_get_halo(settings) : 0;
  return has_height_outline(settings) ? halo + bevel_halo : nfh_max(halo, bevel_halo);
}

/* Every block reads its halo again. The restored heights and the distance field are stored for the
 * whole block, which limits its size. A small image is still divided, for the other threads. */
NfhRect nfh_height_pipeline_get_block_size(const NfhSettings *settings, const NfhImage *image)
{
  NfhSettings without_deband = *settings;
  without_deband.deband = false;
  const int halo = nfh_height_pipeline_get_halo(&without_deband);
  const bool is_stored = has_restoration(settings) || nfh_bevel_is_enabled(settings);
  int size = HALOS_PER_BLOCK * halo;
  if (is_stored)
    size = nfh_max(size, nfh_min(nfh_max(HALOS_PER_STORED_BLOCK * halo, 512),
                                 nfh_max(image->width, image->height) / 3));
  const int max_width = (is_stored ? 1 : 2) * MAX_BLOCK_SIZE;
  return (NfhRect){0, 0, nfh_min(size, max_width), nfh_min(size, MAX_BLOCK_SIZE)};
}

double nfh_height_pipeline_get_height_range(const NfhSettings *settings, int width)
{
  return nfh_settings_get_strength_in_pixels(settings, width) +
         (nfh_bevel_is_enabled(settings) ? fabs(settings->bevel_height) : 0);
}

/* The inputs of a pipeline. As a source, it runs the stages before the bevel for each request. */
typedef struct {
  NfhPlaneSource field;
  const NfhSettings *settings;
  const NfhHeightSource *heights;
  NfhImageDomain domain;
} Inputs;

static bool add_cache(NfhHeightPipeline *pipeline, const NfhPlaneSource *source,
                      const NfhImageDomain *domain, NfhRect region)
{
  const bool ok = nfh_cached_source_init(&pipeline->cache, source, domain, region);
  pipeline->field = pipeline->cache.field;
  return ok;
}

/* Each stage's output is padded again: reflecting the raw heights would reflect their errors. */
static bool add_restoration(NfhHeightPipeline *pipeline, const Inputs *inputs,
                            const NfhBands *bands, NfhRect area)
{
  const NfhImageDomain *domain = &inputs->domain;
  /* With a wide `smooth`, the unblurred heights only mark the invalid pixels. */
  if (!has_restoration(inputs->settings) ||
      !reads_restored_heights(bands->sigmas[0], domain->scale))
    return true;
  int halo = 0;
  for (int i = 0; i < NFH_BAND_COUNT; i++)
    if (reads_restored_heights(bands->sigmas[i], domain->scale))
      halo = nfh_max(halo, nfh_gaussian_get_halo(bands->sigmas[i]));

  const NfhDebandSource deband = nfh_deband_source_make(inputs->heights, domain);
  const NfhPlaneSource *debanded =
      inputs->settings->deband ? &deband.field : &inputs->heights->field;
  const NfhPaddedSource padded = nfh_domain_pad_source(domain, debanded);
  const NfhDenoiseSource denoise =
      nfh_denoise_source_make(&padded.field, inputs->settings->denoise, domain);
  return add_cache(pipeline, inputs->settings->denoise > 0 ? &denoise.field : debanded, domain,
                   nfh_rect_inflate(area, halo));
}

static bool add_equalizer(NfhHeightPipeline *pipeline, const NfhBands *bands,
                          const NfhImageDomain *domain, NfhRect area)
{
  if (nfh_bands_are_identity(bands))
    return true;
  const NfhPlaneSource *source = pipeline->field;
  const NfhPlaneSource *blur_sources[NFH_BAND_COUNT];
  for (int i = 0; i < NFH_BAND_COUNT; i++)
    blur_sources[i] =
        reads_restored_heights(bands->sigmas[i], domain->scale) ? source : &pipeline->raw.field;
  pipeline->field = &pipeline->equalizer.field;
  return nfh_equalizer_init(&pipeline->equalizer, source, blur_sources, pipeline->levels, bands,
                            domain, area);
}

static void init_raw_heights(NfhHeightPipeline *pipeline, const Inputs *inputs)
{
  const NfhValueRange levels = inputs->heights->levels;
  *pipeline =
      (NfhHeightPipeline){.field = &pipeline->raw.field,
                          .levels = levels,
                          .pixels_per_unit = nfh_settings_get_strength_in_pixels(
                                                 inputs->settings, inputs->domain.width) /
                                             levels.extent,
                          .raw = nfh_domain_pad_source(&inputs->domain, &inputs->heights->field)};
}

static bool add_filters(NfhHeightPipeline *pipeline, const Inputs *inputs, NfhRect area)
{
  const NfhBands bands = nfh_bands_make(inputs->settings, inputs->domain.scale);
  return add_restoration(pipeline, inputs, &bands, area) &&
         add_equalizer(pipeline, &bands, &inputs->domain, area);
}

static bool fill_filtered(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const Inputs *inputs = (const Inputs *)field;
  NfhHeightPipeline pipeline;
  init_raw_heights(&pipeline, inputs);
  const bool ok = add_filters(&pipeline, inputs, destination->rect) &&
                  pipeline.field->fill(pipeline.field, destination);
  nfh_height_pipeline_clear(&pipeline);
  return ok;
}

/* The bevel's output is in pixels, which is well defined even at a `strength` of 0. */
static bool add_bevel(NfhHeightPipeline *pipeline, const Inputs *inputs, NfhRect area)
{
  const NfhBevelInput heights = {pipeline->field, pipeline->levels, pipeline->pixels_per_unit};
  pipeline->field = &pipeline->bevel.field;
  pipeline->levels = (NfhValueRange){
      heights.levels.min * heights.pixels_per_unit + fmin(inputs->settings->bevel_height, 0),
      nfh_height_pipeline_get_height_range(inputs->settings, inputs->domain.width)};
  pipeline->pixels_per_unit = 1;
  return nfh_bevel_init(&pipeline->bevel, heights, inputs->heights->image, inputs->settings,
                        &inputs->domain, area);
}

bool nfh_height_pipeline_init(NfhHeightPipeline *pipeline, const NfhSettings *settings,
                              double scale, const NfhHeightSource *heights, NfhEdgeMode edges,
                              NfhRect area)
{
  const NfhPaddedSource padded =
      nfh_padded_source_make(nullptr, heights->image->width, heights->image->height, edges);
  const Inputs inputs = {
      {fill_filtered},
      settings,
      heights,
      {padded.width, padded.height, padded.border_x, padded.border_y, scale, heights->isa}};
  init_raw_heights(pipeline, &inputs);

  /* An outline needs the filtered heights in the bevel's halo, which may wrap around the image. */
  const bool ok = has_height_outline(settings)
                      ? add_cache(pipeline, &inputs.field, &inputs.domain,
                                  nfh_rect_inflate(area, nfh_bevel_get_halo(settings)))
                      : add_filters(pipeline, &inputs, area);
  return ok && (!nfh_bevel_is_enabled(settings) || add_bevel(pipeline, &inputs, area));
}

void nfh_height_pipeline_clear(NfhHeightPipeline *pipeline)
{
  nfh_bevel_clear(&pipeline->bevel);
  nfh_equalizer_clear(&pipeline->equalizer);
  nfh_cached_source_clear(&pipeline->cache);
}
