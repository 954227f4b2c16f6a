#include "common/drawable-source.h"

#include "common/editable-filter.h"
#include "common/pdb-error.h"
#include "common/scratch.h"
#include "export/source.h"

static constexpr char DERIVED_PARASITE[] = "nfh-derived-map";
static constexpr char HIDDEN_PARASITE[] = "nfh-hidden-source";

static gboolean attach_flag(GimpItem *item, const char *name)
{
  g_autoptr(GimpParasite) parasite =
      gimp_parasite_new(name, GIMP_PARASITE_PERSISTENT | GIMP_PARASITE_UNDOABLE, 1, "");
  return gimp_item_attach_parasite(item, parasite);
}

static gboolean has_flag(GimpItem *item, const char *name)
{
  g_autoptr(GimpParasite) parasite = gimp_item_get_parasite(item, name);
  return parasite != nullptr;
}

gboolean nfh_mark_derived_layer(GimpLayer *layer)
{
  return attach_flag(GIMP_ITEM(layer), DERIVED_PARASITE);
}

gboolean nfh_is_derived_layer(GimpItem *layer)
{
  return has_flag(layer, DERIVED_PARASITE);
}

void nfh_hide_source_layer(GimpItem *layer)
{
  if (gimp_item_get_visible(layer) && gimp_item_set_visible(layer, FALSE))
    attach_flag(layer, HIDDEN_PARASITE);
}

static gboolean has_visible_filters(GimpDrawable *drawable)
{
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(drawable);
  for (GimpDrawableFilter **filter = filters; filter && *filter; filter++)
    if (gimp_drawable_filter_get_visible(*filter))
      return TRUE;
  return FALSE;
}

gboolean nfh_source_needs_rendering(GimpDrawable *drawable)
{
  return has_visible_filters(drawable) || gimp_item_is_group(GIMP_ITEM(drawable));
}

static void expose_heights_of_items(GimpItem **items);

/* Deletes our filter and those above it from a scratch layer and from its descendants. */
static void expose_heights(GimpItem *item)
{
  GimpDrawableFilter *own_filter = nfh_filter_find(GIMP_DRAWABLE(item));
  if (own_filter) {
    g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(GIMP_DRAWABLE(item));
    for (int i = 0; i == 0 || filters[i - 1] != own_filter; i++)
      gimp_drawable_filter_delete(filters[i]);
  }
  if (gimp_item_is_group(item)) {
    g_autofree GimpItem **children = gimp_item_get_children(item);
    expose_heights_of_items(children);
  }
}

static void expose_heights_of_items(GimpItem **items)
{
  for (GimpItem **item = items; *item; item++) {
    const gboolean is_derived = nfh_is_derived_layer(*item);
    if (is_derived || has_flag(*item, HIDDEN_PARASITE)) {
      gimp_item_set_lock_visibility(*item, FALSE);
      gimp_item_set_visible(*item, !is_derived);
    }
    expose_heights(*item);
  }
}

/* Replaces the layers of a scratch image with their composite. Unlike a merge of the filters, this
 * works on groups and keeps the bounds. On failure it deletes the image. */
static GimpLayer *flatten_scratch_image(GimpImage *image, GError **error)
{
  g_autofree GimpLayer **layers = gimp_image_get_layers(image);
  GimpLayer *composite = gimp_layer_new_from_visible(image, image, nullptr);
  gboolean succeeded = composite && gimp_image_insert_layer(image, composite, nullptr, 0);
  for (GimpLayer **layer = layers; succeeded && *layer; layer++)
    succeeded = gimp_image_remove_layer(image, *layer);
  if (nfh_check_pdb_result(succeeded, error))
    return composite;
  gimp_image_delete(image);
  return nullptr;
}

GimpLayer *nfh_source_create_snapshot(GimpDrawable *drawable, NfhReadMode mode, GError **error)
{
  if (mode == NFH_READ_MERGED_HEIGHTS) {
    GimpImage *image = nfh_scratch_duplicate(gimp_item_get_image(GIMP_ITEM(drawable)), error);
    if (!image)
      return nullptr;
    g_autofree GimpLayer **layers = gimp_image_get_layers(image);
    expose_heights_of_items((GimpItem **)layers);
    return flatten_scratch_image(image, error);
  }

  GimpLayer *copy = mode == NFH_READ_HEIGHTS ? nfh_source_copy_heights(drawable, error)
                                             : nfh_scratch_copy(drawable, error);
  return copy && nfh_source_needs_rendering(GIMP_DRAWABLE(copy))
             ? flatten_scratch_image(gimp_item_get_image(GIMP_ITEM(copy)), error)
             : copy;
}

