#include "height-fixtures.h"
#include "ray-tracer.h"
#include "tool-invariants.h"

#include <stdio.h>
#include <stdlib.h>

static TestImage render_map(const TestImage *heights, NfhOcclusionMapType map, double strength,
                            double radius, NfhEdgeMode edges)
{
  NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &heights->image);
  job.settings.map = map;
  job.settings.strength = strength;
  job.settings.radius = radius;
  job.settings.edges = edges;
  return nfh_render_job(&job, GRAY_FLOAT);
}

static double evaluate_cobbles(double x, double y)
{
  return sqrt(fabs(sin(PI * 4 * x) * sin(PI * (3 * y + x))));
}

static double evaluate_gravel(double x, double y)
{
  return 0.9 * nfh_evaluate_hills(x, y) + 0.1 * nfh_get_random_double();
}

static void occlusion_matches_a_ray_tracer()
{
  const struct {
    HeightFunction function;
    double strength, radius;
  } scenes[] = {{nfh_evaluate_hills, 40, 32}, {nfh_evaluate_panel, 20, 32},
                {evaluate_cobbles, 15, 32},   {evaluate_gravel, 20, 32},
                {evaluate_cobbles, 15, 5},    {nfh_evaluate_hills, 100, 100}};
  for (int i = 0; i < 6; i++) {
    TestImage heights = nfh_render_height_function(scenes[i].function, 96, 96);
    TestImage result = render_map(&heights, NFH_MAP_AMBIENT_OCCLUSION, scenes[i].strength,
                                  scenes[i].radius, NFH_EDGES_WRAP);
    const int sample_count = nfh_select_size(200, 40);
    double squared_error_sum = 0, min_value = 1;
    for (int sample = 0; sample < sample_count; sample++) {
      const int x = nfh_get_random_int(0, 95), y = nfh_get_random_int(0, 95);
      const double traced =
          nfh_trace_occlusion(&heights, scenes[i].strength, scenes[i].radius, x, y);
      squared_error_sum += pow(nfh_test_image_get_sample(&result, x, y, 0) - traced, 2);
      min_value = fmin(min_value, traced);
    }
    printf("# scene %d: %.4f RMS\n", i, sqrt(squared_error_sum / sample_count));
    CHECK_NEAR(sqrt(squared_error_sum / sample_count), 0, 0.03);
    CHECK(min_value < 0.7);
    FREE(&heights, &result);
  }
}

static void planes_have_no_occlusion_or_curvature_even_with_invalid_pixels()
{
  for (int i = 0; i < 12; i++) {
    const NfhOcclusionMapType map = i % 3;
    const bool is_tilted = i / 3 % 2, has_invalid_pixels = i / 6;
    TestImage heights =
        nfh_render_height_function(is_tilted ? nfh_evaluate_ramp : nfh_evaluate_flat, 50, 40);
    for (int index = 0; has_invalid_pixels && index < 30; index++)
      nfh_test_image_set_sample(&heights, 10 + index % 5, 20 + index / 5, 0, NAN);
    TestImage result = render_map(&heights, map, 60, 32, NFH_EDGES_AUTO);
    EACH_PIXEL (result)
      CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, 0), map == NFH_MAP_CURVATURE ? 0.5 : 1,
                 is_tilted ? 2e-4 : 0);
    FREE(&heights, &result);
  }
}

static void the_top_of_a_plateau_is_white()
{
  TestImage heights = nfh_render_height_function(nfh_evaluate_panel, 100, 100);
  TestImage result = render_map(&heights, NFH_MAP_AMBIENT_OCCLUSION, 100, 64, NFH_EDGES_AUTO);
  for (int y = 26; y < 59; y++)
    for (int x = 31; x < 69; x++)
      CHECK(nfh_test_image_get_sample(&result, x, y, 0) == 1);
  FREE(&heights, &result);
}

static double evaluate_post(double x, double y)
{
  return hypot(x - 0.5, y - 0.5) < 1.5 / 129;
}

