#include "height/integrate/poisson.h"

#include "base/blocks.h"
#include "height/integrate/dct-dht.h"
#include "normals/gradient.h"

#include <math.h>
#include <stdlib.h>

/* A lower weight reproduces the map more exactly, but amplifies noise. */
static constexpr float STEP_WEIGHT = 0.02f;

/* This many columns fill whole cache lines. */
static constexpr int LINES_PER_TASK = 32;

/* The slopes on a margin's last line are inexact. At this distance they do not affect the image. */
static constexpr int MIN_MARGIN = 16;

/* In rows. The hardware does not prefetch across the pages that separate them. */
static constexpr int PREFETCH_DISTANCE = 16;

/* The squared gains of the filters at one frequency along one axis. */
typedef struct {
  float central, mean, step;
} Gains;

typedef struct {
  NfhTransform transform;
  Gains *gains;
} Axis;

typedef struct {
  const NfhPlane *plane;
  Axis x, y;
  void (*transform_row)(const NfhTransform *transform, NfhComplex *line, NfhComplex *scratch);
} Solver;

NfhPoissonParams nfh_poisson_params_make(const NfhSettings *settings)
{
  const NfhGradientWeights weights = nfh_get_gradient_weights(settings->kernel);
  return (NfhPoissonParams){.wrap_x = nfh_edges_wrap_x(settings->edges),
                            .wrap_y = nfh_edges_wrap_y(settings->edges),
                            .clamp = settings->edges == NFH_EDGES_CLAMP,
                            .side_weight = weights.side / (2 * weights.side + weights.middle),
                            .kernel_weight = 1,
                            .step_weight = STEP_WEIGHT};
}

NfhPaddedSource nfh_poisson_pad_source(const NfhPoissonParams *params, const NfhPlaneSource *field,
                                       int width, int height)
{
  NfhPaddedSource padded = nfh_padded_source_make(field, width, height, NFH_EDGES_WRAP);
  padded.border_x = params->wrap_x ? NFH_BORDER_WRAP : NFH_BORDER_CLAMP;
  padded.border_y = params->wrap_y ? NFH_BORDER_WRAP : NFH_BORDER_CLAMP;
  return padded;
}

/* Whether FFTW has a codelet for each prime factor. */
static bool is_fast_length(int length)
{
  for (int factor = 2; factor <= 13; factor++)
    while (length % factor == 0)
      length /= factor;
  return length == 1;
}

static int get_system_length(int length, bool wraps)
{
  if (wraps || length < 4 * MIN_MARGIN || is_fast_length(length))
    return length;
  /* Vector codelets need even factors. */
  int extended = (length + MIN_MARGIN + 15) / 16 * 16;
  while (!is_fast_length(extended))
    extended += 16;
  return extended;
}

NfhRect nfh_poisson_get_system_rect(const NfhPoissonParams *params, NfhRect bounds)
{
  return (NfhRect){0, 0, get_system_length(bounds.width, params->wrap_x),
                   get_system_length(bounds.height, params->wrap_y)};
}

static bool init_axis(Axis *axis, int length, bool wraps, const NfhPoissonParams *params)
{
  axis->gains = calloc(length, sizeof *axis->gains);
  if (!axis->gains || !nfh_transform_init(&axis->transform, length, wraps))
    return false;
  for (int i = 0; i < length; i++) {
    const double frequency = nfh_transform_get_frequency(&axis->transform, i);
    const double central = sin(frequency), step = 2 * sin(frequency / 2);
    const double mean = 1 - params->side_weight * step * step;
    axis->gains[i] = (Gains){(float)(params->kernel_weight * central * central),
                             (float)(mean * mean), (float)(params->step_weight * step * step)};
  }
  return true;
}

static void clear_axis(Axis *axis)
{
  nfh_transform_clear(&axis->transform);
  free(axis->gains);
}

