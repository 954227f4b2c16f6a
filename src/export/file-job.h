/* Runs one tool from files to a file. */
#pragma once

#include "export/output.h"
#include "export/source.h"

typedef struct {
  const NfhTool *tool;
  NfhSettings settings;
  /* The source; then the detail of combine, or the other shots of normal from photos. */
  const char *const *input_paths;
  int input_count;
  const char *output_path;
  NfhSourceOptions source;
  NfhOutputOptions output;
} NfhFileJob;

/* Fails if the options are invalid, if the output is an input, or if it would replace a file that
 * this program did not write as the same kind of map and `overwrite` is off. */
bool nfh_file_job_validate(const NfhFileJob *job, GError **error);

/* Validates the job, and writes its output atomically. An error names its file only if there are
 * several inputs. `strength` receives the one that was used, or that height from normal found. */
bool nfh_file_job_run(const NfhFileJob *job, const NfhExecutor *executor, NfhProgressStep *progress,
                      double *strength, GError **error);
