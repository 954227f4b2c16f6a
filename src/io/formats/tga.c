/* Truevision TGA 2.0. */
#include "io/decoder.h"
#include "io/encoder.h"

typedef struct [[gnu::packed]] {
  uint8_t id_length, color_map_type, image_type;
  uint16_t first_color, color_count;
  uint8_t color_depth;
  uint16_t x_origin, y_origin, width, height;
  uint8_t pixel_depth, descriptor;
} Header;
static_assert(sizeof(Header) == 18);

typedef struct [[gnu::packed]] {
  uint16_t size;
  char unused_text[424];
  char software[41];
  uint8_t unused_numbers[27];
  uint8_t attributes_type;
} Extension;
static_assert(sizeof(Extension) == 495);

typedef struct [[gnu::packed]] {
  uint32_t extension_offset, developer_offset;
  char signature[18];
} Footer;

#define FOOTER_SIGNATURE "TRUEVISION-XFILE."

constexpr int TYPE_INDEXED = 1;
constexpr int TYPE_COLOR = 2;
constexpr int TYPE_GRAY = 3;
constexpr int TYPE_RLE = 8;
constexpr int ALPHA_DEPTH_MASK = 15;
constexpr int RIGHT_TO_LEFT = 16;
constexpr int TOP_TO_BOTTOM = 32;
constexpr int ATTRIBUTES_NONE = 0;
constexpr int ATTRIBUTES_ALPHA = 3;
constexpr int ATTRIBUTES_PREMULTIPLIED = 4;
constexpr int MAX_PACKET_LENGTH = 128;

typedef struct {
  Header header;
  NfhPackedFormat packed;
  int packet_length; /* a packet may continue in the next row */
  bool is_run;
  uint8_t run_pixel[4];
} TgaDecoder;

/* Leaves `extension` zero if the file has none. */
static void read_extension(NfhDecoder *decoder, Extension *extension)
{
  Footer footer;
  if (nfh_decoder_read_at(decoder, decoder->file_size - (gint64)sizeof footer, &footer,
                          sizeof footer) != sizeof footer ||
      memcmp(footer.signature, FOOTER_SIGNATURE, sizeof footer.signature) != 0 ||
      !footer.extension_offset ||
      nfh_decoder_read_at(decoder, footer.extension_offset, extension, sizeof *extension) !=
          sizeof *extension)
    *extension = (Extension){};
  nfh_decoder_parse_marker(decoder, extension->software, sizeof extension->software);
}

/* bit_count is 0 if `depth` is invalid. */
static NfhBitFields get_bit_fields(int depth, bool is_gray, bool has_alpha)
{
  if (is_gray && (depth == 8 || depth == 16))
    return (NfhBitFields){depth, {0xff, 0, 0, has_alpha && depth == 16 ? 0xff00 : 0}};
  if (depth == 15 || depth == 16)
    return (NfhBitFields){16, {0x7c00, 0x3e0, 0x1f, has_alpha && depth == 16 ? 0x8000 : 0}};
  if (depth == 24 || depth == 32)
    return (NfhBitFields){depth,
                          {0xff0000, 0xff00, 0xff, has_alpha && depth == 32 ? 0xff000000 : 0}};
  return (NfhBitFields){};
}

static bool read_palette(NfhDecoder *decoder, const Header *header, NfhPackedFormat *packed)
{
  const NfhPackedFormat entry_format = {
      .fields = get_bit_fields(header->color_depth, false, header->color_depth == 32)};
  if (!entry_format.fields.bit_count || !header->color_map_type)
    return nfh_decoder_fail_invalid(decoder, "color map entry size", header->color_depth);
  if (header->pixel_depth != 8 || header->first_color + header->color_count > 256 ||
      !header->color_count)
    return nfh_decoder_fail_unsupported(decoder, "color map length", header->color_count);
  const NfhPixelFormat format = nfh_packed_format_get_unpacked(&entry_format);
  packed->palette = nfh_palette_make_gray(8);
  packed->palette.color_count = header->first_color + header->color_count;
  for (int i = header->first_color; i < packed->palette.color_count; i++) {
    uint8_t entry[4] = {}, color[4];
    if (!nfh_decoder_read(decoder, entry, entry_format.fields.bit_count / 8))
      return false;
    nfh_unpack_pixels(&entry_format, entry, format, color, 1);
    memcpy(packed->palette.colors[i], color, format.channel_count);
  }
  return true;
}

