/* The preset file format, which docs/command-line.md describes. */
#pragma once

#include "settings/settings.h"

#include <gio/gio.h>

/* Changes the settings that `text` names. On failure none changes. */
gboolean nfh_preset_parse(const char *text, NfhSettings *settings, GError **error);

/* The same for a file, which the error names. */
gboolean nfh_preset_file_read(GFile *file, NfhSettings *settings, GError **error);

/* Writes the settings in `ids`, which NFH_SETTING_END terminates, atomically. */
gboolean nfh_preset_file_write(GFile *file, const NfhSettingId *ids, const NfhSettings *settings,
                               GError **error);

/* A file of the top-level presets directory, compiled into the program. */
typedef struct {
  const char *name; /* the file's, without its extension; marked for translation */
  bool is_engine;
  const char *text;
} NfhBuiltinPreset;

/* Terminated by a null name. */
extern const NfhBuiltinPreset nfh_builtin_presets[];
