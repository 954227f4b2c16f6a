#include "presets/presets.h"

#include "io/error.h"
#include "presets/preset-file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define EXTENSION ".preset"

static char *build_directory_path(const char *profile)
{
  return g_build_filename(profile, "normal-from-height", "presets", nullptr);
}

/* Returns the preset's name, or nullptr for any other file. The name of a file that the user has
 * copied into the directory need not be percent-encoded. */
static char *parse_file_name(const char *file_name)
{
  const char *dot = strrchr(file_name, '.');
  if (!dot || g_ascii_strcasecmp(dot, EXTENSION) != 0)
    return nullptr;
  g_autofree char *name = g_uri_unescape_segment(file_name, dot, nullptr);
  if (name && g_utf8_validate(name, -1, nullptr))
    return g_steal_pointer(&name);
  return g_utf8_validate(file_name, -1, nullptr) ? g_strndup(file_name, dot - file_name) : nullptr;
}

typedef struct {
  char *path;
  GHashTable *file_names; /* by preset name */
} PresetDirectory;

static PresetDirectory read_directory(const char *profile)
{
  const PresetDirectory directory = {
      build_directory_path(profile),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  g_autoptr(GDir) entries = g_dir_open(directory.path, 0, nullptr);
  for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
    char *name = parse_file_name(entry);
    if (name)
      g_hash_table_insert(directory.file_names, name, g_strdup(entry));
  }
  return directory;
}

static void clear_directory(PresetDirectory *directory)
{
  g_free(directory->path);
  g_hash_table_unref(directory->file_names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PresetDirectory, clear_directory)

/* In the name of a new file, characters that some file system forbids are percent-encoded. */
static GFile *get_preset_file(const PresetDirectory *directory, const char *name)
{
  const char *existing_name = g_hash_table_lookup(directory->file_names, name);
  if (existing_name)
    return g_file_new_build_filename(directory->path, existing_name, nullptr);
  g_autofree char *escaped = g_uri_escape_string(name, " !#$&'()+,;=@[]", TRUE);
  g_autofree char *file_name = g_strconcat(escaped, EXTENSION, nullptr);
  return g_file_new_build_filename(directory->path, file_name, nullptr);
}

/* Asks the file system, which may ignore letter case. */
static gboolean has_user_preset(const PresetDirectory *directory, const char *name)
{
  g_autoptr(GFile) file = get_preset_file(directory, name);
  return g_file_query_exists(file, nullptr);
}

static void free_preset(gpointer data)
{
  NfhPreset *preset = data;
  g_free(preset->name);
  g_free(preset);
}

static int compare_presets(gconstpointer a, gconstpointer b)
{
  const NfhPreset *first = a, *second = b;
  const int order = second->is_builtin + second->is_engine - first->is_builtin - first->is_engine;
  return order ? order : g_utf8_collate(first->label, second->label);
}

static void add_preset(GPtrArray *presets, NfhPreset preset)
{
  g_ptr_array_add(presets, g_memdup2(&preset, sizeof preset));
}

static GPtrArray *list_presets(const PresetDirectory *directory)
{
  GPtrArray *presets = g_ptr_array_new_with_free_func(free_preset);
  for (const NfhBuiltinPreset *builtin = nfh_builtin_presets; builtin->name; builtin++)
    if (!has_user_preset(directory, builtin->name))
      add_preset(presets,
                 (NfhPreset){g_strdup(builtin->name), _(builtin->name), TRUE, builtin->is_engine});

  g_autoptr(GList) names = g_hash_table_get_keys(directory->file_names);
  for (const GList *link = names; link; link = link->next) {
    char *name = g_strdup(link->data);
    add_preset(presets, (NfhPreset){.name = name, .label = name});
  }
  g_ptr_array_sort_values(presets, compare_presets);
  return presets;
}

GPtrArray *nfh_presets_list(const char *profile)
{
  g_auto(PresetDirectory) directory = read_directory(profile);
  return list_presets(&directory);
}

/* Prefers an exact match to one that differs in letter case, and then the user's preset. */
static const NfhPreset *find_preset(const GPtrArray *presets, const char *name)
{
  g_autofree char *valid_name = g_utf8_make_valid(name, -1);
  g_autofree char *key = g_utf8_casefold(valid_name, -1);
  const NfhPreset *match = nullptr;
  for (guint i = 0; i < presets->len; i++) {
    const NfhPreset *preset = presets->pdata[i];
    if (g_str_equal(preset->name, name))
      return preset;
    g_autofree char *preset_key = g_utf8_casefold(preset->name, -1);
    if (g_str_equal(preset_key, key))
      match = preset;
  }
  return match;
}

static gboolean report_missing_preset(const GPtrArray *presets, const char *name, GError **error)
{
  g_autoptr(GString) names = g_string_new(nullptr);
  for (guint i = 0; i < presets->len; i++)
    g_string_append_printf(names, "%s\"%s\"", i ? ", " : "",
                           ((NfhPreset *)presets->pdata[i])->name);
  return nfh_set_error(error, NFH_ERROR_NOT_FOUND,
                       _("There is no preset or preset file called \"%s\". The presets are %s."),
                       name, names->str);
}

gboolean nfh_presets_load(const char *profile, const char *name, NfhSettings *settings,
                          GError **error)
{
  g_auto(PresetDirectory) directory = read_directory(profile);
  g_autoptr(GPtrArray) presets = list_presets(&directory);
  const NfhPreset *preset = find_preset(presets, name);
  const gboolean is_file = g_file_test(name, G_FILE_TEST_IS_REGULAR);
  if (preset && is_file && !g_str_equal(preset->name, name))
    preset = nullptr;
  if (!preset && !is_file)
    return report_missing_preset(presets, name, error);

  if (preset && preset->is_builtin)
    for (const NfhBuiltinPreset *builtin = nfh_builtin_presets; builtin->name; builtin++)
      if (g_str_equal(builtin->name, preset->name))
        return nfh_preset_parse(builtin->text, settings, error);
  g_autoptr(GFile) file =
      preset ? get_preset_file(&directory, preset->name) : g_file_new_for_path(name);
  return nfh_preset_file_read(file, settings, error);
}

static gboolean validate_name(const char *name, GError **error)
{
  return *name || nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT, _("A preset needs a name."));
}

