/* Pixel layouts. Transfer curves and profiles are ignored: the raw sample values are the data. */
#pragma once

#include <stddef.h>

typedef enum {
  NFH_SAMPLE_U8,
  NFH_SAMPLE_U16,
  NFH_SAMPLE_U32,
  NFH_SAMPLE_HALF,
  NFH_SAMPLE_FLOAT,
  NFH_SAMPLE_DOUBLE,
} NfhSampleType;

constexpr int NFH_SAMPLE_TYPE_COUNT = NFH_SAMPLE_DOUBLE + 1;

/* Interleaved samples in native byte order, with straight alpha. */
typedef struct {
  NfhSampleType sample_type;
  int channel_count; /* 1 gray, 2 gray and alpha, 3 RGB, 4 RGBA */
} NfhPixelFormat;

static inline ptrdiff_t nfh_sample_type_get_size(NfhSampleType sample_type)
{
  static const int sizes[NFH_SAMPLE_TYPE_COUNT] = {1, 2, 4, 2, 4, 8};
  return sizes[sample_type];
}

/* The raw value of white, and of opaque alpha. */
static inline double nfh_sample_type_get_max_value(NfhSampleType sample_type)
{
  static const double max_values[NFH_SAMPLE_TYPE_COUNT] = {255, 65535, 4294967295.0, 1, 1, 1};
  return max_values[sample_type];
}

static inline bool nfh_sample_type_is_integer(NfhSampleType sample_type)
{
  return sample_type <= NFH_SAMPLE_U32;
}

static inline ptrdiff_t nfh_format_get_pixel_size(NfhPixelFormat format)
{
  return nfh_sample_type_get_size(format.sample_type) * format.channel_count;
}

static inline bool nfh_format_has_alpha(NfhPixelFormat format)
{
  return format.channel_count % 2 == 0;
}

static inline bool nfh_format_is_gray(NfhPixelFormat format)
{
  return format.channel_count <= 2;
}
