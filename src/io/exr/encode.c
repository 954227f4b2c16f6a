/* Uncompressed scanline EXR, through OpenEXRCore. */
#include "io/encoder.h"

#include <glib/gi18n-lib.h>
#include <openexr.h>

typedef struct {
  const NfhEncoder *encoder;
  exr_context_t exr;
  uint8_t *planes; /* one row, as the file stores it */
  GError *stream_error;
} ExrEncoder;

static int64_t write_bytes(exr_const_context_t exr, void *data, const void *bytes, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report_error)
{
  ExrEncoder *context = data;
  return !context->stream_error &&
                 nfh_encoder_write_at(context->encoder, offset, bytes, size, &context->stream_error)
             ? (int64_t)size
             : -1;
}

static void ignore_error(exr_const_context_t exr, exr_result_t result, const char *message)
{
}

static bool check_result(const ExrEncoder *context, exr_result_t result, GError **error)
{
  if (context->stream_error)
    g_propagate_error(error, g_error_copy(context->stream_error));
  else if (result != EXR_ERR_SUCCESS)
    nfh_set_error(error, NFH_ERROR_WRITE_FAILED, _("The %s encoder failed: %s."), "EXR",
                  exr_get_default_error_message(result));
  return !context->stream_error && result == EXR_ERR_SUCCESS;
}

static exr_result_t write_header(const ExrEncoder *context)
{
  const NfhEncoder *encoder = context->encoder;
  const char *names = nfh_format_is_gray(encoder->format) ? "YA" : "RGBA";
  const exr_pixel_type_t type =
      encoder->format.sample_type == NFH_SAMPLE_HALF ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
  int part;
  exr_result_t result = exr_add_part(context->exr, nullptr, EXR_STORAGE_SCANLINE, &part);
  if (result == EXR_ERR_SUCCESS)
    result = exr_initialize_required_attr_simple(context->exr, 0, encoder->source->width,
                                                 encoder->source->height, EXR_COMPRESSION_NONE);
  for (int i = 0; result == EXR_ERR_SUCCESS && i < encoder->format.channel_count; i++)
    result = exr_add_channel(context->exr, 0, (char[]){names[i], '\0'}, type,
                             EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
  if (result == EXR_ERR_SUCCESS && encoder->marker[0])
    result = exr_attr_set_string(context->exr, 0, "software", encoder->marker);
  return result == EXR_ERR_SUCCESS ? exr_write_header(context->exr) : result;
}

/* The planes are in the order of their names, which is the reverse of a pixel's: A, B, G, R. */
static void split_row(const NfhEncoder *encoder, const void *row, void *planes)
{
  const ptrdiff_t channel_count = encoder->format.channel_count, width = encoder->source->width;
  for (ptrdiff_t channel = channel_count - 1, i = 0; channel >= 0; channel--)
    for (ptrdiff_t x = 0; x < width; x++, i++)
      if (encoder->format.sample_type == NFH_SAMPLE_HALF)
        ((uint16_t *)planes)[i] = ((const uint16_t *)row)[x * channel_count + channel];
      else
        ((float *)planes)[i] = ((const float *)row)[x * channel_count + channel];
}

static bool write_band(const NfhBand *band, void *data, GError **error)
{
  const ExrEncoder *context = data;
  const ptrdiff_t row_size = context->encoder->row_size;
  exr_result_t result = EXR_ERR_SUCCESS;
  for (int y = 0; result == EXR_ERR_SUCCESS && y < band->row_count; y++) {
    split_row(context->encoder, band->buffer + y * row_size, context->planes);
    result = exr_write_scanline_chunk(context->exr, 0, band->y + y, context->planes, row_size);
  }
  return check_result(context, result, error);
}

bool nfh_encode_exr(const NfhEncoder *encoder, GError **error)
{
  g_autofree uint8_t *planes = g_malloc(encoder->row_size);
  ExrEncoder context = {.encoder = encoder, .planes = planes};
  exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
  initializer.error_handler_fn = ignore_error;
  initializer.user_data = &context;
  initializer.write_fn = write_bytes;
  bool ok =
      check_result(&context,
                   exr_start_write(&context.exr, "EXR", EXR_WRITE_FILE_DIRECTLY, &initializer),
                   error) &&
      check_result(&context, write_header(&context), error) &&
      nfh_encoder_write_bands(encoder, write_band, &context, error);
  const exr_result_t result = exr_finish(&context.exr);
  ok = ok && check_result(&context, result, error);
  g_clear_error(&context.stream_error);
  return ok;
}
