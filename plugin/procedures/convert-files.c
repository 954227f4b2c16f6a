/* The procedure that converts a directory. */
#include "common/conversion-config.h"
#include "common/dialog.h"
#include "common/pdb-error.h"
#include "common/scratch.h"
#include "procedures/arguments.h"
#include "procedures/procedure.h"
#include "tools/normal-from-height.h"

#include <glib/gi18n-lib.h>

static const NfhCommand command = {
    .name = NFH_CONVERT_FILES_NAME,
    .tool = &nfh_tool_normal_from_height,
    .dialog = "files",
    .title = N_("Normal Maps From a Directory"),
    .menu_label = N_("_Normal Maps From a Directory..."),
    .summary = N_("Make a normal map from every height map in a directory"),
    .help = N_("Sources are never overwritten. If a file fails the rest are still converted, and "
               "then the call fails with a summary that names each cause."),
    .has_presets = TRUE,
};

/* Such a layer is read directly, as compositing would add alpha and drop the color of transparent
 * pixels. */
static gboolean is_whole_image(GimpImage *image, GimpLayer *const *layers)
{
  GimpDrawable *drawable = GIMP_DRAWABLE(layers[0]);
  int x, y;
  return !layers[1] && !gimp_layer_get_mask(layers[0]) &&
         gimp_drawable_get_offsets(drawable, &x, &y) && x == 0 && y == 0 &&
         gimp_drawable_get_width(drawable) == gimp_image_get_width(image) &&
         gimp_drawable_get_height(drawable) == gimp_image_get_height(image);
}

static NfhPixelStore *read_heights(GimpImage *image, GError **error)
{
  g_autofree GimpLayer **layers = gimp_image_get_layers(image);
  if (!layers[0]) {
    nfh_set_error(error, NFH_ERROR_INVALID_SOURCE, _("The image has no layers."));
    return nullptr;
  }
  const NfhReadMode mode =
      is_whole_image(image, layers) ? NFH_READ_HEIGHTS : NFH_READ_MERGED_HEIGHTS;
  return nfh_source_read_to_store(GIMP_DRAWABLE(layers[0]), mode, error);
}

/* For the formats that src/io has no decoder for. Only the main thread may call it. */
static NfhPixelStore *read_with_gimp(const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  GimpImage *image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, file);
  if (!nfh_check_pdb_result(image != nullptr, error))
    return nullptr;
  nfh_scratch_mark(image);
  NfhPixelStore *store = read_heights(image, error);
  gimp_image_delete(image);
  return store;
}

static GPtrArray *convert_files(GimpProcedureConfig *config, GError **error)
{
  g_auto(NfhConversionConfig) conversion = {};
  if (!nfh_conversion_config_init(&conversion, config, error))
    return nullptr;
  conversion.options.source.read_fallback = read_with_gimp;
  GPtrArray *items = nfh_conversion_list_items(&conversion.options, nullptr, error);
  if (!items)
    return nullptr;

  gimp_progress_init(_(command.title));
  const NfhRunOptions run = nfh_procedure_make_run_options();
  nfh_conversion_run(&conversion.options, items, &run);
  gimp_progress_end();
  return items;
}

static GimpValueArray *run_procedure(GimpProcedure *procedure, GimpProcedureConfig *config,
                                     gpointer data)
{
  GimpRunMode run_mode;
  g_object_get(config, "run-mode", &run_mode, nullptr);
  nfh_procedure_begin(procedure, run_mode);
  GError *error = nullptr;
  if (run_mode == GIMP_RUN_INTERACTIVE) {
    const GimpPDBStatusType status = nfh_dialog_run(&command, procedure, config, nullptr, &error);
    if (status != GIMP_PDB_SUCCESS)
      return gimp_procedure_new_return_values(procedure, status, error);
  }

  g_autoptr(GPtrArray) items = convert_files(config, &error);
  if (!items)
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_CALLING_ERROR, error);

  g_autofree char *summary = nfh_conversion_summarize(items);
  if (run_mode != GIMP_RUN_NONINTERACTIVE) {
    /* The summary shows any failure. GIMP stores the dialog's values only after a success. */
    nfh_dialog_show_summary(items);
  } else if (nfh_conversion_count_items(items, NFH_ITEM_FAILED) > 0) {
    nfh_set_error(&error, NFH_ERROR_INVALID_SOURCE, "%s", summary);
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_EXECUTION_ERROR, error);
  }

  GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, nullptr);
  GIMP_VALUES_SET_INT(values, 1, nfh_conversion_count_items(items, NFH_ITEM_CONVERTED));
  GIMP_VALUES_SET_STRING(values, 2, summary);
  return values;
}

