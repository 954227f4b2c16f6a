/* Converts the items that scan.c lists. */
#include "export/conversion.h"

#include "export/file-job.h"
#include "io/error.h"
#include "io/staged-file.h"
#include "io/thread-pool.h"
#include "tools/normal-from-height.h"

#include <glib/gi18n-lib.h>

/* Bounds the memory of the files that are converted at the same time. */
static constexpr gint64 MAX_CONCURRENT_PIXEL_COUNT = 1 << 27;

typedef struct {
  const NfhConversionOptions *options;
  GPtrArray *items;
  const NfhExecutor *executor;
  NfhProgress progress;
  gint64 max_pixel_count; /* of a file that is converted concurrently with others */
} ConversionContext;

void nfh_conversion_item_reject(NfhConversionItem *item, NfhItemState state, const char *reason)
{
  item->state = state;
  g_free(item->reason);
  item->reason = g_utf8_make_valid(reason, -1);
}

static void convert_item(ConversionContext *context, NfhConversionItem *item, bool is_concurrent)
{
  const NfhConversionOptions *options = context->options;
  NfhFileJob job = {.tool = &nfh_tool_normal_from_height,
                    .settings = options->settings,
                    .input_paths = (const char *[]){item->source_path},
                    .input_count = 1,
                    .output_path = item->output_path,
                    .source = options->source,
                    .output = options->output};
  if (is_concurrent)
    job.source.read_fallback = nullptr;

  NfhProgressStep step = {&context->progress, 1, 0};
  g_autoptr(GError) error = nullptr;
  if (nfh_file_job_run(&job, context->executor, &step, &item->strength, &error))
    item->state = NFH_ITEM_CONVERTED;
  else if (g_error_matches(error, NFH_ERROR, NFH_ERROR_CANCELLED) ||
           (is_concurrent && g_error_matches(error, NFH_ERROR, NFH_ERROR_UNSUPPORTED_FORMAT)))
    return;
  else
    nfh_conversion_item_reject(item, NFH_ITEM_FAILED, error->message);
  nfh_progress_step_update(1, &step);
}

static void convert_small_item(int index, void *data)
{
  ConversionContext *context = data;
  NfhConversionItem *item = context->items->pdata[index];
  if (item->state == NFH_ITEM_PENDING && !item->needs_fallback &&
      item->pixel_count <= context->max_pixel_count)
    convert_item(context, item, true);
}

static void recover_directories(const GPtrArray *items)
{
  g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  for (guint i = 0; i < items->len; i++) {
    const NfhConversionItem *item = items->pdata[i];
    char *directory = item->output_path ? g_path_get_dirname(item->output_path) : nullptr;
    if (directory && g_hash_table_add(visited, directory))
      nfh_recover_directory(directory);
  }
}

void nfh_conversion_run(const NfhConversionOptions *options, GPtrArray *items,
                        const NfhRunOptions *run)
{
  recover_directories(items);
  const int thread_count = run->thread_count > 0 ? run->thread_count : (int)g_get_num_processors();
  g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(thread_count, run->cancellable);
  ConversionContext context = {
      options, items, nfh_thread_pool_get_executor(pool),
      nfh_progress_make(run, nfh_conversion_count_items(items, NFH_ITEM_PENDING)),
      MAX_CONCURRENT_PIXEL_COUNT / thread_count};
  nfh_executor_run(context.executor, (int)items->len, convert_small_item, &context);

  /* Large files, and those that need the fallback reader, run one at a time on this thread. */
  for (guint i = 0; i < items->len && !g_cancellable_is_cancelled(run->cancellable); i++) {
    NfhConversionItem *item = items->pdata[i];
    if (item->state == NFH_ITEM_PENDING)
      convert_item(&context, item, false);
  }
}

int nfh_conversion_count_items(const GPtrArray *items, NfhItemState state)
{
  int item_count = 0;
  for (guint i = 0; i < items->len; i++)
    item_count += ((const NfhConversionItem *)items->pdata[i])->state == state;
  return item_count;
}

static void append_reasons(GString *text, const GPtrArray *items, NfhItemState state)
{
  for (guint i = 0; i < items->len; i++) {
    const NfhConversionItem *item = items->pdata[i];
    if (item->state == state)
      g_string_append_printf(text, "\n%s: %s", item->name, item->reason);
  }
}

char *nfh_conversion_summarize(const GPtrArray *items)
{
  GString *text = g_string_new(nullptr);
  g_string_printf(text, _("Converted: %d. Already there: %d. Failed: %d."),
                  nfh_conversion_count_items(items, NFH_ITEM_CONVERTED),
                  nfh_conversion_count_items(items, NFH_ITEM_OUTPUT_EXISTS),
                  nfh_conversion_count_items(items, NFH_ITEM_FAILED));
  append_reasons(text, items, NFH_ITEM_FAILED);

  const int skipped_count = nfh_conversion_count_items(items, NFH_ITEM_SKIPPED);
  if (skipped_count > 0) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("Skipped: %d."), skipped_count);
    append_reasons(text, items, NFH_ITEM_SKIPPED);
  }
  return g_string_free(text, FALSE);
}
