/* Fails each allocation of a job or a preview in turn. The linker's --wrap routes the core's
 * allocations through this file; under a leak checker the test also finds leaks on error paths. */
#include "height-fixtures.h"
#include "random-job.h"

#include "height/analysis/strength.h"
#include "preview/preview.h"

/* The allocation that takes this from 1 to 0 fails. */
static long countdown;

#define WRAP_ALLOCATOR(name, parameters, arguments)                                                \
  void *real_##name parameters __asm__("__real_" #name);                                           \
  void *wrap_##name parameters __asm__("__wrap_" #name);                                           \
  void *wrap_##name parameters                                                                     \
  {                                                                                                \
    return --countdown == 0 ? nullptr : real_##name arguments;                                     \
  }

WRAP_ALLOCATOR(malloc, (size_t size), (size))
WRAP_ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
WRAP_ALLOCATOR(realloc, (void *pointer, size_t size), (pointer, size))
/* A pool would otherwise satisfy most requests for planes without calling malloc(). */
WRAP_ALLOCATOR(nfh_buffer_acquire, (size_t size), (size))

/* Computes `result`, or part of it. */
typedef NfhStatus (*RenderFunction)(const NfhJob *job, TestImage *result);

/* `render` must report the failure, or else give the result that it gives without one. Returns the
 * number of failures that it reported. */
static int fail_each_allocation(RenderFunction render, const NfhJob *job, TestImage *result)
{
  TestImage expected =
      nfh_test_image_new(result->image.format, result->image.width, result->image.height);
  const NfhStatus expected_status = render(job, &expected);
  int failure_count = 0;
  for (long index = 1;; index++) {
    countdown = index;
    const NfhStatus status = render(job, result);
    const bool has_failed = countdown <= 0;
    countdown = 0;
    if (has_failed && status == NFH_OUT_OF_MEMORY)
      failure_count++;
    else
      CHECK(status == expected_status &&
            (status != NFH_OK || nfh_test_images_are_equal(result, &expected)));
    if (!has_failed)
      break;
  }
  FREE(&expected, result);
  return failure_count;
}

static NfhStatus render_job(const NfhJob *job, TestImage *result)
{
  NfhPlan plan;
  NfhStatus status = nfh_plan_init(&plan, job, nullptr);
  if (status == NFH_OK)
    status = nfh_plan_render(&plan, &result->image, result->view.rect, nullptr);
  nfh_plan_clear(&plan);
  return status;
}

/* The cost is quadratic in the number of allocations, which grows with the size and the cells. */
static void init_small_job(RandomJob *random)
{
  for (;; nfh_random_job_clear(random)) {
    nfh_random_job_init(random, nullptr, nfh_get_random_double, false);
    if (nfh_max(random->source.image.width, random->source.image.height) <= 48)
      break;
  }
  NfhSettings *settings = &random->job.settings;
  settings->cell_width = settings->cell_width > 0 ? 30 : 0;
  settings->cell_height = 0;
  settings->radius = fmin(settings->radius, 20);
  settings->smooth = fmin(settings->smooth, 20);
  settings->bevel = fmin(settings->bevel, 20);
  settings->detail_size = fmin(settings->detail_size, 3);
}

static void every_tool_survives_any_allocation_failure()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(80); iteration++) {
    RandomJob random;
    init_small_job(&random);
    TestImage result =
        nfh_test_image_new(random.target, random.source.image.width, random.source.image.height);
    const bool is_valid = nfh_try_plan(&random.job, nullptr) == NFH_OK;
    CHECK(fail_each_allocation(render_job, &random.job, &result) > 0 || !is_valid);
    nfh_random_job_clear(&random);
  }
}

static NfhStatus estimate_strength(const NfhJob *job, TestImage *result)
{
  NfhStrengthEstimate estimate = {};
  const NfhStatus status =
      nfh_estimate_strength(job->source, &job->settings, 0, nullptr, &estimate);
  nfh_test_image_set_sample(result, 0, 0, 0, estimate.strength);
  return status;
}

static void the_strength_estimate_survives_any_allocation_failure()
{
  TestImage source = nfh_render_height_function(nfh_evaluate_hills, 100, 70),
            result = nfh_test_image_new(GRAY_FLOAT, 1, 1);
  const NfhJob job = nfh_make_default_job(&source);
  CHECK(fail_each_allocation(estimate_strength, &job, &result) > 0);
  FREE(&source);
}

enum {
  FRAME_SIZE = 16
};

static NfhStatus draw_preview(const NfhJob *job, TestImage *result)
{
  NfhPreview *preview = nfh_preview_new(job->isa);
  if (!preview)
    return NFH_OUT_OF_MEMORY;
  nfh_preview_set_input(preview, NFH_INPUT_SOURCE, job->source);
  nfh_preview_set_input(preview, NFH_INPUT_COLOR, job->source);

  uint32_t normals[FRAME_SIZE * FRAME_SIZE];
  const NfhFramebuffer frame = {(uint32_t *)result->view.pixels, normals};
  NfhScene scene = nfh_scene_make_default(FRAME_SIZE, FRAME_SIZE);
  scene.zoom = 0.25;
  NfhStatus status =
      nfh_preview_render(preview, job->tool, &job->settings, &scene, &frame, nullptr);
  scene.view = NFH_VIEW_3D;
  scene.mapping = NFH_MAPPING_RELIEF;
  if (status == NFH_OK)
    status = nfh_preview_render(preview, job->tool, &job->settings, &scene, &frame, nullptr);
  nfh_preview_free(preview);
  return status;
}

static void the_preview_survives_any_allocation_failure()
{
  TestImage source = nfh_render_height_function(nfh_evaluate_hills, 64, 40),
            result = nfh_test_image_new(RGBA_8, FRAME_SIZE, FRAME_SIZE);
  const NfhJob job = nfh_make_default_job(&source);
  CHECK(fail_each_allocation(draw_preview, &job, &result) > 0);
  FREE(&source);
}

RUN_TESTS(TEST(every_tool_survives_any_allocation_failure),
          TEST(the_strength_estimate_survives_any_allocation_failure),
          TEST(the_preview_survives_any_allocation_failure))
