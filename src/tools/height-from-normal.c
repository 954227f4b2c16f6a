#include "tools/registry.h"

#include "base/blocks.h"
#include "height/integrate/deringing.h"
#include "height/integrate/hole-fill.h"
#include "height/integrate/poisson.h"
#include "normals/write-planes.h"
#include "raster/cached-source.h"
#include "tools/normal-map-input.h"

#include <math.h>
#include <stdlib.h>

static const NfhSettingId setting_ids[] = {
    NFH_SETTING_SOURCE_CONVENTION,
    NFH_SETTING_SOURCE_PACKING,
    NFH_SETTING_EDGES,
    NFH_SETTING_KERNEL,
    NFH_SETTING_SOURCE_ALPHA,
    NFH_SETTING_END,
};

/* A smaller height range, in pixels, is rounding error. */
static constexpr double MIN_HEIGHT_RANGE = 1e-5;

typedef struct {
  NfhPlane heights; /* allocated with the margins of the system */
  NfhValueRange range;
} HeightMap;

typedef struct {
  bool has_invalid_pixels; /* within the block or adjacent to it */
  float min_height, max_height;
} BlockInfo;

typedef struct {
  const NfhPlan *plan;
  const NfhPlane *heights;
  NfhPlane system;
  NfhPoissonParams params;
  const NfhPlaneSource *slopes[2];
  bool is_inpainted; /* the slopes have no invalid pixels left */
  BlockInfo *blocks;
  int column_count, block_count;
} IntegrationContext;

static BlockInfo *get_block_info(const IntegrationContext *integration, NfhRect rect)
{
  const NfhPlan *plan = integration->plan;
  return &integration->blocks[rect.y / plan->block_height * integration->column_count +
                              rect.x / plan->block_width];
}

static bool contains_nan(const NfhPlane *plane)
{
  int found = 0;
  for (int y = 0; y < plane->rect.height; y++)
    for (int x = 0; x < plane->rect.width; x++)
      found |= isnan(plane->values[y * plane->stride + x]);
  return found;
}

static bool load_block(NfhRect rect, void *context)
{
  const IntegrationContext *integration = context;
  BlockInfo *block = get_block_info(integration, rect);
  if (integration->is_inpainted && !block->has_invalid_pixels)
    return true;
  if (!nfh_load_divergence(integration->slopes, &integration->params, integration->heights->rect,
                           rect, &integration->system))
    return false;
  const NfhPlane part = nfh_plane_crop(integration->heights, rect);
  block->has_invalid_pixels = block->has_invalid_pixels || contains_nan(&part);
  return true;
}

static NfhStatus run_on_blocks(IntegrationContext *integration, NfhBlockTask task,
                               const NfhExecutor *executor)
{
  return nfh_blocks_run(executor, integration->heights->rect, integration->plan->block_width,
                        integration->plan->block_height, task, integration);
}

/* Sets the right-hand side. Blocks with invalid pixels are loaded again after inpainting. */
static NfhStatus load_divergence(IntegrationContext integration, const NfhExecutor *executor)
{
  const NfhJob *job = &integration.plan->job;
  const NfhNormalMap map = nfh_get_source_map(job);
  NfhGradientField slopes[2];
  NfhGradientInpainting inpainting;
  NfhInpaintedField inpainted[2];
  for (int axis = NFH_X; axis <= NFH_Y; axis++) {
    slopes[axis] = nfh_gradient_field_make(&map, job->settings.source_convention, axis);
    integration.slopes[axis] = &slopes[axis].field;
  }
  NfhStatus status = run_on_blocks(&integration, load_block, executor);
  for (int i = 0; i < integration.block_count; i++)
    integration.is_inpainted |= integration.blocks[i].has_invalid_pixels;
  if (status != NFH_OK || !integration.is_inpainted)
    return status;

  status = nfh_inpainting_init(&inpainting, slopes, job->settings.edges, executor);
  for (int axis = NFH_X; axis <= NFH_Y; axis++) {
    inpainted[axis] = nfh_inpainted_field_make(&slopes[axis], &inpainting);
    integration.slopes[axis] = &inpainted[axis].field;
  }
  if (status == NFH_OK)
    status = run_on_blocks(&integration, load_block, executor);
  nfh_inpainting_clear(&inpainting);
  return status;
}

/* Allocates `filtered` and sets it to `rect` of the heights without ringing. */
static bool read_filtered_heights(const NfhPlan *plan, NfhRect rect, NfhPlane *filtered)
{
  const NfhPoissonParams params = nfh_poisson_params_make(&plan->job.settings);
  NfhMemorySource memory = nfh_memory_source_make();
  memory.plane = ((const HeightMap *)plan->state)->heights;
  const NfhPaddedSource padded = nfh_poisson_pad_source(
      &params, &memory.field, memory.plane.rect.width, memory.plane.rect.height);
  const NfhRect region = nfh_rect_inflate(rect, NFH_RINGING_WINDOW);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane unfiltered = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane rows = {};
  if (!nfh_plane_allocate(filtered, rect) ||
      !nfh_plane_source_read(&padded.field, region, &unfiltered) ||
      !nfh_plane_allocate(&rows, (NfhRect){rect.x, region.y, rect.width, region.height}))
    return false;
  nfh_deringing_kernels(plan->job.isa)->filter_axis(&unfiltered, false, &rows);
  nfh_deringing_kernels(plan->job.isa)->filter_axis(&rows, true, filtered);
  return true;
}

