/* Invariants of the main tool, each on the smallest image that shows it. */
#include "height-fixtures.h"

#include <float.h>

static double evaluate_ramp(double x, double y)
{
  return (4 * x + 1000) / 65535.0;
}

static double evaluate_dome(double x, double y)
{
  return fmax(0, 1 - (pow(x - 15.5, 2) + pow(y - 15.5, 2)) / 256);
}

static double evaluate_waves(double x, double y)
{
  return 0.5 + 0.2 * sin(TAU * (x + 1) / 16) + 0.2 * sin(TAU * (y + 3) / 16);
}

static double evaluate_shifted_waves(double x, double y)
{
  return evaluate_waves(fmod(x + 5, 16), fmod(y + 9, 16));
}

static double evaluate_waves_on_a_slope(double x, double y)
{
  return evaluate_waves(x, 0) / 2 + y / 40.0;
}

static void check_uniform(const TestImage *result, double r, double g, double b, double tolerance)
{
  const double expected[] = {r, g, b};
  EACH_PIXEL (*result)
    for (int channel = 0; channel < 3; channel++)
      CHECK_NEAR(nfh_test_image_get_sample(result, x, y, channel), expected[channel], tolerance);
}

static void flat_is_exact_in_every_precision_and_convention()
{
  const double midpoints[] = {128 / 255.0, 32768 / 65535.0, 2147483648 / 4294967295.0, 0.5, 0.5,
                              0.5};
  for (NfhSampleType sample_type = 0; sample_type <= NFH_SAMPLE_DOUBLE; sample_type++)
    for (int flipped = 0; flipped <= 1; flipped++) {
      const NfhPixelFormat format = {sample_type, 3};
      TestImage source = nfh_draw_surface(format, 19, 5, nfh_evaluate_constant, nullptr);
      NfhJob job = nfh_make_default_job(&source);
      job.settings.convention = job.settings.flip_x = job.settings.invert = flipped;
      job.settings.edges = NFH_EDGES_EXTEND;
      job.settings.strength = 100000;
      TestImage result = nfh_render_job(&job, format);
      check_uniform(&result, midpoints[sample_type], midpoints[sample_type], 1, 0);
      FREE(&result, &source);
    }
}

static void a_shallow_16_bit_ramp_is_one_normal_through_every_kernel()
{
  TestImage source = nfh_draw_surface(GRAY_16, 256, 16, evaluate_ramp, nullptr);
  NfhJob job = nfh_make_default_job(&source);
  job.settings.strength = 65535 / 4.0;
  for (job.settings.kernel = 0; job.settings.kernel <= NFH_KERNEL_CENTRAL; job.settings.kernel++) {
    TestImage result = nfh_render_job(&job, RGB_FLOAT);
    check_uniform(&result, (1 - sqrt(0.5)) / 2, 0.5, (1 + sqrt(0.5)) / 2, 2e-7);
    FREE(&result);
  }
  FREE(&source);
}

static double evaluate_diagonal_ramp(double x, double y)
{
  return (4 * x - 8 * y + 1000) / 65535.0;
}

/* The surface rises by one pixel width per column, and by two per row, which is twice as long. */
static void pixel_aspect_scales_only_the_vertical_slope()
{
  TestImage source = nfh_draw_surface(GRAY_16, 32, 16, evaluate_diagonal_ramp, nullptr);
  NfhJob job = nfh_make_default_job(&source);
  job.settings.strength = 65535 / 4.0;
  job.settings.pixel_aspect = 0.5;
  TestImage result = nfh_render_job(&job, RGB_FLOAT);
  const double component = sqrt(1 / 3.0);
  check_uniform(&result, (1 - component) / 2, (1 - component) / 2, (1 + component) / 2, 2e-7);
  FREE(&result, &source);
}

static void a_dome_is_red_on_the_right_and_green_on_top_only_in_opengl()
{
  TestImage source = nfh_draw_surface(GRAY_8, 32, 32, evaluate_dome, nullptr);
  NfhJob job = nfh_make_default_job(&source);
  TestImage opengl = nfh_render_job(&job, RGB_8);
  job.settings.convention = NFH_CONVENTION_DIRECTX;
  TestImage directx = nfh_render_job(&job, RGB_8);

  CHECK(nfh_test_image_get_sample(&opengl, 28, 16, 0) > 0.7 &&
        nfh_test_image_get_sample(&directx, 28, 16, 0) > 0.7);
  CHECK(nfh_test_image_get_sample(&opengl, 16, 3, 1) > 0.7 &&
        nfh_test_image_get_sample(&directx, 16, 3, 1) < 0.3);
  FREE(&directx, &opengl, &source);
}

