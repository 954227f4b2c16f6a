#include "cli/commands.h"
#include "tools/normal-from-height.h"

static void append_string(GString *call, const char *name, const char *value)
{
  g_autoptr(GString) escaped = g_string_new(value);
  g_string_replace(escaped, "\\", "\\\\", 0);
  g_string_replace(escaped, "\"", "\\\"", 0);
  g_string_append_printf(call, " #:%s \"%s\"", name, escaped->str);
}

static void append_path(GString *call, const char *name, const char *path)
{
  g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
  append_string(call, name, absolute_path);
}

/* Script-Fu's booleans are 0 and 1. It reads an exponent only after a decimal point. */
static void append_number(GString *call, const char *name, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_printf(
      call, " #:%s %s", name,
      g_ascii_formatd(text, sizeof text, value == (int)value ? "%.0f" : "%.16e", value));
}

bool nfh_write_gimp_script(const char *path, const NfhConversionOptions *options, GError **error)
{
  const char *output_path = options->output_path;
  g_autofree char *directory =
      output_path ? g_path_get_dirname(output_path) : g_strdup(options->output_directory);
  g_autofree char *name =
      output_path ? g_path_get_basename(output_path) : g_strdup(options->output_name);
  g_autoptr(GString) call = g_string_new("(plug-in-normal-from-height-files");
  append_path(call, "source-folder", options->source_path);
  append_path(call, "target-folder", directory);
  append_string(call, "output-name", name);
  append_string(call, "pattern", options->pattern);
  append_string(call, "format", nfh_format_choices[options->output.format].name);
  append_string(call, "compression", nfh_compression_choices[options->output.compression].name);
  append_number(call, "bits", options->output.bits);
  append_number(call, "mipmaps", options->output.mipmaps);
  append_number(call, "recursive", options->recursive);
  /* The listing has already checked that an explicit output may be replaced. */
  append_number(call, "overwrite", options->output.overwrite || output_path);
  append_number(call, "raw-width", options->source.raw_width);
  append_number(call, "auto-strength", options->source.auto_strength);
  append_number(call, "meters-per-pixel", options->source.meters_per_pixel);

  for (const NfhSettingId *id = nfh_tool_normal_from_height.settings; *id != NFH_SETTING_END;
       id++) {
    const NfhSetting *setting = nfh_get_setting(*id);
    const double value = nfh_setting_get_value(setting, &options->settings);
    if (setting->choices)
      append_string(call, setting->name, setting->choices[(int)value].name);
    else
      append_number(call, setting->name, value);
  }
  return g_file_set_contents(path, g_string_append_c(call, ')')->str, -1, error);
}
