/* Gauss-Newton iteration on the residual of the lighting model, which exists from four shots on. */
#include "normals/photometric/align.h"

#include "base/blocks.h"
#include "base/vec3.h"

#include <math.h>
#include <stdlib.h>

static constexpr int MAX_ITERATION_COUNT = 12;
static constexpr int MAX_CORRECTION = 3; /* pixels */
/* The fraction of its residual that a shot must lose to justify a correction of one pixel. */
static constexpr double PRIOR_WEIGHT = 0.06;

/* Unknown 2 i + axis is the correction to shift[axis] of shot i. */
static constexpr int MAX_UNKNOWN_COUNT = 2 * NFH_MAX_SHOT_COUNT;

typedef struct {
  double hessian[MAX_UNKNOWN_COUNT][MAX_UNKNOWN_COUNT], gradient[MAX_UNKNOWN_COUNT];
  double moments[NFH_MAX_SHOT_COUNT][NFH_MAX_SHOT_COUNT];
  double residual_sum, cost, pixel_count;
} NormalEquations;

typedef struct {
  NfhShot *shots;
  int shot_count;
  /* Lambertian values in all shots lie in the span of `basis`; `projector` gives the residual. */
  float projector[NFH_MAX_SHOT_COUNT][NFH_MAX_SHOT_COUNT];
  double basis[3][NFH_MAX_SHOT_COUNT];
  float outlier_scale; /* the squared residual at which a pixel has half the weight */
  NfhPlane luminances[NFH_WINDOW_COUNT][NFH_MAX_SHOT_COUNT];
  NormalEquations equations[NFH_WINDOW_COUNT];
} RefinementContext;

static bool read_window(NfhRect task, void *context)
{
  RefinementContext *refinement = context;
  const NfhShot *shot = &refinement->shots[task.x];
  const NfhRect window =
      nfh_rect_inflate(nfh_get_alignment_window(shot->image, 0, task.y), MAX_CORRECTION + 2);
  NfhPlane *plane = &refinement->luminances[task.y][task.x];
  if (!nfh_shot_read_luminance(shot, 0, nfh_get_shift_region(window, shot->shift), plane))
    return false;
  nfh_normalize_mean(plane, 0);
  return true;
}

static void accumulate_pixel(const RefinementContext *refinement, const NfhPlane *planes,
                             ptrdiff_t index, NormalEquations *equations)
{
  const int shot_count = refinement->shot_count;
  float residuals[NFH_MAX_SHOT_COUNT] = {}, derivatives[MAX_UNKNOWN_COUNT] = {};
  float squared_residual = 0, derivative_sum = 0;
  for (ptrdiff_t i = 0; i < shot_count; i++) {
    const float *value = planes[i].values + index;
    for (int j = 0; j < shot_count; j++)
      residuals[i] += refinement->projector[i][j] * planes[j].values[index];
    squared_residual += residuals[i] * residuals[i];
    derivatives[2 * i] = (value[1] - value[-1]) / 2;
    derivatives[2 * i + 1] = (value[planes->stride] - value[-planes->stride]) / 2;
    derivative_sum += derivatives[2 * i] + derivatives[2 * i + 1];
  }
  if (!isfinite(squared_residual + derivative_sum))
    return;

  /* Shadows and highlights do not follow the model. */
  const float weight = 1 / (1 + squared_residual / refinement->outlier_scale);
  equations->residual_sum += sqrtf(squared_residual);
  equations->cost += weight * squared_residual;
  equations->pixel_count++;
  for (int i = 0; i < shot_count; i++)
    for (int j = 0; j <= i; j++)
      equations->moments[i][j] += weight * planes[i].values[index] * planes[j].values[index];
  for (int i = 2; i < 2 * shot_count; i++) {
    equations->gradient[i] += weight * derivatives[i] * residuals[i / 2];
    for (int j = 2; j <= i; j++)
      equations->hessian[i][j] += weight * derivatives[i] * derivatives[j];
  }
}

static bool accumulate_window(NfhRect task, void *context)
{
  RefinementContext *refinement = context;
  const NfhRect window =
      nfh_rect_inflate(nfh_get_alignment_window(refinement->shots->image, 0, task.y), 1);
  NfhPlane planes[NFH_MAX_SHOT_COUNT] = {};
  bool ok = true;
  for (int i = 0; ok && i < refinement->shot_count; i++)
    ok = nfh_plane_allocate(&planes[i], window) &&
         nfh_shift_plane(&refinement->luminances[task.y][i], refinement->shots[i].shift,
                         NFH_CUBIC_B_SPLINE, refinement->shots->isa, &planes[i]);

  NormalEquations *equations = &refinement->equations[task.y];
  *equations = (NormalEquations){};
  /* After the smoothing, a checkerboard of the pixels carries nearly all the information. */
  for (int y = 1; ok && y < window.height - 1; y++)
    for (int x = 1 + y % 2; x < window.width - 1; x += 2)
      accumulate_pixel(refinement, planes, y * planes->stride + x, equations);
  for (int i = 0; i < refinement->shot_count; i++)
    nfh_plane_free(&planes[i]);
  return ok;
}

