/* What all exporters share: the options of a written file, and threads, progress and cancellation.
 * Paths are in GLib's file name encoding. */
#pragma once

#include "io/write.h"

/* The first of each is the default, and an index is a value of NfhOutputFormat or NfhCompression.
 * A null name terminates them. */
extern const NfhChoice nfh_format_choices[], nfh_compression_choices[];

typedef struct {
  NfhOutputFormat format;
  int bits;                   /* 8, 16, 32, or 0 for the nearest to the source's */
  NfhCompression compression; /* for DDS */
  bool mipmaps;               /* for DDS */
  bool overwrite;             /* permits replacing a file that this program did not write */
} NfhOutputOptions;

/* All zeros is valid: every processor, no progress, no cancellation. */
typedef struct {
  int thread_count;
  GCancellable *cancellable;
  /* Called only on the thread that started the export, while other threads are working. */
  void (*report_progress)(double fraction, void *context);
  void *progress_context;
} NfhRunOptions;

/* `options` as src/io takes them. Pass the result to nfh_write_options_validate(). */
NfhWriteOptions nfh_output_get_write_options(const NfhOutputOptions *options);

/* The same string for two paths to one file, or nullptr if there is no such file. */
char *nfh_get_file_id(const char *path);

/* Fails if `output_path` is the file `source_path`. */
bool nfh_check_output_is_not_source(const char *output_path, const char *source_path,
                                    GError **error);

/* Sets NFH_ERROR_EXISTS for a file that this program did not write as a `map_name` map. */
bool nfh_set_foreign_file_error(GError **error, const char *path, const char *map_name);

/* Sums the progress of steps that run on any threads, and reports it on the starting thread. */
typedef struct {
  const NfhRunOptions *run;
  GThread *thread;
  double total_weight;
  _Atomic double completed_weight;
  double reported_fraction; /* accessed only by `thread` */
} NfhProgress;

typedef struct {
  NfhProgress *progress;
  double weight;
  double fraction;
} NfhProgressStep;

static inline NfhProgress nfh_progress_make(const NfhRunOptions *run, double total_weight)
{
  return (NfhProgress){.run = run, .thread = g_thread_self(), .total_weight = total_weight};
}

/* For NfhWriteOptions.report_progress. `context` is a step, which one thread at a time updates. */
void nfh_progress_step_update(double fraction, void *context);
