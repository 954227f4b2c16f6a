#include "tools/normal-from-height.h"

#include "base/blocks.h"
#include "height/pipeline.h"
#include "normals/gradient.h"
#include "plan/regions.h"
#include "raster/cells.h"
#include "raster/tileability.h"

/* A block is written in tiles of this size, whose planes stay in the second-level cache. */
static constexpr int TILE_WIDTH = 512;
static constexpr int TILE_HEIGHT = 128;

static const NfhSettingId setting_ids[] = {
    NFH_SETTING_STRENGTH,      NFH_SETTING_STRENGTH_UNIT,   NFH_SETTING_SOURCE,
    NFH_SETTING_INVERT,        NFH_SETTING_KERNEL,          NFH_SETTING_CONVENTION,
    NFH_SETTING_FLIP_X,        NFH_SETTING_EDGES,           NFH_SETTING_PACKING,
    NFH_SETTING_ALPHA,         NFH_SETTING_DEBAND,          NFH_SETTING_SMOOTH,
    NFH_SETTING_DETAIL_FINE,   NFH_SETTING_DETAIL_MEDIUM,   NFH_SETTING_DETAIL_LARGE,
    NFH_SETTING_DETAIL_SIZE,   NFH_SETTING_BEVEL,           NFH_SETTING_BEVEL_HEIGHT,
    NFH_SETTING_BEVEL_PROFILE, NFH_SETTING_CELL_WIDTH,      NFH_SETTING_CELL_HEIGHT,
    NFH_SETTING_WEIGHT_RED,    NFH_SETTING_WEIGHT_GREEN,    NFH_SETTING_WEIGHT_BLUE,
    NFH_SETTING_WEIGHT_OFFSET, NFH_SETTING_SOURCE_ALPHA,    NFH_SETTING_DENOISE,
    NFH_SETTING_BEVEL_OUTLINE, NFH_SETTING_BEVEL_THRESHOLD, NFH_SETTING_PIXEL_ASPECT,
    NFH_SETTING_END,
};

static int compute_halo(const NfhSettings *settings)
{
  return 1 + nfh_height_pipeline_get_halo(settings);
}

static NfhStatus analyze_source(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhJob *job = &plan->job;
  bool is_normal_map = false;
  if (job->reject_normal_map &&
      !nfh_is_certain_normal_map(job->source, &job->settings, job->isa, &is_normal_map))
    return NFH_OUT_OF_MEMORY;
  return is_normal_map ? NFH_SOURCE_IS_A_NORMAL_MAP : nfh_plan_resolve_edges(plan);
}

static int grow_block_size(int size, int preferred_size, int cell_size)
{
  while (size < preferred_size && size < cell_size)
    size *= 2;
  return size;
}

static NfhStatus prepare_blocks(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhSettings *settings = &plan->job.settings;
  const NfhImage *source = plan->job.source;
  const NfhRect cell = nfh_get_cell_rect(settings, source->width, source->height, 0, 0);
  const NfhRect preferred = nfh_height_pipeline_get_block_size(settings, source);
  plan->halo = compute_halo(settings);
  plan->block_width = grow_block_size(plan->block_width, preferred.width, cell.width);
  plan->block_height = grow_block_size(plan->block_height, preferred.height, cell.height);
  return NFH_OK;
}

static bool write_normal_tile(const NfhJob *job, const NfhHeightPipeline *pipeline,
                              const NfhPlane *heights, bool has_transparency,
                              const NfhImage *target, NfhRect tile)
{
  const NfhSettings *settings = &job->settings;
  const NfhNormalWriteParams params = {.settings = settings,
                                       .format = target->format,
                                       .heights = heights,
                                       .pixels_per_unit = pipeline->pixels_per_unit,
                                       .alpha =
                                           settings->alpha == NFH_ALPHA_HEIGHT ? heights : nullptr,
                                       .alpha_range = pipeline->levels};
  const bool keeps_alpha = has_transparency && settings->alpha == NFH_ALPHA_KEEP &&
                           settings->packing != NFH_PACKING_DXT5NM &&
                           nfh_format_has_alpha(target->format);
  return nfh_write_normals_from_heights(&params, job->isa, keeps_alpha ? job->source : nullptr,
                                        target, tile);
}

typedef struct {
  const NfhPlane *heights;
  NfhValueRange range;
  const NfhPlane *alphas; /* nullptr if the target has no alpha */
  double max_alpha;
} HeightWriteContext;

static void write_height_view(const NfhImageView *view, void *context)
{
  const HeightWriteContext *write = context;
  const NfhRect rect = view->rect;
  const double min = write->range.min,
               scale = write->range.extent > 0 ? 1 / write->range.extent : 0;
  for (int y = 0; y < rect.height; y++) {
    const float *heights = nfh_plane_get_pointer(write->heights, rect.x, rect.y + y);
    float *row = (float *)(view->pixels + y * view->stride);
    if (!write->alphas) {
      for (int x = 0; x < rect.width; x++)
        row[x] = (float)((heights[x] - min) * scale);
      continue;
    }
    const float *alphas = nfh_plane_get_pointer(write->alphas, rect.x, rect.y + y);
    for (int x = 0; x < rect.width; x++) {
      *row++ = (float)((heights[x] - min) * scale);
      *row++ = (float)(alphas[x] / write->max_alpha);
    }
  }
}

