#include "viewer/inputs.h"

#include "common/pdb-error.h"
#include "common/scratch.h"
#include "procedures/arguments.h"

/* The tile caches make GEGL's cache redundant. */
constexpr guint64 GEGL_CACHE_BYTES = 16 << 20;
constexpr gsize TILE_CACHE_BYTES = 96 << 20;
constexpr gsize SHOT_TILE_CACHE_BYTES = 24 << 20;

void nfh_inputs_init(NfhInputs *inputs)
{
  *inputs = (NfhInputs){};
  g_object_get(gegl_config(), "tile-cache-size", &inputs->saved_tile_cache_size, nullptr);
  g_object_set(gegl_config(), "tile-cache-size", GEGL_CACHE_BYTES, nullptr);
  nfh_scratch_set_pooling(TRUE);
}

static void close_snapshot(NfhSnapshot *snapshot)
{
  g_clear_pointer(&snapshot->cache, nfh_tile_cache_close);
  nfh_source_close(&snapshot->source);
  *snapshot = (NfhSnapshot){};
}

void nfh_inputs_clear(NfhInputs *inputs)
{
  for (NfhInput input = 0; input < NFH_INPUT_COUNT; input++)
    close_snapshot(&inputs->snapshots[input]);
  nfh_scratch_set_pooling(FALSE);
  g_clear_error(&inputs->error);
  g_object_set(gegl_config(), "tile-cache-size", inputs->saved_tile_cache_size, nullptr);
}

/* GIMP keeps the projection up to date for its display, so this composites nothing. */
static GimpLayer *copy_projection(GimpImage *image, GError **error)
{
  GimpImage *scratch =
      nfh_scratch_new(gimp_image_get_width(image), gimp_image_get_height(image),
                      gimp_image_get_base_type(image) == GIMP_GRAY ? GIMP_GRAY : GIMP_RGB,
                      gimp_image_get_precision(image), error);
  if (!scratch)
    return nullptr;
  GimpLayer *layer = nfh_image_match_encoding(scratch, image)
                         ? gimp_layer_new_from_visible(image, scratch, nullptr)
                         : nullptr;
  if (nfh_check_pdb_result(layer && gimp_image_insert_layer(scratch, layer, nullptr, 0), error))
    return layer;
  gimp_image_delete(scratch);
  return nullptr;
}

static void open_snapshot(NfhSnapshot *snapshot, NfhInput input, GError **error)
{
  GimpLayer *layer = GIMP_IS_IMAGE(snapshot->object) ? copy_projection(snapshot->object, error)
                     : snapshot->mode == NFH_READ_HEIGHTS
                         ? nfh_source_copy_heights(snapshot->object, error)
                         : nfh_source_create_snapshot(snapshot->object, snapshot->mode, error);
  if (!layer)
    return;
  /* A rendered snapshot needs no second one, so opening it cannot fail. */
  if (snapshot->mode == NFH_READ_SHOT)
    nfh_source_open_with_mode(&snapshot->source, GIMP_DRAWABLE(layer), NFH_READ_SHOT, nullptr);
  else
    nfh_source_open_stored(&snapshot->source, GIMP_DRAWABLE(layer));
  snapshot->source.snapshot = layer;

  NfhBufferImage *pixels = &snapshot->source.pixels;
  if (input == NFH_INPUT_COLOR) {
    pixels->format = babl_format("R'G'B'A u8");
    pixels->image.format = (NfhPixelFormat){NFH_SAMPLE_U8, 4};
  }
  snapshot->cache = nfh_tile_cache_new(
      &pixels->image, input > NFH_INPUT_SOURCE ? SHOT_TILE_CACHE_BYTES : TILE_CACHE_BYTES);
}

static gboolean have_same_layout(const NfhImage *a, const NfhImage *b)
{
  return a && b && a->width == b->width && a->height == b->height &&
         a->format.sample_type == b->format.sample_type &&
         a->format.channel_count == b->format.channel_count;
}

gboolean nfh_inputs_update(NfhInputs *inputs, NfhInput input, gpointer object, NfhReadMode mode,
                           const NfhRect *dirty_rect)
{
  NfhSnapshot *snapshot = &inputs->snapshots[input];
  NfhSnapshot requested = {.object = object, .mode = mode};
  if (GIMP_IS_DRAWABLE(object)) {
    requested.width = gimp_drawable_get_width(object);
    requested.height = gimp_drawable_get_height(object);
    requested.format = gimp_drawable_get_format(object);
  }
  const gboolean is_same =
      object == snapshot->object && mode == snapshot->mode && requested.width == snapshot->width &&
      requested.height == snapshot->height && requested.format == snapshot->format;
  if (object ? is_same && !dirty_rect : !snapshot->object)
    return FALSE;

  NfhTileCache *previous = is_same ? nfh_tile_cache_ref(snapshot->cache) : nullptr;
  close_snapshot(snapshot);
  *snapshot = requested;
  if (object) {
    g_clear_error(&inputs->error);
    open_snapshot(snapshot, input, &inputs->error);
  }
  if (have_same_layout(nfh_tile_cache_get_image(previous),
                       nfh_tile_cache_get_image(snapshot->cache)))
    nfh_tile_cache_share_tiles(snapshot->cache, previous, *dirty_rect);
  nfh_tile_cache_unref(previous);
  return TRUE;
}

gboolean nfh_inputs_update_color(NfhInputs *inputs, GObject *config, gboolean reload)
{
  const NfhSnapshot *source = &inputs->snapshots[NFH_INPUT_SOURCE];
  NfhSnapshot *color = &inputs->snapshots[NFH_INPUT_COLOR];
  GimpDrawable *drawable = nfh_arguments_get_drawable(config, "preview-colour");
  const gboolean is_source = source->cache && drawable == source->object;
  if (!is_source || nfh_get_babl_encoding(source->source.pixels.format) == NFH_ENCODING_LINEAR)
    return nfh_inputs_update(inputs, NFH_INPUT_COLOR, drawable,
                             is_source ? source->mode : NFH_READ_RENDERED,
                             reload ? &NFH_WHOLE_IMAGE : nullptr);

  /* The raw values of a non-linear source are close enough to sRGB. */
  const gboolean changed = color->object != drawable || color->cache;
  close_snapshot(color);
  color->object = drawable;
  return changed;
}

const NfhImage *nfh_inputs_get_source(const NfhInputs *inputs)
{
  const NfhSnapshot *source = &inputs->snapshots[NFH_INPUT_SOURCE];
  return source->cache ? &source->source.pixels.image : nullptr;
}

NfhTileCache *nfh_inputs_get_cache(const NfhInputs *inputs, NfhInput input)
{
  const NfhSnapshot *snapshot = &inputs->snapshots[input];
  const NfhSnapshot *source = &inputs->snapshots[NFH_INPUT_SOURCE];
  return input == NFH_INPUT_COLOR && !snapshot->cache && snapshot->object == source->object
             ? source->cache
             : snapshot->cache;
}
