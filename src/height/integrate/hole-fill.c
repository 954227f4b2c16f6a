#include "height/integrate/hole-fill.h"

#include "base/blocks.h"
#include "height/integrate/poisson.h"
#include "raster/downsample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static constexpr int MAX_CELL_COUNT = 512 * 512;
static constexpr int MAX_ITERATION_COUNT = 32;

/* Of the gradient error, relative to the gradients. */
static constexpr double TOLERANCE = 1e-3;

typedef struct {
  const NfhGradientInpainting *inpainting;
  const NfhGradientField *slopes;
} DownsampleContext;

static bool downsample_block(NfhRect cells, void *context)
{
  const DownsampleContext *downsample = context;
  const int factor = downsample->inpainting->factor;
  const NfhRect pixels = {cells.x * factor, cells.y * factor, cells.width * factor,
                          cells.height * factor};
  const NfhRect rect =
      nfh_rect_intersect(pixels, nfh_image_get_bounds(downsample->slopes->map->image));
  for (int axis = NFH_X; axis <= NFH_Y; axis++) {
    const NfhPlane destination = nfh_plane_crop(&downsample->inpainting->slopes[axis], cells);
    [[gnu::cleanup(nfh_plane_free)]] NfhPlane slopes = {};
    if (!nfh_plane_source_read(&downsample->slopes[axis].field, rect, &slopes))
      return false;
    nfh_downsample_plane(&slopes, factor, &destination);
  }
  return true;
}

/* The downsampled problem. Its arrays have the layout of `slopes`, with zeros between the rows. */
typedef struct {
  const NfhPlane *slopes;
  NfhPoissonParams params;
  size_t array_length;
} Grid;

/* From a cell to the previous (-1) or the next (1) along `axis`; 0 at a free border. */
static inline ptrdiff_t get_neighbor_offset(const Grid *grid, int axis, int x, int y, int direction)
{
  const NfhRect rect = grid->slopes->rect;
  const int position = (axis == NFH_X ? x : y) + direction;
  const int length = axis == NFH_X ? rect.width : rect.height;
  const ptrdiff_t step = direction * (axis == NFH_X ? 1 : grid->slopes->stride);
  if (position >= 0 && position < length)
    return step;
  return (axis == NFH_X ? grid->params.wrap_x : grid->params.wrap_y) ? (1 - length) * step : 0;
}

/* The divergence of the differences between valid cells: those of `heights`, or if that is nullptr,
 * those that the slopes specify. */
static void compute_divergence(const Grid *grid, const float *heights, float *destination)
{
  const NfhRect rect = grid->slopes->rect;
  memset(destination, 0, grid->array_length * sizeof *destination);
  for (int axis = NFH_X; axis <= NFH_Y; axis++) {
    const float *slopes = grid->slopes[axis].values;
    for (int y = 0; y < rect.height; y++)
      for (int x = 0; x < rect.width; x++) {
        const ptrdiff_t index = y * grid->slopes->stride + x;
        const ptrdiff_t next = index + get_neighbor_offset(grid, axis, x, y, 1);
        const float target_step = (slopes[index] + slopes[next]) / 2;
        if (next != index && !isnan(target_step)) {
          const float step = heights ? heights[next] - heights[index] : target_step;
          destination[index] -= step;
          destination[next] += step;
        }
      }
  }
}

static double dot(const Grid *grid, const float *a, const float *b)
{
  double sum = 0;
  for (size_t i = 0; i < grid->array_length; i++)
    sum += a[i] * b[i];
  return sum;
}

/* Conjugate gradients, preconditioned with the direct solver that ignores the mask. `heights` is
 * the first of four zeroed arrays. */
