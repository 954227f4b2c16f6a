#include "procedures/procedure.h"

#include "apply/transaction.h"
#include "common/dialog.h"
#include "common/editable-filter.h"
#include "common/pixel-scale.h"
#include "common/scratch.h"
#include "procedures/arguments.h"

#include <glib/gi18n-lib.h>

/* The return values after the status. */
enum {
  RETURNED_IMAGE = 1,
  RETURNED_LAYER,
  RETURNED_FIRST_ADDED
};

#define PIXEL_OUTPUTS                                                                              \
  [NFH_OUTPUT_REPLACE] = {"replace", N_("Replace the layer")},                                     \
  [NFH_OUTPUT_NEW_LAYER] = {"new-layer", N_("New layer")},                                         \
  [NFH_OUTPUT_NEW_IMAGE] = {"new-image", N_("New image")}

static const NfhChoice pixel_outputs[] = {PIXEL_OUTPUTS, {}};
static const NfhChoice all_outputs[] = {
    PIXEL_OUTPUTS, [NFH_OUTPUT_FILTER] = {"filter", N_("Editable filter")}, {}};

/* Before its first conversion between 8-bit formats, such as a thumbnail's, babl would time lookup
 * tables in 300 MB of memory, which takes longer than opening a dialog. It reads this variable
 * before any procedure runs. */
[[gnu::constructor]] static void disable_babl_lookup_tables()
{
  g_setenv("BABL_LUT", "0", TRUE);
}

void nfh_procedure_begin(GimpProcedure *procedure, GimpRunMode run_mode)
{
  gimp_plug_in_set_pdb_error_handler(gimp_procedure_get_plug_in(procedure),
                                     GIMP_PDB_ERROR_HANDLER_PLUGIN);
  /* This process may need GEGL's buffers, but none of its operations, and loading those would take
   * longer than the rest of a call. */
  g_setenv("GEGL_PATH", gimp_get_progname(), TRUE);
  /* Likewise, starting GEGL has babl search for fast conversion paths, which only a preview
   * needs. */
  if (run_mode != GIMP_RUN_INTERACTIVE)
    g_setenv("BABL_PATH_LENGTH", "1", TRUE);
  nfh_scratch_delete_orphans();
}

static void report_progress(double fraction, void *context)
{
  gimp_progress_update(fraction);
}

NfhRunOptions nfh_procedure_make_run_options()
{
  return (NfhRunOptions){.thread_count = gimp_get_num_processors(),
                         .report_progress = report_progress};
}

static GimpValueArray *execute_request(GimpProcedure *procedure, const NfhRequest *request)
{
  GError *error = nullptr;
  g_auto(NfhTransaction) transaction = {};
  gimp_progress_init(_(request->command->title));
  const gboolean is_prepared = nfh_transaction_prepare(&transaction, request, &error);
  /* Without the progress bar there is no Cancel button to interrupt the commit. */
  gimp_progress_end();
  if (!is_prepared || !nfh_transaction_commit(&transaction, &error))
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_EXECUTION_ERROR, error);

  GimpLayer *result = transaction.edits[0].result;
  GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, nullptr);
  GIMP_VALUES_SET_IMAGE(values, RETURNED_IMAGE, gimp_item_get_image(GIMP_ITEM(result)));
  GIMP_VALUES_SET_LAYER(values, RETURNED_LAYER, result);
  if (request->command->set_return_values)
    request->command->set_return_values(&transaction.analysis, values, RETURNED_FIRST_ADDED);
  return values;
}

static int compare_stack_positions(gconstpointer a, gconstpointer b, gpointer layers)
{
  guint a_index = G_MAXINT, b_index = G_MAXINT;
  g_ptr_array_find(layers, *(gpointer *)a, &a_index);
  g_ptr_array_find(layers, *(gpointer *)b, &b_index);
  return (int)a_index - (int)b_index;
}

/* Returns the drawables that the command works on, terminated by nullptr. */
static GPtrArray *select_drawables(const NfhRequest *request, GimpRunMode run_mode,
                                   GimpProcedureConfig *config)
{
  GPtrArray *drawables = g_ptr_array_new_from_null_terminated_array((gpointer *)request->drawables,
                                                                    nullptr, nullptr, nullptr);
  if (request->command->reads_shots) {
    g_autoptr(GPtrArray) layers = nfh_image_list_all_layers(request->image);
    g_ptr_array_sort_with_data(drawables, compare_stack_positions, layers);
  }
  /* A result inside a group that has our filter would be filtered again. */
  if (request->command->reads_heights && drawables->len == 1 &&
      (run_mode == GIMP_RUN_INTERACTIVE ||
       nfh_arguments_get_choice(config, "output") != NFH_OUTPUT_NEW_IMAGE))
    drawables->pdata[0] = nfh_filter_find_owner(drawables->pdata[0]);
  return drawables;
}

