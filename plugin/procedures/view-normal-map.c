/* Filters > Map > View Normal Map. */
#include "common/dialog.h"
#include "common/pdb-error.h"
#include "common/preview-options.h"
#include "procedures/procedure.h"

#include <glib/gi18n-lib.h>

constexpr int INITIAL_WIDTH = 400;
constexpr int INITIAL_HEIGHT = 530;

static const NfhCommand command = {
    .name = NFH_VIEW_PROCEDURE_NAME,
    .title = N_("View Normal Map"),
    .menu_label = N_("_View Normal Map..."),
    .summary = N_("Show the image's normal map lit, and follow it while you paint"),
    .help =
        N_("Opens a window that lights the selected layer through its Normal From Height filter, "
           "or else the whole image, as a normal map or as a height. It changes nothing, and "
           "returns when the window or the image is closed."),
};

static GimpValueArray *run_viewer(GimpProcedure *procedure, GimpRunMode run_mode, GimpImage *image,
                                  GimpDrawable **drawables, GimpProcedureConfig *config,
                                  gpointer data)
{
  GError *error = nullptr;
  if (run_mode == GIMP_RUN_NONINTERACTIVE || !gimp_image_is_valid(image)) {
    nfh_set_error(&error, NFH_ERROR_INVALID_ARGUMENT,
                  _("View Normal Map needs an open image, and a `run-mode` that is interactive."));
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_CALLING_ERROR, error);
  }

  nfh_procedure_begin(procedure, GIMP_RUN_INTERACTIVE);
  const GimpPDBStatusType status = nfh_dialog_run_viewer(&command, config, image, &error);
  return gimp_procedure_new_return_values(procedure, status, error);
}

static void add_geometry_argument(GimpProcedure *procedure, const char *name, int min,
                                  int default_value)
{
  gimp_procedure_add_int_aux_argument(procedure, name, nullptr, nullptr, min, G_MAXINT16,
                                      default_value, G_PARAM_READWRITE);
}

GimpProcedure *nfh_view_procedure_new(GimpPlugIn *plug_in)
{
  GimpProcedure *procedure = nfh_image_procedure_new(plug_in, &command, run_viewer,
                                                     GIMP_PROCEDURE_SENSITIVE_DRAWABLES |
                                                         GIMP_PROCEDURE_SENSITIVE_NO_DRAWABLES);
  nfh_preview_options_add_arguments(procedure);
  nfh_preview_options_add_setting(procedure, NFH_SETTING_STRENGTH);
  nfh_preview_options_add_setting(procedure, NFH_SETTING_SOURCE_CONVENTION);
  /* G_MININT means that the window has never been shown. */
  add_geometry_argument(procedure, "window-x", G_MININT, G_MININT);
  add_geometry_argument(procedure, "window-y", G_MININT, 0);
  add_geometry_argument(procedure, "window-width", 1, INITIAL_WIDTH);
  add_geometry_argument(procedure, "window-height", 1, INITIAL_HEIGHT);
  return procedure;
}
