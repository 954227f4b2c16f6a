/* The engines' profiles, and the files that a material consists of. */
#include "export/file-names.h"
#include "export/gltf.h"
#include "export/material.h"
#include "io/error.h"
#include "io/read.h"
#include "presets/parse.h"

#include <glib/gi18n-lib.h>

#define MAP(name) (1u << NFH_MATERIAL_MAP_##name)

const NfhChoice nfh_engine_choices[] = {
    {"generic", N_("Generic")}, {"godot", "Godot"},      {"unity", "Unity"},
    {"unreal", "Unreal"},       {"gltf", "glTF (.glb)"}, {},
};
static_assert(G_N_ELEMENTS(nfh_engine_choices) == NFH_ENGINE_COUNT + 1);

const NfhChoice nfh_material_map_choices[] = {
    {"normal", N_("Normal")},
    {"height", N_("Height")},
    {"occlusion", N_("Ambient occlusion")},
    {"curvature", N_("Curvature")},
    {"cavity", N_("Cavity")},
    {"roughness", N_("Roughness")},
    {"orm", N_("ORM (packed)")},
    {"mask", N_("Unity mask (packed)")},
    {"color", N_("Color")},
    {},
};
static_assert(G_N_ELEMENTS(nfh_material_map_choices) == NFH_MATERIAL_MAP_COUNT + 1);

const NfhSettingId nfh_material_extra_settings[] = {
    NFH_SETTING_RADIUS,
    NFH_SETTING_INTENSITY,
    NFH_SETTING_ROUGHNESS,
    NFH_SETTING_ROUGHNESS_CAVITY,
    NFH_SETTING_ROUGHNESS_DETAIL,
    NFH_SETTING_METALLIC,
    NFH_SETTING_SOURCE_CONVENTION,
    NFH_SETTING_END,
};

static const char *const unreal_suffixes[NFH_MATERIAL_MAP_COUNT] = {
    "N", "H", "AO", "Curvature", "Cavity", "R", "ORM", "Mask", "BC"};

NfhMapSet nfh_engine_get_default_maps(NfhEngine engine)
{
  static constexpr NfhMapSet default_maps[NFH_ENGINE_COUNT] = {
      [NFH_ENGINE_GENERIC] = MAP(NORMAL),
      [NFH_ENGINE_GODOT] = MAP(NORMAL) | MAP(ORM) | MAP(HEIGHT),
      [NFH_ENGINE_UNITY] = MAP(NORMAL) | MAP(MASK) | MAP(HEIGHT),
      [NFH_ENGINE_UNREAL] = MAP(NORMAL) | MAP(ORM) | MAP(HEIGHT),
      [NFH_ENGINE_GLTF] = NFH_GLTF_MAPS,
  };
  return default_maps[engine];
}

void nfh_engine_apply_encoding(NfhEngine engine, NfhSettings *settings)
{
  if (engine == NFH_ENGINE_GENERIC)
    return;
  settings->convention =
      engine == NFH_ENGINE_UNREAL ? NFH_CONVENTION_DIRECTX : NFH_CONVENTION_OPENGL;
  settings->flip_x = false;
  settings->packing = NFH_PACKING_XYZ;
}

bool nfh_map_set_parse(const char *text, NfhMapSet *maps, GError **error)
{
  g_auto(GStrv) names = g_strsplit_set(text, ", ", -1);
  NfhMapSet parsed = 0;
  for (char **name = names; *name; name++) {
    int map = 0;
    if (!**name)
      continue;
    if (!nfh_parse_choice("maps", nfh_material_map_choices, *name, &map, error))
      return false;
    parsed |= 1u << map;
  }
  *maps = parsed;
  return true;
}

char *nfh_map_set_format(NfhMapSet maps)
{
  GString *text = g_string_new(nullptr);
  for (int map = 0; map < NFH_MATERIAL_MAP_COUNT; map++)
    if (maps & 1u << map)
      g_string_append_printf(text, "%s%s", text->len ? "," : "",
                             nfh_material_map_choices[map].name);
  return g_string_free(text, FALSE);
}

/* Applies Windows' rules everywhere, as a project's files move between systems. */
static char *sanitize_name(const char *name)
{
  char *text = g_strstrip(g_utf8_make_valid(name, -1));
  for (char *character = text; *character; character++)
    if (g_ascii_iscntrl(*character) || strchr("/\\:*?\"<>|", *character))
      *character = '_';
  if (*text == '.')
    *text = '_';
  return text;
}

char *nfh_material_derive_base_name(const char *name)
{
  g_autofree char *stem =
      nfh_has_image_extension(name) ? nfh_strip_extension(name) : g_strdup(name);
  g_auto(NfhTextureName) texture = nfh_texture_name_parse(stem);
  g_autofree char *base = g_strconcat(texture.base, texture.variant, nullptr);
  return sanitize_name(texture.role == NFH_ROLE_DATA ? stem : base);
}

