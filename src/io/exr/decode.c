/* The first part of an OpenEXR file, through OpenEXRCore. */
#include "io/band-pipeline.h"
#include "io/decoder.h"

#include <openexr.h>

constexpr gint64 MAX_CHUNK_SIZE = 1 << 30;

typedef struct {
  NfhDecoder *decoder;
  _Atomic bool is_truncated;
  exr_context_t exr;
  const exr_attr_chlist_t *channels;
  int channel_indices[4]; /* in `channels`, for each channel of the result; -1 for zeros */
  exr_attr_box2i_t window;
  bool is_tiled;
  int32_t chunk_width, chunk_height;
  size_t plane_size; /* of one channel of a chunk, at 4 bytes a sample */
} ExrDecoder;

static int64_t read_bytes(exr_const_context_t exr, void *data, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report_error)
{
  ExrDecoder *context = data;
  const size_t read_size = nfh_decoder_read_at(context->decoder, offset, bytes, size);
  if (read_size < size)
    context->is_truncated = true;
  return read_size;
}

static int64_t get_file_size(exr_const_context_t exr, void *data)
{
  return ((ExrDecoder *)data)->decoder->file_size;
}

static void ignore_error(exr_const_context_t exr, exr_result_t result, const char *message)
{
}

static bool check_result(exr_result_t result, GError **error)
{
  if (result == EXR_ERR_SUCCESS)
    return true;
  if (result == EXR_ERR_OUT_OF_MEMORY)
    return nfh_check_status(NFH_OUT_OF_MEMORY, error);
  const char *cause = exr_get_default_error_message(result);
  if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
    return nfh_set_error(error, NFH_ERROR_UNSUPPORTED_FORMAT,
                         _("The EXR file uses a feature that is not supported: %s."), cause);
  return nfh_set_corrupt_error(error, "EXR",
                               result == EXR_ERR_READ_IO ? _("the file is truncated") : cause);
}

/* Finds a full-resolution channel; `layer` is empty or ends in a dot. Returns -1 if there is none.
 */
static int find_channel(const ExrDecoder *context, const char *layer, const char *name)
{
  g_autofree char *full_name = g_strconcat(layer, name, nullptr);
  for (int i = 0; i < context->channels->num_channels; i++) {
    const exr_attr_chlist_entry_t *channel = &context->channels->entries[i];
    if (channel->x_sampling == 1 && channel->y_sampling == 1 &&
        g_ascii_strcasecmp(channel->name.str, full_name) == 0)
      return i;
  }
  return -1;
}

/* The layer of the unqualified R or Y, or else of the first R, or else of the first channel. */
static char *select_layer(const ExrDecoder *context)
{
  if (find_channel(context, "", "R") >= 0 || find_channel(context, "", "Y") >= 0)
    return g_strdup("");
  const char *name = context->channels->entries[0].name.str;
  for (int i = context->channels->num_channels - 1; i >= 0; i--)
    if (g_str_has_suffix(context->channels->entries[i].name.str, ".R"))
      name = context->channels->entries[i].name.str;
  const char *dot = strrchr(name, '.');
  return g_strndup(name, dot ? dot + 1 - name : 0);
}

/* A layer with one color channel, of any name, is gray. Returns the channel count, or 0. */
static int select_channels(ExrDecoder *context)
{
  static const char *const names[] = {"R", "G", "B"};
  g_autofree char *layer = select_layer(context);
  int *indices = context->channel_indices;
  int found_count = 0, gray = find_channel(context, layer, "Y");
  for (int i = 0; i < 3; i++) {
    indices[i] = find_channel(context, layer, names[i]);
    found_count += indices[i] >= 0;
    gray = gray < 0 ? indices[i] : gray;
  }
  const int alpha = find_channel(context, layer, "A");
  for (int i = 0; gray < 0 && i < context->channels->num_channels; i++)
    if (i != alpha || context->channels->num_channels == 1)
      gray = find_channel(context, "", context->channels->entries[i].name.str);

  int channel_count = found_count > 1 ? 3 : gray >= 0;
  if (channel_count == 1)
    indices[0] = gray;
  if (channel_count > 0 && alpha >= 0 && alpha != gray)
    indices[channel_count++] = alpha;
  return channel_count;
}

