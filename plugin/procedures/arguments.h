/* Settings and choices as a procedure's arguments.
 *
 * A choice is a string argument, because GIMP replaces an invalid GimpChoice value with the default
 * before the plug-in sees it. It matches in any letter case. The empty string means "omitted". */
#pragma once

#include "common/drawable-source.h"
#include "plan/plan.h"

typedef struct {
  const NfhChoice *choices; /* terminated by a null name; the labels are not yet translated */
  int default_index;
  const char *help; /* translated, without the list of values that the argument's blurb has */
} NfhChoiceArgument;

/* `label` and `help` are translated. `help` and `choices` must outlive the procedure. */
void nfh_arguments_add_choice(GimpProcedure *procedure, const char *name, const char *label,
                              const char *help, const NfhChoice *choices, int default_index);

/* Each adds only the settings that the procedure does not have yet. Scripts may pass arguments by
 * position, so the leading settings, the first `setting_count` of the tool's, never change. */
void nfh_arguments_add_setting(GimpProcedure *procedure, NfhSettingId id);
void nfh_arguments_add_leading_settings(GimpProcedure *procedure, const NfhTool *tool,
                                        int setting_count);
void nfh_arguments_add_settings(GimpProcedure *procedure, const NfhTool *tool);

void nfh_arguments_add_preset(GimpProcedure *procedure);

/* Adds `auto-strength` and `meters-per-pixel`. GIMP remembers neither between runs. */
void nfh_arguments_add_auto_strength(GimpProcedure *procedure);
void nfh_arguments_add_sample_merged(GimpProcedure *procedure);

/* Returns nullptr unless nfh_arguments_add_choice() declared `name`. */
const NfhChoiceArgument *nfh_arguments_find_choice(GimpProcedureConfig *config, const char *name);

/* The index of a choice argument's value, or its default_index if it is omitted or invalid. */
int nfh_arguments_get_choice(GimpProcedureConfig *config, const char *name);
void nfh_arguments_set_choice(GimpProcedureConfig *config, const char *name, int index);

/* Whether a choice argument was given, or another argument differs from its default. FALSE if the
 * procedure has no such argument, so this also reads an optional boolean. */
gboolean nfh_arguments_is_set(GimpProcedureConfig *config, const char *name);

/* The mode that `sample-merged` selects for a height. */
NfhReadMode nfh_arguments_get_read_mode(gpointer config);

/* A borrowed reference, or nullptr if the drawable is deleted or there is no such property. */
GimpDrawable *nfh_arguments_get_drawable(gpointer config, const char *name);

/* Last values cannot hold a drawable, so a parasite holds its id, which is valid until GIMP exits.
 * Each of the drawable and the parasite may be nullptr. */
GimpParasite *nfh_parasite_new_for_drawable(const char *name, GimpDrawable *drawable);
GimpDrawable *nfh_parasite_get_drawable(const GimpParasite *parasite);

/* Overrides `settings` with the presets that `preset` names, then with each argument that is set.
 * Fails if any choice argument of the procedure is invalid, whether or not it is a setting. */
gboolean nfh_arguments_apply_settings(GimpProcedureConfig *config, NfhSettings *settings,
                                      GError **error);
