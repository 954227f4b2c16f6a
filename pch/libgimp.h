/* Precompiled for the plug-in. */
#include <libgimp/gimp.h>
