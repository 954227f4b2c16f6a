/* Fits the channel weights to pixels that the user marked as high and as low. */
#pragma once

#include "base/image.h"
#include "base/status.h"
#include "settings/settings.h"

/* Colors are raw RGB values, scaled so that white is 1. */
typedef struct {
  double values[3][3];
} NfhColorCovariance;

/* Zero-initialize it, then add each marked pixel. */
typedef struct {
  double sum[3];
  int count;
} NfhColorMean;

/* From a bounded sample of the image's valid pixels. */
[[nodiscard]] NfhStatus nfh_compute_color_covariance(const NfhImage *image,
                                                     NfhColorCovariance *covariance);

/* False if the colors are gray, but for rounding errors. */
bool nfh_covariance_has_chroma(const NfhColorCovariance *covariance);

/* Ignores a pixel that is outside the image, transparent or not finite. */
void nfh_color_mean_add_pixel(NfhColorMean *mean, const NfhImage *image, int x, int y);

/* Sets `source` to weights and `invert` to off, and fits the weights and `weight-offset` so that
 * `low` is 0 and `high` is 1, or as far from `low` as the weights' range allows. Returns false and
 * changes nothing if a mean is empty or the two are equal. */
bool nfh_fit_channel_weights(const NfhColorCovariance *covariance, const NfhColorMean *high,
                             const NfhColorMean *low, NfhSettings *settings);
