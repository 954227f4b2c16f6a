/* The ground scale of elevation data, on the WGS 84 ellipsoid. */
#pragma once

#include "io/read.h"

/* Sets `meters_per_pixel` and `pixel_aspect` for pixels of `spacing` degrees at `latitude`. */
void nfh_set_scale_from_degrees(NfhFileInfo *info, double spacing, double latitude);

/* The values of a TIFF tag, in the machine's byte order and at any alignment. */
typedef struct {
  const void *values;
  size_t count; /* 0 if the tag is absent */
} NfhTagArray;

typedef struct {
  NfhTagArray pixel_scale, tiepoint, transformation; /* of double */
  NfhTagArray key_directory;                         /* of uint16_t */
} NfhGeoTiffTags;

/* Sets `meters_per_pixel` and `pixel_aspect` at the center of an image of info->width by
 * info->height, and `meters_per_unit` to the unit of its elevations. */
void nfh_set_scale_from_geotiff(NfhFileInfo *info, const NfhGeoTiffTags *tags);
