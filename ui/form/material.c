/* Export Material's dialog: the choice of maps, the list of files, and the origin of its settings.
 */
#include "dialog.h"

#include "common/dialog.h"
#include "common/editable-filter.h"
#include "common/material-config.h"
#include "common/scratch.h"
#include "form/controls.h"
#include "form/file-table.h"
#include "gegl/config.h"
#include "procedures/arguments.h"
#include "tools/registry.h"

#include <glib/gi18n-lib.h>

/* Arguments cannot carry the main dialog's settings, as libgimp replaces them with the last values.
 * So this image parasite does, during the call. It is not saved, and does not dirty the image. */
#define HANDOFF_PARASITE "nfh-export-settings"

typedef struct {
  NfhSettings settings;
  gboolean sample_merged;
} Handoff;

typedef struct {
  NfhDialog *dialog;
  GimpProcedureConfig *config;
  GtkListStore *table;
  GtkToggleButton *map_buttons[NFH_MATERIAL_MAP_COUNT];
  NfhSettings generic_encoding; /* convention, flip-x and packing, from before an engine set them */
  NfhEngine engine;
  bool is_updating;
} MaterialForm;

void nfh_material_run_export(NfhDialog *dialog)
{
  GimpProcedureConfig *config = GIMP_PROCEDURE_CONFIG(dialog->config);
  const Handoff handoff = {nfh_config_get_settings(config),
                           nfh_arguments_is_set(config, "sample-merged")};
  g_autoptr(GimpParasite) parasite =
      gimp_parasite_new(HANDOFF_PARASITE, 0, sizeof handoff, &handoff);
  gimp_image_attach_parasite(dialog->image, parasite);

  /* The call blocks the main loop, so the window could not be redrawn. */
  GtkWidget *window = GTK_WIDGET(dialog->window);
  int x, y;
  gtk_window_get_position(GTK_WINDOW(window), &x, &y);
  gtk_widget_hide(window);
  gdk_display_flush(gdk_display_get_default());
  GimpValueArray *values =
      nfh_material_run_procedure(GIMP_RUN_INTERACTIVE, dialog->image, dialog->drawables[0]);
  const GimpPDBStatusType status = GIMP_VALUES_GET_ENUM(values, 0);
  g_autofree char *message = g_strdup(gimp_pdb_get_last_error(gimp_get_pdb()));
  gimp_value_array_unref(values);
  if (gimp_image_is_valid(dialog->image))
    gimp_image_detach_parasite(dialog->image, HANDOFF_PARASITE);

  gtk_window_move(GTK_WINDOW(window), x, y);
  gtk_widget_show(window);
  if (status != GIMP_PDB_SUCCESS && status != GIMP_PDB_CANCEL)
    nfh_run_message_dialog(window, _("Export Material"), message, nullptr, nullptr);
}

static bool load_handoff(NfhDialog *dialog)
{
  g_autoptr(GimpParasite) parasite = gimp_image_get_parasite(dialog->image, HANDOFF_PARASITE);
  guint32 size = 0;
  const Handoff *handoff = parasite ? gimp_parasite_get_data(parasite, &size) : nullptr;
  if (size != sizeof *handoff || !nfh_settings_are_valid(&handoff->settings))
    return false;
  gimp_image_detach_parasite(dialog->image, HANDOFF_PARASITE);
  NfhSettings settings = nfh_config_get_settings(dialog->config);
  nfh_settings_copy(&settings, &handoff->settings, dialog->command->tool->settings);
  g_object_set(dialog->config, "sample-merged", handoff->sample_merged, nullptr);
  nfh_config_set_settings(dialog->config, &settings);

  /* An image's first export follows the main dialog's Unreal preset. */
  NfhSettings unreal_settings = settings;
  nfh_engine_apply_encoding(NFH_ENGINE_UNREAL, &unreal_settings);
  if (nfh_settings_are_equal(&settings, &unreal_settings) &&
      !nfh_image_has_last_values(dialog->image, GIMP_PROCEDURE_CONFIG(dialog->config)))
    g_object_set(dialog->config, "engine", "unreal", "maps", "", nullptr);
  return true;
}

static bool is_source_normal_map(const NfhDialog *dialog)
{
  g_auto(NfhDrawableSource) source = {};
  const NfhSettings settings = nfh_config_get_settings(dialog->config);
  return nfh_dialog_open_source(dialog, &source) &&
         nfh_material_is_normal_map(&source.pixels.image, &settings);
}

