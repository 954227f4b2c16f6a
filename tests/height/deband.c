/* Debanding, against the normals of the unquantized surface. */
#include "height-fixtures.h"

#include <stdio.h>

static constexpr int SIZE = 1024;

static TestImage draw_small_surface(NfhPixelFormat format, Surface gray, Surface alpha)
{
  return nfh_draw_surface(format, 200, nfh_select_size(150, 40), gray, alpha);
}

static TestImage render_normals(const TestImage *source, bool deband)
{
  NfhJob job = nfh_make_extended_edges_job(source);
  job.settings.strength = 64;
  job.settings.deband = deband;
  return nfh_render_job(&job, RGB_FLOAT);
}

/* The factor by which debanding reduces the RMS angle to the true normals. */
static double measure_gain(const char *name, Surface surface, int size)
{
  /* A short run takes a band of rows through the center. */
  const int height = nfh_select_size(size, 48), first_row = (size - height) / 2;
  TestImage exact = nfh_test_image_new(GRAY_FLOAT, size, height);
  TestImage quantized = nfh_test_image_new(GRAY_8, size, height);
  EACH_PIXEL (exact) {
    nfh_test_image_set_sample(&exact, x, y, 0, surface(x, first_row + y));
    nfh_test_image_set_sample(&quantized, x, y, 0, nfh_test_image_get_sample(&exact, x, y, 0));
  }

  TestImage expected = render_normals(&exact, false);
  double angles[2];
  for (int deband = 0; deband <= 1; deband++) {
    TestImage normals = render_normals(&quantized, deband);
    angles[deband] = nfh_get_rms_angle(&normals, &expected);
    FREE(&normals);
  }
  printf("# %s: %.3f degrees off, %.3f on, %.2f times lower\n", name, angles[0], angles[1],
         angles[0] / angles[1]);
  FREE(&expected, &quantized, &exact);
  return angles[0] / angles[1];
}

static double evaluate_ramp(double x, double y)
{
  return 0.4 + (0.06 * x + 0.013 * y) / SIZE;
}

static double evaluate_hills(double x, double y)
{
  return 0.5 + 0.1 * sin(x / 81) * cos(y / 67) + 0.04 * sin((x + y) / 45);
}

static double evaluate_dome(double x, double y)
{
  return 0.2 + 0.5 * sqrt(fmax(0, 1 - pow(hypot(x - 512, y - 512) / 400, 2)));
}

/* From -0.5 to 0.5, and deterministic. */
static double hash_coordinates(double a, double b)
{
  const double mixed = 1000 * sin(12.7 * a + 31.1 * b);
  return mixed - round(mixed);
}

/* Squares of 100 pixels, rotated, each with its own height and tilt. */
static double evaluate_tilted_planes(double x, double y)
{
  const double u = (0.9 * x + 0.43 * y) / 100, v = (0.9 * y - 0.43 * x) / 100;
  const double column = floor(u), row = floor(v);
  return 0.5 + 0.6 * hash_coordinates(column, row) +
         0.1 * ((u - column) * hash_coordinates(column + 20, row) +
                (v - row) * hash_coordinates(column, row + 20));
}

static void the_error_on_a_shallow_ramp_and_on_hills_falls_tenfold()
{
  CHECK(measure_gain("ramp", evaluate_ramp, SIZE) >= 10);
  CHECK(measure_gain("hills", evaluate_hills, SIZE) >= 10);
}

/* Its plane is halfway between two levels, which adds an unrecoverable error at the rim. */
static double evaluate_off_center_dome(double x, double y)
{
  return (76.49 + 60 * sqrt(fmax(0, 1 - pow(hypot(x - 470.3, y - 541.7) / 440, 2)))) / 255;
}

static void the_error_on_a_dome_falls_eightfold()
{
  CHECK(measure_gain("dome", evaluate_dome, SIZE) >= 8);
  CHECK(measure_gain("off-center dome", evaluate_off_center_dome, SIZE) >= 8);
}

/* A short run keeps only the last 110 rows and columns, which the rim crosses. */
static double evaluate_dome_rim(double x, double y)
{
  const int offset = nfh_select_size(0, 190);
  return evaluate_off_center_dome(x + offset, y + offset);
}

static void the_rim_of_a_dome_is_independent_of_chunks()
{
  const int size = nfh_select_size(300, 110);
  TestImage source = nfh_draw_surface(GRAY_8, size, size, evaluate_dome_rim, nullptr);
  NfhJob job = nfh_make_extended_edges_job(&source);
  job.settings.deband = true;
  for (int edges = NFH_EDGES_EXTEND; edges <= NFH_EDGES_WRAP; edges++) {
    job.settings.edges = edges;
    TestImage chunked = nfh_render_job_in_chunks(&job, RGB_FLOAT);
    CHECK(nfh_get_result_difference(&job, &chunked) == 0);
    FREE(&chunked);
  }
  FREE(&source);
}

