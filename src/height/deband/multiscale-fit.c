#include "height/deband/multiscale-fit.h"

#include "base/blocks.h"
#include "height/deband/blend.h"
#include "height/deband/dither-fit.h"
#include "height/deband/isoline-fit.h"

#include <stdint.h>
#include <stdlib.h>

/* Tiles are large enough to amortize their patches' overlap, and small enough for the cache. */
static constexpr int TILE_WIDTH = 576;
static constexpr int TILE_HEIGHT = 352;

static constexpr int MIN_PATCH_SIZE = 4;
static constexpr int MIN_PLANE_SIZE = 8;
static constexpr int MIN_LARGE_PATCH_SIZE = 16; /* isolines are fitted after this size */
static constexpr int MAX_PATCH_SIZE = 128;
static constexpr int MAX_MARGIN = 32;

int nfh_multiscale_fit_get_halo(void)
{
  return MAX_PATCH_SIZE + 2 * MAX_MARGIN + NFH_ISOLINE_FIT_MARGIN;
}

/* An axis divided into equal cells, two per window. They divide a wrapped axis exactly, so the
 * patches repeat with the image and leave no seam. */
typedef struct {
  int axis_length, cell_count, margin;
  bool wraps;
} Grid;

static int get_quadratic_margin(int size)
{
  return nfh_min(size / 4, MAX_MARGIN / 2);
}

/* 0 if a patch of this size is too small to initialize a plane fit. */
static int get_plane_margin(int size)
{
  return size < MIN_PLANE_SIZE ? 0 : nfh_min(size, MAX_MARGIN);
}

static int get_max_margin(int size)
{
  return nfh_max(get_quadratic_margin(size), get_plane_margin(size));
}

static Grid make_grid(int axis_length, NfhBorder border, int size)
{
  return (Grid){axis_length, nfh_max((axis_length + size / 2 - 1) / (size / 2), 2),
                get_max_margin(size), border == NFH_BORDER_WRAP};
}

static int get_cell_start(Grid grid, int cell)
{
  const int periods = nfh_floor_div(cell, grid.cell_count);
  return periods * grid.axis_length +
         (int)((int64_t)(cell - periods * grid.cell_count) * grid.axis_length / grid.cell_count);
}

/* The window that consists of `cell` and the next cell. */
static NfhWindow get_window(Grid grid, int cell)
{
  const int start = get_cell_start(grid, cell);
  return (NfhWindow){start, get_cell_start(grid, cell + 2) - start, !grid.wraps && cell == 0,
                     !grid.wraps && cell == grid.cell_count - 2};
}

/* The indices of the windows whose footprints overlap a span, and the lines that they cover. */
typedef struct {
  int first, last;
  int start, length;
} WindowRange;

static WindowRange find_overlapping_windows(Grid grid, int start, int length)
{
  WindowRange range;
  range.first = range.last =
      nfh_min((int)((int64_t)start * grid.cell_count / grid.axis_length), grid.cell_count - 2);
  while ((grid.wraps || range.first > 0) &&
         get_cell_start(grid, range.first + 1) + grid.margin > start)
    range.first--;
  while ((grid.wraps || range.last < grid.cell_count - 2) &&
         get_cell_start(grid, range.last + 1) - grid.margin < start + length)
    range.last++;
  range.start = get_cell_start(grid, range.first);
  range.length = get_cell_start(grid, range.last + 2) - range.start;
  return range;
}

/* Fits a patch that has only its windows. Returns whether it was added to the blend. */
static bool fit_and_blend(NfhIsa isa, const NfhPlane *levels, const NfhPlane *column_fits, int size,
                          NfhPatch patch, const NfhBlend *blend)
{
  const NfhBlendKernels *kernels = nfh_blend_kernels(isa);
  patch.margin = get_max_margin(size);
  if (!kernels->has_remaining_weight(blend, nfh_patch_get_footprint(&patch)))
    return false;

  const bool is_plane = nfh_quadratic_fit_kernels(isa)->fit_patch(levels, column_fits, &patch);
  if (patch.confidence == 0) {
    nfh_fit_dithered_patch(levels, isa, &patch);
    if (patch.confidence == 0)
      return false;
  } else if (is_plane && get_plane_margin(size) > 0) {
    NfhPatch plane = patch;
    nfh_plane_fit_kernels(isa)->fit_plane(levels, &plane);
    if (plane.confidence > 0)
      kernels->accumulate_patch(blend, levels, &plane);
    patch.confidence *= 1 - plane.confidence;
  }
  patch.margin = get_quadratic_margin(size);
  if (patch.confidence > 0)
    kernels->accumulate_patch(blend, levels, &patch);
  return true;
}

