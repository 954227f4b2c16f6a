/* Random tools, settings and images, for the property tests and the fuzzer. */
#pragma once

#include "test-image.h"

enum {
  RANDOM_SHOT_COUNT = 4
};

/* It points into itself, so it must not move. */
typedef struct {
  TestImage source, detail;
  TestImage other_shots[RANDOM_SHOT_COUNT - 1];
  const NfhImage *shots[RANDOM_SHOT_COUNT];
  NfhJob job;
  NfhPixelFormat target;
} RandomJob;

/* Returns a number in [0, 1). */
typedef double (*RandomSource)();

/* `tool` is nullptr for a random one. Corrupt images hold arbitrary bytes: NaN, infinity, 1e38. */
void nfh_random_job_init(RandomJob *random, const NfhTool *tool, RandomSource get_random,
                         bool is_corrupt);
void nfh_random_job_clear(RandomJob *random);

/* Plans the job and renders it into a new image, which the caller frees even after a failure. */
NfhStatus nfh_random_job_render(const RandomJob *random, const NfhExecutor *executor,
                                TestImage *result);

/* Whether `status` is one with which a tool may reject a random image. */
bool nfh_status_is_rejection(NfhStatus status);

/* Sets each setting that job->tool reads. */
void nfh_randomize_settings(NfhJob *job, RandomSource get_random);

bool nfh_test_image_is_finite(const TestImage *image);
