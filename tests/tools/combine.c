#include "height-fixtures.h"
#include "tool-invariants.h"

static const Vector flat_normal = {0, 0, 1};

static NfhJob make_combine_job(const TestImage *base, const TestImage *detail)
{
  NfhJob job = nfh_job_make_default(&nfh_tool_combine, &base->image);
  job.detail = &detail->image;
  return job;
}

static void detail_on_a_steep_base_is_rotated_with_it_and_has_unit_length()
{
  const double half = sqrt(0.5);
  TestImage base = nfh_make_uniform_normal_map(RGB_FLOAT, 64, 64, (Vector){half, 0, half});
  NfhSettings low_strength = nfh_settings_make_default();
  low_strength.strength = 4;
  TestImage ripple =
      nfh_render_function_normal_map(nfh_evaluate_hills, 64, 64, RGB_FLOAT, &low_strength);
  const NfhJob job = make_combine_job(&base, &ripple);
  TestImage result = nfh_render_job(&job, RGB_FLOAT);

  EACH_PIXEL (result) {
    const Vector d = nfh_get_normal(&ripple, x, y), actual = nfh_get_normal(&result, x, y);
    const Vector about_y = {(d.x + d.z) * half, d.y, (d.z - d.x) * half};
    CHECK_NEAR(nfh_get_length(actual), 1, 1e-6);
    CHECK_NEAR(nfh_get_angle(actual, about_y), 0, 1e-4);
  }
  FREE(&base, &ripple, &result);
}

static void a_flat_detail_leaves_the_base_and_a_flat_base_gives_the_detail()
{
  for (NfhSampleType sample_type = 0; sample_type <= NFH_SAMPLE_DOUBLE; sample_type++) {
    const NfhPixelFormat format = {sample_type, 3};
    TestImage map = nfh_render_function_normal_map(nfh_evaluate_terrain, 150, 60, format, nullptr);
    TestImage flat = nfh_make_uniform_normal_map(format, 150, 60, flat_normal),
              small = nfh_make_uniform_normal_map(RGB_8, 7, 9, flat_normal);
    TestImage flat_heights = nfh_render_height_function(nfh_evaluate_flat, 200, 30);
    NfhJob jobs[] = {make_combine_job(&flat, &map), make_combine_job(&map, &flat),
                     make_combine_job(&map, &small), make_combine_job(&map, &flat_heights),
                     make_combine_job(&map, &map)};
    jobs[2].settings.repeat = 4;
    jobs[4].settings.amount = 0;
    for (int i = 0; i < 5; i++)
      CHECK_NEAR(nfh_get_result_difference(&jobs[i], &map), 0,
                 i == 0 && sample_type == NFH_SAMPLE_U32 ? 2e-7 : 0);
    FREE(&map, &flat, &small, &flat_heights);
  }
}

static void a_detail_in_any_form_follows_the_bases_convention_and_packing()
{
  const NfhPixelFormat format = {NFH_SAMPLE_U16, 4};
  TestImage heights = nfh_render_height_function(nfh_evaluate_hills, 60, 50);
  for (int i = 0; i < 8; i++) {
    NfhSettings base_settings = nfh_settings_make_default(), other_settings = base_settings;
    base_settings.convention = i % 2;
    base_settings.packing = i / 2;
    other_settings.convention = !base_settings.convention;
    other_settings.packing = (base_settings.packing + 1) % 4;
    TestImage base =
        nfh_render_function_normal_map(nfh_evaluate_terrain, 60, 50, format, &base_settings);
    TestImage same_encoding = nfh_render_normal_map(&heights, format, &base_settings);
    TestImage other_encoding = nfh_render_normal_map(&heights, format, &other_settings);

    NfhJob job = make_combine_job(&base, &same_encoding);
    job.settings.detail_convention = NFH_DETAIL_CONVENTION_BASE;
    TestImage expected = nfh_render_job(&job, format);
    NfhPlan plan;
    job = nfh_job_make_default(&nfh_tool_adjust, &expected.image);
    CHECK(nfh_try_plan(&job, &plan) == NFH_OK);
    CHECK(plan.job.settings.source_packing == NFH_SOURCE_PACKING_XYZ + base_settings.packing);
    CHECK(plan.job.settings.source_convention ==
          NFH_SOURCE_CONVENTION_OPENGL + base_settings.convention);

    job = make_combine_job(&base, &heights);
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 1e-4);
    job = make_combine_job(&base, &other_encoding);
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 1e-4);
    job.settings.detail_convention = NFH_DETAIL_CONVENTION_OPENGL + base_settings.convention;
    CHECK(nfh_get_result_difference(&job, &expected) > 0.1);
    FREE(&base, &same_encoding, &other_encoding, &expected);
  }
  FREE(&heights);
}

