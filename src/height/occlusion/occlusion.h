/* Ambient occlusion and curvature of a height plane.
 *
 * `heights` covers `destination` and the halo, and is overwritten. `destination` is not a cropped
 * view, as its row padding is written. The functions return false if an allocation fails. */
#pragma once

#include "base/plane.h"
#include "height/occlusion/rays.h"
#include "simd/isa.h"

/* The fraction of a uniform sky's cosine-weighted light that the relief blocks: 0 on a plane of any
 * slope and at invalid pixels. */
bool nfh_compute_occlusion(const NfhPlane *heights, float pixels_per_unit, const NfhRays *rays,
                           NfhIsa isa, const NfhPlane *destination);

int nfh_get_curvature_halo(double radius);

/* From -1 in a crease to 1 on a ridge: 0 on a plane of any slope and at invalid pixels. */
bool nfh_compute_curvature(const NfhPlane *heights, float pixels_per_unit, double radius,
                           NfhIsa isa, const NfhPlane *destination);

/* The heights at each blur level, as far as the level's steps extend. All have one stride. */
typedef struct {
  const NfhRays *rays;
  NfhRect area; /* to trace */
  NfhPlane levels[NFH_MAX_BLUR_LEVEL + 1];
  float pixels_per_unit;
} NfhHeightStack;

/* Filters one axis, with taps `spacing` floats of `source` apart. Planes are unchanged, and so is a
 * pixel with an invalid tap. */
typedef void (*NfhBlurKernel)(const NfhPlane *source, ptrdiff_t spacing,
                              const NfhPlane *destination);

typedef struct {
  NfhBlurKernel blur_preserving_crests; /* 5 taps */
  NfhBlurKernel blur_binomial;          /* 3 taps */
  void (*take_maximum)(const NfhPlane *source, const NfhPlane *destination);
  void (*trace_horizons)(const NfhHeightStack *stack, const NfhPlane *destination);
  /* Adds `weight` × (`heights` - `blurred`) to `sums`. */
  void (*accumulate_difference)(const NfhPlane *heights, const NfhPlane *blurred, float weight,
                                const NfhPlane *sums);
  /* Maps any value to -1..1 by x / sqrt(1 + x²), and NaN to 0. */
  void (*compress_range)(const NfhPlane *plane);
} NfhOcclusionKernels;

NFH_DECLARE_KERNELS(NfhOcclusionKernels, nfh_occlusion_kernels)
