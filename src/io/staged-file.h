/* Atomic writes. A file is written under a unique hidden name beside its destination, and renamed
 * by the commit. */
#pragma once

#include <gio/gio.h>

typedef struct NfhStagedFile NfhStagedFile;

/* Creates the temporary file, and any missing directories of `path`. Unless `may_replace` is set,
 * the commit fails with NFH_ERROR_EXISTS if `path` exists by then. */
NfhStagedFile *nfh_staged_file_new(const char *path, bool may_replace, GError **error);

/* Seekable and unbuffered. It belongs to `file`. */
GOutputStream *nfh_staged_file_get_stream(NfhStagedFile *file);

/* Closes the streams and renames every file to its destination. On failure every destination is
 * as it was. The files are in one directory. */
bool nfh_commit_staged_files(NfhStagedFile *const *files, int file_count, GError **error);

/* Deletes the temporary file, unless it was committed. */
void nfh_staged_file_free(NfhStagedFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NfhStagedFile, nfh_staged_file_free)

/* Completes the commits that killed processes left in `directory`, and deletes their other
 * temporary files. It lists the directory, so call it once for each, not once for each file. */
void nfh_recover_directory(const char *directory);
