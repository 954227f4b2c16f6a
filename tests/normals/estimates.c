/* The estimates of `strength` and of the channel weights. */
#include "height-fixtures.h"

#include "height/analysis/strength.h"
#include "height/analysis/weights.h"

static NfhStrengthEstimate estimate_strength(const TestImage *source, double meters_per_pixel)
{
  const NfhSettings settings = nfh_settings_make_default();
  NfhStrengthEstimate estimate = {};
  CHECK(nfh_estimate_strength(&source->image, &settings, meters_per_pixel, nullptr, &estimate) ==
        NFH_OK);
  return estimate;
}

typedef struct {
  double mean, max;
} TiltStatistics;

/* In degrees, at the estimated strength. Frees `source`. */
static TiltStatistics measure_tilts(TestImage source)
{
  NfhSettings settings = nfh_settings_make_default();
  settings.strength = estimate_strength(&source, 0).strength;
  TestImage map = nfh_render_normal_map(&source, RGB_FLOAT, &settings);
  TiltStatistics tilts = {};
  EACH_PIXEL (map) {
    const double tilt = nfh_get_angle(nfh_get_normal(&map, x, y), (Vector){0, 0, 1});
    tilts.mean += tilt / map.image.width / map.image.height;
    tilts.max = fmax(tilts.max, tilt);
  }
  FREE(&source, &map);
  return tilts;
}

static void the_mean_tilt_is_12_degrees_at_any_resolution()
{
  for (int size = 32; size <= 512; size *= 4)
    CHECK_NEAR(measure_tilts(nfh_render_height_function(nfh_evaluate_hills, size, size)).mean, 12,
               1);
}

static double evaluate_small_panel(double x, double y)
{
  return x > 600 && x < 620 && y > 70 && y < 90;
}

static void sparse_features_do_not_saturate()
{
  CHECK_NEAR(measure_tilts(nfh_draw_surface(GRAY_8, 900, 700, evaluate_small_panel, nullptr)).max,
             50, 6);
}

static double evaluate_faint_noise(double x, double y)
{
  return (127 + nfh_get_random_int(-2, 2)) / 255.0;
}

static void noise_on_a_flat_image_is_not_amplified()
{
  CHECK(measure_tilts(nfh_draw_surface(GRAY_8, 200, 200, evaluate_faint_noise, nullptr)).mean < 2);
}

static void flat_and_tiny_images_get_the_default()
{
  for (int size = 1; size < 100; size *= 3) {
    TestImage opaque = nfh_test_image_new(GRAY_8, size, size),
              transparent = nfh_test_image_new(RGBA_8, size, 2);
    CHECK(estimate_strength(&opaque, 0).strength == 8);
    CHECK(estimate_strength(&transparent, 0).strength == 8);
    FREE(&opaque, &transparent);
  }
}

static double evaluate_elevation(double x, double y)
{
  return 400 + 90 * nfh_evaluate_terrain(x / 64, y / 64);
}

static void elevations_get_their_true_slope_where_the_scale_is_known()
{
  TestImage source = nfh_draw_surface(GRAY_FLOAT, 64, 64, evaluate_elevation, nullptr);
  CHECK(estimate_strength(&source, 0).is_in_meters);
  CHECK(estimate_strength(&source, 4).strength == 0.25);
  CHECK_NEAR(measure_tilts(source).mean, 12, 1);
}

/* Bricks (even rows) and mortar have the same luminance, and lighting varies over both. */
static void fitted_weights_separate_the_marked_colors_and_ignore_lighting()
{
  const double colors[2][3] = {{0.6, 0.3, 0.25}, {0.385, 0.385, 0.385}};
  TestImage source = nfh_test_image_new(RGB_16, 100, 80);
  EACH_PIXEL (source)
    for (int channel = 0; channel < 3; channel++)
      nfh_test_image_set_sample(&source, x, y, channel,
                                colors[y % 2][channel] + 0.2 * sin(x / 5.0));
  NfhColorCovariance covariance;
  NfhColorMean high = {}, low = {};
  NfhJob job = nfh_job_make_default(&nfh_tool_processed_height, &source.image);
  CHECK(nfh_compute_color_covariance(&source.image, &covariance) == NFH_OK);
  for (int x = -5; x < 40; x++)
    nfh_color_mean_add_pixel(&high, &source.image, x, 10);
  CHECK(high.count == 40);
  CHECK(!nfh_fit_channel_weights(&covariance, &high, &low, &job.settings));
  CHECK(!nfh_fit_channel_weights(&covariance, &high, &high, &job.settings));
  for (int x = 50; x < 90; x++)
    nfh_color_mean_add_pixel(&low, &source.image, x, 31);
  CHECK(nfh_fit_channel_weights(&covariance, &high, &low, &job.settings));

  TestImage heights = nfh_render_job(&job, GRAY_FLOAT);
  EACH_PIXEL (heights)
    CHECK_NEAR(nfh_test_image_get_sample(&heights, x, y, 0), 1 - y % 2, 0.2);
  FREE(&source, &heights);
}

RUN_TESTS(TEST(the_mean_tilt_is_12_degrees_at_any_resolution),
          TEST(sparse_features_do_not_saturate), TEST(noise_on_a_flat_image_is_not_amplified),
          TEST(flat_and_tiny_images_get_the_default),
          TEST(elevations_get_their_true_slope_where_the_scale_is_known),
          TEST(fitted_weights_separate_the_marked_colors_and_ignore_lighting))
