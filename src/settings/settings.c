#include "settings/settings.h"

#include <math.h>

static bool is_number(const NfhSetting *setting)
{
  return setting->type == NFH_SETTING_TYPE_DOUBLE || setting->type == NFH_SETTING_TYPE_INT;
}

int nfh_setting_count_choices(const NfhSetting *setting)
{
  int count = 0;
  while (setting->choices[count].name)
    count++;
  return count;
}

bool nfh_setting_accepts_value(const NfhSetting *setting, double value)
{
  if (setting->type != NFH_SETTING_TYPE_DOUBLE && value != floor(value))
    return false;
  if (is_number(setting))
    return value >= setting->min && value <= setting->max;
  return value >= 0 && value < (setting->choices ? nfh_setting_count_choices(setting) : 2);
}

double nfh_setting_get_value(const NfhSetting *setting, const NfhSettings *settings)
{
  const void *field = (const char *)settings + setting->offset;
  return is_number(setting) ? *(const double *)field : *(const int *)field;
}

void nfh_setting_set_value(const NfhSetting *setting, NfhSettings *settings, double value)
{
  void *field = (char *)settings + setting->offset;
  if (is_number(setting))
    *(double *)field = value;
  else
    *(int *)field = (int)value;
}

NfhSettings nfh_settings_make_default(void)
{
  NfhSettings settings = {};
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++)
    nfh_setting_set_value(nfh_get_setting(id), &settings, nfh_get_setting(id)->default_value);
  return settings;
}

bool nfh_settings_are_valid(const NfhSettings *settings)
{
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++)
    if (!nfh_setting_accepts_value(nfh_get_setting(id),
                                   nfh_setting_get_value(nfh_get_setting(id), settings)))
      return false;
  return true;
}

void nfh_settings_copy(NfhSettings *destination, const NfhSettings *source, const NfhSettingId *ids)
{
  for (; *ids != NFH_SETTING_END; ids++)
    nfh_setting_set_value(nfh_get_setting(*ids), destination,
                          nfh_setting_get_value(nfh_get_setting(*ids), source));
}

bool nfh_settings_are_equal(const NfhSettings *a, const NfhSettings *b)
{
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++)
    if (nfh_setting_get_value(nfh_get_setting(id), a) !=
        nfh_setting_get_value(nfh_get_setting(id), b))
      return false;
  return true;
}

void nfh_settings_scale(NfhSettings *settings, double scale)
{
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++) {
    const NfhSetting *setting = nfh_get_setting(id);
    if (setting->is_length)
      nfh_setting_set_value(setting, settings, nfh_setting_get_value(setting, settings) * scale);
  }
  if (settings->strength_unit == NFH_UNIT_PIXELS)
    settings->strength *= scale;
}

double nfh_settings_get_strength_in_pixels(const NfhSettings *settings, int width)
{
  return settings->strength_unit == NFH_UNIT_PERCENT ? settings->strength * width / 100
                                                     : settings->strength;
}

bool nfh_settings_need_alpha(const NfhSettings *settings)
{
  return settings->alpha == NFH_ALPHA_HEIGHT || settings->packing == NFH_PACKING_DXT5NM;
}
