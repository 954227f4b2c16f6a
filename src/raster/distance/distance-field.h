/* The signed Euclidean distance from each pixel to the subpixel contour of a shape.
 *
 * Each crossing lies on a row or a column, so for either axis the transform is separable: first the
 * distance along each line, then a minimum over the lines. */
#pragma once

#include "raster/distance/contour.h"
#include "raster/domain.h"

/* The radius of the shape's values that affect a distance of at most `max_inside`. */
int nfh_distance_field_get_halo(float max_inside);

/* Allocates and computes `area`, clamped to -max_outside .. max_inside and positive inside.
 * `max_inside` is at least `max_outside`. Returns false if an allocation fails; free the plane in
 * either case. */
[[nodiscard]] bool nfh_compute_distance_field(NfhShape shape, const NfhImageDomain *domain,
                                              float max_inside, float max_outside, NfhRect area,
                                              NfhPlane *distances);

/* A crossing, relative to the first line and the first pixel of a pass. */
typedef struct {
  int line;
  float position;
} NfhSeed;

/* One axis of the transform. It runs in strips: one vector of pixels on each line. */
typedef struct {
  /* The seeds of strip s are those from strip_starts[s] to strip_starts[s + 1]. The strips -1 and
   * `strip_count` have the seeds before and after the pixels. */
  const NfhSeed *seeds;
  const int *strip_starts;
  int strip_count;
  int first_line, line_count; /* the lines for which distances are requested */
  int radius;                 /* greater distances are clamped to this */
  /* One column per line. Row s is for the first seed after strip s, and row -1 for the last seed
   * before the current strip. */
  NfhPlane neighbors;
  float *costs;         /* one vector per line */
  const float *squares; /* i * i, for |i| up to radius + NFH_PLANE_ROW_PADDING */
} NfhDistancePass;

typedef struct {
  int lane_count;
  /* Sets each row of `squared_distances` to those of a strip: one vector per requested line. */
  void (*run_x_pass)(const NfhDistancePass *pass, const NfhPlane *squared_distances);
  /* Replaces the shape's values in `plane` by the signed distances. `x_distances` is the result of
   * run_x_pass(), and `scratch` holds one vector per requested line. */
  void (*run_y_pass)(const NfhDistancePass *pass, const NfhPlane *x_distances, float *scratch,
                     float max_inside, float max_outside, const NfhPlane *plane);
} NfhDistanceKernels;

NFH_DECLARE_KERNELS(NfhDistanceKernels, nfh_distance_kernels)