static NfhStatus solve_masked_poisson(const Grid *grid, float *heights)
{
  float *residual = heights + grid->array_length, *direction = residual + grid->array_length;
  float *scratch = direction + grid->array_length;
  const NfhPlane plane = {grid->slopes->rect, scratch, grid->slopes->stride};
  double initial_error = 0, previous_error = INFINITY;
  compute_divergence(grid, nullptr, residual);

  for (int iteration = 0; iteration < MAX_ITERATION_COUNT; iteration++) {
    memcpy(scratch, residual, grid->array_length * sizeof *scratch);
    const NfhStatus status = nfh_poisson_solve(&plane, &grid->params, nullptr);
    if (status != NFH_OK)
      return status;
    const double error = dot(grid, residual, scratch);
    initial_error = iteration == 0 ? error : initial_error;
    if (error <= TOLERANCE * TOLERANCE * fabs(initial_error))
      break;

    const float beta = (float)(error / previous_error);
    for (size_t i = 0; i < grid->array_length; i++)
      direction[i] = scratch[i] + beta * direction[i];
    compute_divergence(grid, direction, scratch);
    const double p_dot_ap = dot(grid, direction, scratch);
    if (p_dot_ap <= 1e-6 * error)
      break;
    const float alpha = (float)(error / p_dot_ap);
    for (size_t i = 0; i < grid->array_length; i++) {
      heights[i] += alpha * direction[i];
      residual[i] -= alpha * scratch[i];
    }
    previous_error = error;
  }
  return NFH_OK;
}

static void inpaint_gradients(const Grid *grid, const float *heights)
{
  const NfhRect rect = grid->slopes->rect;
  for (int axis = NFH_X; axis <= NFH_Y; axis++)
    for (int y = 0; y < rect.height; y++)
      for (int x = 0; x < rect.width; x++) {
        const ptrdiff_t index = y * grid->slopes->stride + x;
        const ptrdiff_t backward = get_neighbor_offset(grid, axis, x, y, -1);
        const ptrdiff_t forward = get_neighbor_offset(grid, axis, x, y, 1);
        float *slope = &grid->slopes[axis].values[index];
        if (isnan(*slope))
          *slope = (heights[index + forward] - heights[index + backward]) /
                   (backward && forward ? 2.0f : 1.0f);
      }
}

NfhStatus nfh_inpainting_init(NfhGradientInpainting *inpainting, const NfhGradientField slopes[2],
                              NfhEdgeMode edges, const NfhExecutor *executor)
{
  const NfhImage *image = slopes->map->image;
  const int factor = (int)ceil(sqrt((double)image->width * image->height / MAX_CELL_COUNT));
  const NfhRect cells = {0, 0, (image->width - 1) / factor + 1, (image->height - 1) / factor + 1};
  *inpainting = (NfhGradientInpainting){.factor = factor};
  if (!nfh_plane_allocate(&inpainting->slopes[NFH_X], cells) ||
      !nfh_plane_allocate(&inpainting->slopes[NFH_Y], cells))
    return NFH_OUT_OF_MEMORY;

  const int block_size = nfh_max(1, 2 * NFH_NORMALS_BLOCK_WIDTH / factor);
  NfhStatus status = nfh_blocks_run(executor, cells, block_size, block_size, downsample_block,
                                    &(DownsampleContext){inpainting, slopes});
  if (status != NFH_OK)
    return status;

  const Grid grid = {
      inpainting->slopes,
      {.wrap_x = nfh_edges_wrap_x(edges), .wrap_y = nfh_edges_wrap_y(edges), .step_weight = 1},
      inpainting->slopes->stride * cells.height};
  float *heights = calloc(4 * grid.array_length, sizeof *heights);
  status = heights ? solve_masked_poisson(&grid, heights) : NFH_OUT_OF_MEMORY;
  if (status == NFH_OK)
    inpaint_gradients(&grid, heights);
  free(heights);
  return status;
}

void nfh_inpainting_clear(NfhGradientInpainting *inpainting)
{
  nfh_plane_free(&inpainting->slopes[NFH_X]);
  nfh_plane_free(&inpainting->slopes[NFH_Y]);
}

static bool fill_inpainted(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const NfhInpaintedField *inpainted = (const NfhInpaintedField *)field;
  const NfhPlane *cells = &inpainted->inpainting->slopes[inpainted->slopes->axis];
  const int factor = inpainted->inpainting->factor;
  const NfhRect rect = destination->rect;
  if (!inpainted->slopes->field.fill(&inpainted->slopes->field, destination))
    return false;

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    float *row = nfh_plane_get_pointer(destination, rect.x, y);
    const float *cell_row = nfh_plane_get_pointer(cells, 0, y / factor);
    for (int x = 0; x < rect.width; x++)
      if (isnan(row[x]))
        row[x] = cell_row[(rect.x + x) / factor];
  }
  return true;
}

NfhInpaintedField nfh_inpainted_field_make(const NfhGradientField *slopes,
                                           const NfhGradientInpainting *inpainting)
{
  return (NfhInpaintedField){{fill_inpainted}, slopes, inpainting};
}
