/* The first page of a TIFF file, through libtiff. Bands of tiles or strips decode in parallel. */
#include "io/tiff/tiff-file.h"

#include <math.h>

/* Above this, unsigned 16-bit samples are a range scaled for an engine, and not meters. */
constexpr double MAX_ELEVATION = 9000;
/* Above this, 32-bit integer samples are an image editor's normalized range, and not meters. */
constexpr double MAX_INTEGER_ELEVATION = 1 << 24;
constexpr gint64 MAX_TILE_SIZE = 1 << 30;
/* A larger strip is decoded row by row, which is slower. */
constexpr gint64 MAX_STRIP_SIZE = 32 << 20;
/* Each band parses the directory again. */
constexpr int MIN_BAND_PIXEL_COUNT = 1 << 18;
constexpr int MAX_BAND_COUNT = 64;

/* The start of a band's buffer. The three arrays follow it. */
typedef struct {
  const NfhTiffDecoder *context;
  double max_sample;
  double *samples; /* one channel of a row */
  uint8_t *pixels; /* a row in the decoder's format */
  uint8_t *tile;
} BandBuffers;

static NfhPixelFormat select_format(const NfhTiffDecoder *context)
{
  if (context->packed.palette.color_count)
    return nfh_packed_format_get_unpacked(&context->packed);
  return (NfhPixelFormat){context->is_elevation || !isnan(context->no_data) ? NFH_SAMPLE_FLOAT
                          : context->bit_count > 8                          ? NFH_SAMPLE_U16
                                                                            : NFH_SAMPLE_U8,
                          context->color_count + context->has_alpha};
}

/* Loads every `step`th sample of `row`, from `first`. */
static void load_samples(const NfhTiffDecoder *context, const void *row, int first, ptrdiff_t step,
                         double *samples, ptrdiff_t sample_count)
{
#define LOAD_IF_TYPE(format, Type)                                                                 \
  if (context->sample_format == SAMPLEFORMAT_##format && context->bit_count == 8 * sizeof(Type)) { \
    for (ptrdiff_t x = 0; x < sample_count; x++)                                                   \
      samples[x] = ((const Type *)row)[first + x * step];                                          \
    return;                                                                                        \
  }
  LOAD_IF_TYPE(IEEEFP, _Float16)
  LOAD_IF_TYPE(IEEEFP, float)
  LOAD_IF_TYPE(IEEEFP, double)
  LOAD_IF_TYPE(INT, int8_t)
  LOAD_IF_TYPE(INT, int16_t)
  LOAD_IF_TYPE(INT, int32_t)
  LOAD_IF_TYPE(UINT, uint16_t)
  LOAD_IF_TYPE(UINT, uint32_t)
  for (ptrdiff_t x = 0; x < sample_count; x++)
    samples[x] = nfh_get_packed_value(row, first + x * step, context->bit_count);
}

/* Converts band->samples into one channel of band->pixels. */
static void convert_channel(BandBuffers *band, int channel, int pixel_count)
{
  const NfhTiffDecoder *context = band->context;
  const NfhPixelFormat format = context->decoder->format;
  const bool is_color = channel < context->color_count;
  const bool is_inverted = is_color && context->photometric == PHOTOMETRIC_MINISWHITE;
  const double white = context->white;
  const double scale = is_color && context->is_elevation
                           ? 1
                           : nfh_sample_type_get_max_value(format.sample_type) / white;
  const double no_data = is_color ? context->no_data : NAN;
  const float float_no_data = white == 1 ? no_data : NAN; /* the tag is text, and may be rounded */
  const double *samples = band->samples;
  void *restrict pixels = band->pixels;
  double max_sample = band->max_sample;
  for (ptrdiff_t x = 0, i = channel; x < pixel_count; x++, i += format.channel_count) {
    double sample = samples[x] == no_data || (float)samples[x] == float_no_data ? NAN : samples[x];
    max_sample = sample > max_sample ? sample : max_sample;
    sample = scale * (is_inverted ? white - sample : sample);
    const double rounded = sample + 0.5; /* once truncated; an integer sample is not negative */
    if (format.sample_type == NFH_SAMPLE_FLOAT)
      ((float *)pixels)[i] = sample;
    else if (format.sample_type == NFH_SAMPLE_U16)
      ((uint16_t *)pixels)[i] = rounded;
    else
      ((uint8_t *)pixels)[i] = rounded;
  }
  if (is_color)
    band->max_sample = max_sample;
}

static bool is_planar(const NfhTiffDecoder *context)
{
  return context->planar_config == PLANARCONFIG_SEPARATE && context->sample_count > 1;
}

