/* The positions at which ambient occlusion samples the heights around a pixel.
 *
 * Steps grow geometrically along a ray, so the cost is logarithmic in the radius. A distant step
 * reads heights that are blurred across the gap between rays, which prevents streaks. Rays follow
 * the pixel lattice, so most steps need no interpolation. */
#pragma once

static constexpr int NFH_RAY_COUNT = 32;
/* Only half of the rays are stored. Each has an opposite ray, with the negated offsets. */
static constexpr int NFH_RAY_PAIR_COUNT = NFH_RAY_COUNT / 2;
static constexpr int NFH_MAX_STEP_COUNT = 32 * NFH_RAY_PAIR_COUNT;
static constexpr int NFH_MAX_BLUR_LEVEL = 7;

/* A point on a ray: between two adjacent pixels, or the first of them if that is close enough. */
typedef struct {
  int x[2], y[2];
  float weights[2]; /* of the two height differences in the slope toward the point */
  int blur_level;   /* level n is level n - 1 blurred with taps 2^(n - 1) pixels apart */
} NfhRayStep;

typedef struct {
  int step_count;
  int interpolated_count; /* these steps come first; the others have a second weight of 0 */
} NfhRaySegment;

/* Close to the pixel, adjacent rays would read the same heights. So a ray with an odd index has no
 * near steps, and interpolates the near horizons of its two neighbors. */
typedef struct {
  float x, y;                /* the unit direction on the surface, y downward */
  float weight;              /* its fraction of the circle */
  float neighbor_weights[2]; /* of the previous and the next direction in this one */
  NfhRaySegment near_segment, far_segment;
} NfhRay;

typedef struct {
  NfhRay rays[NFH_RAY_PAIR_COUNT];
  NfhRayStep steps[NFH_MAX_STEP_COUNT]; /* those of all near segments, then of all far ones */
  float pixel_aspect;
  int step_count, max_blur_level;
  int radii[NFH_MAX_BLUR_LEVEL + 1]; /* the largest step offset at each blur level */
  int radius;                        /* the largest of those */
  int halo;                          /* including the support of the blurs */
} NfhRays;

/* `radius` is in pixels, and at most the setting's maximum. Slopes are per pixel width. */
void nfh_rays_init(NfhRays *rays, double radius, double pixel_aspect);
