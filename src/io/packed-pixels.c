#include "io/packed-pixels.h"

#include <string.h>

NfhPalette nfh_palette_make_gray(int bit_count)
{
  NfhPalette palette = {.color_count = 1 << bit_count};
  for (int i = 0; i < palette.color_count; i++) {
    memset(palette.colors[i], i * 255 / (palette.color_count - 1), 3);
    palette.colors[i][3] = 255;
  }
  return palette;
}

void nfh_palette_add_colors(NfhPalette *palette, const uint8_t *entries, int color_count,
                            int entry_size, bool is_bgr)
{
  for (int i = 0; i < color_count; i++, entries += entry_size) {
    const uint8_t color[] = {entries[is_bgr ? 2 : 0], entries[1], entries[is_bgr ? 0 : 2], 255};
    memcpy(palette->colors[palette->color_count++], color, sizeof color);
  }
}

static int get_mask_shift(uint32_t mask)
{
  return mask ? __builtin_ctz(mask) : 0;
}

NfhPixelFormat nfh_packed_format_get_unpacked(const NfhPackedFormat *packed)
{
  const uint32_t *masks = packed->fields.masks;
  bool has_color = masks[1] || masks[2], has_alpha = masks[3], is_wide = false;
  for (int channel = 0; channel < 4; channel++)
    is_wide |= masks[channel] >> get_mask_shift(masks[channel]) > UINT8_MAX;
  for (int i = 0; i < packed->palette.color_count; i++) {
    const uint8_t *color = packed->palette.colors[i];
    has_color |= color[0] != color[1] || color[0] != color[2];
    has_alpha |= color[3] != 255;
  }
  return (NfhPixelFormat){is_wide ? NFH_SAMPLE_U16 : NFH_SAMPLE_U8,
                          (has_color ? 3 : 1) + has_alpha};
}

static bool expand_indices(const NfhPackedFormat *packed, const uint8_t *indices, int channel_count,
                           uint8_t *restrict pixels, int pixel_count)
{
  const int bit_count = packed->fields.bit_count;
  for (int x = 0; x < pixel_count; x++, pixels += channel_count) {
    const int index = bit_count == 8 ? indices[x] : nfh_get_packed_value(indices, x, bit_count);
    if (index >= packed->palette.color_count)
      return false;
    memcpy(pixels, packed->palette.colors[index], 4);
    if (channel_count == 2)
      pixels[1] = packed->palette.colors[index][3];
  }
  return true;
}

static uint32_t load_word(const uint8_t *bytes)
{
  return *(uint32_t *)memcpy(&(uint32_t){}, bytes, sizeof(uint32_t));
}

static void unpack_field(NfhBitFields fields, const uint8_t *source, NfhPixelFormat format,
                         int channel, uint8_t *restrict pixels, ptrdiff_t pixel_count)
{
  const uint32_t mask = fields.masks[format.channel_count == 2 ? 3 * channel : channel] &
                        UINT32_MAX >> (32 - fields.bit_count);
  const int shift = get_mask_shift(mask);
  const uint64_t max_field = mask ? mask >> shift : 1;
  const uint64_t max_sample = nfh_sample_type_get_max_value(format.sample_type);
  for (ptrdiff_t x = 0, i = channel; x < pixel_count; x++, i += format.channel_count) {
    uint64_t sample = (load_word(source + x * (fields.bit_count / 8)) & mask) >> shift;
    if (max_field != max_sample)
      sample = (sample * max_sample + max_field / 2) / max_field;
    if (format.sample_type == NFH_SAMPLE_U8)
      pixels[i] = sample;
    else
      ((uint16_t *)pixels)[i] = sample;
  }
}

bool nfh_unpack_pixels(const NfhPackedFormat *packed, const uint8_t *source, NfhPixelFormat format,
                       uint8_t *pixels, int pixel_count)
{
  if (packed->palette.color_count)
    return expand_indices(packed, source, format.channel_count, pixels, pixel_count);
  const NfhBitFields fields = packed->fields;
  const uint32_t bgr_masks[] = {0xff0000, 0xff00, 0xff, fields.masks[3] ? 0xff000000 : 0};
  if (fields.bit_count >= 8 * format.channel_count &&
      memcmp(fields.masks, bgr_masks, sizeof bgr_masks) == 0) {
    for (int x = 0; x < pixel_count; x++, source += fields.bit_count / 8) {
      const uint32_t argb = __builtin_bswap32(load_word(source)), rgba = argb >> 8 | argb << 24;
      memcpy(pixels + (ptrdiff_t)x * format.channel_count, &rgba, sizeof rgba);
    }
    return true;
  }
  for (int channel = 0; channel < format.channel_count; channel++)
    unpack_field(fields, source, format, channel, pixels, pixel_count);
  return true;
}
