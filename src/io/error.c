#include "io/error.h"

#include <glib/gi18n-lib.h>

G_DEFINE_QUARK(nfh - error, nfh_error)

gboolean nfh_set_error(GError **error, NfhErrorCode code, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(NFH_ERROR, code, format, arguments));
  va_end(arguments);
  return FALSE;
}

static NfhErrorCode get_error_code(NfhStatus status)
{
  switch (status) {
  case NFH_CANCELLED:
    return NFH_ERROR_CANCELLED;
  case NFH_OUT_OF_MEMORY:
    return NFH_ERROR_OUT_OF_MEMORY;
  case NFH_INVALID_SETTING:
    return NFH_ERROR_INVALID_ARGUMENT;
  case NFH_INVALID_SIZE:
  case NFH_TOO_LARGE_TO_INTEGRATE:
    return NFH_ERROR_LIMIT_EXCEEDED;
  default:
    return NFH_ERROR_INVALID_SOURCE;
  }
}

gboolean nfh_check_status(NfhStatus status, GError **error)
{
  if (status == NFH_OK)
    return TRUE;
  nfh_set_error(error, get_error_code(status), "%s", _(nfh_status_get_message(status)));
  return FALSE;
}

gboolean nfh_check_settings(const NfhSettings *settings, GError **error)
{
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++) {
    const NfhSetting *setting = nfh_get_setting(id);
    const double value = nfh_setting_get_value(setting, settings);
    const double max = setting->choices ? nfh_setting_count_choices(setting) - 1
                       : setting->type == NFH_SETTING_TYPE_BOOLEAN ? 1
                                                                   : setting->max;
    if (!nfh_setting_accepts_value(setting, value))
      return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                           _("`%s` is %g; the valid range is %g to %g."), setting->name, value,
                           setting->min, max);
  }
  return TRUE;
}
