/* The values that a dialog opens with and resets to, and the choice of its output. */
#include "dialog.h"

#include "apply/request.h"
#include "common/dialog.h"
#include "common/editable-filter.h"
#include "form/controls.h"
#include "gegl/config.h"
#include "procedures/arguments.h"
#include "tools/normal-from-height.h"

bool nfh_dialog_open_source(const NfhDialog *dialog, NfhDrawableSource *source)
{
  return gimp_item_is_valid(GIMP_ITEM(dialog->drawables[0])) &&
         nfh_source_open_with_mode(source, dialog->drawables[0],
                                   nfh_arguments_get_read_mode(dialog->config), nullptr);
}

static bool can_output_filter(const NfhDialog *dialog)
{
  if (!dialog->command->is_filter ||
      nfh_arguments_is_set(GIMP_PROCEDURE_CONFIG(dialog->config), "sample-merged"))
    return false;
  for (GimpDrawable **drawable = dialog->drawables; *drawable; drawable++)
    if (!nfh_filter_is_available(*drawable))
      return false;
  return true;
}

/* Unlike a script's default, a dialog's keeps the source. A new filter would ignore a selection. */
static void select_default_output(const NfhDialog *dialog)
{
  GimpProcedureConfig *config = GIMP_PROCEDURE_CONFIG(dialog->config);
  const NfhChoiceArgument *argument = nfh_arguments_find_choice(config, "output");
  if (!argument)
    return;
  const bool uses_filter = can_output_filter(dialog) && (gimp_selection_is_empty(dialog->image) ||
                                                         nfh_filter_find(dialog->drawables[0]));
  nfh_arguments_set_choice(config, "output",
                           uses_filter ? NFH_OUTPUT_FILTER
                           : argument->default_index == NFH_OUTPUT_REPLACE
                               ? NFH_OUTPUT_NEW_LAYER
                               : argument->default_index);
}

static void reset_property(GObject *config, const char *name)
{
  GParamSpec *property = nfh_find_property(config, name);
  if (property)
    g_object_set_property(config, name, g_param_spec_get_default_value(property));
}

void nfh_dialog_load_initial_values(NfhDialog *dialog)
{
  GimpProcedureConfig *config = GIMP_PROCEDURE_CONFIG(dialog->config);
  NfhSettings settings = nfh_config_get_settings(config);
  const bool is_new_image = dialog->image && !nfh_image_has_last_values(dialog->image, config);
  if (is_new_image) {
    const int convention = settings.convention;
    settings = nfh_settings_make_default();
    settings.convention = convention;
  }
  NfhSettings filter;
  const bool has_filter = dialog->image && dialog->command->reads_heights &&
                          nfh_filter_read_settings(dialog->drawables[0], &filter);
  if (has_filter)
    nfh_settings_copy(&settings, &filter, nfh_tool_normal_from_height.settings);
  if (has_filter || is_new_image)
    reset_property(dialog->config, "sample-merged");
  nfh_config_set_settings(config, &settings);
  dialog->has_default_settings = is_new_image && !has_filter;

  /* Either would override the controls after OK. */
  reset_property(dialog->config, "preset");
  if (dialog->image)
    reset_property(dialog->config, "auto-strength");

  if (nfh_arguments_find_choice(config, "output") &&
      (is_new_image || (has_filter && dialog->command->is_filter) ||
       nfh_arguments_get_choice(config, "output") == NFH_OUTPUT_FILTER))
    select_default_output(dialog);
}

static bool is_resettable(const NfhDialog *dialog, const GParamSpec *argument)
{
  for (GtkWidget *widget = nfh_dialog_get_widget(dialog, argument->name); widget;
       widget = gtk_widget_get_parent(widget))
    if (nfh_widget_has_class(widget, "locked"))
      return false;
  /* The run mode, the image and the layers stay. */
  const GType type = G_TYPE_FUNDAMENTAL(argument->value_type);
  return argument->value_type == G_TYPE_FILE ||
         (type != G_TYPE_OBJECT && type != G_TYPE_BOXED && type != G_TYPE_ENUM);
}

void nfh_dialog_reset_values(NfhDialog *dialog)
{
  int argument_count;
  GParamSpec **arguments = gimp_procedure_get_arguments(dialog->procedure, &argument_count);
  g_object_freeze_notify(dialog->config);
  for (int index = 0; index < argument_count; index++)
    if (is_resettable(dialog, arguments[index]))
      reset_property(dialog->config, arguments[index]->name);
  select_default_output(dialog);
  GParamSpec *strength = nfh_find_property(dialog->config, "strength");
  if (strength && is_resettable(dialog, strength))
    nfh_strength_reset(dialog);
  g_object_thaw_notify(dialog->config);
}

static void set_output_item_sensitivity(GtkCellLayout *layout, GtkCellRenderer *cell,
                                        GtkTreeModel *model, GtkTreeIter *row, gpointer combo)
{
  g_autoptr(GtkTreePath) path = gtk_tree_model_get_path(model, row);
  g_object_set(cell, "sensitive",
               gtk_tree_path_get_indices(path)[0] != NFH_OUTPUT_FILTER ||
                   g_object_get_data(combo, "nfh-can-output-filter"),
               nullptr);
}

static void update_output(NfhDialog *dialog)
{
  GimpProcedureConfig *config = GIMP_PROCEDURE_CONFIG(dialog->config);
  const bool is_available = can_output_filter(dialog);
  g_object_set_data(nfh_box_get_control(nfh_dialog_get_widget(dialog, "output")),
                    "nfh-can-output-filter", GINT_TO_POINTER(is_available));
  if (!is_available && nfh_arguments_get_choice(config, "output") == NFH_OUTPUT_FILTER)
    select_default_output(dialog);
}

void nfh_output_attach(NfhDialog *dialog)
{
  GtkCellLayout *combo = nfh_box_get_control(nfh_dialog_get_widget(dialog, "output"));
  g_autoptr(GList) cells = gtk_cell_layout_get_cells(combo);
  gtk_cell_layout_set_cell_data_func(combo, cells->data, set_output_item_sensitivity, combo,
                                     nullptr);
  g_signal_connect_swapped(dialog->config, "notify::sample-merged", G_CALLBACK(update_output),
                           dialog);
  update_output(dialog);
}
