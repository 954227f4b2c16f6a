/* The scale of an elevation map that GIMP has imported. */
#pragma once

#include "io/read.h"

#include <libgimp/gimp.h>

/* Reads the header of the image's imported file, or if it has none its GeoTIFF parasites.
 * `meters_per_unit` applies to the values as GIMP stores them. All fields are zero if the scale is
 * unknown, or if the image no longer has its file's size. */
NfhFileInfo nfh_probe_imported_file(GimpImage *image);

/* Sets `pixel-aspect` to that of `info`, or to 1 if it is unknown. `config` may lack it. */
void nfh_config_set_pixel_aspect(gpointer config, const NfhFileInfo *info);
