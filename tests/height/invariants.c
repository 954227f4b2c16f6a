/* Invariants of the height pipeline, on random settings. */
#include "height-fixtures.h"

#include "tools/normal-from-height.h"

#include <float.h>

static double get_random_length(double min_length, double max_length)
{
  return min_length * pow(max_length / min_length, nfh_get_random_double());
}

static NfhJob make_random_job(const TestImage *source)
{
  NfhJob job = nfh_make_extended_edges_job(source);
  NfhSettings *settings = &job.settings;
  settings->edges = nfh_get_random_int(NFH_EDGES_AUTO, NFH_EDGES_WRAP_Y);
  settings->alpha = nfh_get_random_int(NFH_ALPHA_KEEP, NFH_ALPHA_OPAQUE);
  settings->invert = nfh_get_random_int(0, 1);
  settings->strength = get_random_length(1, 64);
  settings->deband = nfh_get_random_int(0, 1);
  if (nfh_get_random_double() < 0.5)
    settings->smooth = get_random_length(0.1, 256);
  if (nfh_get_random_double() < 0.5) {
    settings->detail_size = get_random_length(0.5, 32);
    settings->detail_fine = 3 * nfh_get_random_double();
    settings->detail_medium = 3 * nfh_get_random_double();
    settings->detail_large = 3 * nfh_get_random_double();
  }
  if (nfh_get_random_double() < 0.5) {
    settings->bevel = get_random_length(0.5, 512);
    settings->bevel_height = 40 * nfh_get_random_double() - 20;
    settings->bevel_profile = nfh_get_random_int(0, NFH_BEVEL_SMOOTH);
    settings->bevel_outline = nfh_get_random_int(0, NFH_BEVEL_OUTLINE_HEIGHT);
    settings->bevel_threshold = 0.4 + 0.2 * nfh_get_random_double();
  }
  if (nfh_get_random_double() < 0.3)
    settings->denoise = nfh_get_random_double();
  return job;
}

static double evaluate_banded(double x, double y)
{
  return round(120 + 6 * sin(x / 23 + y / 31) + 30 * (fmod(x + 2 * y, 97) < 20)) / 255;
}

static double evaluate_islands(double x, double y)
{
  return fmin(fmax(6 * (sin(x / 11) + sin(y / 7 + x / 29) + 0.9), 0), 1);
}

static TestImage make_random_source(Surface gray, int max_length)
{
  const int long_edge = nfh_get_random_int(1, nfh_get_random_double() < 0.2 ? max_length : 70);
  const int short_edge = nfh_get_random_int(1, 40);
  const bool is_transposed = nfh_get_random_double() < 0.5;
  return nfh_draw_surface(nfh_get_random_format(), is_transposed ? short_edge : long_edge,
                          is_transposed ? long_edge : short_edge, gray,
                          nfh_get_random_double() < 0.7 ? evaluate_islands : nullptr);
}

static void the_result_is_independent_of_chunks_and_instruction_set()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(150); iteration++) {
    TestImage source = make_random_source(evaluate_banded, 1200);
    NfhJob job = make_random_job(&source);
    job.scale = nfh_get_random_double() < 0.7 ? 1 : get_random_length(0.01, 1);
    TestImage whole = nfh_render_job(&job, RGBA_FLOAT);
    job.isa = nfh_get_random_int(NFH_ISA_BASELINE, nfh_isa_detect());
    TestImage chunked = nfh_render_job_in_chunks(&job, RGBA_FLOAT);
    CHECK_NEAR(nfh_get_max_difference(&whole, &chunked), 0, 5e-5);
    FREE(&source, &whole, &chunked);
  }
}

static TestImage crop_image(const TestImage *test_image, NfhRect rect)
{
  TestImage cropped = nfh_test_image_new(test_image->image.format, rect.width, rect.height);
  nfh_image_read_pixels(&test_image->image, rect, cropped.view.pixels);
  return cropped;
}

