/* Normal maps whose alpha or blue channel holds data, and sprites, whose alpha is coverage. */
#include "height-fixtures.h"

static NfhSettings resolve_settings(const TestImage *map)
{
  const NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map->image);
  NfhPlan plan;
  CHECK(nfh_plan_analyze(&plan, &job, nullptr) == NFH_OK);
  return plan.job.settings;
}

/* Converting a map of `source_convention` must change its green and nothing else. */
static void check_only_green_flips(const TestImage *map, NfhConvention source_convention)
{
  NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map->image);
  job.settings.convention = !source_convention;
  TestImage result = nfh_render_job(&job, RGBA_8);
  EACH_PIXEL (result)
    for (int channel = 0; channel < 4; channel++) {
      const double value = nfh_test_image_get_sample(map, x, y, channel);
      CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, channel),
                 channel == 1 && fabs(value - 0.5) > 1.0 / 255 ? 1 - value : value, 1e-9);
    }
  FREE(&result);
}

static void a_gloss_mask_in_alpha_masks_nothing()
{
  for (int i = 0; i < 3; i++) {
    TestImage map = nfh_render_function_normal_map(nfh_evaluate_hills, 48, 48, RGBA_8, nullptr);
    EACH_PIXEL (map) {
      const bool is_glossy = sin(x / 3.0) * cos(y / 4.0) > 0.3;
      const double alphas[] = {0.6 * is_glossy, is_glossy, (x + y) / 94.0};
      nfh_test_image_set_sample(&map, x, y, 3, alphas[i]);
    }
    check_only_green_flips(&map, NFH_CONVENTION_OPENGL);
    FREE(&map);
  }
}

static double evaluate_hills_on_a_floor(double x, double y)
{
  return fmax(2 * nfh_evaluate_hills(x, y) - 1, 0);
}

static double evaluate_white_disc_on_black(double x, double y)
{
  return hypot(x - 0.5, y - 0.4) < 0.3;
}

static void the_height_in_alpha_masks_nothing_and_does_not_scale_a_detail()
{
  const HeightFunction functions[] = {evaluate_hills_on_a_floor, evaluate_white_disc_on_black};
  TestImage base = nfh_make_uniform_normal_map(RGB_8, 120, 120, (Vector){0, 0, 1});
  for (int i = 0; i < 8; i++) {
    NfhSettings settings = nfh_settings_make_default();
    settings.kernel = i / 2;
    TestImage opaque = nfh_render_function_normal_map(functions[i % 2], 120, 120, RGB_8, &settings);
    settings.alpha = NFH_ALPHA_HEIGHT;
    TestImage map = nfh_render_function_normal_map(functions[i % 2], 120, 120, RGBA_8, &settings);
    check_only_green_flips(&map, NFH_CONVENTION_OPENGL);

    NfhJob job = nfh_job_make_default(&nfh_tool_combine, &base.image);
    job.detail = &map.image;
    CHECK(nfh_get_result_difference(&job, &opaque) == 0);
    FREE(&opaque, &map);
  }
  FREE(&base);
}

static void combine_applies_the_detail_under_zero_alpha_data()
{
  TestImage base = nfh_render_function_normal_map(nfh_evaluate_hills, 48, 48, RGBA_8, nullptr);
  TestImage detail = nfh_render_function_normal_map(nfh_evaluate_terrain, 48, 48, RGB_8, nullptr);
  NfhJob job = nfh_job_make_default(&nfh_tool_combine, &base.image);
  job.detail = &detail.image;
  TestImage expected = nfh_render_job(&job, RGB_8);
  EACH_PIXEL (base)
    nfh_test_image_set_sample(&base, x, y, 3, x > 30);
  CHECK(nfh_get_result_difference(&job, &expected) == 0);
  FREE(&base, &detail, &expected);
}

static void an_erased_part_of_a_detail_stays_masked()
{
  TestImage base = nfh_make_uniform_normal_map(RGB_8, 48, 48, (Vector){0, 0, 1});
  TestImage detail = nfh_render_function_normal_map(nfh_evaluate_hills, 48, 48, RGBA_8, nullptr);
  TestImage expected = nfh_render_function_normal_map(nfh_evaluate_hills, 48, 48, RGB_8, nullptr);
  EACH_PIXEL (detail)
    if (x > 20) {
      nfh_test_image_set_sample(&detail, x, y, 3, 0);
      nfh_set_normal(&expected, x, y, (Vector){0, 0, 1});
    }
  NfhJob job = nfh_job_make_default(&nfh_tool_combine, &base.image);
  job.detail = &detail.image;
  CHECK(nfh_get_result_difference(&job, &expected) == 0);
  FREE(&base, &detail, &expected);
}