/* Whether the file's rows are in the decoder's format, and none of their values is of interest. */
static bool can_copy_rows(const NfhTiffDecoder *context)
{
  const NfhPixelFormat format = context->decoder->format;
  return !is_planar(context) && context->sample_count == format.channel_count &&
         context->bit_count == 8 * nfh_sample_type_get_size(format.sample_type) &&
         context->white == nfh_sample_type_get_max_value(format.sample_type) &&
         context->photometric != PHOTOMETRIC_MINISWHITE && isnan(context->no_data) &&
         context->decoder->info.meters_per_pixel == 0;
}

static void convert_row(BandBuffers *band, const uint8_t *row, int plane, int pixel_count)
{
  const NfhTiffDecoder *context = band->context;
  const NfhPixelFormat format = context->decoder->format;
  if (context->packed.palette.color_count) {
    nfh_unpack_pixels(&context->packed, row, format, band->pixels, pixel_count);
  } else if (can_copy_rows(context)) {
    memcpy(band->pixels, row, pixel_count * nfh_format_get_pixel_size(format));
  } else {
    const int step = is_planar(context) ? 1 : context->sample_count;
    for (int i = 0; i < MIN(step, format.channel_count); i++) {
      load_samples(context, row, i, step, band->samples, pixel_count);
      convert_channel(band, plane + i, pixel_count);
    }
  }
}

static bool is_read_by_row(TIFF *tiff)
{
  return !TIFFIsTiled(tiff) && TIFFStripSize(tiff) > MAX_STRIP_SIZE;
}

static tmsize_t get_tile_size(TIFF *tiff)
{
  return TIFFIsTiled(tiff)      ? TIFFTileSize(tiff)
         : is_read_by_row(tiff) ? TIFFScanlineSize(tiff)
                                : TIFFStripSize(tiff);
}

static bool decode_tile(BandBuffers *band, NfhTiffStream *stream, NfhRect tile, int plane,
                        GError **error)
{
  const NfhTiffDecoder *context = band->context;
  const NfhDecoder *decoder = context->decoder;
  TIFF *tiff = stream->tiff;
  const uint32_t index = TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, tile.x, tile.y, 0, plane)
                                           : TIFFComputeStrip(tiff, tile.y, plane);
  /* GDAL leaves out the tiles and strips that are all no-data, or else all zero. */
  const bool is_missing = (decoder->info.meters_per_pixel > 0 || !isnan(context->no_data)) &&
                          !TIFFGetStrileByteCount(tiff, index) && !TIFFGetStrileOffset(tiff, index);
  if (is_missing && isnan(context->no_data))
    return true;
  const tmsize_t result = is_missing          ? 0
                          : TIFFIsTiled(tiff) ? TIFFReadEncodedTile(tiff, index, band->tile, -1)
                          : is_read_by_row(tiff)
                              ? TIFFReadScanline(tiff, band->tile, tile.y, plane)
                              : TIFFReadEncodedStrip(tiff, index, band->tile, -1);
  if (!nfh_tiff_stream_check(stream, result >= 0, error))
    return false;

  const ptrdiff_t stride = TIFFIsTiled(tiff) ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
  for (int i = 0; i < tile.height; i++) {
    const int y = context->orientation == ORIENTATION_TOPLEFT
                      ? tile.y + i
                      : decoder->info.height - 1 - tile.y - i;
    const NfhImageView view = {{tile.x, y, tile.width, 1}, band->pixels, 0};
    if (plane > 0)
      nfh_image_read_pixels(nfh_pixel_store_get_image(decoder->store), view.rect, view.pixels);
    if (is_missing)
      memset(view.pixels, 0xff, tile.width * nfh_format_get_pixel_size(decoder->format)); /* NaN */
    else
      convert_row(band, band->tile + i * stride, plane, tile.width);
    if (!nfh_pixel_store_write(decoder->store, &view, error))
      return false;
  }
  return true;
}

/* The bytes of a padded row of RGBA floats, which also hold a row of doubles. */
static size_t get_row_capacity(const NfhTiffDecoder *context)
{
  return 4 * sizeof(float) * (context->width + 1);
}

