#include "preview/texture-sources.h"

const NfhTool *nfh_get_texture_source(const NfhTool *tool, NfhTextureSlot slot)
{
  const NfhTool *const sources[NFH_TEXTURE_SLOT_COUNT] = {
      [NFH_TEXTURE_NORMALS] = tool->textures.normals,
      [NFH_TEXTURE_HEIGHT] = tool->textures.height,
      [NFH_TEXTURE_OCCLUSION] = tool->textures.occlusion,
      [NFH_TEXTURE_ROUGHNESS] = tool->textures.roughness};
  return sources[slot];
}

bool nfh_tool_has_view(const NfhTool *tool, NfhView view)
{
  /* The normals are a result of a tool that outputs them, or that previews a whole material. */
  if (view == NFH_VIEW_NORMALS)
    return tool->output_type == NFH_OUTPUT_TYPE_NORMAL_MAP || tool->textures.roughness;
  return view >= NFH_VIEW_LIT || nfh_get_texture_source(tool, nfh_view_get_texture_slot(view));
}

NfhView nfh_tool_get_default_view(const NfhTool *tool)
{
  return nfh_tool_has_view(tool, NFH_VIEW_NORMALS) ? NFH_VIEW_LIT
         : tool->textures.occlusion                ? NFH_VIEW_OCCLUSION
                                                   : NFH_VIEW_HEIGHT;
}

static bool is_labpbr(const NfhSettings *settings)
{
  return settings->source_packing == NFH_SOURCE_PACKING_LABPBR;
}

NfhSettings nfh_get_texture_settings(const NfhTool *tool, NfhSettings settings)
{
  /* An undetermined convention flips nothing, even if a downsampled source would determine it. */
  if (settings.source_convention == NFH_SOURCE_CONVENTION_AUTO)
    settings.source_convention = NFH_SOURCE_CONVENTION_OPENGL + settings.convention;
  /* A finished map is exported without the last values of the height's settings. */
  if (tool->textures.roughness && tool->is_global) {
    settings.invert = settings.flip_x = false;
    settings.kernel = nfh_get_setting(NFH_SETTING_KERNEL)->default_value;
  }
  if (tool->textures.keeps_source_encoding) {
    settings.convention = settings.source_convention - NFH_SOURCE_CONVENTION_OPENGL;
    settings.packing =
        is_labpbr(&settings) ? NFH_PACKING_XYZ : settings.source_packing - NFH_SOURCE_PACKING_XYZ;
  }
  return settings;
}

NfhMaterial nfh_material_make(const NfhSettings *settings)
{
  const bool has_coverage = settings->source_alpha == NFH_SOURCE_ALPHA_COVERAGE;
  const bool has_data_in_blue = is_labpbr(settings) && settings->packing == NFH_PACKING_XYZ;
  return (NfhMaterial){.packing = has_data_in_blue ? NFH_PACKING_XY : settings->packing,
                       .convention = settings->convention,
                       .alpha_is_coverage = has_coverage && !nfh_settings_need_alpha(settings),
                       .color_alpha_is_coverage = has_coverage,
                       .max_height = 1};
}
