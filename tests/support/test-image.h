/* Images for tests, read and written one sample at a time without the core's kernels. */
#pragma once

#include "plan/plan.h"

#define GRAY_8 ((NfhPixelFormat){NFH_SAMPLE_U8, 1})
#define GRAY_16 ((NfhPixelFormat){NFH_SAMPLE_U16, 1})
#define GRAY_FLOAT ((NfhPixelFormat){NFH_SAMPLE_FLOAT, 1})
#define GRAY_ALPHA_8 ((NfhPixelFormat){NFH_SAMPLE_U8, 2})
#define RGB_8 ((NfhPixelFormat){NFH_SAMPLE_U8, 3})
#define RGBA_8 ((NfhPixelFormat){NFH_SAMPLE_U8, 4})
#define RGB_16 ((NfhPixelFormat){NFH_SAMPLE_U16, 3})
#define RGB_FLOAT ((NfhPixelFormat){NFH_SAMPLE_FLOAT, 3})
#define RGBA_FLOAT ((NfhPixelFormat){NFH_SAMPLE_FLOAT, 4})

typedef NfhMemoryImage TestImage;

/* Loops over `x` and `y`. */
#define EACH_PIXEL(test_image)                                                                     \
  for (int y = 0; y < (test_image).image.height; y++)                                              \
    for (int x = 0; x < (test_image).image.width; x++)

/* Black and, with alpha, transparent. */
TestImage nfh_test_image_new(NfhPixelFormat format, int width, int height);
void nfh_test_image_free(TestImage *image);
void nfh_test_images_free(TestImage **images);
#define FREE(...) nfh_test_images_free((TestImage *[]){__VA_ARGS__, nullptr})

/* Samples are normalized to a maximum of 1. `channel` indexes the format's own channels. */
double nfh_test_image_get_sample(const TestImage *image, int x, int y, int channel);
void nfh_test_image_set_sample(TestImage *image, int x, int y, int channel, double value);

/* 1 in a format without alpha. */
double nfh_test_image_get_alpha(const TestImage *image, int x, int y);

/* Sets R, G and B to the three bytes of `code`, the most significant first. */
void nfh_test_image_set_rgb24(TestImage *image, int x, int y, int code);

/* Sets every color channel to `gray`, and alpha if there is one. */
void nfh_test_image_set_gray(TestImage *image, int x, int y, double gray, double alpha);

/* Noise in every channel. `invalid_fraction` of the pixels are transparent, or NaN in a float
 * format without alpha. */
TestImage nfh_test_image_new_noise(NfhPixelFormat format, int width, int height,
                                   double invalid_fraction);

/* A float image of the means of `factor` by `factor` pixels. Color is weighted by alpha. */
TestImage nfh_test_image_downsample(const TestImage *image, int factor);

bool nfh_test_images_are_equal(const TestImage *a, const TestImage *b);

/* The largest difference between two samples; NaN if there is one. */
double nfh_get_max_difference(const TestImage *a, const TestImage *b);

NfhPixelFormat nfh_get_random_format();

/* The job's whole result, in one call or in random rectangles. The job must succeed. */
TestImage nfh_render_job(const NfhJob *job, NfhPixelFormat format);
TestImage nfh_render_job_in_chunks(const NfhJob *job, NfhPixelFormat format);