static void each_cell_of_a_sheet_equals_that_cell_alone()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(40); iteration++) {
    TestImage source = make_random_source(evaluate_banded, 600);
    const int width = source.image.width, height = source.image.height;
    NfhJob job = make_random_job(&source);
    job.settings.strength_unit = nfh_get_random_int(NFH_UNIT_PIXELS, NFH_UNIT_PERCENT);
    NfhJob cell_job = job;
    job.settings.cell_width = iteration == 0 ? 1 : nfh_get_random_int(0, width);
    job.settings.cell_height = iteration == 0 ? 1 : nfh_get_random_int(0, height);
    TestImage sheet = nfh_render_job(&job, RGBA_FLOAT);

    const int step_x = job.settings.cell_width > 0 ? (int)job.settings.cell_width : width;
    const int step_y = job.settings.cell_height > 0 ? (int)job.settings.cell_height : height;
    for (int y = 0; y < height; y += step_y)
      for (int x = 0; x < width; x += step_x) {
        const NfhRect rect = {x, y, nfh_min(step_x, width - x), nfh_min(step_y, height - y)};
        TestImage cell = crop_image(&source, rect), actual = crop_image(&sheet, rect);
        cell_job.source = &cell.image;
        TestImage expected = nfh_render_job(&cell_job, RGBA_FLOAT);
        CHECK_NEAR(nfh_get_max_difference(&actual, &expected), 0, 5e-5);
        FREE(&cell, &actual, &expected);
      }
    FREE(&sheet, &source);
  }
}

/* An image that counts the pixels read from it, and checks that they lie in `required_region`. */
typedef struct {
  NfhImage image;
  const NfhImage *parent;
  NfhRect required_region;
  double *read_count;
} CountingImage;

static void visit_counting_image(const NfhImage *image, NfhAccess access, NfhRect area,
                                 NfhVisitor visitor, void *context)
{
  const CountingImage *counting = (const CountingImage *)image;
  const NfhRect overlap = nfh_rect_intersect(area, counting->required_region);
  CHECK(overlap.width == area.width && overlap.height == area.height);
  *counting->read_count += area.width * area.height;
  counting->parent->visit(counting->parent, access, area, visitor, context);
}

static double count_pixels_read(NfhJob job, NfhRect area)
{
  const NfhImage *source = job.source;
  double read_count = 0;
  const CountingImage counting = {
      {source->format, source->width, source->height, visit_counting_image},
      source,
      nfh_normal_from_height_get_required_region(&job.settings, source->width, source->height,
                                                 area),
      &read_count};
  job.source = &counting.image;
  TestImage result = nfh_test_image_new(RGBA_8, source->width, source->height);
  NfhPlan plan;
  CHECK(nfh_plan_init(&plan, &job, nullptr) == NFH_OK &&
        nfh_plan_render(&plan, &result.image, area, nullptr) == NFH_OK);
  nfh_plan_clear(&plan);
  FREE(&result);
  return read_count;
}

static void only_the_required_region_is_read()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(300); iteration++) {
    TestImage source = make_random_source(evaluate_banded, 1200);
    NfhJob job = make_random_job(&source);
    job.settings.edges = nfh_get_random_int(NFH_EDGES_EXTEND, NFH_EDGES_WRAP_Y);
    job.settings.cell_width = iteration % 3 ? 0 : nfh_get_random_int(1, source.image.width);
    const NfhRect area = {nfh_get_random_int(0, source.image.width - 1),
                          nfh_get_random_int(0, source.image.height - 1), nfh_get_random_int(1, 30),
                          nfh_get_random_int(1, 30)};
    CHECK(count_pixels_read(job, area) > 0);
    FREE(&source);
  }
}

static void large_radii_read_few_pixels_in_small_cells()
{
  TestImage source = nfh_draw_surface(RGBA_8, 64, 64, evaluate_banded, evaluate_islands);
  NfhJob job = nfh_make_extended_edges_job(&source);
  job.settings.deband = true;
  job.settings.detail_large = 0;
  job.settings.detail_size = 20;
  job.settings.denoise = 1;
  job.settings.bevel = 512;
  job.settings.cell_width = job.settings.cell_height = 16;
  for (job.settings.edges = NFH_EDGES_EXTEND; job.settings.edges <= NFH_EDGES_WRAP;
       job.settings.edges++)
    CHECK(count_pixels_read(job, nfh_image_get_bounds(&source.image)) < 10 * 64 * 64);
  FREE(&source);
}

static double evaluate_aliased_islands(double x, double y)
{
  return evaluate_islands(x, y) > 0.5;
}

static void flat_stays_exactly_flat_among_invalid_pixels()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(150); iteration++) {
    TestImage source = make_random_source(nfh_evaluate_constant, 600);
    NfhJob job = make_random_job(&source);
    job.settings.strength = 100000;
    if (nfh_format_has_alpha(source.image.format) ||
        job.settings.bevel_outline == NFH_BEVEL_OUTLINE_ALPHA_AND_BORDER)
      job.settings.bevel = 0;
    TestImage result = nfh_render_job(&job, RGB_FLOAT);
    EACH_PIXEL (result) {
      const Vector normal = nfh_get_normal_y_down(&result, x, y);
      CHECK(normal.x == 0 && normal.y == 0 && normal.z == 1);
    }
    FREE(&result, &source);
  }
}

