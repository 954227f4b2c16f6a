#include "base/plane.h"

#include "base/buffer-pool.h"

#include <stdckdint.h>
#include <string.h>

bool nfh_plane_allocate(NfhPlane *plane, NfhRect rect)
{
  const ptrdiff_t stride =
      ((ptrdiff_t)rect.width / NFH_PLANE_ROW_PADDING + 2) * NFH_PLANE_ROW_PADDING;
  size_t size;
  const bool overflows = ckd_mul(&size, sizeof(float) * stride, rect.height);
  *plane = (NfhPlane){rect, overflows ? nullptr : nfh_buffer_acquire(size), stride};
  return plane->values != nullptr;
}

void nfh_plane_free(NfhPlane *plane)
{
  nfh_buffer_release(plane->values);
  plane->values = nullptr;
}

bool nfh_plane_source_read(const NfhPlaneSource *field, NfhRect rect, NfhPlane *plane)
{
  return nfh_plane_allocate(plane, rect) && field->fill(field, plane);
}

void nfh_plane_set_values(const NfhPlane *plane, float value)
{
  for (int y = 0; y < plane->rect.height; y++)
    for (int x = 0; x < plane->rect.width; x++)
      plane->values[y * plane->stride + x] = value;
}

bool nfh_plane_allocate_filled(NfhPlane *plane, NfhRect rect, float value)
{
  if (!nfh_plane_allocate(plane, rect))
    return false;
  nfh_plane_set_values(
      &(NfhPlane){{0, 0, (int)plane->stride, rect.height}, plane->values, plane->stride}, value);
  return true;
}

void nfh_plane_copy(const NfhPlane *source, const NfhPlane *destination)
{
  const NfhRect rect = destination->rect;
  for (int y = rect.y; y < rect.y + rect.height; y++)
    memcpy(nfh_plane_get_pointer(destination, rect.x, y), nfh_plane_get_pointer(source, rect.x, y),
           sizeof(float) * rect.width);
}
