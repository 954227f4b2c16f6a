/* The dialog of a command: its preview, beside the controls that its layout file lists. */
#pragma once

#include "common/command.h"

#include <gmodule.h>

/* Declares what a dialog with a preview remembers besides the settings. */
void nfh_dialog_add_aux_arguments(GimpProcedure *procedure);

/* Whether the procedure's dialog has been confirmed on this image. If so, libgimp loads the last
 * values from the image, and otherwise from the profile. */
bool nfh_image_has_last_values(GimpImage *image, GimpProcedureConfig *config);

/* Lets the user edit the config, with a preview of the null-terminated `drawables`, or with none if
 * that is nullptr. Returns GIMP_PDB_CANCEL if they cancel, or if the source is removed. */
GimpPDBStatusType nfh_dialog_run(const NfhCommand *command, GimpProcedure *procedure,
                                 GimpProcedureConfig *config, GimpDrawable **drawables,
                                 GError **error);

/* Shows the NfhConversionItem pointers of a finished conversion, until the user closes them. */
void nfh_dialog_show_summary(const GPtrArray *items);

/* Shows View Normal Map until the user closes it or `image`. */
GimpPDBStatusType nfh_dialog_run_viewer(const NfhCommand *command, GimpProcedureConfig *config,
                                        GimpImage *image, GError **error);

/* What those three call in the module that holds everything that needs GTK. The first returns
 * whether the user chose OK. */
G_MODULE_EXPORT gboolean nfh_window_run(const NfhCommand *command, GimpProcedure *procedure,
                                        GimpProcedureConfig *config, GimpDrawable **drawables);
G_MODULE_EXPORT void nfh_summary_window_run(const GPtrArray *items);
G_MODULE_EXPORT void nfh_viewer_window_run(const NfhCommand *command, GimpProcedureConfig *config,
                                           GimpImage *image);
