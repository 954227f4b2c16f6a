/* Gradients do not constrain a period of two pixels, so an integrated height rings at that period
 * beside a step. Removing the ringing hardly changes the gradients. */
#pragma once

#include "base/plane.h"
#include "simd/isa.h"

/* Ringing is a run of this many second differences of alternating sign. A step has two, and a thin
 * line three. */
static constexpr int NFH_RINGING_WINDOW = 4;

typedef struct {
  /* `source` covers one more window on each side along the axis. Writes the row padding. */
  void (*filter_axis)(const NfhPlane *source, bool is_vertical, const NfhPlane *destination);
} NfhDeringingKernels;

NFH_DECLARE_KERNELS(NfhDeringingKernels, nfh_deringing_kernels)