static void lock_widget(const NfhDialog *dialog, const char *id)
{
  GtkWidget *widget = nfh_dialog_get_widget(dialog, id);
  gtk_widget_set_sensitive(widget, FALSE);
  gtk_style_context_add_class(gtk_widget_get_style_context(widget), "locked");
}

/* The height's settings can be edited only if nothing else provides them. */
static void select_settings_origin(NfhDialog *dialog)
{
  const char *origin = load_handoff(dialog) ? _("These are the settings of the main dialog.")
                       : nfh_filter_find(dialog->drawables[0])
                           ? _("These are the settings of the layer's editable filter.")
                           : nullptr;
  if (origin) {
    g_object_set(nfh_dialog_get_widget(dialog, "relief-origin"), "label", origin, "visible", TRUE,
                 nullptr);
    lock_widget(dialog, "relief-controls");
    lock_widget(dialog, "convention");
  }
  const bool is_normal_map = !origin && is_source_normal_map(dialog);
  gtk_widget_set_visible(nfh_dialog_get_widget(dialog, "relief-page"), !is_normal_map);
  if (!is_normal_map) {
    lock_widget(dialog, "source-convention");
    gtk_widget_hide(nfh_dialog_get_widget(dialog, "source-convention"));
  }
  dialog->preview_tool = is_normal_map ? &nfh_tool_roughness_from_normal : &nfh_tool_roughness;
}

/* The last values of another image keep their engine and format, but not their names. */
static void set_default_names(NfhDialog *dialog)
{
  g_autoptr(GFile) directory = nfh_material_get_default_directory(dialog->image);
  if (!directory)
    g_object_get(dialog->config, "output-directory", &directory, nullptr);
  if (!directory)
    directory = g_file_new_build_filename(g_get_home_dir(), "export", nullptr);
  g_autofree char *base_name = nfh_material_get_default_base_name(dialog->drawables[0]);
  g_object_set(dialog->config, "output-directory", directory, "base-name", base_name, nullptr);
}

static GPtrArray *list_files(const MaterialForm *self, GError **error)
{
  g_auto(NfhMaterialConfig) material = {};
  return nfh_material_config_init(&material, self->config, self->dialog->drawables[0], error)
             ? nfh_material_list_files(&material.options, error)
             : nullptr;
}

static void update_files(MaterialForm *self)
{
  const NfhMapSet maps = nfh_material_get_maps(self->config);
  self->is_updating = true;
  for (NfhMaterialMap map = 0; map < NFH_MATERIAL_MAP_COUNT; map++)
    gtk_toggle_button_set_active(self->map_buttons[map], maps >> map & 1);
  self->is_updating = false;
  gtk_widget_set_visible(nfh_dialog_get_widget(self->dialog, "color"),
                         maps >> NFH_MATERIAL_MAP_COLOR & 1);

  g_autoptr(GError) error = nullptr;
  g_autoptr(GPtrArray) files = list_files(self, &error);
  gtk_list_store_clear(self->table);
  for (guint index = 0; files && index < files->len; index++) {
    const NfhMaterialFile *file = files->pdata[index];
    g_autofree char *name = g_filename_display_basename(file->path);
    nfh_file_table_append_row(self->table, file->is_foreign ? "dialog-warning" : nullptr, name,
                              file->is_foreign ? _("From another program")
                              : file->exists   ? _("Earlier export")
                                               : _("New"),
                              nullptr);
  }
  g_object_set(nfh_dialog_get_widget(self->dialog, "material-status"), "label",
               error ? error->message : "", "visible", error != nullptr, nullptr);
}

/* The last checked map stays checked. */
static void on_map_toggled(MaterialForm *self)
{
  if (self->is_updating)
    return;
  NfhMapSet maps = 0;
  for (NfhMaterialMap map = 0; map < NFH_MATERIAL_MAP_COUNT; map++)
    maps |= (NfhMapSet)gtk_toggle_button_get_active(self->map_buttons[map]) << map;
  g_autofree char *text = nfh_map_set_format(maps ? maps : nfh_material_get_maps(self->config));
  g_object_set(self->config, "maps", text, nullptr);
}

