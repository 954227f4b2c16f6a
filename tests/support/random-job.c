#include "random-job.h"

#include "tools/normal-from-height.h"
#include "tools/registry.h"

#include <math.h>

static const NfhTool *const tools[] = {
    &nfh_tool_normal_from_height,
    &nfh_tool_normal_from_height,
    &nfh_tool_normal_from_height,
    &nfh_tool_adjust,
    &nfh_tool_combine,
    &nfh_tool_occlusion,
    &nfh_tool_roughness,
    &nfh_tool_normal_from_photos,
#ifdef NFH_HAS_FFT
    &nfh_tool_height_from_normal,
#endif
};

static int get_index(RandomSource get_random, int count)
{
  return (int)(get_random() * count);
}

/* Mostly the default or a value in the soft range, and sometimes a limit of the hard range. */
static double get_setting_value(const NfhSetting *setting, RandomSource get_random)
{
  if (setting->type == NFH_SETTING_TYPE_BOOLEAN || setting->type == NFH_SETTING_TYPE_CHOICE)
    return get_index(get_random, setting->choices ? nfh_setting_count_choices(setting) : 2);

  const double choice = get_random();
  const double soft_value =
      setting->soft_min + (setting->soft_max - setting->soft_min) * pow(get_random(), 3);
  const double value = choice < 0.5    ? setting->default_value
                       : choice < 0.92 ? soft_value
                       : choice < 0.96 ? setting->min
                                       : setting->max;
  return setting->type == NFH_SETTING_TYPE_INT ? round(value) : value;
}

static void fill_image(TestImage *image, RandomSource get_random, bool is_normal_map)
{
  const NfhPixelFormat format = image->image.format;
  const double roughness = pow(get_random(), 3),
               transparent_fraction = get_random() < 0.5 ? 0 : get_random();
  EACH_PIXEL (*image) {
    const double u = 0.3 * sin(x / 9.0 + y / 23.0) + 0.3 * roughness * (get_random() - 0.5);
    const double v = 0.1 * sin(x / 9.0 + y / 23.0);
    nfh_test_image_set_gray(image, x, y, 0.5 + u,
                            sin(x / 7.0) * sin(y / 5.0) * 2 + 2 - 4 * transparent_fraction);
    if (is_normal_map && !nfh_format_is_gray(format)) {
      nfh_test_image_set_sample(image, x, y, 1, 0.5 + v);
      nfh_test_image_set_sample(image, x, y, 2, 0.5 + sqrt(0.25 - u * u - v * v));
    }
  }
}

static TestImage make_image(RandomSource get_random, bool is_normal_map, bool is_corrupt)
{
  const NfhSampleType sample_type = get_index(get_random, NFH_SAMPLE_TYPE_COUNT);
  const NfhPixelFormat format = {sample_type, is_normal_map ? 3 + get_index(get_random, 2)
                                                            : 1 + get_index(get_random, 4)};
  const int long_edge = 1 + (int)(700 * pow(get_random(), 4));
  const int short_edge = 1 + get_index(get_random, long_edge > 100 ? 12 : 50);
  TestImage image = get_random() < 0.5 ? nfh_test_image_new(format, long_edge, short_edge)
                                       : nfh_test_image_new(format, short_edge, long_edge);
  fill_image(&image, get_random, is_normal_map);

  const int size = (int)(image.view.stride * image.image.height);
  for (int count = is_corrupt ? get_index(get_random, size / 8 + 2) : 0; count > 0; count--) {
    const int offset = get_index(get_random, size);
    image.view.pixels[offset] = get_random() < 0.3 ? 0x7F : get_index(get_random, 256);
  }
  return image;
}

void nfh_randomize_settings(NfhJob *job, RandomSource get_random)
{
  for (const NfhSettingId *id = job->tool->settings; *id != NFH_SETTING_END; id++)
    nfh_setting_set_value(nfh_get_setting(*id), &job->settings,
                          get_setting_value(nfh_get_setting(*id), get_random));
}

void nfh_random_job_init(RandomJob *random, const NfhTool *tool, RandomSource get_random,
                         bool is_corrupt)
{
  if (!tool)
    tool = tools[get_index(get_random, sizeof tools / sizeof *tools)];
  const bool reads_normals = tool->id == NFH_TOOL_ADJUST || tool->id == NFH_TOOL_COMBINE ||
                             tool->id == NFH_TOOL_HEIGHT_FROM_NORMAL;
  *random = (RandomJob){.source = make_image(get_random, reads_normals, is_corrupt)};
  const NfhImage *source = random->shots[0] = &random->source.image;
  NfhJob *job = &random->job;
  *job = nfh_job_make_default(tool, source);

  if (tool->id == NFH_TOOL_COMBINE) {
    random->detail = make_image(get_random, get_random() < 0.5, is_corrupt);
    job->detail = &random->detail.image;
  }
  if (tool->id == NFH_TOOL_NORMAL_FROM_PHOTOS) {
    for (int i = 1; i < RANDOM_SHOT_COUNT; i++) {
      random->other_shots[i - 1] =
          nfh_test_image_new(source->format, source->width, source->height);
      fill_image(&random->other_shots[i - 1], get_random, false);
      random->shots[i] = &random->other_shots[i - 1].image;
    }
    job->shots = random->shots;
    job->shot_count = RANDOM_SHOT_COUNT;
  }
  job->isa = get_index(get_random, (int)nfh_isa_detect() + 1);
  job->scale = get_random() < 0.8 ? 1 : 1.0 / (2 + get_index(get_random, 63));
  nfh_randomize_settings(job, get_random);

  random->target.sample_type = get_index(get_random, NFH_SAMPLE_TYPE_COUNT);
  random->target.channel_count =
      4 - get_index(get_random, tool->output_type == NFH_OUTPUT_TYPE_GRAY ? 4 : 2);
}

void nfh_random_job_clear(RandomJob *random)
{
  FREE(&random->source, &random->detail);
  for (int i = 0; i < RANDOM_SHOT_COUNT - 1; i++)
    FREE(&random->other_shots[i]);
}

NfhStatus nfh_random_job_render(const RandomJob *random, const NfhExecutor *executor,
                                TestImage *result)
{
  *result =
      nfh_test_image_new(random->target, random->source.image.width, random->source.image.height);
  NfhPlan plan;
  NfhStatus status = nfh_plan_init(&plan, &random->job, executor);
  if (status == NFH_OK)
    status = nfh_plan_render(&plan, &result->image, result->view.rect, executor);
  nfh_plan_clear(&plan);
  return status;
}

bool nfh_status_is_rejection(NfhStatus status)
{
  return status == NFH_NOT_A_NORMAL_MAP || status == NFH_DETAIL_NOT_A_NORMAL_MAP;
}

bool nfh_test_image_is_finite(const TestImage *image)
{
  return nfh_get_max_difference(image, image) == 0;
}