static bool fit_patches(const NfhImageDomain *domain, const NfhPlane *levels, int size,
                        const NfhBlend *blend, bool *has_patches)
{
  const NfhRect tile = blend->remaining_weight.rect;
  const Grid x_grid = make_grid(domain->width, domain->border_x, size);
  const Grid y_grid = make_grid(domain->height, domain->border_y, size);
  const WindowRange columns = find_overlapping_windows(x_grid, tile.x, tile.width);
  const WindowRange rows = find_overlapping_windows(y_grid, tile.y, tile.height);

  const int patch_count = columns.last - columns.first + 1;
  NfhWindow *windows = calloc(patch_count, sizeof *windows);
  int *candidates = calloc(patch_count, sizeof *candidates);
  NfhPatchRow row = {.columns = windows,
                     .patch_count = patch_count,
                     .min_error_limit =
                         size >= NFH_MIN_DITHER_PATCH_SIZE ? NFH_MAX_DITHER_ERROR : 0};
  const bool ok = windows && candidates &&
                  nfh_plane_allocate(&row.column_fits, (NfhRect){columns.start, 0, columns.length,
                                                                 NFH_COLUMN_FIELD_COUNT});
  for (int i = 0; ok && i < patch_count; i++)
    windows[i] = get_window(x_grid, columns.first + i);

  for (int index = rows.first; ok && index <= rows.last; index++) {
    row.rows = get_window(y_grid, index);
    const int candidate_count =
        nfh_quadratic_fit_kernels(domain->isa)->find_candidates(levels, &row, candidates);
    /* NOLINTBEGIN(clang-analyzer-security.ArrayBound): there are at most patch_count candidates */
    for (int i = 0; i < candidate_count; i++)
      *has_patches |=
          fit_and_blend(domain->isa, levels, &row.column_fits, size,
                        (NfhPatch){.columns = windows[candidates[i]], .rows = row.rows}, blend);
    /* NOLINTEND(clang-analyzer-security.ArrayBound) */
  }
  nfh_plane_free(&row.column_fits);
  free(candidates);
  free(windows);
  return ok;
}

/* Patches scale with a preview, and none needs to be larger than the image. */
static int get_max_patch_size(const NfhImageDomain *domain)
{
  int size = MAX_PATCH_SIZE;
  while (size > MIN_PATCH_SIZE && (size > 1.5 * MAX_PATCH_SIZE * domain->scale ||
                                   size / 2 >= nfh_max(domain->width, domain->height)))
    size /= 2;
  return size;
}

/* 0 for a small image or a preview, which has no long isolines. */
static int get_isoline_margin(const NfhImageDomain *domain)
{
  return get_max_patch_size(domain) == MAX_PATCH_SIZE ? NFH_ISOLINE_FIT_MARGIN : 0;
}

NfhRect nfh_multiscale_fit_get_input(const NfhImageDomain *domain, NfhRect tile)
{
  const int size = get_max_patch_size(domain);
  const NfhRect rect =
      nfh_rect_inflate(tile, size + 2 * get_max_margin(size) + get_isoline_margin(domain));
  const NfhRect inside = nfh_rect_intersect(rect, (NfhRect){0, 0, domain->width, domain->height});
  const NfhRect columns = domain->border_x == NFH_BORDER_WRAP ? rect : inside;
  const NfhRect rows = domain->border_y == NFH_BORDER_WRAP ? rect : inside;
  return (NfhRect){columns.x, rows.y, columns.width, rows.height};
}

/* The sums of `blend` are zero before and after. */
static bool correct_tile(const NfhImageDomain *domain, const NfhPlane *levels, double level_size,
                         NfhBlend blend, const NfhPlane *heights)
{
  const NfhBlendKernels *kernels = nfh_blend_kernels(domain->isa);
  const int margin = get_isoline_margin(domain);
  blend.weighted_correction.rect = blend.weight.rect = blend.coverage.rect = blend.correction.rect =
      blend.remaining_weight.rect = nfh_rect_intersect(
          nfh_rect_inflate(heights->rect, margin), (NfhRect){0, 0, domain->width, domain->height});
  nfh_plane_set_values(&blend.correction, 0);
  nfh_plane_set_values(&blend.remaining_weight, 1);

  bool has_weight = true, has_large_patches = false;
  for (int size = get_max_patch_size(domain); has_weight && size >= MIN_PATCH_SIZE; size /= 2) {
    bool has_patches = false;
    if (!fit_patches(domain, levels, size, &blend, &has_patches))
      return false;
    has_weight = !has_patches || kernels->resolve_scale(&blend);
    has_large_patches |= has_patches;
    if (size == MIN_LARGE_PATCH_SIZE && margin > 0 && has_weight && has_large_patches) {
      nfh_fit_isolines(levels, &blend, heights->rect);
      kernels->resolve_scale(&blend);
    }
  }
  kernels->apply_corrections(&blend, levels, level_size, heights);
  return true;
}

bool nfh_multiscale_fit_correct_heights(const NfhImageDomain *domain, const NfhPlane *levels,
                                        double level_size, const NfhPlane *heights)
{
  NfhRect tile = {};
  nfh_get_next_tile(heights->rect, TILE_WIDTH, TILE_HEIGHT, &tile);
  const NfhRect rect = nfh_rect_inflate(tile, get_isoline_margin(domain));
  NfhBlend blend = {};
  bool ok = nfh_plane_allocate_filled(&blend.weighted_correction, rect, 0) &&
            nfh_plane_allocate_filled(&blend.weight, rect, 0) &&
            nfh_plane_allocate_filled(&blend.coverage, rect, 0) &&
            nfh_plane_allocate(&blend.correction, rect) &&
            nfh_plane_allocate(&blend.remaining_weight, rect);
  for (tile = (NfhRect){};
       ok && nfh_get_next_tile(heights->rect, TILE_WIDTH, TILE_HEIGHT, &tile);) {
    const NfhPlane view = nfh_plane_crop(heights, tile);
    ok = correct_tile(domain, levels, level_size, blend, &view);
  }
  nfh_plane_free(&blend.correction);
  nfh_plane_free(&blend.weighted_correction);
  nfh_plane_free(&blend.weight);
  nfh_plane_free(&blend.coverage);
  nfh_plane_free(&blend.remaining_weight);
  return ok;
}
