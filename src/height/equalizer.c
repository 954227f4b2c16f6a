#include "height/equalizer.h"

#include "raster/cached-source.h"

#include <math.h>

static constexpr double LARGE_SIGMA_RATIO = 8;

/* Below this sigma, the variance of a sampled Gaussian is less than sigma squared. */
static constexpr double MIN_ACCURATE_SIGMA = 0.55;

/* A preview approximates a wider blur that was then downsampled, so its variance must be exact.
 * Returns the sigma whose three central taps have the variance `sigma` squared. */
static double correct_small_sigma(double sigma)
{
  if (sigma >= MIN_ACCURATE_SIGMA || sigma * sigma == 0)
    return sigma;
  return sqrt(-0.5 / log(sigma * sigma / (2 - 2 * sigma * sigma)));
}

NfhBands nfh_bands_make(const NfhSettings *settings, double scale)
{
  /* Two successive blurs equal one with the sum of their variances. */
  NfhBands bands = {{settings->smooth, hypot(settings->smooth, settings->detail_size),
                     hypot(settings->smooth, LARGE_SIGMA_RATIO * settings->detail_size)},
                    {(float)settings->detail_fine, (float)settings->detail_medium,
                     (float)settings->detail_large}};

  for (int i = 0; i < NFH_BAND_COUNT; i++)
    if (bands.gains[i] == (i > 0 ? bands.gains[i - 1] : 0))
      bands.sigmas[i] = 0;
    else if (scale < 1)
      bands.sigmas[i] = correct_small_sigma(bands.sigmas[i]);
  return bands;
}

bool nfh_bands_are_identity(const NfhBands *bands)
{
  for (int i = 0; i < NFH_BAND_COUNT; i++)
    if (bands->sigmas[i] > 0 || bands->gains[i] != 1)
      return false;
  return true;
}

static bool fill_equalized(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const NfhEqualizer *equalizer = (const NfhEqualizer *)field;
  NfhPlane heights, storage, planes[NFH_BAND_COUNT] = {};
  const NfhPlane *blurs[NFH_BAND_COUNT];
  bool ok = nfh_plane_source_view(equalizer->source, destination->rect, &heights, &storage);

  for (int i = 0; ok && i < NFH_BAND_COUNT; i++) {
    blurs[i] = i > 0 ? blurs[i - 1] : &heights;
    if (equalizer->bands.sigmas[i] > 0) {
      ok = nfh_plane_source_read(&equalizer->blurs[i].field, destination->rect, &planes[i]);
      blurs[i] = &planes[i];
    }
  }
  if (ok)
    nfh_equalizer_kernels(equalizer->isa)->mix_bands(equalizer, &heights, blurs, destination);
  nfh_plane_free(&storage);
  for (int i = 0; i < NFH_BAND_COUNT; i++)
    nfh_plane_free(&planes[i]);
  return ok;
}

bool nfh_equalizer_init(NfhEqualizer *equalizer, const NfhPlaneSource *source,
                        const NfhPlaneSource *const blur_sources[NFH_BAND_COUNT],
                        NfhValueRange levels, const NfhBands *bands, const NfhImageDomain *domain,
                        NfhRect area)
{
  *equalizer = (NfhEqualizer){.field = {fill_equalized},
                              .source = source,
                              .bands = *bands,
                              .mid_level = (float)(levels.min + levels.extent / 2),
                              .isa = domain->isa};
  for (int i = 0; i < NFH_BAND_COUNT; i++)
    if (bands->sigmas[i] > 0 &&
        !nfh_gaussian_init(&equalizer->blurs[i], blur_sources[i], domain, bands->sigmas[i], area))
      return false;
  return true;
}

void nfh_equalizer_clear(NfhEqualizer *equalizer)
{
  for (int i = 0; i < NFH_BAND_COUNT; i++)
    nfh_gaussian_clear(&equalizer->blurs[i]);
}
