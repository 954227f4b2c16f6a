/* The input of the tools that derive a gray map from the main tool's heights. */
#pragma once

#include "base/plane.h"
#include "plan/plan.h"

/* The main tool's height settings, other than `strength`, `strength-unit`, `source`, `invert` and
 * `edges`. */
#define NFH_HEIGHT_PIPELINE_SETTINGS                                                               \
  NFH_SETTING_DEBAND, NFH_SETTING_SMOOTH, NFH_SETTING_DETAIL_FINE, NFH_SETTING_DETAIL_MEDIUM,      \
      NFH_SETTING_DETAIL_LARGE, NFH_SETTING_DETAIL_SIZE, NFH_SETTING_BEVEL,                        \
      NFH_SETTING_BEVEL_HEIGHT, NFH_SETTING_BEVEL_PROFILE, NFH_SETTING_CELL_WIDTH,                 \
      NFH_SETTING_CELL_HEIGHT, NFH_SETTING_WEIGHT_RED, NFH_SETTING_WEIGHT_GREEN,                   \
      NFH_SETTING_WEIGHT_BLUE, NFH_SETTING_WEIGHT_OFFSET, NFH_SETTING_SOURCE_ALPHA,                \
      NFH_SETTING_DENOISE, NFH_SETTING_BEVEL_OUTLINE, NFH_SETTING_BEVEL_THRESHOLD

extern const NfhSettingId nfh_occlusion_setting_ids[];

/* For `prepare`: in a sheet, reduces `radius` to a cell's diagonal. Every cell has its own halo,
 * which beyond that holds only padding. */
void nfh_plan_limit_radius(NfhPlan *plan);

/* For `prepare`: sets the halo and block size of a filter of radius `halo` on those heights. */
void nfh_plan_set_filter_halo(NfhPlan *plan, int halo);

/* Allocates `heights` and fills `rect` with the output of the height pipeline, padded as `edges`
 * says. `job` is that of an NfhRegionTask. Returns false if an allocation fails. */
bool nfh_read_processed_heights(const NfhJob *job, NfhRect rect, NfhPlane *heights,
                                float *pixels_per_unit);
