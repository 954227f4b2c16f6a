#include "height-fixtures.h"
#include "tool-invariants.h"

typedef struct {
  TestImage heights;
  double strength;
  int edges;
} RecoveredHeights;

static RecoveredHeights recover_heights(const TestImage *map, const NfhSettings *settings)
{
  NfhJob job = nfh_job_make_default(&nfh_tool_height_from_normal, &map->image);
  if (settings)
    job.settings = *settings;
  NfhPlan plan;
  TestImage heights = nfh_test_image_new(GRAY_FLOAT, map->image.width, map->image.height);
  CHECK(nfh_plan_init(&plan, &job, nullptr) == NFH_OK &&
        nfh_plan_render(&plan, &heights.image, heights.view.rect, nullptr) == NFH_OK);
  nfh_plan_clear(&plan);
  return (RecoveredHeights){heights, plan.analysis.strength, plan.job.settings.edges};
}

/* The range of the error as a fraction of the height range, over the valid pixels. */
static double compute_relative_error(const RecoveredHeights *recovered, const TestImage *expected,
                                     double strength)
{
  double low = INFINITY, high = -INFINITY, min_height = INFINITY, max_height = -INFINITY;
  EACH_PIXEL (*expected) {
    const double height = nfh_test_image_get_sample(expected, x, y, 0) * strength;
    const double error =
        nfh_test_image_get_sample(&recovered->heights, x, y, 0) * recovered->strength - height;
    low = fmin(low, error);
    high = fmax(high, error);
    min_height = fmin(min_height, height);
    max_height = fmax(max_height, height);
  }
  return (high - low) / (max_height - min_height);
}

static double evaluate_x_tiling(double x, double y)
{
  return nfh_evaluate_hills(x, 0.61 * y);
}

static double evaluate_y_tiling(double x, double y)
{
  return nfh_evaluate_hills(0.73 * x, y);
}

static const HeightFunction functions_by_edges[] = {[NFH_EDGES_EXTEND] = nfh_evaluate_terrain,
                                                    [NFH_EDGES_CLAMP] = nfh_evaluate_terrain,
                                                    [NFH_EDGES_WRAP] = nfh_evaluate_hills,
                                                    [NFH_EDGES_WRAP_X] = evaluate_x_tiling,
                                                    [NFH_EDGES_WRAP_Y] = evaluate_y_tiling};

static void the_height_fills_the_range_and_its_strength_reproduces_the_map()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(20); iteration++) {
    NfhSettings settings = nfh_settings_make_default();
    settings.edges = NFH_EDGES_EXTEND + iteration % 5;
    settings.kernel = iteration % 4;
    settings.convention = nfh_get_random_int(0, 1);
    settings.packing = nfh_get_random_int(0, 3);
    TestImage expected =
        nfh_render_height_function(functions_by_edges[settings.edges], nfh_get_random_int(70, 300),
                                   nfh_get_random_int(70, 140));
    settings.strength = 15;
    TestImage map = nfh_render_normal_map(&expected, RGBA_FLOAT, &settings);
    RecoveredHeights recovered = recover_heights(&map, &settings);
    CHECK_NEAR(compute_relative_error(&recovered, &expected, settings.strength), 0, 0.015);

    double low = 1, high = 0;
    EACH_PIXEL (expected) {
      low = fmin(low, nfh_test_image_get_sample(&recovered.heights, x, y, 0));
      high = fmax(high, nfh_test_image_get_sample(&recovered.heights, x, y, 0));
    }
    CHECK(low == 0 && high == 1);
    settings.strength = recovered.strength;
    TestImage reproduced = nfh_render_normal_map(&recovered.heights, RGBA_FLOAT, &settings);
    CHECK_NEAR(nfh_get_mean_angle(&map, &reproduced), 0, 0.1);
    FREE(&expected, &map, &recovered.heights, &reproduced);
  }
}

/* Only the prime lengths get a mirrored margin. */
static void prime_lengths_are_as_accurate_as_others()
{
  NfhSettings settings = nfh_settings_make_default();
  for (settings.edges = NFH_EDGES_EXTEND; settings.edges <= NFH_EDGES_CLAMP; settings.edges++) {
    double errors[2];
    for (int is_prime = 0; is_prime <= 1; is_prime++) {
      TestImage expected =
          nfh_render_height_function(nfh_evaluate_terrain, 66 + is_prime, 72 + is_prime);
      TestImage map = nfh_render_normal_map(&expected, RGB_FLOAT, &settings);
      RecoveredHeights recovered = recover_heights(&map, &settings);
      errors[is_prime] = compute_relative_error(&recovered, &expected, settings.strength);
      FREE(&expected, &map, &recovered.heights);
    }
    CHECK_NEAR(errors[1], errors[0], 2e-4);
  }
}