static double evaluate_ramp(double x, double y)
{
  return (1000 + 40 * x + 90 * y) / 65535;
}

static void a_ramp_with_extended_edges_stays_a_ramp()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(30); iteration++) {
    TestImage source = nfh_draw_surface(GRAY_16, nfh_get_random_int(2, 400),
                                        nfh_get_random_int(2, 90), evaluate_ramp, nullptr);
    NfhJob job = make_random_job(&source);
    job.settings.edges = NFH_EDGES_EXTEND;
    job.settings.detail_large = 1;
    job.settings.bevel_outline = NFH_BEVEL_OUTLINE_ALPHA;
    TestImage processed = nfh_render_job(&job, RGB_FLOAT);
    NfhJob plain = nfh_make_extended_edges_job(&source);
    plain.settings.strength = job.settings.strength;
    plain.settings.invert = job.settings.invert;
    TestImage expected = nfh_render_job(&plain, RGB_FLOAT);
    CHECK_NEAR(nfh_get_max_difference(&processed, &expected), 0, 2e-5);
    FREE(&source, &processed, &expected);
  }
}

static double evaluate_hidden_noise(double x, double y)
{
  return evaluate_aliased_islands(x, y) > 0 ? evaluate_banded(x, y) : nfh_get_random_double();
}

static void transparent_pixels_have_no_effect_and_stay_flat()
{
  TestImage plain = nfh_draw_surface(RGBA_8, 90, 60, evaluate_banded, evaluate_aliased_islands);
  TestImage noisy =
      nfh_draw_surface(RGBA_8, 90, 60, evaluate_hidden_noise, evaluate_aliased_islands);
  for (int iteration = 0; iteration < nfh_get_iteration_count(30); iteration++) {
    NfhJob job = make_random_job(&plain);
    job.settings.alpha = NFH_ALPHA_KEEP;
    TestImage expected = nfh_render_job(&job, RGBA_8);
    job.source = &noisy.image;
    TestImage result = nfh_render_job(&job, RGBA_8);
    CHECK(nfh_test_images_are_equal(&result, &expected));
    EACH_PIXEL (result) {
      CHECK(nfh_test_image_get_sample(&result, x, y, 3) == evaluate_aliased_islands(x, y));
      CHECK(evaluate_aliased_islands(x, y) > 0 ||
            nfh_test_image_get_sample(&result, x, y, 0) == 128 / 255.0);
    }
    FREE(&result, &expected);
  }
  FREE(&noisy, &plain);
}

static void extreme_floats_and_settings_give_unit_normals()
{
  const double extreme_values[] = {NAN, INFINITY, -FLT_MAX, 9e29, -9e29, 1e-44, 0, 0.5, 1};
  for (int iteration = 0; iteration < nfh_get_iteration_count(100); iteration++) {
    TestImage source = nfh_test_image_new(RGBA_FLOAT, 37, 19);
    for (int i = 0; i < 37 * 19 * 4; i++)
      nfh_test_image_set_sample(
          &source, i % 37, i / 37 % 19, i / (37 * 19),
          extreme_values[nfh_get_random_int(iteration % 2 * 3, iteration % 4 == 3 ? 3 : 8)]);
    NfhJob job = make_random_job(&source);
    job.settings.source = nfh_get_random_int(0, NFH_SOURCE_ALPHA);
    job.settings.strength = iteration % 3 * 50000;
    job.scale = iteration % 5 ? 1 : get_random_length(1e-300, 1);
    nfh_check_unit_normals(&job);
    FREE(&source);
  }
}

RUN_TESTS(TEST(the_result_is_independent_of_chunks_and_instruction_set),
          TEST(each_cell_of_a_sheet_equals_that_cell_alone), TEST(only_the_required_region_is_read),
          TEST(large_radii_read_few_pixels_in_small_cells),
          TEST(flat_stays_exactly_flat_among_invalid_pixels),
          TEST(a_ramp_with_extended_edges_stays_a_ramp),
          TEST(transparent_pixels_have_no_effect_and_stay_flat),
          TEST(extreme_floats_and_settings_give_unit_normals))
