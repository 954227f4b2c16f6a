/* Estimates each shot's illumination as its own wide blur, on a coarse grid. */
#include "normals/photometric/photometric.h"

#include "raster/downsample.h"
#include "raster/padding.h"

#include <math.h>

static constexpr int MAX_GRID_SIZE = 64;
/* As a fraction of the longer edge, so that any resolution gives the same result. */
static constexpr double SIGMA_FRACTION = 48.0 / 512;

/* Filters each row of `source` into a column of `destination`. Pixels beyond a border that does not
 * wrap have no weight. */
static void blur_and_transpose(const NfhPlane *source, double sigma, bool wraps,
                               const NfhPlane *destination)
{
  const int width = source->rect.width;
  float weights[2 * MAX_GRID_SIZE], *center = weights + MAX_GRID_SIZE;
  for (int i = 0; i < width; i++)
    center[i] = center[-i] = (float)exp(-0.5 * pow((wraps ? nfh_min(i, width - i) : i) / sigma, 2));
  for (int y = 0; y < source->rect.height; y++) {
    float sums[MAX_GRID_SIZE] = {};
    for (int i = 0; i < width; i++)
      for (int x = 0; x < width; x++)
        sums[x] += center[x - i] * *nfh_plane_get_pointer(source, i, y);
    for (int x = 0; x < width; x++)
      *nfh_plane_get_pointer(destination, y, x) = sums[x];
  }
}

bool nfh_shot_compute_gains(NfhShot *shot)
{
  const int width = shot->image->width, height = shot->image->height;
  int level = 0;
  while (nfh_get_mip_size(nfh_max(width, height), level) > MAX_GRID_SIZE)
    level++;
  const NfhRect grid = {0, 0, nfh_get_mip_size(width, level), nfh_get_mip_size(height, level)};
  shot->gain_level = level;

  [[gnu::cleanup(nfh_plane_free)]] NfhPlane means = {};
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane transposed = {};
  if (!nfh_shot_read_luminance(shot, level, grid, &means) ||
      !nfh_plane_allocate(&shot->gains, grid) ||
      !nfh_plane_allocate(&transposed, (NfhRect){0, 0, grid.height, grid.width}))
    return false;

  /* A normalized convolution: the gain is the blurred mask over the blurred luminance. */
  for (int y = 0; y < grid.height; y++)
    for (int x = 0; x < grid.width; x++) {
      float *mean = nfh_plane_get_pointer(&means, x, y);
      *nfh_plane_get_pointer(&shot->gains, x, y) = !isnan(*mean);
      *mean = fmaxf(*mean, 0);
    }
  const double sigma = SIGMA_FRACTION * nfh_max(width, height) / (1 << level);
  for (int i = 0; i < 2; i++) {
    const NfhPlane *plane = i ? &shot->gains : &means;
    blur_and_transpose(plane, sigma, nfh_edges_wrap_x(shot->edges), &transposed);
    blur_and_transpose(&transposed, sigma, nfh_edges_wrap_y(shot->edges), plane);
  }
  for (int y = 0; y < grid.height; y++)
    for (int x = 0; x < grid.width; x++) {
      float *gain = nfh_plane_get_pointer(&shot->gains, x, y);
      const float sum = *nfh_plane_get_pointer(&means, x, y);
      *gain = sum > 1e-9f * *gain ? *gain / sum : 0;
    }
  return true;
}

bool nfh_shot_expand_gains(const NfhShot *shot, NfhRect rect, NfhPlane *plane)
{
  const NfhRect grid = shot->gains.rect;
  const int top = (int)nfh_get_box_position(rect.y, shot->gain_level, grid.height);
  const int bottom = (int)nfh_get_box_position(rect.y + rect.height, shot->gain_level, grid.height);
  const int row_count = nfh_min(bottom + 2, grid.height) - top;
  if (!nfh_plane_allocate_filled(plane, (NfhRect){rect.x, top, rect.width, row_count}, 0))
    return false;
  for (int x = rect.x; x < rect.x + rect.width; x++) {
    const float position = nfh_get_box_position(x, shot->gain_level, grid.width);
    const int left = (int)position, right = nfh_min(left + 1, grid.width - 1);
    for (int y = top; y < top + row_count; y++) {
      const float *row = nfh_plane_get_pointer(&shot->gains, 0, y);
      *nfh_plane_get_pointer(plane, x, y) =
          row[left] + (row[right] - row[left]) * (position - left);
    }
  }
  return true;
}