/* Without the blur, the distant steps of adjacent rays would miss this post. */
static void a_thin_post_occludes_radially_with_no_streaks()
{
  TestImage heights = nfh_render_height_function(evaluate_post, 129, 129);
  TestImage result = render_map(&heights, NFH_MAP_AMBIENT_OCCLUSION, 60, 60, NFH_EDGES_CLAMP);
  for (int ring = 10; ring < 50; ring++) {
    double low = 1, high = 0;
    EACH_PIXEL (result)
      if (abs((x - 64) * (x - 64) + (y - 64) * (y - 64) - ring * ring) <= ring &&
          fabs(hypot(x - 64, y - 64) - ring) < 0.25) {
        low = fmin(low, nfh_test_image_get_sample(&result, x, y, 0));
        high = fmax(high, nfh_test_image_get_sample(&result, x, y, 0));
      }
    CHECK(low < 1);
    /* One blocked ray between unblocked ones makes a step of 0.03. */
    CHECK_NEAR(high - low, 0, ring < 30 ? 0.018 : 0.004);
  }
  FREE(&heights, &result);
}

static void cavity_darkens_creases_and_curvature_also_lightens_ridges()
{
  TestImage heights = nfh_render_height_function(nfh_evaluate_panel, 100, 100);
  TestImage cavity = render_map(&heights, NFH_MAP_CAVITY, 8, 8, NFH_EDGES_AUTO);
  TestImage curvature = render_map(&heights, NFH_MAP_CURVATURE, 8, 8, NFH_EDGES_AUTO);
  const double foot_value = nfh_test_image_get_sample(&curvature, 29, 42, 0);
  CHECK(foot_value < 0.2);
  CHECK_NEAR(nfh_test_image_get_sample(&curvature, 30, 42, 0), 1 - foot_value, 1e-3);
  CHECK(nfh_test_image_get_sample(&cavity, 29, 42, 0) < 0.4 &&
        nfh_test_image_get_sample(&cavity, 30, 42, 0) == 1);
  FREE(&heights, &cavity, &curvature);
}

static void only_a_wrapped_axis_is_occluded_across_its_seam()
{
  TestImage heights = nfh_render_height_function(nfh_evaluate_flat, 60, 60);
  for (int i = 0; i < 60; i++) {
    nfh_test_image_set_sample(&heights, 2, i, 0, 1);
    nfh_test_image_set_sample(&heights, i, 2, 0, 1);
  }
  for (int edges = NFH_EDGES_EXTEND; edges <= NFH_EDGES_WRAP_Y; edges++) {
    TestImage result = render_map(&heights, NFH_MAP_AMBIENT_OCCLUSION, 20, 10, edges);
    const bool wraps_both = edges == NFH_EDGES_WRAP;
    CHECK((nfh_test_image_get_sample(&result, 59, 30, 0) < 0.9) ==
          (wraps_both || edges == NFH_EDGES_WRAP_X));
    CHECK((nfh_test_image_get_sample(&result, 30, 59, 0) < 0.9) ==
          (wraps_both || edges == NFH_EDGES_WRAP_Y));
    FREE(&result);
  }
  FREE(&heights);
}

static void a_preview_looks_like_the_result()
{
  TestImage large = nfh_render_height_function(nfh_evaluate_hills, 240, 240),
            small = nfh_render_height_function(nfh_evaluate_hills, 80, 80);
  TestImage full = render_map(&large, NFH_MAP_AMBIENT_OCCLUSION, 60, 48, NFH_EDGES_AUTO);
  NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &small.image);
  job.settings.strength = 60;
  job.settings.radius = 48;
  job.scale = 1 / 3.0;
  TestImage preview = nfh_render_job(&job, GRAY_FLOAT);
  EACH_PIXEL (preview)
    CHECK_NEAR(nfh_test_image_get_sample(&preview, x, y, 0),
               nfh_test_image_get_sample(&full, 3 * x + 1, 3 * y + 1, 0), 0.03);
  FREE(&large, &small, &full, &preview);
}

