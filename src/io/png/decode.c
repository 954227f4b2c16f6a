/* Inflating, unfiltering and storing are each serial, but run on different bands at once. */
#include "io/band-pipeline.h"
#include "io/decoder.h"
#include "io/png/deflate.h"
#include "io/png/format.h"

constexpr int MAX_DEFLATE_RATIO = 1032;
constexpr ptrdiff_t BAND_SIZE = 256 << 10;

/* Hardly any of a fuzzer's mutations would pass the check. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr bool CHECKS_CRC = false;
#else
constexpr bool CHECKS_CRC = true;
#endif

/* The origin and the spacing of the pixels of an interlace pass. */
typedef struct {
  int x, y, x_step, y_step;
} Pass;

typedef struct {
  NfhDecoder *decoder;
  const NfhDeflateCodec *codec;
  NfhPngHeader header;
  int bits_per_pixel;
  NfhPackedFormat packed; /* has a palette if the image is indexed, or gray of up to 4 bits */
  bool has_color_key;
  uint8_t color_key[6]; /* the transparent pixel, as a row stores it */

  NfhPngChunkHeader chunk; /* `size` counts its unread bytes */
  uint32_t crc;
  uint8_t data[64 << 10];
  void *inflater;
  NfhInflateBuffers buffers;

  Pass pass;
  int pass_width;
  ptrdiff_t row_size; /* of the pass, without the filter's type */
  uint8_t *previous_row, *expanded_row;
} PngDecoder;

static bool has_chunk_type(const PngDecoder *png, const char *type)
{
  return memcmp(png->chunk.type, type, sizeof png->chunk.type) == 0;
}

static bool begin_chunk(PngDecoder *png)
{
  if (!nfh_decoder_read(png->decoder, &png->chunk, sizeof png->chunk))
    return false;
  png->chunk.size = g_ntohl(png->chunk.size);
  png->crc = png->codec->update_crc32(0, (uint8_t *)png->chunk.type, sizeof png->chunk.type);
  return true;
}

/* Reads the next part of the chunk as png->buffers.input. */
static bool read_chunk_data(PngDecoder *png)
{
  png->buffers.input = png->data;
  png->buffers.input_size = MIN(png->chunk.size, sizeof png->data);
  png->chunk.size -= png->buffers.input_size;
  if (!nfh_decoder_read(png->decoder, png->data, png->buffers.input_size))
    return false;
  png->crc = png->codec->update_crc32(png->crc, png->data, png->buffers.input_size);
  return true;
}

/* Skips the rest of the chunk. If that affects the pixels, its CRC must be right. */
static bool end_chunk(PngDecoder *png)
{
  while (png->chunk.size > 0)
    if (!read_chunk_data(png))
      return false;
  uint32_t crc;
  return nfh_decoder_read(png->decoder, &crc, sizeof crc) &&
         (!CHECKS_CRC || g_ntohl(crc) == png->crc ||
          (g_ascii_islower(png->chunk.type[0]) && !has_chunk_type(png, "tRNS")) ||
          nfh_decoder_fail_corrupt(png->decoder, _("a chunk's CRC is wrong")));
}

static bool parse_header(PngDecoder *png)
{
  static const int channel_counts[] = {1, 0, 3, 1, 2, 0, 4};
  NfhPngHeader *header = memcpy(&png->header, png->data, sizeof png->header);
  const int depth = header->bit_depth, type = header->color_type;
  if (type >= (int)G_N_ELEMENTS(channel_counts) || !channel_counts[type])
    return nfh_decoder_fail_invalid(png->decoder, "color type", type);
  if (__builtin_popcount(depth) != 1 || depth > (type & NFH_PNG_HAS_PALETTE ? 8 : 16) ||
      (depth < 8 && channel_counts[type] > 1))
    return nfh_decoder_fail_invalid(png->decoder, "bit depth", depth);
  if (header->interlace_method > 1)
    return nfh_decoder_fail_invalid(png->decoder, "interlace method", header->interlace_method);
  png->bits_per_pixel = png->packed.fields.bit_count = depth * channel_counts[type];
  if (type == 0 && depth < 8)
    png->packed.palette = nfh_palette_make_gray(depth);
  return true;
}

static void parse_transparency(PngDecoder *png, size_t size)
{
  const size_t channel_count = png->bits_per_pixel / png->header.bit_depth;
  if (png->header.color_type & NFH_PNG_HAS_PALETTE) {
    for (size_t i = 0; i < MIN(size, G_N_ELEMENTS(png->packed.palette.colors)); i++)
      png->packed.palette.colors[i][3] = png->data[i];
  } else if (png->header.color_type & NFH_PNG_HAS_ALPHA || size != 2 * channel_count) {
    return;
  } else if (png->packed.palette.color_count) {
    png->packed.palette.colors[png->data[1]][3] = 0;
  } else {
    png->has_color_key = true;
    for (size_t i = 0; i < (size_t)png->bits_per_pixel / 8; i++)
      png->color_key[i] = png->data[png->header.bit_depth == 8 ? 2 * i + 1 : i];
  }
}

