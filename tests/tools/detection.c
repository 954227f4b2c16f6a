/* Classification of images as normal maps, and detection of their convention. */
#include "height-fixtures.h"

static NfhConventionEstimate estimate_convention(const NfhImage *map)
{
  const NfhJob job = nfh_job_make_default(&nfh_tool_adjust, map);
  NfhPlan plan;
  CHECK(nfh_try_plan(&job, &plan) == NFH_OK);
  return plan.analysis.source;
}

static void add_noise(TestImage *map, double amplitude)
{
  EACH_PIXEL (*map)
    for (int i = 0; i < 3; i++)
      nfh_test_image_set_sample(map, x, y, i,
                                nfh_test_image_get_sample(map, x, y, i) +
                                    amplitude * (nfh_get_random_double() - 0.5));
}

static void the_convention_is_detected_on_shallow_steep_and_noisy_maps()
{
  const HeightFunction functions[] = {nfh_evaluate_hills, nfh_evaluate_terrain};
  const double strengths[] = {1, 8, 300};
  for (int i = 0; i < 24; i += nfh_select_size(1, 5)) {
    NfhSettings settings = nfh_settings_make_default();
    settings.convention = i % 2;
    settings.strength = strengths[i / 8];
    TestImage map =
        nfh_render_function_normal_map(functions[i / 2 % 2], 150, 140, RGB_8, &settings);
    add_noise(&map, i / 4 % 2 * 0.04);
    const NfhConventionEstimate estimate = estimate_convention(&map.image);
    CHECK((int)estimate.convention == NFH_SOURCE_CONVENTION_OPENGL + settings.convention);
    CHECK(estimate.confidence > 0.5 && estimate.confidence <= 1);
    FREE(&map);
  }
}

static double evaluate_x_stripes(double x, double y)
{
  return 0.5 + 0.5 * sin(30 * x);
}

static double evaluate_y_stripes(double x, double y)
{
  return evaluate_x_stripes(y, x);
}

/* With green flipped, this is a valid surface too. */
static double evaluate_xy_stripes(double x, double y)
{
  return (evaluate_x_stripes(x, y) + evaluate_y_stripes(x, y)) / 2;
}

static void an_ambiguous_map_is_undetermined_and_not_flipped()
{
  const HeightFunction functions[] = {nfh_evaluate_flat, nfh_evaluate_ramp, evaluate_x_stripes,
                                      evaluate_y_stripes, evaluate_xy_stripes};
  for (int i = 0; i < 30; i += nfh_select_size(1, 3)) {
    const int size = i < 20 ? nfh_get_random_int(4, 100) : nfh_select_size(200, 130);
    TestImage map = nfh_render_function_normal_map(functions[i % 5], size, size,
                                                   i / 10 == 1 ? RGB_16 : RGB_8, nullptr);
    add_noise(&map, i / 5 % 2 * 0.03);
    const NfhConventionEstimate estimate = estimate_convention(&map.image);
    CHECK(estimate.convention == NFH_SOURCE_CONVENTION_AUTO && estimate.confidence == 0);

    NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map.image);
    job.settings.normalize = false;
    for (int convention = 0; convention < 2; convention++) {
      job.settings.convention = convention;
      CHECK(nfh_get_result_difference(&job, &map) == 0);
    }
    FREE(&map);
  }
}

static void one_small_feature_on_a_flat_map_is_enough()
{
  TestImage feature = nfh_render_function_normal_map(nfh_evaluate_hills, 40, 40, RGB_8, nullptr);
  const int width = nfh_select_size(900, 400);
  TestImage map = nfh_make_uniform_normal_map(RGB_8, width, width - 100, (Vector){0, 0, 1});
  EACH_PIXEL (feature)
    nfh_set_normal(&map, width - 50 + x, 20 + y, nfh_get_normal(&feature, x, y));
  CHECK(estimate_convention(&map.image).convention == NFH_SOURCE_CONVENTION_OPENGL);
  FREE(&feature, &map);
}

/* One tile, repeated. */
typedef struct {
  NfhImage image;
  const TestImage *tile;
  int *visit_count;
} RepeatedTileImage;

static void visit_repeated_tile(const NfhImage *image, NfhAccess access, NfhRect area,
                                NfhVisitor visitor, void *context)
{
  const RepeatedTileImage *repeated = (const RepeatedTileImage *)image;
  ++*repeated->visit_count;
  if (CHECK(area.x % 128 == 0 && area.y % 128 == 0 && area.width == 128 && area.height == 128))
    visitor(&(NfhImageView){area, repeated->tile->view.pixels, repeated->tile->view.stride},
            context);
}

