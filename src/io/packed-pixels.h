/* Pixels that are palette indices or bit fields, as several formats store them. */
#pragma once

#include "base/pixel-format.h"

#include <stdint.h>

/* How many bytes nfh_unpack_pixels() may access past the end of either row. */
constexpr int NFH_PACKED_ROW_PADDING = 4;

/* Of a little-endian pixel. */
typedef struct {
  int bit_count;     /* up to 32; up to 8 for a palette index */
  uint32_t masks[4]; /* RGBA, or 0 for an absent channel; red alone is gray */
} NfhBitFields;

typedef struct {
  uint8_t colors[256][4]; /* RGBA */
  int color_count;
} NfhPalette;

typedef struct {
  NfhBitFields fields;
  NfhPalette palette; /* unless it is empty, a pixel is an index into it */
} NfhPackedFormat;

/* The `index`th of the values of `bit_count` bits, at most 16, that are packed high bit first. */
static inline unsigned nfh_get_packed_value(const uint8_t *bytes, ptrdiff_t index, int bit_count)
{
  const ptrdiff_t end_bit = (index + 1) * bit_count;
  unsigned bits = 0;
  for (ptrdiff_t i = index * bit_count / 8; 8 * i < end_bit; i++)
    bits = bits << 8 | bytes[i];
  return bits >> (-end_bit & 7) & ((1u << bit_count) - 1);
}

/* The opaque gray levels of `bit_count` bits, at most 8. */
NfhPalette nfh_palette_make_gray(int bit_count);

/* Appends `color_count` opaque colors of `entry_size` bytes each, which start with RGB or BGR. */
void nfh_palette_add_colors(NfhPalette *palette, const uint8_t *entries, int color_count,
                            int entry_size, bool is_bgr);

/* The smallest format that holds every pixel. */
NfhPixelFormat nfh_packed_format_get_unpacked(const NfhPackedFormat *packed);

/* Converts `source` to that `format`. Returns false if an index is not below color_count. */
bool nfh_unpack_pixels(const NfhPackedFormat *packed, const uint8_t *source, NfhPixelFormat format,
                       uint8_t *pixels, int pixel_count);