/* Shows the engine's encoding in the controls and in the preview. */
static void apply_engine_encoding(MaterialForm *self)
{
  NfhSettings settings = nfh_config_get_settings(self->config);
  if (self->engine == NFH_ENGINE_GENERIC)
    self->generic_encoding = settings;
  settings.convention = self->generic_encoding.convention;
  settings.flip_x = self->generic_encoding.flip_x;
  settings.packing = self->generic_encoding.packing;
  self->engine = nfh_arguments_get_choice(self->config, "engine");
  nfh_engine_apply_encoding(self->engine, &settings);
  nfh_config_set_settings(self->config, &settings);
}

static void on_engine_changed(MaterialForm *self)
{
  g_object_set(self->config, "maps", "", nullptr);
  apply_engine_encoding(self);
}

/* Returns whether the export may start. */
static bool confirm_files(MaterialForm *self)
{
  GtkWidget *window = GTK_WIDGET(self->dialog->window);
  g_autoptr(GError) error = nullptr;
  g_autoptr(GPtrArray) files = list_files(self, &error);
  if (!files)
    return nfh_run_message_dialog(window, _("Export Material"), error->message, nullptr, nullptr);

  g_autoptr(GString) names = g_string_new(nullptr);
  for (guint index = 0; index < files->len; index++) {
    const NfhMaterialFile *file = files->pdata[index];
    g_autofree char *name = g_filename_display_basename(file->path);
    if (file->is_foreign)
      g_string_append_printf(names, "\n%s", name);
  }
  const gboolean overwrite = names->len > 0;
  g_string_prepend(names, _("Replace these files, which another program wrote?\n"));
  if (overwrite &&
      !nfh_run_message_dialog(window, _("Replace Files"), names->str, _("_Replace"), nullptr))
    return false;
  g_object_set(self->config, "overwrite", overwrite, nullptr);
  return true;
}

static void on_response(GtkDialog *window, int response, MaterialForm *self)
{
  if (response == GTK_RESPONSE_OK && !confirm_files(self))
    g_signal_stop_emission_by_name(window, "response");
}

static void on_color_changed(NfhDialog *dialog)
{
  GimpDrawable *color = nfh_arguments_get_drawable(dialog->config, "color");
  if (color)
    g_object_set(dialog->config, "preview-colour", color, nullptr);
}

static void free_form(MaterialForm *self)
{
  g_signal_handlers_disconnect_by_data(self->config, self);
  g_free(self);
}

void nfh_material_attach(NfhDialog *dialog)
{
  MaterialForm *self = g_new(MaterialForm, 1);
  *self = (MaterialForm){
      .dialog = dialog,
      .config = GIMP_PROCEDURE_CONFIG(dialog->config),
      .table = nfh_file_table_create(nfh_dialog_get_widget(dialog, "material-list"), _("File list"),
                                     (const char *[]){_("File"), _("Status"), nullptr}),
  };
  for (NfhMaterialMap map = 0; map < NFH_MATERIAL_MAP_COUNT; map++) {
    self->map_buttons[map] = g_object_new(GTK_TYPE_CHECK_BUTTON, "visible", TRUE, "label",
                                          _(nfh_material_map_choices[map].label), nullptr);
    gtk_grid_attach(nfh_dialog_get_widget(dialog, "map-grid"), GTK_WIDGET(self->map_buttons[map]),
                    map % 2, map / 2, 1, 1);
    g_signal_connect_swapped(self->map_buttons[map], "toggled", G_CALLBACK(on_map_toggled), self);
  }
  gtk_button_set_label(
      GTK_BUTTON(gtk_dialog_get_widget_for_response(dialog->window, GTK_RESPONSE_OK)),
      _("E_xport"));

  if (!nfh_image_has_last_values(dialog->image, self->config))
    set_default_names(dialog);
  select_settings_origin(dialog);
  apply_engine_encoding(self);
  on_color_changed(dialog);
  update_files(self);

  static const char *const file_signals[] = {
      "notify::output-directory", "notify::base-name", "notify::maps",    "notify::format",
      "notify::compression",      "notify::bits",      "notify::mipmaps",
  };
  for (size_t index = 0; index < G_N_ELEMENTS(file_signals); index++)
    g_signal_connect_swapped(self->config, file_signals[index], G_CALLBACK(update_files), self);
  g_signal_connect_swapped(self->config, "notify::engine", G_CALLBACK(on_engine_changed), self);
  g_signal_connect_swapped(self->config, "notify::color", G_CALLBACK(on_color_changed), dialog);
  g_signal_connect(dialog->window, "response", G_CALLBACK(on_response), self);
  g_signal_connect_swapped(dialog->window, "destroy", G_CALLBACK(free_form), self);
}
