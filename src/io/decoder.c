#include "io/decoder.h"

#include <errno.h>

void nfh_decoder_clear(NfhDecoder *decoder)
{
  g_clear_pointer(&decoder->file, fclose);
  g_clear_pointer(&decoder->store, nfh_pixel_store_free);
  g_clear_pointer(&decoder->row, g_free);
  g_clear_error(&decoder->error);
}

bool nfh_set_corrupt_error(GError **error, const char *format_name, const char *cause)
{
  g_autofree char *valid_cause = g_utf8_make_valid(cause, -1);
  return nfh_set_error(error, NFH_ERROR_CORRUPT_FILE, _("The %s data is corrupt: %s."), format_name,
                       valid_cause);
}

bool nfh_decoder_fail_corrupt(NfhDecoder *decoder, const char *cause)
{
  return !decoder->error && nfh_set_corrupt_error(&decoder->error, decoder->format_name, cause);
}

bool nfh_decoder_fail_truncated(NfhDecoder *decoder)
{
  return nfh_decoder_fail_corrupt(decoder, _("the file is truncated"));
}

bool nfh_decoder_fail_invalid(NfhDecoder *decoder, const char *field, gint64 value)
{
  g_autofree char *cause = g_strdup_printf(_("`%s` has the invalid value %.0f"), field, 1. * value);
  return nfh_decoder_fail_corrupt(decoder, cause);
}

bool nfh_decoder_fail_unsupported(NfhDecoder *decoder, const char *field, gint64 value)
{
  return !decoder->error && nfh_set_error(&decoder->error, NFH_ERROR_UNSUPPORTED_FORMAT,
                                          _("A %s file whose `%s` is %.0f is not supported."),
                                          decoder->format_name, field, (double)value);
}

bool nfh_decoder_read(NfhDecoder *decoder, void *bytes, size_t size)
{
  if (fread(bytes, 1, size, decoder->file) == size)
    return true;
  return ferror(decoder->file) ? nfh_decoder_fail_corrupt(decoder, g_strerror(errno))
                               : nfh_decoder_fail_truncated(decoder);
}

bool nfh_decoder_seek(NfhDecoder *decoder, gint64 offset, int whence)
{
  return fseeko(decoder->file, offset, whence) == 0 || nfh_decoder_fail_truncated(decoder);
}

size_t nfh_decoder_read_at(const NfhDecoder *decoder, gint64 offset, void *bytes, size_t size)
{
  FILE *file = decoder->file;
  flockfile(file);
  size = fseeko(file, offset, SEEK_SET) == 0 ? fread(bytes, 1, size, file) : 0;
  funlockfile(file);
  return size;
}

void nfh_decoder_parse_marker(NfhDecoder *decoder, const char *text, size_t size)
{
  g_autofree char *marker = g_strndup(text, MIN(size, NFH_MARKER_SIZE));
  if (g_str_has_prefix(marker, NFH_MARKER_PREFIX) && g_str_is_ascii(marker))
    g_strlcpy(decoder->info.map_name, marker + strlen(NFH_MARKER_PREFIX), NFH_MAP_NAME_SIZE);
}

bool nfh_decoder_begin_image(NfhDecoder *decoder, NfhPixelFormat format, gint64 width,
                             gint64 height, double min_bits_per_pixel)
{
  if (!nfh_check_image_size(width, height, &decoder->error))
    return false;
  decoder->info.width = width;
  decoder->info.height = height;
  decoder->format = format;
  if (decoder->is_probe)
    return false;
  if (min_bits_per_pixel * width * height > 8.0 * (decoder->file_size - ftello(decoder->file)))
    return nfh_decoder_fail_truncated(decoder);

  decoder->row = g_malloc0(width * nfh_format_get_pixel_size(format) + NFH_PACKED_ROW_PADDING);
  decoder->store = nfh_pixel_store_new(format, width, height, &decoder->error);
  return decoder->store;
}

bool nfh_decoder_store_row(NfhDecoder *decoder, int y)
{
  const NfhImageView view = {{0, y, decoder->info.width, 1}, decoder->row, 0};
  return nfh_pixel_store_write(decoder->store, &view, &decoder->error);
}

void nfh_decoder_load_row(NfhDecoder *decoder, int y)
{
  nfh_image_read_pixels(nfh_pixel_store_get_image(decoder->store),
                        (NfhRect){0, y, decoder->info.width, 1}, decoder->row);
}

bool nfh_decoder_read_rows(NfhDecoder *decoder, NfhRowLayout layout)
{
  const int width = decoder->info.width, height = decoder->info.height;
  const size_t bit_count = layout.packed ? layout.packed->fields.bit_count
                                         : 8 * nfh_format_get_pixel_size(decoder->format);
  const size_t alignment = layout.is_word_aligned ? 4 : 1;
  const size_t row_size = ((width * bit_count - 1) / (8 * alignment) + 1) * alignment;
  g_autofree uint8_t *row = g_malloc0(row_size + NFH_PACKED_ROW_PADDING);
  for (int y = 0; y < height; y++) {
    if (!(layout.read_row ? layout.read_row(decoder, row, layout.context)
                          : nfh_decoder_read(decoder, row, row_size)))
      return false;
    if (layout.packed &&
        !nfh_unpack_pixels(layout.packed, row, decoder->format, decoder->row, width))
      return nfh_decoder_fail_corrupt(decoder, _("a palette index is out of range"));
    const NfhImageView view = {{0, layout.is_bottom_first ? height - 1 - y : y, width, 1},
                               layout.packed ? decoder->row : row,
                               0};
    if (!nfh_pixel_store_write(decoder->store, &view, &decoder->error))
      return false;
  }
  return true;
}

bool nfh_decoder_unpremultiply(NfhDecoder *decoder, bool is_declared)
{
  constexpr float TOLERANCE = 1.002f; /* the rounding of half floats */
  const NfhSampleKernels *kernels = nfh_sample_kernels(nfh_isa_detect());
  const NfhPixelFormat format = decoder->format;
  const ptrdiff_t sample_count = (ptrdiff_t)decoder->info.width * format.channel_count;
  g_autofree float *samples = g_new(float, sample_count);
  bool has_partial_alpha = false;
  for (int y = 0; y < decoder->info.height; y++) {
    nfh_decoder_load_row(decoder, y);
    kernels->convert_samples(format.sample_type, decoder->row, NFH_SAMPLE_FLOAT, samples,
                             sample_count);
    for (float *pixel = samples; pixel < samples + sample_count; pixel += format.channel_count) {
      const float alpha = pixel[format.channel_count - 1];
      for (int channel = 0; alpha < 1 && channel < format.channel_count - 1; channel++) {
        if (!is_declared && !(pixel[channel] <= alpha * TOLERANCE))
          return true;
        has_partial_alpha |= alpha > 0;
        pixel[channel] = alpha > 0 ? pixel[channel] / alpha : pixel[channel];
      }
    }
    if (is_declared) {
      kernels->convert_samples(NFH_SAMPLE_FLOAT, samples, format.sample_type, decoder->row,
                               sample_count);
      if (!nfh_decoder_store_row(decoder, y))
        return false;
    }
  }
  return is_declared || !has_partial_alpha || nfh_decoder_unpremultiply(decoder, true);
}
