/* PNG's container, whose integers are big-endian, and its row filters. */
#pragma once

#include "simd/isa.h"

#include <stddef.h>
#include <stdint.h>

#define NFH_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define NFH_PNG_MARKER_KEYWORD "Software"

typedef struct {
  uint32_t size;
  char type[4];
} NfhPngChunkHeader;

/* The bits of color_type. */
enum {
  NFH_PNG_HAS_PALETTE = 1,
  NFH_PNG_HAS_COLOR = 2,
  NFH_PNG_HAS_ALPHA = 4,
};

/* The IHDR chunk. */
typedef struct [[gnu::packed]] {
  uint32_t width, height;
  uint8_t bit_depth, color_type, compression_method, filter_method, interlace_method;
} NfhPngHeader;
static_assert(sizeof(NfhPngHeader) == 13);

typedef enum : uint8_t {
  NFH_PNG_FILTER_NONE,
  NFH_PNG_FILTER_SUB,
  NFH_PNG_FILTER_UP,
  NFH_PNG_FILTER_AVERAGE,
  NFH_PNG_FILTER_PAETH,
} NfhPngFilter;

/* How many bytes `unfilter_row` may read past the end of either row. */
constexpr int NFH_PNG_ROW_PADDING = 8;

/* `size` is that of a row in bytes, and `pixel_size` is 1, 2, 3, 4, 6 or 8. */
typedef struct {
  /* `filter` is not None. */
  void (*filter_row)(NfhPngFilter filter, const uint8_t *row, const uint8_t *above, ptrdiff_t size,
                     int pixel_size, uint8_t *filtered);
  /* The filter whose residuals have the least sum of magnitudes. `scratch` holds a row. */
  NfhPngFilter (*select_filter)(const uint8_t *row, const uint8_t *above, ptrdiff_t size,
                                int pixel_size, uint8_t *scratch);
  /* In place. `above` is already unfiltered. */
  void (*unfilter_row)(NfhPngFilter filter, uint8_t *row, const uint8_t *above, ptrdiff_t size,
                       int pixel_size);
} NfhPngKernels;

NFH_DECLARE_KERNELS(NfhPngKernels, nfh_png_kernels)
