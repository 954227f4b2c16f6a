/* Rectangles of one float per pixel, and the pipeline stages that compute them on request. */
#pragma once

#include "base/rect.h"

#include <stddef.h>

/* The lane count of the widest vector. */
constexpr int NFH_PLANE_ROW_PADDING = 16;

/* A kernel may read up to NFH_PLANE_ROW_PADDING floats past the end of any row, and must ignore
 * them. It may write there only in a plane that it allocated: in a cropped plane, those floats
 * belong to adjacent pixels. */
typedef struct {
  NfhRect rect;
  float *values;    /* the value at rect.x, rect.y */
  ptrdiff_t stride; /* in floats */
} NfhPlane;

/* The values are undefined. Returns false if the allocation fails. Release the plane with
 * nfh_plane_free() in either case. */
bool nfh_plane_allocate(NfhPlane *plane, NfhRect rect);
void nfh_plane_free(NfhPlane *plane);

/* Like nfh_plane_allocate(), with every value and the row padding set to `value`. */
bool nfh_plane_allocate_filled(NfhPlane *plane, NfhRect rect, float value);

void nfh_plane_set_values(const NfhPlane *plane, float value);

/* Copies destination->rect, which `source` covers. */
void nfh_plane_copy(const NfhPlane *source, const NfhPlane *destination);

static inline float *nfh_plane_get_pointer(const NfhPlane *plane, int x, int y)
{
  return plane->values + (y - plane->rect.y) * plane->stride + (x - plane->rect.x);
}

/* A view of `rect`, which lies within `plane`. */
static inline NfhPlane nfh_plane_crop(const NfhPlane *plane, NfhRect rect)
{
  return (NfhPlane){rect, nfh_plane_get_pointer(plane, rect.x, rect.y), plane->stride};
}

/* A pipeline stage: a scalar field with a value at every pixel, inside the image or not. NaN marks
 * an invalid pixel. A stage reads its input, halo included, from the previous stage. */
typedef struct NfhPlaneSource NfhPlaneSource;
struct NfhPlaneSource {
  /* Sets all of destination->rect, which is not empty. Returns false if an allocation fails. */
  bool (*fill)(const NfhPlaneSource *field, const NfhPlane *destination);
};

/* Allocates `plane` and fills it. Returns false if an allocation fails. Free the plane in either
 * case. */
bool nfh_plane_source_read(const NfhPlaneSource *field, NfhRect rect, NfhPlane *plane);

/* Maps a plane's values to 0..1 as (value - min) / extent. Heights from 8-bit and 16-bit images
 * are left as integers, so that their differences are exact at any strength. */
typedef struct {
  double min, extent;
} NfhValueRange;
