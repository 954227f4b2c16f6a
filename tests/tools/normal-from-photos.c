#include "height-fixtures.h"
#include "photo-renderer.h"
#include "random-job.h"

#include <stdio.h>

static constexpr double STRENGTH = 6;
static constexpr int MAX_SIZE = 400;

/* It points into itself, so it must not move. */
typedef struct {
  TestImage heights, albedo, expected, photos[16];
  const NfhImage *shots[16];
  NfhJob job;
} ShotSet;

/* A tiling sum of waves in -1..1 with a broad spectrum, different for each `seed`, and repeated
 * `repeat` times. A wave's phase at a pixel is one of `size` values, so its sines are a table. */
static TestImage render_waves(int size, int seed, int repeat)
{
  TestImage waves = nfh_test_image_new(GRAY_FLOAT, size, size);
  float *sums = (float *)waves.view.pixels, sines[MAX_SIZE];
  for (int i = 1; i <= 16; i++) {
    const double frequency = 3 * pow(1.17, i), angle = 2.4 * i + seed;
    const int u = repeat * (int)round(frequency * cos(angle)),
              v = repeat * (int)round(frequency * sin(angle));
    for (int phase = 0; phase < size; phase++)
      sines[phase] = (float)(sin(TAU * (phase + (u + v) / 2.0) / size + i * i) / frequency);
    EACH_PIXEL (waves)
      sums[y * size + x] += sines[nfh_floor_mod(u * x + v * y, size)];
  }
  for (int i = 0; i < size * size; i++)
    sums[i] = tanhf(2 * sums[i]);
  return waves;
}

/* `mean`, plus `plateau_amplitude` times waves that `gain` saturates, plus other waves. */
static TestImage render_pattern(int size, int seed, int repeat, float mean, float plateau_amplitude,
                                float gain, float wave_amplitude)
{
  TestImage pattern = render_waves(size, seed, 1), waves = render_waves(size, seed + 1, repeat);
  float *values = (float *)pattern.view.pixels;
  for (int i = 0; i < size * size; i++)
    values[i] = mean + plateau_amplitude * tanhf(gain * values[i]) +
                wave_amplitude * ((const float *)waves.view.pixels)[i];
  FREE(&waves);
  return pattern;
}

static double get_random_offset(double limit)
{
  return limit * (2 * nfh_get_random_double() - 1);
}

/* Painted stones. */
static void init_surface(ShotSet *set, int size)
{
  *set = (ShotSet){.heights = render_pattern(size, 0, 1, 0.45f, 0.35f, 3, 0.15f),
                   .albedo = render_pattern(size, 2, 2, 0.35f, 0.15f, 8, 0.1f)};
  set->job = nfh_job_make_default(&nfh_tool_normal_from_photos, &set->photos[0].image);
  set->job.shots = set->shots;
  NfhSettings settings = set->job.settings;
  settings.strength = STRENGTH;
  settings.kernel = NFH_KERNEL_CENTRAL;
  settings.edges = NFH_EDGES_WRAP;
  set->expected = nfh_render_normal_map(&set->heights, RGB_FLOAT, &settings);
}

/* Realistic shots also have lights that are misplaced by up to 10 degrees on both axes. */
static void render_shots(ShotSet *set, int shot_count, NfhPixelFormat format, bool is_realistic,
                         double max_shift)
{
  const NfhSettings *settings = &set->job.settings;
  const int direction = settings->light_order == NFH_LIGHT_ORDER_CLOCKWISE ? -1 : 1;
  set->job.shot_count = shot_count;
  for (int i = 0; i < shot_count; i++) {
    PhotoScene scene = {&set->heights, &set->albedo, STRENGTH, .is_realistic = is_realistic};
    scene.azimuth = settings->first_light_azimuth + direction * 360.0 * i / shot_count +
                    get_random_offset(10 * is_realistic);
    scene.elevation = settings->light_elevation + get_random_offset(10 * is_realistic);
    scene.shift_x = get_random_offset(i > 0 ? max_shift : 0);
    scene.shift_y = get_random_offset(i > 0 ? max_shift : 0);
    FREE(&set->photos[i]);
    set->photos[i] = nfh_render_photo(&scene, format);
    set->shots[i] = &set->photos[i].image;
  }
}

static void clear_shot_set(ShotSet *set)
{
  FREE(&set->heights, &set->albedo, &set->expected);
  for (int i = 0; i < 16; i++)
    FREE(&set->photos[i]);
}

