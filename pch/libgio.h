/* Precompiled for the codecs, the exporters and nfh. */
#include <gio/gio.h>
