#include "common/conversion-config.h"

#include "io/error.h"
#include "procedures/arguments.h"

#include <glib/gi18n-lib.h>

void nfh_arguments_add_format(GimpProcedure *procedure)
{
  nfh_arguments_add_choice(procedure, "format", _("_Format"), _("File format of the maps"),
                           nfh_format_choices, NFH_OUTPUT_FORMAT_PNG);
  gimp_procedure_add_int_argument(
      procedure, "bits", _("_Bits"),
      _("8, 16 or 32 bits per channel; 0 is the nearest to the source's"), 0, 32, 0,
      G_PARAM_READWRITE);
}

void nfh_arguments_add_compression(GimpProcedure *procedure)
{
  nfh_arguments_add_choice(procedure, "compression", _("Compression"),
                           _("Block compression of a DDS file"), nfh_compression_choices,
                           NFH_COMPRESSION_NONE);
  gimp_procedure_add_boolean_argument(procedure, "mipmaps", _("Mipmaps"),
                                      _("Write a full mip chain into a DDS file"), FALSE,
                                      G_PARAM_READWRITE);
}

NfhOutputOptions nfh_arguments_get_output_options(GimpProcedureConfig *config)
{
  NfhOutputOptions options = {.format = nfh_arguments_get_choice(config, "format"),
                              .compression = nfh_arguments_get_choice(config, "compression"),
                              .mipmaps = nfh_arguments_is_set(config, "mipmaps"),
                              .overwrite = nfh_arguments_is_set(config, "overwrite")};
  g_object_get(config, "bits", &options.bits, nullptr);
  return options;
}

gboolean nfh_conversion_config_init(NfhConversionConfig *conversion, GimpProcedureConfig *config,
                                    GError **error)
{
  *conversion = (NfhConversionConfig){.options.settings = nfh_settings_make_default()};
  NfhConversionOptions *options = &conversion->options;
  if (!nfh_arguments_apply_settings(config, &options->settings, error))
    return FALSE;

  g_autoptr(GFile) source = nullptr;
  g_autoptr(GFile) target = nullptr;
  g_object_get(config, "source-folder", &source, "target-folder", &target, "pattern",
               &conversion->pattern, "output-name", &conversion->output_name, "raw-width",
               &options->source.raw_width, "meters-per-pixel", &options->source.meters_per_pixel,
               nullptr);
  options->source_path = conversion->source_path = source ? g_file_get_path(source) : nullptr;
  options->output_directory = conversion->output_directory =
      target ? g_file_get_path(target) : nullptr;
  options->pattern = conversion->pattern;
  options->output_name = conversion->output_name ? conversion->output_name : "";
  options->recursive = nfh_arguments_is_set(config, "recursive");
  options->output = nfh_arguments_get_output_options(config);
  options->source.auto_strength = nfh_arguments_is_set(config, "auto-strength");

  return (options->source_path && (!target || options->output_directory)) ||
         nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                       _("Choose a source directory and a target directory on this computer."));
}

void nfh_conversion_config_clear(NfhConversionConfig *conversion)
{
  g_free(conversion->source_path);
  g_free(conversion->output_directory);
  g_free(conversion->pattern);
  g_free(conversion->output_name);
}
