/* The directory dialog's list of inputs and outputs, and the summary of a finished conversion. */
#include "common/dialog.h"

#include "common/conversion-config.h"
#include "dialog.h"
#include "form/file-table.h"
#include "procedures/arguments.h"

#include <glib/gi18n-lib.h>

/* A path that is being typed is not listed at every key. */
constexpr guint DEBOUNCE_MILLISECONDS = 200;

typedef struct {
  NfhDialog *dialog;
  GtkListStore *table;
  GCancellable *cancellable; /* of the running listing */
  guint debounce_source_id;
} ConversionList;

static GtkListStore *create_table(GtkWidget *scrolled_window)
{
  return nfh_file_table_create(scrolled_window, _("Files"),
                               (const char *[]){_("Input"), _("Output"), _("Status"), nullptr});
}

/* Failures come first, then the files that are converted, then the others. */
static void fill_table(GtkListStore *table, const GPtrArray *items)
{
  static const struct {
    NfhItemState state;
    const char *icon_name;
  } groups[] = {
      {NFH_ITEM_FAILED, "dialog-error"}, {NFH_ITEM_PENDING, "go-next"},
      {NFH_ITEM_CONVERTED, "gtk-ok"},    {NFH_ITEM_OUTPUT_EXISTS, nullptr},
      {NFH_ITEM_SKIPPED, nullptr},
  };
  static_assert(G_N_ELEMENTS(groups) == NFH_ITEM_STATE_COUNT);
  for (size_t group = 0; group < G_N_ELEMENTS(groups); group++)
    for (guint index = 0; index < items->len; index++) {
      const NfhConversionItem *item = items->pdata[index];
      if (item->state != groups[group].state)
        continue;
      g_autofree char *output =
          item->output_path ? g_filename_display_basename(item->output_path) : nullptr;
      nfh_file_table_append_row(table, groups[group].icon_name, item->name, output,
                                item->state == NFH_ITEM_CONVERTED ? _("Converted") : item->reason);
    }
}

static int count_skipped_items(const GPtrArray *items)
{
  return nfh_conversion_count_items(items, NFH_ITEM_OUTPUT_EXISTS) +
         nfh_conversion_count_items(items, NFH_ITEM_SKIPPED);
}

/* Exactly one of `items` and `error` is set. */
static void show_items(ConversionList *self, const GPtrArray *items, const GError *error)
{
  gtk_list_store_clear(self->table);
  const int pending_count = items ? nfh_conversion_count_items(items, NFH_ITEM_PENDING) : 0;
  g_autofree char *status =
      error ? g_utf8_make_valid(error->message, -1)
            : g_strdup_printf(_("To convert: %d. Skipped: %d. Errors: %d."), pending_count,
                              count_skipped_items(items),
                              nfh_conversion_count_items(items, NFH_ITEM_FAILED));
  if (items)
    fill_table(self->table, items);
  gtk_label_set_text(nfh_dialog_get_widget(self->dialog, "conversion-status"), status);
  gtk_dialog_set_response_sensitive(self->dialog->window, GTK_RESPONSE_OK, pending_count > 0);
}

static void list_items(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const NfhConversionConfig *conversion = data;
  GError *error = nullptr;
  GPtrArray *items = nfh_conversion_list_items(&conversion->options, cancellable, &error);
  if (items)
    g_task_return_pointer(task, items, (GDestroyNotify)g_ptr_array_unref);
  else
    g_task_return_error(task, error);
}

/* After a cancellation, `data` may have been freed. */
static void on_items_listed(GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr(GError) error = nullptr;
  g_autoptr(GPtrArray) items = g_task_propagate_pointer(G_TASK(result), &error);
  if (!g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(result))))
    show_items(data, items, error);
}

static void free_conversion_config(gpointer data)
{
  nfh_conversion_config_clear(data);
  g_free(data);
}

static void start_listing(gpointer data)
{
  ConversionList *self = data;
  self->debounce_source_id = 0;
  self->cancellable = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(nullptr, self->cancellable, on_items_listed, self);
  NfhConversionConfig *conversion = g_new0(NfhConversionConfig, 1);
  g_task_set_task_data(task, conversion, free_conversion_config);
  GError *error = nullptr;
  if (nfh_conversion_config_init(conversion, GIMP_PROCEDURE_CONFIG(self->dialog->config), &error))
    g_task_run_in_thread(task, list_items);
  else
    g_task_return_error(task, error);
}

static void cancel_listing(ConversionList *self)
{
  g_clear_handle_id(&self->debounce_source_id, g_source_remove);
  g_cancellable_cancel(self->cancellable);
  g_clear_object(&self->cancellable);
}

/* OK is enabled while the list is out of date, as the conversion lists the files itself. */
static void on_config_changed(ConversionList *self)
{
  cancel_listing(self);
  gtk_dialog_set_response_sensitive(self->dialog->window, GTK_RESPONSE_OK, TRUE);
  self->debounce_source_id = g_timeout_add_once(DEBOUNCE_MILLISECONDS, start_listing, self);
}

static void free_list(ConversionList *self)
{
  g_signal_handlers_disconnect_by_data(self->dialog->config, self);
  cancel_listing(self);
  g_free(self);
}

void nfh_conversion_attach(NfhDialog *dialog)
{
  /* On first use, as there is no preview by which to choose a strength. */
  if (!nfh_arguments_is_set(GIMP_PROCEDURE_CONFIG(dialog->config), "source-folder"))
    g_object_set(dialog->config, "auto-strength", TRUE, nullptr);

  ConversionList *self = g_new(ConversionList, 1);
  *self = (ConversionList){.dialog = dialog,
                           .table = create_table(nfh_dialog_get_widget(dialog, "conversion-list"))};
  g_signal_connect_swapped(dialog->config, "notify", G_CALLBACK(on_config_changed), self);
  g_signal_connect_swapped(dialog->window, "destroy", G_CALLBACK(free_list), self);
  start_listing(self);
}

void nfh_summary_window_run(const GPtrArray *items)
{
  gimp_ui_init(GETTEXT_PACKAGE);
  GtkWidget *window = gimp_dialog_new(_("Conversion Summary"), "nfh-summary", nullptr, 0, nullptr,
                                      nullptr, _("_Close"), GTK_RESPONSE_CLOSE, nullptr);
  gimp_window_set_transient(GTK_WINDOW(window));
  gtk_window_set_default_size(GTK_WINDOW(window), 720, 400);

  g_autofree char *counts = g_strdup_printf(_("Converted: %d. Skipped: %d. Failed: %d."),
                                            nfh_conversion_count_items(items, NFH_ITEM_CONVERTED),
                                            count_skipped_items(items),
                                            nfh_conversion_count_items(items, NFH_ITEM_FAILED));
  GtkWidget *scrolled_window =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "shadow-type", GTK_SHADOW_IN, "expand", TRUE, nullptr);
  fill_table(create_table(scrolled_window), items);

  GtkContainer *column = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                      "spacing", 12, "border-width", 12, nullptr);
  gtk_container_add(column, g_object_new(GTK_TYPE_LABEL, "label", counts, "xalign", 0.0, nullptr));
  gtk_container_add(column, scrolled_window);
  gtk_container_add(GTK_CONTAINER(gtk_dialog_get_content_area(GTK_DIALOG(window))),
                    GTK_WIDGET(column));
  gtk_widget_show_all(window);
  gimp_dialog_run(GIMP_DIALOG(window));
  gtk_widget_destroy(window);
  gdk_display_flush(gdk_display_get_default());
}
