#include "apply/transaction.h"

#include "apply/filter.h"
#include "apply/stage.h"
#include "common/pdb-error.h"
#include "common/raw-values.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

/* Under a selection GIMP would write only a part of each layer, and crop a filter's input. */
static gboolean commit_without_selection(NfhTransaction *transaction, GError **error)
{
  GimpImage *image = transaction->request->image;
  g_autofree GimpLayer **selected_layers = gimp_image_get_selected_layers(image);
  GimpChannel *selection = gimp_selection_save(image);
  if (!nfh_check_pdb_result(selection && gimp_selection_none(image), error))
    return FALSE;
  gimp_image_set_selected_layers(image, (const GimpLayer **)selected_layers);

  const gboolean succeeded = nfh_commit_whole_layers(transaction, error);

  g_free(selected_layers);
  selected_layers = gimp_image_get_selected_layers(image);
  gimp_context_push();
  gimp_context_set_feather(FALSE);
  gimp_image_select_item(image, GIMP_CHANNEL_OP_REPLACE, GIMP_ITEM(selection));
  gimp_context_pop();
  gimp_image_remove_channel(image, selection);
  gimp_image_set_selected_layers(image, (const GimpLayer **)selected_layers);
  return succeeded;
}

/* An export merges a group, or several layers. It composites a top layer that is the only visible
 * one over transparent black, which replaces its colors where alpha is 0, and any other layer over
 * nothing. So such a result gets a hidden layer above it. */
static gboolean protect_transparent_colors(GimpImage *image, const NfhDrawableEdit *edit)
{
  g_autofree GimpLayer **layers = gimp_image_get_layers(image);
  GimpItem *top_level = GIMP_ITEM(edit->result);
  while (gimp_item_get_parent(top_level))
    top_level = gimp_item_get_parent(top_level);
  bool is_exposed =
      top_level == GIMP_ITEM(layers[0]) && (layers[1] || gimp_item_is_group(top_level));
  for (int i = 1; is_exposed && layers[i]; i++)
    is_exposed = !gimp_item_get_visible(GIMP_ITEM(layers[i]));
  if (!is_exposed ||
      !(nfh_settings_need_alpha(&edit->settings) || nfh_has_transparent_pixels(edit->result)))
    return TRUE;

  g_autofree GimpLayer **selected_layers = gimp_image_get_selected_layers(image);
  GimpLayer *layer = gimp_layer_new(
      image, _("Keeps transparent colors on export"), 1, 1,
      gimp_drawable_is_gray(GIMP_DRAWABLE(edit->result)) ? GIMP_GRAYA_IMAGE : GIMP_RGBA_IMAGE, 100,
      GIMP_LAYER_MODE_NORMAL);
  return layer && gimp_item_set_visible(GIMP_ITEM(layer), FALSE) &&
         gimp_image_insert_layer(image, layer, nullptr, 0) &&
         gimp_image_set_selected_layers(image, (const GimpLayer **)selected_layers);
}

static gboolean commit_in_place(NfhTransaction *transaction, GError **error)
{
  GimpImage *image = transaction->request->image;
  NfhDrawableEdit *edits = transaction->edits;
  /* The effect of these filters is in the staged pixels. */
  for (int i = 0; i < transaction->edit_count; i++)
    if (edits[i].output == NFH_OUTPUT_REPLACE &&
        !nfh_filter_delete_visible(edits[i].drawable, error))
      return FALSE;
  if (!nfh_check_pdb_result(nfh_profile_discard(image), error))
    return FALSE;

  const gboolean must_deselect =
      transaction->has_selection && (transaction->backups->len > 0 || transaction->relabels_image ||
                                     transaction->request->output == NFH_OUTPUT_FILTER);
  if (!(must_deselect ? commit_without_selection : nfh_commit_whole_layers)(transaction, error))
    return FALSE;

  for (int i = 0; i < transaction->edit_count; i++) {
    NfhDrawableEdit *edit = &edits[i];
    if (edit->output == NFH_OUTPUT_NEW_LAYER) {
      if (!nfh_commit_new_layer(transaction, edit, error))
        return FALSE;
      continue;
    }
    edit->result = GIMP_LAYER(edit->drawable);
    if (edit->output == NFH_OUTPUT_REPLACE && transaction->has_selection &&
        !nfh_commit_replacement(edit, error))
      return FALSE;
  }
  return nfh_check_pdb_result(
      nfh_image_tag(image, edits[0].result) && protect_transparent_colors(image, &edits[0]), error);
}

/* Calls a function that libgimp has only since 3.2. Returns FALSE in 3.0. */
static gboolean call_rasterizable_function(const char *name, GimpItem *item)
{
  gboolean (*function)(GimpItem *) = nullptr;
  GModule *program = g_module_open(nullptr, 0);
  g_module_symbol(program, name, (gpointer *)&function);
  g_module_close(program);
  return function && function(item);
}

static gboolean is_rasterized(GimpItem *item)
{
  return call_rasterizable_function("gimp_rasterizable_is_rasterized", item);
}

/* GIMP 3.2 rasterizes vector layers when it converts an image, so they are restored afterwards. */
static gboolean commit_keeping_layers_editable(NfhTransaction *transaction, GError **error)
{
  g_autoptr(GPtrArray) layers = nfh_image_list_all_layers(transaction->request->image);
  for (guint i = layers->len; i-- > 0;)
    if (!nfh_layer_is_generated(layers->pdata[i]) || GIMP_IS_GROUP_LAYER(layers->pdata[i]) ||
        is_rasterized(layers->pdata[i]))
      g_ptr_array_remove_index(layers, i);

  const gboolean succeeded = commit_in_place(transaction, error);
  for (guint i = 0; i < layers->len; i++)
    if (is_rasterized(layers->pdata[i]))
      call_rasterizable_function("gimp_rasterizable_restore", layers->pdata[i]);
  return succeeded;
}

gboolean nfh_transaction_commit(NfhTransaction *transaction, GError **error)
{
  /* GIMP stays usable while a plug-in runs. */
  const NfhRequest *request = transaction->request;
  if (request->output == NFH_OUTPUT_NEW_IMAGE) {
    gboolean succeeded = nfh_request_check_sources(request, error);
    for (int i = 0; succeeded && i < transaction->edit_count; i++)
      succeeded = nfh_commit_new_image(transaction, &transaction->edits[i], error);
    return succeeded;
  }
  if (!nfh_transaction_revalidate(transaction, error))
    return FALSE;

  /* GIMP writes only the components that are active in the Channels dock. An editable filter keeps
   * following them, so there they stay active. */
  const unsigned inactive_components = nfh_image_activate_components(request->image);
  gimp_image_undo_group_start(request->image);
  const gboolean succeeded = commit_keeping_layers_editable(transaction, error);
  gimp_image_undo_group_end(request->image);
  if (request->output != NFH_OUTPUT_FILTER)
    for (GimpChannelType channel = GIMP_CHANNEL_RED; channel <= GIMP_CHANNEL_ALPHA; channel++)
      if (inactive_components & 1U << channel)
        gimp_image_set_component_active(request->image, channel, FALSE);
  return succeeded;
}
