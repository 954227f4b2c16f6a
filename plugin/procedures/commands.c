/* The commands that apply a tool to drawables, each after the arguments that it adds. */
#include "apply/request.h"
#include "common/raw-values.h"
#include "procedures/arguments.h"
#include "tools/normal-from-height.h"
#include "tools/registry.h"

#include <glib/gi18n-lib.h>

const NfhCommand nfh_command_normal_from_height = {
    .name = "plug-in-normal-from-height",
    .tool = &nfh_tool_normal_from_height,
    .dialog = "normal-from-height",
    .title = N_("Normal From Height"),
    .menu_label = N_("Normal From _Height..."),
    .summary = N_("Make a tangent-space normal map from a height map or a photo"),
    .help = N_("White is high. The raw values are used, whatever the precision or profile. "
               "The image becomes non-linear RGB without a profile, and its layers keep their raw "
               "values."),
    .layer_suffix = N_("normal"),
    .is_filter = TRUE,
    .reads_heights = TRUE,
    .has_presets = TRUE,
    .leading_setting_count = 21,
};

const NfhCommand nfh_command_occlusion = {
    .name = "plug-in-occlusion-from-height",
    .tool = &nfh_tool_occlusion,
    .dialog = "occlusion",
    .title = N_("Occlusion From Height"),
    .menu_label = N_("_Occlusion From Height..."),
    .submenu = NFH_TOOLS_MENU,
    .summary = N_("Bake ambient occlusion, cavity or curvature from a height map"),
    .help = N_("Open flat ground is white in occlusion and cavity, and mid-gray in curvature."),
    .layer_suffix = N_("occlusion"),
    .reads_heights = TRUE,
    .has_presets = TRUE,
    .leading_setting_count = 7,
};

const NfhCommand nfh_command_normal_from_photos = {
    .name = "plug-in-normal-from-photos",
    .tool = &nfh_tool_normal_from_photos,
    .dialog = "photos",
    .title = N_("Normal Map From Photos"),
    .menu_label = N_("Normal Map Fr_om Photos..."),
    .summary = N_("Make a normal map from 3 to 16 photos of one surface, lit from different sides"),
    .help =
        N_("The selected layers are the shots, top first. Their lights are evenly spaced around "
           "the surface."),
    .layer_suffix = N_("normal"),
    .reads_shots = TRUE,
};

static void add_adjust_arguments(GimpProcedure *procedure)
{
  gimp_procedure_add_string_return_value(
      procedure, "found-convention", _("Convention found"),
      _("opengl or directx as detected from the source's slopes, or unknown"), "",
      G_PARAM_READWRITE);
  gimp_procedure_add_double_return_value(
      procedure, "confidence", _("Confidence"),
      _("Confidence of found-convention, from 0 to 1; above 0.5 it is reliable"), 0, 1, 0,
      G_PARAM_READWRITE);
}

static void set_adjust_return_values(const NfhAnalysis *analysis, GimpValueArray *values, int index)
{
  const NfhSourceConvention detected = analysis->source.convention;
  const NfhChoice *choices = nfh_get_setting(NFH_SETTING_SOURCE_CONVENTION)->choices;
  GIMP_VALUES_SET_STRING(
      values, index, detected == NFH_SOURCE_CONVENTION_AUTO ? "unknown" : choices[detected].name);
  GIMP_VALUES_SET_DOUBLE(values, index + 1, analysis->source.confidence);
}

const NfhCommand nfh_command_adjust = {
    .name = "plug-in-normal-map-adjust",
    .tool = &nfh_tool_adjust,
    .dialog = "adjust",
    .title = N_("Adjust Normal Map"),
    .menu_label = N_("_Adjust..."),
    .submenu = NFH_TOOLS_MENU,
    .summary = N_("Renormalize, scale, flip or repack a normal map"),
    .help = N_("If the source's convention cannot be detected, green is not flipped."),
    .layer_suffix = N_("adjusted"),
    .leading_setting_count = 7,
    .add_arguments = add_adjust_arguments,
    .set_return_values = set_adjust_return_values,
};

/* A parasite of GIMP itself, which lasts as long as the drawable id in it is valid. */
#define LAST_DETAIL_PARASITE "nfh-last-detail"

static void add_combine_arguments(GimpProcedure *procedure)
{
  gimp_procedure_add_drawable_argument(procedure, "detail", _("_Detail"),
                                       _("The normal map or height map to blend onto the base"),
                                       TRUE, G_PARAM_READWRITE);
}

static void restore_combine_last_values(GimpProcedureConfig *config)
{
  g_autoptr(GimpParasite) parasite = gimp_get_parasite(LAST_DETAIL_PARASITE);
  if (!nfh_arguments_get_drawable(config, "detail"))
    g_object_set(config, "detail", nfh_parasite_get_drawable(parasite), nullptr);
}

static void read_combine_arguments(NfhRequest *request, GimpProcedureConfig *config)
{
  g_autoptr(GimpDrawable) detail = nullptr; /* libgimp keeps its own reference */
  g_object_get(config, "detail", &detail, nullptr);
  request->detail = detail;
  if (detail && request->is_interactive) {
    g_autoptr(GimpParasite) parasite = nfh_parasite_new_for_drawable(LAST_DETAIL_PARASITE, detail);
    gimp_attach_parasite(parasite);
  }
}

const NfhCommand nfh_command_combine = {
    .name = "plug-in-normal-map-combine",
    .tool = &nfh_tool_combine,
    .dialog = "combine",
    .title = N_("Combine Normal Maps"),
    .menu_label = N_("_Combine..."),
    .submenu = NFH_TOOLS_MENU,
    .summary = N_("Blend a detail map onto a normal map"),
    .help = N_("The detail is rotated to follow the base's surface (reoriented normal mapping)."),
    .layer_suffix = N_("combined"),
    .leading_setting_count = 9,
    .add_arguments = add_combine_arguments,
    .restore_last_values = restore_combine_last_values,
    .read_arguments = read_combine_arguments,
};

static void add_integration_arguments(GimpProcedure *procedure)
{
  gimp_procedure_add_boolean_argument(
      procedure, "sixteen-bits", _("16-_bit result"),
      _("Raise an 8-bit image to 16 bits, so that the height has no banding"), TRUE,
      G_PARAM_READWRITE);
  gimp_procedure_add_double_return_value(
      procedure, "strength", _("Strength"),
      _("The strength with which Normal From Height reproduces the map"), 0, G_MAXDOUBLE, 0,
      G_PARAM_READWRITE);
}

static void read_integration_arguments(NfhRequest *request, GimpProcedureConfig *config)
{
  g_object_get(config, "sixteen-bits", &request->at_least_16_bits, nullptr);
}

static void set_integration_return_values(const NfhAnalysis *analysis, GimpValueArray *values,
                                          int index)
{
  GIMP_VALUES_SET_DOUBLE(values, index, analysis->strength);
}

const NfhCommand nfh_command_height_from_normal = {
    .name = "plug-in-height-from-normal",
    .tool = &nfh_tool_height_from_normal,
    .dialog = "height-from-normal",
    .title = N_("Height From Normal"),
    .menu_label = N_("_Height From Normal..."),
    .submenu = NFH_TOOLS_MENU,
    .summary = N_("Recover the height map of a normal map"),
    .help = N_("The height is the least-squares fit to the slopes, and fills black to white."),
    .layer_suffix = N_("height"),
    .leading_setting_count = 4,
    .add_arguments = add_integration_arguments,
    .read_arguments = read_integration_arguments,
    .set_return_values = set_integration_return_values,
};