static void the_error_on_tilted_planes_with_steps_falls_fourfold()
{
  CHECK(measure_gain("tilted planes", evaluate_tilted_planes, SIZE) >= 4);
}

static double roughness;

static double evaluate_rough_terrain(double x, double y)
{
  double height = 0;
  for (int octave = 0; octave < 12; octave++) {
    const double wavelength = pow(1.4, octave);
    height +=
        wavelength * sin((x * cos(octave * 2.4) + y * sin(octave * 2.4)) / wavelength + octave);
  }
  return 0.5 + roughness * (height + nfh_get_random_double()) / 255;
}

static void the_error_on_real_detail_does_not_rise()
{
  for (int iteration = 0; iteration < 4; iteration++) {
    roughness = pow(3, -iteration);
    CHECK(measure_gain("rough terrain", evaluate_rough_terrain, 256) >= 0.99);
  }
}

static double evaluate_shallow_slope(double x, double y)
{
  return (100 + 15 * x / 255) / 255;
}

static void an_8_bit_slope_becomes_a_nearly_uniform_normal()
{
  TestImage source = nfh_draw_surface(GRAY_8, 256, 16, evaluate_shallow_slope, nullptr);
  TestImage result = render_normals(&source, true);
  const Vector expected = {-64.0 * 15 / 255 / 255, 0, 1};
  EACH_PIXEL (result)
    CHECK_NEAR(nfh_get_angle(nfh_get_normal_y_down(&result, x, y), expected), 0, 0.05);
  FREE(&result, &source);
}

static double evaluate_quantized_hills(double x, double y)
{
  return round(255 * evaluate_hills(x, y)) / 255;
}

static void banding_in_a_high_bit_depth_image_is_removed()
{
  TestImage original = draw_small_surface(GRAY_8, evaluate_quantized_hills, nullptr);
  TestImage expected = render_normals(&original, true);
  for (NfhSampleType sample_type = NFH_SAMPLE_U16; sample_type <= NFH_SAMPLE_DOUBLE;
       sample_type++) {
    TestImage source =
        draw_small_surface((NfhPixelFormat){sample_type, 3}, evaluate_quantized_hills, nullptr);
    TestImage result = render_normals(&source, true);
    CHECK_NEAR(nfh_get_rms_angle(&result, &expected), 0,
               sample_type == NFH_SAMPLE_HALF ? 0.1 : 0.001);
    FREE(&result, &source);
  }
  FREE(&expected, &original);
}

static void check_unchanged(TestImage source)
{
  TestImage off = render_normals(&source, false), on = render_normals(&source, true);
  CHECK(nfh_test_images_are_equal(&on, &off));
  FREE(&on, &off, &source);
}

static void heights_with_more_than_8_bits_are_unchanged()
{
  roughness = 0.1;
  check_unchanged(draw_small_surface(GRAY_16, evaluate_rough_terrain, nullptr));
}

static double evaluate_flat_blocks(double x, double y)
{
  return (40 + 4 * ((int)(x / 37) + 7 * (int)((y + x / 3) / 41))) / 255.0;
}

static void flat_areas_and_the_steps_between_them_are_unchanged()
{
  check_unchanged(draw_small_surface(GRAY_8, evaluate_flat_blocks, nullptr));
}

typedef enum : int {
  DITHER_UNIFORM,
  DITHER_TRIANGULAR,
  DITHER_ORDERED,
  DITHER_ERROR_DIFFUSION,
  DITHER_COUNT,
} Dither;

static TestImage quantize_with_dither(const TestImage *exact, NfhPixelFormat format, Dither dither)
{
  static const int bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  TestImage result = nfh_test_image_new(format, exact->image.width, exact->image.height);
  double errors[SIZE + 1] = {};
  EACH_PIXEL (result) {
    const double uniform = nfh_get_random_double() - 0.5;
    const double offsets[] = {uniform, uniform + nfh_get_random_double() - 0.5,
                              (bayer[y % 4][x % 4] - 7.5) / 16, (errors[x] + errors[x + 1]) / 2};
    const double level = 255 * nfh_test_image_get_sample(exact, x, y, 0) + offsets[dither];
    errors[x + 1] = level - round(level);
    nfh_test_image_set_gray(&result, x, y, round(level) / 255, 1);
  }
  return result;
}

