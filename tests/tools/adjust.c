#include "height-fixtures.h"
#include "tool-invariants.h"

static NfhJob make_flip_job(const TestImage *map)
{
  NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map->image);
  job.settings.source_convention = NFH_SOURCE_CONVENTION_DIRECTX;
  return job;
}

/* Unit vectors at the full precision of `format`. */
static TestImage make_random_map(NfhPixelFormat format)
{
  TestImage map = nfh_test_image_new(format, 70, 40);
  EACH_PIXEL (map) {
    const double tilt = pow(nfh_get_random_double(), 3), angle = TAU * nfh_get_random_double();
    nfh_set_normal(&map, x, y,
                   (Vector){tilt * cos(angle), tilt * sin(angle), sqrt(1 - tilt * tilt)});
  }
  return map;
}

/* Floats below 0.5 have a smaller ulp than their mirror images. */
static double get_mirror_error(NfhSampleType sample_type)
{
  return sample_type == NFH_SAMPLE_HALF     ? 0x1p-12
         : sample_type == NFH_SAMPLE_FLOAT  ? 0x1p-24
         : sample_type == NFH_SAMPLE_DOUBLE ? 0x1p-53
                                            : 0;
}

static void flipping_twice_is_lossless_in_any_precision()
{
  for (NfhSampleType sample_type = 0; sample_type <= NFH_SAMPLE_DOUBLE; sample_type++) {
    TestImage map = make_random_map((NfhPixelFormat){sample_type, 4});
    const NfhJob first_job = make_flip_job(&map);
    TestImage flipped = nfh_render_job(&first_job, map.image.format);
    const NfhJob second_job = make_flip_job(&flipped);
    CHECK(nfh_get_max_difference(&map, &flipped) > 0.5);
    CHECK_NEAR(nfh_get_result_difference(&second_job, &map), 0, get_mirror_error(sample_type));
    FREE(&map, &flipped);
  }
}

static void a_flip_swaps_every_green_except_the_two_zero_codes()
{
  TestImage map = nfh_make_uniform_normal_map(RGB_8, 256, 1, (Vector){0, 0, 1});
  for (int green = 0; green < 256; green++)
    nfh_test_image_set_sample(&map, green, 0, 1, green / 255.0);
  NfhJob job = make_flip_job(&map);
  job.settings.normalize = false;
  job.settings.source_packing = NFH_SOURCE_PACKING_XYZ;
  TestImage flipped = nfh_render_job(&job, RGB_8);

  for (int green = 0; green < 256; green++) {
    const uint8_t *pixel = &flipped.view.pixels[(ptrdiff_t)3 * green];
    CHECK(pixel[1] == (green == 127 || green == 128 ? green : 255 - green));
    CHECK(pixel[0] == 128 && pixel[2] == 255);
  }
  FREE(&map, &flipped);
}

static void flat_stays_flat_under_any_settings_and_precision()
{
  TestImage map = nfh_make_uniform_normal_map(RGB_8, 20, 20, (Vector){0, 0, 1});
  TestImage flat_16_bit = nfh_make_uniform_normal_map(RGB_16, 20, 20, (Vector){0, 0, 1});
  NfhJob job = make_flip_job(&map);
  job.settings.flip_x = true;
  for (int scale = 1; scale <= 100; scale *= 10) {
    job.settings.slope_scale = scale;
    CHECK(nfh_get_result_difference(&job, &map) == 0);
    CHECK(nfh_get_result_difference(&job, &flat_16_bit) == 0);
  }
  FREE(&map, &flat_16_bit);
}

static void any_encoding_is_detected_and_converted_to_any_other()
{
  const NfhPixelFormat format = {NFH_SAMPLE_U16, 4};
  TestImage maps[8];
  NfhSettings settings[8];
  for (int i = 0; i < 8; i++) {
    settings[i] = nfh_settings_make_default();
    settings[i].convention = i % 2;
    settings[i].packing = i / 2;
    maps[i] = nfh_render_function_normal_map(nfh_evaluate_hills, 48, 40, format, &settings[i]);
  }
  for (int source_index = 0; source_index < 8; source_index++)
    for (int target_index = 0; target_index < 8; target_index++) {
      NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &maps[source_index].image);
      job.settings = settings[target_index];
      CHECK_NEAR(nfh_get_result_difference(&job, &maps[target_index]), 0,
                 source_index == target_index ? 0 : 4.0 / 65535);
    }
  for (int i = 0; i < 8; i++)
    FREE(&maps[i]);
}

