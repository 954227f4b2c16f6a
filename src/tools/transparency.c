#include "tools/registry.h"

#include "base/blocks.h"
#include "raster/channels.h"

#include <stdatomic.h>
#include <string.h>

/* Compositing can leave an opaque pixel slightly below 1. */
static constexpr double MIN_OPAQUE_ALPHA = 254.5 / 255;

typedef struct {
  NfhHeightSource alphas;
  atomic_bool has_transparency;
} Search;

static bool search_block(NfhRect block, void *context)
{
  Search *search = context;
  if (search->has_transparency)
    return true;
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane alphas = {};
  if (!nfh_plane_source_read(&search->alphas.field, block, &alphas))
    return false;
  const float threshold = (float)(MIN_OPAQUE_ALPHA * search->alphas.levels.extent);
  int count = 0;
  for (int y = 0; y < block.height; y++)
    for (int x = 0; x < block.width; x++)
      count += alphas.values[y * alphas.stride + x] < threshold;
  if (count > 0)
    search->has_transparency = true;
  return true;
}

static NfhStatus search_source(NfhPlan *plan, const NfhExecutor *executor)
{
  const NfhImage *source = plan->job.source;
  Search search = {nfh_channel_source_make(source, NFH_SOURCE_ALPHA, plan->job.isa), false};
  const NfhStatus status = nfh_blocks_run(executor, nfh_image_get_bounds(source), plan->block_width,
                                          plan->block_height, search_block, &search);
  plan->analysis.has_transparency = search.has_transparency;
  return status;
}

static void clear_view(const NfhImageView *view, void *format)
{
  for (int y = 0; y < view->rect.height; y++)
    memset(view->pixels + y * view->stride, 0,
           view->rect.width * nfh_format_get_pixel_size(*(NfhPixelFormat *)format));
}

static bool clear_block(const NfhPlan *plan, const NfhImage *target, NfhRect block)
{
  NfhPixelFormat format = target->format;
  target->visit(target, NFH_WRITE, block, clear_view, &format);
  return true;
}

const NfhTool nfh_tool_detect_transparency = {.id = NFH_TOOL_DETECT_TRANSPARENCY,
                                              .name = "detect transparency",
                                              .output_type = NFH_OUTPUT_TYPE_GRAY,
                                              .settings = (const NfhSettingId[]){NFH_SETTING_END},
                                              .prepare = search_source,
                                              .render = clear_block};
