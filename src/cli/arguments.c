#include "cli/arguments.h"

#include "export/material.h"
#include "io/error.h"
#include "presets/parse.h"
#include "presets/presets.h"

#include <glib/gi18n-lib.h>

#define FIELD(field, kind) .offset = offsetof(NfhArguments, field), .type = NFH_SETTING_TYPE_##kind

/* The options that are not settings. One with a `placeholder` takes any text. */
static const struct {
  NfhOptionGroups group;
  const char *placeholder;
  NfhSetting option;
} program_options[] = {
    {NFH_OPTIONS_MATERIAL,
     nullptr,
     {"engine", .help = N_("Chooses the file names, the channel packing and the green direction"),
      FIELD(engine, CHOICE), .choices = nfh_engine_choices}},
    {NFH_OPTIONS_MATERIAL,
     "LIST",
     {"maps", .help = N_("Comma-separated, of normal, height, occlusion, curvature, cavity, "
                         "roughness, orm, mask and color; by default the engine's set")}},
    {NFH_OPTIONS_MATERIAL,
     "NAME",
     {"base-name", .help = N_("The material's name in the file names; by default the input's")}},
    {NFH_OPTIONS_MATERIAL,
     "FILE",
     {"color", .help = N_("The image for the color map; by default the input")}},
    {NFH_OPTIONS_COMMON,
     "NAME",
     {"preset", .help = N_("A preset's name or file; may be repeated, and options override it")}},
    {NFH_OPTIONS_HEIGHT,
     nullptr,
     {"auto-strength", .help = N_("Estimate the strength; elevations get their true slope"),
      FIELD(auto_strength, BOOLEAN)}},
    {NFH_OPTIONS_HEIGHT,
     nullptr,
     {"meters-per-pixel",
      .help = N_("Give elevations their true slope at this scale, instead of the file's"),
      FIELD(meters_per_pixel, DOUBLE), .max = 100000}},
    {NFH_OPTIONS_COMMON,
     nullptr,
     {"raw-width", .help = N_("Width of a headerless .r16 or .raw file; 0 if it is square"),
      FIELD(raw_width, INT), .max = NFH_MAX_EDGE_LENGTH}},
    {NFH_OPTIONS_DIRECTORY | NFH_OPTIONS_MATERIAL,
     nullptr,
     {"format", .help = N_("File format, when the output is a directory"), FIELD(format, CHOICE),
      .choices = nfh_format_choices}},
    {NFH_OPTIONS_COMMON,
     nullptr,
     {"bits", .help = N_("8, 16 or 32 bits a channel; 0 is the nearest to the source's"),
      FIELD(bits, INT), .max = 32}},
    {NFH_OPTIONS_COMMON,
     nullptr,
     {"compression", .help = N_("Block compression of a DDS file"), FIELD(compression, CHOICE),
      .choices = nfh_compression_choices}},
    {NFH_OPTIONS_COMMON,
     nullptr,
     {"mipmaps", .help = N_("Write a full mip chain into a DDS file"), FIELD(mipmaps, BOOLEAN)}},
    {NFH_OPTIONS_DIRECTORY,
     "GLOB",
     {"pattern", .help = N_("Convert only the files of a directory whose names match")}},
    {NFH_OPTIONS_DIRECTORY,
     "TEMPLATE",
     {"output-name", .help = N_("Name of each output in a directory; by default {name}_normal")}},
    {NFH_OPTIONS_DIRECTORY,
     nullptr,
     {"recursive", .help = N_("Also convert subdirectories, into the same tree"),
      FIELD(recursive, BOOLEAN)}},
    {NFH_OPTIONS_COMMON,
     nullptr,
     {"overwrite", .help = N_("Replace any existing output; an input is never replaced"),
      FIELD(overwrite, BOOLEAN)}},
    {NFH_OPTIONS_COMMON,
     nullptr,
     {"dry-run", .help = N_("List the files that would be written, and write nothing"),
      FIELD(dry_run, BOOLEAN)}},
    {NFH_OPTIONS_COMMON,
     nullptr,
     {"threads", .help = N_("Number of threads; 0 is one for each processor"),
      FIELD(thread_count, INT), .max = 1024}},
    /* Without a help text it is hidden. See nfh_write_gimp_script(). */
    {NFH_OPTIONS_DIRECTORY, "FILE", {.name = "gimp-script"}},
};

