/* Sources that read from a plane in memory. */
#pragma once

#include "raster/domain.h"

typedef struct {
  NfhPlaneSource field; /* defined on plane.rect */
  NfhPlane plane;
} NfhMemorySource;

/* The caller sets the plane and frees it. */
NfhMemorySource nfh_memory_source_make(void);

/* An expensive source, computed once and padded. It has internal pointers, so it must not move. */
typedef struct {
  const NfhPlaneSource *field;
  NfhMemorySource memory;
  NfhPaddedSource padded;
} NfhCachedSource;

/* `source` is read only within `domain`, and cached->field is defined on `region`. Returns false if
 * an allocation fails; clear it in either case. */
[[nodiscard]] bool nfh_cached_source_init(NfhCachedSource *cached, const NfhPlaneSource *source,
                                          const NfhImageDomain *domain, NfhRect region);
void nfh_cached_source_clear(NfhCachedSource *cached);

/* Like nfh_plane_source_read(), but `view` points into the source's own plane if it has one, and
 * otherwise into `storage`. Only read the view, and free `storage` even after a failure. */
[[nodiscard]] bool nfh_plane_source_view(const NfhPlaneSource *field, NfhRect rect, NfhPlane *view,
                                         NfhPlane *storage);