static bool begin_packet(NfhDecoder *decoder, TgaDecoder *tga)
{
  uint8_t code;
  if (!nfh_decoder_read_byte(decoder, &code))
    return false;
  tga->packet_length = code % MAX_PACKET_LENGTH + 1;
  tga->is_run = code >= MAX_PACKET_LENGTH;
  for (int i = 0; tga->is_run && i < tga->packed.fields.bit_count / 8; i++)
    if (!nfh_decoder_read_byte(decoder, &tga->run_pixel[i]))
      return false;
  return true;
}

/* An uncompressed row is one packet without a header. */
static bool read_row(NfhDecoder *decoder, uint8_t *row, void *context)
{
  TgaDecoder *tga = context;
  const ptrdiff_t width = tga->header.width, pixel_size = tga->packed.fields.bit_count / 8;
  if (!(tga->header.image_type & TYPE_RLE))
    tga->packet_length = width;
  for (ptrdiff_t x = 0, pixel_count; x < width;
       x += pixel_count, tga->packet_length -= pixel_count) {
    if (tga->packet_length == 0 && !begin_packet(decoder, tga))
      return false;
    pixel_count = MIN(tga->packet_length, width - x);
    for (int i = 0; tga->is_run && i < pixel_count; i++)
      memcpy(row + (x + i) * pixel_size, tga->run_pixel, sizeof tga->run_pixel);
    if (!tga->is_run && !nfh_decoder_read(decoder, row + x * pixel_size, pixel_count * pixel_size))
      return false;
  }
  for (ptrdiff_t i = 0; tga->header.descriptor & RIGHT_TO_LEFT && i < width / 2 * pixel_size; i++) {
    uint8_t *mirrored = row + (width - 1 - i / pixel_size) * pixel_size + i % pixel_size;
    const uint8_t byte = row[i];
    row[i] = *mirrored;
    *mirrored = byte;
  }
  return true;
}

bool nfh_decode_tga(NfhDecoder *decoder)
{
  Header header;
  Extension extension;
  if (!nfh_decoder_read(decoder, &header, sizeof header))
    return false;
  read_extension(decoder, &extension);
  const int type = header.image_type & ~TYPE_RLE;
  if (type < TYPE_INDEXED || type > TYPE_GRAY)
    return nfh_decoder_fail_invalid(decoder, "image type", header.image_type);
  const bool has_alpha = extension.attributes_type == ATTRIBUTES_NONE
                             ? header.descriptor & ALPHA_DEPTH_MASK
                             : extension.attributes_type >= ATTRIBUTES_ALPHA;
  TgaDecoder tga = {header, .packed.fields =
                                get_bit_fields(header.pixel_depth, type != TYPE_COLOR, has_alpha)};
  const double bit_count = tga.packed.fields.bit_count;
  if (bit_count == 0)
    return nfh_decoder_fail_invalid(decoder, "pixel depth", header.pixel_depth);

  const bool is_indexed = type == TYPE_INDEXED;
  const int unused_size = header.color_map_type && !is_indexed
                              ? header.color_count * ((header.color_depth + 7) / 8)
                              : 0;
  if (!nfh_decoder_seek(decoder, sizeof header + header.id_length + unused_size, SEEK_SET) ||
      (is_indexed && !read_palette(decoder, &header, &tga.packed)))
    return false;
  const NfhPixelFormat format = nfh_packed_format_get_unpacked(&tga.packed);
  return nfh_decoder_begin_image(decoder, format, header.width, header.height,
                                 bit_count /
                                     (header.image_type & TYPE_RLE ? MAX_PACKET_LENGTH : 1)) &&
         nfh_decoder_read_rows(
             decoder, (NfhRowLayout){read_row, &tga, &tga.packed,
                                     .is_bottom_first = !(header.descriptor & TOP_TO_BOTTOM)}) &&
         (extension.attributes_type != ATTRIBUTES_PREMULTIPLIED || !nfh_format_has_alpha(format) ||
          nfh_decoder_unpremultiply(decoder, true));
}