static void tall_pixels_give_the_occlusion_of_the_same_surface()
{
  TestImage square = nfh_render_height_function(nfh_evaluate_hills, 96, 96);
  TestImage tall = nfh_render_height_function(nfh_evaluate_hills, 96, 32);
  TestImage expected = render_map(&square, NFH_MAP_AMBIENT_OCCLUSION, 30, 64, NFH_EDGES_WRAP);
  NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &tall.image);
  job.settings.strength = 30;
  job.settings.radius = 64;
  job.settings.edges = NFH_EDGES_WRAP;
  job.settings.pixel_aspect = 1 / 3.0;
  TestImage result = nfh_render_job(&job, GRAY_FLOAT);
  EACH_PIXEL (result)
    CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, 0),
               nfh_test_image_get_sample(&expected, x, 3 * y + 1, 0), 0.04);
  job.settings.pixel_aspect = 1;
  CHECK(nfh_get_result_difference(&job, &result) > 0.2);
  FREE(&square, &tall, &expected, &result);
}

static void intensity_scales_the_distance_from_the_neutral_value()
{
  TestImage heights = nfh_render_height_function(evaluate_cobbles, 50, 50);
  NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &heights.image);
  for (NfhOcclusionMapType map = 0; map <= NFH_MAP_CURVATURE; map++) {
    job.settings.map = map;
    job.settings.intensity = 1;
    TestImage unscaled = nfh_render_job(&job, GRAY_FLOAT);
    job.settings.intensity = 3;
    TestImage scaled = nfh_render_job(&job, GRAY_FLOAT);
    const double neutral = map == NFH_MAP_CURVATURE ? 0.5 : 1;
    EACH_PIXEL (unscaled)
      CHECK_NEAR(
          nfh_test_image_get_sample(&scaled, x, y, 0),
          fmin(fmax(neutral + 3 * (nfh_test_image_get_sample(&unscaled, x, y, 0) - neutral), 0), 1),
          1e-6);
    CHECK(nfh_get_max_difference(&unscaled, &scaled) > 0.1);
    FREE(&unscaled, &scaled);
  }
  FREE(&heights);
}

static void height_settings_give_the_maps_of_the_processed_height()
{
  TestImage source = nfh_test_image_new_noise(RGBA_8, 90, 60, 0.02);
  NfhJob job = nfh_job_make_default(&nfh_tool_processed_height, &source.image);
  job.settings.source = NFH_SOURCE_WEIGHTS;
  job.settings.weight_red = -2;
  job.settings.smooth = 1.5;
  job.settings.bevel = 4;
  job.settings.cell_width = 45;
  job.settings.radius = 12;
  job.settings.edges = NFH_EDGES_WRAP_Y;
  TestImage heights = nfh_render_job(&job, GRAY_FLOAT);
  const double height_range = nfh_normal_from_height_get_height_range(&job.settings, 90);

  job.tool = &nfh_tool_occlusion;
  NfhJob processed = nfh_job_make_default(job.tool, &heights.image);
  processed.settings.strength = height_range;
  processed.settings.cell_width = 45;
  processed.settings.radius = 12;
  processed.settings.edges = NFH_EDGES_WRAP_Y;
  for (NfhOcclusionMapType map = 0; map <= NFH_MAP_CURVATURE; map++) {
    processed.settings.map = job.settings.map = map;
    TestImage expected = nfh_render_job(&processed, GRAY_FLOAT);
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 1e-4);
    FREE(&expected);
  }

  processed.tool = job.tool = &nfh_tool_roughness;
  processed.settings = job.settings;
  processed.settings.strength = height_range;
  processed.detail = &source.image;
  TestImage expected = nfh_render_job(&processed, GRAY_FLOAT);
  CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 1e-4);
  FREE(&source, &heights, &expected);
}

static void a_repeated_last_line_is_left_out_of_the_period()
{
  TestImage period = nfh_render_height_function(nfh_evaluate_hills, 32, 32);
  TestImage tile = nfh_test_image_new(GRAY_FLOAT, 33, 33);
  EACH_PIXEL (tile)
    nfh_test_image_set_sample(&tile, x, y, 0,
                              nfh_test_image_get_sample(&period, x % 32, y % 32, 0));
  TestImage expected = render_map(&period, NFH_MAP_AMBIENT_OCCLUSION, 20, 10, NFH_EDGES_WRAP);
  TestImage result = render_map(&tile, NFH_MAP_AMBIENT_OCCLUSION, 20, 10, NFH_EDGES_AUTO);
  EACH_PIXEL (result)
    CHECK(nfh_test_image_get_sample(&result, x, y, 0) ==
          nfh_test_image_get_sample(&expected, x % 32, y % 32, 0));
  FREE(&period, &tile, &expected, &result);
}

