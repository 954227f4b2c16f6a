/* Atomic writes, and the thread pool that writers run on. */
#include "io/staged-file.h"
#include "file-fixture.h"
#include "io/thread-pool.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <utime.h>

static int renames_before_kill = INT_MAX;

/* Replaces the C library's. */
int rename(const char *old, const char *new)
{
  if (renames_before_kill-- == 0)
    raise(SIGKILL);
  return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

static NfhStagedFile *stage_text(const char *directory, const char *name, const char *text,
                                 bool may_replace)
{
  g_autofree char *path = g_build_filename(directory, name, nullptr);
  NfhStagedFile *file = nfh_staged_file_new(path, may_replace, nullptr);
  CHECK(g_output_stream_write_all(nfh_staged_file_get_stream(file), text, strlen(text), nullptr,
                                  nullptr, nullptr));
  return file;
}

/* An `expected` of nullptr means that there is no such file. */
static bool has_text(const char *directory, const char *name, const char *expected)
{
  g_autofree char *path = g_build_filename(directory, name, nullptr);
  g_autofree char *text = nullptr;
  g_file_get_contents(path, &text, nullptr, nullptr);
  return g_strcmp0(text, expected) == 0;
}

static int count_entries(const char *directory)
{
  g_autoptr(GDir) entries = g_dir_open(directory, 0, nullptr);
  int count = 0;
  while (g_dir_read_name(entries))
    count++;
  return count;
}

static void concurrent_writers_each_publish_a_whole_file()
{
  g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
  g_autoptr(NfhStagedFile) first = stage_text(directory, "map", "first, longer", true);
  g_autoptr(NfhStagedFile) second = stage_text(directory, "map", "second", true);
  CHECK(has_text(directory, "map", nullptr));
  CHECK(nfh_commit_staged_files(&first, 1, nullptr) && has_text(directory, "map", "first, longer"));
  CHECK(nfh_commit_staged_files(&second, 1, nullptr) && has_text(directory, "map", "second"));
  CHECK(count_entries(directory) == 1);
}

static void file_that_appears_before_the_commit_is_kept()
{
  g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
  NfhStagedFile *files[] = {stage_text(directory, "a", "new", false),
                            stage_text(directory, "b", "new", false)};
  g_free(nfh_create_file(directory, "b", "old", 3));
  g_autoptr(GError) error = nullptr;
  CHECK(!nfh_commit_staged_files(files, 2, &error) && error->code == NFH_ERROR_EXISTS);
  nfh_staged_file_free(files[0]);
  nfh_staged_file_free(files[1]);
  CHECK(has_text(directory, "b", "old") && count_entries(directory) == 1);
}

static void set_is_replaced_wholly_or_not_at_all()
{
  g_autofree char *invalid_name = g_strnfill(300, 'x'); /* so that its rename fails */
  for (int is_valid = 0; is_valid < 2; is_valid++) {
    g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
    g_free(nfh_create_file(directory, "a", "old", 3));
    NfhStagedFile *files[] = {stage_text(directory, "a", "new", true),
                              stage_text(directory, "b", "new", true),
                              stage_text(directory, is_valid ? "c" : invalid_name, "new", true)};
    CHECK(nfh_commit_staged_files(files, 3, nullptr) == is_valid);
    for (int i = 0; i < 3; i++)
      nfh_staged_file_free(files[i]);
    CHECK(has_text(directory, "a", is_valid ? "new" : "old"));
    CHECK(count_entries(directory) == (is_valid ? 3 : 1));
  }
}

/* Of the files a, b and c, the first two exist. That takes six renames. */
static void kill_during_commit(const char *directory, int rename_count)
{
  g_free(nfh_create_file(directory, "a", "old", 3));
  g_free(nfh_create_file(directory, "b", "old", 3));
  if (fork() == 0) {
    renames_before_kill = rename_count;
    nfh_commit_staged_files((NfhStagedFile *[]){stage_text(directory, "a", "new", true),
                                                stage_text(directory, "b", "new", true),
                                                stage_text(directory, "c", "new", true)},
                            3, nullptr);
    _exit(0);
  }
  int status;
  CHECK(wait(&status) > 0 && WIFSIGNALED(status));
}

static void next_run_completes_a_killed_commit()
{
  for (int rename_count = 0; rename_count < 6; rename_count++) {
    g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
    kill_during_commit(directory, rename_count);
    nfh_recover_directory(directory);
    CHECK(has_text(directory, "a", "new") && has_text(directory, "b", "new") &&
          has_text(directory, "c", "new") && count_entries(directory) == 3);
  }
}

static void file_edited_after_a_killed_commit_is_kept()
{
  g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
  kill_during_commit(directory, 2);
  g_autofree char *path = nfh_create_file(directory, "b", "edited", 6);
  g_utime(path, &(struct utimbuf){.modtime = time(nullptr) + 2});
  nfh_recover_directory(directory);
  CHECK(has_text(directory, "b", "edited") && count_entries(directory) == 3);
}

static void only_orphaned_temporary_files_are_deleted()
{
  g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
  g_free(nfh_create_file(directory, ".nfh-orphan.part", "x", 1));
  g_free(nfh_create_file(directory, "download.part", "x", 1));
  g_autoptr(NfhStagedFile) file = stage_text(directory, "map", "new", false);
  nfh_recover_directory(directory);
  CHECK(has_text(directory, ".nfh-orphan.part", nullptr));
  CHECK(has_text(directory, "download.part", "x"));
  CHECK(nfh_commit_staged_files(&file, 1, nullptr) && has_text(directory, "map", "new"));
}

constexpr int TASK_COUNT = 20;

typedef struct {
  const NfhExecutor *executor;
  int run_counts[TASK_COUNT][TASK_COUNT];
} NestedContext;

static void count_run(int index, void *run_counts)
{
  ((int *)run_counts)[index]++;
}

static void run_inner_tasks(int index, void *data)
{
  NestedContext *context = data;
  nfh_executor_run(context->executor, TASK_COUNT, count_run, context->run_counts[index]);
}

static void nested_runs_call_each_task_once()
{
  for (int thread_count = 1; thread_count <= 5; thread_count += 2) {
    g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(thread_count, nullptr);
    NestedContext context = {.executor = nfh_thread_pool_get_executor(pool)};
    CHECK(nfh_executor_run(context.executor, 0, run_inner_tasks, &context));
    CHECK(nfh_executor_run(context.executor, TASK_COUNT, run_inner_tasks, &context));
    for (int i = 0; i < TASK_COUNT * TASK_COUNT; i++)
      CHECK(context.run_counts[i / TASK_COUNT][i % TASK_COUNT] == 1);
  }
}

RUN_TESTS(TEST(concurrent_writers_each_publish_a_whole_file),
          TEST(file_that_appears_before_the_commit_is_kept),
          TEST(set_is_replaced_wholly_or_not_at_all), TEST(next_run_completes_a_killed_commit),
          TEST(file_edited_after_a_killed_commit_is_kept),
          TEST(only_orphaned_temporary_files_are_deleted), TEST(nested_runs_call_each_task_once))
