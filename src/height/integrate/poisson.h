/* The least-squares height for a normal map's gradients.
 *
 * Gradients are measured with the main tool's operator, so that the height reproduces the map.
 * Those operators have no response to a checkerboard. A second, lightly weighted term constrains
 * it: the difference between two adjacent pixels should be the mean of their slopes. */
#pragma once

#include "base/executor.h"
#include "base/plane.h"
#include "base/status.h"
#include "raster/padding.h"

typedef struct {
  bool wrap_x, wrap_y;
  bool clamp;        /* the gradients were measured with clamped edges */
  float side_weight; /* of each outer line in the operator's mean of three central differences */
  float kernel_weight, step_weight;
} NfhPoissonParams;

/* From `kernel` and `edges`, which is not auto. */
NfhPoissonParams nfh_poisson_params_make(const NfhSettings *settings);

/* Pads `field` by wrapping, or by clamping at a free border. */
NfhPaddedSource nfh_poisson_pad_source(const NfhPoissonParams *params, const NfhPlaneSource *field,
                                       int width, int height);

/* The rectangle on which to solve for an image. An FFT is up to 20 times slower at a length with a
 * large prime factor, so the surface is mirrored beyond a free border up to a fast length. */
NfhRect nfh_poisson_get_system_rect(const NfhPoissonParams *params, NfhRect bounds);

/* Sets `block` of the right-hand side of the normal equations, and the block's mirror images in the
 * margins. `slopes` are the rightward and downward slopes on `bounds`. Invalid pixels give NaN.
 * Returns false if an allocation fails. */
bool nfh_load_divergence(const NfhPlaneSource *const slopes[2], const NfhPoissonParams *params,
                         NfhRect bounds, NfhRect block, const NfhPlane *system);

/* Replaces the whole right-hand side by heights in pixels, whose mean is 0. */
NfhStatus nfh_poisson_solve(const NfhPlane *plane, const NfhPoissonParams *params,
                            const NfhExecutor *executor);
