/* Gives the Python tests access to the codecs. It reads INPUT, prints its properties as JSON, and
 * writes OUTPUT: in the format of its extension, or else as bare float samples.
 *
 * Usage: transcode INPUT OUTPUT [BITS COMPRESSION MIPMAPS [PACKING]]
 * The values are numbers. With PACKING, the input is a normal map. */
#include "io/error.h"
#include "io/read.h"
#include "io/staged-file.h"
#include "io/thread-pool.h"
#include "io/write.h"

#include <stdio.h>

static bool write_samples(GOutputStream *stream, const NfhPixelSource *source, GError **error)
{
  const gsize count = (gsize)source->width * source->height * source->channel_count;
  g_autofree float *samples = g_new(float, count);
  const NfhMemoryImage target =
      nfh_memory_image_make((NfhPixelFormat){NFH_SAMPLE_FLOAT, source->channel_count},
                            source->width, source->height, samples);
  return nfh_check_status(source->render(&target, source->context), error) &&
         g_output_stream_write_all(stream, samples, count * sizeof(float), nullptr, nullptr, error);
}

static bool transcode_file(int argument_count, char **arguments, GError **error)
{
  int values[4] = {};
  for (int i = 3; i < argument_count; i++)
    values[i - 3] = g_ascii_strtoll(arguments[i], nullptr, 10);
  g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(0, nullptr);
  NfhWriteOptions options = {.bits = values[0],
                             .compression = values[1],
                             .mipmaps = values[2],
                             .map_name = "normal",
                             .executor = nfh_thread_pool_get_executor(pool)};
  NfhFileInfo info;
  g_autoptr(NfhPixelStore) store =
      nfh_read_file(arguments[1], &(NfhReadOptions){.executor = options.executor}, &info, error);
  if (!store)
    return false;
  NfhPixelSource source = nfh_pixel_source_from_image(nfh_pixel_store_get_image(store));
  source.is_normal_map = argument_count > 6;
  source.packing = values[3];
  printf("{\"shape\": [%d, %d, %d], \"meters_per_pixel\": %g, \"pixel_aspect\": %g, "
         "\"meters_per_unit\": %g}\n",
         source.height, source.width, source.channel_count, info.meters_per_pixel,
         info.pixel_aspect, info.meters_per_unit);

  g_autoptr(NfhStagedFile) file = nfh_staged_file_new(arguments[2], true, error);
  return file &&
         (nfh_find_output_format(arguments[2], &options.format)
              ? nfh_write_image(nfh_staged_file_get_stream(file), &source, &options, error)
              : write_samples(nfh_staged_file_get_stream(file), &source, error)) &&
         nfh_commit_staged_files(&file, 1, error);
}

int main(int argument_count, char **arguments)
{
  g_assert(argument_count >= 3 && argument_count <= 7);
  g_autoptr(GError) error = nullptr;
  if (transcode_file(argument_count, arguments, &error))
    return 0;
  printf("{\"error\": \"%s\"}\n", error->domain != NFH_ERROR                    ? "other"
                                  : error->code == NFH_ERROR_CORRUPT_FILE       ? "corrupt"
                                  : error->code == NFH_ERROR_UNSUPPORTED_FORMAT ? "unsupported"
                                  : error->code == NFH_ERROR_LIMIT_EXCEEDED     ? "limit-exceeded"
                                                                                : "other");
  fprintf(stderr, "%s\n", error->message);
  return 2;
}