static void shifting_a_tile_and_filtering_it_commute()
{
  TestImage sources[] = {nfh_draw_surface(GRAY_8, 16, 16, evaluate_waves, nullptr),
                         nfh_draw_surface(GRAY_8, 16, 16, evaluate_shifted_waves, nullptr)};
  TestImage results[2];
  for (int i = 0; i < 2; i++) {
    const NfhJob job = nfh_make_default_job(&sources[i]);
    results[i] = nfh_render_job(&job, RGB_8);
  }
  EACH_PIXEL (results[1])
    for (int channel = 0; channel < 3; channel++)
      CHECK(nfh_test_image_get_sample(&results[1], x, y, channel) ==
            nfh_test_image_get_sample(&results[0], (x + 5) % 16, (y + 9) % 16, channel));
  FREE(&results[0], &results[1], &sources[0], &sources[1]);
}

static void automatic_edges_wrap_only_the_axes_that_tile()
{
  CHECK(nfh_detect_surface_edges(GRAY_16, 16, 16, evaluate_waves) == NFH_EDGES_WRAP);
  CHECK(nfh_detect_surface_edges(GRAY_16, 16, 16, evaluate_waves_on_a_slope) == NFH_EDGES_WRAP_X);
  CHECK(nfh_detect_surface_edges(GRAY_16, 64, 16, evaluate_ramp) == NFH_EDGES_WRAP_Y);
  CHECK(nfh_detect_surface_edges(GRAY_16, 10, 16, evaluate_waves_on_a_slope) == NFH_EDGES_EXTEND);
  CHECK(nfh_detect_surface_edges(GRAY_16, 2, 2, evaluate_ramp) == NFH_EDGES_EXTEND);
}

static void color_under_zero_alpha_has_no_effect()
{
  TestImage results[2];
  for (int i = 0; i < 2; i++) {
    TestImage source = nfh_draw_surface(RGBA_8, 32, 32, evaluate_dome, nullptr);
    EACH_PIXEL (source)
      if (evaluate_dome(x, y) < 0.2)
        nfh_test_image_set_gray(&source, x, y, nfh_get_random_double(), 0);
    const NfhJob job = nfh_make_default_job(&source);
    results[i] = nfh_render_job(&job, RGBA_8);
    FREE(&source);
  }
  CHECK(nfh_test_images_are_equal(&results[0], &results[1]));
  CHECK(nfh_test_image_get_sample(&results[0], 1, 1, 0) == 128 / 255.0);
  CHECK(nfh_test_image_get_sample(&results[0], 1, 1, 3) == 0);
  FREE(&results[0], &results[1]);
}

static void extreme_floats_give_finite_unit_normals()
{
  const double extremes[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 9e29, -9e29, 1e-44, 0, 1};
  for (int iteration = 0; iteration < nfh_get_iteration_count(60); iteration++) {
    TestImage source = nfh_test_image_new(RGBA_FLOAT, 21, 9);
    for (int i = 0; i < 21 * 9 * 4; i++)
      nfh_test_image_set_sample(&source, i % 21, i / 21 % 9, i / (21 * 9),
                                extremes[nfh_get_random_int(0, 9)]);
    NfhJob job = nfh_make_default_job(&source);
    job.settings.source = nfh_get_random_int(0, NFH_SOURCE_TERRAIN_RGB);
    job.settings.alpha = nfh_get_random_int(0, NFH_ALPHA_OPAQUE);
    job.settings.strength = iteration % 3 * 50000;
    nfh_check_unit_normals(&job);
    FREE(&source);
  }
}

static void invalid_settings_and_sizes_are_rejected()
{
  const NfhMemoryImage huge = nfh_memory_image_make(GRAY_8, NFH_MAX_EDGE_LENGTH + 1, 1, nullptr);
  NfhPlan plan;
  NfhJob job = nfh_make_default_job(&huge);
  CHECK(nfh_plan_init(&plan, &job, nullptr) == NFH_INVALID_SIZE);

  TestImage source = nfh_draw_surface(GRAY_8, 1, 1, nfh_evaluate_constant, nullptr);
  job = nfh_make_default_job(&source);
  job.settings.strength = NAN;
  CHECK(nfh_plan_init(&plan, &job, nullptr) == NFH_INVALID_SETTING);
  job = nfh_make_default_job(&source);
  job.settings.kernel = NFH_KERNEL_CENTRAL + 1;
  CHECK(nfh_plan_init(&plan, &job, nullptr) == NFH_INVALID_SETTING);
  FREE(&source);
}

RUN_TESTS(TEST(flat_is_exact_in_every_precision_and_convention),
          TEST(a_shallow_16_bit_ramp_is_one_normal_through_every_kernel),
          TEST(pixel_aspect_scales_only_the_vertical_slope),
          TEST(a_dome_is_red_on_the_right_and_green_on_top_only_in_opengl),
          TEST(shifting_a_tile_and_filtering_it_commute),
          TEST(automatic_edges_wrap_only_the_axes_that_tile),
          TEST(color_under_zero_alpha_has_no_effect), TEST(extreme_floats_give_finite_unit_normals),
          TEST(invalid_settings_and_sizes_are_rejected))
