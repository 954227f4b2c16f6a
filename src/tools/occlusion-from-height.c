#include "height/occlusion/occlusion.h"

#include "normals/write-planes.h"
#include "plan/regions.h"
#include "tools/processed-heights.h"
#include "tools/registry.h"

#include <math.h>
#include <stdlib.h>

const NfhSettingId nfh_occlusion_setting_ids[] = {
    NFH_SETTING_MAP,           NFH_SETTING_STRENGTH,
    NFH_SETTING_STRENGTH_UNIT, NFH_SETTING_RADIUS,
    NFH_SETTING_SOURCE,        NFH_SETTING_INVERT,
    NFH_SETTING_EDGES,         NFH_HEIGHT_PIPELINE_SETTINGS,
    NFH_SETTING_INTENSITY,     NFH_SETTING_PIXEL_ASPECT,
    NFH_SETTING_END,
};

typedef struct {
  NfhRays rays;
  int halo; /* in the processed heights */
} State;

static NfhStatus prepare_rays(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhSettings *settings = &plan->job.settings;
  State *state = plan->state = calloc(1, sizeof *state);
  if (!state)
    return NFH_OUT_OF_MEMORY;
  nfh_plan_limit_radius(plan);
  nfh_rays_init(&state->rays, settings->radius, settings->pixel_aspect);
  state->halo = settings->map == NFH_MAP_AMBIENT_OCCLUSION
                    ? state->rays.halo
                    : nfh_get_curvature_halo(settings->radius);
  nfh_plan_set_filter_halo(plan, state->halo);
  return NFH_OK;
}

/* Replaces occlusion or curvature by gray values, which the writer clamps. */
static void apply_intensity(const NfhSettings *settings, const NfhPlane *values)
{
  const float offset = settings->map == NFH_MAP_CURVATURE ? 0.5f : 1;
  const float gain =
      (float)settings->intensity * (settings->map == NFH_MAP_AMBIENT_OCCLUSION ? -1 : offset);
  for (int y = 0; y < values->rect.height; y++) {
    float *row = values->values + y * values->stride;
    for (int x = 0; x < values->rect.width; x++)
      row[x] = offset + gain * row[x];
  }
}

static bool render_region(const NfhPlan *plan, const NfhJob *job, NfhRect region,
                          const NfhImage *target, NfhRect area)
{
  const State *state = plan->state;
  const NfhSettings *settings = &job->settings;
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane heights = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane values = {};
  float pixels_per_unit;
  /* Curvature is isotropic, so it takes the geometric mean of the two axes' scales. */
  if (!nfh_read_processed_heights(job, nfh_rect_inflate(area, state->halo), &heights,
                                  &pixels_per_unit) ||
      !nfh_plane_allocate(&values, area) ||
      !(settings->map == NFH_MAP_AMBIENT_OCCLUSION
            ? nfh_compute_occlusion(&heights, pixels_per_unit, &state->rays, job->isa, &values)
            : nfh_compute_curvature(&heights,
                                    pixels_per_unit * sqrtf((float)settings->pixel_aspect),
                                    settings->radius, job->isa, &values)))
    return false;
  apply_intensity(settings, &values);
  return nfh_write_gray(&values, (NfhValueRange){0, 1}, job->source, job->isa, target);
}

static bool render_block(const NfhPlan *plan, const NfhImage *target, NfhRect block)
{
  return nfh_plan_render_regions(plan, target, block, render_region);
}

static NfhStatus analyze_source(NfhPlan *plan, const NfhExecutor *executor)
{
  return nfh_tool_normal_from_height.analyze(plan, executor);
}

const NfhTool nfh_tool_occlusion_from_height = {
    .id = NFH_TOOL_OCCLUSION,
    .name = "occlusion from height",
    .output_type = NFH_OUTPUT_TYPE_GRAY,
    .settings = nfh_occlusion_setting_ids,
    .textures = {.normals = &nfh_tool_normal_from_height,
                 .height = &nfh_tool_processed_height,
                 .occlusion = &nfh_tool_occlusion_from_height},
    .analyze = analyze_source,
    .prepare = prepare_rays,
    .render = render_block,
    .release = free};
