/* ZSoft PCX with 8 bits a sample: indexed, RGB or RGBA. */
#include "io/decoder.h"

typedef struct [[gnu::packed]] {
  uint8_t manufacturer, version, encoding, bit_count;
  uint16_t x_min, y_min, x_max, y_max, resolution[2];
  uint8_t ega_palette[48], reserved, plane_count;
  uint16_t plane_row_size;
  uint8_t unused[60];
} Header;
static_assert(sizeof(Header) == 128);

/* The last bytes of an indexed file. */
typedef struct {
  uint8_t signature, colors[256 * 3];
} VgaPalette;

constexpr int MANUFACTURER = 10;
constexpr int PALETTE_SIGNATURE = 12;
constexpr int RUN_FLAGS = 0xc0;
constexpr int MAX_RUN_LENGTH = 63;

typedef struct {
  Header header;
  uint8_t run_length, run_value; /* a run may continue in the next row */
} PcxDecoder;

static bool read_palette(NfhDecoder *decoder, NfhPackedFormat *packed)
{
  VgaPalette vga;
  if (!nfh_decoder_seek(decoder, -(gint64)sizeof vga, SEEK_END) ||
      !nfh_decoder_read(decoder, &vga, sizeof vga))
    return false;
  nfh_palette_add_colors(&packed->palette, vga.colors, 256, 3, false);
  return (vga.signature == PALETTE_SIGNATURE ||
          nfh_decoder_fail_corrupt(decoder, _("the palette is missing"))) &&
         nfh_decoder_seek(decoder, sizeof(Header), SEEK_SET);
}

static bool read_row(NfhDecoder *decoder, uint8_t *row, void *context)
{
  PcxDecoder pcx = *(PcxDecoder *)context; /* a copy, which stays in registers */
  for (int plane = 0; plane < pcx.header.plane_count; plane++)
    for (int x = 0; x < pcx.header.plane_row_size; x++, pcx.run_length--) {
      while (pcx.run_length == 0) {
        if (!nfh_decoder_read_byte(decoder, &pcx.run_value))
          return false;
        const bool is_run = pcx.header.encoding && pcx.run_value >= RUN_FLAGS;
        pcx.run_length = is_run ? pcx.run_value - RUN_FLAGS : 1;
        if (is_run && !nfh_decoder_read_byte(decoder, &pcx.run_value))
          return false;
      }
      if (x < decoder->info.width)
        row[x * pcx.header.plane_count + plane] = pcx.run_value;
    }
  *(PcxDecoder *)context = pcx;
  return true;
}

bool nfh_decode_pcx(NfhDecoder *decoder)
{
  PcxDecoder pcx = {};
  const Header *header = &pcx.header;
  if (!nfh_decoder_read(decoder, &pcx.header, sizeof pcx.header))
    return false;
  const int width = header->x_max - header->x_min + 1, plane_count = header->plane_count;
  if (header->manufacturer != MANUFACTURER)
    return nfh_decoder_fail_invalid(decoder, "manufacturer", header->manufacturer);
  if (header->bit_count != 8)
    return nfh_decoder_fail_unsupported(decoder, "bits per pixel", header->bit_count);
  if (plane_count != 1 && plane_count != 3 && plane_count != 4)
    return nfh_decoder_fail_unsupported(decoder, "plane count", plane_count);
  if (header->plane_row_size < width)
    return nfh_decoder_fail_invalid(decoder, "bytes per line", header->plane_row_size);

  NfhPackedFormat packed = {.fields.bit_count = 8};
  const bool is_indexed = plane_count == 1;
  return (!is_indexed || read_palette(decoder, &packed)) &&
         nfh_decoder_begin_image(decoder,
                                 is_indexed ? nfh_packed_format_get_unpacked(&packed)
                                            : (NfhPixelFormat){NFH_SAMPLE_U8, plane_count},
                                 width, header->y_max - header->y_min + 1, 16.0 / MAX_RUN_LENGTH) &&
         nfh_decoder_read_rows(
             decoder, (NfhRowLayout){read_row, &pcx, .packed = is_indexed ? &packed : nullptr}) &&
         (!is_indexed || ftello(decoder->file) <= decoder->file_size - (gint64)sizeof(VgaPalette) ||
          nfh_decoder_fail_truncated(decoder));
}
