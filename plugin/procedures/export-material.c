/* File > Export Material, and File > Export Material Again. */
#include "apply/request.h"
#include "common/conversion-config.h"
#include "common/dialog.h"
#include "common/drawable-source.h"
#include "common/editable-filter.h"
#include "common/pixel-scale.h"
#include "export/source.h"
#include "gegl/config.h"
#include "io/error.h"
#include "procedures/arguments.h"
#include "procedures/last-export.h"
#include "procedures/procedure.h"
#include "tools/normal-from-height.h"

#include <glib/gi18n-lib.h>

#define EXPORT_MENU_PATH "<Image>/File/[Export]"

enum {
  RETURN_INDEX_FILES = 1,
  RETURN_INDEX_HEIGHT_RANGE,
};

static const NfhCommand export_command = {
    .name = NFH_EXPORT_MATERIAL_NAME,
    .tool = &nfh_tool_normal_from_height,
    .dialog = "export-material",
    .title = N_("Export Material"),
    /* Translators: in English, every letter of this is already a mnemonic in the File menu. */
    .menu_label = N_("Export Material..."),
    .menu_path = EXPORT_MENU_PATH,
    .summary = N_("Write the normal map and the other maps of a material for an engine"),
    .help = N_("The source is a height, a layer with the editable filter, or a finished normal "
               "map. Every file is written or none is. The image is not modified."),
    .reads_heights = TRUE,
};

static const NfhCommand again_command = {
    .name = NFH_EXPORT_AGAIN_NAME,
    .menu_label = N_("Export Material A_gain"),
    .menu_path = EXPORT_MENU_PATH,
    .summary = N_("Repeat this image's last material export"),
    .help = N_("The dialog opens if the image has not been exported, if a layer or the directory "
               "is missing, or if a file from another program would be replaced."),
};

/* The editable filter's settings replace the last values. A script's presets and arguments override
 * them. */
static bool read_settings(GimpProcedureConfig *config, GimpDrawable *source, GimpRunMode run_mode,
                          NfhSettings *settings, GError **error)
{
  NfhSettings filter = nfh_settings_make_default();
  const bool has_filter = run_mode != GIMP_RUN_INTERACTIVE &&
                          !nfh_arguments_is_set(config, "sample-merged") &&
                          nfh_filter_read_settings(source, &filter);
  *settings = filter;
  if (!nfh_arguments_apply_settings(config, settings, error))
    return false;
  if (has_filter && run_mode == GIMP_RUN_WITH_LAST_VALS)
    nfh_settings_copy(settings, &filter, export_command.tool->settings);
  return true;
}

/* GEGL converts the pixels from the image's profile to sRGB. */
static NfhPixelStore *read_srgb_colors(GimpDrawable *drawable, NfhReadMode mode, GError **error)
{
  g_auto(NfhDrawableSource) source = {};
  if (!nfh_source_open_with_mode(&source, drawable, mode, error))
    return nullptr;
  NfhPixelFormat *format = &source.pixels.image.format;
  format->sample_type = format->sample_type == NFH_SAMPLE_U8 ? NFH_SAMPLE_U8 : NFH_SAMPLE_U16;
  source.pixels.format = nfh_get_babl_format(*format, NFH_ENCODING_NON_LINEAR, nullptr);
  return nfh_copy_to_pixel_store(&source.pixels.image, error);
}

