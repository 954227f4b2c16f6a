#include "export/output.h"

#include "io/error.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>

const NfhChoice nfh_format_choices[] = {
    {"png", "PNG"}, {"tga", "TGA"}, {"tiff", "TIFF"}, {"exr", "EXR"}, {"dds", "DDS"}, {},
};
static_assert(G_N_ELEMENTS(nfh_format_choices) == NFH_OUTPUT_FORMAT_COUNT + 1);

const NfhChoice nfh_compression_choices[] = {
    {"none", N_("Uncompressed")},
    {"bc3", "BC3 (DXT5)"},
    {"bc5", "BC5"},
    {},
};

NfhWriteOptions nfh_output_get_write_options(const NfhOutputOptions *options)
{
  return (NfhWriteOptions){.format = options->format,
                           .bits = options->bits,
                           .compression = options->compression,
                           .mipmaps = options->mipmaps};
}

char *nfh_get_file_id(const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInfo) info =
      g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, nullptr, nullptr);
  return info ? g_file_info_get_attribute_as_string(info, G_FILE_ATTRIBUTE_ID_FILE) : nullptr;
}

bool nfh_check_output_is_not_source(const char *output_path, const char *source_path,
                                    GError **error)
{
  g_autofree char *output_id = nfh_get_file_id(output_path);
  g_autofree char *source_id = output_id ? nfh_get_file_id(source_path) : nullptr;
  if (!source_id || !g_str_equal(source_id, output_id))
    return true;
  g_autofree char *name = g_filename_display_name(output_path);
  return nfh_set_error(
      error, NFH_ERROR_INVALID_SOURCE,
      _("The output \"%s\" would overwrite a source. Choose another name or directory."), name);
}

bool nfh_set_foreign_file_error(GError **error, const char *path, const char *map_name)
{
  g_autofree char *name = g_filename_display_name(path);
  return nfh_set_error(error, NFH_ERROR_EXISTS,
                       _("\"%s\" exists, and was not written by this program as its %s map. To "
                         "replace it, use the overwrite option."),
                       name, map_name);
}

void nfh_progress_step_update(double fraction, void *context)
{
  constexpr double MIN_REPORTED_INCREMENT = 0.01; /* in GIMP a report is a call between processes */
  NfhProgressStep *step = context;
  NfhProgress *progress = step->progress;
  const double increment = step->weight * (fraction - step->fraction);
  step->fraction = fraction;
  double weight = progress->completed_weight;
  while (!atomic_compare_exchange_weak(&progress->completed_weight, &weight, weight + increment))
    continue;

  const double total_fraction = MIN((weight + increment) / progress->total_weight, 1);
  if (progress->run->report_progress && g_thread_self() == progress->thread &&
      total_fraction >= progress->reported_fraction + MIN_REPORTED_INCREMENT) {
    progress->reported_fraction = total_fraction;
    progress->run->report_progress(total_fraction, progress->run->progress_context);
  }
}
