#include "preview/pyramid.h"

#include "base/blocks.h"

#include <stdlib.h>
#include <string.h>

/* The edge length of the part of the finer image that one task reads. */
constexpr int SOURCE_BLOCK_SIZE = 256;

/* Means of 8-bit samples have more precision, which gradients need. */
static NfhPixelFormat get_level_format(NfhPixelFormat format)
{
  return (NfhPixelFormat){format.sample_type <= NFH_SAMPLE_U16 ? NFH_SAMPLE_U16 : NFH_SAMPLE_FLOAT,
                          format.channel_count};
}

static size_t get_level_bytes(const NfhImage *image, int level)
{
  return (size_t)nfh_get_mip_size(image->width, level) * nfh_get_mip_size(image->height, level) *
         nfh_format_get_pixel_size(get_level_format(image->format));
}

NfhPyramid nfh_pyramid_make(const NfhImage *image, NfhPyramidFilter filter, size_t max_level_bytes,
                            NfhIsa isa)
{
  NfhPyramid pyramid = {.image = image, .filter = filter, .isa = isa, .first_level = 1};
  while (pyramid.last_level < NFH_MAX_MIP_LEVELS - 1 &&
         nfh_get_mip_size(nfh_max(image->width, image->height), pyramid.last_level) > 1)
    pyramid.last_level++;
  while (pyramid.first_level < pyramid.last_level &&
         get_level_bytes(image, pyramid.first_level) > max_level_bytes)
    pyramid.first_level++;
  return pyramid;
}

static void clear_level(NfhPyramidLevel *level)
{
  free(level->image.view.pixels);
  free(level->completed_blocks);
  *level = (NfhPyramidLevel){};
}

void nfh_pyramid_clear(NfhPyramid *pyramid)
{
  for (int level = 0; level < NFH_MAX_MIP_LEVELS; level++)
    clear_level(&pyramid->levels[level]);
}

int nfh_pyramid_find_level(const NfhPyramid *pyramid, int level)
{
  return level <= 0 ? 0 : nfh_min(nfh_max(level, pyramid->first_level), pyramid->last_level);
}

typedef struct {
  const NfhPyramid *pyramid;
  const NfhImage *source;
  NfhPyramidLevel *level;
  int shift;                    /* log2 of the downsampling factor */
  int block_size, column_count; /* of the grid of blocks */
} DownsampleContext;

static bool decimate_block(const DownsampleContext *context, NfhRect block)
{
  const NfhImage *source = context->source, *target = &context->level->image.image;
  const int shift = context->shift;
  const NfhRect area = {block.x << shift, block.y << shift, ((block.width - 1) << shift) + 1,
                        ((block.height - 1) << shift) + 1};
  NfhMemoryImage copy;
  if (!nfh_image_copy(source, area, &copy))
    return false;

  const ptrdiff_t pixel_size = nfh_format_get_pixel_size(source->format);
  uint8_t *pixels = copy.view.pixels;
  for (ptrdiff_t y = 0; y < block.height; y++)
    for (ptrdiff_t x = 0; x < block.width; x++)
      memmove(pixels + (y * block.width + x) * pixel_size,
              pixels + ((y * area.width + x) << shift) * pixel_size, pixel_size);
  copy =
      nfh_memory_image_make_partial(source->format, target->width, target->height, block, pixels);
  const bool ok = nfh_downsample_kernels(context->pyramid->isa)
                      ->downsample(&copy.image, 0, NFH_SOURCE_ALPHA_IGNORE, target, block);
  free(pixels);
  return ok;
}

static bool downsample_block(NfhRect block, void *data)
{
  const DownsampleContext *context = data;
  const NfhPyramid *pyramid = context->pyramid;
  const NfhSourceAlpha alpha =
      pyramid->filter == NFH_PYRAMID_BOX ? NFH_SOURCE_ALPHA_COVERAGE : NFH_SOURCE_ALPHA_IGNORE;
  bool *is_complete =
      &context->level->completed_blocks[block.y / context->block_size * context->column_count +
                                        block.x / context->block_size];
  if (!*is_complete)
    *is_complete = pyramid->filter == NFH_PYRAMID_NEAREST
                       ? decimate_block(context, block)
                       : nfh_downsample_kernels(pyramid->isa)
                             ->downsample(context->source, context->shift, alpha,
                                          &context->level->image.image, block);
  return *is_complete;
}

static NfhStatus compute_level(NfhPyramid *pyramid, int index, const NfhImage *source,
                               const NfhExecutor *executor)
{
  const NfhImage *image = pyramid->image;
  NfhPyramidLevel *level = &pyramid->levels[index];
  const int width = nfh_get_mip_size(image->width, index);
  const int height = nfh_get_mip_size(image->height, index);
  const int shift = index == pyramid->first_level ? index : 1;
  const int block_size = nfh_max(SOURCE_BLOCK_SIZE >> shift, 1);
  DownsampleContext context = {pyramid, source,     level,
                               shift,   block_size, (width + block_size - 1) / block_size};

  if (!level->completed_blocks) {
    level->image = nfh_memory_image_make(get_level_format(image->format), width, height,
                                         malloc(get_level_bytes(image, index)));
    level->completed_blocks =
        calloc((size_t)context.column_count * (height / block_size + 1), sizeof(bool));
    if (!level->completed_blocks || !level->image.view.pixels) {
      clear_level(level);
      return NFH_OUT_OF_MEMORY;
    }
  }

  const NfhStatus status = nfh_blocks_run(executor, level->image.view.rect, block_size, block_size,
                                          downsample_block, &context);
  level->is_complete = status == NFH_OK;
  return status;
}

NfhStatus nfh_pyramid_get_level(NfhPyramid *pyramid, int level, const NfhExecutor *executor,
                                const NfhImage **image)
{
  NfhStatus status = NFH_OK;
  *image = pyramid->image;
  for (int index = pyramid->first_level; index <= level && status == NFH_OK; index++) {
    if (!pyramid->levels[index].is_complete)
      status = compute_level(pyramid, index, *image, executor);
    *image = &pyramid->levels[index].image.image;
  }
  return status;
}
