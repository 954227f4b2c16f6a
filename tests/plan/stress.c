/* Seeded properties over every tool, setting, format, size and chunking.
 * NFH_ITERATIONS=100 runs 100 times as many cases, and NFH_SEED selects others. */
#include "check.h"
#include "random-job.h"

static bool cancel_after_first_task(const NfhExecutor *executor, int count, NfhTask task,
                                    void *context)
{
  task(0, context);
  return false;
}

static void chunking_changes_no_pixel()
{
  int rendered_count = 0;
  for (int iteration = 0; iteration < nfh_get_iteration_count(150); iteration++) {
    RandomJob random;
    nfh_random_job_init(&random, nullptr, nfh_get_random_double, false);
    random.target.sample_type = NFH_SAMPLE_FLOAT;
    TestImage whole;
    const NfhStatus status = nfh_random_job_render(&random, nullptr, &whole);
    CHECK(status == NFH_OK || nfh_status_is_rejection(status));
    if (status == NFH_OK) {
      rendered_count++;
      TestImage chunked = nfh_render_job_in_chunks(&random.job, random.target);
      CHECK_NEAR(nfh_get_max_difference(&whole, &chunked), 0, 1e-4);
      FREE(&chunked);
    }
    FREE(&whole);
    nfh_random_job_clear(&random);
  }
  CHECK(rendered_count > nfh_get_iteration_count(150) / 2);
}

/* Under a leak checker this also checks that cancelling leaks nothing. */
static void a_cancelled_job_returns_cancelled()
{
  const NfhExecutor cancelling = {cancel_after_first_task};
  for (int iteration = 0; iteration < nfh_get_iteration_count(50); iteration++) {
    RandomJob random;
    nfh_random_job_init(&random, nullptr, nfh_get_random_double, false);
    TestImage result;
    const NfhStatus status = nfh_random_job_render(&random, &cancelling, &result);
    CHECK(status == NFH_CANCELLED || nfh_status_is_rejection(status));
    FREE(&result);
    nfh_random_job_clear(&random);
  }
}

RUN_TESTS(TEST(chunking_changes_no_pixel), TEST(a_cancelled_job_returns_cancelled))
