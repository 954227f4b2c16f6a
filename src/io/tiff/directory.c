/* The tags of the first page: how its samples are stored, and GeoTIFF's and GDAL's. */
#include "io/geodesy.h"
#include "io/tiff/tiff-file.h"

#include <math.h>

static bool read_palette(NfhTiffDecoder *context)
{
  const uint16_t *red, *green, *blue;
  if (context->bit_count > 8 || context->sample_count > 1 ||
      !TIFFGetField(context->tiff, TIFFTAG_COLORMAP, &red, &green, &blue))
    return nfh_decoder_fail_unsupported(context->decoder, "PhotometricInterpretation",
                                        PHOTOMETRIC_PALETTE);
  context->packed.fields.bit_count = context->bit_count;
  for (int i = 0; i < 1 << context->bit_count; i++)
    nfh_palette_add_colors(&context->packed.palette,
                           (uint8_t[]){red[i] >> 8, green[i] >> 8, blue[i] >> 8}, 1, 3, false);
  return true;
}

static bool read_color_model(NfhTiffDecoder *context)
{
  TIFF *tiff = context->tiff;
  uint16_t compression, extra_count, *extra_types;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
  if (!TIFFIsCODECConfigured(compression) || compression == COMPRESSION_OJPEG)
    return nfh_decoder_fail_unsupported(context->decoder, "Compression", compression);
  TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &context->photometric);
  context->is_ycbcr_jpeg = context->photometric == PHOTOMETRIC_YCBCR &&
                           compression == COMPRESSION_JPEG &&
                           context->planar_config == PLANARCONFIG_CONTIG;
  if (context->is_ycbcr_jpeg && TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
    context->photometric = PHOTOMETRIC_RGB;
  context->color_count = context->photometric == PHOTOMETRIC_RGB ? 3 : 1;
  if (context->photometric > PHOTOMETRIC_PALETTE || context->sample_count < context->color_count)
    return nfh_decoder_fail_unsupported(context->decoder, "PhotometricInterpretation",
                                        context->photometric);

  /* An unspecified extra sample is alpha after RGB, but after gray it is a GeoTIFF's next band. */
  TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extra_types);
  const int extra_type = extra_count ? extra_types[0] : EXTRASAMPLE_UNSPECIFIED;
  context->has_alpha = context->sample_count > context->color_count &&
                       (context->color_count == 3 || extra_type != EXTRASAMPLE_UNSPECIFIED);
  context->is_premultiplied = context->has_alpha && extra_type == EXTRASAMPLE_ASSOCALPHA;
  return context->photometric != PHOTOMETRIC_PALETTE || read_palette(context);
}

static bool read_layout(NfhTiffDecoder *context)
{
  TIFF *tiff = context->tiff;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &context->width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &context->height);
  context->tile_width = context->width;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &context->tile_height);
  context->tile_height = MIN(context->tile_height, context->height);
  if (TIFFIsTiled(tiff)) {
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &context->tile_width);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &context->tile_height);
  }
  TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &context->bit_count);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &context->sample_format);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &context->sample_count);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &context->orientation);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &context->planar_config);
  if (context->sample_format == SAMPLEFORMAT_VOID)
    context->sample_format = SAMPLEFORMAT_UINT;

  const int bits = context->bit_count;
  const bool is_float = context->sample_format == SAMPLEFORMAT_IEEEFP;
  const bool is_signed = context->sample_format == SAMPLEFORMAT_INT;
  if (context->sample_format > SAMPLEFORMAT_VOID)
    return nfh_decoder_fail_unsupported(context->decoder, "SampleFormat", context->sample_format);
  if (bits != 16 && bits != 32 &&
      (is_float    ? bits != 64
       : is_signed ? bits != 8
                   : bits > 16 || !bits))
    return nfh_decoder_fail_unsupported(context->decoder, "BitsPerSample", bits);
  if (context->orientation != ORIENTATION_TOPLEFT && context->orientation != ORIENTATION_BOTLEFT)
    return nfh_decoder_fail_unsupported(context->decoder, "Orientation", context->orientation);
  context->white = is_float ? 1 : ldexp(1, bits - is_signed) - 1;
  context->is_elevation = is_float || is_signed || bits == 32;
  return nfh_check_image_size(context->tile_width, context->tile_height, &context->decoder->error);
}

enum {
  TAG_PIXEL_SCALE = 33550,
  TAG_TIEPOINT = 33922,
  TAG_TRANSFORMATION = 34264,
  TAG_KEY_DIRECTORY = 34735,
  TAG_GDAL_METADATA = 42112,
  TAG_GDAL_NO_DATA = 42113,
};

/* How libtiff passes the count depends on whether its version knows the tag. */
static NfhTagArray get_array(TIFF *tiff, uint32_t tag, TIFFDataType type)
{
  const TIFFField *field = TIFFFindField(tiff, tag, type);
  const char *values = nullptr;
  uint32_t count = 0;
  uint16_t short_count = 0;
  if (field && TIFFFieldPassCount(field))
    TIFFGetField(tiff, tag, TIFFFieldSetGetCountSize(field) == 4 ? (void *)&count : &short_count,
                 &values);
  else if (field && type == TIFF_ASCII && TIFFGetField(tiff, tag, &values) && values)
    count = strlen(values);
  return (NfhTagArray){values, values ? count + short_count : 0};
}

static char *get_text(TIFF *tiff, uint32_t tag)
{
  const NfhTagArray text = get_array(tiff, tag, TIFF_ASCII);
  return g_strndup(text.count ? text.values : "", text.count);
}

/* GDAL's factor from raw values to elevations, for the first band. */
static double get_band_scale(TIFF *tiff)
{
  static const char prefix[] = "sample=\"0\" role=\"scale\">";
  g_autofree char *xml = get_text(tiff, TAG_GDAL_METADATA);
  const char *item = strstr(xml, prefix);
  const double scale = item ? g_ascii_strtod(item + strlen(prefix), nullptr) : 1;
  return isfinite(scale) && scale > 0 ? scale : 1;
}

static void read_georeference(NfhTiffDecoder *context)
{
  TIFF *tiff = context->tiff;
  const NfhGeoTiffTags tags = {get_array(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE),
                               get_array(tiff, TAG_TIEPOINT, TIFF_DOUBLE),
                               get_array(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE),
                               get_array(tiff, TAG_KEY_DIRECTORY, TIFF_SHORT)};
  NfhFileInfo *info = &context->decoder->info;
  info->width = context->width;
  info->height = context->height;
  nfh_set_scale_from_geotiff(info, &tags);
  context->meters_per_step = info->meters_per_unit * get_band_scale(tiff);

  g_autofree char *text = get_text(tiff, TAG_GDAL_NO_DATA);
  char *end;
  const double no_data = g_ascii_strtod(text, &end);
  /* In one channel of a color it is an ordinary value. */
  const bool is_gray = context->color_count == 1 && !context->packed.palette.color_count;
  context->no_data = end > text && is_gray ? no_data : NAN;
}

bool nfh_tiff_read_directory(NfhTiffDecoder *context)
{
  context->photometric = PHOTOMETRIC_MINISBLACK;
  if (!read_layout(context) || !read_color_model(context))
    return false;
  const char *software;
  if (TIFFGetField(context->tiff, TIFFTAG_SOFTWARE, &software))
    nfh_decoder_parse_marker(context->decoder, software, strlen(software));
  read_georeference(context);
  return true;
}