static gboolean read_arguments(NfhRequest *request, GimpProcedureConfig *config, GError **error)
{
  request->output = nfh_arguments_get_choice(config, "output");
  if (request->command->reads_heights) {
    request->read_mode = nfh_arguments_get_read_mode(config);
    g_object_get(config, "auto-strength", &request->auto_strength, "meters-per-pixel",
                 &request->meters_per_pixel, nullptr);
  }
  if (request->command->read_arguments)
    request->command->read_arguments(request, config);
  request->settings = nfh_settings_make_default();
  return nfh_arguments_apply_settings(config, &request->settings, error);
}

static GimpValueArray *run_command(GimpProcedure *procedure, GimpRunMode run_mode, GimpImage *image,
                                   GimpDrawable **drawables, GimpProcedureConfig *config,
                                   gpointer data)
{
  NfhRequest request = {.command = data,
                        .image = image,
                        .drawables = drawables,
                        .is_interactive = run_mode != GIMP_RUN_NONINTERACTIVE};
  GError *error = nullptr;
  nfh_procedure_begin(procedure, run_mode);
  if (!nfh_request_check_sources(&request, &error))
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_CALLING_ERROR, error);
  g_autoptr(GPtrArray) selected = select_drawables(&request, run_mode, config);
  drawables = request.drawables = (GimpDrawable **)selected->pdata;

  if (request.is_interactive && request.command->restore_last_values)
    request.command->restore_last_values(config);
  if (run_mode == GIMP_RUN_WITH_LAST_VALS && !nfh_image_has_last_values(image, config)) {
    const NfhFileInfo info = nfh_probe_imported_file(image);
    nfh_config_set_pixel_aspect(config, &info);
  }
  if (run_mode == GIMP_RUN_INTERACTIVE) {
    const GimpPDBStatusType status =
        nfh_dialog_run(request.command, procedure, config, drawables, &error);
    if (status != GIMP_PDB_SUCCESS)
      return gimp_procedure_new_return_values(procedure, status, error);
  }
  if (!read_arguments(&request, config, &error))
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_CALLING_ERROR, error);

  GimpValueArray *values = execute_request(procedure, &request);
  if (request.is_interactive)
    gimp_displays_flush();
  return values;
}

void nfh_procedure_describe(GimpProcedure *procedure, const NfhCommand *command)
{
  g_autofree char *path = g_strjoin("/", "<Image>/Filters/Map",
                                    command->submenu ? _(command->submenu) : nullptr, nullptr);
  gimp_procedure_set_menu_label(procedure, _(command->menu_label));
  gimp_procedure_add_menu_path(procedure, command->menu_path ? command->menu_path : path);
  gimp_procedure_set_documentation(procedure, _(command->summary), _(command->help), nullptr);
  gimp_procedure_set_attribution(procedure, "The Normal From Height project", "GPL-3.0-or-later",
                                 "2027");
}

GimpProcedure *nfh_image_procedure_new(GimpPlugIn *plug_in, const NfhCommand *command,
                                       GimpRunImageFunc run,
                                       GimpProcedureSensitivityMask sensitivity)
{
  GimpProcedure *procedure = gimp_image_procedure_new(
      plug_in, command->name, GIMP_PDB_PROC_TYPE_PLUGIN, run, (gpointer)command, nullptr);
  gimp_procedure_set_image_types(procedure, "*");
  gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE | sensitivity);
  nfh_procedure_describe(procedure, command);
  return procedure;
}

GimpProcedure *nfh_procedure_new(GimpPlugIn *plug_in, const NfhCommand *command)
{
  GimpProcedure *procedure =
      nfh_image_procedure_new(plug_in, command, run_command, GIMP_PROCEDURE_SENSITIVE_DRAWABLES);

  /* Scripts may pass arguments by position: add new ones only at the end. */
  nfh_arguments_add_leading_settings(procedure, command->tool, command->leading_setting_count);
  nfh_arguments_add_choice(procedure, "output", _("_Output"), _("Where the result goes"),
                           command->is_filter ? all_outputs : pixel_outputs,
                           command->reads_shots ? NFH_OUTPUT_NEW_IMAGE : NFH_OUTPUT_REPLACE);
  if (command->has_presets)
    nfh_arguments_add_preset(procedure);

  gimp_procedure_add_image_return_value(procedure, "image", _("Image"),
                                        _("The image that holds the result"), FALSE,
                                        G_PARAM_READWRITE);
  gimp_procedure_add_layer_return_value(procedure, "layer", _("Layer"),
                                        _("The layer that holds the result"), FALSE,
                                        G_PARAM_READWRITE);
  if (command->add_arguments)
    command->add_arguments(procedure);
  nfh_arguments_add_settings(procedure, command->tool);
  if (command->reads_heights) {
    nfh_arguments_add_auto_strength(procedure);
    nfh_arguments_add_sample_merged(procedure);
  }
  nfh_dialog_add_aux_arguments(procedure);
  return procedure;
}