static bool transform_rows(NfhRect rows, void *context)
{
  const Solver *solver = context;
  NfhComplex *line = calloc(rows.width, sizeof *line);
  NfhComplex *scratch = nfh_transform_allocate_scratch(&solver->x.transform);
  const bool ok = scratch && line;
  const int last_index = rows.y + rows.height - 1;

  /* A last odd row is paired with itself. */
  for (int y = rows.y; ok && y <= last_index; y += 2) {
    float *first = nfh_plane_get_pointer(solver->plane, 0, y);
    float *second = nfh_plane_get_pointer(solver->plane, 0, nfh_min(y + 1, last_index));
    for (int x = 0; x < rows.width; x++)
      line[x] = (NfhComplex){first[x], second[x]};
    solver->transform_row(&solver->x.transform, line, scratch);
    for (int x = 0; x < rows.width; x++) {
      second[x] = line[x].imaginary;
      first[x] = line[x].real;
    }
  }
  fftwf_free(scratch);
  free(line);
  return ok;
}

/* The gain is 0 only for the mean height, which is undetermined. */
static inline float divide_by_gain(float value, Gains x, Gains y)
{
  const float gain = x.central * y.mean + y.central * x.mean + x.step + y.step;
  return value / (gain > 0 ? gain : INFINITY);
}

static inline float *get_row_and_prefetch(const NfhPlane *plane, NfhRect columns, int y)
{
  const float *next =
      nfh_plane_get_pointer(plane, columns.x, nfh_min(y + PREFETCH_DISTANCE, columns.height - 1));
  __builtin_prefetch(next);
  __builtin_prefetch(next + columns.width - 1);
  return nfh_plane_get_pointer(plane, columns.x, y);
}

static bool solve_columns(NfhRect columns, void *context)
{
  const Solver *solver = context;
  const NfhTransform *transform = &solver->y.transform;
  const int pair_count = (columns.width + 1) / 2, last_index = columns.width - 1;
  /* The padding keeps the lines from mapping to the same cache sets. */
  const size_t stride = (size_t)columns.height + 8;
  NfhComplex *lines = malloc(pair_count * stride * sizeof *lines);
  NfhComplex *scratch = nfh_transform_allocate_scratch(transform);
  const bool ok = scratch && lines;

  for (int y = 0; ok && y < columns.height; y++) {
    const float *row = get_row_and_prefetch(solver->plane, columns, y);
    for (int x = 0; x <= last_index; x += 2)
      lines[x / 2 * stride + y] = (NfhComplex){row[x], row[nfh_min(x + 1, last_index)]};
  }
  for (int x = 0; ok && x <= last_index; x += 2) {
    NfhComplex *line = lines + x / 2 * stride;
    const Gains first = solver->x.gains[columns.x + x];
    const Gains second = solver->x.gains[columns.x + nfh_min(x + 1, last_index)];
    nfh_transform_forward(transform, line, scratch);
    for (int y = 0; y < columns.height; y++)
      line[y] = (NfhComplex){divide_by_gain(line[y].real, first, solver->y.gains[y]),
                             divide_by_gain(line[y].imaginary, second, solver->y.gains[y])};
    nfh_transform_inverse(transform, line, scratch);
  }
  for (int y = 0; ok && y < columns.height; y++) {
    float *row = get_row_and_prefetch(solver->plane, columns, y);
    for (int x = 0; x <= last_index; x += 2) {
      row[nfh_min(x + 1, last_index)] = lines[x / 2 * stride + y].imaginary;
      row[x] = lines[x / 2 * stride + y].real;
    }
  }
  fftwf_free(scratch);
  free(lines);
  return ok;
}

NfhStatus nfh_poisson_solve(const NfhPlane *plane, const NfhPoissonParams *params,
                            const NfhExecutor *executor)
{
  const NfhRect bounds = plane->rect;
  Solver solver = {.plane = plane, .transform_row = nfh_transform_forward};
  NfhStatus status = NFH_OUT_OF_MEMORY;
  if (init_axis(&solver.x, bounds.width, params->wrap_x, params) &&
      init_axis(&solver.y, bounds.height, params->wrap_y, params))
    status =
        nfh_blocks_run(executor, bounds, bounds.width, LINES_PER_TASK, transform_rows, &solver);
  if (status == NFH_OK)
    status =
        nfh_blocks_run(executor, bounds, LINES_PER_TASK, bounds.height, solve_columns, &solver);
  solver.transform_row = nfh_transform_inverse;
  if (status == NFH_OK)
    status =
        nfh_blocks_run(executor, bounds, bounds.width, LINES_PER_TASK, transform_rows, &solver);
  clear_axis(&solver.x);
  clear_axis(&solver.y);
  return status;
}