static double measure_correlation(const ShotSet *set, bool align)
{
  NfhJob job = set->job;
  job.settings.align = align;
  TestImage result = nfh_render_job(&job, RGB_FLOAT);
  const double correlation = nfh_get_slope_correlation(&result, &set->expected);
  printf("# %d shots, align %d: r = %.3f\n", job.shot_count, align, correlation);
  FREE(&result);
  return correlation;
}

static void matte_shots_give_the_true_normals_for_any_lights_and_sample_type()
{
  ShotSet set;
  init_surface(&set, nfh_select_size(200, 128));
  const int shot_counts[] = {3, 4, 5, 16};
  const NfhPixelFormat formats[] = {RGB_8, GRAY_16, RGBA_FLOAT, GRAY_8};
  for (int i = 0; i < 4; i++) {
    set.job.settings.first_light_azimuth = get_random_offset(360);
    set.job.settings.light_order = i % 2;
    set.job.settings.light_elevation = 55 + 5 * i;
    render_shots(&set, shot_counts[i], formats[i], false, 0);
    TestImage result = nfh_render_job(&set.job, RGB_FLOAT);
    CHECK_NEAR(nfh_get_mean_angle(&result, &set.expected), 0, 2);
    FREE(&result);
  }
  clear_shot_set(&set);
}

static void realistic_shots_correlate_with_the_true_slopes()
{
  ShotSet set;
  init_surface(&set, nfh_select_size(200, 128));
  render_shots(&set, 4, RGB_8, true, 0);
  CHECK(measure_correlation(&set, false) >= 0.9);
  CHECK(measure_correlation(&set, true) >= 0.9);
  clear_shot_set(&set);
}

static void align_compensates_for_camera_shifts()
{
  ShotSet set;
  init_surface(&set, nfh_select_size(200, 128));
  for (int shot_count = 3; shot_count <= 6; shot_count++) {
    render_shots(&set, shot_count, RGB_8, true, 3);
    const double aligned = measure_correlation(&set, true);
    CHECK(aligned >= 0.85 && aligned > measure_correlation(&set, false));
  }
  clear_shot_set(&set);
}

static void a_preview_matches_the_result_with_large_shifts()
{
  ShotSet set;
  init_surface(&set, nfh_select_size(MAX_SIZE, 280));
  render_shots(&set, 4, RGB_FLOAT, true, 10);
  CHECK(measure_correlation(&set, true) >= 0.85);
  set.job.settings.align = true;
  TestImage result = nfh_render_job(&set.job, RGB_FLOAT);
  TestImage expected = nfh_test_image_downsample(&result, 2);
  for (int i = 0; i < 4; i++) {
    const TestImage downsampled = nfh_test_image_downsample(&set.photos[i], 2);
    FREE(&set.photos[i]);
    set.photos[i] = downsampled;
  }
  set.job.scale = 0.5;
  TestImage preview = nfh_render_job(&set.job, RGB_FLOAT);
  CHECK_NEAR(nfh_get_mean_angle(&preview, &expected), 0, 2);
  FREE(&result, &expected, &preview);
  clear_shot_set(&set);
}

static void output_settings_act_as_in_adjust()
{
  ShotSet set;
  init_surface(&set, 40);
  render_shots(&set, 4, RGB_8, false, 0);
  TestImage unadjusted = nfh_render_job(&set.job, RGBA_FLOAT);
  NfhSettings *settings = &set.job.settings;
  settings->convention = NFH_CONVENTION_DIRECTX;
  settings->flip_x = true;
  settings->slope_scale = 2;
  settings->packing = NFH_PACKING_DXT5NM;
  NfhJob adjust = nfh_job_make_default(&nfh_tool_adjust, &unadjusted.image);
  adjust.settings = *settings;
  adjust.settings.source_convention = NFH_SOURCE_CONVENTION_OPENGL;
  TestImage expected = nfh_render_job(&adjust, RGBA_FLOAT);
  CHECK_NEAR(nfh_get_result_difference(&set.job, &expected), 0, 1e-5);
  FREE(&unadjusted, &expected);
  clear_shot_set(&set);
}

static void transparent_pixels_are_flat_and_their_color_has_no_effect()
{
  ShotSet set;
  init_surface(&set, 100);
  render_shots(&set, 4, RGBA_8, true, 2);
  set.job.settings.align = true;
  TestImage results[2];
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < 4; i++)
      EACH_PIXEL (set.photos[i])
        if (hypot(x - 50, y - 50) > 45)
          nfh_test_image_set_gray(&set.photos[i], x, y, nfh_get_random_double(), 0);
    results[pass] = nfh_render_job(&set.job, RGBA_FLOAT);
  }
  CHECK(nfh_test_images_are_equal(&results[0], &results[1]));
  EACH_PIXEL (results[0]) {
    const bool is_transparent = hypot(x - 50, y - 50) > 45;
    CHECK(nfh_test_image_get_sample(results, x, y, 3) == !is_transparent);
    CHECK(!is_transparent || nfh_get_normal(results, x, y).z == 1);
  }
  FREE(&results[0], &results[1]);
  clear_shot_set(&set);
}

