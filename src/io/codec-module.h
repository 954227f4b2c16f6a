/* Codecs whose libraries are not in every GIMP package, or have different names in different Linux
 * distributions. There each is a module, loaded on first use; elsewhere it is linked in. */
#pragma once

#include <glib.h>

#ifdef NFH_USE_CODEC_MODULES
#define NFH_CODEC_EXPORT [[gnu::visibility("default")]]
#else
#define NFH_CODEC_EXPORT
#endif

/* Returns a symbol of nfh-`module_name`.so, or nullptr with NFH_ERROR_UNSUPPORTED_FORMAT. */
void *nfh_load_codec_symbol(const char *module_name, const char *symbol_name, GError **error);
