/* Each band is filtered and compressed on its own, and becomes one IDAT chunk. */
#include "io/encoder.h"
#include "io/png/deflate.h"
#include "io/png/format.h"
#include "io/samples.h"

#include <zlib.h>

typedef struct {
  const NfhEncoder *encoder;
  const NfhDeflateCodec *codec;
  /* A band's buffer has this many bytes for its pixels, which its CompressedBand then replaces.
   * The filtered rows follow. */
  size_t filtered_offset;
  uint32_t adler; /* of the bands written so far */
} PngEncoder;

typedef struct {
  uint32_t size, crc, adler;
  uint8_t data[];
} CompressedBand;

static uint32_t compute_chunk_crc(const PngEncoder *png, const char *type, const void *data,
                                  size_t size)
{
  const uint32_t crc = png->codec->update_crc32(0, (const uint8_t *)type, strlen(type));
  return png->codec->update_crc32(crc, data, size);
}

static bool write_chunk_with_crc(const PngEncoder *png, const char *type, const void *data,
                                 uint32_t size, uint32_t crc, GError **error)
{
  NfhPngChunkHeader header = {.size = g_htonl(size)};
  memcpy(header.type, type, sizeof header.type);
  crc = g_htonl(crc);
  GOutputVector parts[] = {{&header, sizeof header}, {data, size}, {&crc, sizeof crc}};
  return g_output_stream_writev_all(png->encoder->stream, parts, G_N_ELEMENTS(parts), nullptr,
                                    nullptr, error);
}

static bool write_chunk(const PngEncoder *png, const char *type, const void *data, size_t size,
                        GError **error)
{
  return write_chunk_with_crc(png, type, data, size, compute_chunk_crc(png, type, data, size),
                              error);
}

static size_t get_filtered_size(const NfhEncoder *encoder, int row_count)
{
  return row_count * (encoder->row_size + 1);
}

static void filter_band(const NfhEncoder *encoder, const NfhBand *band, uint8_t *filtered)
{
  constexpr int SELECTION_INTERVAL = 16;
  const NfhIsa isa = nfh_isa_detect();
  const NfhPngKernels *kernels = nfh_png_kernels(isa);
  const ptrdiff_t size = encoder->row_size;
  const int pixel_size = nfh_format_get_pixel_size(encoder->format);
  /* For the first row, as the row above it is in another band. */
  NfhPngFilter filter = NFH_PNG_FILTER_SUB;
  for (int y = 0; y < band->row_count; y++, filtered += 1 + size) {
    uint8_t *row = band->buffer + y * size;
    const uint8_t *above = y > 0 ? row - size : row;
    if (encoder->format.sample_type == NFH_SAMPLE_U16)
      nfh_sample_kernels(isa)->swap_bytes(row, size / 2);
    if (y % SELECTION_INTERVAL == 1)
      filter = kernels->select_filter(row, above, size, pixel_size, filtered + 1);
    filtered[0] = filter;
    kernels->filter_row(filter, row, above, size, pixel_size, filtered + 1);
  }
}

static bool compress_band(const NfhBand *band, void *context, GError **error)
{
  const PngEncoder *png = context;
  const NfhEncoder *encoder = png->encoder;
  uint8_t *filtered = band->buffer + png->filtered_offset;
  filter_band(encoder, band, filtered);
  const size_t filtered_size = get_filtered_size(encoder, band->row_count);
  CompressedBand *compressed = (CompressedBand *)band->buffer;
  compressed->adler = png->codec->compute_adler32(filtered, filtered_size);
  compressed->size = nfh_deflate_adaptively(png->codec, filtered, filtered_size, compressed->data,
                                            png->filtered_offset - sizeof *compressed);
  compressed->crc = compute_chunk_crc(png, "IDAT", compressed->data, compressed->size);
  return nfh_check_status(compressed->size ? NFH_OK : NFH_OUT_OF_MEMORY, error);
}

static bool write_band(const NfhBand *band, void *context, GError **error)
{
  PngEncoder *png = context;
  const CompressedBand *compressed = (const CompressedBand *)band->buffer;
  png->adler = adler32_combine(png->adler, compressed->adler,
                               get_filtered_size(png->encoder, band->row_count));
  return write_chunk_with_crc(png, "IDAT", compressed->data, compressed->size, compressed->crc,
                              error);
}

static bool write_header(const PngEncoder *png, GError **error)
{
  const NfhEncoder *encoder = png->encoder;
  const NfhPngHeader header = {
      .width = g_htonl(encoder->source->width),
      .height = g_htonl(encoder->source->height),
      .bit_depth = 8 * nfh_sample_type_get_size(encoder->format.sample_type),
      .color_type = (nfh_format_is_gray(encoder->format) ? 0 : NFH_PNG_HAS_COLOR) |
                    (nfh_format_has_alpha(encoder->format) ? NFH_PNG_HAS_ALPHA : 0)};
  char text[sizeof NFH_PNG_MARKER_KEYWORD + NFH_MARKER_SIZE] = NFH_PNG_MARKER_KEYWORD;
  const size_t text_size = g_stpcpy(text + sizeof NFH_PNG_MARKER_KEYWORD, encoder->marker) - text;
  static const uint8_t zlib_header[] = {0x78, 0x5e};
  return nfh_encoder_write(encoder, NFH_PNG_SIGNATURE, strlen(NFH_PNG_SIGNATURE), error) &&
         write_chunk(png, "IHDR", &header, sizeof header, error) &&
         (!encoder->marker[0] || write_chunk(png, "tEXt", text, text_size, error)) &&
         write_chunk(png, "IDAT", zlib_header, sizeof zlib_header, error);
}

static bool write_trailer(const PngEncoder *png, GError **error)
{
  /* An empty final Deflate block, and the checksum. */
  const uint8_t trailer[] = {3, 0, png->adler >> 24, png->adler >> 16, png->adler >> 8, png->adler};
  return write_chunk(png, "IDAT", trailer, sizeof trailer, error) &&
         write_chunk(png, "IEND", "", 0, error);
}

bool nfh_encode_png(const NfhEncoder *encoder, GError **error)
{
  const size_t filtered_size = get_filtered_size(encoder, encoder->band_height);
  PngEncoder png = {encoder, nfh_get_deflate_codec(), filtered_size + filtered_size / 8 + 1024, 1};
  NfhBandPipeline pipeline = nfh_encoder_make_pipeline(encoder);
  pipeline.buffer_size = png.filtered_offset + filtered_size;
  pipeline.stages[1] = (NfhBandStage){compress_band, &png, .is_serial = false};
  pipeline.stages[2] = (NfhBandStage){write_band, &png, .is_serial = true};
  return write_header(&png, error) && nfh_band_pipeline_run(&pipeline, error) &&
         write_trailer(&png, error);
}