static bool write_height_tile(const NfhJob *job, const NfhHeightPipeline *pipeline,
                              const NfhPlane *heights, const NfhImage *target, NfhRect tile)
{
  const NfhHeightSource alpha = nfh_channel_source_make(job->source, NFH_SOURCE_ALPHA, job->isa);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane alphas = {};
  HeightWriteContext context = {heights, pipeline->levels,
                                nfh_format_has_alpha(target->format) ? &alphas : nullptr,
                                alpha.levels.extent};
  if (context.alphas && !nfh_plane_source_read(&alpha.field, tile, &alphas))
    return false;
  target->visit(target, NFH_WRITE, tile, write_height_view, &context);
  return true;
}

static bool render_region(const NfhPlan *plan, const NfhJob *job, NfhRect region,
                          const NfhImage *target, NfhRect area)
{
  bool has_transparency = false;
  NfhHeightSource source = nfh_height_source_make(job->source, &job->settings, job->isa);
  source.has_transparency = &has_transparency;

  NfhHeightPipeline pipeline;
  bool ok = nfh_height_pipeline_init(&pipeline, &job->settings, job->scale, &source,
                                     job->settings.edges, nfh_rect_inflate(area, 1));
  for (NfhRect tile = {}; ok && nfh_get_next_tile(area, TILE_WIDTH, TILE_HEIGHT, &tile);) {
    /* The extra columns align the tile's first pixel, and so the vectors of the source's tiles. */
    [[gnu::cleanup(nfh_plane_free)]] NfhPlane storage = {};
    ok = nfh_plane_allocate(&storage,
                            (NfhRect){tile.x - NFH_PLANE_ROW_PADDING, tile.y - 1,
                                      tile.width + NFH_PLANE_ROW_PADDING + 1, tile.height + 2});
    if (!ok)
      break;
    const NfhPlane heights = nfh_plane_crop(&storage, nfh_rect_inflate(tile, 1));
    ok = pipeline.field->fill(pipeline.field, &heights) &&
         (job->tool->id == NFH_TOOL_PROCESSED_HEIGHT
              ? write_height_tile(job, &pipeline, &heights, target, tile)
              : write_normal_tile(job, &pipeline, &heights, has_transparency, target, tile)) &&
         (!job->height_target ||
          write_height_tile(job, &pipeline, &heights, job->height_target, tile));
  }
  nfh_height_pipeline_clear(&pipeline);
  return ok;
}

static bool render_block(const NfhPlan *plan, const NfhImage *target, NfhRect block)
{
  return nfh_plan_render_regions(plan, target, block, render_region);
}

static double get_height_range(const NfhPlan *plan)
{
  return nfh_normal_from_height_get_height_range(&plan->job.settings, plan->job.source->width);
}

const NfhTool nfh_tool_normal_from_height = {
    .id = NFH_TOOL_NORMAL_FROM_HEIGHT,
    .name = "normal from height",
    .settings = setting_ids,
    .textures = {.normals = &nfh_tool_normal_from_height, .height = &nfh_tool_processed_height},
    .analyze = analyze_source,
    .prepare = prepare_blocks,
    .render = render_block,
    .get_height_range = get_height_range};

const NfhTool nfh_tool_processed_height = {.id = NFH_TOOL_PROCESSED_HEIGHT,
                                           .name = "processed height",
                                           .output_type = NFH_OUTPUT_TYPE_GRAY,
                                           .settings = setting_ids,
                                           .analyze = analyze_source,
                                           .prepare = prepare_blocks,
                                           .render = render_block,
                                           .get_height_range = get_height_range};

double nfh_normal_from_height_get_height_range(const NfhSettings *settings, int width)
{
  return nfh_height_pipeline_get_height_range(settings,
                                              nfh_get_cell_rect(settings, width, 1, 0, 0).width);
}

typedef struct {
  int start, end;
} Span;

/* `first` and `last` are the cells that contain the two ends of the span. */
static Span compute_required_span(Span span, Span first, Span last, int halo, bool wraps)
{
  Span required = {nfh_max(span.start - halo, first.start), nfh_min(span.end + halo, last.end)};
  if (wraps && span.end + halo > first.end)
    required.start = first.start;
  if (wraps && span.start - halo < last.start)
    required.end = last.end;
  return required;
}

NfhRect nfh_normal_from_height_get_required_region(const NfhSettings *settings, int width,
                                                   int height, NfhRect area)
{
  area = nfh_rect_intersect(area, (NfhRect){0, 0, width, height});
  if (nfh_rect_is_empty(area))
    return (NfhRect){};
  /* Whether the last line repeats the first depends on the whole border, and changes the period. */
  if ((nfh_edges_wrap_x(settings->edges) && nfh_can_repeat_first_line(width)) ||
      (nfh_edges_wrap_y(settings->edges) && nfh_can_repeat_first_line(height)))
    return (NfhRect){0, 0, width, height};

  const Span columns = {area.x, area.x + area.width};
  const Span rows = {area.y, area.y + area.height};
  const NfhRect first = nfh_get_cell_rect(settings, width, height, columns.start, rows.start);
  const NfhRect last = nfh_get_cell_rect(settings, width, height, columns.end - 1, rows.end - 1);
  const int halo = compute_halo(settings);

  const Span x = compute_required_span(columns, (Span){first.x, first.x + first.width},
                                       (Span){last.x, last.x + last.width}, halo,
                                       nfh_edges_wrap_x(settings->edges));
  const Span y = compute_required_span(rows, (Span){first.y, first.y + first.height},
                                       (Span){last.y, last.y + last.height}, halo,
                                       nfh_edges_wrap_y(settings->edges));
  return (NfhRect){x.start, y.start, x.end - x.start, y.end - y.start};
}
