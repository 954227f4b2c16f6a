/* A combo box of every open layer, or none. Unlike libgimp's it has "None", and it loads thumbnails
 * only while they are visible, so that large images do not delay the dialog. */
#pragma once

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

GtkWidget *nfh_layer_combo_new(GObject *config, const char *property);

/* Returns a thumbnail whose longer edge is `size`, or nullptr if the drawable is gone or so
 * large that GIMP would block while scaling it. */
GdkPixbuf *nfh_load_thumbnail(GimpDrawable *drawable, int size);
