/* The layers of an image's last material export, which its last values hold as tattoos. */
#pragma once

#include <libgimp/gimp.h>

void nfh_last_export_add_aux_arguments(GimpProcedure *procedure);
void nfh_last_export_store_layers(GimpProcedureConfig *config, GimpImage *image,
                                  GimpDrawable *source);

/* Sets `color`, and returns false if the export needs that layer and it is missing. */
bool nfh_last_export_restore_color(GimpProcedureConfig *config, GimpImage *image);

/* Returns the source, or nullptr if repeating the export needs the dialog. */
GimpDrawable *nfh_last_export_find_source(GimpProcedureConfig *config, GimpImage *image);
