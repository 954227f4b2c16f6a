/* Estimates `strength` from the source, for `auto-strength`. */
#pragma once

#include "base/executor.h"
#include "base/image.h"
#include "base/status.h"
#include "settings/settings.h"

typedef struct {
  double strength;   /* in settings->strength_unit, and within the setting's range */
  bool is_in_meters; /* the heights are elevations, so the strength depends on the pixel scale */
} NfhStrengthEstimate;

/* Aims at a mean tilt of about 12 degrees, from a bounded sample of the heights that `settings`
 * select and filter. Heights in meters get their true slope if `meters_per_pixel` is positive; 0
 * means unknown. A flat source gets the default strength. */
[[nodiscard]] NfhStatus nfh_estimate_strength(const NfhImage *source, const NfhSettings *settings,
                                              double meters_per_pixel, const NfhExecutor *executor,
                                              NfhStrengthEstimate *estimate);
