#include "height/occlusion/rays.h"

#include "base/rect.h"
#include "base/vec3.h"

#include <math.h>
#include <stdlib.h>

static constexpr double STEP_GROWTH = 1.2;
/* The distances at which the blur level rises by one. */
static constexpr double BLUR_DISTANCES[NFH_MAX_BLUR_LEVEL] = {7, 16, 28, 56, 112, 224, 448};
/* Steps up to this distance belong to the near segment. */
static constexpr double MAX_NEAR_DISTANCE = 5;
/* A pixel within this angle of a ray, in radians, is read without interpolation. */
static constexpr double MAX_ANGLE_ERROR = 0.025;

typedef struct {
  int x, y;
} LatticeVector;

static LatticeVector get_direction(int ray_index)
{
  static const LatticeVector quadrant[NFH_RAY_COUNT / 4] = {{1, 0}, {5, 1}, {5, 2}, {3, 2},
                                                            {1, 1}, {2, 3}, {2, 5}, {1, 5}};
  ray_index = nfh_floor_mod(ray_index, NFH_RAY_COUNT);
  LatticeVector direction = quadrant[ray_index % (NFH_RAY_COUNT / 4)];
  for (int i = 0; i < ray_index / (NFH_RAY_COUNT / 4); i++)
    direction = (LatticeVector){-direction.y, direction.x};
  return direction;
}

/* The point of the ray that is `major` pixels along its major axis. */
static NfhRayStep make_step(LatticeVector direction, int major, double pixel_aspect)
{
  const double period = nfh_max(abs(direction.x), abs(direction.y));
  const double x = direction.x * major / period, y = direction.y * major / period;
  const double distance = hypot(x, y), t = (x - floor(x)) + (y - floor(y));
  NfhRayStep step = {.x = {(int)floor(x), (int)ceil(x)}, .y = {(int)floor(y), (int)ceil(y)}};
  while (step.blur_level < NFH_MAX_BLUR_LEVEL && distance >= BLUR_DISTANCES[step.blur_level])
    step.blur_level++;

  /* The ray and its nearest pixel, on the surface. */
  const double u = x, v = y / pixel_aspect, length = hypot(u, v);
  const double nearest_u = round(x), nearest_v = round(y) / pixel_aspect;
  if (fabs(nearest_u * v - nearest_v * u) <= MAX_ANGLE_ERROR * length * length) {
    step.x[0] = step.x[1] = (int)lround(x);
    step.y[0] = step.y[1] = (int)lround(y);
    step.weights[0] = (float)(length / (nearest_u * u + nearest_v * v));
  } else {
    step.weights[0] = (float)((1 - t) / length);
    step.weights[1] = (float)(t / length);
  }
  return step;
}

/* Rounds `position` on the major axis. An interpolated step costs twice as much, so the step moves
 * by one pixel if that is a small fraction of its distance and avoids the interpolation. */
static int select_step(LatticeVector direction, double position, double pixel_aspect)
{
  const int nearest = (int)lround(position), sign = position > nearest ? 1 : -1;
  const int candidates[] = {nearest, nearest + sign, nearest - sign};
  for (int i = 0; i < 3; i++)
    if (fabs(candidates[i] - position) < (STEP_GROWTH - 1) * position &&
        make_step(direction, candidates[i], pixel_aspect).weights[1] == 0)
      return candidates[i];
  return nearest;
}

static void append_step(NfhRays *rays, NfhRaySegment *segment, NfhRayStep step)
{
  NfhRayStep *steps = rays->steps + rays->step_count++ - segment->step_count;
  int index = segment->step_count++;
  if (step.weights[1] != 0) {
    steps[index] = steps[segment->interpolated_count];
    index = segment->interpolated_count++;
  }
  steps[index] = step;

  /* Both pixels have the same coordinate on the major axis. */
  const int offset = nfh_max(abs(step.x[0]), abs(step.y[0])), level = step.blur_level;
  rays->radii[level] = nfh_max(rays->radii[level], offset);
  rays->radius = nfh_max(rays->radius, offset);
  rays->max_blur_level = nfh_max(rays->max_blur_level, level);
  /* A blurred level also reads the next one. */
  rays->halo = nfh_max(rays->halo, offset + (level > 0 ? (4 << level) - 2 : 0));
}

/* On the surface. */
static double get_azimuth(int ray_index, double pixel_aspect)
{
  const LatticeVector direction = get_direction(ray_index);
  return atan2(direction.y / pixel_aspect, direction.x);
}

static NfhRay make_ray(int index, double pixel_aspect)
{
  const LatticeVector direction = get_direction(index);
  const double y = direction.y / pixel_aspect, length = hypot(direction.x, y);
  const double azimuth = get_azimuth(index, pixel_aspect);
  const double previous_angle = azimuth - get_azimuth(index - 1, pixel_aspect);
  const double next_angle = remainder(get_azimuth(index + 1, pixel_aspect) - azimuth, NFH_TAU);
  const double neighbor_angle = previous_angle + next_angle;
  return (NfhRay){.x = (float)(direction.x / length),
                  .y = (float)(y / length),
                  .weight = (float)(neighbor_angle / (2 * NFH_TAU)),
                  .neighbor_weights = {(float)(sin(next_angle) / sin(neighbor_angle)),
                                       (float)(sin(previous_angle) / sin(neighbor_angle))}};
}

static void append_segment(NfhRays *rays, int index, bool is_near, double radius)
{
  NfhRay *ray = &rays->rays[index];
  const LatticeVector direction = get_direction(index);
  const double step_length =
      hypot(direction.x, direction.y) / nfh_max(abs(direction.x), abs(direction.y));

  /* Steps are counted in pixels of the major axis. Adjacent rays are half a step apart, which
   * prevents rings. */
  const int last = nfh_max(1, (int)lround(radius / step_length));
  for (int i = 0, major = 0; major < last; i++) {
    const int next =
        select_step(direction, pow(STEP_GROWTH, i + index % 2 / 2.0), rays->pixel_aspect);
    if (next > major) {
      major = nfh_min(next, last);
      if ((major * step_length <= MAX_NEAR_DISTANCE) == is_near)
        append_step(rays, is_near ? &ray->near_segment : &ray->far_segment,
                    make_step(direction, major, rays->pixel_aspect));
    }
  }
}

void nfh_rays_init(NfhRays *rays, double radius, double pixel_aspect)
{
  *rays = (NfhRays){.pixel_aspect = (float)pixel_aspect, .radii = {1}, .halo = 1};
  for (int i = 0; i < NFH_RAY_PAIR_COUNT; i++)
    rays->rays[i] = make_ray(i, rays->pixel_aspect);
  for (int i = 0; i < NFH_RAY_PAIR_COUNT; i += 2)
    append_segment(rays, i, true, radius);
  for (int i = 0; i < NFH_RAY_PAIR_COUNT; i++)
    append_segment(rays, i, false, radius);
}