static double evaluate_sprite_height(double x, double y)
{
  return nfh_evaluate_hills(x / 64, y / 64);
}

static double evaluate_hard_disc(double x, double y)
{
  return fmin(fmax(25 - hypot(x - 32, y - 32), 0), 1);
}

static double evaluate_soft_disc(double x, double y)
{
  return fmax(1 - hypot(x - 32, y - 32) / 30, 0);
}

static void the_alpha_of_a_sprite_stays_coverage()
{
  for (int i = 0; i < 8; i++) {
    TestImage sprite = nfh_draw_surface(RGBA_8, 64, 64, evaluate_sprite_height,
                                        i % 2 ? evaluate_soft_disc : evaluate_hard_disc);
    NfhSettings settings = nfh_settings_make_default();
    settings.bevel = i / 2 % 2 * 4;
    TestImage map = nfh_render_normal_map(&sprite, RGBA_8, &settings);
    /* The transparent pixels are flat, or in the second half black. */
    EACH_PIXEL (map)
      if (i >= 4 && nfh_test_image_get_sample(&map, x, y, 3) == 0)
        nfh_test_image_set_gray(&map, x, y, 0, 0);
    CHECK(resolve_settings(&map).source_alpha == NFH_SOURCE_ALPHA_COVERAGE);
    FREE(&sprite, &map);
  }
}

static void source_alpha_ignore_overrides_the_detection()
{
  TestImage map = nfh_make_uniform_normal_map(RGBA_8, 16, 16, (Vector){0.6, 0, 0.8});
  EACH_PIXEL (map)
    nfh_test_image_set_sample(&map, x, y, 3, x < 8);
  NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map.image);
  CHECK(nfh_get_result_difference(&job, &map) > 0.2);
  job.settings.source_alpha = NFH_SOURCE_ALPHA_IGNORE;
  CHECK(nfh_get_result_difference(&job, &map) == 0);
  FREE(&map);
}

static void a_labpbr_map_keeps_its_blue_and_alpha()
{
  NfhSettings settings = nfh_settings_make_default();
  settings.convention = NFH_CONVENTION_DIRECTX;
  TestImage expected = nfh_render_function_normal_map(nfh_evaluate_hills, 32, 32, RGB_8, &settings);
  TestImage map = nfh_render_function_normal_map(nfh_evaluate_hills, 32, 32, RGBA_8, &settings);
  EACH_PIXEL (map) {
    const double height = nfh_evaluate_hills(x / 32.0, y / 32.0);
    nfh_test_image_set_sample(&map, x, y, 2, 0.45 + 0.55 * height);
    nfh_test_image_set_sample(&map, x, y, 3, 0.75 + 0.25 * height);
  }
  CHECK(resolve_settings(&map).source_packing == NFH_SOURCE_PACKING_LABPBR);
  check_only_green_flips(&map, NFH_CONVENTION_DIRECTX);

  NfhJob job = nfh_job_make_default(&nfh_tool_combine, &map.image);
  job.detail = &expected.image;
  TestImage combined = nfh_render_job(&job, RGBA_8);
  EACH_PIXEL (map)
    CHECK(nfh_test_image_get_sample(&combined, x, y, 2) ==
          nfh_test_image_get_sample(&map, x, y, 2));

  job = nfh_job_make_default(&nfh_tool_adjust, &map.image);
  job.settings = settings;
  job.settings.source_packing = NFH_SOURCE_PACKING_XY;
  CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 2.0 / 255);
  FREE(&expected, &map, &combined);
}

static double evaluate_planks(double x, double y)
{
  return fmin(fmax(4 * fabs(sin(TAU * y)) - 1, 0), 1);
}

static double evaluate_weave(double x, double y)
{
  return 0.5 + 0.25 * (sin(4 * TAU * x) + sin(4 * TAU * y));
}

