/* The arguments of the procedures that write files, as the options of src/export. */
#pragma once

#include "export/conversion.h"

#include <libgimp/gimp.h>

/* The first adds `format` and `bits`, and the second `compression` and `mipmaps`. */
void nfh_arguments_add_format(GimpProcedure *procedure);
void nfh_arguments_add_compression(GimpProcedure *procedure);

/* Reads those four, and `overwrite`. */
NfhOutputOptions nfh_arguments_get_output_options(GimpProcedureConfig *config);

/* The directory procedure's options. It holds copies of the strings, so it may be passed to another
 * thread. */
typedef struct {
  NfhConversionOptions options;
  char *source_path, *output_directory, *pattern, *output_name;
} NfhConversionConfig;

/* Clear `conversion` even after a failure. */
gboolean nfh_conversion_config_init(NfhConversionConfig *conversion, GimpProcedureConfig *config,
                                    GError **error);
void nfh_conversion_config_clear(NfhConversionConfig *conversion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NfhConversionConfig, nfh_conversion_config_clear)
