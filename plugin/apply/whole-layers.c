/* The part of a commit that ignores the selection: the image's conversion, and whole layers. */
#include "apply/transaction.h"

#include "apply/filter.h"
#include "common/pdb-error.h"
#include "common/raw-values.h"

/* GIMP takes ten times as long as the filter to convert pixels that are about to be overwritten. So
 * a layer whose replacement is staged is one pixel large during the conversion. */
typedef struct {
  GimpLayer *layer;
  GimpLayer *original; /* an unattached copy that shares its tiles, for a rollback */
} ShrunkLayer;

/* Resizing would also crop a mask, a filter or the bounds of a group. */
static void shrink_layer(GArray *shrunk_layers, GimpDrawable *drawable)
{
  GimpLayer *layer = GIMP_LAYER(drawable);
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(drawable);
  if (filters[0] || gimp_layer_get_mask(layer) || gimp_layer_get_lock_alpha(layer) ||
      gimp_item_get_parent(GIMP_ITEM(layer)))
    return;
  const ShrunkLayer shrunk = {layer, gimp_layer_copy(layer)};
  if (shrunk.original && gimp_layer_resize(layer, 1, 1, 0, 0))
    g_array_append_val(shrunk_layers, shrunk);
  else if (shrunk.original)
    gimp_item_delete(GIMP_ITEM(shrunk.original));
}

static gboolean restore_size(const ShrunkLayer *shrunk)
{
  GimpDrawable *original = GIMP_DRAWABLE(shrunk->original);
  return gimp_layer_resize(shrunk->layer, gimp_drawable_get_width(original),
                           gimp_drawable_get_height(original), 0, 0);
}

/* After a conversion from gray, GIMP draws thumbnails in gray until the profile next changes. */
static gboolean refresh_thumbnails(GimpImage *image)
{
  g_autoptr(GimpColorProfile) other_profile = gimp_color_profile_new_rgb_adobe();
  return gimp_image_set_color_profile(image, other_profile) && nfh_profile_discard(image);
}

static gboolean convert_image(const NfhTransaction *transaction, GArray *shrunk_layers,
                              GError **error)
{
  for (int i = 0; i < transaction->edit_count; i++)
    if (nfh_edit_replaces_all(transaction, &transaction->edits[i]))
      shrink_layer(shrunk_layers, transaction->edits[i].drawable);
  for (guint i = 0; i < transaction->backups->len; i++)
    shrink_layer(shrunk_layers, g_array_index(transaction->backups, NfhLayerBackup, i).drawable);

  GimpImage *image = transaction->request->image;
  const GimpImageBaseType type = gimp_image_get_base_type(image);
  gboolean succeeded =
      nfh_check_pdb_result((type == transaction->type || gimp_image_convert_rgb(image)) &&
                               (gimp_image_get_precision(image) == transaction->precision ||
                                gimp_image_convert_precision(image, transaction->precision)) &&
                               (type == transaction->type ||
                                !transaction->request->is_interactive || refresh_thumbnails(image)),
                           error);
  /* An inactive alpha component of a gray image has become an inactive green one. */
  nfh_image_activate_components(image);
  for (guint i = 0; i < shrunk_layers->len; i++)
    succeeded &= nfh_check_pdb_result(restore_size(&g_array_index(shrunk_layers, ShrunkLayer, i)),
                                      succeeded ? error : nullptr);
  return succeeded;
}

static gboolean ensure_alpha(const NfhDrawableEdit *edit, GError **error)
{
  return nfh_check_pdb_result(!nfh_settings_need_alpha(&edit->settings) ||
                                  gimp_drawable_has_alpha(edit->drawable) ||
                                  gimp_layer_add_alpha(GIMP_LAYER(edit->drawable)),
                              error);
}

gboolean nfh_commit_replacement(const NfhDrawableEdit *edit, GError **error)
{
  return ensure_alpha(edit, error) && nfh_filter_transfer(edit->staged, edit->drawable, error);
}

static gboolean write_staged_layers(const NfhTransaction *transaction, GError **error)
{
  for (guint i = 0; i < transaction->backups->len; i++) {
    const NfhLayerBackup *backup = &g_array_index(transaction->backups, NfhLayerBackup, i);
    if (!nfh_filter_transfer(backup->staged, backup->drawable, error))
      return FALSE;
  }
  for (int i = 0; i < transaction->edit_count; i++)
    if (nfh_edit_replaces_all(transaction, &transaction->edits[i]) &&
        !nfh_commit_replacement(&transaction->edits[i], error))
      return FALSE;
  return TRUE;
}

static gboolean replace_pixels(const NfhTransaction *transaction, GError **error)
{
  g_autoptr(GArray) shrunk_layers = g_array_new(FALSE, FALSE, sizeof(ShrunkLayer));
  const gboolean succeeded =
      (!transaction->converts_image || convert_image(transaction, shrunk_layers, error)) &&
      write_staged_layers(transaction, error);
  for (guint i = 0; i < shrunk_layers->len; i++) {
    const ShrunkLayer *shrunk = &g_array_index(shrunk_layers, ShrunkLayer, i);
    if (!succeeded)
      nfh_filter_transfer(shrunk->original, GIMP_DRAWABLE(shrunk->layer), nullptr);
    gimp_item_delete(GIMP_ITEM(shrunk->original));
  }
  return succeeded;
}

/* Applies the filter again, which gives it the layer's present encoding. `layer` may be replaced,
 * so the edits that refer to it are updated. */
static gboolean apply_filter(NfhTransaction *transaction, GimpLayer *layer,
                             const NfhSettings *settings, gboolean is_visible, GError **error)
{
  GimpLayer *result = nfh_filter_apply(layer, settings, error);
  if (!result)
    return FALSE;
  gimp_drawable_filter_set_visible(nfh_filter_find(GIMP_DRAWABLE(result)), is_visible);
  for (int i = 0; i < transaction->edit_count; i++)
    if (transaction->edits[i].drawable == GIMP_DRAWABLE(layer))
      transaction->edits[i].drawable = GIMP_DRAWABLE(result);
  return TRUE;
}

/* A filter that was stored in a linear image would read the relabeled values as other heights. */
static gboolean relabel_filters(NfhTransaction *transaction, GError **error)
{
  g_autoptr(GPtrArray) layers = nfh_image_list_all_layers(transaction->request->image);
  for (guint i = layers->len; i-- > 0;) {
    GimpDrawable *layer = layers->pdata[i];
    NfhSettings settings;
    if (nfh_filter_read_settings(layer, &settings) &&
        !apply_filter(transaction, GIMP_LAYER(layer), &settings,
                      gimp_drawable_filter_get_visible(nfh_filter_find(layer)), error))
      return FALSE;
  }
  return TRUE;
}

gboolean nfh_commit_whole_layers(NfhTransaction *transaction, GError **error)
{
  if (!replace_pixels(transaction, error) ||
      (transaction->relabels_image && !relabel_filters(transaction, error)))
    return FALSE;
  for (int i = 0; i < transaction->edit_count; i++) {
    const NfhDrawableEdit *edit = &transaction->edits[i];
    if (edit->output == NFH_OUTPUT_FILTER &&
        !(ensure_alpha(edit, error) &&
          apply_filter(transaction, GIMP_LAYER(edit->drawable), &edit->settings, TRUE, error)))
      return FALSE;
  }
  return TRUE;
}