/* Adjust with the defaults, and Combine with a flat detail, must change nothing. */
static void check_undetermined_map_is_kept(const TestImage *map)
{
  CHECK(resolve_settings(map).source_convention == NFH_SOURCE_CONVENTION_AUTO);
  NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map->image);
  CHECK(nfh_get_result_difference(&job, map) == 0);
  TestImage flat = nfh_make_uniform_normal_map(RGB_8, 4, 4, (Vector){0, 0, 1});
  job.tool = &nfh_tool_combine;
  job.detail = &flat.image;
  CHECK(nfh_get_result_difference(&job, map) == 0);
  FREE(&flat);
}

static void data_channels_are_kept_on_a_map_of_undetermined_convention()
{
  const HeightFunction functions[] = {evaluate_planks, evaluate_weave, nfh_evaluate_flat};
  for (int i = 0; i < 12; i++) {
    TestImage map = nfh_render_function_normal_map(functions[i / 4], 64, 64, RGBA_8, nullptr);
    /* A gloss mask in alpha, or occlusion in blue, that follows the height or not. */
    const HeightFunction data = i % 2 || i >= 8 ? nfh_evaluate_hills : functions[i / 4];
    EACH_PIXEL (map) {
      const double value = data((x + 0.5) / 64, (y + 0.5) / 64);
      if (i % 4 < 2)
        nfh_test_image_set_sample(&map, x, y, 3, value > 0.6);
      else
        nfh_test_image_set_sample(&map, x, y, 2, 0.6 + 0.4 * value);
    }
    check_undetermined_map_is_kept(&map);
    FREE(&map);
  }
}

static double evaluate_hills_between_grooves(double x, double y)
{
  return fabs(sin(TAU * y)) < 0.7 ? evaluate_planks(x, y) : 1 + 0.2 * nfh_evaluate_hills(x, y);
}

static void a_gloss_mask_that_is_zero_only_in_straight_grooves_masks_nothing()
{
  TestImage map =
      nfh_render_function_normal_map(evaluate_hills_between_grooves, 64, 64, RGBA_8, nullptr);
  EACH_PIXEL (map)
    nfh_test_image_set_sample(&map, x, y, 3, evaluate_planks(0, (y + 0.5) / 64) == 1);
  check_only_green_flips(&map, NFH_CONVENTION_OPENGL);
  FREE(&map);
}

/* Averaging the normals of fine grooves shortens them, as occlusion in blue would. */
static void a_downsampled_map_of_grooves_is_not_labpbr()
{
  NfhSettings settings = nfh_settings_make_default();
  settings.strength = 7;
  TestImage map = nfh_render_function_normal_map(evaluate_weave, 64, 64, RGB_8, &settings);
  for (int factor = 4; factor <= 16; factor *= 2) {
    TestImage downsampled = nfh_test_image_downsample(&map, factor);
    CHECK(resolve_settings(&downsampled).source_packing != NFH_SOURCE_PACKING_LABPBR);
    FREE(&downsampled);
  }
  FREE(&map);
}

static void colors_copied_from_a_sprites_outline_stay_transparent()
{
  TestImage map = nfh_render_function_normal_map(nfh_evaluate_hills, 64, 64, RGBA_8, nullptr);
  EACH_PIXEL (map)
    if (x > 40) {
      nfh_set_normal(&map, x, y, nfh_get_normal(&map, 40, y));
      nfh_test_image_set_sample(&map, x, y, 3, 0);
    }
  CHECK(resolve_settings(&map).source_alpha == NFH_SOURCE_ALPHA_COVERAGE);
  FREE(&map);
}

RUN_TESTS(TEST(data_channels_are_kept_on_a_map_of_undetermined_convention),
          TEST(a_gloss_mask_that_is_zero_only_in_straight_grooves_masks_nothing),
          TEST(a_downsampled_map_of_grooves_is_not_labpbr),
          TEST(colors_copied_from_a_sprites_outline_stay_transparent),
          TEST(a_gloss_mask_in_alpha_masks_nothing),
          TEST(the_height_in_alpha_masks_nothing_and_does_not_scale_a_detail),
          TEST(combine_applies_the_detail_under_zero_alpha_data),
          TEST(an_erased_part_of_a_detail_stays_masked), TEST(the_alpha_of_a_sprite_stays_coverage),
          TEST(source_alpha_ignore_overrides_the_detection),
          TEST(a_labpbr_map_keeps_its_blue_and_alpha))
