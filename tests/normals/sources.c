/* The ways in which raw values become heights. */
#include "height-fixtures.h"

#include "tools/copy.h"

static void check_tilt(const NfhJob *job, double expected_degrees, double tolerance)
{
  TestImage result = nfh_render_job(job, RGB_FLOAT);
  const Vector expected = {-sin(expected_degrees * PI / 180), 0, cos(expected_degrees * PI / 180)};
  EACH_PIXEL (result)
    CHECK_NEAR(nfh_get_angle(nfh_get_normal(&result, x, y), expected), 0, tolerance);
  FREE(&result);
}

static void encoded_elevations_give_their_true_slope()
{
  const struct {
    NfhHeightChannel source;
    int origin, units_per_meter;
  } encodings[] = {{NFH_SOURCE_TERRARIUM, 32768 * 256, 256}, {NFH_SOURCE_TERRAIN_RGB, 100000, 10}};
  for (int i = 0; i < 2; i++) {
    TestImage source = nfh_test_image_new(RGB_8, 300, 4);
    EACH_PIXEL (source)
      nfh_test_image_set_rgb24(&source, x, y,
                               encodings[i].origin + (2 * x - 100) * encodings[i].units_per_meter);
    NfhJob job = nfh_make_default_job(&source);
    job.settings.source = encodings[i].source;
    job.settings.strength = 0.5;
    check_tilt(&job, 45, 1e-4);
    FREE(&source);
  }
}

static void ignored_alpha_masks_no_pixel()
{
  TestImage source = nfh_test_image_new_noise(RGBA_8, 40, 9, 0.5);
  EACH_PIXEL (source)
    nfh_test_image_set_sample(&source, x, y, 2, x / 255.0);
  NfhJob job = nfh_make_default_job(&source);
  job.settings.source = NFH_SOURCE_BLUE;
  job.settings.source_alpha = NFH_SOURCE_ALPHA_IGNORE;
  job.settings.strength = 255;
  check_tilt(&job, 45, 1e-4);
  FREE(&source);
}

static void no_data_values_are_masked()
{
  const double no_data[] = {-9999, -32767, -32768};
  for (int i = 0; i < 6; i++) {
    TestImage source = nfh_test_image_new(i < 3 ? GRAY_FLOAT : RGB_FLOAT, 20, 20);
    EACH_PIXEL (source)
      nfh_test_image_set_gray(&source, x, y, x > 5 && x < 9 && y > 5 ? no_data[i % 3] : -10500, 1);
    const NfhJob job = nfh_make_default_job(&source);
    check_tilt(&job, 0, 0);
    FREE(&source);
  }
}

static void the_processed_height_reproduces_the_normal_map()
{
  TestImage source = nfh_render_height_function(nfh_evaluate_hills, 70, 50);
  NfhJob job = nfh_job_make_default(&nfh_tool_processed_height, &source.image);
  job.settings.invert = true;
  job.settings.smooth = 2;
  job.settings.detail_medium = 3;
  TestImage heights = nfh_render_job(&job, GRAY_FLOAT);
  TestImage expected = nfh_render_normal_map(&source, RGB_FLOAT, &job.settings);
  TestImage result = nfh_render_normal_map(&heights, RGB_FLOAT, nullptr);
  CHECK_NEAR(nfh_get_max_difference(&result, &expected), 0, 1e-4);
  FREE(&source, &heights, &expected, &result);
}

static void copying_gray_to_rgb_is_exact_in_every_precision()
{
  for (int i = 0; i < 2 * NFH_SAMPLE_TYPE_COUNT; i++) {
    TestImage source = nfh_test_image_new_noise((NfhPixelFormat){i / 2, 1 + i % 2}, 37, 5, 0);
    const NfhJob job = nfh_job_make_default(&nfh_tool_copy, &source.image);
    TestImage result = nfh_render_job_in_chunks(&job, (NfhPixelFormat){i / 2, 3 + i % 2});
    EACH_PIXEL (result)
      for (int channel = 0; channel < 3 + i % 2; channel++)
        CHECK(nfh_test_image_get_sample(&result, x, y, channel) ==
              nfh_test_image_get_sample(&source, x, y, channel / 3));
    FREE(&source, &result);
  }
}

RUN_TESTS(TEST(copying_gray_to_rgb_is_exact_in_every_precision),
          TEST(encoded_elevations_give_their_true_slope), TEST(ignored_alpha_masks_no_pixel),
          TEST(no_data_values_are_masked), TEST(the_processed_height_reproduces_the_normal_map))