static void add_file_arguments(GimpProcedure *procedure)
{
  gimp_procedure_add_string_argument(
      procedure, "pattern", _("_Name pattern"),
      _("Which files to convert; * matches any text and ? one character, in either case"), "*",
      G_PARAM_READWRITE);
  gimp_procedure_add_boolean_argument(
      procedure, "recursive", _("Include s_ubdirectories"),
      _("Also convert subdirectories, into the same tree of directories"), FALSE,
      G_PARAM_READWRITE);
  gimp_procedure_add_string_argument(
      procedure, "output-name", _("Output na_me"),
      _("{name} is replaced by the source's name without a suffix such as _height or _disp"),
      NFH_DEFAULT_OUTPUT_NAME, G_PARAM_READWRITE);
  nfh_arguments_add_format(procedure);
  gimp_procedure_add_boolean_argument(procedure, "overwrite", _("Replace e_xisting maps"),
                                      _("Otherwise a source whose normal map exists is skipped"),
                                      FALSE, G_PARAM_READWRITE);
}

GimpProcedure *nfh_convert_files_procedure_new(GimpPlugIn *plug_in)
{
  GimpProcedure *procedure = gimp_procedure_new(plug_in, command.name, GIMP_PDB_PROC_TYPE_PLUGIN,
                                                run_procedure, nullptr, nullptr);
  gimp_procedure_add_enum_argument(procedure, "run-mode", "Run mode", "The run mode",
                                   GIMP_TYPE_RUN_MODE, GIMP_RUN_NONINTERACTIVE, G_PARAM_READWRITE);
  gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_ALWAYS);
  nfh_procedure_describe(procedure, &command);

  gimp_procedure_add_file_argument(procedure, "source-folder", _("S_ource directory"),
                                   _("The directory of height maps, or a single file"),
                                   GIMP_FILE_CHOOSER_ACTION_ANY, TRUE, nullptr, G_PARAM_READWRITE);
  gimp_procedure_add_file_argument(
      procedure, "target-folder", _("_Target directory"),
      _("The output directory, created if missing; by default the source directory"),
      GIMP_FILE_CHOOSER_ACTION_ANY, TRUE, nullptr, G_PARAM_READWRITE);
  add_file_arguments(procedure);
  nfh_arguments_add_leading_settings(procedure, command.tool,
                                     nfh_command_normal_from_height.leading_setting_count);
  nfh_arguments_add_preset(procedure);
  nfh_arguments_add_settings(procedure, command.tool);
  nfh_arguments_add_auto_strength(procedure);
  /* This dialog has a check box for it, so it is among the last values. */
  gimp_procedure_find_argument(procedure, "auto-strength")->flags &= ~GIMP_CONFIG_PARAM_IGNORE;
  nfh_arguments_add_compression(procedure);
  gimp_procedure_add_int_argument(procedure, "raw-width", _("Raw file width"),
                                  _("Width of a headerless .r16 or .raw file; 0 if it is square"),
                                  0, NFH_MAX_EDGE_LENGTH, 0,
                                  G_PARAM_READWRITE | GIMP_CONFIG_PARAM_IGNORE);

  gimp_procedure_add_int_return_value(procedure, "converted", _("Converted"),
                                      _("The number of normal maps that were written"), 0, G_MAXINT,
                                      0, G_PARAM_READWRITE);
  gimp_procedure_add_string_return_value(
      procedure, "summary", _("Summary"),
      _("The counts, and the reason for each file that failed or was skipped"), "",
      G_PARAM_READWRITE);
  return procedure;
}
