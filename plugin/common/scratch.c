#include "common/scratch.h"

#include "common/palette.h"
#include "common/pdb-error.h"

/* The parasite holds the name of a temporary procedure of the image's owner. GIMP removes those
 * when a plug-in exits, so the name distinguishes a killed owner from one that is still running. */
#define OWNER_PARASITE "nfh-scratch-owner"
#define POOL_KEY "nfh-scratch-pool"

static GimpValueArray *run_no_op(GimpProcedure *procedure, GimpProcedureConfig *config,
                                 gpointer data)
{
  return gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, nullptr);
}

static const char *get_owner_token(void)
{
  GimpPlugIn *plug_in = gimp_get_plug_in();
  if (!g_object_get_data(G_OBJECT(plug_in), OWNER_PARASITE)) {
    g_autofree char *name = gimp_pdb_temp_procedure_name(gimp_get_pdb());
    g_autoptr(GimpProcedure) procedure = gimp_procedure_new(
        plug_in, name, GIMP_PDB_PROC_TYPE_TEMPORARY, run_no_op, nullptr, nullptr);
    gimp_plug_in_add_temp_procedure(plug_in, procedure);
    g_object_set_data_full(G_OBJECT(plug_in), OWNER_PARASITE, g_steal_pointer(&name), g_free);
  }
  return g_object_get_data(G_OBJECT(plug_in), OWNER_PARASITE);
}

void nfh_scratch_mark(GimpImage *image)
{
  const char *owner = get_owner_token();
  g_autoptr(GimpParasite) parasite = gimp_parasite_new(OWNER_PARASITE, 0, strlen(owner) + 1, owner);
  gimp_image_undo_disable(image);
  gimp_image_attach_parasite(image, parasite);
}

void nfh_scratch_unmark(GimpImage *image)
{
  gimp_image_detach_parasite(image, OWNER_PARASITE);
  gimp_image_undo_enable(image);
}

void nfh_scratch_delete_orphans(void)
{
  g_autofree GimpImage **images = gimp_get_images();
  for (GimpImage **image = images; *image; image++) {
    g_autoptr(GimpParasite) parasite = gimp_image_get_parasite(*image, OWNER_PARASITE);
    if (!parasite)
      continue;
    guint32 size;
    const char *data = gimp_parasite_get_data(parasite, &size);
    g_autofree char *owner = g_strndup(data, size);
    if (!gimp_pdb_procedure_exists(gimp_get_pdb(), owner))
      gimp_image_delete(*image);
  }
}

static void delete_image(gpointer image)
{
  gimp_image_delete(image);
}

void nfh_scratch_set_pooling(gboolean enabled)
{
  g_object_set_data_full(G_OBJECT(gimp_get_plug_in()), POOL_KEY,
                         enabled ? g_ptr_array_new_with_free_func(delete_image) : nullptr,
                         enabled ? (GDestroyNotify)g_ptr_array_unref : nullptr);
}

/* Returns nullptr unless pooling is enabled. */
static GPtrArray *get_pool(void)
{
  return g_object_get_data(G_OBJECT(gimp_get_plug_in()), POOL_KEY);
}

GimpImage *nfh_scratch_new(int width, int height, GimpImageBaseType type, GimpPrecision precision,
                           GError **error)
{
  GPtrArray *pool = get_pool();
  for (guint i = 0; pool && i < pool->len; i++) {
    GimpImage *scratch = pool->pdata[i];
    if (gimp_image_get_base_type(scratch) == type &&
        gimp_image_get_precision(scratch) == precision &&
        gimp_image_resize(scratch, width, height, 0, 0) &&
        nfh_image_match_encoding(scratch, nullptr))
      return g_ptr_array_steal_index(pool, i);
  }

  GimpImage *image = gimp_image_new_with_precision(width, height, type, precision);
  if (!nfh_check_pdb_result(image != nullptr, error))
    return nullptr;
  nfh_scratch_mark(image);
  return image;
}

GimpImage *nfh_scratch_duplicate(GimpImage *original, GError **error)
{
  GimpImage *image = gimp_image_duplicate(original);
  if (!nfh_check_pdb_result(image != nullptr, error))
    return nullptr;
  nfh_scratch_mark(image);
  gimp_selection_none(image);
  nfh_image_activate_components(image);
  for (GimpChannelType channel = GIMP_CHANNEL_RED; channel <= GIMP_CHANNEL_ALPHA; channel++)
    gimp_image_set_component_visible(image, channel, TRUE);
  g_autofree GimpChannel **channels = gimp_image_get_channels(image);
  for (GimpChannel **channel = channels; *channel; channel++)
    gimp_image_remove_channel(image, *channel);
  if (nfh_check_pdb_result(nfh_palette_restore_raw_values(image, original), error))
    return image;
  gimp_image_delete(image);
  return nullptr;
}

static gboolean reset_layer_attributes(GimpLayer *layer)
{
  GimpItem *item = GIMP_ITEM(layer);
  return gimp_item_set_lock_position(item, FALSE) && gimp_item_set_lock_content(item, FALSE) &&
         gimp_item_set_lock_visibility(item, FALSE) && gimp_item_set_visible(item, TRUE) &&
         (!gimp_layer_get_lock_alpha(layer) || gimp_layer_set_lock_alpha(layer, FALSE)) &&
         gimp_layer_set_offsets(layer, 0, 0) && gimp_layer_set_opacity(layer, 100) &&
         gimp_layer_set_mode(layer, GIMP_LAYER_MODE_NORMAL) &&
         (!gimp_layer_get_mask(layer) || gimp_layer_remove_mask(layer, GIMP_MASK_DISCARD));
}

GimpLayer *nfh_scratch_copy(GimpDrawable *drawable, GError **error)
{
  GimpImage *original = gimp_item_get_image(GIMP_ITEM(drawable));
  const bool is_layer = GIMP_IS_LAYER(drawable);
  const GimpImageBaseType type = gimp_drawable_is_gray(drawable)      ? GIMP_GRAY
                                 : nfh_palette_is_converted(original) ? GIMP_INDEXED
                                                                      : GIMP_RGB;
  /* A channel or a mask has an encoding of its own, and no profile. */
  GimpPrecision precision = gimp_image_get_precision(original);
  if (!is_layer)
    precision = nfh_precision_replace_encoding(precision, nfh_drawable_get_data_encoding(drawable));
  GimpImage *image = nfh_scratch_new(gimp_drawable_get_width(drawable),
                                     gimp_drawable_get_height(drawable), type, precision, error);
  if (!image)
    return nullptr;

  GimpLayer *copy = nfh_image_match_encoding(image, is_layer ? original : nullptr)
                        ? gimp_layer_new_from_drawable(drawable, image)
                        : nullptr;
  if (nfh_check_pdb_result(copy && gimp_image_insert_layer(image, copy, nullptr, 0) &&
                               reset_layer_attributes(copy) &&
                               nfh_palette_restore_raw_values(image, original),
                           error))
    return copy;
  gimp_image_delete(image);
  return nullptr;
}

void nfh_scratch_delete(GimpLayer *layer)
{
  GimpImage *image = gimp_item_get_image(GIMP_ITEM(layer));
  if (get_pool() && gimp_image_remove_layer(image, layer))
    g_ptr_array_add(get_pool(), image);
  else
    gimp_image_delete(image);
}
