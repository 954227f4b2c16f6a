/* Automatic edges on hard-edged patterns, and tiles that repeat their first line. */
#include "height-fixtures.h"

/* Running bond, whose mortar starts at row 0 and column 0. */
static double evaluate_bricks(double x, double y)
{
  const double shifted_x = x + 32 * (floor(y / 32) - 2 * floor(y / 64));
  return fmod(y, 32) < 4 || fmod(shifted_x, 64) < 4 ? 0.1 : 0.8;
}

static double evaluate_checkerboard(double x, double y)
{
  return fmod(floor(x / 16) + floor(y / 16), 2);
}

static double evaluate_thin_grid(double x, double y)
{
  return fmod(x, 16) > 0 && fmod(y, 16) > 0;
}

static double evaluate_planks(double x, double y)
{
  return fmod(x, 32) < 2 ? 0 : 0.7 + 0.02 * floor(x / 32) + 0.02 * sin(y * TAU / 16 + x);
}

static double evaluate_step(double x, double y)
{
  return x < 50;
}

static double evaluate_stairs(double x, double y)
{
  return floor(x / 16) / 8;
}

static double evaluate_cropped_terrain(double x, double y)
{
  return nfh_evaluate_terrain(x / 128, y / 128);
}

static void patterns_with_an_edge_on_the_seam_wrap()
{
  CHECK(nfh_detect_surface_edges(GRAY_8, 128, 128, evaluate_bricks) == NFH_EDGES_WRAP);
  CHECK(nfh_detect_surface_edges(GRAY_8, 128, 128, evaluate_checkerboard) == NFH_EDGES_WRAP);
  CHECK(nfh_detect_surface_edges(GRAY_8, 32, 32, evaluate_checkerboard) == NFH_EDGES_WRAP);
  CHECK(nfh_detect_surface_edges(GRAY_8, 128, 128, evaluate_thin_grid) == NFH_EDGES_WRAP);
  CHECK(nfh_detect_surface_edges(GRAY_8, 128, 128, evaluate_planks) == NFH_EDGES_WRAP);
}

static void steps_and_terrain_do_not_wrap()
{
  CHECK(nfh_detect_surface_edges(GRAY_8, 128, 128, evaluate_step) == NFH_EDGES_WRAP_Y);
  CHECK(nfh_detect_surface_edges(GRAY_8, 128, 128, evaluate_stairs) == NFH_EDGES_WRAP_Y);
  CHECK(nfh_detect_surface_edges(GRAY_8, 128, 128, evaluate_cropped_terrain) == NFH_EDGES_EXTEND);
}

static double evaluate_periodic_hills(double x, double y)
{
  return nfh_evaluate_hills(fmod(x, 32) / 32, fmod(y, 32) / 32);
}

static void a_repeated_first_line_is_left_out_of_the_period()
{
  TestImage period = nfh_draw_surface(GRAY_16, 32, 32, evaluate_periodic_hills, nullptr);
  for (int variant = 0; variant < 8; variant++) {
    TestImage source =
        nfh_draw_surface(GRAY_16, 33, 32 + variant % 2, evaluate_periodic_hills, nullptr);
    NfhJob job = nfh_make_default_job(&source);
    job.settings.edges = variant & 2 ? NFH_EDGES_WRAP : NFH_EDGES_AUTO;
    job.settings.smooth = variant & 4 ? 2 : 0;
    TestImage result = nfh_render_job_in_chunks(&job, RGB_FLOAT);
    TestImage expected = nfh_render_normal_map(&period, RGB_FLOAT, &job.settings);
    EACH_PIXEL (result)
      CHECK_NEAR(
          nfh_get_angle(nfh_get_normal(&result, x, y), nfh_get_normal(&expected, x % 32, y % 32)),
          0, 0.01);
    FREE(&source, &result, &expected);
  }
  FREE(&period);
}

RUN_TESTS(TEST(patterns_with_an_edge_on_the_seam_wrap), TEST(steps_and_terrain_do_not_wrap),
          TEST(a_repeated_first_line_is_left_out_of_the_period))
