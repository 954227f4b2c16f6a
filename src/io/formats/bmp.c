/* Windows and OS/2 bitmaps: indexed, run-length encoded, or with bit fields. */
#include "io/decoder.h"

typedef struct [[gnu::packed]] {
  char signature[2];
  uint32_t file_size, reserved, pixel_offset;
  uint32_t info_size; /* counts itself */
} FileHeader;

typedef struct [[gnu::packed]] {
  int32_t width, height; /* a negative height means that the top row is first */
  uint16_t plane_count, bit_count;
  uint32_t compression, image_size, x_resolution, y_resolution, color_count, important_count;
  uint32_t masks[4];
} InfoHeader;

constexpr uint32_t CORE_INFO_SIZE = 12;
constexpr uint32_t INFO_SIZE_WITH_ALPHA_MASK = 56;
constexpr uint32_t BI_RGB = 0;
constexpr uint32_t BI_RLE8 = 1;
constexpr uint32_t BI_RLE4 = 2;
constexpr uint32_t BI_BITFIELDS = 3;
constexpr uint32_t BI_ALPHABITFIELDS = 6;

typedef struct {
  NfhDecoder *decoder;
  InfoHeader info;
  NfhPackedFormat packed;
  int x, skipped_row_count; /* where run-length data continues */
} BmpDecoder;

static bool read_info(BmpDecoder *bmp, uint32_t info_size)
{
  InfoHeader *info = &bmp->info;
  if (info_size == CORE_INFO_SIZE) {
    uint16_t core[4];
    if (!nfh_decoder_read(bmp->decoder, core, sizeof core))
      return false;
    *info = (InfoHeader){.width = core[0], .height = core[1], .bit_count = core[3]};
    return true;
  }
  if (info_size < 16)
    return nfh_decoder_fail_invalid(bmp->decoder, "biSize", info_size);
  if (!nfh_decoder_read(bmp->decoder, info, MIN(info_size - 4, offsetof(InfoHeader, masks))))
    return false;
  const bool has_alpha_mask =
      info->compression == BI_ALPHABITFIELDS || info_size >= INFO_SIZE_WITH_ALPHA_MASK;
  return (info->compression != BI_BITFIELDS && info->compression != BI_ALPHABITFIELDS) ||
         nfh_decoder_read(bmp->decoder, bmp->packed.fields.masks,
                          sizeof(uint32_t) * (3 + has_alpha_mask));
}

static bool read_palette(BmpDecoder *bmp, const FileHeader *header)
{
  const gint64 offset = offsetof(FileHeader, info_size) + (gint64)header->info_size;
  const int entry_size = header->info_size == CORE_INFO_SIZE ? 3 : 4;
  const int count =
      CLAMP((header->pixel_offset - offset) / entry_size, 1, (gint64)1 << bmp->info.bit_count);
  uint8_t entries[256 * 4];
  if (!nfh_decoder_seek(bmp->decoder, offset, SEEK_SET) ||
      !nfh_decoder_read(bmp->decoder, entries, (size_t)count * entry_size))
    return false;
  nfh_palette_add_colors(&bmp->packed.palette, entries, count, entry_size, true);
  return true;
}

static bool read_pixel_layout(BmpDecoder *bmp, const FileHeader *header)
{
  const uint32_t compression = bmp->info.compression;
  const int bit_count = bmp->info.bit_count;
  NfhBitFields *fields = &bmp->packed.fields;
  fields->bit_count = compression == BI_RLE4 ? 8 : bit_count; /* read_rle_row() widens indices */
  if (bit_count == 16 || bit_count == 24 || bit_count == 32) {
    if (compression == BI_RGB)
      *fields = bit_count == 16 ? (NfhBitFields){16, {0x7c00, 0x3e0, 0x1f}}
                                : (NfhBitFields){bit_count, {0xff0000, 0xff00, 0xff}};
    if (fields->masks[0])
      return true;
  } else if (bit_count == 1 || bit_count == 2 || bit_count == 4 || bit_count == 8) {
    if (compression == BI_RGB || (compression == BI_RLE8 && bit_count == 8) ||
        (compression == BI_RLE4 && bit_count == 4))
      return read_palette(bmp, header);
  } else {
    return nfh_decoder_fail_unsupported(bmp->decoder, "biBitCount", bit_count);
  }
  return nfh_decoder_fail_unsupported(bmp->decoder, "biCompression", compression);
}

/* Pixels that the encoding skips have index 0. */
static bool read_rle_row(NfhDecoder *decoder, uint8_t *indices, void *context)
{
  constexpr int END_OF_BITMAP = 1; /* escape codes; 0 ends a row */
  constexpr int DELTA = 2;
  BmpDecoder *bmp = context;
  const int width = decoder->info.width, bit_count = bmp->info.bit_count;
  memset(indices, 0, width);
  while (bmp->skipped_row_count == 0) {
    uint8_t code[2], data[256];
    if (!nfh_decoder_read_byte(decoder, code) || !nfh_decoder_read_byte(decoder, code + 1))
      return false;
    if (code[0] > 0 || code[1] > DELTA) {
      const int count = code[0] ? code[0] : code[1];
      if (code[0])
        memset(data, code[1], count);
      else if (!nfh_decoder_read(decoder, data, (size_t)(count * bit_count + 15) / 16 * 2))
        return false;
      for (int i = 0; i < count && bmp->x < width; i++)
        indices[bmp->x++] = nfh_get_packed_value(data, i, bit_count);
    } else if (code[1] == DELTA) {
      if (!nfh_decoder_read(decoder, data, 2))
        return false;
      bmp->x = MIN(bmp->x + data[0], width);
      bmp->skipped_row_count = data[1];
    } else {
      bmp->x = 0;
      bmp->skipped_row_count = code[1] == END_OF_BITMAP ? INT_MAX : 1;
    }
  }
  bmp->skipped_row_count--;
  return true;
}

bool nfh_decode_bmp(NfhDecoder *decoder)
{
  BmpDecoder bmp = {.decoder = decoder};
  FileHeader header;
  if (!nfh_decoder_read(decoder, &header, sizeof header) || !read_info(&bmp, header.info_size) ||
      !read_pixel_layout(&bmp, &header) ||
      !nfh_decoder_seek(decoder, header.pixel_offset, SEEK_SET))
    return false;
  const bool is_rle = bmp.info.compression == BI_RLE8 || bmp.info.compression == BI_RLE4;
  const NfhRowLayout layout = {is_rle ? read_rle_row : nullptr, &bmp, &bmp.packed,
                               .is_word_aligned = true, .is_bottom_first = bmp.info.height > 0};
  /* A run is 16 bits for up to 255 pixels. Only a file that skips most pixels is smaller. */
  return nfh_decoder_begin_image(decoder, nfh_packed_format_get_unpacked(&bmp.packed),
                                 bmp.info.width, ABS((gint64)bmp.info.height),
                                 is_rle ? 1.0 / 256 : bmp.info.bit_count) &&
         nfh_decoder_read_rows(decoder, layout);
}
