/* Conversions of rows of samples. */
#pragma once

#include "base/pixel-format.h"
#include "simd/isa.h"

#include <stdint.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "headers and samples are copied as is");

typedef struct {
  /* Keeps normalized values. Integer destinations are clamped, and NaN becomes 0 in them. */
  void (*convert_samples)(NfhSampleType source_type, const void *source,
                          NfhSampleType destination_type, void *destination,
                          ptrdiff_t sample_count);
  /* Reverses the byte order of `sample_count` 16-bit samples, which need not be aligned. */
  void (*swap_bytes)(uint8_t *samples, ptrdiff_t sample_count);
  /* Interleaves one row for each channel of `format`. They are padded like a plane's. */
  void (*pack_row)(const float *const rows[4], NfhPixelFormat format, uint8_t *pixels, int width);
} NfhSampleKernels;

NFH_DECLARE_KERNELS(NfhSampleKernels, nfh_sample_kernels)