static void wrapped_edges_make_the_result_translation_invariant()
{
  ShotSet set;
  init_surface(&set, 64);
  render_shots(&set, 4, GRAY_FLOAT, false, 0);
  set.job.settings.edges = NFH_EDGES_WRAP;
  TestImage expected = nfh_render_job(&set.job, RGB_FLOAT);
  for (int i = 0; i < 4; i++) {
    TestImage rolled = nfh_test_image_new(GRAY_FLOAT, 64, 64);
    EACH_PIXEL (rolled)
      nfh_test_image_set_sample(
          &rolled, x, y, 0,
          nfh_test_image_get_sample(&set.photos[i], (x + 20) % 64, (y + 30) % 64, 0));
    FREE(&set.photos[i]);
    set.photos[i] = rolled;
  }
  TestImage result = nfh_render_job(&set.job, RGB_FLOAT);
  EACH_PIXEL (result)
    CHECK_NEAR(nfh_get_angle(nfh_get_normal(&result, x, y),
                             nfh_get_normal(&expected, (x + 20) % 64, (y + 30) % 64)),
               0, 0.01);
  FREE(&expected, &result);
  clear_shot_set(&set);
}

static void identical_or_black_shots_give_a_flat_map()
{
  TestImage photos[] = {nfh_test_image_new_noise(RGB_8, 50, 30, 0),
                        nfh_test_image_new(RGB_8, 50, 30)};
  TestImage flat = nfh_make_uniform_normal_map(RGB_8, 50, 30, (Vector){0, 0, 1});
  for (int i = 0; i < 2; i++) {
    const NfhImage *photo = &photos[i].image;
    NfhJob job = nfh_job_make_default(&nfh_tool_normal_from_photos, photo);
    job.shots = (const NfhImage *[]){photo, photo, photo, photo, photo};
    job.shot_count = 5;
    CHECK(nfh_get_result_difference(&job, &flat) == 0);
    job.settings.align = true;
    CHECK(nfh_get_result_difference(&job, &flat) == 0);
  }
  FREE(&photos[0], &photos[1], &flat);
}

static void invalid_shot_counts_and_unequal_sizes_are_rejected_unread()
{
  const NfhImage image = {RGB_8, 8, 8, nullptr}, wider = {RGB_8, 9, 8, nullptr};
  NfhJob job = nfh_job_make_default(&nfh_tool_normal_from_photos, &image);
  CHECK(nfh_try_plan(&job, nullptr) == NFH_INVALID_SHOT_COUNT);
  job.shots = (const NfhImage *[17]){&image, &image, &wider};
  for (job.shot_count = 2; job.shot_count <= 17; job.shot_count += 15)
    CHECK(nfh_try_plan(&job, nullptr) == NFH_INVALID_SHOT_COUNT);
  job.shot_count = 3;
  CHECK(nfh_try_plan(&job, nullptr) == NFH_SHOT_SIZE_MISMATCH);
}

static void chunks_and_instruction_sets_do_not_change_the_result()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(60); iteration++) {
    RandomJob random;
    nfh_random_job_init(&random, &nfh_tool_normal_from_photos, nfh_get_random_double,
                        iteration % 2);
    TestImage whole = nfh_render_job(&random.job, random.target);
    random.job.isa = nfh_get_random_int(NFH_ISA_BASELINE, nfh_isa_detect());
    TestImage chunked = nfh_render_job_in_chunks(&random.job, random.target);
    CHECK(nfh_test_image_is_finite(&whole) && nfh_test_images_are_equal(&whole, &chunked));
    FREE(&whole, &chunked);
    nfh_random_job_clear(&random);
  }
}

RUN_TESTS(TEST(matte_shots_give_the_true_normals_for_any_lights_and_sample_type),
          TEST(realistic_shots_correlate_with_the_true_slopes),
          TEST(align_compensates_for_camera_shifts),
          TEST(a_preview_matches_the_result_with_large_shifts),
          TEST(output_settings_act_as_in_adjust),
          TEST(transparent_pixels_are_flat_and_their_color_has_no_effect),
          TEST(wrapped_edges_make_the_result_translation_invariant),
          TEST(identical_or_black_shots_give_a_flat_map),
          TEST(invalid_shot_counts_and_unequal_sizes_are_rejected_unread),
          TEST(chunks_and_instruction_sets_do_not_change_the_result))
