#include "height-fixtures.h"
#include "tool-invariants.h"

static bool detect_transparency(const TestImage *image)
{
  const NfhJob job = nfh_job_make_default(&nfh_tool_detect_transparency, &image->image);
  NfhPlan plan;
  CHECK(nfh_plan_init(&plan, &job, nullptr) == NFH_OK);
  nfh_plan_clear(&plan);
  return plan.analysis.has_transparency;
}

static void one_translucent_pixel_in_the_last_block_is_detected()
{
  for (NfhSampleType sample_type = 0; sample_type < NFH_SAMPLE_TYPE_COUNT; sample_type++) {
    TestImage image = nfh_test_image_new((NfhPixelFormat){sample_type, 4}, 515, 3);
    EACH_PIXEL (image)
      nfh_test_image_set_gray(&image, x, y, 0, 0.9995);
    CHECK(!detect_transparency(&image));
    nfh_test_image_set_gray(&image, 514, 2, 1, 254 / 255.0);
    CHECK(detect_transparency(&image));
    FREE(&image);
  }
}

RUN_TESTS(TEST(one_translucent_pixel_in_the_last_block_is_detected))