static double flat_level;

static double evaluate_flat_level(double x, double y)
{
  return flat_level / 255;
}

static void a_dithered_flat_surface_becomes_exactly_flat()
{
  for (int iteration = 0; iteration < 4 * DITHER_COUNT; iteration++) {
    const int size = iteration < DITHER_COUNT ? 32 : nfh_select_size(200, 48);
    flat_level = (double[]){100.5, 100.5, 3.3, 250.92}[iteration / DITHER_COUNT];
    TestImage exact = nfh_draw_surface(GRAY_FLOAT, size, size, evaluate_flat_level, nullptr);
    TestImage source = quantize_with_dither(&exact, nfh_get_random_int(0, 1) ? GRAY_8 : RGB_FLOAT,
                                            iteration % DITHER_COUNT);
    TestImage expected = render_normals(&exact, false), result = render_normals(&source, true);
    CHECK(nfh_test_images_are_equal(&result, &expected));
    FREE(&result, &expected, &source, &exact);
  }
}

static void the_error_on_dithered_slopes_falls_eightfold()
{
  for (int iteration = 0; iteration < 2 * DITHER_COUNT; iteration++) {
    TestImage exact = nfh_draw_surface(
        GRAY_FLOAT, 256, 200, iteration < DITHER_COUNT ? evaluate_ramp : evaluate_hills, nullptr);
    TestImage source = quantize_with_dither(&exact, GRAY_8, iteration % DITHER_COUNT);
    TestImage expected = render_normals(&exact, false);
    TestImage off = render_normals(&source, false), on = render_normals(&source, true);
    CHECK_NEAR(nfh_get_rms_angle(&on, &expected), 0, nfh_get_rms_angle(&off, &expected) / 8);
    FREE(&on, &off, &expected, &source, &exact);
  }
}

static void scaled_channel_weights_and_ignored_alpha_deband_like_luminance()
{
  TestImage gray = draw_small_surface(GRAY_8, evaluate_quantized_hills, nullptr);
  TestImage expected = render_normals(&gray, true);
  for (NfhSampleType type = NFH_SAMPLE_U8; type <= NFH_SAMPLE_U16; type++) {
    flat_level = 0;
    TestImage source = draw_small_surface((NfhPixelFormat){type, 4}, evaluate_quantized_hills,
                                          evaluate_flat_level);
    NfhJob job = nfh_make_extended_edges_job(&source);
    job.settings.deband = true;
    job.settings.source_alpha = NFH_SOURCE_ALPHA_IGNORE;
    job.settings.source = NFH_SOURCE_WEIGHTS;
    job.settings.weight_red = 1;
    job.settings.weight_green = 5;
    job.settings.weight_blue = 2;
    job.settings.strength = 8;
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 1e-4);
    FREE(&source);
  }
  FREE(&expected, &gray);
}

static void heights_packed_in_three_channels_are_unchanged()
{
  TestImage source = nfh_test_image_new(RGB_8, 100, 60);
  EACH_PIXEL (source)
    nfh_test_image_set_sample(&source, x, y, 2, evaluate_hills(x, y));
  NfhJob job = nfh_make_extended_edges_job(&source);
  for (int channel = NFH_SOURCE_RGB24; channel <= NFH_SOURCE_TERRAIN_RGB; channel++) {
    job.settings.source = channel;
    job.settings.deband = false;
    TestImage expected = nfh_render_job(&job, RGB_FLOAT);
    job.settings.deband = true;
    CHECK(nfh_get_result_difference(&job, &expected) == 0);
    FREE(&expected);
  }
  FREE(&source);
}

RUN_TESTS(TEST(the_error_on_a_shallow_ramp_and_on_hills_falls_tenfold),
          TEST(the_error_on_a_dome_falls_eightfold),
          TEST(the_rim_of_a_dome_is_independent_of_chunks),
          TEST(the_error_on_tilted_planes_with_steps_falls_fourfold),
          TEST(the_error_on_real_detail_does_not_rise),
          TEST(an_8_bit_slope_becomes_a_nearly_uniform_normal),
          TEST(banding_in_a_high_bit_depth_image_is_removed),
          TEST(heights_with_more_than_8_bits_are_unchanged),
          TEST(flat_areas_and_the_steps_between_them_are_unchanged),
          TEST(a_dithered_flat_surface_becomes_exactly_flat),
          TEST(the_error_on_dithered_slopes_falls_eightfold),
          TEST(scaled_channel_weights_and_ignored_alpha_deband_like_luminance),
          TEST(heights_packed_in_three_channels_are_unchanged))
