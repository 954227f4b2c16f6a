#include "height/occlusion/occlusion.h"
#include "normals/write-planes.h"
#include "plan/regions.h"
#include "raster/channels.h"
#include "raster/padding.h"
#include "tools/processed-heights.h"
#include "tools/registry.h"

#include <math.h>

/* Fine detail is the curvature of the unprocessed source at this radius, as if its strength were
 * DETAIL_STRENGTH: a speck that differs by 6% from its surroundings gives about 0.7. */
static constexpr double DETAIL_RADIUS = 3;
static constexpr double DETAIL_STRENGTH = 8;

static const NfhSettingId setting_ids[] = {
    NFH_SETTING_ROUGHNESS,        NFH_SETTING_ROUGHNESS_CAVITY, NFH_SETTING_ROUGHNESS_DETAIL,
    NFH_SETTING_RADIUS,           NFH_SETTING_STRENGTH,         NFH_SETTING_STRENGTH_UNIT,
    NFH_SETTING_SOURCE,           NFH_SETTING_INVERT,           NFH_SETTING_EDGES,
    NFH_HEIGHT_PIPELINE_SETTINGS, NFH_SETTING_PIXEL_ASPECT,     NFH_SETTING_END,
};

/* With job.detail, the source is already processed, and only these settings apply to it. */
static NfhJob make_height_job(const NfhJob *job)
{
  NfhJob height_job = *job;
  if (job->detail) {
    height_job.settings = nfh_settings_make_default();
    height_job.settings.strength = job->settings.strength;
    height_job.settings.edges = job->settings.edges;
    height_job.settings.cell_width = job->settings.cell_width;
    height_job.settings.cell_height = job->settings.cell_height;
  }
  return height_job;
}

static NfhStatus analyze_source(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhImage *source = plan->job.source, *detail = plan->job.detail;
  if (detail && (detail->width != source->width || detail->height != source->height))
    return NFH_INVALID_SIZE;
  NfhPlan height_plan = {.job = make_height_job(&plan->job)};
  const NfhStatus status = nfh_plan_resolve_edges(&height_plan);
  plan->job.settings.edges = height_plan.job.settings.edges;
  for (int axis = 0; axis < 2; axis++)
    plan->repeats_first_line[axis] = height_plan.repeats_first_line[axis];
  return status;
}

static NfhStatus prepare_blocks(NfhPlan *plan, const NfhExecutor *executor)
{
  nfh_plan_limit_radius(plan);
  nfh_plan_set_filter_halo(plan,
                           nfh_get_curvature_halo(fmax(plan->job.settings.radius, DETAIL_RADIUS)));
  return NFH_OK;
}

static bool compute_curvature(const NfhJob *job, const NfhPlane *destination)
{
  const NfhJob height_job = make_height_job(job);
  const double radius = job->settings.radius;
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane heights = {};
  float pixels_per_unit;
  return nfh_read_processed_heights(
             &height_job, nfh_rect_inflate(destination->rect, nfh_get_curvature_halo(radius)),
             &heights, &pixels_per_unit) &&
         nfh_compute_curvature(&heights, pixels_per_unit * sqrtf((float)job->settings.pixel_aspect),
                               radius, job->isa, destination);
}

static bool compute_detail(const NfhJob *job, const NfhImage *image, const NfhPlane *destination)
{
  const double radius = DETAIL_RADIUS * job->scale;
  const NfhHeightSource source = nfh_height_source_make(image, &job->settings, job->isa);
  const NfhPaddedSource padded =
      nfh_padded_source_make(&source.field, image->width, image->height, job->settings.edges);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane values = {};
  return nfh_plane_source_read(&padded.field,
                               nfh_rect_inflate(destination->rect, nfh_get_curvature_halo(radius)),
                               &values) &&
         nfh_compute_curvature(&values, (float)(DETAIL_STRENGTH / source.levels.extent), radius,
                               job->isa, destination);
}

static bool render_region(const NfhPlan *plan, const NfhJob *job, NfhRect region,
                          const NfhImage *target, NfhRect area)
{
  const NfhSubImage unprocessed =
      nfh_sub_image_make(job->detail ? job->detail : plan->job.source, region);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane values = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane detail = {};
  if (!nfh_plane_allocate(&values, area) || !nfh_plane_allocate(&detail, area) ||
      !compute_curvature(job, &values) || !compute_detail(job, &unprocessed.image, &detail))
    return false;

  const float base = (float)job->settings.roughness;
  const float cavity_weight = (float)job->settings.roughness_cavity;
  const float detail_weight = (float)job->settings.roughness_detail;
  for (ptrdiff_t y = 0; y < area.height; y++) {
    float *row = values.values + y * values.stride;
    const float *detail_row = detail.values + y * detail.stride;
    for (int x = 0; x < area.width; x++)
      row[x] = base + cavity_weight * ((fabsf(row[x]) - row[x]) / 2) +
               detail_weight * fabsf(detail_row[x]);
  }
  return nfh_write_gray(&values, (NfhValueRange){0, 1}, job->source, job->isa, target);
}

static bool render_block(const NfhPlan *plan, const NfhImage *target, NfhRect block)
{
  return nfh_plan_render_regions(plan, target, block, render_region);
}

const NfhTool nfh_tool_roughness = {.id = NFH_TOOL_ROUGHNESS,
                                    .name = "roughness",
                                    .output_type = NFH_OUTPUT_TYPE_GRAY,
                                    .settings = setting_ids,
                                    .textures = {.normals = &nfh_tool_normal_from_height,
                                                 .height = &nfh_tool_processed_height,
                                                 .occlusion = &nfh_tool_occlusion,
                                                 .roughness = &nfh_tool_roughness},
                                    .analyze = analyze_source,
                                    .prepare = prepare_blocks,
                                    .render = render_block};
