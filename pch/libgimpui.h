/* Precompiled for the dialogs. */
#include <libgimp/gimpui.h>