static void the_amount_and_the_details_opacity_scale_its_slopes()
{
  NfhSettings settings = nfh_settings_make_default();
  settings.strength *= 3 * 0.25;
  TestImage expected =
      nfh_render_function_normal_map(nfh_evaluate_hills, 40, 40, RGB_FLOAT, &settings);
  TestImage detail =
      nfh_render_function_normal_map(nfh_evaluate_hills, 40, 40, RGBA_FLOAT, nullptr);
  TestImage base = nfh_make_uniform_normal_map(RGB_FLOAT, 40, 40, flat_normal);
  EACH_PIXEL (detail)
    nfh_test_image_set_sample(&detail, x, y, 3, 0.25);
  NfhJob job = make_combine_job(&base, &detail);
  job.settings.amount = 3;
  CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 2e-6);
  FREE(&expected, &detail, &base);
}

/* A low-slope tiling pattern, repeated `repeat` times on each axis. */
static TestImage make_pattern(int width, int height, int repeat)
{
  TestImage map = nfh_test_image_new(RGB_FLOAT, width, height);
  EACH_PIXEL (map) {
    const double u = TAU * repeat * (x + 0.5) / width, v = TAU * repeat * (y + 0.5) / height;
    const double a = 0.3 * sin(u + v), b = 0.3 * sin(v) * cos(u);
    nfh_set_normal(&map, x, y, (Vector){a, b, sqrt(1 - a * a - b * b)});
  }
  return map;
}

static void a_detail_of_any_size_repeats_in_place_with_no_seam()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(12); iteration++) {
    const int width = nfh_get_random_int(120, 200), height = nfh_get_random_int(120, 150);
    const int repeat = 1 + iteration % 6, size = iteration % 4 ? nfh_get_random_int(20, 90) : 300;
    TestImage base = nfh_make_uniform_normal_map(RGB_8, width, height, flat_normal),
              detail = make_pattern(size, size + 7, 1);
    TestImage expected = make_pattern(width, height, repeat);
    NfhJob job = make_combine_job(&base, &detail);
    job.settings.repeat = repeat;
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 0.5 / 255);
    FREE(&base, &detail, &expected);
  }
}

static void detail_too_fine_for_the_base_fades_instead_of_aliasing()
{
  TestImage base = nfh_make_uniform_normal_map(RGB_FLOAT, 100, 100, flat_normal),
            detail = make_pattern(256, 256, 32);
  NfhJob job = make_combine_job(&base, &detail);
  for (int repeat = 3; repeat <= 243; repeat *= 3) {
    job.settings.repeat = repeat;
    CHECK_NEAR(nfh_get_result_difference(&job, &base), 0, 0.002);
  }
  FREE(&base, &detail);
}

static void a_detail_height_looks_the_same_at_any_size_and_in_a_preview()
{
  TestImage expected =
      nfh_render_function_normal_map(nfh_evaluate_hills, 200, 200, RGB_FLOAT, nullptr);
  TestImage base = nfh_make_uniform_normal_map(RGB_FLOAT, 200, 200, flat_normal);
  for (int size = 150; size <= 300; size *= 2) {
    TestImage heights = nfh_render_height_function(nfh_evaluate_hills, size, size);
    NfhJob job = make_combine_job(&base, &heights);
    job.scale = 0.25;
    job.settings.strength *= 4;
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 0.003);
    FREE(&heights);
  }
  FREE(&expected, &base);
}

static void a_missing_or_invalid_input_has_its_own_status()
{
  TestImage map = nfh_make_uniform_normal_map(RGB_8, 8, 8, flat_normal),
            heights = nfh_render_height_function(nfh_evaluate_hills, 8, 8);
  NfhJob job = make_combine_job(&heights, &map);
  CHECK(nfh_try_plan(&job, nullptr) == NFH_NOT_A_NORMAL_MAP);
  job = make_combine_job(&map, &heights);
  job.settings.detail_type = NFH_DETAIL_NORMAL;
  CHECK(nfh_try_plan(&job, nullptr) == NFH_DETAIL_NOT_A_NORMAL_MAP);
  job.detail = nullptr;
  CHECK(nfh_try_plan(&job, nullptr) == NFH_NO_DETAIL);
  FREE(&map, &heights);
}

static void random_jobs_hold_the_invariants()
{
  nfh_check_tool_invariants(&nfh_tool_combine);
}

RUN_TESTS(TEST(detail_on_a_steep_base_is_rotated_with_it_and_has_unit_length),
          TEST(a_flat_detail_leaves_the_base_and_a_flat_base_gives_the_detail),
          TEST(a_detail_in_any_form_follows_the_bases_convention_and_packing),
          TEST(the_amount_and_the_details_opacity_scale_its_slopes),
          TEST(a_detail_of_any_size_repeats_in_place_with_no_seam),
          TEST(detail_too_fine_for_the_base_fades_instead_of_aliasing),
          TEST(a_detail_height_looks_the_same_at_any_size_and_in_a_preview),
          TEST(a_missing_or_invalid_input_has_its_own_status),
          TEST(random_jobs_hold_the_invariants))
