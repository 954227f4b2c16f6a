/* Hidden images, where work is done before any of the user's images changes. */
#pragma once

#include "common/raw-values.h"

/* An empty image with no undo history and no profile. nullptr on failure. */
GimpImage *nfh_scratch_new(int width, int height, GimpImageBaseType type, GimpPrecision precision,
                           GError **error);

/* A scratch image of the drawable's size with a copy of it as the only layer. The copy has the same
 * raw sample values and filters, but no offset, mask, locks or blending. A palette's indices become
 * RGB. Returns that layer. */
GimpLayer *nfh_scratch_copy(GimpDrawable *drawable, GError **error);

/* A scratch copy of an image's layers, with no selection or channels and every component on. */
GimpImage *nfh_scratch_duplicate(GimpImage *original, GError **error);

/* Makes it an ordinary image. */
void nfh_scratch_unmark(GimpImage *image);

/* Deletes the scratch image that holds the layer. */
void nfh_scratch_delete(GimpLayer *layer);

/* Marks an image as scratch, so that the next run deletes it if this one is killed. */
void nfh_scratch_mark(GimpImage *image);

/* Deletes the scratch images of runs that were killed, which is how GIMP cancels a plug-in. */
void nfh_scratch_delete_orphans(void);

/* Deleting any image can make GIMP's Images dock raise the image window, which would take the focus
 * from a dialog. While pooling is enabled, scratch images are emptied and reused instead. */
void nfh_scratch_set_pooling(gboolean enabled);