static bool export_drawable(GimpProcedureConfig *config, GimpDrawable *drawable,
                            const NfhSettings *settings, const NfhMaterialOptions *options,
                            double *height_range, GError **error)
{
  const NfhReadMode mode = nfh_arguments_get_read_mode(config);
  g_autoptr(NfhPixelStore) pixels = nfh_source_read_to_store(drawable, mode, error);
  if (!pixels)
    return false;
  NfhMaterialSource source = {.image = nfh_pixel_store_get_image(pixels), .settings = *settings};
  NfhSourceOptions strength_options = {.auto_strength =
                                           nfh_arguments_is_set(config, "auto-strength")};
  g_object_get(config, "meters-per-pixel", &strength_options.meters_per_pixel, nullptr);
  const NfhFileInfo info = nfh_probe_imported_file(gimp_item_get_image(GIMP_ITEM(drawable)));
  if (!nfh_source_resolve_strength(source.image, &info, &strength_options, nullptr,
                                   &source.settings, error))
    return false;

  g_autoptr(GimpDrawable) color_layer = nullptr;
  g_object_get(config, "color", &color_layer, nullptr);
  const Babl *format = gimp_drawable_get_format(drawable);
  const bool is_srgb = nfh_get_babl_encoding(format) != NFH_ENCODING_LINEAR &&
                       babl_format_get_space(format) == babl_space("sRGB");
  g_autoptr(NfhPixelStore) color = nullptr;
  if (options->maps >> NFH_MATERIAL_MAP_COLOR & 1 &&
      (color_layer || (!is_srgb && !gimp_drawable_is_gray(drawable)))) {
    color = read_srgb_colors(color_layer ? color_layer : drawable,
                             color_layer ? NFH_READ_HEIGHTS : mode, error);
    if (!color)
      return false;
    source.color = nfh_pixel_store_get_image(color);
  }
  const NfhRunOptions run = nfh_procedure_make_run_options();
  return nfh_material_export(&source, options, &run, height_range, error);
}

static GimpValueArray *execute_export(GimpProcedure *procedure, GimpProcedureConfig *config,
                                      GimpDrawable *source, GimpRunMode run_mode)
{
  GError *error = nullptr;
  NfhSettings settings;
  g_auto(NfhMaterialConfig) material = {};
  const bool is_valid = read_settings(config, source, run_mode, &settings, &error) &&
                        nfh_material_config_init(&material, config, source, &error);
  g_autoptr(GPtrArray) files =
      is_valid ? nfh_material_list_files(&material.options, &error) : nullptr;
  if (!files)
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_CALLING_ERROR, error);

  double height_range = 0;
  gimp_progress_init(_(export_command.title));
  const bool is_exported =
      export_drawable(config, source, &settings, &material.options, &height_range, &error);
  gimp_progress_end();
  if (!is_exported)
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_EXECUTION_ERROR, error);

  g_autofree char *message = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "Exported %u file.", "Exported %u files.", files->len),
      files->len);
  if (run_mode != GIMP_RUN_NONINTERACTIVE)
    gimp_message(message);

  char **paths = g_new0(char *, files->len + 1);
  for (guint index = 0; index < files->len; index++)
    paths[index] = g_filename_display_name(((NfhMaterialFile *)files->pdata[index])->path);
  GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, nullptr);
  g_value_take_boxed(gimp_value_array_index(values, RETURN_INDEX_FILES), paths);
  GIMP_VALUES_SET_DOUBLE(values, RETURN_INDEX_HEIGHT_RANGE, height_range);
  return values;
}

static GimpValueArray *run_export(GimpProcedure *procedure, GimpRunMode run_mode, GimpImage *image,
                                  GimpDrawable **drawables, GimpProcedureConfig *config,
                                  gpointer data)
{
  nfh_procedure_begin(procedure, run_mode);
  GimpDrawable *repeated_source =
      run_mode == GIMP_RUN_WITH_LAST_VALS ? nfh_last_export_find_source(config, image) : nullptr;
  if (repeated_source)
    return execute_export(procedure, config, repeated_source, run_mode);

  GError *error = nullptr;
  if (run_mode == GIMP_RUN_WITH_LAST_VALS && !(drawables && drawables[0])) {
    nfh_set_error(&error, NFH_ERROR_NOT_FOUND,
                  _("The image has no export that can be repeated without the dialog. Select a "
                    "layer and use Export Material."));
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_CALLING_ERROR, error);
  }
  NfhRequest request = {.command = &export_command, .image = image, .drawables = drawables};
  if (!nfh_request_check_sources(&request, &error))
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_CALLING_ERROR, error);
  if (run_mode == GIMP_RUN_WITH_LAST_VALS)
    return nfh_material_run_procedure(GIMP_RUN_INTERACTIVE, image, drawables[0]);

  GimpDrawable *source = drawables[0];
  if (run_mode == GIMP_RUN_INTERACTIVE) {
    source = nfh_filter_find_owner(source);
    if (nfh_image_has_last_values(image, config))
      nfh_last_export_restore_color(config, image);
    const GimpPDBStatusType status = nfh_dialog_run(&export_command, procedure, config,
                                                    (GimpDrawable *[]){source, nullptr}, &error);
    if (status != GIMP_PDB_SUCCESS)
      return gimp_procedure_new_return_values(procedure, status, error);
    if (!nfh_request_check_sources(&request, &error))
      return gimp_procedure_new_return_values(procedure, GIMP_PDB_EXECUTION_ERROR, error);
    nfh_last_export_store_layers(config, image, source);
  }
  return execute_export(procedure, config, source, run_mode);
}

