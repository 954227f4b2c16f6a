#include "normals/tile-sampler.h"

#include <math.h>

static constexpr int MAX_TILE_COUNT = 256;

/* The R2 sequence leaves no large gap, however few points are taken. */
NfhRect nfh_get_sample_position(int index, int width, int height)
{
  return (NfhRect){(int)(fmod(0.5 + index * 0.7548776662, 1) * width),
                   (int)(fmod(0.5 + index * 0.5698402910, 1) * height), 1, 1};
}

static bool contains_value(const int *values, int value_count, int value)
{
  for (int i = 0; i < value_count; i++)
    if (values[i] == value)
      return true;
  return false;
}

bool nfh_sample_tiles(const NfhNormalMap *map, int min_count, NfhTileCallback callback,
                      void *context)
{
  const NfhRect bounds = nfh_image_get_bounds(map->image);
  const int column_count = (bounds.width - 1) / NFH_SAMPLE_TILE_SIZE + 1;
  const int row_count = (bounds.height - 1) / NFH_SAMPLE_TILE_SIZE + 1;
  int visited[MAX_TILE_COUNT];

  for (int i = 0; i < nfh_min(column_count * row_count, MAX_TILE_COUNT); i++) {
    const NfhRect position = nfh_get_sample_position(i, column_count, row_count);
    int index = position.y * column_count + position.x;
    while (contains_value(visited, i, index))
      index = (index + 1) % (column_count * row_count);
    visited[i] = index;

    const NfhRect rect = {index % column_count * NFH_SAMPLE_TILE_SIZE,
                          index / column_count * NFH_SAMPLE_TILE_SIZE, NFH_SAMPLE_TILE_SIZE,
                          NFH_SAMPLE_TILE_SIZE};
    [[gnu::cleanup(nfh_normals_free)]] NfhNormalPlanes tile = {};
    if (!nfh_normals_decode_rect(map, nfh_rect_intersect(rect, bounds), &tile))
      return false;
    if (callback(&tile, context) && i + 1 >= min_count)
      break;
  }
  return true;
}
