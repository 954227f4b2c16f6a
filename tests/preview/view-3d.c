/* The 3D view, and the invariants of every view. */
#include "check.h"
#include "preview-fixture.h"

#include "render/view-3d.h"

#include <string.h>

static PreviewFixture *create_fixture(TestImage source, NfhShape shape)
{
  PreviewFixture *fixture = nfh_fixture_new(source, nullptr, nfh_isa_detect());
  fixture->scene.view = NFH_VIEW_3D;
  fixture->scene.shape = shape;
  fixture->scene.mapping = NFH_MAPPING_RELIEF;
  return fixture;
}

static void a_dome_lit_from_above_is_bright_on_top_from_both_sides_of_the_plane()
{
  PreviewFixture *fixture = create_fixture(nfh_make_dome(GRAY_16, 64), NFH_SHAPE_PLANE);
  fixture->settings.strength = 20;
  fixture->scene.mapping = NFH_MAPPING_NORMAL;
  fixture->scene.yaw = 18;
  for (int choice = 0; choice < 8; choice++) {
    fixture->settings.convention = choice & 1;
    fixture->scene.tangents = choice >> 1 & 1;
    /* Straight from above, or from below, where the UVs are mirrored. */
    fixture->scene.pitch = (choice & 4 ? -90 : 90) - 52;
    fixture->scene.light_x = 0;
    fixture->scene.light_y = 0.8;
    Framebuffer frame = nfh_fixture_render(fixture);
    CHECK(nfh_frame_get_sample(&frame, 36, 18, 1) > nfh_frame_get_sample(&frame, 36, 53, 1) + 60);
    fixture->scene.light_x = 0.8;
    fixture->scene.light_y = 0;
    frame = nfh_fixture_render(fixture);
    CHECK(nfh_frame_get_sample(&frame, 53, 36, 1) > nfh_frame_get_sample(&frame, 18, 36, 1) + 60);
  }
  nfh_fixture_free(fixture);
}

static void per_pixel_tangents_shade_like_per_vertex_tangents()
{
  for (NfhShape shape = 0; shape <= NFH_SHAPE_SPHERE; shape++) {
    PreviewFixture *fixture = create_fixture(nfh_make_dome(GRAY_16, 64), shape);
    const Framebuffer from_vertices = nfh_fixture_render(fixture);
    fixture->scene.tangents = NFH_TANGENTS_PER_PIXEL;
    const Framebuffer from_derivatives = nfh_fixture_render(fixture);
    CHECK(nfh_frame_get_mean_difference(&from_vertices, &from_derivatives) < 0.2);
    nfh_fixture_free(fixture);
  }
}

static void a_sphere_is_watertight_and_antialiased()
{
  PreviewFixture *fixture = create_fixture(nfh_make_dome(GRAY_8, 16), NFH_SHAPE_SPHERE);
  fixture->scene.yaw = 360 * nfh_get_random_double();
  fixture->scene.pitch = 80 * nfh_get_random_double();
  const Framebuffer frame = nfh_fixture_render(fixture);
  int partial_count = 0;
  for (int y = 0; y < FRAME_SIZE; y++)
    for (int x = 0; x < FRAME_SIZE; x++) {
      const int alpha = nfh_frame_get_sample(&frame, x, y, 3);
      const double radius = hypot(x - 35.5, y - 35.5);
      CHECK(radius > 33 || alpha == 255);
      CHECK(radius < 35.5 || alpha == 0);
      partial_count += alpha > 0 && alpha < 255;
    }
  CHECK(partial_count > 100);
  nfh_fixture_free(fixture);
}

static void minified_glossy_noise_does_not_alias_under_rotation()
{
  PreviewFixture *fixture =
      create_fixture(nfh_test_image_new_noise(GRAY_8, 128, 128, 0), NFH_SHAPE_SPHERE);
  fixture->scene.repeat = 8;
  fixture->scene.roughness = 0;
  const Framebuffer before = nfh_fixture_render(fixture);
  fixture->scene.yaw = 0.7;
  const Framebuffer after = nfh_fixture_render(fixture);
  /* Without mip levels it is 13. */
  CHECK_NEAR(nfh_frame_get_mean_difference(&before, &after), 0, 1);
  nfh_fixture_free(fixture);
}

static void relief_is_as_deep_as_the_strength()
{
  /* Parallax moves a color boundary on the floor of a pit down the screen, by the projected depth.
   */
  TestImage source = nfh_test_image_new(GRAY_8, 64, 64), color = nfh_test_image_new(GRAY_8, 64, 64);
  nfh_test_image_set_sample(&source, 0, 0, 0, 1);
  EACH_PIXEL (color)
    nfh_test_image_set_sample(&color, x, y, 0, y < 32);
  PreviewFixture *fixture = create_fixture(source, NFH_SHAPE_PLANE);
  nfh_preview_set_input(fixture->preview, NFH_INPUT_COLOR, &color.image);
  fixture->scene.yaw = 18;
  fixture->scene.camera_zoom = 2;
  fixture->settings.strength = 10;
  const Framebuffer frame = nfh_fixture_render(fixture);

  int boundary_row = 30;
  while (boundary_row < FRAME_SIZE - 1 && nfh_frame_get_sample(&frame, 36, boundary_row, 1) > 170)
    boundary_row++;
  const double depth = 10.0 / 64 * 1.16 * sqrt(2), pitch = NFH_TAU * 52 / 360;
  const double focal_length = 0.46 * 4 * FRAME_SIZE * 2;
  CHECK_NEAR(boundary_row, 36 + focal_length * depth * cos(pitch) / (4 + depth * sin(pitch)), 1);
  nfh_fixture_free(fixture);
  FREE(&color);
}

