/* The choice between the two sources of occlusion, and the maps of a normal map's recovered height.
 * They are apart from occlusion-from-height.c so that the GEGL module does not link FFTW. */
#include "tools/processed-heights.h"
#include "tools/registry.h"

#include <math.h>
#include <stdlib.h>

static NfhStatus select_tool(NfhPlan *plan, const NfhExecutor *executor)
{
  NfhJob *job = &plan->job;
  job->tool = &nfh_tool_occlusion_from_height;
  job->reject_normal_map = true;
  const NfhStatus status = job->tool->analyze(plan, executor);
#ifdef NFH_HAS_FFT
  if (status == NFH_SOURCE_IS_A_NORMAL_MAP) {
    job->tool = &nfh_tool_occlusion_from_normal;
    return job->tool->analyze(plan, executor);
  }
#endif
  return status;
}

const NfhTool nfh_tool_occlusion = {.id = NFH_TOOL_OCCLUSION,
                                    .name = "occlusion",
                                    .output_type = NFH_OUTPUT_TYPE_GRAY,
                                    .settings = nfh_occlusion_setting_ids,
                                    .textures = {.normals = &nfh_tool_normal_from_height,
                                                 .height = &nfh_tool_processed_height,
                                                 .occlusion = &nfh_tool_occlusion},
                                    .analyze = select_tool};

#ifdef NFH_HAS_FFT
static const NfhSettingId setting_ids[] = {
    NFH_SETTING_MAP,
    NFH_SETTING_RADIUS,
    NFH_SETTING_INTENSITY,
    NFH_SETTING_INVERT,
    NFH_SETTING_EDGES,
    NFH_SETTING_SOURCE_CONVENTION,
    NFH_SETTING_SOURCE_PACKING,
    NFH_SETTING_SOURCE_ALPHA,
    NFH_SETTING_END,
};

static const NfhSettingId roughness_setting_ids[] = {
    NFH_SETTING_ROUGHNESS,
    NFH_SETTING_ROUGHNESS_CAVITY,
    NFH_SETTING_ROUGHNESS_DETAIL,
    NFH_SETTING_RADIUS,
    NFH_SETTING_EDGES,
    NFH_SETTING_SOURCE_CONVENTION,
    NFH_SETTING_SOURCE_PACKING,
    NFH_SETTING_SOURCE_ALPHA,
    NFH_SETTING_END,
};

typedef struct {
  NfhMemoryImage heights; /* float gray, with the source's alpha */
  NfhPlan map_plan;       /* occlusion or roughness of `heights` */
} State;

static NfhStatus analyze_source(NfhPlan *plan, const NfhExecutor *executor)
{
  return nfh_tool_height_from_normal.analyze(plan, executor);
}

static NfhStatus recover_heights(NfhPlan *plan, NfhMemoryImage *heights,
                                 const NfhExecutor *executor)
{
  const NfhImage *source = plan->job.source;
  const NfhPixelFormat format = {NFH_SAMPLE_FLOAT, 1 + nfh_format_has_alpha(source->format)};
  *heights = nfh_memory_image_make(
      format, source->width, source->height,
      calloc((size_t)source->width * source->height, nfh_format_get_pixel_size(format)));
  if (!heights->view.pixels)
    return NFH_OUT_OF_MEMORY;

  NfhJob job = plan->job;
  job.tool = &nfh_tool_height_from_normal;
  job.scale = 1;
  job.settings = nfh_settings_make_default();
  job.settings.edges = plan->job.settings.edges;
  job.settings.source_convention = plan->job.settings.source_convention;
  job.settings.source_packing = plan->job.settings.source_packing;
  job.settings.source_alpha = plan->job.settings.source_alpha;
  [[gnu::cleanup(nfh_plan_clear)]] NfhPlan height_plan = {};
  const NfhStatus status = nfh_plan_init(&height_plan, &job, executor);
  plan->analysis.strength = height_plan.analysis.strength / plan->job.scale;
  return status == NFH_OK
             ? nfh_plan_render(&height_plan, &heights->image, heights->view.rect, executor)
             : status;
}

static NfhStatus prepare_heights(NfhPlan *plan, const NfhExecutor *executor)
{
  State *state = plan->state = calloc(1, sizeof *state);
  NfhStatus status = state ? recover_heights(plan, &state->heights, executor) : NFH_OUT_OF_MEMORY;
  if (status != NFH_OK)
    return status;

  /* The lengths are already scaled, so this job is at scale 1. */
  const NfhSettings *settings = &plan->job.settings;
  const bool is_roughness = plan->job.tool->id == NFH_TOOL_ROUGHNESS;
  NfhJob job = nfh_job_make_default(
      is_roughness ? &nfh_tool_roughness : &nfh_tool_occlusion_from_height, &state->heights.image);
  job.isa = plan->job.isa;
  job.settings.strength =
      fmin(plan->analysis.strength * plan->job.scale, nfh_get_setting(NFH_SETTING_STRENGTH)->max);
  job.settings.radius = fmax(settings->radius, nfh_get_setting(NFH_SETTING_RADIUS)->min);
  job.settings.map = settings->map;
  job.settings.intensity = settings->intensity;
  job.settings.roughness = settings->roughness;
  job.settings.roughness_cavity = settings->roughness_cavity;
  job.settings.roughness_detail = settings->roughness_detail;
  job.settings.invert = settings->invert;
  job.settings.edges = settings->edges;
  job.settings.source_alpha = settings->source_alpha;
  status = nfh_plan_init(&state->map_plan, &job, executor);
  plan->halo = nfh_max(job.source->width, job.source->height);
  plan->block_width = state->map_plan.block_width;
  plan->block_height = state->map_plan.block_height;
  return status;
}

static bool render_block(const NfhPlan *plan, const NfhImage *target, NfhRect block)
{
  const State *state = plan->state;
  return state->map_plan.job.tool->render(&state->map_plan, target, block);
}

static void free_state(void *pointer)
{
  State *state = pointer;
  nfh_plan_clear(&state->map_plan);
  free(state->heights.view.pixels);
  free(state);
}

const NfhTool nfh_tool_occlusion_from_normal = {
    .id = NFH_TOOL_OCCLUSION,
    .name = "occlusion from normal",
    .output_type = NFH_OUTPUT_TYPE_GRAY,
    .settings = setting_ids,
    .textures = {.normals = &nfh_tool_adjust,
                 .height = &nfh_tool_height_from_normal,
                 .occlusion = &nfh_tool_occlusion_from_normal,
                 .keeps_source_encoding = true},
    .is_global = true,
    .analyze = analyze_source,
    .prepare = prepare_heights,
    .render = render_block,
    .release = free_state};

const NfhTool nfh_tool_roughness_from_normal = {
    .id = NFH_TOOL_ROUGHNESS,
    .name = "roughness from normal",
    .output_type = NFH_OUTPUT_TYPE_GRAY,
    .settings = roughness_setting_ids,
    .textures = {.normals = &nfh_tool_adjust,
                 .height = &nfh_tool_height_from_normal,
                 .occlusion = &nfh_tool_occlusion_from_normal,
                 .roughness = &nfh_tool_roughness_from_normal},
    .is_global = true,
    .analyze = analyze_source,
    .prepare = prepare_heights,
    .render = render_block,
    .release = free_state};
#endif