static bool decode_band(const NfhBand *rows, void *data, GError **error)
{
  const NfhTiffDecoder *context = data;
  BandBuffers *band = (BandBuffers *)rows->buffer;
  uint8_t *pixels = (uint8_t *)(band + 1) + get_row_capacity(context);
  *band =
      (BandBuffers){context, 0, (double *)(band + 1), pixels, pixels + get_row_capacity(context)};

  g_auto(NfhTiffStream) stream = {.decoder = context->decoder};
  if (!nfh_tiff_stream_open(&stream, "rm", error))
    return false;
  if (context->is_ycbcr_jpeg)
    TIFFSetField(stream.tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  /* The file may have changed since the buffers were sized. */
  if (!nfh_tiff_stream_check(&stream, get_tile_size(stream.tiff) == context->tile_size, error))
    return false;

  const NfhRect bounds = {0, rows->y, context->width, rows->row_count};
  NfhRect tile = {0, 0, context->tile_width,
                  is_read_by_row(stream.tiff) ? 1 : context->tile_height};
  const int plane_count = is_planar(context) ? context->decoder->format.channel_count : 1;
  for (int plane = 0; plane < plane_count; plane++)
    for (tile.y = bounds.y; tile.y < bounds.y + bounds.height; tile.y += tile.height)
      for (tile.x = 0; tile.x < bounds.width; tile.x += tile.width)
        if (!decode_tile(band, &stream, nfh_rect_intersect(tile, bounds), plane, error))
          return false;
  return true;
}

static bool update_max_sample(const NfhBand *rows, void *max_sample, GError **error)
{
  *(double *)max_sample = MAX(*(double *)max_sample, ((BandBuffers *)rows->buffer)->max_sample);
  return true;
}

static bool decode_bands(NfhTiffDecoder *context)
{
  NfhDecoder *decoder = context->decoder;
  context->tile_size = get_tile_size(context->tiff);
  if (context->tile_size <= 0 || context->tile_size > MAX_TILE_SIZE)
    return nfh_decoder_fail_invalid(decoder, "tile size", context->tile_size);
  const int min_height =
      MAX(MIN_BAND_PIXEL_COUNT / context->width, context->height / MAX_BAND_COUNT);
  const NfhBandPipeline pipeline = {
      .height = context->height,
      .band_height = (min_height / context->tile_height + 1) * context->tile_height,
      .buffer_size = sizeof(BandBuffers) + 2 * get_row_capacity(context) + context->tile_size,
      .stages = {{decode_band, context, false}, {update_max_sample, &context->max_sample, true}},
      .executor = decoder->options.executor};
  return nfh_band_pipeline_run(&pipeline, &decoder->error);
}

static bool normalize_colors(const NfhTiffDecoder *context)
{
  NfhDecoder *decoder = context->decoder;
  const int channel_count = decoder->format.channel_count;
  for (int y = 0; y < decoder->info.height; y++) {
    nfh_decoder_load_row(decoder, y);
    for (int i = 0; i < decoder->info.width * channel_count; i++)
      if (i % channel_count < context->color_count)
        ((float *)decoder->row)[i] /= context->white;
    if (!nfh_decoder_store_row(decoder, y))
      return false;
  }
  return true;
}

/* Depends on max_sample, so that a probe's answer is provisional. */
static double get_meters_per_unit(const NfhTiffDecoder *context)
{
  const double step = context->meters_per_step;
  const bool is_georeferenced = context->decoder->info.meters_per_pixel > 0;
  if (context->color_count > 1 || context->packed.palette.color_count)
    return 0;
  if (context->sample_format == SAMPLEFORMAT_IEEEFP)
    return is_georeferenced ? step : 0;
  if (context->is_elevation)
    return context->max_sample <= MAX_INTEGER_ELEVATION ? step : 0;
  return is_georeferenced && context->bit_count > 8 && context->max_sample * step <= MAX_ELEVATION
             ? context->white * step
             : 0;
}

bool nfh_decode_tiff(NfhDecoder *decoder)
{
  g_auto(NfhTiffStream) stream = {.decoder = decoder};
  if (!nfh_tiff_stream_open(&stream, "rm", &decoder->error))
    return false;
  NfhTiffDecoder context = {.decoder = decoder, .tiff = stream.tiff};
  if (!nfh_tiff_read_directory(&context) || !nfh_tiff_stream_check(&stream, true, &decoder->error))
    return false;
  decoder->info.meters_per_unit = get_meters_per_unit(&context);
  if (!nfh_decoder_begin_image(decoder, select_format(&context), context.width, context.height,
                               0) ||
      !decode_bands(&context))
    return false;

  decoder->info.meters_per_unit = get_meters_per_unit(&context);
  const bool is_normalized = context.white > 1 && context.max_sample > MAX_INTEGER_ELEVATION;
  return (!is_normalized || normalize_colors(&context)) &&
         (!context.is_premultiplied || nfh_decoder_unpremultiply(decoder, true));
}
