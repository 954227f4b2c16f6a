/* The snapshots of the drawables that a preview reads.
 *
 * GIMP kills a plug-in that requests a tile of a deleted drawable, and the user can close an image
 * at any time. A snapshot is in a hidden image, and shares its tiles with the original. */
#pragma once

#include "common/drawable-source.h"
#include "preview/preview.h"
#include "viewer/tile-cache.h"

typedef struct {
  gpointer object; /* a GimpDrawable, a GimpImage for its projection, or nullptr */
  NfhReadMode mode;
  NfhDrawableSource source; /* for the main thread */
  NfhTileCache *cache;      /* nullptr if it is not open, or is the source's own color */
  int width, height;        /* these and the format are of `object`, when it was opened */
  const Babl *format;
} NfhSnapshot;

/* It must not move. */
typedef struct {
  NfhSnapshot snapshots[NFH_INPUT_COUNT];
  GError *error; /* of the last snapshot that failed to open */
  guint64 saved_tile_cache_size;
} NfhInputs;

void nfh_inputs_init(NfhInputs *inputs);
void nfh_inputs_clear(NfhInputs *inputs);

/* Takes a new snapshot if `object` or `mode` differs, or if the object has another size or format.
 * With `dirty_rect`, in the object's coordinates, it always takes one, and keeps the cached pixels
 * outside of that. `object` is valid or nullptr. Returns whether the input changed; if so, send the
 * renderer a new request. */
gboolean nfh_inputs_update(NfhInputs *inputs, NfhInput input, gpointer object, NfhReadMode mode,
                           const NfhRect *dirty_rect);

/* The same for the color, which is the config's `preview-colour`. Call it after the source. */
gboolean nfh_inputs_update_color(NfhInputs *inputs, GObject *config, gboolean reload);

/* A dirty rectangle that covers any image. */
constexpr NfhRect NFH_WHOLE_IMAGE = {0, 0, NFH_MAX_EDGE_LENGTH, NFH_MAX_EDGE_LENGTH};

/* The pixels of the source for the main thread, or nullptr. */
const NfhImage *nfh_inputs_get_source(const NfhInputs *inputs);

NfhTileCache *nfh_inputs_get_cache(const NfhInputs *inputs, NfhInput input);
