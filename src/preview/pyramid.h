/* An image and its downsampled levels, each computed once, on demand. */
#pragma once

#include "render/texture.h"

typedef enum : uint8_t {
  NFH_PYRAMID_BOX,            /* weighted by alpha */
  NFH_PYRAMID_BOX_DATA_ALPHA, /* each channel separately */
  NFH_PYRAMID_NEAREST,        /* for channels that are the bytes of one number */
} NfhPyramidFilter;

typedef struct {
  NfhMemoryImage image;
  bool *completed_blocks; /* so that cancellation loses no work */
  bool is_complete;
} NfhPyramidLevel;

/* Level 0 is the image itself, and each further level is half the size, rounded up. */
typedef struct {
  const NfhImage *image;
  NfhPyramidFilter filter;
  NfhIsa isa;
  int first_level, last_level; /* the downsampled levels that it can hold */
  NfhPyramidLevel levels[NFH_MAX_MIP_LEVELS];
} NfhPyramid;

/* It skips the levels that are larger than `max_level_bytes`. */
NfhPyramid nfh_pyramid_make(const NfhImage *image, NfhPyramidFilter filter, size_t max_level_bytes,
                            NfhIsa isa);
void nfh_pyramid_clear(NfhPyramid *pyramid);

/* The finest available level that is no finer than `level`, or else the last one. */
int nfh_pyramid_find_level(const NfhPyramid *pyramid, int level);

/* `level` is available. The image is valid until the pyramid is cleared or moved. */
[[nodiscard]] NfhStatus nfh_pyramid_get_level(NfhPyramid *pyramid, int level,
                                              const NfhExecutor *executor, const NfhImage **image);
