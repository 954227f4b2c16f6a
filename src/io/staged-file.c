#include "io/staged-file.h"

#include "io/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#ifndef G_OS_WIN32
#include <sys/file.h>
#endif

#define TEMPORARY_PREFIX ".nfh-"
#define TEMPORARY_SUFFIX ".part"
#define BACKUP_SUFFIX ".old"
/* A journal exists while a set is being renamed. It lists each file's temporary name and final
 * name, each followed by a slash. */
#define JOURNAL_SUFFIX ".journal"

struct NfhStagedFile {
  char *path, *temporary_path, *backup_path;
  bool may_replace, has_backup, is_committed;
  GOutputStream *stream;
  int lock_fd;
};

/* Returns a descriptor that marks `path` as in use until it is closed or the process ends, or -1
 * if another has. Windows cannot delete an open file, so there the descriptor alone is the lock. */
static int lock_file(const char *path)
{
  int fd = g_open(path, O_RDWR, 0);
#ifndef G_OS_WIN32
  if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    g_clear_fd(&fd, nullptr);
#endif
  return fd;
}

/* To be called before a locked file is renamed or deleted. */
static void unlock_file_on_windows(int *fd)
{
#ifdef G_OS_WIN32
  g_clear_fd(fd, nullptr);
#endif
}

static bool set_errno_error(GError **error, const char *path)
{
  const char *cause = g_strerror(errno);
  g_autofree char *name = g_filename_display_name(path);
  return nfh_set_error(error, NFH_ERROR_WRITE_FAILED, _("Cannot write \"%s\": %s."), name, cause);
}

