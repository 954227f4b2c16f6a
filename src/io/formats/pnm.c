/* Netpbm's PGM and PPM, as text or binary, and PFM. */
#include "io/decoder.h"

/* Consumes the one white space character that follows the number. */
static bool read_number(NfhDecoder *decoder, double *number)
{
  char text[32];
  size_t length = 0;
  for (int c; length < sizeof text - 1 && (c = getc_unlocked(decoder->file)) != EOF;) {
    if (c == '#')
      while (c != '\n' && c != '\r' && c != EOF)
        c = getc_unlocked(decoder->file);
    if (c != EOF && !g_ascii_isspace(c))
      text[length++] = c;
    else if (length > 0)
      break;
  }
  text[length] = '\0';
  char *end;
  *number = g_ascii_strtod(text, &end);
  if (length == 0)
    return nfh_decoder_fail_truncated(decoder);
  return (end == text + length && ABS(*number) <= G_MAXUINT32) ||
         nfh_decoder_fail_corrupt(decoder, _("a number is invalid"));
}

typedef struct {
  bool is_text;
  double max_value; /* in PFM, its sign is the byte order */
} PnmDecoder;

static bool read_row(NfhDecoder *decoder, uint8_t *row, void *context)
{
  const PnmDecoder *pnm = context;
  const NfhSampleType type = decoder->format.sample_type;
  const ptrdiff_t sample_count = (ptrdiff_t)decoder->info.width * decoder->format.channel_count;
  const ptrdiff_t size = nfh_sample_type_get_size(type);
  if (!pnm->is_text && !nfh_decoder_read(decoder, row, sample_count * size))
    return false;
  if (type == NFH_SAMPLE_FLOAT) {
    for (ptrdiff_t i = 0; pnm->max_value > 0 && i < sample_count; i++)
      ((uint32_t *)row)[i] = g_ntohl(((uint32_t *)row)[i]);
    return true;
  }
  if (type == NFH_SAMPLE_U16)
    nfh_sample_kernels(nfh_isa_detect())->swap_bytes(row, sample_count);

  const uint32_t max_value = pnm->max_value, max_sample = nfh_sample_type_get_max_value(type);
  for (ptrdiff_t i = 0; (pnm->is_text || max_value != max_sample) && i < sample_count; i++) {
    double value = size == 1 ? row[i] : ((uint16_t *)row)[i];
    if (pnm->is_text && !read_number(decoder, &value))
      return false;
    if (value < 0 || value > max_value)
      return nfh_decoder_fail_invalid(decoder, "sample", value);
    const uint32_t sample = ((uint32_t)value * max_sample + max_value / 2) / max_value;
    memcpy(row + i * size, &sample, size);
  }
  return true;
}

bool nfh_decode_pnm(NfhDecoder *decoder)
{
  char magic[2];
  double width, height, max_value;
  if (!nfh_decoder_read(decoder, magic, sizeof magic) || !read_number(decoder, &width) ||
      !read_number(decoder, &height) || !read_number(decoder, &max_value))
    return false;
  const bool is_float = strchr("fF", magic[1]), is_text = strchr("23", magic[1]);
  if (!is_float && (max_value < 1 || max_value > UINT16_MAX))
    return nfh_decoder_fail_invalid(decoder, "maxval", max_value);
  const NfhPixelFormat format = {is_float          ? NFH_SAMPLE_FLOAT
                                 : max_value < 256 ? NFH_SAMPLE_U8
                                                   : NFH_SAMPLE_U16,
                                 strchr("36F", magic[1]) ? 3 : 1};
  return nfh_decoder_begin_image(decoder, format, (gint64)width, (gint64)height,
                                 is_text ? 8 : 8.0 * nfh_format_get_pixel_size(format)) &&
         nfh_decoder_read_rows(decoder, (NfhRowLayout){read_row, &(PnmDecoder){is_text, max_value},
                                                       .is_bottom_first = is_float});
}
