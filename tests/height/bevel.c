/* The bevel, against shapes whose distance to the outline is known. */
#include "height-fixtures.h"

#include "tools/normal-from-height.h"

#include <stdio.h>

static constexpr int SIZE = 160;

static double get_disc_distance(double x, double y)
{
  return 70.3 - hypot(x - 79.2, y - 80.6);
}

static double evaluate_disc(double x, double y)
{
  if (fabs(get_disc_distance(x, y)) > 1)
    return get_disc_distance(x, y) > 0;
  int covered_count = 0;
  for (int row = 0; row < 16; row++)
    for (int column = 0; column < 16; column++)
      covered_count += get_disc_distance(x + (column - 7.5) / 16, y + (row - 7.5) / 16) > 0;
  return covered_count / 256.0;
}

static double evaluate_translucent_disc(double x, double y)
{
  return 0.4 * evaluate_disc(x, y);
}

static double evaluate_feathered_disc(double x, double y)
{
  return (1 + erf(get_disc_distance(x, y) / 2)) / 2;
}

static double evaluate_aliased_disc(double x, double y)
{
  return get_disc_distance(x, y) > 0;
}

static NfhJob make_bevel_job(const TestImage *source, double width, double height,
                             NfhBevelProfile profile)
{
  NfhJob job = nfh_make_extended_edges_job(source);
  job.settings.strength = 0;
  job.settings.alpha = NFH_ALPHA_HEIGHT;
  job.settings.bevel = width;
  job.settings.bevel_height = height;
  job.settings.bevel_profile = profile;
  return job;
}

static void each_profile_rises_by_the_euclidean_distance()
{
  TestImage source =
      nfh_draw_surface(GRAY_ALPHA_8, SIZE, SIZE, nfh_evaluate_constant, evaluate_disc);
  for (NfhBevelProfile profile = 0; profile <= NFH_BEVEL_SMOOTH; profile++) {
    const NfhJob job = make_bevel_job(&source, 50, 20, profile);
    TestImage result = nfh_render_job(&job, RGBA_FLOAT);
    EACH_PIXEL (result) {
      const double t = fmin(get_disc_distance(x, y) / 50, 1);
      const double expected[] = {sqrt(t * (2 - t)), t, t * t * (3 - 2 * t)};
      if (get_disc_distance(x, y) > 2)
        CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, 3), expected[profile], 0.004);
    }
    FREE(&result);
  }
  FREE(&source);
}

/* Against a cone of 45 degrees, at every visible pixel from the outline to near the top. */
static void check_cone(const char *name, Surface shape, NfhBevelOutline outline,
                       double rms_tolerance, double angle_tolerance)
{
  const bool uses_alpha = outline != NFH_BEVEL_OUTLINE_HEIGHT;
  TestImage source =
      nfh_draw_surface(GRAY_ALPHA_8, SIZE, SIZE, uses_alpha ? nfh_evaluate_constant : shape,
                       uses_alpha ? shape : nullptr);
  NfhJob job = make_bevel_job(&source, 50, 50, NFH_BEVEL_LINEAR);
  job.settings.bevel_outline = outline;
  TestImage result = nfh_render_job(&job, RGB_FLOAT);
  double sum = 0, max_angle = 0, pixel_count = 0;
  EACH_PIXEL (result) {
    const double distance = get_disc_distance(x, y);
    if (nfh_test_image_get_sample(&source, x, y, 1) == 0 || distance < (uses_alpha ? -0.7 : 2) ||
        distance > 48)
      continue;
    const Vector cone = {x - 79.2, y - 80.6, 70.3 - distance};
    const double angle = nfh_get_angle(nfh_get_normal_y_down(&result, x, y), cone);
    sum += angle * angle;
    max_angle = fmax(max_angle, angle);
    pixel_count++;
  }
  printf("# %s: %.2f degrees RMS, %.2f at most\n", name, sqrt(sum / pixel_count), max_angle);
  CHECK_NEAR(sqrt(sum / pixel_count), 0, rms_tolerance);
  CHECK_NEAR(max_angle, 0, angle_tolerance);
  FREE(&result, &source);
}

static void a_disc_becomes_a_cone_without_steps_or_creases()
{
  check_cone("anti-aliased", evaluate_disc, NFH_BEVEL_OUTLINE_ALPHA, 0.25, 2.5);
  check_cone("translucent", evaluate_translucent_disc, NFH_BEVEL_OUTLINE_ALPHA, 0.25, 2.5);
  check_cone("feathered", evaluate_feathered_disc, NFH_BEVEL_OUTLINE_ALPHA, 0.25, 2.5);
  check_cone("aliased", evaluate_aliased_disc, NFH_BEVEL_OUTLINE_ALPHA, 1.2, 4);
}

static double evaluate_sparse_holes(double x, double y)
{
  const bool is_at_border = x < 1 || y < 1 || x > 1298 || y > 148;
  return is_at_border || nfh_get_random_double() > (x < 300 ? 0.002 : 0.00002);
}

