/* GIMP's loaders take the raw values of a palette as sRGB colors, and store them converted to the
 * image's profile and rounded to 8 bits. */
#pragma once

#include <libgimp/gimp.h>

/* Whether the image is indexed and has a custom profile. */
bool nfh_palette_is_converted(GimpImage *image);

/* If `scratch` is such an image, with layers of `original`, converts it to RGB without a profile
 * and with the raw values. They are exact for each entry that `original` still has from its
 * imported PNG file, and otherwise converted back. Returns whether GIMP accepted the calls. */
bool nfh_palette_restore_raw_values(GimpImage *scratch, GimpImage *original);
