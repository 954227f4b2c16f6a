/* The state of a procedure's dialog, and the components that add behavior to its form. */
#pragma once

#include "common/command.h"
#include "common/drawable-source.h"
#include "form/form.h"

typedef struct {
  const NfhCommand *command;
  const NfhTool *preview_tool;
  GimpProcedure *procedure;
  GObject *config;
  GimpImage *image;         /* nullptr in a dialog without a preview */
  GimpDrawable **drawables; /* null-terminated; nullptr in a dialog without a preview */
  GtkDialog *window;
  NfhForm *form;
  bool has_default_settings; /* so the strength is to be estimated */
} NfhDialog;

static inline gpointer nfh_dialog_get_widget(const NfhDialog *dialog, const char *id)
{
  return nfh_form_get_object(dialog->form, id);
}

/* Each is called if the layout has the component's widgets, and its state ends with the window.
 * Handlers on the config whose data is the dialog are disconnected for it. */
void nfh_presets_attach(NfhDialog *dialog);
void nfh_strength_attach(NfhDialog *dialog);
void nfh_history_attach(NfhDialog *dialog);
void nfh_output_attach(NfhDialog *dialog);
void nfh_file_options_attach(NfhDialog *dialog);
void nfh_conversion_attach(NfhDialog *dialog);
void nfh_material_attach(NfhDialog *dialog);

/* Opens the height as the procedure will read it. Close `source` whatever the outcome. */
bool nfh_dialog_open_source(const NfhDialog *dialog, NfhDrawableSource *source);

/* Sets `strength` to the estimate for the source. */
void nfh_strength_apply_estimate(NfhDialog *dialog);

/* The same, after setting the pixel scale to that of the image's file. */
void nfh_strength_reset(NfhDialog *dialog);

/* Opens Export Material with the dialog's settings, and returns once that has closed. */
void nfh_material_run_export(NfhDialog *dialog);

/* Replaces the last values that libgimp loaded with those that suit this image. */
void nfh_dialog_load_initial_values(NfhDialog *dialog);

/* Returns every control to its default, except within a widget of the style class "locked". */
void nfh_dialog_reset_values(NfhDialog *dialog);

/* Runs a modal message dialog over the window of `parent`, and returns whether `action` was chosen.
 * Without an `action` it shows an error. `message` is plain text, and `child` is optional. */
bool nfh_run_message_dialog(GtkWidget *parent, const char *title, const char *message,
                            const char *action, GtkWidget *child);
