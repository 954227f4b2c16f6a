/* The core's entry point: a job becomes a validated, immutable plan, and a plan renders rectangles.
 */
#pragma once

#include "base/executor.h"
#include "base/image.h"
#include "base/status.h"
#include "normals/detect.h"
#include "settings/settings.h"
#include "simd/isa.h"

/* GIMP's own limit. */
constexpr int NFH_MAX_EDGE_LENGTH = 524288;

typedef struct NfhPlan NfhPlan;

typedef enum {
  NFH_OUTPUT_TYPE_NORMAL_MAP, /* into an RGB or RGBA target */
  NFH_OUTPUT_TYPE_GRAY,       /* into any target */
} NfhOutputType;

/* Compare tools by id. Pointers differ, because the executable and the dialog module each link the
 * core statically. */
typedef enum : uint8_t {
  NFH_TOOL_NONE,
  NFH_TOOL_NORMAL_FROM_HEIGHT,
  NFH_TOOL_ADJUST,
  NFH_TOOL_COMBINE,
  NFH_TOOL_HEIGHT_FROM_NORMAL,
  NFH_TOOL_OCCLUSION,
  NFH_TOOL_ROUGHNESS,
  NFH_TOOL_NORMAL_FROM_PHOTOS,
  NFH_TOOL_PROCESSED_HEIGHT,
  NFH_TOOL_COPY,
  NFH_TOOL_DETECT_TRANSPARENCY,
} NfhToolId;

typedef struct NfhTool NfhTool;

/* The tools that render a preview's textures from the same job, or nullptr for no such texture. */
typedef struct {
  const NfhTool *normals, *occlusion, *roughness;
  const NfhTool *height; /* writes unclamped float gray */
  /* The normals have the source's convention and packing, not `convention` and `packing`. */
  bool keeps_source_encoding;
} NfhTextureSources;

struct NfhTool {
  NfhToolId id;
  const char *name;
  NfhOutputType output_type;
  const NfhSettingId *settings; /* those it reads, terminated by NFH_SETTING_END */
  NfhTextureSources textures;
  bool is_global; /* `prepare` computes the whole result and keeps it in memory */
  /* Optional. Validates the inputs, resolves each "auto" setting and fills plan->analysis, from a
   * bounded sample of the pixels. It leaves plan->state null. */
  NfhStatus (*analyze)(NfhPlan *plan, const NfhExecutor *executor);
  /* Optional. Sets the halo and block size, and computes plan->state. */
  NfhStatus (*prepare)(NfhPlan *plan, const NfhExecutor *executor);
  /* Writes one block of the target. Returns false if an allocation fails. */
  bool (*render)(const NfhPlan *plan, const NfhImage *target, NfhRect block);
  /* Frees plan->state, if the tool sets it. */
  void (*release)(void *state);
  /* For a tool that is a source of `height`: the pixels of relief between its values 0 and 1. */
  double (*get_height_range)(const NfhPlan *plan);
};

typedef struct {
  const NfhTool *tool;
  NfhSettings settings;
  const NfhImage *source; /* must outlive the plan */
  /* The detail that combine blends onto the source, in any size and format; must outlive the plan.
   * Its size does not change the result, so a preview may reduce it by any factor, or not at all.
   */
  const NfhImage *detail;
  /* The shots of normal from photos, of which the first is `source`; must outlive the plan. */
  const NfhImage *const *shots;
  int shot_count;
  /* Optional. Normal from height also writes its processed heights here, as unclamped float gray.
   */
  const NfhImage *height_target;
  /* 1, or less for a preview whose source has been reduced by this factor. */
  double scale;
  NfhIsa isa;
  /* Makes normal from height fail with NFH_SOURCE_IS_A_NORMAL_MAP if that is certain. Off in the
   * operation, which must render whatever an XCF file stores. */
  bool reject_normal_map;
} NfhJob;

/* Results for the host to show or return. Zero where a tool computes none. */
typedef struct {
  NfhConventionEstimate source, detail;
  /* Of height from normal: the `strength` that reproduces the map, in pixels at full scale. */
  double strength;
  bool has_transparency; /* of detect transparency */
} NfhAnalysis;

struct NfhPlan {
  /* Lengths in its settings are in the source's pixels, and "auto" is resolved. */
  NfhJob job;
  int halo; /* the radius of the source pixels that affect an output pixel */
  /* By axis: the last line duplicates the first, and is left out of the period. */
  bool repeats_first_line[2];
  int block_width, block_height;
  NfhAnalysis analysis;
  void *state;
};

bool nfh_tool_has_setting(const NfhTool *tool, NfhSettingId id);

/* A job at full scale with default settings, on the best instruction set. */
NfhJob nfh_job_make_default(const NfhTool *tool, const NfhImage *source);

/* `executor` may be nullptr, here and below. Clear the plan even after a failure. */
[[nodiscard]] NfhStatus nfh_plan_init(NfhPlan *plan, const NfhJob *job,
                                      const NfhExecutor *executor);
void nfh_plan_clear(NfhPlan *plan);

/* The first half of nfh_plan_init(): sets plan->job and plan->analysis. The plan cannot render, and
 * needs no clearing. */
[[nodiscard]] NfhStatus nfh_plan_analyze(NfhPlan *plan, const NfhJob *job,
                                         const NfhExecutor *executor);

/* Writes `area` of the target, which has the source's size and shares no memory with it.
 * The pixels do not depend on how the image is divided into areas. */
[[nodiscard]] NfhStatus nfh_plan_render(const NfhPlan *plan, const NfhImage *target, NfhRect area,
                                        const NfhExecutor *executor);
