/* A drawable's pixels as an image that the core reads.
 *
 * Tiles are transferred on the same pipe as every libgimp call, and only tile transfers take the
 * pipe's lock. So other threads may visit the image only while the main thread makes no libgimp
 * call, as is the case inside nfh_gegl_executor.
 *
 * Close a source even if opening it fails, and do not move it while it is open. */
#pragma once

#include "gegl/adapter.h"
#include "io/pixel-store.h"

#include <libgimp/gimp.h>

typedef struct {
  NfhBufferImage pixels;
  GimpDrawable *drawable; /* the one that is read: the original, or its snapshot */
  GimpLayer *snapshot;
  NfhEncoding encoding; /* in which `drawable` is read */
} NfhDrawableSource;

typedef enum : uint8_t {
  /* A group's layers composited, and visible filters applied. */
  NFH_READ_RENDERED,
  /* The same, without our editable filter and the filters above it, in a group's layers too. */
  NFH_READ_HEIGHTS,
  /* The heights of all visible layers of the drawable's image, at the size of the canvas. Layers
   * that nfh_mark_derived_layer() marked are left out. */
  NFH_READ_MERGED_HEIGHTS,
  /* Rendered, as a photo's light: non-linear 8-bit or 16-bit integers, or else linear floats. */
  NFH_READ_SHOT,
  /* Exactly the stored values, for a backup: without the filters, or with them applied. */
  NFH_READ_STORED,
  NFH_READ_STORED_AND_FILTERS,
} NfhReadMode;

gboolean nfh_source_open_with_mode(NfhDrawableSource *source, GimpDrawable *drawable,
                                   NfhReadMode mode, GError **error);

/* The same, but leaves `pixels` unset, for a caller that has GIMP read `drawable`. */
gboolean nfh_source_resolve(NfhDrawableSource *source, GimpDrawable *drawable, NfhReadMode mode,
                            GError **error);

/* With NFH_READ_RENDERED. */
gboolean nfh_source_open(NfhDrawableSource *source, GimpDrawable *drawable, GError **error);

/* The drawable's own pixels, without its filters. */
void nfh_source_open_stored(NfhDrawableSource *source, GimpDrawable *drawable);

void nfh_source_close(NfhDrawableSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NfhDrawableSource, nfh_source_close)

/* Transfers all pixels at once, for any number of readers and threads. */
NfhPixelStore *nfh_source_read_to_store(GimpDrawable *drawable, NfhReadMode mode, GError **error);

/* The same pixels as the only layer of a scratch image. They stay in GIMP's process. */
GimpLayer *nfh_source_create_snapshot(GimpDrawable *drawable, NfhReadMode mode, GError **error);

/* The same for NFH_READ_HEIGHTS, but a group stays a group if it has no other filter. GIMP then
 * composites only the tiles that are read, instead of blocking until all of them are done. */
GimpLayer *nfh_source_copy_heights(GimpDrawable *drawable, GError **error);

/* Whether the drawable is a group, or has visible filters. */
gboolean nfh_source_needs_rendering(GimpDrawable *drawable);

/* Marks a new layer as a map that was computed from heights. */
gboolean nfh_mark_derived_layer(GimpLayer *layer);
gboolean nfh_is_derived_layer(GimpItem *layer);

/* Hides a layer so that a result does not blend with it, unless its visibility is locked. It still
 * counts as visible in the heights of a group or of merged layers. */
void nfh_hide_source_layer(GimpItem *layer);
