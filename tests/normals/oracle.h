/* The filter without preprocessing, per pixel in double precision. It shares no code with the core.
 */
#pragma once

#include "test-image.h"

/* `settings->edges` is not auto. */
void nfh_compute_expected_pixel(const TestImage *source, const NfhSettings *settings, int x, int y,
                                double rgba[4]);