/* Few programs read gray with alpha, so that is written as BGRA. */
static int get_written_pixel_size(const NfhEncoder *encoder)
{
  return encoder->format.channel_count == 2 ? 4 : encoder->format.channel_count;
}

static size_t get_written_size(const NfhEncoder *encoder, int row_count)
{
  return (size_t)row_count * encoder->source->width * get_written_pixel_size(encoder);
}

/* In place, and so from the last pixel, as gray with alpha grows. */
static bool convert_band_to_bgr(const NfhBand *band, void *context, GError **error)
{
  const NfhEncoder *encoder = context;
  const int channel_count = encoder->format.channel_count;
  for (ptrdiff_t i = (ptrdiff_t)band->row_count * encoder->source->width - 1;
       i >= 0 && channel_count > 1; i--) {
    uint8_t *pixel = band->buffer + i * channel_count;
    const uint8_t first = pixel[0];
    if (channel_count == 2) {
      memcpy(band->buffer + 4 * i, (uint8_t[]){first, first, first, pixel[1]}, 4);
    } else {
      pixel[0] = pixel[2];
      pixel[2] = first;
    }
  }
  return true;
}

static bool write_band(const NfhBand *band, void *context, GError **error)
{
  return nfh_encoder_write(context, band->buffer, get_written_size(context, band->row_count),
                           error);
}

bool nfh_encode_tga(const NfhEncoder *encoder, GError **error)
{
  const NfhPixelSource *source = encoder->source;
  const guint64 extension_offset = sizeof(Header) + get_written_size(encoder, source->height);
  if (MAX(source->width, source->height) > UINT16_MAX || extension_offset > UINT32_MAX)
    return nfh_set_error(error, NFH_ERROR_LIMIT_EXCEEDED,
                         _("The size is %d × %d; the limit of TGA is 65535 on an edge, and 4 GiB."),
                         source->width, source->height);

  const bool has_alpha = nfh_format_has_alpha(encoder->format);
  const Header header = {.image_type = source->channel_count == 1 ? TYPE_GRAY : TYPE_COLOR,
                         .width = source->width,
                         .height = source->height,
                         .pixel_depth = 8 * get_written_pixel_size(encoder),
                         .descriptor = TOP_TO_BOTTOM | (has_alpha ? 8 : 0)};
  Extension extension = {.size = sizeof extension,
                         .attributes_type = has_alpha ? ATTRIBUTES_ALPHA : ATTRIBUTES_NONE};
  g_strlcpy(extension.software, encoder->marker, sizeof extension.software);
  const Footer footer = {.extension_offset = extension_offset, .signature = FOOTER_SIGNATURE};

  NfhBandPipeline pipeline = nfh_encoder_make_pipeline(encoder);
  pipeline.buffer_size = get_written_size(encoder, encoder->band_height);
  pipeline.stages[1] = (NfhBandStage){convert_band_to_bgr, (void *)encoder, .is_serial = false};
  pipeline.stages[2] = (NfhBandStage){write_band, (void *)encoder, .is_serial = true};
  return nfh_encoder_write(encoder, &header, sizeof header, error) &&
         nfh_band_pipeline_run(&pipeline, error) &&
         nfh_encoder_write(encoder, &extension, sizeof extension, error) &&
         nfh_encoder_write(encoder, &footer, sizeof footer, error);
}
