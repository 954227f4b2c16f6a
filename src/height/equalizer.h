/* Smoothing and the three detail bands: a weighted sum of up to three blurs of one source. */
#pragma once

#include "raster/gaussian.h"

constexpr int NFH_BAND_COUNT = 3;

/* From fine to large. A band is its own blur minus the next band's. */
typedef struct {
  double sigmas[NFH_BAND_COUNT]; /* 0 where the blur cancels out, or is not requested */
  float gains[NFH_BAND_COUNT];
} NfhBands;

NfhBands nfh_bands_make(const NfhSettings *settings, double scale);
bool nfh_bands_are_identity(const NfhBands *bands);

typedef struct {
  NfhPlaneSource field;
  const NfhPlaneSource *source;
  NfhBands bands;
  NfhGaussian blurs[NFH_BAND_COUNT];
  float mid_level; /* the level about which the large band is scaled */
  NfhIsa isa;
} NfhEqualizer;

/* equalizer->field is defined on `area`, and is invalid where `source` is. Band i blurs
 * blur_sources[i]: `source`, or a cheaper source that is equivalent at that sigma. Returns false if
 * an allocation fails; clear the equalizer in either case. */
[[nodiscard]] bool nfh_equalizer_init(NfhEqualizer *equalizer, const NfhPlaneSource *source,
                                      const NfhPlaneSource *const blur_sources[NFH_BAND_COUNT],
                                      NfhValueRange levels, const NfhBands *bands,
                                      const NfhImageDomain *domain, NfhRect area);
void nfh_equalizer_clear(NfhEqualizer *equalizer);

typedef struct {
  /* Sets `destination` to the weighted sum, or to NaN where `heights` is NaN. */
  void (*mix_bands)(const NfhEqualizer *equalizer, const NfhPlane *heights,
                    const NfhPlane *const blurs[NFH_BAND_COUNT], const NfhPlane *destination);
} NfhEqualizerKernels;

NFH_DECLARE_KERNELS(NfhEqualizerKernels, nfh_equalizer_kernels)