static bool parse_chunk(PngDecoder *png)
{
  const size_t size = png->buffers.input_size;
  constexpr size_t KEYWORD_SIZE = sizeof NFH_PNG_MARKER_KEYWORD;
  if (!png->bits_per_pixel)
    return has_chunk_type(png, "IHDR") && size == sizeof png->header
               ? parse_header(png)
               : nfh_decoder_fail_corrupt(png->decoder, _("the header is invalid"));
  if (has_chunk_type(png, "PLTE") && png->header.color_type & NFH_PNG_HAS_PALETTE &&
      !png->packed.palette.color_count)
    nfh_palette_add_colors(&png->packed.palette, png->data, MIN(size / 3, 256), 3, false);
  else if (has_chunk_type(png, "tRNS"))
    parse_transparency(png, size);
  else if (has_chunk_type(png, "tEXt") && size > KEYWORD_SIZE &&
           memcmp(png->data, NFH_PNG_MARKER_KEYWORD, KEYWORD_SIZE) == 0)
    nfh_decoder_parse_marker(png->decoder, (char *)png->data + KEYWORD_SIZE, size - KEYWORD_SIZE);
  return true;
}

/* Stops after the header of the first IDAT chunk. */
static bool read_metadata(PngDecoder *png)
{
  if (!nfh_decoder_seek(png->decoder, strlen(NFH_PNG_SIGNATURE), SEEK_SET))
    return false;
  while (begin_chunk(png)) {
    if (png->bits_per_pixel && has_chunk_type(png, "IDAT")) {
      png->buffers.input_size = 0;
      return !(png->header.color_type & NFH_PNG_HAS_PALETTE) || png->packed.palette.color_count ||
             nfh_decoder_fail_corrupt(png->decoder, _("the palette is missing"));
    }
    if (!read_chunk_data(png) || !end_chunk(png) || !parse_chunk(png))
      break;
  }
  return false;
}

static bool inflate_bytes(PngDecoder *png, uint8_t *output, size_t size)
{
  png->buffers.output = output;
  png->buffers.output_size = size;
  while (png->codec->inflate(png->inflater, &png->buffers)) {
    if (png->buffers.output_size == 0)
      return true;
    if (png->buffers.input_size > 0)
      break;
    if (png->chunk.size == 0 && (!end_chunk(png) || !begin_chunk(png)))
      return false;
    if (!has_chunk_type(png, "IDAT"))
      return nfh_decoder_fail_truncated(png->decoder);
    if (!read_chunk_data(png))
      return false;
  }
  return nfh_decoder_fail_corrupt(png->decoder, _("the compressed data is invalid"));
}

/* Of the stages, only this one uses decoder->error. */
static bool inflate_band(const NfhBand *band, void *context, GError **error)
{
  PngDecoder *png = context;
  bool ok = inflate_bytes(png, band->buffer, band->row_count * (png->row_size + 1));
  for (int y = 0; ok && y < band->row_count; y++) {
    const uint8_t filter = band->buffer[y * (png->row_size + 1)];
    ok = filter <= NFH_PNG_FILTER_PAETH ||
         nfh_decoder_fail_invalid(png->decoder, "filter type", filter);
  }
  if (!ok)
    g_propagate_error(error, g_steal_pointer(&png->decoder->error));
  return ok;
}

static uint8_t *get_band_row(const PngDecoder *png, const NfhBand *band, int y)
{
  return band->buffer + y * (png->row_size + 1) + 1;
}

static bool unfilter_band(const NfhBand *band, void *context, GError **error)
{
  const PngDecoder *png = context;
  const NfhPngKernels *kernels = nfh_png_kernels(nfh_isa_detect());
  const uint8_t *above = png->previous_row;
  for (int y = 0; y < band->row_count; y++) {
    uint8_t *row = get_band_row(png, band, y);
    kernels->unfilter_row(row[-1], row, above, png->row_size, MAX(png->bits_per_pixel / 8, 1));
    above = row;
  }
  memcpy(png->previous_row, above, png->row_size);
  return true;
}

