#include "procedures/arguments.h"

#include "gegl/config.h"
#include "presets/parse.h"
#include "presets/presets.h"

#include <glib/gi18n-lib.h>

/* The key of an NfhChoiceArgument on the procedure's GParamSpec. */
#define CHOICE_QUARK g_quark_from_static_string("nfh-choice-argument")

static constexpr GParamFlags TRANSIENT_FLAGS = G_PARAM_READWRITE | GIMP_CONFIG_PARAM_IGNORE;

void nfh_arguments_add_choice(GimpProcedure *procedure, const char *name, const char *label,
                              const char *help, const NfhChoice *choices, int default_index)
{
  g_autofree char *values = nfh_join_choices(choices, ", ");
  /* Translators: an argument's description, its valid values, and its default value. */
  g_autofree char *blurb =
      g_strdup_printf(_("%s\nValues: %s. Default: %s"), help, values, choices[default_index].name);
  gimp_procedure_add_string_argument(procedure, name, label, blurb, "", G_PARAM_READWRITE);
  const NfhChoiceArgument argument = {choices, default_index, help};
  g_param_spec_set_qdata_full(gimp_procedure_find_argument(procedure, name), CHOICE_QUARK,
                              g_memdup2(&argument, sizeof argument), g_free);
}

void nfh_arguments_add_setting(GimpProcedure *procedure, NfhSettingId id)
{
  const NfhSetting *setting = nfh_get_setting(id);
  if (gimp_procedure_find_argument(procedure, setting->name))
    return;

  const char *label = _(setting->label);
  const char *help = _(setting->help);
  switch (setting->type) {
  case NFH_SETTING_TYPE_DOUBLE:
    gimp_procedure_add_double_argument(procedure, setting->name, label, help, setting->min,
                                       setting->max, setting->default_value, G_PARAM_READWRITE);
    break;
  case NFH_SETTING_TYPE_INT:
    gimp_procedure_add_int_argument(procedure, setting->name, label, help, setting->min,
                                    setting->max, setting->default_value, G_PARAM_READWRITE);
    break;
  case NFH_SETTING_TYPE_BOOLEAN:
    gimp_procedure_add_boolean_argument(procedure, setting->name, label, help,
                                        setting->default_value != 0, G_PARAM_READWRITE);
    break;
  case NFH_SETTING_TYPE_CHOICE:
    nfh_arguments_add_choice(procedure, setting->name, label, help, setting->choices,
                             (int)setting->default_value);
    break;
  }
}

void nfh_arguments_add_leading_settings(GimpProcedure *procedure, const NfhTool *tool,
                                        int setting_count)
{
  for (int i = 0; i < setting_count && tool->settings[i] != NFH_SETTING_END; i++)
    nfh_arguments_add_setting(procedure, tool->settings[i]);
}

void nfh_arguments_add_settings(GimpProcedure *procedure, const NfhTool *tool)
{
  nfh_arguments_add_leading_settings(procedure, tool, NFH_SETTING_END);
}

void nfh_arguments_add_preset(GimpProcedure *procedure)
{
  gimp_procedure_add_string_argument(
      procedure, "preset", _("Preset"),
      _("A preset's name or file path, or several on separate lines. Choices that are given, and "
        "other arguments that differ from their defaults, override them"),
      "", TRANSIENT_FLAGS);
}

void nfh_arguments_add_auto_strength(GimpProcedure *procedure)
{
  gimp_procedure_add_boolean_argument(procedure, "auto-strength", _("Automatic strength"),
                                      _("Estimate the strength from the source"), FALSE,
                                      TRANSIENT_FLAGS);
  gimp_procedure_add_double_argument(
      procedure, "meters-per-pixel", _("Meters per pixel"),
      _("Ground distance between pixels, from which the automatic strength gives elevations their "
        "true slope; 0 uses the GeoTIFF pixel scale, if there is one"),
      0, 1e6, 0, TRANSIENT_FLAGS);
}

void nfh_arguments_add_sample_merged(GimpProcedure *procedure)
{
  gimp_procedure_add_boolean_argument(procedure, "sample-merged", _("Sample merged"),
                                      _("Use all visible layers as the height"), FALSE,
                                      G_PARAM_READWRITE);
}

static GParamSpec *find_argument(GimpProcedureConfig *config, const char *name)
{
  return gimp_procedure_find_argument(gimp_procedure_config_get_procedure(config), name);
}