static void automatic_edges_wrap_only_the_axes_that_tile()
{
  for (int edges = NFH_EDGES_EXTEND; edges <= NFH_EDGES_WRAP_Y; edges++) {
    /* A plane's map is constant, but it does not tile. */
    const bool is_plane = edges == NFH_EDGES_CLAMP;
    TestImage expected = nfh_render_height_function(
        is_plane ? nfh_evaluate_ramp : functions_by_edges[edges], 131, 97);
    TestImage map = nfh_render_normal_map(&expected, RGB_16, nullptr);
    RecoveredHeights recovered = recover_heights(&map, nullptr);
    CHECK(recovered.edges == (is_plane ? NFH_EDGES_EXTEND : edges));
    CHECK_NEAR(compute_relative_error(&recovered, &expected, 8), 0, is_plane ? 0.001 : 0.015);
    FREE(&expected, &map, &recovered.heights);
  }
}

static void a_rough_height_survives_an_8_bit_map()
{
  TestImage expected = nfh_render_height_function(nfh_evaluate_hills, 128, 128);
  EACH_PIXEL (expected)
    nfh_test_image_set_sample(&expected, x, y, 0,
                              nfh_test_image_get_sample(&expected, x, y, 0) +
                                  0.08 * nfh_get_random_double());
  TestImage map = nfh_render_normal_map(&expected, RGB_8, nullptr);
  RecoveredHeights recovered = recover_heights(&map, nullptr);

  double a = 0, b = 0, aa = 0, bb = 0, ab = 0;
  EACH_PIXEL (expected) {
    const double p = nfh_test_image_get_sample(&expected, x, y, 0),
                 q = nfh_test_image_get_sample(&recovered.heights, x, y, 0);
    a += p / 128;
    b += q / 128;
    aa += p * p;
    bb += q * q;
    ab += p * q;
  }
  CHECK_NEAR((ab - a * b) / sqrt((aa - a * a) * (bb - b * b)), 1, 0.005);
  FREE(&expected, &map, &recovered.heights);
}

static void hard_edges_leave_no_checkerboard()
{
  TestImage map = nfh_render_function_normal_map(nfh_evaluate_panel, 100, 100, RGB_8, nullptr);
  RecoveredHeights recovered = recover_heights(&map, nullptr);
  for (int y = 1; y < 99; y++)
    for (int x = 1; x < 99; x++) {
      const bool is_near_outline =
          x >= 25 && x < 75 && y >= 20 && y < 65 && !(x >= 35 && x < 65 && y >= 30 && y < 55);
      const double height = nfh_test_image_get_sample(&recovered.heights, x, y, 0);
      if (!is_near_outline) {
        CHECK_NEAR(nfh_test_image_get_sample(&recovered.heights, x + 1, y, 0), height, 0.015);
        CHECK_NEAR(nfh_test_image_get_sample(&recovered.heights, x, y + 1, 0), height, 0.015);
      }
    }
  FREE(&map, &recovered.heights);
}

static void invalid_pixels_do_not_bias_the_valid_ones()
{
  /* The larger is inpainted on a downsampled grid. */
  for (int size = 130; size <= 520; size *= 4) {
    NfhSettings settings = nfh_settings_make_default();
    settings.edges = NFH_EDGES_EXTEND;
    TestImage expected = nfh_render_height_function(nfh_evaluate_terrain, size, size);
    EACH_PIXEL (expected) {
      const double distance = hypot(x - size / 2.0, y - size / 2.0) / size;
      if (distance > 0.45 || distance < 0.15 || nfh_get_random_double() < 0.02)
        nfh_test_image_set_sample(&expected, x, y, 0, NAN);
    }
    TestImage map = nfh_render_normal_map(&expected, RGB_FLOAT, &settings);
    EACH_PIXEL (expected)
      if (isnan(nfh_test_image_get_sample(&expected, x, y, 0)))
        nfh_test_image_set_sample(&map, x, y, 0, NAN);
    RecoveredHeights recovered = recover_heights(&map, &settings);
    CHECK_NEAR(compute_relative_error(&recovered, &expected, settings.strength), 0, 0.04);
    FREE(&expected, &map, &recovered.heights);
  }
}

static void a_flat_map_gives_middle_gray_and_no_strength()
{
  TestImage map = nfh_make_uniform_normal_map(RGB_8, 33, 21, (Vector){0, 0, 1});
  TestImage gray = nfh_render_height_function(nfh_evaluate_flat, 33, 21);
  RecoveredHeights recovered = recover_heights(&map, nullptr);
  CHECK(recovered.strength == 0 && nfh_test_images_are_equal(&recovered.heights, &gray));
  FREE(&map, &gray, &recovered.heights);
}

static void a_preview_reports_the_strength_at_full_scale()
{
  TestImage map = nfh_make_uniform_normal_map(RGB_FLOAT, 101, 1, (Vector){0.6, 0, 0.8});
  NfhJob job = nfh_job_make_default(&nfh_tool_height_from_normal, &map.image);
  job.scale = 0.25;
  NfhPlan plan;
  CHECK(nfh_try_plan(&job, &plan) == NFH_OK);
  CHECK_NEAR(plan.analysis.strength, 100 * 0.75 * 4, 0.01);
  FREE(&map);
}