static gboolean on_option(const char *option, const char *value, gpointer data, GError **error)
{
  NfhArguments *arguments = data;
  const char *name = option + strlen("--");
  if (g_str_equal(name, "preset"))
    g_ptr_array_add(arguments->presets, g_strdup(value));
  else
    g_hash_table_insert(arguments->values, g_strdup(name), g_strdup(value ? value : "true"));
  return TRUE;
}

static char *describe_option(const NfhSetting *option, bool takes_text)
{
  if (!option->help || takes_text)
    return g_strdup(option->help ? _(option->help) : nullptr);
  if (option->type == NFH_SETTING_TYPE_BOOLEAN)
    return option->default_value == 0
               ? g_strdup(_(option->help))
               : g_strdup_printf(_("%s (default %s)"), _(option->help), "true");
  if (option->choices) {
    g_autofree char *names = nfh_join_choices(option->choices, "|");
    return g_strdup_printf(_("%s (%s; default %s)"), _(option->help), names,
                           option->choices[(int)option->default_value].name);
  }
  return g_strdup_printf(_("%s (%g to %g; default %g)"), _(option->help), option->min, option->max,
                         option->default_value);
}

static void add_entry(GArray *entries, const NfhSetting *option, const char *placeholder)
{
  const bool is_flag = option->type == NFH_SETTING_TYPE_BOOLEAN;
  /* A file name's bytes are passed on unconverted. */
  const GOptionEntry entry = {.long_name = option->name,
                              .flags = (is_flag ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME) |
                                       (option->help ? 0 : G_OPTION_FLAG_HIDDEN),
                              .arg = G_OPTION_ARG_CALLBACK,
                              .arg_data = on_option,
                              .description = describe_option(option, placeholder != nullptr),
                              .arg_description = placeholder       ? placeholder
                                                 : is_flag         ? nullptr
                                                 : option->choices ? "CHOICE"
                                                                   : "NUMBER"};
  g_array_append_val(entries, entry);
}

static void clear_entry(gpointer entry)
{
  g_free((char *)((GOptionEntry *)entry)->description);
}

static void add_settings(GArray *entries, const NfhSettingId *ids)
{
  for (; *ids != NFH_SETTING_END; ids++)
    add_entry(entries, nfh_get_setting(*ids), nullptr);
}

GArray *nfh_subcommand_list_options(const NfhSubcommand *subcommand)
{
  GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
  g_array_set_clear_func(entries, clear_entry);
  for (gsize i = 0; i < G_N_ELEMENTS(program_options); i++)
    if (!program_options[i].group || program_options[i].group & subcommand->option_groups)
      add_entry(entries, &program_options[i].option, program_options[i].placeholder);
  add_settings(entries, subcommand->tool->settings);
  if (subcommand->option_groups & NFH_OPTIONS_MATERIAL)
    add_settings(entries, nfh_material_extra_settings);
  return entries;
}

/* GOption discards the value of "--flag=false", so this consumes that form. */
static bool consume_flag_value(NfhArguments *arguments, const GOptionEntry *entries,
                               const char *word)
{
  for (; entries->long_name; entries++) {
    g_autofree char *option = g_strconcat("--", entries->long_name, nullptr);
    if (!entries->arg_description && g_str_has_prefix(word, option) && word[strlen(option)] == '=')
      return on_option(option, word + strlen(option) + 1, arguments, nullptr);
  }
  return false;
}

