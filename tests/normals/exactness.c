/* The filter without preprocessing, on random settings, formats and sizes. */
#include "height-fixtures.h"
#include "oracle.h"

static TestImage make_random_source()
{
  const NfhPixelFormat format = nfh_get_random_format();
  const int width =
      nfh_get_random_double() < 0.1 ? nfh_get_random_int(500, 600) : nfh_get_random_int(1, 50);
  const int height = nfh_get_random_int(1, width > 100 ? 4 : 20);
  return nfh_test_image_new_noise(format, width, height, nfh_get_random_double() < 0.5 ? 0 : 0.3);
}

/* Encoded elevations are bytes, in any precision. */
static void round_to_bytes(TestImage *image)
{
  EACH_PIXEL (*image)
    for (int channel = 0; channel < image->image.format.channel_count; channel++)
      nfh_test_image_set_sample(image, x, y, channel,
                                round(255 * nfh_test_image_get_sample(image, x, y, channel)) / 255);
}

static NfhJob make_random_job(TestImage *source)
{
  NfhJob job = nfh_make_default_job(source);
  for (NfhSettingId id = NFH_SETTING_STRENGTH_UNIT; id <= NFH_SETTING_ALPHA; id++) {
    const NfhSetting *setting = nfh_get_setting(id);
    const int last = setting->choices ? nfh_setting_count_choices(setting) - 1 : 1;
    nfh_setting_set_value(setting, &job.settings,
                          nfh_get_random_int(id == NFH_SETTING_EDGES, last));
  }
  /* Heights from 8 and 16 bits are exact at any strength. Others are rounded to floats. */
  const bool is_exact = source->image.format.sample_type <= NFH_SAMPLE_U16 &&
                        job.settings.source != NFH_SOURCE_WEIGHTS;
  job.settings.strength = pow(is_exact ? 1000 : 16, nfh_get_random_double());
  job.settings.source_alpha = nfh_get_random_int(0, 1);
  job.settings.weight_red = nfh_get_random_double() - 0.5;
  job.settings.weight_offset = nfh_get_random_double() - 0.5;
  /* Noise spans 65536 m as an elevation, and its extrapolation exceeds float32's 24 bits. */
  if (job.settings.source >= NFH_SOURCE_RGB24) {
    round_to_bytes(source);
    job.settings.strength = job.settings.source == NFH_SOURCE_RGB24       ? 4
                            : job.settings.source == NFH_SOURCE_TERRARIUM ? 1e-4
                                                                          : 4e-6;
  }
  return job;
}

static NfhPixelFormat get_random_target_format(const TestImage *source)
{
  return (NfhPixelFormat){source->image.format.sample_type, nfh_get_random_int(3, 4)};
}

/* Relative to the unrounded value, so it includes half a quantization step. */
static double get_tolerance(NfhSampleType sample_type, double expected)
{
  switch (sample_type) {
  case NFH_SAMPLE_U8:
    return 0.51 / 255;
  case NFH_SAMPLE_U16:
    return 1.5 / 65535;
  case NFH_SAMPLE_HALF:
    return fmax(expected / 1024, 1e-6);
  default:
    return 2e-5;
  }
}

static void every_instruction_set_matches_the_oracle()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(900); iteration++) {
    TestImage source = make_random_source();
    NfhJob job = make_random_job(&source);
    job.isa = nfh_get_random_int(NFH_ISA_BASELINE, nfh_isa_detect());
    const NfhPixelFormat format = get_random_target_format(&source);
    TestImage result = nfh_render_job(&job, format);

    EACH_PIXEL (source) {
      double expected[4];
      nfh_compute_expected_pixel(&source, &job.settings, x, y, expected);
      for (int channel = 0; channel < format.channel_count; channel++)
        CHECK_NEAR(nfh_test_image_get_sample(&result, x, y, channel), expected[channel],
                   get_tolerance(format.sample_type, expected[channel]));
    }
    FREE(&result, &source);
  }
}

static void any_chunking_on_any_instruction_set_gives_the_same_bytes()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(400); iteration++) {
    TestImage source = make_random_source();
    NfhJob job = make_random_job(&source);
    const NfhPixelFormat format = get_random_target_format(&source);
    TestImage whole = nfh_render_job(&job, format);

    for (job.isa = NFH_ISA_BASELINE; job.isa <= nfh_isa_detect(); job.isa++) {
      TestImage chunked = nfh_render_job_in_chunks(&job, format);
      CHECK(nfh_test_images_are_equal(&whole, &chunked));
      FREE(&chunked);
    }
    FREE(&whole, &source);
  }
}

static void kept_alpha_is_unchanged_in_every_precision()
{
  for (NfhSampleType sample_type = 0; sample_type <= NFH_SAMPLE_DOUBLE; sample_type++)
    for (int channel_count = 2; channel_count <= 4; channel_count += 2) {
      TestImage source =
          nfh_test_image_new_noise((NfhPixelFormat){sample_type, channel_count}, 70, 30, 0.2);
      const NfhJob job = nfh_make_default_job(&source);
      TestImage result = nfh_render_job(&job, (NfhPixelFormat){sample_type, 4});
      EACH_PIXEL (source)
        CHECK(nfh_test_image_get_sample(&result, x, y, 3) ==
              nfh_test_image_get_sample(&source, x, y, channel_count - 1));
      FREE(&result, &source);
    }
}

RUN_TESTS(TEST(every_instruction_set_matches_the_oracle),
          TEST(any_chunking_on_any_instruction_set_gives_the_same_bytes),
          TEST(kept_alpha_is_unchanged_in_every_precision))