/* Sums the windows' equations, and solves them by Gauss-Seidel iteration. */
static void solve_equations(RefinementContext *refinement, const double *corrections, double *steps)
{
  const int unknown_count = 2 * refinement->shot_count;
  NormalEquations combined = {};
  for (int window = 0; window < NFH_WINDOW_COUNT; window++) {
    const NormalEquations *equations = &refinement->equations[window];
    combined.residual_sum += equations->residual_sum;
    combined.cost += equations->cost;
    combined.pixel_count += equations->pixel_count;
    for (int i = 2; i < unknown_count; i++) {
      combined.gradient[i] += equations->gradient[i];
      for (int j = 2; j < unknown_count; j++)
        combined.hessian[i][j] +=
            equations->hessian[nfh_max(i, j)][nfh_min(i, j)] * refinement->projector[i / 2][j / 2];
    }
  }
  refinement->outlier_scale =
      (float)(2 * pow(combined.residual_sum / (combined.pixel_count + 1), 2)) + 1e-12f;

  double trace = 0;
  for (int i = 2; i < unknown_count; i++)
    trace += combined.hessian[i][i];
  for (int iteration = 0; trace > 0 && iteration < 200; iteration++)
    for (int i = 2; i < unknown_count; i++) {
      const double damping = PRIOR_WEIGHT * combined.cost / unknown_count;
      double error = combined.gradient[i] + damping * (corrections[i] + steps[i]);
      for (int j = 2; j < unknown_count; j++)
        error += combined.hessian[i][j] * steps[j];
      steps[i] -= error / (combined.hessian[i][i] + damping);
    }
}

/* Orthonormalizes `basis`, and sets the projector to its complement. */
static void update_projector(RefinementContext *refinement)
{
  const int shot_count = refinement->shot_count;
  auto const basis = refinement->basis;
  for (int k = 0; k < 3; k++)
    for (int other = 0; other <= k; other++) {
      double dot = 0;
      for (int i = 0; i < shot_count; i++)
        dot += basis[k][i] * basis[other][i];
      for (int i = 0; i < shot_count; i++)
        basis[k][i] = other < k ? basis[k][i] - dot * basis[other][i] : basis[k][i] / sqrt(dot);
    }
  for (int i = 0; i < shot_count; i++)
    for (int j = 0; j < shot_count; j++)
      refinement->projector[i][j] = (float)((i == j) - basis[0][i] * basis[0][j] -
                                            basis[1][i] * basis[1][j] - basis[2][i] * basis[2][j]);
}

/* One step of orthogonal iteration toward the principal subspace of the values, which is that of
 * the actual lights. Otherwise shifts would be fitted to the residual of misplaced ones. */
static void adapt_basis(RefinementContext *refinement)
{
  for (int k = 0; k < 3; k++) {
    double product[NFH_MAX_SHOT_COUNT] = {};
    for (int window = 0; window < NFH_WINDOW_COUNT; window++)
      for (int i = 0; i < refinement->shot_count; i++)
        for (int j = 0; j < refinement->shot_count; j++)
          product[i] += refinement->equations[window].moments[nfh_max(i, j)][nfh_min(i, j)] *
                        refinement->basis[k][j];
    /* Adding the vector itself keeps the basis independent on a featureless surface. */
    for (int i = 0; i < refinement->shot_count; i++)
      refinement->basis[k][i] += product[i];
  }
  update_projector(refinement);
}

static NfhStatus iterate_shifts(RefinementContext *refinement, const NfhExecutor *executor)
{
  const int shot_count = refinement->shot_count;
  for (int i = 0; i < shot_count; i++) {
    refinement->basis[0][i] = 1;
    refinement->basis[1][i] = cos(NFH_TAU * i / shot_count);
    refinement->basis[2][i] = sin(NFH_TAU * i / shot_count);
  }
  update_projector(refinement);
  NfhStatus status = nfh_blocks_run(executor, (NfhRect){0, 0, shot_count, NFH_WINDOW_COUNT}, 1, 1,
                                    read_window, refinement);

  double corrections[MAX_UNKNOWN_COUNT] = {}, max_step = INFINITY;
  for (int iteration = 0; status == NFH_OK && iteration < MAX_ITERATION_COUNT && max_step > 0.01;
       iteration++) {
    status = nfh_blocks_run(executor, (NfhRect){0, 0, 1, NFH_WINDOW_COUNT}, 1, 1, accumulate_window,
                            refinement);
    double steps[MAX_UNKNOWN_COUNT] = {};
    solve_equations(refinement, corrections, steps);
    adapt_basis(refinement);
    /* The first iteration only measures the lights and the scale of the residuals. */
    if (iteration == 0)
      continue;
    max_step = 0;
    for (int i = 2; i < 2 * shot_count; i++) {
      const double step =
          fmin(fmax(corrections[i] + steps[i], -MAX_CORRECTION), MAX_CORRECTION) - corrections[i];
      corrections[i] += step;
      refinement->shots[i / 2].shift[i % 2] += step;
      max_step = fmax(max_step, fabs(step));
    }
  }
  return status;
}

NfhStatus nfh_refine_shifts(NfhShot *shots, int shot_count, const NfhExecutor *executor)
{
  RefinementContext *refinement = malloc(sizeof *refinement);
  if (!refinement)
    return NFH_OUT_OF_MEMORY;
  *refinement = (RefinementContext){shots, shot_count, .outlier_scale = INFINITY};
  const NfhStatus status = iterate_shifts(refinement, executor);
  for (int i = 0; i < NFH_WINDOW_COUNT * shot_count; i++)
    nfh_plane_free(&refinement->luminances[i / shot_count][i % shot_count]);
  free(refinement);
  return status;
}