static NfhPixelFormat select_format(ExrDecoder *context)
{
  NfhPixelFormat format = {NFH_SAMPLE_HALF,
                           context->channels->num_channels ? select_channels(context) : 0};
  for (int i = 0; i < format.channel_count; i++)
    if (context->channel_indices[i] >= 0 &&
        context->channels->entries[context->channel_indices[i]].pixel_type != EXR_PIXEL_HALF)
      format.sample_type = NFH_SAMPLE_FLOAT;
  return format;
}

/* Every channel is unpacked, in its own type, into its own plane, so that any set of channels takes
 * the same path. */
static exr_result_t decode_chunk(const ExrDecoder *context, NfhRect rect, uint8_t *planes)
{
  exr_chunk_info_t chunk;
  exr_decode_pipeline_t pipeline = {};
  exr_result_t result =
      context->is_tiled
          ? exr_read_tile_chunk_info(context->exr, 0, rect.x / context->chunk_width,
                                     rect.y / context->chunk_height, 0, 0, &chunk)
          : exr_read_scanline_chunk_info(context->exr, 0, context->window.min.y + rect.y, &chunk);
  if (result != EXR_ERR_SUCCESS)
    return result;
  if (chunk.width != rect.width || chunk.height != rect.height)
    return EXR_ERR_CORRUPT_CHUNK;
  result = exr_decoding_initialize(context->exr, 0, &chunk, &pipeline);
  for (int i = 0; result == EXR_ERR_SUCCESS && i < pipeline.channel_count; i++) {
    exr_coding_channel_info_t *channel = &pipeline.channels[i];
    channel->decode_to_ptr = planes + i * context->plane_size;
    channel->user_pixel_stride = (uint8_t)channel->bytes_per_element;
    channel->user_line_stride = channel->user_pixel_stride * rect.width;
  }
  if (result == EXR_ERR_SUCCESS)
    result = exr_decoding_choose_default_routines(context->exr, 0, &pipeline);
  if (result == EXR_ERR_SUCCESS)
    result = exr_decoding_run(context->exr, 0, &pipeline);
  exr_decoding_destroy(context->exr, &pipeline);
  return result;
}

/* `pixels` has the rows of `rect`, packed. */
static void interleave_channel(const ExrDecoder *context, const uint8_t *planes, int channel,
                               NfhRect rect, void *pixels)
{
  const NfhPixelFormat format = context->decoder->format;
  const int index = context->channel_indices[channel];
  const void *plane = planes + index * context->plane_size;
  const exr_pixel_type_t type = context->channels->entries[index].pixel_type;
  for (ptrdiff_t i = 0; i < (ptrdiff_t)rect.width * rect.height; i++) {
    const ptrdiff_t position = i * format.channel_count + channel;
    if (format.sample_type == NFH_SAMPLE_HALF)
      ((uint16_t *)pixels)[position] = ((const uint16_t *)plane)[i];
    else
      ((float *)pixels)[position] = type == EXR_PIXEL_FLOAT  ? ((const float *)plane)[i]
                                    : type == EXR_PIXEL_HALF ? (float)((const _Float16 *)plane)[i]
                                                             : (float)((const uint32_t *)plane)[i];
  }
}

