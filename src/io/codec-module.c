#include "io/codec-module.h"

#include "io/decoder.h"
#include "io/encoder.h"

#include <gmodule.h>

/* Returns the first candidate that exists, or else the first. */
static char *find_module(const char *name)
{
  /* Relative to the executable: for the plug-in, an installed nfh, and two depths of a build. */
  static const char *const directories[] = {".", ("../lib/" GETTEXT_PACKAGE), "../src/io",
                                            "../../src/io"};
  g_autofree char *executable = g_file_read_link("/proc/self/exe", nullptr);
  g_autofree char *base = g_path_get_dirname(executable ? executable : "/");
  for (gsize i = 0; i < G_N_ELEMENTS(directories); i++) {
    g_autofree char *path = g_strdup_printf("%s/%s/nfh-%s.so", base, directories[i], name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
  }
  return g_strdup_printf("%s/nfh-%s.so", base, name);
}

void *nfh_load_codec_symbol(const char *module_name, const char *symbol_name, GError **error)
{
  g_autofree char *path = find_module(module_name);
  /* It is never closed: a pixel store that it made points into its code. */
  GModule *module = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  void *symbol = nullptr;
  if (!module || !g_module_symbol(module, symbol_name, &symbol)) {
    g_autofree char *cause = g_utf8_make_valid(g_module_error(), -1);
    nfh_set_error(error, NFH_ERROR_UNSUPPORTED_FORMAT,
                  _("The codec module for this format cannot be loaded: %s"), cause);
  }
  return symbol;
}

/* Defines a format's two functions as calls of those of the same names in its module. */
#define DEFINE_MODULE_CALLS(name)                                                                  \
  bool nfh_decode_##name(NfhDecoder *decoder)                                                      \
  {                                                                                                \
    bool (*decode)(NfhDecoder *) = nfh_load_codec_symbol(#name, __func__, &decoder->error);        \
    return decode && decode(decoder);                                                              \
  }                                                                                                \
  bool nfh_encode_##name(const NfhEncoder *encoder, GError **error)                                \
  {                                                                                                \
    bool (*encode)(const NfhEncoder *, GError **) = nfh_load_codec_symbol(#name, __func__, error); \
    return encode && encode(encoder, error);                                                       \
  }

DEFINE_MODULE_CALLS(exr)
DEFINE_MODULE_CALLS(tiff)
