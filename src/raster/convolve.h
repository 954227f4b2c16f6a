/* The inner loops of a blur. They sum differences from one of the inputs, so a constant input gives
 * exactly that constant. */
#pragma once

#include "base/plane.h"
#include "simd/isa.h"

/* results[x] is the sum of taps[i] * values[x + i * stride]. The taps sum to 1. */
typedef struct {
  const float *values;
  const float *weights; /* laid out like `values` */
  ptrdiff_t stride;
  const float *taps;
  int tap_count;
  float *results;
  float *result_weights; /* the total weight of each window; may be nullptr */
  int width;
} NfhConvolutionRow;

typedef struct {
  bool (*has_nan)(const NfhPlane *plane);
  /* Sets `weights` to 0 at NaN and 1 elsewhere, and `values` to `source` with a substitute for NaN.
   * Neither is cropped, and `values` may be `source`. */
  void (*extract_weights)(const NfhPlane *source, const NfhPlane *values, const NfhPlane *weights);
  /* Ignores the weights. */
  void (*convolve)(const NfhConvolutionRow *row);
  /* Divides by the total weight. Where that is 0, the result is NaN if `result_weights` is nullptr,
   * and otherwise what extract_weights() gives for NaN. */
  void (*convolve_normalized)(const NfhConvolutionRow *row);
  /* `destination` is not cropped, and has the transposed rectangle of `source`. */
  void (*transpose)(const NfhPlane *source, const NfhPlane *destination);
} NfhConvolutionKernels;

NFH_DECLARE_KERNELS(NfhConvolutionKernels, nfh_convolution_kernels)