static void a_huge_map_is_classified_from_a_few_whole_tiles()
{
  for (int is_flat = 0; is_flat <= 1; is_flat++) {
    TestImage tile = nfh_render_function_normal_map(
        is_flat ? nfh_evaluate_flat : nfh_evaluate_hills, 128, 128, RGB_8, nullptr);
    int visit_count = 0;
    const RepeatedTileImage map = {
        {RGB_8, NFH_MAX_EDGE_LENGTH, NFH_MAX_EDGE_LENGTH, visit_repeated_tile},
        &tile,
        &visit_count};
    CHECK((estimate_convention(&map.image).convention == NFH_SOURCE_CONVENTION_AUTO) == is_flat);
    CHECK(visit_count <= (is_flat ? 300 : 64));
    FREE(&tile);
  }
}

static NfhStatus get_status_and_free(TestImage test_image)
{
  const NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &test_image.image);
  const NfhStatus status = nfh_try_plan(&job, nullptr);
  FREE(&test_image);
  return status;
}

static void heights_and_color_photos_are_rejected()
{
  /* Gray, black, brick, sand, grass, lava and a pale blue wall, with shading. */
  const double colors[][3] = {{1, 1, 1},       {0, 0, 0},   {0.7, 0.35, 0.25}, {0.95, 0.85, 0.7},
                              {0.3, 0.6, 0.2}, {1, 0.2, 0}, {0.85, 0.9, 1}};
  for (int i = 0; i < 7; i++) {
    TestImage test_image = nfh_test_image_new(RGB_8, 60, 60);
    EACH_PIXEL (test_image)
      for (int channel = 0; channel < 3; channel++)
        nfh_test_image_set_sample(&test_image, x, y, channel,
                                  colors[i][channel] *
                                      (0.6 + 0.4 * nfh_evaluate_hills(x / 60.0, y / 60.0)));
    CHECK(get_status_and_free(test_image) == NFH_NOT_A_NORMAL_MAP);
  }
  CHECK(get_status_and_free(nfh_render_height_function(nfh_evaluate_hills, 30, 30)) ==
        NFH_NOT_A_NORMAL_MAP);
  CHECK(get_status_and_free(nfh_test_image_new_noise(RGB_8, 60, 60, 0)) == NFH_NOT_A_NORMAL_MAP);
  CHECK(get_status_and_free(nfh_make_uniform_normal_map(RGB_8, 9, 9, (Vector){0, 0, 0})) ==
        NFH_NOT_A_NORMAL_MAP);
}

static void tilted_empty_and_island_maps_are_accepted()
{
  CHECK(get_status_and_free(nfh_make_uniform_normal_map(RGB_8, 9, 9, (Vector){0.8, -0.48, 0.36})) ==
        NFH_OK);
  CHECK(get_status_and_free(nfh_test_image_new(RGBA_8, 9, 9)) == NFH_OK);

  /* The rest is opaque black, or noise under transparency. */
  for (int is_transparent = 0; is_transparent <= 1; is_transparent++) {
    TestImage map = nfh_render_function_normal_map(nfh_evaluate_hills, 90, 90, RGBA_8, nullptr);
    EACH_PIXEL (map)
      if (x > 25)
        nfh_test_image_set_gray(&map, x, y, is_transparent * nfh_get_random_double(),
                                !is_transparent);
    CHECK(estimate_convention(&map.image).convention == NFH_SOURCE_CONVENTION_OPENGL);
    FREE(&map);
  }
}

static void a_swirl_map_is_undetermined_and_not_flipped()
{
  for (int i = 0; i < 8; i++) {
    TestImage map = nfh_test_image_new(RGB_8, 128, 128);
    const int period = i % 2 ? 128 : 32;
    EACH_PIXEL (map) {
      const double u = (x % period + 0.5) / period - 0.5, v = (y % period + 0.5) / period - 0.5;
      const double radius = hypot(u, v),
                   tilt = i / 2 % 2 ? 0.5 : 5 * radius * exp(-20 * radius * radius);
      nfh_set_normal(
          &map, x, y,
          (Vector){tilt * v / radius, tilt * u / radius * (i / 4 ? -1 : 1), sqrt(1 - tilt * tilt)});
    }
    CHECK(estimate_convention(&map.image).convention == NFH_SOURCE_CONVENTION_AUTO);
    const NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map.image);
    CHECK(nfh_get_result_difference(&job, &map) == 0);
    FREE(&map);
  }
}

