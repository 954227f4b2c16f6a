/* The pixels of a decoded file. They are in memory, or in a temporary file if they are so large
 * that a conversion would exceed 1 GB. */
#pragma once

#include "base/image.h"

#include <glib.h>

typedef struct NfhPixelStore NfhPixelStore;

/* Fails with NFH_ERROR_LIMIT_EXCEEDED above 2^30 pixels or NFH_MAX_EDGE_LENGTH. */
bool nfh_check_image_size(gint64 width, gint64 height, GError **error);

/* Like g_try_malloc0(), with huge pages for a large block. */
void *nfh_allocate_pixels(gsize size);

/* Checks the size first. The pixels start as zeros. */
NfhPixelStore *nfh_pixel_store_new(NfhPixelFormat format, gint64 width, gint64 height,
                                   GError **error);

/* The same, in a temporary file if the pixels take more than `max_memory_size` bytes. */
NfhPixelStore *nfh_pixel_store_new_with_limit(NfhPixelFormat format, gint64 width, gint64 height,
                                              gsize max_memory_size, GError **error);

void nfh_pixel_store_free(NfhPixelStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NfhPixelStore, nfh_pixel_store_free)

/* Copies in `view`, which lies within the image. Threads may write disjoint views at once. */
bool nfh_pixel_store_write(NfhPixelStore *store, const NfhImageView *view, GError **error);

/* For NFH_READ only, from any thread. It is valid until the store is freed. */
const NfhImage *nfh_pixel_store_get_image(const NfhPixelStore *store);