static bool collect_values(NfhArguments *arguments, char **argv, GError **error)
{
  const NfhSubcommand *subcommand = arguments->subcommand;
  g_autoptr(GArray) entries = nfh_subcommand_list_options(subcommand);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (; *argv; argv++)
    if (!consume_flag_value(arguments, (GOptionEntry *)entries->data, *argv))
      g_strv_builder_add(builder, *argv);
  g_auto(GStrv) words = g_strv_builder_end(builder);

  g_autoptr(GOptionContext) context = g_option_context_new(subcommand->operands);
  g_autofree char *examples = g_strconcat(_("Examples:"), "\n", subcommand->examples, nullptr);
  g_option_context_set_summary(context, _(subcommand->summary));
  g_option_context_set_description(context, examples);
  GOptionGroup *group = g_option_group_new("", "", "", arguments, nullptr);
  g_option_group_add_entries(group, (GOptionEntry *)entries->data);
  g_option_group_add_entries(
      group, (GOptionEntry[]){{G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                               .arg_data = &arguments->operands},
                              {}});
  g_option_context_set_main_group(context, group);
  return g_option_context_parse_strv(context, &words, error);
}

static bool apply_value(NfhArguments *arguments, const NfhSetting *option, GError **error)
{
  const char *text = nfh_arguments_get_text(arguments, option->name, nullptr);
  return !text || nfh_parse_setting(option, text, &arguments->settings, error);
}

static bool apply_values(NfhArguments *arguments, GError **error)
{
  g_autofree char *profile = arguments->presets->len ? nfh_presets_find_profile() : nullptr;
  for (guint i = 0; i < arguments->presets->len; i++)
    if (!nfh_presets_load(profile, arguments->presets->pdata[i], &arguments->settings, error))
      return false;
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++)
    if (!apply_value(arguments, nfh_get_setting(id), error))
      return false;
  for (gsize i = 0; i < G_N_ELEMENTS(program_options); i++)
    if (!program_options[i].placeholder &&
        !apply_value(arguments, &program_options[i].option, error))
      return false;

  if (g_hash_table_contains(arguments->values, "strength") &&
      (arguments->auto_strength || arguments->meters_per_pixel > 0))
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                         _("--strength cannot be combined with --auto-strength or "
                           "--meters-per-pixel, which set it."));
  return true;
}

bool nfh_arguments_parse(NfhArguments *arguments, const NfhSubcommand *subcommand, char **argv,
                         GError **error)
{
  *arguments =
      (NfhArguments){.settings = nfh_settings_make_default(),
                     .subcommand = subcommand,
                     .values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .presets = g_ptr_array_new_with_free_func(g_free)};
  if (!collect_values(arguments, argv, error))
    return false;
  arguments->operand_count = arguments->operands ? (int)g_strv_length(arguments->operands) : 0;
  if (arguments->operand_count < subcommand->min_operand_count ||
      arguments->operand_count > subcommand->max_operand_count)
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                         _("Expected the paths %s, but the number of paths is %d."),
                         subcommand->operands, arguments->operand_count);
  return apply_values(arguments, error);
}

void nfh_arguments_clear(NfhArguments *arguments)
{
  g_strfreev(arguments->operands);
  g_hash_table_unref(arguments->values);
  g_ptr_array_unref(arguments->presets);
}

const char *nfh_arguments_get_text(const NfhArguments *arguments, const char *name,
                                   const char *fallback)
{
  const char *text = g_hash_table_lookup(arguments->values, name);
  return text ? text : fallback;
}

NfhOutputOptions nfh_arguments_get_output_options(const NfhArguments *arguments)
{
  return (NfhOutputOptions){arguments->format, (int)arguments->bits, arguments->compression,
                            arguments->mipmaps, arguments->overwrite};
}

NfhSourceOptions nfh_arguments_get_source_options(const NfhArguments *arguments)
{
  return (NfhSourceOptions){.raw_width = (int)arguments->raw_width,
                            .auto_strength = arguments->auto_strength,
                            .meters_per_pixel = arguments->meters_per_pixel};
}