/* Finds the range of the valid pixels. */
static bool measure_block(NfhRect rect, void *context)
{
  const IntegrationContext *integration = context;
  BlockInfo *block = get_block_info(integration, rect);
  const NfhNormalMap map = nfh_get_source_map(&integration->plan->job);
  [[gnu::cleanup(nfh_normals_free)]] NfhNormalPlanes normals = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane filtered = {};
  if (!read_filtered_heights(integration->plan, rect, &filtered) ||
      (block->has_invalid_pixels && !nfh_normals_decode_rect(&map, rect, &normals)))
    return false;
  const NfhPlane *mask = block->has_invalid_pixels ? &normals.planes[NFH_X] : &filtered;

  float min_height = INFINITY, max_height = -INFINITY;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *heights = nfh_plane_get_pointer(&filtered, rect.x, y);
    const float *mask_row = nfh_plane_get_pointer(mask, rect.x, y);
    for (int x = 0; x < rect.width; x++)
      if ((heights[x] < min_height || heights[x] > max_height) && !isnan(mask_row[x])) {
        min_height = fminf(min_height, heights[x]);
        max_height = fmaxf(max_height, heights[x]);
      }
  }
  *block = (BlockInfo){block->has_invalid_pixels, min_height, max_height};
  return true;
}

static NfhStatus integrate_gradients(NfhPlan *plan, HeightMap *height_map,
                                     const NfhExecutor *executor)
{
  const NfhRect bounds = nfh_image_get_bounds(plan->job.source);
  const NfhPoissonParams params = nfh_poisson_params_make(&plan->job.settings);
  NfhPlane system;
  if (!nfh_plane_allocate(&system, nfh_poisson_get_system_rect(&params, bounds)))
    return NFH_OUT_OF_MEMORY;
  height_map->heights = nfh_plane_crop(&system, bounds);

  const int column_count = (bounds.width - 1) / plan->block_width + 1;
  const int block_count = column_count * ((bounds.height - 1) / plan->block_height + 1);
  IntegrationContext integration = {.plan = plan,
                                    .heights = &height_map->heights,
                                    .system = system,
                                    .params = params,
                                    .blocks = calloc(block_count, sizeof(BlockInfo)),
                                    .column_count = column_count,
                                    .block_count = block_count};
  if (!integration.blocks)
    return NFH_OUT_OF_MEMORY;

  NfhStatus status = load_divergence(integration, executor);
  if (status == NFH_OK)
    status = nfh_poisson_solve(&system, &params, executor);
  if (status == NFH_OK)
    status = run_on_blocks(&integration, measure_block, executor);

  float min_height = INFINITY, max_height = -INFINITY;
  for (int i = 0; i < block_count; i++) {
    min_height = fminf(min_height, integration.blocks[i].min_height);
    max_height = fmaxf(max_height, integration.blocks[i].max_height);
  }
  free(integration.blocks);

  const bool is_flat = !(max_height - min_height > MIN_HEIGHT_RANGE);
  /* This range maps every height to middle gray. */
  height_map->range =
      is_flat ? (NfhValueRange){-1e9, 2e9} : (NfhValueRange){min_height, max_height - min_height};
  plan->analysis.strength = is_flat ? 0 : (max_height - min_height) / plan->job.scale;
  return status;
}

static NfhStatus analyze_source(NfhPlan *plan, const NfhExecutor *executor)
{
  NfhJob *job = &plan->job;
  if (!nfh_can_integrate(job->source->width, job->source->height))
    return NFH_TOO_LARGE_TO_INTEGRATE;
  const NfhStatus status = nfh_analyze_source_map(plan);
  if (status != NFH_OK || job->settings.edges != NFH_EDGES_AUTO)
    return status;
  const NfhNormalMap map = nfh_get_source_map(job);
  return nfh_detect_normal_map_edges(&map, &job->settings.edges) ? NFH_OK : NFH_OUT_OF_MEMORY;
}

static NfhStatus prepare_heights(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhRect bounds = nfh_image_get_bounds(plan->job.source);
  plan->halo = nfh_max(bounds.width, bounds.height);
  plan->block_width = 2 * NFH_NORMALS_BLOCK_WIDTH;
  HeightMap *height_map = plan->state = calloc(1, sizeof *height_map);
  return height_map ? integrate_gradients(plan, height_map, executor) : NFH_OUT_OF_MEMORY;
}

static bool render_block(const NfhPlan *plan, const NfhImage *target, NfhRect block)
{
  const NfhJob *job = &plan->job;
  const HeightMap *height_map = plan->state;
  const bool keeps_alpha = job->settings.source_packing != NFH_SOURCE_PACKING_DXT5NM;
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane filtered = {};
  return read_filtered_heights(plan, block, &filtered) &&
         nfh_write_gray(&filtered, height_map->range, keeps_alpha ? job->source : nullptr, job->isa,
                        target);
}

static void free_height_map(void *state)
{
  HeightMap *height_map = state;
  nfh_plane_free(&height_map->heights);
  free(height_map);
}

static double get_height_range(const NfhPlan *plan)
{
  return plan->analysis.strength * plan->job.scale;
}

const NfhTool nfh_tool_height_from_normal = {.id = NFH_TOOL_HEIGHT_FROM_NORMAL,
                                             .name = "height from normal",
                                             .output_type = NFH_OUTPUT_TYPE_GRAY,
                                             .settings = setting_ids,
                                             .textures = {.normals = &nfh_tool_adjust,
                                                          .height = &nfh_tool_height_from_normal,
                                                          .keeps_source_encoding = true},
                                             .is_global = true,
                                             .analyze = analyze_source,
                                             .prepare = prepare_heights,
                                             .render = render_block,
                                             .get_height_range = get_height_range,
                                             .release = free_height_map};