/* The outline of a one-pixel hole is half a pixel from its center, and ridges are slightly blurred.
 */
static void the_nearest_of_many_outlines_is_found_at_any_distance()
{
  constexpr int WIDTH = 1300;
  constexpr int HEIGHT = 150;
  constexpr int MAX_HOLE_COUNT = 1000;
  TestImage source =
      nfh_draw_surface(GRAY_ALPHA_8, WIDTH, HEIGHT, nfh_evaluate_constant, evaluate_sparse_holes);
  int holes[MAX_HOLE_COUNT], hole_count = 0;
  for (int i = 0; i < WIDTH * HEIGHT && hole_count < MAX_HOLE_COUNT; i++)
    if (nfh_test_image_get_sample(&source, i % WIDTH, i / WIDTH, 1) == 0)
      holes[hole_count++] = i;

  const NfhJob job = make_bevel_job(&source, 512, 1, NFH_BEVEL_LINEAR);
  TestImage result = nfh_render_job_in_chunks(&job, RGBA_FLOAT);
  for (int i = 0; i < WIDTH * HEIGHT; i += 7) {
    const int x = i % WIDTH, y = i / WIDTH;
    double min_distance = 512;
    for (int hole = 0; hole < hole_count; hole++) {
      const int hole_x = holes[hole] % WIDTH, hole_y = holes[hole] / WIDTH;
      min_distance = fmin(min_distance, hypot(hole_x - x, hole_y - y) - 0.5);
    }
    if (min_distance > 2)
      CHECK_NEAR(512 * nfh_test_image_get_sample(&result, x, y, 3), min_distance, 1.3);
  }
  FREE(&result, &source);
}

static double evaluate_left_half(double x, double y)
{
  return x < 30;
}

static void the_border_is_an_outline_only_where_wrapping_meets_transparency()
{
  TestImage source =
      nfh_draw_surface(GRAY_ALPHA_8, 60, 9, nfh_evaluate_constant, evaluate_left_half);
  NfhJob job = make_bevel_job(&source, 8, 8, NFH_BEVEL_LINEAR);
  TestImage extended = nfh_render_job(&job, RGBA_FLOAT);
  job.settings.edges = NFH_EDGES_WRAP;
  TestImage wrapped = nfh_render_job(&job, RGBA_FLOAT);
  for (int x = 0; x < 30; x++) {
    CHECK_NEAR(nfh_test_image_get_sample(&extended, x, 0, 3), fmin((29.5 - x) / 8, 1), 1e-4);
    CHECK_NEAR(nfh_test_image_get_sample(&wrapped, x, 0, 3), fmin(fmin(29.5 - x, x + 0.5) / 8, 1),
               1e-4);
  }
  FREE(&wrapped, &extended, &source);
}

static void the_height_in_alpha_spans_strength_plus_bevel_of_either_sign()
{
  TestImage source =
      nfh_draw_surface(GRAY_ALPHA_8, 60, 9, nfh_evaluate_constant, evaluate_left_half);
  for (int iteration = 0; iteration < 4; iteration++) {
    NfhJob job = make_bevel_job(&source, 8, iteration % 2 ? -6 : 6, NFH_BEVEL_LINEAR);
    job.settings.strength = 10;
    job.settings.invert = iteration / 2;
    TestImage result = nfh_render_job(&job, RGBA_FLOAT);
    const double plateau = (job.settings.invert ? 6 : 4) + (iteration % 2 ? 0 : 6);
    const Vector slope = nfh_get_normal_y_down(&result, 26, 4);

    CHECK(nfh_normal_from_height_get_height_range(&job.settings, 60) == 16);
    CHECK_NEAR(16 * nfh_test_image_get_sample(&result, 5, 4, 3), plateau, 1e-4);
    CHECK_NEAR(slope.x / slope.z, job.settings.bevel_height / 8, 1e-4);
    FREE(&result);
  }
  FREE(&source);
}

static void a_disc_in_the_height_becomes_a_cone()
{
  check_cone("anti-aliased height", evaluate_disc, NFH_BEVEL_OUTLINE_HEIGHT, 0.4, 2.5);
  check_cone("aliased height", evaluate_aliased_disc, NFH_BEVEL_OUTLINE_HEIGHT, 1.2, 4);
}

static double evaluate_ramp(double x, double y)
{
  return x / 100;
}

static void the_height_outline_is_at_the_threshold_and_leaves_the_rest_flat()
{
  TestImage source = nfh_draw_surface(GRAY_16, 100, 9, evaluate_ramp, nullptr);
  for (int invert = 0; invert <= 1; invert++) {
    NfhJob job = make_bevel_job(&source, 20, 20, NFH_BEVEL_LINEAR);
    job.settings.bevel_outline = NFH_BEVEL_OUTLINE_HEIGHT;
    job.settings.bevel_threshold = 0.333;
    job.settings.invert = invert;
    TestImage result = nfh_render_job(&job, RGBA_FLOAT);
    EACH_PIXEL (result)
      CHECK_NEAR(20 * nfh_test_image_get_sample(&result, x, y, 3),
                 fmin(fmax(invert ? 66.7 - x : x - 33.3, 0), 20), 0.01);
    FREE(&result);
  }
  FREE(&source);
}

