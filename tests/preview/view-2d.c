/* The 2D views, and the pyramid. */
#include "height-fixtures.h"
#include "preview-fixture.h"

#include "preview/pyramid.h"
#include "tools/normal-from-height.h"

static PreviewFixture *create_fixture(TestImage source, NfhView view)
{
  PreviewFixture *fixture = nfh_fixture_new(source, nullptr, nfh_isa_detect());
  fixture->scene.view = view;
  return fixture;
}

static void check_frame_equals_result(PreviewFixture *fixture)
{
  const NfhScene *scene = &fixture->scene;
  NfhJob job = nfh_make_default_job(&fixture->source);
  job.settings = fixture->settings;
  TestImage result = nfh_render_job(&job, RGBA_8);
  const int width = result.image.width, height = result.image.height;
  const Framebuffer frame = nfh_fixture_render(fixture);

  int mismatch_count = 0;
  for (int i = 0; i < FRAME_PIXEL_COUNT; i++) {
    const int column = i % FRAME_SIZE, row = i / FRAME_SIZE;
    const int x = (int)floor((column - scene->left) / scene->zoom);
    const int y = (int)floor((row - scene->top) / scene->zoom);
    const bool is_visible =
        nfh_max(nfh_floor_div(x, width), nfh_floor_div(y, height)) <= scene->tiled &&
        nfh_min(nfh_floor_div(x, width), nfh_floor_div(y, height)) >= -scene->tiled;
    double pixel[4];
    for (int channel = 0; channel < 4; channel++)
      pixel[channel] = is_visible * nfh_test_image_get_sample(&result, nfh_floor_mod(x, width),
                                                              nfh_floor_mod(y, height), channel);
    for (int channel = 0; channel < 4; channel++)
      mismatch_count += nfh_frame_get_sample(&frame, column, row, channel) !=
                        lround(255 * pixel[channel] * (channel < 3 ? pixel[3] : 1));
  }
  CHECK(mismatch_count == 0);
  FREE(&result);
}

static void the_normal_view_equals_the_result_at_zoom_1_and_above()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(30); iteration++) {
    const int width = nfh_get_random_int(1, 120), height = nfh_get_random_int(1, 120);
    PreviewFixture *fixture = create_fixture(
        nfh_test_image_new_noise(nfh_get_random_format(), width, height, 0.1), NFH_VIEW_NORMALS);
    for (int change = 0; change < 3; change++) {
      fixture->settings.edges = nfh_get_random_int(NFH_EDGES_AUTO, NFH_EDGES_WRAP_Y);
      fixture->settings.packing = nfh_get_random_int(NFH_PACKING_XYZ, NFH_PACKING_DXT5NM);
      fixture->scene.zoom = 1 << nfh_get_random_int(0, 2);
      fixture->scene.tiled = nfh_get_random_int(0, 1);
      fixture->scene.left = nfh_get_random_int(-100, 60);
      fixture->scene.top = nfh_get_random_int(-100, 60);
      check_frame_equals_result(fixture);
    }
    nfh_fixture_free(fixture);
  }
}

static void a_dome_lit_from_above_is_bright_on_top_however_it_is_packed()
{
  PreviewFixture *fixture = create_fixture(nfh_make_dome(GRAY_16, FRAME_SIZE), NFH_VIEW_LIT);
  fixture->settings.strength = 20;
  fixture->scene.light_x = 0;
  fixture->scene.light_y = 0.8;
  const Framebuffer standard = nfh_fixture_render(fixture);

  for (int convention = 0; convention <= NFH_CONVENTION_DIRECTX; convention++)
    for (int packing = 0; packing <= NFH_PACKING_DXT5NM; packing++) {
      fixture->settings.convention = convention;
      fixture->settings.packing = packing;
      const Framebuffer frame = nfh_fixture_render(fixture);
      CHECK(nfh_frame_get_sample(&frame, 36, 10, 1) > nfh_frame_get_sample(&frame, 36, 61, 1) + 80);
      CHECK(nfh_frame_get_mean_difference(&frame, &standard) < 0.5);
    }
  nfh_fixture_free(fixture);
}