static NfhStagedFile *create_file(const char *path, const char *suffix, GError **error)
{
  g_autofree char *directory = g_path_get_dirname(path);
  g_autoptr(NfhStagedFile) file = g_new(NfhStagedFile, 1);
  *file = (NfhStagedFile){.path = g_strdup(path), .lock_fd = -1};
  /* nfh_recover_directory() in another process may delete the file before it is locked. */
  constexpr int MAX_ATTEMPT_COUNT = 8;
  for (int attempt = 0; attempt < MAX_ATTEMPT_COUNT; attempt++) {
    g_clear_object(&file->stream);
    g_clear_fd(&file->lock_fd, nullptr);
    g_free(file->temporary_path);
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *name = g_strconcat(TEMPORARY_PREFIX, id, suffix, nullptr);
    file->temporary_path = g_build_filename(directory, name, nullptr);

    g_autoptr(GFile) temporary = g_vfs_get_file_for_path(g_vfs_get_local(), file->temporary_path);
    file->stream = G_OUTPUT_STREAM(g_file_create(temporary, G_FILE_CREATE_NONE, nullptr, error));
    if (!file->stream)
      return nullptr;
    file->lock_fd = lock_file(file->temporary_path);
    if (file->lock_fd >= 0 && g_file_test(file->temporary_path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&file);
  }
  set_errno_error(error, path);
  return nullptr;
}

NfhStagedFile *nfh_staged_file_new(const char *path, bool may_replace, GError **error)
{
  g_autofree char *directory = g_path_get_dirname(path);
  if (g_mkdir_with_parents(directory, 0777) != 0 || g_access(directory, W_OK) != 0) {
    set_errno_error(error, path);
    return nullptr;
  }
  NfhStagedFile *file = create_file(path, TEMPORARY_SUFFIX, error);
  if (file) {
    file->may_replace = may_replace;
    file->backup_path = g_strconcat(file->temporary_path, BACKUP_SUFFIX, nullptr);
  }
  return file;
}

GOutputStream *nfh_staged_file_get_stream(NfhStagedFile *file)
{
  return file->stream;
}

static bool check_destination(const NfhStagedFile *file, GError **error)
{
  g_autofree char *name = g_filename_display_name(file->path);
  if (g_file_test(file->path, G_FILE_TEST_IS_DIR))
    return nfh_set_error(error, NFH_ERROR_EXISTS, _("\"%s\" is a directory."), name);
  return !g_file_test(file->path, G_FILE_TEST_EXISTS) ||
         (file->may_replace && g_file_test(file->path, G_FILE_TEST_IS_REGULAR)) ||
         nfh_set_error(error, NFH_ERROR_EXISTS, _("\"%s\" already exists."), name);
}

static NfhStagedFile *write_journal(NfhStagedFile *const *files, int file_count, GError **error)
{
  g_autoptr(GString) text = g_string_new(nullptr);
  for (int i = 0; i < file_count; i++) {
    g_autofree char *temporary_name = g_path_get_basename(files[i]->temporary_path);
    g_autofree char *name = g_path_get_basename(files[i]->path);
    g_string_append_printf(text, "%s/%s/", temporary_name, name);
  }
  g_autoptr(NfhStagedFile) journal = create_file(files[0]->path, JOURNAL_SUFFIX, error);
  return journal && g_output_stream_write_all(journal->stream, text->str, text->len, nullptr,
                                              nullptr, error)
             ? g_steal_pointer(&journal)
             : nullptr;
}

static bool commit_file(NfhStagedFile *file, bool needs_backup, GError **error)
{
  file->has_backup = needs_backup && g_rename(file->path, file->backup_path) == 0;
  if (needs_backup && !file->has_backup && errno != ENOENT)
    return set_errno_error(error, file->path);
  unlock_file_on_windows(&file->lock_fd);
  file->is_committed = g_rename(file->temporary_path, file->path) == 0;
  return file->is_committed || set_errno_error(error, file->path);
}

bool nfh_commit_staged_files(NfhStagedFile *const *files, int file_count, GError **error)
{
  for (int i = 0; i < file_count; i++)
    if (!g_output_stream_close(files[i]->stream, nullptr, error) ||
        !check_destination(files[i], error))
      return false;

  g_autoptr(NfhStagedFile) journal =
      file_count > 1 ? write_journal(files, file_count, error) : nullptr;
  bool ok = journal || file_count == 1;
  /* Only renames happen here, so that the set is mixed for as short a time as possible. */
  for (int i = 0; ok && i < file_count; i++)
    ok = commit_file(files[i], journal, error);

  for (int i = file_count - 1; i >= 0; i--) {
    const NfhStagedFile *file = files[i];
    if (file->has_backup && ok)
      g_unlink(file->backup_path);
    else if (file->has_backup)
      g_rename(file->backup_path, file->path);
    else if (file->is_committed && !ok)
      g_unlink(file->path);
  }
  return ok;
}

void nfh_staged_file_free(NfhStagedFile *file)
{
  g_clear_object(&file->stream);
  g_clear_fd(&file->lock_fd, nullptr);
  if (!file->is_committed)
    g_unlink(file->temporary_path);
  g_free(file->path);
  g_free(file->temporary_path);
  g_free(file->backup_path);
  g_free(file);
}

/* Performs the renames that a killed process did not, except over a file that has changed since. */
static void replay_journal(const char *directory, const char *journal_path)
{
  g_autofree char *text = nullptr;
  GStatBuf journal, destination;
  if (g_stat(journal_path, &journal) != 0 ||
      !g_file_get_contents(journal_path, &text, nullptr, nullptr))
    return;
  g_auto(GStrv) names = g_strsplit_set(text, "/" G_DIR_SEPARATOR_S, -1);
  for (char **name = names; name[0] && name[1] && g_str_has_prefix(*name, TEMPORARY_PREFIX);
       name += 2) {
    g_autofree char *temporary_path = g_build_filename(directory, name[0], nullptr);
    g_autofree char *backup_path = g_strconcat(temporary_path, BACKUP_SUFFIX, nullptr);
    g_autofree char *path = g_build_filename(directory, name[1], nullptr);
    if (g_stat(path, &destination) != 0 || destination.st_mtime <= journal.st_mtime)
      g_rename(temporary_path, path);
    g_unlink(backup_path);
  }
}

static void delete_unlocked_files(const char *directory, const char *suffix)
{
  g_autoptr(GDir) entries = g_dir_open(directory, 0, nullptr);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    if (!g_str_has_prefix(name, TEMPORARY_PREFIX) || !g_str_has_suffix(name, suffix))
      continue;
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    g_autofd int fd = lock_file(path);
    if (fd < 0)
      continue;
    unlock_file_on_windows(&fd);
    if (g_str_equal(suffix, JOURNAL_SUFFIX))
      replay_journal(directory, path);
    g_unlink(path);
  }
}

void nfh_recover_directory(const char *directory)
{
  delete_unlocked_files(directory, JOURNAL_SUFFIX);
  delete_unlocked_files(directory, TEMPORARY_SUFFIX);
}
