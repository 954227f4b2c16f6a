/* Settings as text, preset files, and named presets. */
#include "presets/presets.h"

#include "check.h"
#include "io/error.h"
#include "presets/parse.h"
#include "presets/preset-file.h"
#include "tools/normal-from-height.h"

#include <glib/gstdio.h>

#define HEADER "[Normal From Height]\n"

/* A temporary GIMP profile. */
typedef struct {
  char *path;
} Profile;

static Profile make_profile()
{
  return (Profile){g_dir_make_tmp("nfh-test-XXXXXX", nullptr)};
}

static void delete_profile(Profile *profile)
{
  g_autoptr(GPtrArray) presets = nfh_presets_list(profile->path);
  for (guint i = 0; i < presets->len; i++) {
    const NfhPreset *preset = presets->pdata[i];
    CHECK(preset->is_builtin || nfh_presets_delete(profile->path, preset->name, nullptr));
  }
  g_autofree char *parent = g_build_filename(profile->path, "normal-from-height", nullptr);
  g_autofree char *directory = g_build_filename(parent, "presets", nullptr);
  g_rmdir(directory);
  g_rmdir(parent);
  CHECK(g_rmdir(profile->path) == 0);
  g_free(profile->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, delete_profile)

static void save_strength(const Profile *profile, const char *name, double strength)
{
  NfhSettings settings = nfh_settings_make_default();
  settings.strength = strength;
  CHECK(nfh_presets_save(profile->path, name, nfh_tool_normal_from_height.settings, &settings,
                         nullptr));
}

/* Returns -1 if the preset does not load. */
static double load_strength(const Profile *profile, const char *name)
{
  NfhSettings settings = nfh_settings_make_default();
  return nfh_presets_load(profile->path, name, &settings, nullptr) ? settings.strength : -1;
}

static void every_setting_survives_formatting_and_parsing_in_uppercase()
{
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++) {
    const NfhSetting *setting = nfh_get_setting(id);
    const double value = setting->choices ? nfh_setting_count_choices(setting) - 1
                         : setting->type == NFH_SETTING_TYPE_BOOLEAN ? !setting->default_value
                                                                     : setting->max;
    NfhSettings expected = nfh_settings_make_default(), actual = expected;
    nfh_setting_set_value(setting, &expected, value);
    g_autofree char *text = nfh_format_setting(setting, &expected);
    g_autofree char *entry = g_strconcat(setting->name, "=", text, nullptr);
    g_autofree char *uppercase = g_ascii_strup(entry, -1);
    g_autofree char *preset = g_strconcat(HEADER, uppercase, nullptr);
    CHECK(nfh_preset_parse(preset, &actual, nullptr));
    CHECK(nfh_settings_are_equal(&actual, &expected));
  }
}

static void an_invalid_preset_names_the_cause_and_changes_nothing()
{
  static const char *const cases[][2] = {
      {HEADER "invert=true\nstrength=2,5", "strength is \"2,5\", but must be a number from 0 to"},
      {HEADER "smooth=300", "smooth is \"300\", but must be a number from 0 to 256"},
      {HEADER "smooth=nan", "from 0 to 256"},
      {HEADER "smooth=", "smooth is \"\""},
      {HEADER "cell-width=1.5", "an integer"},
      {HEADER "kernel=soble", "kernel is \"soble\", but must be one of: sobel, scharr"},
      {HEADER "deband=yes", "one of: false, true"},
      {HEADER "strenght=2", "no setting called \"strenght\""},
      {HEADER "format=2", "reads format 1"},
      {"strength=2", "group"},
      {"", "group"},
  };
  const NfhSettings defaults = nfh_settings_make_default();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    NfhSettings settings = defaults;
    g_autoptr(GError) error = nullptr;
    CHECK(!nfh_preset_parse(cases[i][0], &settings, &error) && strstr(error->message, cases[i][1]));
    CHECK(nfh_settings_are_equal(&settings, &defaults));
  }
}

static void a_preset_saved_by_notepad_loads()
{
  NfhSettings settings = nfh_settings_make_default();
  CHECK(
      nfh_preset_parse("\xEF\xBB\xBF[Normal From Height]\r\n Strength = 2.5 \r\nconvention=DirectX",
                       &settings, nullptr));
  CHECK(settings.strength == 2.5 && settings.convention == NFH_CONVENTION_DIRECTX);
}