gboolean nfh_presets_save(const char *profile, const char *name, const NfhSettingId *ids,
                          const NfhSettings *settings, GError **error)
{
  g_auto(PresetDirectory) directory = read_directory(profile);
  g_autoptr(GFile) file = get_preset_file(&directory, name);
  /* If this fails, the write reports the cause. */
  g_mkdir_with_parents(directory.path, 0777);
  return validate_name(name, error) && nfh_preset_file_write(file, ids, settings, error);
}

gboolean nfh_presets_rename(const char *profile, const char *name, const char *new_name,
                            GError **error)
{
  if (g_str_equal(name, new_name))
    return TRUE;
  g_auto(PresetDirectory) directory = read_directory(profile);
  if (has_user_preset(&directory, new_name))
    return nfh_set_error(error, NFH_ERROR_EXISTS, _("There is already a preset called \"%s\"."),
                         new_name);
  g_autoptr(GFile) source = get_preset_file(&directory, name);
  g_autoptr(GFile) destination = get_preset_file(&directory, new_name);
  return validate_name(new_name, error) &&
         g_file_move(source, destination, G_FILE_COPY_NONE, nullptr, nullptr, nullptr, error);
}

gboolean nfh_presets_delete(const char *profile, const char *name, GError **error)
{
  g_auto(PresetDirectory) directory = read_directory(profile);
  g_autoptr(GFile) file = get_preset_file(&directory, name);
  return g_file_delete(file, nullptr, error);
}

char *nfh_presets_find_profile()
{
  const char *home = g_get_home_dir();
  const char *override = g_getenv("GIMP3_DIRECTORY");
  if (override && *override)
    return g_canonicalize_filename(override, home);

  /* Native, Flatpak, Snap, macOS and Windows. */
  const char *const roots[][2] = {{g_get_user_config_dir(), "GIMP"},
                                  {home, ".var/app/org.gimp.GIMP/config/GIMP"},
                                  {home, "snap/gimp/current/.config/GIMP"},
                                  {home, "Library/Application Support/GIMP"},
                                  {g_getenv("APPDATA"), "GIMP"}};
  char *newest = g_build_filename(roots[0][0], roots[0][1], "3.0", nullptr);
  gint64 newest_time = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(roots); i++) {
    g_autofree char *root = g_build_filename(roots[i][0], roots[i][1], nullptr);
    g_autoptr(GDir) versions = g_dir_open(root, 0, nullptr);
    for (const char *version; versions && (version = g_dir_read_name(versions));) {
      g_autofree char *profile = g_build_filename(root, version, nullptr);
      g_autofree char *directory = build_directory_path(profile);
      GStatBuf status;
      if (g_stat(directory, &status) == 0 && status.st_mtime > newest_time) {
        newest_time = status.st_mtime;
        g_set_str(&newest, profile);
      }
    }
  }
  return newest;
}
