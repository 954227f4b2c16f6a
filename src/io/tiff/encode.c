/* Uncompressed TIFF in strips, through libtiff. */
#include "io/tiff/tiff-file.h"

/* With more pixel data, the strips' offsets might not fit 32 bits. */
constexpr guint64 MAX_CLASSIC_SIZE = UINT32_MAX - (16 << 20);

static void set_tags(TIFF *tiff, const NfhEncoder *encoder)
{
  const NfhPixelFormat format = encoder->format;
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, encoder->source->width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, encoder->source->height);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, encoder->band_height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, format.channel_count);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)nfh_sample_type_get_size(format.sample_type));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               format.sample_type == NFH_SAMPLE_FLOAT ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
               nfh_format_is_gray(format) ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (nfh_format_has_alpha(format))
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
  if (encoder->marker[0])
    TIFFSetField(tiff, TIFFTAG_SOFTWARE, encoder->marker);
}

static bool write_band(const NfhBand *band, void *context, GError **error)
{
  NfhTiffStream *stream = context;
  const tmsize_t size =
      TIFFWriteRawStrip(stream->tiff, band->y / stream->encoder->band_height, band->buffer,
                        band->row_count * stream->encoder->row_size);
  return nfh_tiff_stream_check(stream, size >= 0, error);
}

bool nfh_encode_tiff(const NfhEncoder *encoder, GError **error)
{
  const bool is_big = (guint64)encoder->row_size * encoder->source->height > MAX_CLASSIC_SIZE;
  g_auto(NfhTiffStream) stream = {.encoder = encoder};
  if (!nfh_tiff_stream_open(&stream, is_big ? "w8" : "w", error))
    return false;
  set_tags(stream.tiff, encoder);
  return nfh_encoder_write_bands(encoder, write_band, &stream, error) &&
         nfh_tiff_stream_check(&stream, TIFFFlush(stream.tiff), error);
}