char *nfh_material_derive_base_name_from_path(const char *path)
{
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *stem = nfh_strip_extension(name);
  g_auto(NfhTextureName) texture = nfh_texture_name_parse(stem);
  g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
  g_autofree char *directory = g_path_get_dirname(absolute_path);
  const char *below_root = g_path_skip_root(directory);
  if (!texture.is_suffix_only || texture.is_ambiguous || !below_root || !*below_root)
    return nfh_material_derive_base_name(name);
  g_autofree char *directory_name = g_filename_display_basename(directory);
  g_autofree char *base = g_strconcat(directory_name, texture.variant, nullptr);
  return sanitize_name(base);
}

NfhWriteOptions nfh_material_get_write_options(const NfhMaterialOptions *options,
                                               NfhMaterialMap map)
{
  NfhWriteOptions write_options = nfh_output_get_write_options(&options->output);
  if (options->engine == NFH_ENGINE_GLTF)
    write_options = (NfhWriteOptions){.format = NFH_OUTPUT_FORMAT_PNG,
                                      .bits = write_options.bits == 16 ? 16 : 8};
  if (map == NFH_MATERIAL_MAP_HEIGHT) {
    /* TGA has only 8 bits, and a half float has 11. */
    if (write_options.format == NFH_OUTPUT_FORMAT_TGA)
      write_options.format = NFH_OUTPUT_FORMAT_PNG;
    write_options.bits =
        write_options.format == NFH_OUTPUT_FORMAT_EXR ? 32 : MAX(write_options.bits, 16);
    write_options.compression = NFH_COMPRESSION_NONE;
  }
  write_options.map_name = nfh_material_map_choices[map].name;
  return write_options;
}

static void free_file(gpointer data)
{
  NfhMaterialFile *file = data;
  g_free(file->path);
  g_free(file);
}

static NfhMaterialFile *add_file(GPtrArray *files, const char *directory, const char *name,
                                 NfhMapSet maps)
{
  NfhMaterialFile *file = g_new0(NfhMaterialFile, 1);
  file->path = g_build_filename(directory, name, nullptr);
  file->maps = maps;
  file->exists = g_file_test(file->path, G_FILE_TEST_EXISTS);
  g_ptr_array_add(files, file);
  return file;
}

static void add_map_file(GPtrArray *files, const NfhMaterialOptions *options, const char *base_name,
                         NfhMaterialMap map)
{
  const NfhWriteOptions write_options = nfh_material_get_write_options(options, map);
  const bool is_unreal = options->engine == NFH_ENGINE_UNREAL;
  g_autofree char *name =
      g_strconcat(is_unreal && !g_str_has_prefix(base_name, "T_") ? "T_" : "", base_name, "_",
                  is_unreal ? unreal_suffixes[map] : write_options.map_name, ".",
                  nfh_output_format_get_extension(write_options.format), nullptr);
  NfhMaterialFile *file = add_file(files, options->output_directory, name, 1u << map);
  file->is_foreign = file->exists && !nfh_file_has_marker(file->path, write_options.map_name);
}

GPtrArray *nfh_material_list_files(const NfhMaterialOptions *options, GError **error)
{
  g_autofree char *base_name = sanitize_name(options->base_name ? options->base_name : "");
  if (!options->output_directory || !*options->output_directory || !*base_name) {
    nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT, _("%s is empty, but is required."),
                  *base_name ? "output-directory" : "base-name");
    return nullptr;
  }
  const NfhWriteOptions write_options =
      nfh_material_get_write_options(options, NFH_MATERIAL_MAP_NORMAL);
  if (!nfh_write_options_validate(&write_options, error))
    return nullptr;

  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_file);
  NfhMapSet maps = options->maps ? options->maps : nfh_engine_get_default_maps(options->engine);
  if (options->engine == NFH_ENGINE_GLTF) {
    g_autofree char *name = g_strconcat(base_name, ".glb", nullptr);
    NfhMaterialFile *file = add_file(files, options->output_directory, name, maps & NFH_GLTF_MAPS);
    file->is_foreign = file->exists && !nfh_gltf_has_marker(file->path);
    maps &= ~NFH_GLTF_MAPS;
  }
  for (int map = 0; map < NFH_MATERIAL_MAP_COUNT; map++)
    if (maps & 1u << map)
      add_map_file(files, options, base_name, map);

  for (guint i = 0; options->source_path && i < files->len; i++)
    if (!nfh_check_output_is_not_source(((NfhMaterialFile *)files->pdata[i])->path,
                                        options->source_path, error))
      return nullptr;
  return g_steal_pointer(&files);
}
