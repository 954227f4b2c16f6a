#include "tool-invariants.h"

#include "height-fixtures.h"
#include "random-job.h"

#include <limits.h>

static int get_random_size()
{
  const double choice = nfh_get_random_double();
  return choice < 0.2 ? nfh_get_random_int(1, 4) : nfh_get_random_int(5, choice < 0.9 ? 40 : 300);
}

/* A rough normal map, with some transparency and, in floats, a few values that are not normals. */
static TestImage make_random_map()
{
  const NfhPixelFormat format = {nfh_get_random_format().sample_type, nfh_get_random_int(3, 4)};
  const double extremes[] = {NAN, INFINITY, -INFINITY, 3e38, -1e8, 1e-40};
  TestImage map = nfh_test_image_new(format, get_random_size(), get_random_size());
  const bool is_corrupt = nfh_get_random_double() < 0.6;
  EACH_PIXEL (map) {
    const double a = 0.6 * (nfh_get_random_double() - 0.5),
                 b = 0.6 * (nfh_get_random_double() - 0.5);
    nfh_set_normal(&map, x, y, (Vector){a, b, sqrt(1 - a * a - b * b)});
    if (is_corrupt && format.channel_count == 4)
      nfh_test_image_set_sample(&map, x, y, 3, fmax(0, 1.3 * nfh_get_random_double() - 0.3));
    if (is_corrupt && x % 13 == 12 && y % 7 == 6 && !nfh_sample_type_is_integer(format.sample_type))
      nfh_test_image_set_sample(&map, x, y, nfh_get_random_int(0, 2),
                                extremes[nfh_get_random_int(0, 5)]);
  }
  return map;
}

static TestImage make_random_heights()
{
  const int width = get_random_size();
  return nfh_test_image_new_noise(nfh_get_random_format(), width, get_random_size(),
                                  0.2 * nfh_get_random_int(0, 1));
}

static void randomize_job(NfhJob *job)
{
  nfh_randomize_settings(job, nfh_get_random_double);
  job->settings.radius = fmin(job->settings.radius, nfh_select_size(INT_MAX, 16));
  /* These would read or write alpha as something else, or reject the input. */
  job->settings.source %= NFH_SOURCE_ALPHA;
  job->settings.source_alpha = NFH_SOURCE_ALPHA_COVERAGE;
  job->settings.packing %= NFH_PACKING_DXT5NM;
  job->settings.source_packing %= NFH_SOURCE_PACKING_DXT5NM;
  if (job->settings.detail_type == NFH_DETAIL_NORMAL)
    job->settings.detail_type = NFH_DETAIL_AUTO;
  job->scale = nfh_get_random_double() < 0.8 ? 1 : 0.001 + 0.9 * nfh_get_random_double();
}

static void check_values(const TestImage *source, const TestImage *result)
{
  const NfhPixelFormat format = result->image.format;
  EACH_PIXEL (*result) {
    for (int channel = 0; channel < format.channel_count; channel++)
      CHECK_NEAR(nfh_test_image_get_sample(result, x, y, channel), 0.5, 0.5);
    if (nfh_format_has_alpha(format))
      CHECK_NEAR(nfh_test_image_get_alpha(result, x, y), nfh_test_image_get_alpha(source, x, y),
                 format.sample_type == source->image.format.sample_type ? 0 : 0.5 / 255 + 1e-6);
  }
}

static void randomize_transparent_pixels(TestImage *image)
{
  EACH_PIXEL (*image)
    if (nfh_test_image_get_alpha(image, x, y) == 0)
      nfh_test_image_set_gray(image, x, y, nfh_get_random_double(), 0);
}

typedef struct {
  NfhExecutor executor;
  int *remaining_task_count;
} CancellingExecutor;

static bool run_until_cancelled(const NfhExecutor *executor, int count, NfhTask task, void *context)
{
  int *remaining_count = ((const CancellingExecutor *)executor)->remaining_task_count;
  for (int index = count - 1; index >= 0; index--) {
    if (--*remaining_count < 0)
      return false;
    task(index, context);
  }
  return true;
}

static void check_cancelling(const NfhJob *job, TestImage *target)
{
  int remaining_count = nfh_get_random_int(0, 8);
  const CancellingExecutor cancelling = {{run_until_cancelled}, &remaining_count};
  NfhPlan plan;
  NfhStatus status = nfh_plan_init(&plan, job, &cancelling.executor);
  if (status == NFH_OK)
    status = nfh_plan_render(&plan, &target->image, target->view.rect, &cancelling.executor);
  CHECK(remaining_count < 0 ? status == NFH_CANCELLED : status == NFH_OK);
  nfh_plan_clear(&plan);
}

void nfh_check_tool_invariants(const NfhTool *tool)
{
  const bool reads_heights = tool->id == NFH_TOOL_OCCLUSION || tool->id == NFH_TOOL_ROUGHNESS;
  for (int iteration = 0; iteration < nfh_get_iteration_count(reads_heights ? 40 : 100);
       iteration++) {
    TestImage source = reads_heights ? make_random_heights() : make_random_map();
    TestImage detail = nfh_get_random_double() < 0.5 ? make_random_heights() : make_random_map();
    NfhJob job = nfh_job_make_default(tool, &source.image);
    job.detail = tool->id == NFH_TOOL_COMBINE ? &detail.image : nullptr;
    randomize_job(&job);
    NfhPixelFormat format = nfh_get_random_format();
    if (nfh_get_random_double() < 0.7)
      format.sample_type = source.image.format.sample_type;
    if (tool->output_type == NFH_OUTPUT_TYPE_NORMAL_MAP)
      format.channel_count = nfh_get_random_int(3, 4);

    TestImage whole = nfh_render_job(&job, format);
    check_values(&source, &whole);
    randomize_transparent_pixels(&source);
    randomize_transparent_pixels(&detail);
    job.isa = nfh_get_random_int(NFH_ISA_BASELINE, job.isa);
    TestImage chunked = nfh_render_job_in_chunks(&job, format);
    CHECK(nfh_test_images_are_equal(&whole, &chunked));
    check_cancelling(&job, &chunked);
    FREE(&source, &detail, &whole, &chunked);
  }
}