static void the_stored_normal_is_independent_of_the_convention()
{
  PreviewFixture *fixture = create_fixture(nfh_make_dome(GRAY_16, 64), NFH_VIEW_NORMALS);
  const NfhFramebuffer stored = {fixture->frame.colors, fixture->frame.normals};
  for (int convention = 0; convention <= NFH_CONVENTION_DIRECTX; convention++) {
    fixture->settings.convention = convention;
    nfh_fixture_render(fixture);
    NfhVec3 normal;
    CHECK(!nfh_framebuffer_get_normal(&stored, 70, &normal));
    CHECK(nfh_framebuffer_get_normal(&stored, 11 * FRAME_SIZE + 42, &normal));
    const NfhVec3 expected = nfh_vec3_normalize((NfhVec3){10.5 / 64, 20.5 / 64, 1});
    CHECK_NEAR(normal.x, expected.x, 0.006);
    CHECK_NEAR(normal.y, expected.y, 0.006);
    CHECK_NEAR(normal.z, expected.z, 0.006);
  }
  nfh_fixture_free(fixture);
}

static void a_downsampled_source_gives_the_same_normals_as_a_small_one()
{
  PreviewFixture *small = create_fixture(nfh_make_dome(GRAY_16, FRAME_SIZE), NFH_VIEW_NORMALS);
  PreviewFixture *large = create_fixture(nfh_make_dome(GRAY_8, 8 * FRAME_SIZE), NFH_VIEW_NORMALS);
  large->settings.strength = 8 * small->settings.strength;
  large->scene.zoom = 1 / 8.0;
  const Framebuffer expected = nfh_fixture_render(small), frame = nfh_fixture_render(large);
  CHECK(nfh_frame_get_mean_difference(&frame, &expected) < 0.3);
  nfh_fixture_free(small);
  nfh_fixture_free(large);
}

static void automatic_edges_are_those_of_the_full_size()
{
  /* The seam is one pixel wide, and downsampling averages it away. */
  TestImage source = nfh_test_image_new(GRAY_16, 256, 256);
  EACH_PIXEL (source)
    nfh_test_image_set_sample(&source, x, y, 0,
                              0.5 + 0.4 * sin(NFH_TAU * x / 64) +
                                  (x < 2   ? 0.3
                                   : x < 4 ? -0.3
                                           : 0));
  PreviewFixture *fixture = create_fixture(source, NFH_VIEW_NORMALS);
  fixture->scene.zoom = 0.25;
  const Framebuffer automatic = nfh_fixture_render(fixture);
  CHECK(nfh_preview_get_report(fixture->preview)->settings.edges == NFH_EDGES_WRAP_Y);
  fixture->settings.edges = NFH_EDGES_WRAP_Y;
  const Framebuffer chosen = nfh_fixture_render(fixture);
  CHECK(nfh_frame_get_max_difference(&automatic, &chosen) == 0);
  nfh_fixture_free(fixture);
}

static void heights_in_meters_are_displayed_over_their_range()
{
  PreviewFixture *plain = create_fixture(nfh_make_dome(GRAY_FLOAT, FRAME_SIZE), NFH_VIEW_HEIGHT);
  PreviewFixture *meters = create_fixture(nfh_make_dome(GRAY_FLOAT, FRAME_SIZE), NFH_VIEW_HEIGHT);
  EACH_PIXEL (meters->source)
    nfh_test_image_set_sample(&meters->source, x, y, 0,
                              380 + 30 * nfh_test_image_get_sample(&plain->source, x, y, 0));
  nfh_test_image_set_sample(&meters->source, 0, 0, 0, -3.4e38);

  const Framebuffer expected = nfh_fixture_render(plain), frame = nfh_fixture_render(meters);
  CHECK(nfh_frame_get_sample(&expected, 36, 36, 0) == 255 &&
        nfh_frame_get_sample(&expected, 1, 1, 0) == 0);
  CHECK(nfh_frame_get_max_difference(&frame, &expected) <= 1);
  nfh_fixture_free(plain);
  nfh_fixture_free(meters);
}

