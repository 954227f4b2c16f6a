#include "preview/texture-cache.h"

#include "base/blocks.h"

#include <string.h>

constexpr int BLOCK_SIZE = 256;

typedef struct {
  const NfhJob *job;
  const NfhImage *target;
} ConvertContext;

static bool convert_block(NfhRect block, void *data)
{
  const ConvertContext *context = data;
  return nfh_downsample_kernels(context->job->isa)
      ->downsample(context->job->source, 0, NFH_SOURCE_ALPHA_IGNORE, context->target, block);
}

/* Renders the part of the area that lies in the period of the source whose origin is x, y. */
static NfhStatus render_period(const NfhCachedTexture *cache, int x, int y,
                               const NfhExecutor *executor)
{
  const NfhJob *job = &cache->request.job;
  NfhMemoryImage target = nfh_texture_get_level(&cache->texture, 0);
  target.image.width = job->source->width;
  target.image.height = job->source->height;
  target.view.rect = nfh_rect_translate(cache->request.area, -x, -y);

  const NfhRect area = nfh_rect_intersect(target.view.rect, nfh_image_get_bounds(job->source));
  return job->tool ? nfh_plan_render(&cache->plan, &target.image, area, executor)
                   : nfh_blocks_run(executor, area, BLOCK_SIZE, BLOCK_SIZE, convert_block,
                                    &(ConvertContext){job, &target.image});
}

static NfhStatus render_area(const NfhCachedTexture *cache, const NfhExecutor *executor)
{
  const NfhRect area = cache->request.area;
  const int width = cache->request.job.source->width, height = cache->request.job.source->height;
  NfhStatus status = NFH_OK;
  for (int y = area.y - nfh_floor_mod(area.y, height); y < area.y + area.height; y += height)
    for (int x = area.x - nfh_floor_mod(area.x, width); x < area.x + area.width; x += width)
      if (status == NFH_OK)
        status = render_period(cache, x, y, executor);
  return status;
}

static bool are_jobs_equal(const NfhJob *a, const NfhJob *b)
{
  return a->tool == b->tool && a->source == b->source && a->detail == b->detail &&
         a->scale == b->scale && nfh_settings_are_equal(&a->settings, &b->settings);
}

static NfhStatus replace_plan(NfhCachedTexture *cache, const NfhJob *job,
                              const NfhExecutor *executor)
{
  nfh_plan_clear(&cache->plan);
  cache->request.job = *job;
  cache->request.job.shots = cache->shots;
  for (int i = 0; i < job->shot_count; i++)
    cache->shots[i] = job->shots[i];

  const NfhStatus status =
      job->tool ? nfh_plan_init(&cache->plan, &cache->request.job, executor) : NFH_OK;
  cache->has_plan = status == NFH_OK;
  cache->has_texels = false;
  return status;
}

NfhStatus nfh_cached_texture_update(NfhCachedTexture *cache, const NfhTextureRequest *request,
                                    const NfhExecutor *executor)
{
  NfhStatus status = NFH_OK;
  if (!cache->has_plan || !are_jobs_equal(&cache->request.job, &request->job))
    status = replace_plan(cache, &request->job, executor);
  if (status != NFH_OK ||
      (cache->has_texels && memcmp(&cache->request.area, &request->area, sizeof(NfhRect)) == 0))
    return status;

  const NfhTexelType type = request->slot >= NFH_TEXTURE_HEIGHT ? NFH_TEXEL_FLOAT : NFH_TEXEL_RGBA8;
  const NfhIsa isa = request->job.isa;
  cache->request.area = request->area;
  status = nfh_texture_resize(&cache->texture, type, request->area.width, request->area.height,
                              request->has_mipmaps)
               ? render_area(cache, executor)
               : NFH_OUT_OF_MEMORY;
  if (status == NFH_OK && type == NFH_TEXEL_FLOAT)
    nfh_texture_kernels(isa)->fill_invalid_texels(&cache->texture, &cache->min_value,
                                                  &cache->max_value);
  if (status == NFH_OK)
    status = nfh_texture_generate_mipmaps(&cache->texture, isa, executor);
  cache->has_texels = status == NFH_OK;
  return status;
}

void nfh_cached_texture_clear(NfhCachedTexture *cache)
{
  nfh_plan_clear(&cache->plan);
  nfh_texture_free(&cache->texture);
  *cache = (NfhCachedTexture){};
}
