#include "base/blocks.h"
#include "base/vec3.h"
#include "normals/photometric/align.h"
#include "normals/write-planes.h"
#include "raster/channels.h"
#include "tools/registry.h"

#include <math.h>
#include <stdlib.h>

static const NfhSettingId setting_ids[] = {
    NFH_SETTING_FIRST_LIGHT_AZIMUTH,
    NFH_SETTING_LIGHT_ORDER,
    NFH_SETTING_LIGHT_ELEVATION,
    NFH_SETTING_ALIGN,
    NFH_SETTING_SLOPE_SCALE,
    NFH_SETTING_CONVENTION,
    NFH_SETTING_FLIP_X,
    NFH_SETTING_PACKING,
    NFH_SETTING_EDGES,
    NFH_SETTING_END,
};

double nfh_get_light_azimuth(const NfhSettings *settings, int shot_index, int shot_count)
{
  const int sign = settings->light_order == NFH_LIGHT_ORDER_CLOCKWISE ? -1 : 1;
  return fmod(720 + settings->first_light_azimuth + sign * 360.0 * shot_index / shot_count, 360);
}

static NfhStatus analyze_shots(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhJob *job = &plan->job;
  if (!job->shots || job->shot_count < NFH_MIN_SHOT_COUNT || job->shot_count > NFH_MAX_SHOT_COUNT)
    return NFH_INVALID_SHOT_COUNT;
  for (int i = 0; i < job->shot_count; i++)
    if (job->shots[i]->width != job->source->width || job->shots[i]->height != job->source->height)
      return NFH_SHOT_SIZE_MISMATCH;
  /* Photos do not tile unless the user says so. */
  if (job->settings.edges == NFH_EDGES_AUTO)
    plan->job.settings.edges = NFH_EDGES_CLAMP;
  return NFH_OK;
}

static bool compute_gains(NfhRect task, void *shots)
{
  return nfh_shot_compute_gains((NfhShot *)shots + task.x);
}

static NfhStatus prepare_shots(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhJob *job = &plan->job;
  plan->halo = nfh_max(job->source->width, job->source->height);
  plan->block_width = NFH_NORMALS_BLOCK_WIDTH;
  NfhShot *shots = plan->state = calloc(NFH_MAX_SHOT_COUNT, sizeof *shots);
  if (!shots)
    return NFH_OUT_OF_MEMORY;
  for (int i = 0; i < job->shot_count; i++)
    shots[i] = (NfhShot){.image = job->shots[i], .edges = job->settings.edges, .isa = job->isa};

  const NfhStatus status =
      nfh_blocks_run(executor, (NfhRect){0, 0, job->shot_count, 1}, 1, 1, compute_gains, shots);
  return status == NFH_OK && job->settings.align ? nfh_align_shots(shots, job->shot_count, executor)
                                                 : status;
}

static bool read_aligned_luminance(const NfhShot *shot, NfhRect rect, NfhPlane *luminance)
{
  if (shot->shift[0] == 0 && shot->shift[1] == 0)
    return nfh_shot_read_luminance(shot, 0, rect, luminance);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane unaligned = {};
  return nfh_shot_read_luminance(shot, 0, nfh_get_shift_region(rect, shot->shift), &unaligned) &&
         nfh_plane_allocate(luminance, rect) &&
         nfh_shift_plane(&unaligned, shot->shift, NFH_CUBIC_CATMULL_ROM, shot->isa, luminance);
}

/* For evenly spaced lights the least-squares solution is a weighted sum of the shots. */
static bool accumulate_shot(const NfhPlan *plan, int index, const NfhNormalPlanes *sums)
{
  const NfhJob *job = &plan->job;
  const NfhShot *shot = (const NfhShot *)plan->state + index;
  const double radians_per_degree = NFH_TAU / 360;
  const double azimuth =
      nfh_get_light_azimuth(&job->settings, index, job->shot_count) * radians_per_degree;
  const double tilt_weight = 2 * tan(job->settings.light_elevation * radians_per_degree);
  const float light[] = {(float)(tilt_weight * cos(azimuth) / job->shot_count),
                         (float)(tilt_weight * sin(azimuth) / job->shot_count),
                         1.0f / job->shot_count};

  const NfhRect rect = nfh_normals_get_rect(sums);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane luminance = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane gains = {};
  if (!read_aligned_luminance(shot, rect, &luminance) || !nfh_shot_expand_gains(shot, rect, &gains))
    return false;
  nfh_photometric_kernels(job->isa)->accumulate_shot(shot, &luminance, &gains, light, sums);
  return true;
}

static bool read_opacity(const NfhJob *job, const NfhPlane *opacity)
{
  const NfhHeightSource alpha = nfh_channel_source_make(job->source, NFH_SOURCE_ALPHA, job->isa);
  if (!alpha.field.fill(&alpha.field, opacity))
    return false;
  nfh_photometric_kernels(job->isa)->linearize(opacity, (float)(1 / alpha.levels.extent), false);
  return true;
}

static bool render_block(const NfhPlan *plan, const NfhImage *target, NfhRect block)
{
  const NfhJob *job = &plan->job;
  const NfhSettings *settings = &job->settings;
  [[gnu::cleanup(nfh_normals_free)]] NfhNormalPlanes normals = {};
  for (int i = 0; i < NFH_NORMAL_PLANE_COUNT; i++)
    if (!nfh_plane_allocate_filled(&normals.planes[i], block, i == NFH_OPACITY))
      return false;
  for (int i = 0; i < job->shot_count; i++)
    if (!accumulate_shot(plan, i, &normals))
      return false;
  if (nfh_format_has_alpha(job->source->format) && !read_opacity(job, &normals.planes[NFH_OPACITY]))
    return false;

  /* Less than the rounding error of any sample type. */
  normals.dead_zone = 1e-6f;
  const NfhAdjustment adjustment = {.scale = (float)settings->slope_scale,
                                    .flip_x = settings->flip_x,
                                    .flip_y = settings->convention == NFH_CONVENTION_DIRECTX,
                                    .normalize = true};
  nfh_photometric_kernels(job->isa)->limit_tilt(&normals);
  nfh_normals_kernels(job->isa)->adjust_normals(&normals, &adjustment);
  return nfh_write_normals(&normals, settings->packing, job->source, job->isa, target);
}

static void free_shots(void *state)
{
  NfhShot *shots = state;
  for (int i = 0; i < NFH_MAX_SHOT_COUNT; i++)
    nfh_plane_free(&shots[i].gains);
  free(shots);
}

const NfhTool nfh_tool_normal_from_photos = {.id = NFH_TOOL_NORMAL_FROM_PHOTOS,
                                             .name = "normal from photos",
                                             .settings = setting_ids,
                                             .textures = {.normals = &nfh_tool_normal_from_photos},
                                             .analyze = analyze_shots,
                                             .prepare = prepare_shots,
                                             .render = render_block,
                                             .release = free_shots};
