/* Generated heights and normal maps, and measurements of them. */
#pragma once

#include "check.h"
#include "test-image.h"

#include "tools/registry.h"

#include <math.h>

#define PI 3.14159265358979323846
#define TAU (2 * PI)

/* A height in 0..1 at coordinates that run from 0 to 1 across the image. */
typedef double (*HeightFunction)(double x, double y);

double nfh_evaluate_flat(double x, double y);
double nfh_evaluate_ramp(double x, double y);
double nfh_evaluate_hills(double x, double y);   /* tiles */
double nfh_evaluate_terrain(double x, double y); /* does not tile */
double nfh_evaluate_panel(double x, double y);   /* a raised rectangle with hard edges */

/* Gray floats. */
TestImage nfh_render_height_function(HeightFunction function, int width, int height);

/* The main tool's map of heights or of a function, with default settings where `settings` is
 * nullptr. */
TestImage nfh_render_normal_map(const TestImage *heights, NfhPixelFormat format,
                                const NfhSettings *settings);
TestImage nfh_render_function_normal_map(HeightFunction function, int width, int height,
                                         NfhPixelFormat format, const NfhSettings *settings);

typedef struct {
  double x, y, z;
} Vector;

/* In the standard packing. Setting makes the pixel opaque. */
Vector nfh_get_normal(const TestImage *map, int x, int y);
void nfh_set_normal(TestImage *map, int x, int y, Vector vector);
TestImage nfh_make_uniform_normal_map(NfhPixelFormat format, int width, int height, Vector vector);

double nfh_get_length(Vector vector);
double nfh_get_angle(Vector a, Vector b); /* in degrees */
double nfh_get_mean_angle(const TestImage *a, const TestImage *b);

/* The status of planning `job`. `plan`, which may be nullptr, receives the cleared plan. */
NfhStatus nfh_try_plan(const NfhJob *job, NfhPlan *plan);

/* The largest difference between the job's result and `expected`, in the format of `expected`. */
double nfh_get_result_difference(const NfhJob *job, const TestImage *expected);

/* A value at coordinates in pixels. */
typedef double (*Surface)(double x, double y);

/* 0.4, which has no exact binary representation. */
double nfh_evaluate_constant(double x, double y);

/* `alpha` may be nullptr for opaque. */
TestImage nfh_draw_surface(NfhPixelFormat format, int width, int height, Surface gray,
                           Surface alpha);

/* Jobs for the main tool. */
NfhJob nfh_make_default_job(const TestImage *source);
NfhJob nfh_make_extended_edges_job(const TestImage *source);

/* The mode that `edges` auto resolves to. */
int nfh_detect_surface_edges(NfhPixelFormat format, int width, int height, Surface gray);

/* A pixel's normal in an OpenGL result, with y down as in the image. */
Vector nfh_get_normal_y_down(const TestImage *result, int x, int y);

/* The RMS angle in degrees, weighted by the alpha of `b`. */
double nfh_get_rms_angle(const TestImage *a, const TestImage *b);

/* Checks that the job's result holds unit normals, and alpha from 0 to 1. */
void nfh_check_unit_normals(const NfhJob *job);