static void randomize_scene(PreviewFixture *fixture)
{
  NfhScene *scene = &fixture->scene;
  fixture->settings.strength = pow(10, 7 * nfh_get_random_double() - 2);
  fixture->settings.packing = nfh_get_random_int(0, NFH_PACKING_DXT5NM);
  scene->view = nfh_get_random_int(0, 1) ? NFH_VIEW_3D : nfh_get_random_int(0, 1) * NFH_VIEW_LIT;
  scene->width = nfh_get_random_int(1, FRAME_SIZE);
  scene->height = nfh_get_random_int(1, 24);
  scene->quality = nfh_get_random_int(NFH_QUALITY_FINAL, NFH_QUALITY_DRAFT);
  scene->point_light = nfh_get_random_int(0, 1);
  scene->zoom = pow(2, 10 * nfh_get_random_double() - 6);
  scene->tiled = nfh_get_random_int(0, 1);
  scene->left = scene->top = 40 * nfh_get_random_double() - 20;
  scene->light_x = 3 * nfh_get_random_double() - 1.5;
  scene->light_y = 3 * nfh_get_random_double() - 1.5;
  scene->roughness = nfh_get_random_double();
  scene->metallic = nfh_get_random_double();
  scene->shape = nfh_get_random_int(0, NFH_SHAPE_SPHERE);
  scene->mapping = nfh_get_random_int(0, NFH_MAPPING_RELIEF);
  scene->tangents = nfh_get_random_int(0, 1);
  scene->repeat = nfh_get_random_int(1, 16);
  scene->yaw = 360 * nfh_get_random_double();
  scene->pitch = 360 * nfh_get_random_double();
  scene->camera_zoom = pow(2, 5 * nfh_get_random_double() - 1);
}

/* Cancels after a random number of tasks. */
static bool run_until_cancelled(const NfhExecutor *executor, int count, NfhTask task, void *context)
{
  const int done_count = nfh_min(nfh_get_random_int(0, 3 * count), count);
  return nfh_executor_run(nullptr, done_count, task, context) && done_count == count;
}

static void frames_depend_on_neither_instruction_set_nor_earlier_and_cancelled_frames()
{
  const NfhExecutor cancelling_executor = {run_until_cancelled};
  for (int iteration = 0; iteration < nfh_get_iteration_count(25); iteration++) {
    const int width = nfh_get_random_int(1, 90), height = nfh_get_random_int(1, 90);
    PreviewFixture *reused =
        create_fixture(nfh_test_image_new_noise(nfh_get_random_format(), width, height, 0.1), 0);
    randomize_scene(reused);
    nfh_fixture_render(reused);
    randomize_scene(reused);
    const NfhStatus status = nfh_fixture_try_render(reused, &cancelling_executor);
    CHECK(status == NFH_OK || status == NFH_CANCELLED);
    const Framebuffer frame = nfh_fixture_render(reused);

    PreviewFixture *fresh =
        nfh_fixture_new(nfh_test_image_new(reused->source.image.format, width, height), nullptr,
                        nfh_get_random_int(0, nfh_isa_detect()));
    nfh_image_read_pixels(&reused->source.image, reused->source.view.rect,
                          fresh->source.view.pixels);
    fresh->settings = reused->settings;
    fresh->scene = reused->scene;
    const Framebuffer expected = nfh_fixture_render(fresh);
    const size_t size = sizeof(uint32_t) * reused->scene.width * reused->scene.height;
    CHECK(memcmp(frame.colors, expected.colors, size) == 0);
    nfh_fixture_free(reused);
    nfh_fixture_free(fresh);
  }
}

static void the_silhouette_is_within_a_tenth_of_a_pixel_of_a_circle_at_any_window_size()
{
  for (int size = 240; size <= 2160; size += 120) {
    const NfhScene scene = nfh_scene_make_default(size, size);
    const double radius = 0.46 * size / sqrt(1 - 1 / pow(NFH_CAMERA_DISTANCE, 2));
    CHECK(radius * (1 - cos(NFH_TAU / 2 / nfh_view_3d_get_segment_count(&scene))) < 0.1);
  }
}

RUN_TESTS(TEST(the_silhouette_is_within_a_tenth_of_a_pixel_of_a_circle_at_any_window_size),
          TEST(a_dome_lit_from_above_is_bright_on_top_from_both_sides_of_the_plane),
          TEST(per_pixel_tangents_shade_like_per_vertex_tangents),
          TEST(a_sphere_is_watertight_and_antialiased),
          TEST(minified_glossy_noise_does_not_alias_under_rotation),
          TEST(relief_is_as_deep_as_the_strength),
          TEST(frames_depend_on_neither_instruction_set_nor_earlier_and_cancelled_frames))
