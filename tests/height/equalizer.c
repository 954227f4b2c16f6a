/* Smoothing and the detail bands, against a direct Gaussian in double precision. */
#include "height-fixtures.h"

#include "raster/padding.h"

#include <stdlib.h>

/* NOLINTBEGIN(clang-analyzer-security.ArrayBound): lengths are positive, and radii not negative */

/* Fills `radius` values before and after `line`, from the inside out. */
static void pad_line(double *line, int length, int radius, NfhBorder border)
{
  const int last = length - 1;
  for (int i = 1; i <= radius; i++) {
    const bool wraps = border == NFH_BORDER_WRAP, clamps = border == NFH_BORDER_CLAMP || last == 0;
    line[-i] = wraps ? line[length - i] : clamps ? line[0] : 2 * line[0] - line[i];
    line[last + i] = wraps ? line[i - 1] : clamps ? line[last] : 2 * line[last] - line[last - i];
  }
}

/* Blurs `line_count` lines that start `line_stride` apart, and whose values are `stride` apart. */
static void blur_lines(double *line, int line_count, ptrdiff_t line_stride, int length,
                       ptrdiff_t stride, NfhBorder border, double sigma)
{
  const int radius = (int)ceil(6 * sigma);
  double *padded = calloc(length + 4 * radius + 1, sizeof *padded);
  double *taps = padded + length + 2 * (ptrdiff_t)radius, tap_sum = 0;
  for (int i = -radius; i <= radius; i++)
    tap_sum += taps[i + radius] = i == 0 ? 1 : exp(-i * i / (2 * sigma * sigma));

  for (; line_count > 0; line_count--, line += line_stride) {
    for (int index = 0; index < length; index++)
      padded[radius + index] = line[index * stride];
    pad_line(padded + radius, length, radius, border);
    for (int index = 0; index < length; index++) {
      double sum = 0;
      for (int i = 0; i <= 2 * radius; i++)
        sum += padded[index + i] * taps[i];
      line[index * stride] = sum / tap_sum;
    }
  }
  free(padded);
}

/* NOLINTEND(clang-analyzer-security.ArrayBound) */

/* Blurs the source's first channel times its last, or its last alone. */
static double *compute_reference_blur(const TestImage *source, NfhEdgeMode edges, double sigma,
                                      bool alpha_only)
{
  const int width = source->image.width, height = source->image.height;
  const NfhPaddedSource borders = nfh_padded_source_make(nullptr, width, height, edges);
  double *values = calloc((size_t)width * height, sizeof *values);
  for (int i = 0; i < width * height; i++)
    values[i] = nfh_test_image_get_sample(source, i % width, i / width, 1) *
                (alpha_only ? 1 : nfh_test_image_get_sample(source, i % width, i / width, 0));
  blur_lines(values, height, width, width, 1, borders.border_x, sigma);
  blur_lines(values, width, 1, height, width, borders.border_y, sigma);
  return values;
}

static double evaluate_grain(double x, double y)
{
  return 0.48 + 0.02 * nfh_get_random_double() + 0.015 * sin(x / 9 + y / 17) + x / 9000;
}

static double evaluate_random_mask(double x, double y)
{
  return nfh_get_random_double() < 0.7 && fmod(x + y, 70) < 50;
}

/* Reads the processed heights from alpha. */
static void check_against_oracle(const TestImage *source, NfhJob job, double tolerance)
{
  const NfhSettings *settings = &job.settings;
  const double sigmas[] = {settings->smooth, hypot(settings->smooth, settings->detail_size),
                           hypot(settings->smooth, 8 * settings->detail_size)};
  double *sums[3], *weights[3];
  for (int band = 0; band < 3; band++) {
    sums[band] = compute_reference_blur(source, settings->edges, sigmas[band], false);
    weights[band] = compute_reference_blur(source, settings->edges, sigmas[band], true);
  }
  job.settings.alpha = NFH_ALPHA_HEIGHT;
  job.isa = nfh_get_random_int(NFH_ISA_BASELINE, nfh_isa_detect());
  TestImage result = nfh_render_job(&job, RGBA_FLOAT);

  const int width = source->image.width;
  for (int i = 0; i < width * source->image.height; i++) {
    double h[3];
    for (int band = 0; band < 3; band++)
      h[band] = sums[band][i] / weights[band][i];
    const double expected = settings->detail_fine * (h[0] - h[1]) +
                            settings->detail_medium * (h[1] - h[2]) +
                            settings->detail_large * (h[2] - 0.5) + 0.5;
    const bool is_invalid = nfh_test_image_get_sample(source, i % width, i / width, 1) == 0;
    CHECK_NEAR(nfh_test_image_get_sample(&result, i % width, i / width, 3),
               is_invalid ? 0 : expected, tolerance);
  }
  for (int band = 0; band < 3; band++) {
    free(sums[band]);
    free(weights[band]);
  }
  FREE(&result);
}

