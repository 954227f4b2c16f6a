/* Headerless height maps: little-endian R16 and R32 (float), and SRTM's big-endian HGT. */
#include "io/decoder.h"
#include "io/geodesy.h"

#include <math.h>

static bool decode_raw(NfhDecoder *decoder, NfhSampleType sample_type)
{
  const int sample_size = nfh_sample_type_get_size(sample_type);
  const gint64 sample_count = decoder->file_size / sample_size;
  const bool has_size = decoder->options.raw_width > 0;
  const gint64 width = has_size ? decoder->options.raw_width : llround(sqrt(sample_count));
  const gint64 height = has_size ? sample_count / width : width;
  if (width * height * sample_size == decoder->file_size)
    return nfh_decoder_begin_image(decoder, (NfhPixelFormat){sample_type, 1}, width, height, 0) &&
           nfh_decoder_read_rows(decoder, (NfhRowLayout){});
  if (has_size)
    return nfh_set_error(&decoder->error, NFH_ERROR_INVALID_ARGUMENT,
                         _("The file has %.0f bytes, which is not %.0f × %.0f samples of %d bits."),
                         (double)decoder->file_size, (double)width, (double)height,
                         8 * sample_size);
  return nfh_set_error(&decoder->error, NFH_ERROR_CORRUPT_FILE,
                       _("The file has %.0f bytes, which is not a square of %d-bit samples. It is "
                         "truncated, or its size must be given."),
                       (double)decoder->file_size, 8 * sample_size);
}

bool nfh_decode_r16(NfhDecoder *decoder)
{
  return decode_raw(decoder, NFH_SAMPLE_U16);
}

bool nfh_decode_r32(NfhDecoder *decoder)
{
  return decode_raw(decoder, NFH_SAMPLE_FLOAT);
}

/* A tile is named after its southwest corner, as in N45E006. A renamed one counts as equatorial. */
static double get_center_latitude(const char *name)
{
  const char hemisphere = g_ascii_toupper(name[0]);
  if ((hemisphere != 'N' && hemisphere != 'S') || !g_ascii_isdigit(name[1]) ||
      !g_ascii_isdigit(name[2]))
    return 0;
  return (hemisphere == 'N' ? 1 : -1) * (10 * (name[1] - '0') + name[2] - '0') + 0.5;
}

static bool read_hgt_row(NfhDecoder *decoder, uint8_t *row, void *context)
{
  constexpr int16_t NO_DATA = INT16_MIN;
  const int width = decoder->info.width;
  uint16_t *samples = (uint16_t *)decoder->row;
  if (!nfh_decoder_read(decoder, samples, width * sizeof *samples))
    return false;
  for (int x = 0; x < width; x++) {
    const int16_t elevation = (int16_t)g_ntohs(samples[x]);
    ((float *)row)[x] = elevation == NO_DATA ? NAN : elevation;
  }
  return true;
}

bool nfh_decode_hgt(NfhDecoder *decoder)
{
  const gint64 size = llround(sqrt(decoder->file_size / 2.0));
  if (size < 2 || 2 * size * size != decoder->file_size)
    return nfh_decoder_fail_truncated(decoder);
  decoder->info.meters_per_unit = 1;
  nfh_set_scale_from_degrees(&decoder->info, 1.0 / (size - 1), get_center_latitude(decoder->name));
  return nfh_decoder_begin_image(decoder, (NfhPixelFormat){NFH_SAMPLE_FLOAT, 1}, size, size, 0) &&
         nfh_decoder_read_rows(decoder, (NfhRowLayout){.read_row = read_hgt_row});
}
