/* Denoising, against the surface without its noise. */
#include "height-fixtures.h"

#include <stdio.h>

static constexpr int SIZE = 192;

/* Courses of 64 by 32 pixels, with joints of 8. */
static double evaluate_bricks(double x, double y)
{
  return fmod(y, 32) < 8 || fmod(x + 32 * floor(y / 32), 64) < 8 ? 0.35 : 0.65;
}

/* With grain, stains and isolated specks. */
static double evaluate_noisy_bricks(double x, double y)
{
  return evaluate_bricks(x, y) + 0.12 * (nfh_get_random_double() - 0.5) +
         0.03 * sin(TAU * x / 16) * sin(TAU * y / 12) + 0.3 * (nfh_get_random_double() < 0.002);
}

static NfhJob make_denoise_job(const TestImage *source, double amount)
{
  NfhJob job = nfh_make_extended_edges_job(source);
  job.settings.edges = NFH_EDGES_WRAP;
  job.settings.strength = 4;
  job.settings.denoise = amount;
  job.settings.alpha = NFH_ALPHA_HEIGHT;
  return job;
}

static TestImage render_denoised(const TestImage *source, double amount, NfhPixelFormat format)
{
  const NfhJob job = make_denoise_job(source, amount);
  return nfh_render_job(&job, format);
}

static void grain_stains_and_specks_are_removed_better_than_by_any_blur()
{
  TestImage clean = nfh_draw_surface(GRAY_16, SIZE, SIZE, evaluate_bricks, nullptr);
  TestImage noisy = nfh_draw_surface(GRAY_16, SIZE, SIZE, evaluate_noisy_bricks, nullptr);
  TestImage expected = render_denoised(&clean, 0, RGB_FLOAT);
  TestImage result = render_denoised(&noisy, 0.5, RGB_FLOAT);
  const double angle = nfh_get_rms_angle(&result, &expected);

  NfhJob job = make_denoise_job(&noisy, 0);
  for (int i = 0; i < 4; i++) {
    job.settings.smooth = 0.5 * i;
    TestImage blurred = nfh_render_job(&job, RGB_FLOAT);
    const double blurred_angle = nfh_get_rms_angle(&blurred, &expected);
    printf("# %.2f degrees, %.2f with smooth %g\n", angle, blurred_angle, job.settings.smooth);
    CHECK(angle < 0.6 * blurred_angle);
    FREE(&blurred);
  }
  FREE(&result, &expected, &noisy, &clean);
}

static double evaluate_step(double x, double y)
{
  return x < SIZE / 2.0 ? 0.25 : 0.75;
}

static void a_step_keeps_its_height_within_one_pixel()
{
  TestImage source = nfh_draw_surface(GRAY_16, SIZE, 8, evaluate_step, nullptr);
  for (int i = 1; i <= 10; i += nfh_select_size(1, 3)) {
    TestImage result = render_denoised(&source, i / 10.0, RGBA_FLOAT);
    CHECK_NEAR(nfh_test_image_get_sample(&result, SIZE / 2, 4, 3) -
                   nfh_test_image_get_sample(&result, SIZE / 2 - 1, 4, 3),
               0.5, 0.05);
    FREE(&result);
  }
  FREE(&source);
}

static void the_result_is_independent_of_contrast_and_offset()
{
  TestImage source = nfh_draw_surface(GRAY_FLOAT, SIZE, SIZE, evaluate_noisy_bricks, nullptr);
  TestImage expected = render_denoised(&source, 0.5, RGB_FLOAT);
  const double gains[] = {0.01, -5, 3000}, offsets[] = {0.1, 20, -700};
  for (int i = 0; i < 3; i++) {
    TestImage scaled = nfh_test_image_new(GRAY_FLOAT, SIZE, SIZE);
    EACH_PIXEL (scaled)
      nfh_test_image_set_sample(
          &scaled, x, y, 0, nfh_test_image_get_sample(&source, x, y, 0) * gains[i] + offsets[i]);
    NfhJob job = make_denoise_job(&scaled, 0.5);
    job.settings.strength /= fabs(gains[i]);
    job.settings.invert = gains[i] < 0;
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 1e-3);
    FREE(&scaled);
  }
  FREE(&expected, &source);
}

static void the_effect_grows_gradually_from_zero()
{
  TestImage source = nfh_draw_surface(GRAY_16, 64, 64, evaluate_noisy_bricks, nullptr);
  TestImage previous = render_denoised(&source, 0, RGB_FLOAT);
  for (int i = 1; i <= 50; i++) {
    TestImage result = render_denoised(&source, i / 100.0, RGB_FLOAT);
    CHECK_NEAR(nfh_get_rms_angle(&result, &previous), 0, i == 1 ? 0.01 : 1);
    FREE(&previous);
    previous = result;
  }
  FREE(&previous, &source);
}

static void a_preview_has_the_edges_of_the_downsampled_result()
{
  TestImage source = nfh_draw_surface(GRAY_16, SIZE, SIZE, evaluate_noisy_bricks, nullptr);
  TestImage result = render_denoised(&source, 0.5, RGBA_FLOAT);
  for (int factor = 2; factor <= 4; factor *= 2) {
    TestImage expected = nfh_test_image_downsample(&result, factor);
    TestImage downsampled = nfh_test_image_downsample(&source, factor);
    NfhJob job = make_denoise_job(&downsampled, 0.5);
    job.scale = 1.0 / factor;
    TestImage preview = nfh_render_job(&job, RGBA_FLOAT);
    double error_sum = 0;
    EACH_PIXEL (preview)
      error_sum += fabs(nfh_test_image_get_sample(&preview, x, y, 3) -
                        nfh_test_image_get_sample(&expected, x, y, 3));
    /* 5% of the height of a brick. */
    CHECK_NEAR(error_sum * factor * factor / (SIZE * SIZE), 0, 0.015);
    FREE(&preview, &downsampled, &expected);
  }
  FREE(&result, &source);
}

RUN_TESTS(TEST(a_preview_has_the_edges_of_the_downsampled_result),
          TEST(grain_stains_and_specks_are_removed_better_than_by_any_blur),
          TEST(a_step_keeps_its_height_within_one_pixel),
          TEST(the_result_is_independent_of_contrast_and_offset),
          TEST(the_effect_grows_gradually_from_zero))
