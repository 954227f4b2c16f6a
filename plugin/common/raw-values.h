/* A map is data, but GIMP converts pixels as colors. An image that holds a map is therefore
 * non-linear, has no custom profile, and is tagged. Each function returns whether GIMP accepted
 * its calls. */
#pragma once

#include "gegl/adapter.h"

#include <libgimp/gimp.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GimpParasite, gimp_parasite_free)

NfhEncoding nfh_precision_get_encoding(GimpPrecision precision);
GimpPrecision nfh_precision_replace_encoding(GimpPrecision precision, NfhEncoding encoding);

/* The same depth, non-linear if `precision` is linear. */
GimpPrecision nfh_precision_make_non_linear(GimpPrecision precision);

/* Removes a custom profile, and keeps the raw values. */
gboolean nfh_profile_discard(GimpImage *image);

/* Gives an empty scratch image the profile and the tag of `original`, so that a copied layer is
 * neither converted nor read differently. If `original` is nullptr, it gets neither. */
gboolean nfh_image_match_encoding(GimpImage *scratch, GimpImage *original);

gboolean nfh_image_is_tagged(GimpImage *image);

/* Tags the image, and sets the options of its export dialogs that would change the map in
 * `result`. */
gboolean nfh_image_tag(GimpImage *image, GimpLayer *result);

/* The encoding in which a drawable's values are data. It is the drawable's own, unless Image >
 * Encoding has made a tagged image linear, which converted its values. */
NfhEncoding nfh_drawable_get_data_encoding(GimpDrawable *drawable);

/* Activates every component in the Channels dock. Returns a bit for each GimpChannelType that was
 * inactive. */
unsigned nfh_image_activate_components(GimpImage *image);
