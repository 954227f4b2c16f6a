#include "normals/photometric/photometric.h"

#include "base/blocks.h"
#include "base/buffer-pool.h"
#include "normals/resample.h"
#include "raster/channels.h"
#include "raster/downsample.h"
#include "raster/padding.h"

#include <math.h>

/* The luminance of a downsampled shot, in 0..1. Defined within the image. */
typedef struct {
  NfhPlaneSource field;
  const NfhShot *shot;
  int level, width, height;
} DownsampledSource;

static bool fill_downsampled(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const DownsampledSource *source = (const DownsampledSource *)field;
  const NfhShot *shot = source->shot;
  const NfhPixelFormat format = {NFH_SAMPLE_FLOAT, shot->image->format.channel_count};
  const NfhRect rect = destination->rect;
  void *pixels = nfh_buffer_acquire(nfh_format_get_pixel_size(format) * rect.width * rect.height);
  const NfhMemoryImage downsampled =
      nfh_memory_image_make_partial(format, source->width, source->height, rect, pixels);
  const NfhHeightSource luminance =
      nfh_channel_source_make(&downsampled.image, NFH_SOURCE_LUMINANCE, shot->isa);
  /* The kernel copies the source pixels under its block, so the blocks are small. */
  const int tile_width = nfh_max(1024 >> source->level, NFH_PLANE_ROW_PADDING);
  const int tile_height = nfh_max(64 >> source->level, 1);
  bool ok = pixels != nullptr;
  for (NfhRect tile = {}; ok && nfh_get_next_tile(rect, tile_width, tile_height, &tile);)
    ok = nfh_downsample_kernels(shot->isa)->downsample(
        shot->image, source->level, NFH_SOURCE_ALPHA_COVERAGE, &downsampled.image, tile);
  ok = ok && luminance.field.fill(&luminance.field, destination);
  nfh_buffer_release(pixels);
  return ok;
}

bool nfh_shot_read_luminance(const NfhShot *shot, int level, NfhRect rect, NfhPlane *plane)
{
  const NfhImage *image = shot->image;
  const NfhHeightSource full_size = nfh_channel_source_make(image, NFH_SOURCE_LUMINANCE, shot->isa);
  const DownsampledSource downsampled = {{fill_downsampled},
                                         shot,
                                         level,
                                         nfh_get_mip_size(image->width, level),
                                         nfh_get_mip_size(image->height, level)};
  /* Extrapolating could give a negative luminance. */
  NfhPaddedSource padded =
      nfh_padded_source_make(level > 0 ? &downsampled.field : &full_size.field, downsampled.width,
                             downsampled.height, NFH_EDGES_WRAP);
  padded.border_x = nfh_edges_wrap_x(shot->edges) ? NFH_BORDER_WRAP : NFH_BORDER_CLAMP;
  padded.border_y = nfh_edges_wrap_y(shot->edges) ? NFH_BORDER_WRAP : NFH_BORDER_CLAMP;
  if (!nfh_plane_source_read(&padded.field, rect, plane))
    return false;
  nfh_photometric_kernels(shot->isa)->linearize(
      plane, level > 0 ? 1 : (float)(1 / full_size.levels.extent),
      image->format.sample_type <= NFH_SAMPLE_U16);
  return true;
}

NfhRect nfh_get_shift_region(NfhRect rect, const double shift[2])
{
  return (NfhRect){rect.x + (int)floor(shift[0]) - 1, rect.y + (int)floor(shift[1]) - 1,
                   rect.width + 3, rect.height + 3};
}

/* The weights of the pixels at -1, 0, 1 and 2 from the floor of `shift`. */
static void compute_cubic_weights(NfhCubicFilter filter, double shift, float weights[4])
{
  const double t = shift - floor(shift);
  for (int i = 0; i < 4; i++) {
    const double d = fabs(i - 1 - t);
    const double b_spline = d < 1 ? (4 + d * d * (3 * d - 6)) / 6 : pow(2 - d, 3) / 6;
    weights[i] = (float)(filter == NFH_CUBIC_B_SPLINE ? b_spline : nfh_evaluate_catmull_rom(d));
  }
}

bool nfh_shift_plane(const NfhPlane *source, const double shift[2], NfhCubicFilter filter,
                     NfhIsa isa, const NfhPlane *destination)
{
  const NfhRect region = nfh_get_shift_region(destination->rect, shift);
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane rows = {};
  if (!nfh_plane_allocate(&rows, (NfhRect){0, 0, destination->rect.width, region.height}))
    return false;
  const NfhPhotometricKernels *kernels = nfh_photometric_kernels(isa);
  float weights[4];
  compute_cubic_weights(filter, shift[0], weights);
  kernels->filter_axis(nfh_plane_get_pointer(source, region.x, region.y), source->stride, 1,
                       weights, &rows);
  compute_cubic_weights(filter, shift[1], weights);
  kernels->filter_axis(rows.values, rows.stride, rows.stride, weights, destination);
  return true;
}