static GimpValueArray *run_again(GimpProcedure *procedure, GimpRunMode run_mode, GimpImage *image,
                                 GimpDrawable **drawables, GimpProcedureConfig *config,
                                 gpointer data)
{
  gimp_plug_in_set_pdb_error_handler(gimp_procedure_get_plug_in(procedure),
                                     GIMP_PDB_ERROR_HANDLER_PLUGIN);
  /* Without a drawable, the export fails where it would open the dialog. */
  const bool may_open_dialog = run_mode != GIMP_RUN_NONINTERACTIVE && drawables;
  return nfh_material_run_procedure(GIMP_RUN_WITH_LAST_VALS, image,
                                    may_open_dialog ? drawables[0] : nullptr);
}

static GimpProcedure *add_return_values(GimpProcedure *procedure)
{
  gimp_procedure_add_string_array_return_value(procedure, "files", _("Files"),
                                               _("The paths of the files that were written"),
                                               G_PARAM_READWRITE);
  gimp_procedure_add_double_return_value(
      procedure, "height-range", _("Height range"),
      _("The relief between black and white of the height map, in pixels"), 0, G_MAXDOUBLE, 0,
      G_PARAM_READWRITE);
  return procedure;
}

GimpProcedure *nfh_export_again_procedure_new(GimpPlugIn *plug_in)
{
  return add_return_values(nfh_image_procedure_new(plug_in, &again_command, run_again,
                                                   GIMP_PROCEDURE_SENSITIVE_DRAWABLES |
                                                       GIMP_PROCEDURE_SENSITIVE_NO_DRAWABLES));
}

GimpProcedure *nfh_export_material_procedure_new(GimpPlugIn *plug_in)
{
  GimpProcedure *procedure =
      add_return_values(nfh_image_procedure_new(plug_in, &export_command, run_export, 0));
  nfh_arguments_add_settings(procedure, export_command.tool);
  gimp_procedure_add_file_argument(
      procedure, "output-directory", _("_Directory"),
      _("The output directory, created if missing; by default \"export\" beside the image's file"),
      GIMP_FILE_CHOOSER_ACTION_ANY, TRUE, nullptr, G_PARAM_READWRITE);
  gimp_procedure_add_string_argument(procedure, "base-name", _("_Name"),
                                     _("The name of the material; by default the source's"), "",
                                     G_PARAM_READWRITE);
  nfh_arguments_add_choice(procedure, "engine", _("_Engine"),
                           _("Sets the file names, the default maps and the direction of green"),
                           nfh_engine_choices, NFH_ENGINE_GENERIC);
  gimp_procedure_add_string_argument(
      procedure, "maps", _("Maps"),
      _("A comma-separated list of normal, height, occlusion, curvature, cavity, roughness, orm, "
        "mask and color; by default the engine's set"),
      "", G_PARAM_READWRITE);
  nfh_arguments_add_format(procedure);
  nfh_arguments_add_compression(procedure);
  /* Consent to replace another program's files holds for one export. */
  gimp_procedure_add_boolean_argument(procedure, "overwrite", _("Overwrite"),
                                      _("Replace existing files that another program wrote"), FALSE,
                                      G_PARAM_READWRITE | GIMP_CONFIG_PARAM_IGNORE);
  for (const NfhSettingId *id = nfh_material_extra_settings; *id != NFH_SETTING_END; id++)
    nfh_arguments_add_setting(procedure, *id);
  gimp_procedure_add_drawable_argument(procedure, "color", _("Color from"),
                                       _("The layer for the color map; by default the source"),
                                       TRUE, G_PARAM_READWRITE);
  nfh_arguments_add_preset(procedure);
  nfh_arguments_add_auto_strength(procedure);
  nfh_arguments_add_sample_merged(procedure);

  nfh_dialog_add_aux_arguments(procedure);
  nfh_last_export_add_aux_arguments(procedure);
  return procedure;
}