static void an_oversized_map_is_rejected_unread()
{
  const NfhImage unreadable[] = {{RGB_8, 16385, 16384, nullptr}, {RGB_8, 4, 65537, nullptr}};
  for (int i = 0; i < 2; i++) {
    const NfhJob job = nfh_job_make_default(&nfh_tool_height_from_normal, &unreadable[i]);
    CHECK(nfh_try_plan(&job, nullptr) == NFH_TOO_LARGE_TO_INTEGRATE);
  }
  CHECK(nfh_can_integrate(16384, 16384) && nfh_can_integrate(65536, 4));
}

/* The grain makes the step across any seam about as small as its neighbors. */
static void a_crop_of_a_grainy_map_does_not_wrap()
{
  TestImage heights = nfh_test_image_new_noise(GRAY_FLOAT, 400, 400, 0);
  NfhSettings settings = nfh_settings_make_default();
  settings.smooth = 0.7;
  settings.edges = NFH_EDGES_WRAP;
  TestImage map = nfh_render_normal_map(&heights, RGB_8, &settings);
  const NfhSubImage crop = nfh_sub_image_make(&map.image, (NfhRect){20, 30, 350, 300});
  for (int is_cropped = 0; is_cropped <= 1; is_cropped++) {
    const NfhJob job =
        nfh_job_make_default(&nfh_tool_height_from_normal, is_cropped ? &crop.image : &map.image);
    NfhPlan plan;
    CHECK(nfh_plan_analyze(&plan, &job, nullptr) == NFH_OK);
    CHECK(plan.job.settings.edges == (is_cropped ? NFH_EDGES_EXTEND : NFH_EDGES_WRAP));
  }
  FREE(&heights, &map);
}

static void alpha_data_does_not_change_the_height_and_is_kept()
{
  TestImage map = nfh_render_function_normal_map(nfh_evaluate_hills, 32, 32, RGBA_8, nullptr);
  RecoveredHeights expected = recover_heights(&map, nullptr);
  EACH_PIXEL (map)
    nfh_test_image_set_sample(&map, x, y, 3, 0.6 * (sin(x / 3.0) * cos(y / 4.0) > 0.3));
  const NfhJob job = nfh_job_make_default(&nfh_tool_height_from_normal, &map.image);
  TestImage result = nfh_render_job(&job, (NfhPixelFormat){NFH_SAMPLE_FLOAT, 2});
  EACH_PIXEL (result) {
    CHECK(nfh_test_image_get_sample(&result, x, y, 0) ==
          nfh_test_image_get_sample(&expected.heights, x, y, 0));
    CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, 1),
               nfh_test_image_get_sample(&map, x, y, 3), 1e-6);
  }
  FREE(&map, &expected.heights, &result);
}

static void occlusion_of_a_normal_map_is_that_of_its_height()
{
  TestImage heights = nfh_render_height_function(nfh_evaluate_hills, 96, 96);
  NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &heights.image);
  job.settings.strength = 30;
  job.settings.convention = NFH_CONVENTION_DIRECTX;
  TestImage map = nfh_render_normal_map(&heights, RGBA_8, &job.settings);
  TestImage expected = nfh_render_job(&job, GRAY_FLOAT);
  job = nfh_job_make_default(&nfh_tool_occlusion, &map.image);
  CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 0.02);

  TestImage downsampled = nfh_test_image_downsample(&map, 2);
  TestImage expected_preview = nfh_test_image_downsample(&expected, 2);
  job.source = &downsampled.image;
  job.scale = 0.5;
  CHECK_NEAR(nfh_get_result_difference(&job, &expected_preview), 0, 0.05);
  FREE(&heights, &map, &expected, &downsampled, &expected_preview);
}

static void random_jobs_hold_the_invariants()
{
  nfh_check_tool_invariants(&nfh_tool_height_from_normal);
}

RUN_TESTS(TEST(the_height_fills_the_range_and_its_strength_reproduces_the_map),
          TEST(prime_lengths_are_as_accurate_as_others),
          TEST(automatic_edges_wrap_only_the_axes_that_tile),
          TEST(a_rough_height_survives_an_8_bit_map), TEST(hard_edges_leave_no_checkerboard),
          TEST(invalid_pixels_do_not_bias_the_valid_ones),
          TEST(a_flat_map_gives_middle_gray_and_no_strength),
          TEST(a_preview_reports_the_strength_at_full_scale),
          TEST(an_oversized_map_is_rejected_unread), TEST(a_crop_of_a_grainy_map_does_not_wrap),
          TEST(alpha_data_does_not_change_the_height_and_is_kept),
          TEST(occlusion_of_a_normal_map_is_that_of_its_height),
          TEST(random_jobs_hold_the_invariants))