/* Returns `row` in the decoder's format, or nullptr if a palette index is out of range. */
static uint8_t *expand_row(const PngDecoder *png, uint8_t *row)
{
  const NfhPixelFormat format = png->decoder->format;
  if (png->packed.palette.color_count)
    return nfh_unpack_pixels(&png->packed, row, format, png->expanded_row, png->pass_width)
               ? png->expanded_row
               : nullptr;

  if (png->has_color_key) {
    const ptrdiff_t color_size = png->bits_per_pixel / 8, alpha_size = png->header.bit_depth / 8;
    uint8_t *pixel = png->expanded_row;
    for (int x = 0; x < png->pass_width; x++, row += color_size, pixel += color_size + alpha_size) {
      memcpy(pixel, row, color_size);
      memset(pixel + color_size, memcmp(row, png->color_key, color_size) ? 255 : 0, alpha_size);
    }
    row = png->expanded_row;
  }
  if (format.sample_type == NFH_SAMPLE_U16)
    nfh_sample_kernels(nfh_isa_detect())
        ->swap_bytes(row, (ptrdiff_t)png->pass_width * format.channel_count);
  return row;
}

static bool store_band(const NfhBand *band, void *context, GError **error)
{
  const PngDecoder *png = context;
  NfhDecoder *decoder = png->decoder;
  const ptrdiff_t pixel_size = nfh_format_get_pixel_size(decoder->format);
  for (int i = 0; i < band->row_count; i++) {
    const int y = png->pass.y + (band->y + i) * png->pass.y_step;
    NfhImageView view = {
        {0, y, decoder->info.width, 1}, expand_row(png, get_band_row(png, band, i)), 0};
    if (!view.pixels)
      return nfh_set_corrupt_error(error, "PNG", _("a palette index is out of range"));
    if (png->pass.x_step > 1) {
      nfh_decoder_load_row(decoder, y);
      for (ptrdiff_t x = 0; x < png->pass_width; x++)
        memcpy(decoder->row + (png->pass.x + x * png->pass.x_step) * pixel_size,
               view.pixels + x * pixel_size, pixel_size);
      view.pixels = decoder->row;
    }
    if (!nfh_pixel_store_write(decoder->store, &view, error))
      return false;
  }
  return true;
}

static bool decode_pass(PngDecoder *png, Pass pass)
{
  NfhDecoder *decoder = png->decoder;
  const int height = (decoder->info.height - pass.y + pass.y_step - 1) / pass.y_step;
  png->pass = pass;
  png->pass_width = (decoder->info.width - pass.x + pass.x_step - 1) / pass.x_step;
  if (png->pass_width == 0 || height == 0)
    return true;

  png->row_size = ((ptrdiff_t)png->pass_width * png->bits_per_pixel + 7) / 8;
  g_autofree uint8_t *previous_row = png->previous_row =
      g_malloc0(png->row_size + NFH_PNG_ROW_PADDING);
  g_autofree uint8_t *expanded_row = png->expanded_row = g_malloc(
      png->pass_width * nfh_format_get_pixel_size(decoder->format) + NFH_PACKED_ROW_PADDING);
  const int band_height = nfh_clamp(BAND_SIZE / png->row_size, 1, height);
  const NfhBandPipeline pipeline = {
      .height = height,
      .band_height = band_height,
      .buffer_size = band_height * (png->row_size + 1) + NFH_PNG_ROW_PADDING,
      .stages = {{inflate_band, png, true}, {unfilter_band, png, true}, {store_band, png, true}},
      .executor = decoder->options.executor};
  GError *error = nullptr;
  const bool ok = nfh_band_pipeline_run(&pipeline, &error);
  decoder->error = error;
  return ok;
}

static bool decode_passes(PngDecoder *png)
{
  static const Pass adam7_passes[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                      {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  if (!png->header.interlace_method)
    return decode_pass(png, (Pass){0, 0, 1, 1});
  for (size_t i = 0; i < G_N_ELEMENTS(adam7_passes); i++)
    if (!decode_pass(png, adam7_passes[i]))
      return false;
  return true;
}

bool nfh_decode_png(NfhDecoder *decoder)
{
  g_autofree PngDecoder *png = g_new0(PngDecoder, 1);
  png->decoder = decoder;
  png->codec = nfh_get_deflate_codec();
  if (!read_metadata(png))
    return false;
  if (decoder->options.palette)
    *decoder->options.palette = png->packed.palette;
  const int depth = png->header.bit_depth;
  const NfhPixelFormat format =
      png->packed.palette.color_count
          ? nfh_packed_format_get_unpacked(&png->packed)
          : (NfhPixelFormat){depth == 16 ? NFH_SAMPLE_U16 : NFH_SAMPLE_U8,
                             png->bits_per_pixel / depth + png->has_color_key};
  if (!nfh_decoder_begin_image(decoder, format, g_ntohl(png->header.width),
                               g_ntohl(png->header.height),
                               (double)png->bits_per_pixel / MAX_DEFLATE_RATIO))
    return false;

  png->inflater = png->codec->create_inflater();
  if (!png->inflater)
    return nfh_check_status(NFH_OUT_OF_MEMORY, &decoder->error);
  const bool ok = decode_passes(png) && end_chunk(png);
  png->codec->free_inflater(png->inflater);
  return ok;
}