static void a_color_of_any_size_is_stretched_over_the_source()
{
  PreviewFixture *fixture =
      create_fixture(nfh_test_image_new(GRAY_8, FRAME_SIZE, FRAME_SIZE), NFH_VIEW_LIT);
  TestImage color = nfh_test_image_new(RGB_8, 300, 20);
  EACH_PIXEL (color)
    nfh_test_image_set_sample(&color, x, y, x < 150 ? 0 : 2, 0.8);
  nfh_preview_set_input(fixture->preview, NFH_INPUT_COLOR, &color.image);
  const Framebuffer frame = nfh_fixture_render(fixture);
  CHECK(nfh_frame_get_sample(&frame, 33, 60, 0) > nfh_frame_get_sample(&frame, 33, 60, 2) + 100);
  CHECK(nfh_frame_get_sample(&frame, 38, 60, 2) > nfh_frame_get_sample(&frame, 38, 60, 0) + 100);
  nfh_fixture_free(fixture);
  FREE(&color);
}

static void check_mean(const TestImage *source, const TestImage *downsampled, int level, int x,
                       int y)
{
  const NfhPixelFormat format = source->image.format;
  const NfhRect square =
      nfh_rect_intersect((NfhRect){x << level, y << level, 1 << level, 1 << level},
                         nfh_image_get_bounds(&source->image));
  double sum = 0, weight_sum = 0;
  for (int j = square.y; j < square.y + square.height; j++)
    for (int i = square.x; i < square.x + square.width; i++) {
      const double last = nfh_test_image_get_sample(source, i, j, format.channel_count - 1);
      const double weight = nfh_format_has_alpha(format) ? last : !isnan(last);
      sum += weight > 0 ? weight * nfh_test_image_get_sample(source, i, j, 0) : 0;
      weight_sum += weight;
    }
  if (weight_sum > 0)
    CHECK_NEAR(nfh_test_image_get_sample(downsampled, x, y, 0), sum / weight_sum, 2e-5);
  if (nfh_format_has_alpha(format))
    CHECK_NEAR(nfh_test_image_get_sample(downsampled, x, y, format.channel_count - 1),
               weight_sum / (square.width * square.height), 2e-5);
}

static void the_pyramid_averages_valid_pixels_within_its_memory_limit()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(20); iteration++) {
    const int width = nfh_get_random_int(2, 300), height = nfh_get_random_int(1, 40);
    TestImage source = nfh_test_image_new_noise(nfh_get_random_format(), width, height, 0.3);
    const size_t max_bytes = 16 << nfh_get_random_int(0, 12);
    NfhPyramid pyramid = nfh_pyramid_make(&source.image, NFH_PYRAMID_BOX, max_bytes,
                                          nfh_get_random_int(0, nfh_isa_detect()));
    const int level = nfh_pyramid_find_level(&pyramid, 1);
    const NfhImage *image;
    if (CHECK(nfh_pyramid_get_level(&pyramid, level, nullptr, &image) == NFH_OK)) {
      const TestImage *downsampled = (const TestImage *)image;
      CHECK((size_t)downsampled->view.stride * image->height <= max_bytes);
      EACH_PIXEL (*downsampled)
        check_mean(&source, downsampled, level, x, y);
    }
    nfh_pyramid_clear(&pyramid);
    FREE(&source);
  }
}

static void data_in_alpha_does_not_weight_the_downsampled_heights()
{
  PreviewFixture *opaque = create_fixture(nfh_make_dome(RGBA_8, 4 * FRAME_SIZE), NFH_VIEW_HEIGHT);
  PreviewFixture *packed = create_fixture(nfh_make_dome(RGBA_8, 4 * FRAME_SIZE), NFH_VIEW_HEIGHT);
  EACH_PIXEL (packed->source)
    nfh_test_image_set_sample(&packed->source, x, y, 3,
                              x < FRAME_SIZE ? 0 : nfh_get_random_double());
  opaque->scene.zoom = packed->scene.zoom = 0.25;
  const Framebuffer expected = nfh_fixture_render(opaque), masked = nfh_fixture_render(packed);
  packed->settings.source_alpha = NFH_SOURCE_ALPHA_IGNORE;
  const Framebuffer frame = nfh_fixture_render(packed);
  CHECK(nfh_frame_get_max_difference(&masked, &expected) == 255);
  CHECK(nfh_frame_get_max_difference(&frame, &expected) == 0);
  nfh_fixture_free(opaque);
  nfh_fixture_free(packed);
}

