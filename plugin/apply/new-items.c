/* The outputs new-layer and new-image. */
#include "apply/transaction.h"

#include "apply/stage.h"
#include "common/pdb-error.h"
#include "common/scratch.h"
#include "export/material.h"

#include <glib/gi18n-lib.h>

static gboolean name_result(const NfhTransaction *transaction, const NfhDrawableEdit *edit)
{
  g_autofree char *source_name = gimp_item_get_name(GIMP_ITEM(edit->drawable));
  g_autofree char *name =
      g_strjoin(" ", source_name, _(transaction->request->command->layer_suffix), nullptr);
  return gimp_item_set_name(GIMP_ITEM(edit->result), name);
}

/* GIMP names an image after its XCF file, and File > Save overwrites that file without asking. So
 * this finds an unused name, beside the source's file or else in the home directory. */
static GFile *find_unused_file(const NfhRequest *request, GimpDrawable *source)
{
  g_autoptr(GFile) source_file = gimp_image_get_file(request->image);
  g_autofree char *source_name = source_file
                                     ? g_path_get_basename(gimp_file_get_utf8_name(source_file))
                                     : gimp_item_get_name(GIMP_ITEM(source));
  g_autofree char *base_name = nfh_material_derive_base_name(source_name);
  g_autoptr(GFile) directory = source_file ? g_file_get_parent(source_file) : nullptr;
  if (!directory)
    directory = g_file_new_for_path(g_get_home_dir());

  g_autofree GimpImage **images = gimp_get_images();
  for (int number = 1;; number++) {
    g_autofree char *counter = number > 1 ? g_strdup_printf("-%d", number) : g_strdup("");
    g_autofree char *name =
        g_strconcat(base_name, "_", request->command->layer_suffix, counter, ".xcf", nullptr);
    g_autoptr(GFile) file = g_file_get_child(directory, name);
    gboolean is_used = g_file_query_exists(file, nullptr);
    for (GimpImage **image = images; *image && !is_used; image++) {
      g_autoptr(GFile) open_file = gimp_image_get_xcf_file(*image);
      is_used = open_file && g_file_equal(open_file, file);
    }
    if (!is_used)
      return g_steal_pointer(&file);
  }
}

gboolean nfh_commit_new_image(const NfhTransaction *transaction, NfhDrawableEdit *edit,
                              GError **error)
{
  const NfhRequest *request = transaction->request;
  GimpImage *image = gimp_item_get_image(GIMP_ITEM(edit->staged));
  g_autoptr(GFile) file = find_unused_file(request, edit->drawable);
  double x_resolution, y_resolution;
  edit->result = edit->staged;
  if (!nfh_check_pdb_result(
          name_result(transaction, edit) && nfh_image_tag(image, edit->result) &&
              gimp_image_set_file(image, file) &&
              gimp_image_get_resolution(request->image, &x_resolution, &y_resolution) &&
              gimp_image_set_resolution(image, x_resolution, y_resolution),
          error))
    return FALSE;

  edit->staged = nullptr;
  nfh_scratch_unmark(image);
  if (request->is_interactive)
    gimp_display_new(image);
  return TRUE;
}

static gboolean covers_canvas(GimpLayer *layer, GimpImage *image, int x, int y)
{
  return x <= 0 &&
         x + gimp_drawable_get_width(GIMP_DRAWABLE(layer)) >= gimp_image_get_width(image) &&
         y <= 0 &&
         y + gimp_drawable_get_height(GIMP_DRAWABLE(layer)) >= gimp_image_get_height(image);
}

/* An opaque result goes above the source and the maps already derived from it. The source of a mask
 * is its layer; that of a channel or of merged layers counts as the top layer.
 *
 * A result with transparency would blend with the layers beneath it, so those are hidden: all of
 * them if it covers the canvas, and otherwise the source. It then goes below the source, because an
 * export merges a single visible top layer onto transparent black, which replaces its colors where
 * alpha is 0. */
static gboolean insert_result(const NfhTransaction *transaction, const NfhDrawableEdit *edit)
{
  GimpImage *image = transaction->request->image;
  GimpItem *source = GIMP_ITEM(edit->drawable);
  if (gimp_item_is_layer_mask(source))
    source = GIMP_ITEM(gimp_layer_from_mask(GIMP_LAYER_MASK(source)));

  const gboolean is_merged = transaction->request->read_mode == NFH_READ_MERGED_HEIGHTS;
  const gboolean is_in_stack = !is_merged && gimp_item_is_layer(source);
  int x = 0, y = 0;
  if (!is_merged)
    gimp_drawable_get_offsets(edit->drawable, &x, &y);
  x += edit->area.x;
  y += edit->area.y;

  GimpItem *parent = is_in_stack ? gimp_item_get_parent(source) : nullptr;
  g_autofree GimpItem **siblings =
      parent ? gimp_item_get_children(parent) : (GimpItem **)gimp_image_get_layers(image);
  const int source_position = is_in_stack ? gimp_image_get_item_position(image, source) : 0;
  int position = source_position;
  while (position > 0 && nfh_is_derived_layer(siblings[position - 1]))
    position--;

  if (siblings[0] && nfh_has_transparent_pixels(edit->staged)) {
    if (transaction->edit_count == 1 && covers_canvas(edit->staged, image, x, y))
      for (int i = position; siblings[i]; i++)
        nfh_hide_source_layer(siblings[i]);
    else if (is_in_stack)
      nfh_hide_source_layer(source);
    if (!gimp_item_get_visible(siblings[source_position]))
      position = source_position + 1;
  }
  return gimp_layer_set_offsets(edit->result, x, y) &&
         gimp_image_insert_layer(image, edit->result, GIMP_LAYER(parent), position);
}

/* The layer shows only in the selection. That takes a mask, because its alpha may be data. */
static gboolean mask_to_selection(GimpLayer *layer)
{
  GimpLayerMask *mask = gimp_layer_create_mask(layer, GIMP_ADD_MASK_SELECTION);
  return mask && gimp_layer_add_mask(layer, mask) && gimp_layer_set_edit_mask(layer, FALSE);
}

gboolean nfh_commit_new_layer(const NfhTransaction *transaction, NfhDrawableEdit *edit,
                              GError **error)
{
  const NfhRequest *request = transaction->request;
  edit->result = gimp_layer_new_from_drawable(GIMP_DRAWABLE(edit->staged), request->image);
  return nfh_check_pdb_result(
      edit->result && name_result(transaction, edit) &&
          (!request->command->reads_heights || nfh_mark_derived_layer(edit->result)) &&
          insert_result(transaction, edit) &&
          (!transaction->has_selection || mask_to_selection(edit->result)),
      error);
}