static void roughness_adds_cavity_and_fine_detail_to_its_base()
{
  TestImage heights = nfh_render_height_function(nfh_evaluate_panel, 100, 100);
  nfh_test_image_set_sample(&heights, 50, 40, 0,
                            nfh_test_image_get_sample(&heights, 50, 40, 0) - 0.06);
  TestImage cavity = render_map(&heights, NFH_MAP_CAVITY, 8, 32, NFH_EDGES_AUTO);
  NfhJob job = nfh_job_make_default(&nfh_tool_roughness, &heights.image);
  job.settings.roughness = 0.4;
  job.settings.roughness_detail = 0;
  TestImage result = nfh_render_job(&job, GRAY_FLOAT);
  EACH_PIXEL (result)
    CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, 0),
               0.4 + job.settings.roughness_cavity *
                         (1 - nfh_test_image_get_sample(&cavity, x, y, 0)),
               1e-6);

  /* The detail is the source's, whatever the pipeline removes. */
  job.settings.roughness_cavity = 0;
  job.settings.roughness_detail = 0.5;
  job.settings.smooth = 10;
  TestImage detail = nfh_render_job(&job, GRAY_FLOAT);
  CHECK_NEAR(nfh_test_image_get_sample(&detail, 50, 40, 0), 0.4 + 0.5 * 0.7, 0.05);
  CHECK_NEAR(nfh_test_image_get_sample(&detail, 10, 10, 0), 0.4, 1e-6);

  job.detail = &(NfhImage){GRAY_8, 99, 100, nullptr};
  CHECK(nfh_try_plan(&job, nullptr) == NFH_INVALID_SIZE);
  FREE(&heights, &cavity, &result, &detail);
}

static void the_radius_in_a_sheet_ends_at_the_diagonal_of_a_cell()
{
  TestImage sheet = nfh_render_height_function(evaluate_cobbles, 32, 24);
  const NfhSubImage first_cell = nfh_sub_image_make(&sheet.image, (NfhRect){0, 0, 16, 12});
  for (NfhOcclusionMapType map = 0; map <= NFH_MAP_CURVATURE; map++) {
    NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &first_cell.image);
    job.settings.map = map;
    job.settings.radius = 20;
    TestImage expected = nfh_render_job(&job, GRAY_FLOAT);
    job.source = &sheet.image;
    job.settings.radius = 512;
    job.settings.cell_width = 16;
    job.settings.cell_height = 12;
    TestImage result = nfh_render_job(&job, GRAY_FLOAT);
    EACH_PIXEL (expected)
      CHECK(nfh_test_image_get_sample(&result, x, y, 0) ==
            nfh_test_image_get_sample(&expected, x, y, 0));
    FREE(&expected, &result);
  }
  FREE(&sheet);
}

static void random_jobs_hold_the_invariants()
{
  nfh_check_tool_invariants(&nfh_tool_occlusion);
  nfh_check_tool_invariants(&nfh_tool_roughness);
}

RUN_TESTS(TEST(occlusion_matches_a_ray_tracer),
          TEST(planes_have_no_occlusion_or_curvature_even_with_invalid_pixels),
          TEST(the_top_of_a_plateau_is_white), TEST(a_thin_post_occludes_radially_with_no_streaks),
          TEST(cavity_darkens_creases_and_curvature_also_lightens_ridges),
          TEST(only_a_wrapped_axis_is_occluded_across_its_seam),
          TEST(a_preview_looks_like_the_result),
          TEST(tall_pixels_give_the_occlusion_of_the_same_surface),
          TEST(intensity_scales_the_distance_from_the_neutral_value),
          TEST(height_settings_give_the_maps_of_the_processed_height),
          TEST(a_repeated_last_line_is_left_out_of_the_period),
          TEST(roughness_adds_cavity_and_fine_detail_to_its_base),
          TEST(the_radius_in_a_sheet_ends_at_the_diagonal_of_a_cell),
          TEST(random_jobs_hold_the_invariants))