static void a_downsampled_terrarium_ramp_has_no_error_at_byte_carries()
{
  TestImage source = nfh_test_image_new(RGB_8, 4 * FRAME_SIZE, 4 * FRAME_SIZE);
  EACH_PIXEL (source) /* 100/256 m per pixel */
    nfh_test_image_set_rgb24(&source, x, y, (32768 + 200) * 256 + 100 * x);
  PreviewFixture *fixture = create_fixture(source, NFH_VIEW_NORMALS);
  fixture->settings.source = NFH_SOURCE_TERRARIUM;
  fixture->settings.strength = 1;
  fixture->scene.zoom = 0.25;
  const Framebuffer frame = nfh_fixture_render(fixture);
  for (int x = 0; x < FRAME_SIZE; x++)
    CHECK_NEAR(nfh_frame_get_sample(&frame, x, 30, 0), 127.5 * (1 - sin(atan(100 / 256.0))), 1);
  nfh_fixture_free(fixture);
}

static void a_source_that_is_its_own_color_keeps_its_coverage()
{
  TestImage source = nfh_test_image_new(RGBA_8, FRAME_SIZE, FRAME_SIZE);
  EACH_PIXEL (source) {
    nfh_test_image_set_gray(&source, x, y, 0.1, 0.6);
    nfh_test_image_set_sample(&source, x, y, 0, 0.8);
  }
  PreviewFixture *fixture = create_fixture(source, NFH_VIEW_LIT);
  nfh_preview_set_input(fixture->preview, NFH_INPUT_COLOR, &fixture->source.image);
  const Framebuffer frame = nfh_fixture_render(fixture);
  CHECK(nfh_frame_get_sample(&frame, 36, 36, 3) == 153);
  CHECK(nfh_frame_get_sample(&frame, 36, 36, 0) > 2 * nfh_frame_get_sample(&frame, 36, 36, 1));
  nfh_fixture_free(fixture);
}

static void a_point_light_is_brightest_beneath_itself_and_lights_the_slopes_that_face_it()
{
  PreviewFixture *flat =
      create_fixture(nfh_test_image_new(GRAY_8, FRAME_SIZE, FRAME_SIZE), NFH_VIEW_LIT);
  PreviewFixture *bowl = create_fixture(nfh_make_dome(GRAY_16, FRAME_SIZE), NFH_VIEW_LIT);
  flat->scene.point_light = bowl->scene.point_light = true;
  flat->scene.roughness = bowl->scene.roughness = 1;
  flat->scene.light_x = flat->scene.light_y = 0.5;
  Framebuffer frame = nfh_fixture_render(flat);
  EACH_PIXEL (flat->source)
    CHECK(nfh_frame_get_sample(&frame, x, y, 1) <= nfh_frame_get_sample(&frame, 54, 18, 1) + 1);
  CHECK(nfh_frame_get_sample(&frame, 54, 18, 1) > nfh_frame_get_sample(&frame, 10, 60, 1) + 80);

  bowl->scene.light_x = bowl->scene.light_y = 0;
  bowl->settings.strength = 20;
  const Framebuffer dome = nfh_fixture_render(bowl);
  bowl->settings.invert = true;
  frame = nfh_fixture_render(bowl);
  for (int x = 12; x <= 59; x += 47)
    CHECK(nfh_frame_get_sample(&frame, x, 36, 1) > nfh_frame_get_sample(&dome, x, 36, 1) + 60);
  nfh_fixture_free(flat);
  nfh_fixture_free(bowl);
}

RUN_TESTS(TEST(data_in_alpha_does_not_weight_the_downsampled_heights),
          TEST(a_downsampled_terrarium_ramp_has_no_error_at_byte_carries),
          TEST(a_source_that_is_its_own_color_keeps_its_coverage),
          TEST(a_point_light_is_brightest_beneath_itself_and_lights_the_slopes_that_face_it),
          TEST(the_normal_view_equals_the_result_at_zoom_1_and_above),
          TEST(a_dome_lit_from_above_is_bright_on_top_however_it_is_packed),
          TEST(the_stored_normal_is_independent_of_the_convention),
          TEST(a_downsampled_source_gives_the_same_normals_as_a_small_one),
          TEST(automatic_edges_are_those_of_the_full_size),
          TEST(heights_in_meters_are_displayed_over_their_range),
          TEST(a_color_of_any_size_is_stretched_over_the_source),
          TEST(the_pyramid_averages_valid_pixels_within_its_memory_limit))
