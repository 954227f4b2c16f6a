/* Connects libtiff to a decoder's file or an encoder's stream. */
#include "io/tiff/tiff-file.h"

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
  NfhTiffStream *stream = handle;
  const tmsize_t read_size =
      stream->decoder ? nfh_decoder_read_at(stream->decoder, stream->position, bytes, size) : 0;
  stream->position += read_size;
  stream->is_truncated = read_size < size;
  return read_size;
}

static tmsize_t write_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
  NfhTiffStream *stream = handle;
  if (!stream->encoder || stream->error ||
      !nfh_encoder_write_at(stream->encoder, stream->position, bytes, size, &stream->error))
    return -1;
  stream->position += size;
  stream->size = MAX(stream->size, stream->position);
  return size;
}

static toff_t seek_stream(thandle_t handle, toff_t offset, int whence)
{
  NfhTiffStream *stream = handle;
  return stream->position = offset + (whence == SEEK_SET   ? 0
                                      : whence == SEEK_CUR ? stream->position
                                                           : stream->size);
}

static toff_t get_stream_size(thandle_t handle)
{
  return ((NfhTiffStream *)handle)->size;
}

static int keep_stream_open(thandle_t handle)
{
  return 0;
}

static void set_error(NfhTiffStream *stream, const char *cause)
{
  if (stream->error)
    return;
  if (stream->decoder)
    nfh_set_corrupt_error(&stream->error, "TIFF",
                          stream->is_truncated ? _("the file is truncated") : cause);
  else
    nfh_set_error(&stream->error, NFH_ERROR_WRITE_FAILED, _("The %s encoder failed: %s."), "TIFF",
                  cause);
}

/* `handle` is null for a warning. */
static int on_message(TIFF *tiff, void *handle, const char *function, const char *format,
                      va_list arguments)
{
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  if (handle)
    set_error(handle, message);
  return true;
}

bool nfh_tiff_stream_check(NfhTiffStream *stream, bool is_successful, GError **error)
{
  if (!is_successful)
    set_error(stream, _("the compressed data is invalid"));
  if (stream->error)
    g_propagate_error(error, g_error_copy(stream->error));
  return !stream->error;
}

bool nfh_tiff_stream_open(NfhTiffStream *stream, const char *mode, GError **error)
{
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  if (!options)
    return nfh_check_status(NFH_OUT_OF_MEMORY, error);
  /* Limits the buffers that a corrupt directory can request. */
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, INT32_MAX);
  TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, stream);
  TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, nullptr);
  stream->size = stream->decoder ? stream->decoder->file_size : 0;
  stream->tiff = TIFFClientOpenExt("TIFF", mode, stream, read_bytes, write_bytes, seek_stream,
                                   keep_stream_open, get_stream_size, nullptr, nullptr, options);
  TIFFOpenOptionsFree(options);
  if (stream->tiff)
    g_clear_error(&stream->error); /* libtiff has skipped an invalid tag */
  return nfh_tiff_stream_check(stream, stream->tiff, error);
}

void nfh_tiff_stream_clear(NfhTiffStream *stream)
{
  g_clear_pointer(&stream->tiff, TIFFClose);
  g_clear_error(&stream->error);
}
