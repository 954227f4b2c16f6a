#include "tools/processed-heights.h"

#include "base/blocks.h"
#include "height/pipeline.h"
#include "raster/cells.h"

#include <math.h>

void nfh_plan_limit_radius(NfhPlan *plan)
{
  NfhSettings *settings = &plan->job.settings;
  const int width = plan->job.source->width, height = plan->job.source->height;
  const NfhRect cell = nfh_get_cell_rect(settings, width, height, 0, 0);
  if (cell.width < width || cell.height < height)
    settings->radius = fmin(settings->radius, hypot(cell.width, cell.height));
}

void nfh_plan_set_filter_halo(NfhPlan *plan, int halo)
{
  const NfhSettings *settings = &plan->job.settings;
  const NfhRect preferred = nfh_height_pipeline_get_block_size(settings, plan->job.source);
  plan->halo = halo + nfh_height_pipeline_get_halo(settings);
  /* Blocks grow with the halo, so that it stays a bounded fraction of the work. */
  while (plan->block_width < nfh_min(nfh_max(2 * halo, preferred.width), 1024))
    plan->block_width *= 2;
  while (plan->block_height < nfh_min(nfh_max(4 * halo, preferred.height), plan->block_width))
    plan->block_height *= 2;
}

/* Defined within the image. */
typedef struct {
  NfhPlaneSource field;
  const NfhJob *job;
  float *pixels_per_unit;
} ProcessedSource;

static bool fill_processed(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const ProcessedSource *processed = (const ProcessedSource *)field;
  const NfhJob *job = processed->job;
  const NfhHeightSource source = nfh_height_source_make(job->source, &job->settings, job->isa);
  NfhHeightPipeline pipeline;
  bool ok = nfh_height_pipeline_init(&pipeline, &job->settings, job->scale, &source,
                                     job->settings.edges, destination->rect);
  for (NfhRect tile = {}; ok && nfh_get_next_tile(destination->rect, 768, 128, &tile);) {
    const NfhPlane part = nfh_plane_crop(destination, tile);
    ok = pipeline.field->fill(pipeline.field, &part);
  }
  *processed->pixels_per_unit = (float)pipeline.pixels_per_unit;
  nfh_height_pipeline_clear(&pipeline);
  return ok;
}

bool nfh_read_processed_heights(const NfhJob *job, NfhRect rect, NfhPlane *heights,
                                float *pixels_per_unit)
{
  const ProcessedSource processed = {{fill_processed}, job, pixels_per_unit};
  const NfhPaddedSource padded = nfh_padded_source_make(&processed.field, job->source->width,
                                                        job->source->height, job->settings.edges);
  return nfh_plane_source_read(&padded.field, rect, heights);
}
