/* The window of every procedure's dialog: the preview beside the form, above the buttons. */
#include "common/dialog.h"

#include "dialog.h"
#include "form/controls.h"
#include "viewer/panel.h"

#include <glib/gi18n-lib.h>

enum {
  RESPONSE_RESET = 1,
  RESPONSE_EXPORT,
};

/* The history comes last, because it starts from the values that the others have set. */
static const struct {
  const char *widget_id;
  void (*attach)(NfhDialog *dialog);
} components[] = {
    {"presets", nfh_presets_attach},
    {"estimate-strength", nfh_strength_attach},
    {"output", nfh_output_attach},
    {"compression", nfh_file_options_attach},
    {"conversion-list", nfh_conversion_attach},
    {"material-list", nfh_material_attach},
    {"undo", nfh_history_attach},
};

bool nfh_run_message_dialog(GtkWidget *parent, const char *title, const char *message,
                            const char *action, GtkWidget *child)
{
  GtkWidget *dialog =
      gtk_message_dialog_new(GTK_WINDOW(gtk_widget_get_toplevel(parent)), GTK_DIALOG_MODAL,
                             action ? GTK_MESSAGE_QUESTION : GTK_MESSAGE_ERROR,
                             action ? GTK_BUTTONS_CANCEL : GTK_BUTTONS_CLOSE, "%s", message);
  gtk_window_set_title(GTK_WINDOW(dialog), title);
  if (action)
    gtk_dialog_add_button(GTK_DIALOG(dialog), action, GTK_RESPONSE_ACCEPT);
  if (child) {
    gtk_container_add(
        GTK_CONTAINER(gtk_message_dialog_get_message_area(GTK_MESSAGE_DIALOG(dialog))), child);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
    gtk_widget_grab_focus(child);
  }
  const int response = gtk_dialog_run(GTK_DIALOG(dialog));
  gtk_widget_destroy(dialog);
  return response == GTK_RESPONSE_ACCEPT;
}

static void restore_size(GtkWindow *window, GObject *config)
{
  constexpr int TITLE_BAR_HEIGHT = 32;
  int width, height;
  g_object_get(config, "window-width", &width, "window-height", &height, nullptr);
  GdkRectangle work_area;
  gdk_monitor_get_workarea(gimp_get_monitor_at_pointer(), &work_area);
  gtk_window_set_default_size(window, MIN(width, work_area.width),
                              MIN(height, work_area.height - TITLE_BAR_HEIGHT));
}

static void store_size(GtkWindow *window, GObject *config)
{
  int width, height;
  gtk_window_get_size(window, &width, &height);
  g_object_set(config, "window-width", width, "window-height", height, nullptr);
}

static GtkDialog *create_window(const NfhCommand *command)
{
  GtkDialog *window = GTK_DIALOG(gimp_dialog_new(
      _(command->title), command->name, nullptr, 0, nullptr, nullptr, _("_Reset"), RESPONSE_RESET,
      _("_Cancel"), GTK_RESPONSE_CANCEL, _("_OK"), GTK_RESPONSE_OK, nullptr));
  gimp_dialog_set_alternative_button_order(window, RESPONSE_RESET, GTK_RESPONSE_OK,
                                           GTK_RESPONSE_CANCEL, -1);
  gtk_widget_set_tooltip_text(gtk_dialog_get_widget_for_response(window, RESPONSE_RESET),
                              _("Return every setting to its default"));
  gimp_window_set_transient(GTK_WINDOW(window));
  return window;
}

static void add_export_button(GtkDialog *window)
{
  GtkWidget *button = gtk_dialog_add_button(window, _("E_xport..."), RESPONSE_EXPORT);
  gtk_widget_set_tooltip_text(button, _("Write the normal map and the other maps of a material "
                                        "for an engine, with these settings"));
  gtk_button_box_set_child_secondary(GTK_BUTTON_BOX(gtk_widget_get_parent(button)), button, TRUE);
  g_object_bind_property(gtk_dialog_get_widget_for_response(window, GTK_RESPONSE_OK), "sensitive",
                         button, "sensitive", G_BINDING_SYNC_CREATE);
}

/* A number that is still being typed counts once its entry loses the focus. */
static void commit_typed_value(GtkWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus(window);
  gtk_window_set_focus(window, nullptr);
  gtk_window_set_focus(window, focus);
}

/* Returns the response that closed the dialog. */
static int run_dialog(NfhDialog *dialog)
{
  for (;;) {
    gtk_widget_show(GTK_WIDGET(dialog->window));
    const int response = gimp_dialog_run(GIMP_DIALOG(dialog->window));
    commit_typed_value(GTK_WINDOW(dialog->window));
    if (response == RESPONSE_RESET)
      nfh_dialog_reset_values(dialog);
    else if (response == RESPONSE_EXPORT)
      nfh_material_run_export(dialog);
    else
      return response;
  }
}

gboolean nfh_window_run(const NfhCommand *command, GimpProcedure *procedure,
                        GimpProcedureConfig *config, GimpDrawable **drawables)
{
  gimp_ui_init(GETTEXT_PACKAGE);
  nfh_controls_install_style();
  NfhDialog dialog = {
      .command = command,
      .preview_tool = command->tool,
      .procedure = procedure,
      .config = G_OBJECT(config),
      .image = drawables ? gimp_item_get_image(GIMP_ITEM(drawables[0])) : nullptr,
      .drawables = drawables,
      .window = create_window(command),
  };
  nfh_dialog_load_initial_values(&dialog);

  GtkWidget *columns = g_object_new(GTK_TYPE_BOX, "spacing", 12, "border-width", 12, "vexpand",
                                    TRUE, "visible", TRUE, nullptr);
  gtk_container_add(GTK_CONTAINER(gtk_dialog_get_content_area(dialog.window)), columns);
  g_autoptr(NfhForm) form = dialog.form = nfh_form_new(command->dialog, dialog.config);
  gtk_box_pack_end(GTK_BOX(columns), nfh_form_get_object(form, "root"), !drawables, TRUE, 0);
  for (size_t index = 0; index < G_N_ELEMENTS(components); index++)
    if (nfh_form_get_object(form, components[index].widget_id))
      components[index].attach(&dialog);
  if (command->is_filter)
    add_export_button(dialog.window);

  NfhPanel *panel = nullptr;
  if (drawables) {
    panel = nfh_panel_new(dialog.window, GTK_BOX(columns), form, dialog.preview_tool, drawables);
    restore_size(GTK_WINDOW(dialog.window), dialog.config);
  }

  const int response = run_dialog(&dialog);
  if (panel)
    store_size(GTK_WINDOW(dialog.window), dialog.config);
  gtk_widget_hide(GTK_WIDGET(dialog.window));
  gdk_display_flush(gdk_display_get_default());
  g_clear_pointer(&panel, nfh_panel_free);
  g_signal_handlers_disconnect_by_data(config, &dialog);
  gtk_widget_destroy(GTK_WIDGET(dialog.window));
  return response == GTK_RESPONSE_OK;
}