GimpLayer *nfh_source_copy_heights(GimpDrawable *drawable, GError **error)
{
  GimpLayer *copy = nfh_scratch_copy(drawable, error);
  if (copy)
    expose_heights(GIMP_ITEM(copy));
  return copy && has_visible_filters(GIMP_DRAWABLE(copy))
             ? flatten_scratch_image(gimp_item_get_image(GIMP_ITEM(copy)), error)
             : copy;
}

static gboolean resolve_source(NfhDrawableSource *source, GimpDrawable *drawable, NfhReadMode mode,
                               bool needs_copy, GError **error)
{
  *source = (NfhDrawableSource){.drawable = drawable};
  const bool needs_rendering = mode == NFH_READ_MERGED_HEIGHTS ||
                               (mode != NFH_READ_STORED && nfh_source_needs_rendering(drawable));
  if (needs_rendering || needs_copy) {
    source->snapshot = needs_rendering ? nfh_source_create_snapshot(drawable, mode, error)
                                       : nfh_scratch_copy(drawable, error);
    if (!source->snapshot)
      return FALSE;
    source->drawable = GIMP_DRAWABLE(source->snapshot);
  }
  source->encoding = mode >= NFH_READ_STORED ? nfh_precision_get_encoding(gimp_image_get_precision(
                                                   gimp_item_get_image(GIMP_ITEM(drawable))))
                                             : nfh_drawable_get_data_encoding(source->drawable);
  return TRUE;
}

gboolean nfh_source_resolve(NfhDrawableSource *source, GimpDrawable *drawable, NfhReadMode mode,
                            GError **error)
{
  return resolve_source(source, drawable, mode, gimp_drawable_is_indexed(drawable), error);
}

static void open_pixels(NfhDrawableSource *source)
{
  gegl_init(nullptr, nullptr);
  GeglBuffer *buffer = gimp_drawable_get_buffer(source->drawable);
  source->pixels = nfh_buffer_image_make(buffer, gegl_buffer_get_extent(buffer), source->encoding);
}

void nfh_source_open_stored(NfhDrawableSource *source, GimpDrawable *drawable)
{
  *source = (NfhDrawableSource){.drawable = drawable,
                                .encoding = nfh_drawable_get_data_encoding(drawable)};
  open_pixels(source);
}

gboolean nfh_source_open_with_mode(NfhDrawableSource *source, GimpDrawable *drawable,
                                   NfhReadMode mode, GError **error)
{
  /* GIMP kills a plug-in that reads a tile of a drawable that the user has since resized or
   * converted. The copy shares the drawable's tiles. */
  if (!resolve_source(source, drawable, mode, true, error))
    return FALSE;
  open_pixels(source);

  NfhPixelFormat *format = &source->pixels.image.format;
  if (mode == NFH_READ_SHOT &&
      (source->encoding == NFH_ENCODING_LINEAR || format->sample_type > NFH_SAMPLE_U16)) {
    format->sample_type = NFH_SAMPLE_FLOAT;
    source->pixels.format =
        nfh_get_babl_format(*format, NFH_ENCODING_LINEAR, source->pixels.format);
  }
  return TRUE;
}

gboolean nfh_source_open(NfhDrawableSource *source, GimpDrawable *drawable, GError **error)
{
  return nfh_source_open_with_mode(source, drawable, NFH_READ_RENDERED, error);
}

NfhPixelStore *nfh_source_read_to_store(GimpDrawable *drawable, NfhReadMode mode, GError **error)
{
  g_auto(NfhDrawableSource) source = {};
  return nfh_source_open_with_mode(&source, drawable, mode, error)
             ? nfh_copy_to_pixel_store(&source.pixels.image, error)
             : nullptr;
}

void nfh_source_close(NfhDrawableSource *source)
{
  g_clear_object(&source->pixels.buffer);
  g_clear_pointer(&source->snapshot, nfh_scratch_delete);
}
