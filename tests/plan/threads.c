/* Random jobs on corrupt images, with and without threads. */
#include "check.h"
#include "random-job.h"

#include <pthread.h>
#include <stdatomic.h>

static constexpr int THREAD_COUNT = 4;

typedef struct {
  NfhTask task;
  void *context;
  int task_count;
  atomic_int next_index;
} TaskQueue;

static void *run_queued_tasks(void *data)
{
  TaskQueue *queue = data;
  for (int index; (index = queue->next_index++) < queue->task_count;)
    queue->task(index, queue->context);
  return nullptr;
}

static bool run_on_threads(const NfhExecutor *executor, int count, NfhTask task, void *context)
{
  TaskQueue queue = {task, context, count, 0};
  pthread_t threads[THREAD_COUNT];
  for (int i = 0; i < THREAD_COUNT; i++)
    CHECK(pthread_create(&threads[i], nullptr, run_queued_tasks, &queue) == 0);
  for (int i = 0; i < THREAD_COUNT; i++)
    pthread_join(threads[i], nullptr);
  return true;
}

static void any_bytes_give_finite_pixels_and_threads_change_none()
{
  const NfhExecutor threads = {run_on_threads};
  int rendered_count = 0;
  for (int iteration = 0; iteration < nfh_get_iteration_count(150); iteration++) {
    RandomJob random;
    nfh_random_job_init(&random, nullptr, nfh_get_random_double, true);
    TestImage serial, threaded;
    const NfhStatus status = nfh_random_job_render(&random, nullptr, &serial);
    CHECK(status == NFH_OK || nfh_status_is_rejection(status));
    CHECK(nfh_random_job_render(&random, &threads, &threaded) == status);
    CHECK(nfh_test_image_is_finite(&serial));
    CHECK(nfh_test_images_are_equal(&serial, &threaded));
    rendered_count += status == NFH_OK;
    FREE(&threaded, &serial);
    nfh_random_job_clear(&random);
  }
  CHECK(rendered_count > nfh_get_iteration_count(150) / 2);
}

RUN_TESTS(TEST(any_bytes_give_finite_pixels_and_threads_change_none))
