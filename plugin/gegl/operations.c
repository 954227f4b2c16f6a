#include "gegl/operations.h"

#include "tools/copy.h"
#include "tools/registry.h"

#include <glib.h>

const NfhChoice nfh_encodings[] = {
    {"non-linear", NFH_TEXT("Non-linear")},
    {"linear", NFH_TEXT("Linear light")},
    {"perceptual", NFH_TEXT("Perceptual")},
    {},
};

/* Height From Normal uses FFTW, which aborts when an allocation fails, so it must not run in GIMP's
 * process. Normal Map From Photos has more inputs than an operation has pads. */
const NfhTool *nfh_find_operation_tool(NfhToolId id)
{
  switch (id) {
  case NFH_TOOL_NORMAL_FROM_HEIGHT:
    return &nfh_tool_normal_from_height;
  case NFH_TOOL_ADJUST:
    return &nfh_tool_adjust;
  case NFH_TOOL_COMBINE:
    return &nfh_tool_combine;
  case NFH_TOOL_OCCLUSION:
    return &nfh_tool_occlusion_from_height;
  case NFH_TOOL_COPY:
    return &nfh_tool_copy;
  case NFH_TOOL_DETECT_TRANSPARENCY:
    return &nfh_tool_detect_transparency;
  default:
    return nullptr;
  }
}

char *nfh_serialize_settings(const NfhSettings *settings)
{
  GString *text = g_string_new(nullptr);
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++) {
    const double value = nfh_setting_get_value(nfh_get_setting(id), settings);
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (value != nfh_get_setting(id)->default_value)
      g_string_append_printf(text, " %d %s", id, g_ascii_dtostr(number, sizeof number, value));
  }
  return g_string_free(text, FALSE);
}

bool nfh_deserialize_settings(const char *text, NfhSettings *settings)
{
  *settings = nfh_settings_make_default();
  for (char *end; text && *text; text = end) {
    const guint64 id = g_ascii_strtoull(text, &end, 10);
    if (end == text || id >= NFH_SETTING_END)
      return false;
    const double value = g_ascii_strtod(end, &end);
    if (!nfh_setting_accepts_value(nfh_get_setting(id), value))
      return false;
    nfh_setting_set_value(nfh_get_setting(id), settings, value);
  }
  return true;
}