static bool is_rejected_as_height(TestImage image, NfhHeightChannel source)
{
  NfhJob job = nfh_job_make_default(&nfh_tool_normal_from_height, &image.image);
  job.settings.source = source;
  CHECK(nfh_try_plan(&job, nullptr) == NFH_OK);
  job.reject_normal_map = true;
  const NfhStatus status = nfh_try_plan(&job, nullptr);
  CHECK(status == NFH_OK || status == NFH_SOURCE_IS_A_NORMAL_MAP);
  FREE(&image);
  return status != NFH_OK;
}

static double evaluate_tiling_grooves(double x, double y)
{
  return 0.5 + 0.5 * sin(5 * TAU * x);
}

static void a_normal_map_with_relief_is_rejected_as_a_height()
{
  TestImage noisy =
      nfh_render_function_normal_map(evaluate_tiling_grooves, 200, 64, RGB_8, nullptr);
  add_noise(&noisy, 0.15);
  CHECK(is_rejected_as_height(noisy, NFH_SOURCE_LUMINANCE));

  NfhSettings settings = nfh_settings_make_default();
  for (settings.packing = 0; settings.packing <= NFH_PACKING_DXT5NM; settings.packing++)
    CHECK(is_rejected_as_height(
        nfh_render_function_normal_map(nfh_evaluate_hills, 64, 64, RGBA_8, &settings),
        NFH_SOURCE_LUMINANCE));
  CHECK(is_rejected_as_height(
      nfh_render_function_normal_map(evaluate_x_stripes, 200, 64, RGB_8, nullptr),
      NFH_SOURCE_LUMINANCE));
  CHECK(!is_rejected_as_height(
      nfh_render_function_normal_map(nfh_evaluate_hills, 64, 64, RGBA_8, nullptr),
      NFH_SOURCE_ALPHA));
}

static double evaluate_twill(double x, double y)
{
  return 0.5 + 0.5 * sin(60 * (x + y));
}

static void flat_and_blue_images_are_valid_heights()
{
  /* Sky, denim, water, pure blue and the flat normal, with shading. */
  const double colors[][3] = {
      {0.53, 0.81, 0.92}, {0.27, 0.35, 0.55}, {0.1, 0.4, 0.9}, {0, 0, 1}, {0.5, 0.5, 1}};
  const HeightFunction functions[] = {nfh_evaluate_flat, nfh_evaluate_ramp, nfh_evaluate_hills,
                                      evaluate_twill};
  for (int i = 0; i < 20; i++) {
    TestImage image = nfh_test_image_new(RGB_8, 80, 80);
    EACH_PIXEL (image)
      for (int channel = 0; channel < 3; channel++)
        nfh_test_image_set_sample(&image, x, y, channel,
                                  colors[i / 4][channel] *
                                      (0.7 + 0.3 * functions[i % 4](x / 80.0, y / 80.0)));
    CHECK(!is_rejected_as_height(image, NFH_SOURCE_LUMINANCE));
  }
  CHECK(!is_rejected_as_height(nfh_make_uniform_normal_map(RGB_8, 40, 40, (Vector){0, 0, 1}),
                               NFH_SOURCE_LUMINANCE));

  bool is_normal_map;
  const NfhSettings settings = nfh_settings_make_default();
  const NfhImage unreadable = {GRAY_16, 4096, 4096, nullptr};
  CHECK(nfh_is_certain_normal_map(&unreadable, &settings, NFH_ISA_BASELINE, &is_normal_map) &&
        !is_normal_map);
}

RUN_TESTS(TEST(a_swirl_map_is_undetermined_and_not_flipped),
          TEST(a_normal_map_with_relief_is_rejected_as_a_height),
          TEST(flat_and_blue_images_are_valid_heights),
          TEST(the_convention_is_detected_on_shallow_steep_and_noisy_maps),
          TEST(an_ambiguous_map_is_undetermined_and_not_flipped),
          TEST(one_small_feature_on_a_flat_map_is_enough),
          TEST(a_huge_map_is_classified_from_a_few_whole_tiles),
          TEST(heights_and_color_photos_are_rejected),
          TEST(tilted_empty_and_island_maps_are_accepted))
