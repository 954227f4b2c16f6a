#include "plan/regions.h"

#include "raster/cells.h"
#include "raster/channels.h"
#include "raster/padding.h"
#include "raster/tileability.h"

static bool resolve_edges(NfhJob *job)
{
  const NfhImage *source = job->source;
  const NfhHeightSource heights = nfh_height_source_make(source, &job->settings, job->isa);
  return job->settings.edges != NFH_EDGES_AUTO ||
         nfh_detect_edge_mode(&heights.field, source->width, source->height, &job->settings.edges);
}

/* Both the heights and the alpha must repeat, because the last line is rendered from the first. */
static bool detect_repeated_line(const NfhJob *job, bool is_vertical, bool *repeats)
{
  const NfhImage *source = job->source;
  const NfhHeightSource channels[] = {nfh_height_source_make(source, &job->settings, job->isa),
                                      nfh_channel_source_make(source, NFH_SOURCE_ALPHA, job->isa)};
  *repeats =
      is_vertical
          ? nfh_edges_wrap_y(job->settings.edges) && nfh_can_repeat_first_line(source->height)
          : nfh_edges_wrap_x(job->settings.edges) && nfh_can_repeat_first_line(source->width);
  for (int i = 0; *repeats && i < 2; i++)
    if (!nfh_detect_repeated_line(&channels[i].field, source->width, source->height, is_vertical,
                                  repeats))
      return false;
  return true;
}

NfhStatus nfh_plan_resolve_edges(NfhPlan *plan)
{
  NfhJob *job = &plan->job;
  const int width = job->source->width, height = job->source->height;
  const NfhRect cell = nfh_get_cell_rect(&job->settings, width, height, 0, 0);
  if (cell.width < width || cell.height < height)
    return NFH_OK;
  return resolve_edges(job) && detect_repeated_line(job, false, &plan->repeats_first_line[0]) &&
                 detect_repeated_line(job, true, &plan->repeats_first_line[1])
             ? NFH_OK
             : NFH_OUT_OF_MEMORY;
}

bool nfh_plan_render_regions(const NfhPlan *plan, const NfhImage *target, NfhRect block,
                             NfhRegionTask task)
{
  const NfhSettings *settings = &plan->job.settings;
  NfhRect placement = block; /* of the region in the target */
  for (int y = block.y; y < block.y + block.height; y = placement.y + placement.height)
    for (int x = block.x; x < block.x + block.width; x = placement.x + placement.width) {
      NfhRect region = nfh_get_cell_rect(settings, target->width, target->height, x, y);
      NfhJob job = plan->job;
      job.settings.strength = nfh_settings_get_strength_in_pixels(settings, region.width);
      job.settings.strength_unit = NFH_UNIT_PIXELS;

      /* A repeated last line is the start of a second period. */
      region.width -= plan->repeats_first_line[0];
      region.height -= plan->repeats_first_line[1];
      placement = nfh_rect_translate(region, x == region.x + region.width ? region.width : 0,
                                     y == region.y + region.height ? region.height : 0);

      const NfhSubImage source = nfh_sub_image_make(job.source, region);
      const NfhSubImage destination = nfh_sub_image_make(target, placement);
      const NfhRect area =
          nfh_rect_translate(nfh_rect_intersect(block, placement), -placement.x, -placement.y);
      job.source = &source.image;
      const NfhSubImage heights =
          job.height_target ? nfh_sub_image_make(job.height_target, placement) : (NfhSubImage){};
      job.height_target = job.height_target ? &heights.image : nullptr;
      if (!resolve_edges(&job) || !task(plan, &job, region, &destination.image, area))
        return false;
    }
  return true;
}