static void quotes_and_trailing_comments_are_ignored()
{
  NfhSettings settings = nfh_settings_make_default();
  CHECK(nfh_preset_parse(HEADER "strength=2.5  # subtle\rconvention=\"directx\"", &settings,
                         nullptr));
  CHECK(settings.strength == 2.5 && settings.convention == NFH_CONVENTION_DIRECTX);
}

static void every_builtin_preset_loads_and_engines_are_listed_first()
{
  g_auto(Profile) profile = make_profile();
  for (const NfhBuiltinPreset *builtin = nfh_builtin_presets; builtin->name; builtin++)
    CHECK((load_strength(&profile, builtin->name) >= 0) &&
          builtin->is_engine == (strstr(builtin->text, "convention=") != nullptr));

  save_strength(&profile, "A", 1);
  g_autoptr(GPtrArray) presets = nfh_presets_list(profile.path);
  const NfhPreset *const *list = (const NfhPreset *const *)presets->pdata;
  CHECK(list[0]->is_engine && list[1]->is_engine && !list[2]->is_engine && list[2]->is_builtin);
  CHECK(g_str_equal(list[presets->len - 1]->name, "A") && !list[presets->len - 1]->is_builtin);
}

static void a_user_preset_may_have_any_name_and_shadows_a_builtin_one()
{
  g_auto(Profile) profile = make_profile();
  const double builtin_strength = load_strength(&profile, "Stone");
  save_strength(&profile, "50% \"Höhe\" ../a\\b", 2.5);
  save_strength(&profile, "Stone", 0.125);
  CHECK(load_strength(&profile, "50% \"HÖHE\" ../a\\b") == 2.5);
  CHECK(load_strength(&profile, "stone") == 0.125);
  CHECK(nfh_presets_delete(profile.path, "Stone", nullptr));
  CHECK(load_strength(&profile, "Stone") == builtin_strength);
}

static void a_file_copied_into_the_directory_may_have_any_name()
{
  static const char *const cases[][2] = {{"50% gloss.preset", "50% gloss"},
                                         {"{rock}^2.preset", "{rock}^2"},
                                         {"SLATE.PRESET", "SLATE"}};
  g_auto(Profile) profile = make_profile();
  save_strength(&profile, "first", 1);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path =
        g_build_filename(profile.path, "normal-from-height", "presets", cases[i][0], nullptr);
    CHECK(g_file_set_contents(path, HEADER "strength=3", -1, nullptr));
    CHECK(load_strength(&profile, cases[i][1]) == 3);
    save_strength(&profile, cases[i][1], 4);
    CHECK(load_strength(&profile, path) == 4);
  }
}

static void renaming_never_replaces_a_preset()
{
  g_auto(Profile) profile = make_profile();
  save_strength(&profile, "first", 1);
  save_strength(&profile, "second", 2);
  g_autoptr(GError) error = nullptr;
  CHECK(!nfh_presets_rename(profile.path, "first", "second", &error));
  CHECK(g_error_matches(error, NFH_ERROR, NFH_ERROR_EXISTS));
  CHECK(!nfh_presets_rename(profile.path, "first", "", nullptr));
  CHECK(nfh_presets_rename(profile.path, "first", "third", nullptr));
  CHECK(load_strength(&profile, "first") == -1);
  CHECK(load_strength(&profile, "second") == 2 && load_strength(&profile, "third") == 1);
}

RUN_TESTS(TEST(every_setting_survives_formatting_and_parsing_in_uppercase),
          TEST(an_invalid_preset_names_the_cause_and_changes_nothing),
          TEST(a_preset_saved_by_notepad_loads), TEST(quotes_and_trailing_comments_are_ignored),
          TEST(every_builtin_preset_loads_and_engines_are_listed_first),
          TEST(a_user_preset_may_have_any_name_and_shadows_a_builtin_one),
          TEST(a_file_copied_into_the_directory_may_have_any_name),
          TEST(renaming_never_replaces_a_preset))
