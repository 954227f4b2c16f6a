/* A thread is not tied to a band. It runs whichever stage is ready, so that it sleeps only when
 * there is none, and a serial stage never waits for a thread to wake up. */
#include "io/band-pipeline.h"

#include "base/buffer-pool.h"
#include "io/error.h"
#include "io/pixel-store.h"

constexpr size_t MAX_TOTAL_BUFFER_SIZE = 256 << 20;

typedef struct {
  NfhBand band;
  int stage; /* the next one, or the one that is running */
  bool is_running;
} Slot;

typedef struct {
  const NfhBandPipeline *pipeline;
  NfhBufferPools pools; /* so that bands reuse their planes */
  GMutex mutex;         /* guards the fields below */
  GCond changed;
  GQueue slots; /* the bands in progress, from the top down */
  GQueue idle_slots;
  int started_task_count, running_task_count, finished_band_count;
  int stage_y[NFH_MAX_STAGE_COUNT]; /* the next band of each serial stage */
  int next_y;
  GError *error;
} PipelineRun;

static void free_slot(void *data)
{
  g_free(((Slot *)data)->band.buffer);
  g_free(data);
}

static bool is_stage_ready(const PipelineRun *run, int stage, int y)
{
  return !run->pipeline->stages[stage].is_serial || run->stage_y[stage] == y;
}

/* Returns nullptr if no band can start now, or on failure. */
static Slot *start_band(PipelineRun *run)
{
  const NfhBandPipeline *pipeline = run->pipeline;
  const size_t max_slot_count =
      CLAMP(MAX_TOTAL_BUFFER_SIZE / pipeline->buffer_size, 1, 3 * (size_t)run->running_task_count);
  if (run->next_y == pipeline->height || run->slots.length >= max_slot_count ||
      !is_stage_ready(run, 0, run->next_y))
    return nullptr;

  Slot *slot = run->idle_slots.head ? g_queue_pop_head(&run->idle_slots) : g_new0(Slot, 1);
  g_queue_push_tail(&run->slots, slot);
  *slot = (Slot){
      .band = {run->next_y, MIN(pipeline->band_height, pipeline->height - run->next_y),
               slot->band.buffer ? slot->band.buffer : nfh_allocate_pixels(pipeline->buffer_size)}};
  run->next_y += slot->band.row_count;
  return nfh_check_status(slot->band.buffer ? NFH_OK : NFH_OUT_OF_MEMORY, &run->error) ? slot
                                                                                       : nullptr;
}

/* Prefers the topmost band, which frees its buffer soonest. But a serial first stage limits all
 * the others, so it runs ahead if another thread can take those. */
static Slot *find_ready_slot(PipelineRun *run)
{
  const bool runs_ahead = run->pipeline->stages[0].is_serial && run->running_task_count > 1;
  Slot *slot = runs_ahead ? start_band(run) : nullptr;
  for (const GList *link = run->slots.head; link && !slot; link = link->next) {
    Slot *candidate = link->data;
    if (!candidate->is_running && is_stage_ready(run, candidate->stage, candidate->band.y))
      slot = candidate;
  }
  return slot || run->error ? slot : start_band(run);
}

/* Called with the mutex locked, which it unlocks while the stage runs. */
static void run_stage(PipelineRun *run, Slot *slot)
{
  const NfhBandPipeline *pipeline = run->pipeline;
  const NfhBandStage *stage = &pipeline->stages[slot->stage];
  g_autoptr(GError) error = nullptr;
  slot->is_running = true;
  g_mutex_unlock(&run->mutex);
  NfhBufferPool *previous_pool = nfh_buffer_pools_enter(&run->pools);
  const bool ok = stage->run(&slot->band, stage->context, &error);
  nfh_buffer_pools_leave(previous_pool);
  g_mutex_lock(&run->mutex);
  slot->is_running = false;
  if (!ok && !run->error)
    run->error = g_steal_pointer(&error);
  run->stage_y[slot->stage++] = slot->band.y + slot->band.row_count;
  if (slot->stage < NFH_MAX_STAGE_COUNT && pipeline->stages[slot->stage].run)
    return;

  g_queue_remove(&run->slots, slot);
  g_queue_push_head(&run->idle_slots, slot);
  const double row_count = (double)++run->finished_band_count * pipeline->band_height;
  if (pipeline->report_progress && !run->error)
    pipeline->report_progress(MIN(row_count / pipeline->height, 1), pipeline->progress_context);
}

/* There is a task for each band, so that the executor can cancel between them. The nth to start
 * works until n bands have finished. */
static void run_task(int index, void *context)
{
  PipelineRun *run = context;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->mutex);
  const int required_count = ++run->started_task_count;
  run->running_task_count++;
  while (!run->error && run->finished_band_count < required_count) {
    Slot *slot = find_ready_slot(run);
    if (slot && !run->error)
      run_stage(run, slot);
    else if (!run->error)
      g_cond_wait(&run->changed, &run->mutex);
    if (slot || run->error)
      g_cond_broadcast(&run->changed);
  }
  run->running_task_count--;
}

bool nfh_band_pipeline_run(const NfhBandPipeline *pipeline, GError **error)
{
  PipelineRun run = {.pipeline = pipeline};
  g_mutex_init(&run.mutex);
  g_cond_init(&run.changed);
  const int band_count = (pipeline->height - 1) / pipeline->band_height + 1;
  const bool is_complete = nfh_executor_run(pipeline->executor, band_count, run_task, &run);
  g_queue_clear_full(&run.slots, free_slot);
  g_queue_clear_full(&run.idle_slots, free_slot);
  nfh_buffer_pools_clear(&run.pools);
  g_cond_clear(&run.changed);
  g_mutex_clear(&run.mutex);
  if (!run.error)
    return nfh_check_status(is_complete ? NFH_OK : NFH_CANCELLED, error);
  g_propagate_error(error, run.error);
  return false;
}
