#include "raster/cached-source.h"

static bool fill_from_memory(const NfhPlaneSource *field, const NfhPlane *destination)
{
  nfh_plane_copy(&((const NfhMemorySource *)field)->plane, destination);
  return true;
}

NfhMemorySource nfh_memory_source_make(void)
{
  return (NfhMemorySource){.field = {fill_from_memory}};
}

bool nfh_plane_source_view(const NfhPlaneSource *field, NfhRect rect, NfhPlane *view,
                           NfhPlane *storage)
{
  *storage = (NfhPlane){};
  if (field->fill == fill_from_memory) {
    *view = nfh_plane_crop(&((const NfhMemorySource *)field)->plane, rect);
    return true;
  }
  const bool ok = nfh_plane_source_read(field, rect, storage);
  *view = *storage;
  return ok;
}

bool nfh_cached_source_init(NfhCachedSource *cached, const NfhPlaneSource *source,
                            const NfhImageDomain *domain, NfhRect region)
{
  cached->memory = nfh_memory_source_make();
  const NfhRect bounds = {0, 0, domain->width, domain->height};
  const NfhRect overlap = nfh_rect_intersect(region, bounds);
  if (overlap.width < bounds.width || overlap.height < bounds.height) {
    cached->padded = nfh_domain_pad_source(domain, source);
    cached->field = &cached->memory.field;
    return nfh_plane_source_read(&cached->padded.field, region, &cached->memory.plane);
  }
  /* A small cell is stored without its padding, which may be far larger. */
  cached->padded = nfh_domain_pad_source(domain, &cached->memory.field);
  cached->field = &cached->padded.field;
  return nfh_plane_source_read(source, bounds, &cached->memory.plane);
}

void nfh_cached_source_clear(NfhCachedSource *cached)
{
  nfh_plane_free(&cached->memory.plane);
}