static TestImage make_random_source(Surface alpha)
{
  const int width =
      nfh_get_random_double() < 0.2 ? nfh_get_random_int(257, 600) : nfh_get_random_int(1, 60);
  const int height = nfh_get_random_int(1, width > 60 ? 12 : 60);
  const bool is_transposed = nfh_get_random_double() < 0.5;
  return nfh_draw_surface((NfhPixelFormat){NFH_SAMPLE_U16, 2}, is_transposed ? height : width,
                          is_transposed ? width : height, evaluate_grain, alpha);
}

static void smoothing_is_a_gaussian_of_any_sigma_under_every_edge_mode()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(60); iteration++) {
    TestImage source = make_random_source(nullptr);
    NfhJob job = nfh_make_extended_edges_job(&source);
    job.settings.edges = nfh_get_random_int(NFH_EDGES_EXTEND, NFH_EDGES_WRAP_Y);
    job.settings.smooth = 256 * pow(0.001, nfh_get_random_double());
    check_against_oracle(&source, job, 1e-5);
    FREE(&source);
  }
}

static void each_band_has_its_own_gain_and_invalid_pixels_have_no_weight()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(60); iteration++) {
    const bool has_invalid_pixels = iteration % 2;
    TestImage source = make_random_source(has_invalid_pixels ? evaluate_random_mask : nullptr);
    NfhJob job = nfh_make_extended_edges_job(&source);
    job.settings.edges =
        nfh_get_random_int(has_invalid_pixels ? NFH_EDGES_CLAMP : NFH_EDGES_EXTEND, NFH_EDGES_WRAP);
    job.settings.smooth = nfh_get_random_int(0, 2) * 4 * nfh_get_random_double();
    job.settings.detail_size = 0.5 * pow(24, nfh_get_random_double());
    job.settings.detail_fine = nfh_get_random_int(0, 3);
    job.settings.detail_medium = nfh_get_random_int(0, 3);
    job.settings.detail_large = nfh_get_random_int(0, 3);
    check_against_oracle(&source, job, 4e-5);
    FREE(&source);
  }
}

static double evaluate_weave(double x, double y)
{
  return 0.2 + 0.05 * sin(x) * sin(y);
}

static double evaluate_unevenly_lit_weave(double x, double y)
{
  return evaluate_weave(x, y) + x / 300;
}

static void zero_large_gain_removes_uneven_lighting_and_centers_on_mid_gray()
{
  TestImage even = nfh_draw_surface(GRAY_16, 155, 155, evaluate_weave, nullptr);
  TestImage uneven = nfh_draw_surface(GRAY_16, 155, 155, evaluate_unevenly_lit_weave, nullptr);
  NfhJob job = nfh_make_extended_edges_job(&even);
  TestImage expected = nfh_render_job(&job, RGB_FLOAT);
  job.source = &uneven.image;
  TestImage tilted = nfh_render_job(&job, RGB_FLOAT);
  job.settings.detail_large = 0;
  job.settings.alpha = NFH_ALPHA_HEIGHT;
  TestImage equalized = nfh_render_job(&job, RGBA_FLOAT);

  CHECK(nfh_get_rms_angle(&equalized, &expected) < nfh_get_rms_angle(&tilted, &expected) / 50);
  CHECK_NEAR(nfh_test_image_get_sample(&equalized, 22, 22, 3), 0.5, 0.01);
  FREE(&equalized, &tilted, &expected, &uneven, &even);
}

RUN_TESTS(TEST(smoothing_is_a_gaussian_of_any_sigma_under_every_edge_mode),
          TEST(each_band_has_its_own_gain_and_invalid_pixels_have_no_weight),
          TEST(zero_large_gain_removes_uneven_lighting_and_centers_on_mid_gray))