const NfhChoiceArgument *nfh_arguments_find_choice(GimpProcedureConfig *config, const char *name)
{
  GParamSpec *spec = find_argument(config, name);
  return spec ? g_param_spec_get_qdata(spec, CHOICE_QUARK) : nullptr;
}

/* Sets `index` to the default if the argument is omitted or invalid. */
static gboolean parse_choice(GimpProcedureConfig *config, const char *name, int *index,
                             GError **error)
{
  const NfhChoiceArgument *argument = nfh_arguments_find_choice(config, name);
  g_autofree char *text = nullptr;
  g_object_get(config, name, &text, nullptr);
  *index = argument->default_index;
  return !text || !*text || nfh_parse_choice(name, argument->choices, text, index, error);
}

int nfh_arguments_get_choice(GimpProcedureConfig *config, const char *name)
{
  int index;
  parse_choice(config, name, &index, nullptr);
  return index;
}

void nfh_arguments_set_choice(GimpProcedureConfig *config, const char *name, int index)
{
  g_object_set(config, name, nfh_arguments_find_choice(config, name)->choices[index].name, nullptr);
}

gboolean nfh_arguments_is_set(GimpProcedureConfig *config, const char *name)
{
  GParamSpec *spec = find_argument(config, name);
  if (!spec)
    return FALSE;
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(config), name, &value);
  if (G_VALUE_HOLDS_STRING(&value) && !g_value_get_string(&value))
    return FALSE;
  /* Not g_param_value_defaults(), which ignores a difference below a double's epsilon. */
  return G_VALUE_HOLDS_DOUBLE(&value)
             ? g_value_get_double(&value) != G_PARAM_SPEC_DOUBLE(spec)->default_value
             : !g_param_value_defaults(spec, &value);
}

NfhReadMode nfh_arguments_get_read_mode(gpointer config)
{
  return nfh_arguments_is_set(config, "sample-merged") ? NFH_READ_MERGED_HEIGHTS : NFH_READ_HEIGHTS;
}

GimpDrawable *nfh_arguments_get_drawable(gpointer config, const char *name)
{
  g_autoptr(GimpDrawable) drawable = nullptr; /* libgimp keeps its own reference */
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(config), name))
    g_object_get(config, name, &drawable, nullptr);
  return drawable && gimp_item_is_valid(GIMP_ITEM(drawable)) ? drawable : nullptr;
}

GimpParasite *nfh_parasite_new_for_drawable(const char *name, GimpDrawable *drawable)
{
  const gint32 id = drawable ? gimp_item_get_id(GIMP_ITEM(drawable)) : -1;
  return gimp_parasite_new(name, 0, sizeof id, &id);
}

GimpDrawable *nfh_parasite_get_drawable(const GimpParasite *parasite)
{
  guint32 size = 0;
  const gint32 *id = parasite ? gimp_parasite_get_data(parasite, &size) : nullptr;
  return size == sizeof *id ? gimp_drawable_get_by_id(*id) : nullptr;
}

static gboolean validate_choices(GimpProcedureConfig *config, GError **error)
{
  int argument_count, index;
  GParamSpec **specs =
      gimp_procedure_get_arguments(gimp_procedure_config_get_procedure(config), &argument_count);
  for (int i = 0; i < argument_count; i++)
    if (g_param_spec_get_qdata(specs[i], CHOICE_QUARK) &&
        !parse_choice(config, specs[i]->name, &index, error))
      return FALSE;
  return TRUE;
}

gboolean nfh_arguments_apply_settings(GimpProcedureConfig *config, NfhSettings *settings,
                                      GError **error)
{
  if (!validate_choices(config, error))
    return FALSE;

  if (nfh_arguments_is_set(config, "preset")) {
    g_autofree char *preset = nullptr;
    g_object_get(config, "preset", &preset, nullptr);
    g_auto(GStrv) names = g_strsplit(preset, "\n", -1);
    for (char **name = names; *name; name++)
      if (**name && !nfh_presets_load(gimp_directory(), *name, settings, error))
        return FALSE;
  }

  const NfhSettings arguments = nfh_config_get_settings(config);
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++) {
    const NfhSetting *setting = nfh_get_setting(id);
    if (nfh_arguments_is_set(config, setting->name))
      nfh_setting_set_value(setting, settings, nfh_setting_get_value(setting, &arguments));
  }
  return TRUE;
}
