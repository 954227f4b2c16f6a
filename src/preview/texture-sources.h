/* The textures and views that a tool's descriptor provides. */
#pragma once

#include "plan/plan.h"
#include "render/material.h"

/* The tool that renders `slot` in the preview of `tool`, or nullptr. The color has none. */
const NfhTool *nfh_get_texture_source(const NfhTool *tool, NfhTextureSlot slot);

bool nfh_tool_has_view(const NfhTool *tool, NfhView view);
NfhView nfh_tool_get_default_view(const NfhTool *tool);

/* The settings for the texture sources, from the resolved settings of `tool`. */
NfhSettings nfh_get_texture_settings(const NfhTool *tool, NfhSettings settings);

/* A material without textures that decodes what the texture sources render with `settings`. */
NfhMaterial nfh_material_make(const NfhSettings *settings);
