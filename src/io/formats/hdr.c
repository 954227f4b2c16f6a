/* Radiance RGBE. */
#include "io/decoder.h"

#include <math.h>

constexpr int MAX_RUN_LENGTH = 127;
constexpr int MIN_RLE_WIDTH = 8;
constexpr int MAX_RLE_WIDTH = 0x7fff;

/* Reads a line without its end, and drops what exceeds `size`. */
static bool read_line(NfhDecoder *decoder, char *line, size_t size)
{
  size_t length = 0;
  for (char c = 0; c != '\n';) {
    if (!nfh_decoder_read(decoder, &c, 1))
      return false;
    if (length < size - 1 && c != '\n' && c != '\r')
      line[length++] = c;
  }
  line[length] = '\0';
  return true;
}

static bool read_header(NfhDecoder *decoder, bool *is_bottom_first)
{
  char line[128];
  bool is_supported = true;
  do {
    if (!read_line(decoder, line, sizeof line))
      return false;
    is_supported &= !g_str_equal(line, "FORMAT=32-bit_rle_xyze");
  } while (line[0]);

  if (!read_line(decoder, line, sizeof line))
    return false;
  g_auto(GStrv) words = g_strsplit(g_strstrip(line), " ", 4);
  if (g_strv_length(words) != 4)
    return nfh_decoder_fail_corrupt(decoder, _("the header is invalid"));
  *is_bottom_first = !g_str_equal(words[0], "-Y");
  if (!is_supported || !g_str_equal(words[2], "+X"))
    return nfh_set_error(&decoder->error, NFH_ERROR_UNSUPPORTED_FORMAT,
                         _("An HDR file that is XYZE, rotated or mirrored is not supported."));
  return nfh_decoder_begin_image(decoder, (NfhPixelFormat){NFH_SAMPLE_FLOAT, 3},
                                 g_ascii_strtoll(words[3], nullptr, 10),
                                 g_ascii_strtoll(words[1], nullptr, 10), 4 * 16.0 / MAX_RUN_LENGTH);
}

static bool read_rle_channel(NfhDecoder *decoder, uint8_t (*pixels)[4], int channel)
{
  for (int x = 0; x < decoder->info.width;) {
    uint8_t code, values[MAX_RUN_LENGTH + 1];
    if (!nfh_decoder_read_byte(decoder, &code))
      return false;
    const bool is_run = code > sizeof values;
    const int pixel_count = is_run ? code - (int)sizeof values : code;
    if (pixel_count == 0 || pixel_count > decoder->info.width - x)
      return nfh_decoder_fail_invalid(decoder, "run length", pixel_count);
    if (!(is_run ? nfh_decoder_read_byte(decoder, values)
                 : nfh_decoder_read(decoder, values, pixel_count)))
      return false;
    for (int i = 0; i < pixel_count; i++)
      pixels[x++][channel] = values[is_run ? 0 : i];
  }
  return true;
}

static bool read_rgbe_pixels(NfhDecoder *decoder, uint8_t (*pixels)[4])
{
  const int width = decoder->info.width;
  const uint8_t *first = pixels[0];
  if (!nfh_decoder_read(decoder, pixels, sizeof *pixels))
    return false;
  if (width < MIN_RLE_WIDTH || width > MAX_RLE_WIDTH || first[0] != 2 || first[1] != 2 ||
      first[2] > MAX_RLE_WIDTH >> 8)
    return nfh_decoder_read(decoder, pixels + 1, (width - 1) * sizeof *pixels);

  if ((first[2] << 8 | first[3]) != width)
    return nfh_decoder_fail_invalid(decoder, "scanline width", first[2] << 8 | first[3]);
  for (int channel = 0; channel < 4; channel++)
    if (!read_rle_channel(decoder, pixels, channel))
      return false;
  return true;
}

/* `scales` has the factor for each exponent. */
static bool read_row(NfhDecoder *decoder, uint8_t *row, void *scales)
{
  uint8_t (*pixels)[4] = (void *)decoder->row;
  if (!read_rgbe_pixels(decoder, pixels))
    return false;
  /* Encoders round the mantissa down, so the middle of its interval is the best estimate. */
  float *sample = (float *)row;
  for (int x = 0; x < decoder->info.width; x++)
    for (int channel = 0; channel < 3; channel++)
      *sample++ = (pixels[x][channel] + 0.5f) * ((const float *)scales)[pixels[x][3]];
  return true;
}

bool nfh_decode_hdr(NfhDecoder *decoder)
{
  float scales[256] = {};
  for (int exponent = 1; exponent < 256; exponent++)
    scales[exponent] = ldexpf(1, exponent - (128 + 8));
  NfhRowLayout layout = {.read_row = read_row, .context = scales};
  return read_header(decoder, &layout.is_bottom_first) && nfh_decoder_read_rows(decoder, layout);
}