static double evaluate_noisy_disc(double x, double y)
{
  return 0.35 + 0.3 * evaluate_aliased_disc(x, y) + 0.4 * (nfh_get_random_double() - 0.5);
}

static void the_height_outline_follows_the_filtered_height()
{
  TestImage source = nfh_draw_surface(GRAY_8, SIZE, SIZE, evaluate_noisy_disc, nullptr);
  NfhJob job = make_bevel_job(&source, 20, 20, NFH_BEVEL_LINEAR);
  job.settings.bevel_outline = NFH_BEVEL_OUTLINE_HEIGHT;
  job.settings.denoise = 0.5;
  job.settings.smooth = 1;
  TestImage result = nfh_render_job(&job, RGBA_FLOAT);
  EACH_PIXEL (result)
    CHECK_NEAR(20 * nfh_test_image_get_sample(&result, x, y, 3),
               fmin(fmax(get_disc_distance(x, y), 0), 20), 1.5);
  FREE(&result, &source);
}

/* Two cells of 40 pixels, each with a sprite that touches its left, top and bottom border. */
static double evaluate_sprite_sheet(double x, double y)
{
  return fmod(x, 40) < 30 ? (x < 40 ? 1 : 0.4) : 0;
}

static void alpha_and_border_equals_a_transparent_margin_under_every_edge_mode()
{
  TestImage sheet =
      nfh_draw_surface(GRAY_ALPHA_8, 80, 24, nfh_evaluate_constant, evaluate_sprite_sheet);
  TestImage padded = nfh_test_image_new(GRAY_ALPHA_8, 60, 44);
  for (int y = 0; y < 24; y++)
    for (int x = 0; x < 30; x++)
      nfh_test_image_set_gray(&padded, x + 10, y + 10, 0.4, 1);
  const NfhJob padded_job = make_bevel_job(&padded, 8, 8, NFH_BEVEL_ROUND);
  TestImage expected = nfh_render_job(&padded_job, RGBA_FLOAT);

  NfhJob job = make_bevel_job(&sheet, 8, 8, NFH_BEVEL_ROUND);
  job.settings.bevel_outline = NFH_BEVEL_OUTLINE_ALPHA_AND_BORDER;
  job.settings.cell_width = 40;
  for (int edges = NFH_EDGES_AUTO; edges <= NFH_EDGES_WRAP_Y; edges++) {
    job.settings.edges = edges;
    TestImage result = nfh_render_job(&job, RGBA_FLOAT);
    EACH_PIXEL (result)
      CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, 3),
                 nfh_test_image_get_sample(&expected, x % 40 + 10, y + 10, 3), 1e-5);
    CHECK(nfh_get_normal_y_down(&result, 15, 23).y > 0.5);
    CHECK(nfh_get_normal_y_down(&result, 40, 12).x < -0.5);
    FREE(&result);
  }
  FREE(&expected, &padded, &sheet);
}

static void ignored_alpha_gives_the_bevel_of_an_opaque_image()
{
  TestImage masked = nfh_draw_surface(GRAY_ALPHA_8, 60, 30, evaluate_ramp, evaluate_left_half);
  TestImage opaque = nfh_draw_surface(GRAY_8, 60, 30, evaluate_ramp, nullptr);
  for (int outline = 0; outline <= NFH_BEVEL_OUTLINE_HEIGHT; outline++) {
    NfhJob job = make_bevel_job(&opaque, 8, 8, NFH_BEVEL_LINEAR);
    job.settings.bevel_outline = outline;
    TestImage expected = nfh_render_job(&job, RGBA_FLOAT);
    CHECK((nfh_get_normal_y_down(&expected, 1, 15).x < -0.5) ==
          (outline == NFH_BEVEL_OUTLINE_ALPHA_AND_BORDER));
    job.source = &masked.image;
    job.settings.source_alpha = NFH_SOURCE_ALPHA_IGNORE;
    CHECK(nfh_get_result_difference(&job, &expected) == 0);
    FREE(&expected);
  }
  FREE(&opaque, &masked);
}

RUN_TESTS(TEST(each_profile_rises_by_the_euclidean_distance),
          TEST(a_disc_becomes_a_cone_without_steps_or_creases),
          TEST(the_nearest_of_many_outlines_is_found_at_any_distance),
          TEST(the_border_is_an_outline_only_where_wrapping_meets_transparency),
          TEST(the_height_in_alpha_spans_strength_plus_bevel_of_either_sign),
          TEST(a_disc_in_the_height_becomes_a_cone),
          TEST(the_height_outline_is_at_the_threshold_and_leaves_the_rest_flat),
          TEST(the_height_outline_follows_the_filtered_height),
          TEST(alpha_and_border_equals_a_transparent_margin_under_every_edge_mode),
          TEST(ignored_alpha_gives_the_bevel_of_an_opaque_image))