static void scaling_the_slopes_equals_a_higher_strength()
{
  NfhSettings settings = nfh_settings_make_default();
  settings.strength *= 2.5;
  settings.flip_x = true;
  TestImage map = nfh_render_function_normal_map(nfh_evaluate_hills, 50, 50, RGB_FLOAT, nullptr);
  TestImage steeper =
      nfh_render_function_normal_map(nfh_evaluate_hills, 50, 50, RGB_FLOAT, &settings);
  NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &map.image);
  job.settings.slope_scale = 2.5;
  job.settings.flip_x = true;
  CHECK_NEAR(nfh_get_result_difference(&job, &steeper), 0, 2e-6);
  FREE(&map, &steeper);
}

static void a_painted_map_gets_unit_length_and_keeps_its_directions()
{
  TestImage expected =
      nfh_render_function_normal_map(nfh_evaluate_hills, 50, 50, RGB_FLOAT, nullptr);
  TestImage painted = nfh_test_image_new(RGB_FLOAT, 50, 50);
  EACH_PIXEL (expected) {
    const Vector v = nfh_get_normal(&expected, x, y);
    const double length = 0.4 + 0.6 * nfh_get_random_double();
    nfh_set_normal(&painted, x, y, (Vector){v.x * length, v.y * length, v.z * length});
  }
  const Vector directionless[] = {
      {0, 0, 0}, {0, 0, -0.5}, {-1, -1, -1}, {NAN, 0, 1}, {0, INFINITY, 1}};
  for (int i = 0; i < 5; i++) {
    nfh_set_normal(&painted, i, 0, directionless[i]);
    nfh_set_normal(&expected, i, 0, (Vector){0, 0, 1});
  }
  const NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &painted.image);
  CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 2e-6);
  FREE(&expected, &painted);
}

static void flip_x_repairs_a_mirrored_map_and_changes_only_red()
{
  NfhSettings settings = nfh_settings_make_default();
  for (settings.convention = 0; settings.convention < 2; settings.convention++) {
    TestImage map = nfh_render_function_normal_map(nfh_evaluate_hills, 32, 32, RGB_16, &settings);
    TestImage mirrored = nfh_test_image_new(RGB_16, 32, 32),
              expected = nfh_test_image_new(RGB_16, 32, 32);
    EACH_PIXEL (map) {
      const Vector v = nfh_get_normal(&map, 31 - x, y);
      nfh_set_normal(&mirrored, x, y, v);
      nfh_set_normal(&expected, x, y, (Vector){-v.x, v.y, v.z});
    }
    NfhJob job = nfh_job_make_default(&nfh_tool_adjust, &mirrored.image);
    job.settings = settings;
    job.settings.flip_x = true;
    CHECK_NEAR(nfh_get_result_difference(&job, &expected), 0, 1.01 / 65535);
    FREE(&map, &mirrored, &expected);
  }
}

static void random_jobs_hold_the_invariants()
{
  nfh_check_tool_invariants(&nfh_tool_adjust);
}

RUN_TESTS(TEST(flipping_twice_is_lossless_in_any_precision),
          TEST(a_flip_swaps_every_green_except_the_two_zero_codes),
          TEST(flat_stays_flat_under_any_settings_and_precision),
          TEST(any_encoding_is_detected_and_converted_to_any_other),
          TEST(scaling_the_slopes_equals_a_higher_strength),
          TEST(a_painted_map_gets_unit_length_and_keeps_its_directions),
          TEST(flip_x_repairs_a_mirrored_map_and_changes_only_red),
          TEST(random_jobs_hold_the_invariants))