static bool decode_band(const NfhBand *band, void *data, GError **error)
{
  const ExrDecoder *context = data;
  const NfhDecoder *decoder = context->decoder;
  uint8_t *pixels = band->buffer + context->channels->num_channels * context->plane_size;
  for (int x = 0; x < decoder->info.width; x += context->chunk_width) {
    const NfhRect rect = {x, band->y, MIN(context->chunk_width, decoder->info.width - x),
                          band->row_count};
    if (!check_result(decode_chunk(context, rect, band->buffer), error))
      return false;
    for (int channel = 0; channel < decoder->format.channel_count; channel++)
      if (context->channel_indices[channel] >= 0)
        interleave_channel(context, band->buffer, channel, rect, pixels);
    const NfhImageView view = {rect, pixels,
                               rect.width * nfh_format_get_pixel_size(decoder->format)};
    if (!nfh_pixel_store_write(decoder->store, &view, error))
      return false;
  }
  return true;
}

static bool read_header(ExrDecoder *context)
{
  NfhDecoder *decoder = context->decoder;
  exr_storage_t storage;
  if (!check_result(exr_get_storage(context->exr, 0, &storage), &decoder->error) ||
      !check_result(exr_get_channels(context->exr, 0, &context->channels), &decoder->error) ||
      !check_result(exr_get_data_window(context->exr, 0, &context->window), &decoder->error))
    return false;
  if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
    return nfh_decoder_fail_unsupported(decoder, "storage type", storage);
  context->is_tiled = storage == EXR_STORAGE_TILED;
  const NfhPixelFormat format = select_format(context);
  if (format.channel_count == 0)
    return nfh_decoder_fail_unsupported(decoder, "color channel count", 0);

  const char *software;
  int32_t length;
  if (exr_attr_get_string(context->exr, 0, "software", &length, &software) == EXR_ERR_SUCCESS)
    nfh_decoder_parse_marker(decoder, software, length);
  const exr_attr_box2i_t *window = &context->window;
  return nfh_decoder_begin_image(decoder, format, 1 + (gint64)window->max.x - window->min.x,
                                 1 + (gint64)window->max.y - window->min.y, 0);
}

static bool decode_chunks(ExrDecoder *context)
{
  NfhDecoder *decoder = context->decoder;
  context->chunk_width = decoder->info.width;
  if (!check_result(context->is_tiled
                        ? exr_get_tile_sizes(context->exr, 0, 0, 0, &context->chunk_width,
                                             &context->chunk_height)
                        : exr_get_scanlines_per_chunk(context->exr, 0, &context->chunk_height),
                    &decoder->error) ||
      !nfh_check_image_size(context->chunk_width, context->chunk_height, &decoder->error))
    return false;
  context->plane_size = sizeof(float) * context->chunk_width * context->chunk_height;
  const NfhBandPipeline pipeline = {
      .height = decoder->info.height,
      .band_height = context->chunk_height,
      .buffer_size =
          context->plane_size * (context->channels->num_channels + decoder->format.channel_count),
      .stages = {{decode_band, context, .is_serial = false}},
      .executor = decoder->options.executor};
  if (pipeline.buffer_size > MAX_CHUNK_SIZE)
    return nfh_decoder_fail_unsupported(decoder, "chunk size", pipeline.buffer_size);
  context->is_truncated = false; /* the header is read in blocks that may pass the end */
  return nfh_band_pipeline_run(&pipeline, &decoder->error) &&
         (!context->is_truncated || nfh_decoder_fail_truncated(decoder));
}

bool nfh_decode_exr(NfhDecoder *decoder)
{
  ExrDecoder context = {.decoder = decoder};
  exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
  initializer.error_handler_fn = ignore_error;
  initializer.user_data = &context;
  initializer.read_fn = read_bytes;
  initializer.size_fn = get_file_size;
  const bool ok =
      check_result(exr_start_read(&context.exr, "EXR", &initializer), &decoder->error) &&
      read_header(&context) && decode_chunks(&context);
  exr_finish(&context.exr);

  /* EXR is premultiplied by convention, but texture tools, and we, store data in alpha. */
  return ok && (!nfh_format_has_alpha(decoder->format) || decoder->info.map_name[0] ||
                nfh_decoder_unpremultiply(decoder, false));
}
