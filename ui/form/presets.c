/* The menu that applies, saves, renames and deletes presets. */
#include "dialog.h"

#include "form/controls.h"
#include "gegl/config.h"
#include "presets/presets.h"

#include <glib/gi18n-lib.h>

typedef struct {
  NfhDialog *dialog;
  GtkWidget *button;
  GPtrArray *presets;          /* those that the menu's items point to */
  char *active_name;           /* of the preset that was last applied or saved, or nullptr */
  NfhSettings active_settings; /* the settings at that time */
} PresetMenu;

typedef enum : uint8_t {
  GROUP_ENGINE,
  GROUP_MATERIAL,
  GROUP_USER,
} PresetGroup;

typedef void (*ItemHandler)(GtkMenuItem *item, PresetMenu *self);

static const NfhPreset *get_preset(GtkMenuItem *item)
{
  return g_object_get_data(G_OBJECT(item), "nfh-preset");
}

/* The button names the active preset while the settings are still that preset's. */
static void update_label(PresetMenu *self)
{
  const NfhSettings settings = nfh_config_get_settings(self->dialog->config);
  g_autoptr(GString) name = g_string_new(self->active_name);
  g_string_replace(name, "_", "__", 0);
  g_autofree char *text = name->len && nfh_settings_are_equal(&settings, &self->active_settings)
                              ? g_strdup_printf(_("_Preset: %s"), name->str)
                              : g_strdup(_("_Presets"));
  GtkLabel *label = nfh_dialog_get_widget(self->dialog, "preset-name");
  if (!g_str_equal(text, gtk_label_get_label(label)))
    gtk_label_set_text_with_mnemonic(label, text);
}

static void set_active_preset(PresetMenu *self, const char *name)
{
  g_set_str(&self->active_name, name);
  self->active_settings = nfh_config_get_settings(self->dialog->config);
  update_label(self);
}

static bool confirm_action(PresetMenu *self, const char *message, const char *action,
                           GtkWidget *entry)
{
  return nfh_run_message_dialog(self->button, _("Presets"), message, action, entry);
}

static void show_error(PresetMenu *self, const GError *error)
{
  if (error)
    nfh_run_message_dialog(self->button, _("Presets"), error->message, nullptr, nullptr);
}

/* Returns nullptr if the user cancels. */
static char *prompt_for_name(PresetMenu *self, const char *message, const char *action,
                             const char *initial_name)
{
  g_autoptr(GtkEntryBuffer) text = gtk_entry_buffer_new(initial_name, -1);
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "buffer", text, "activates-default", TRUE,
                                  "width-chars", 30, "visible", TRUE, nullptr);
  return confirm_action(self, message, action, entry)
             ? g_strstrip(g_strdup(gtk_entry_buffer_get_text(text)))
             : nullptr;
}

static void on_apply(GtkMenuItem *item, PresetMenu *self)
{
  g_autoptr(GError) error = nullptr;
  NfhSettings settings = nfh_config_get_settings(self->dialog->config);
  if (nfh_presets_load(gimp_directory(), get_preset(item)->name, &settings, &error)) {
    nfh_config_set_settings(self->dialog->config, &settings);
    /* A built-in strength cannot suit every contrast. Under a bevel it is only the fine relief. */
    if (get_preset(item)->is_builtin && !get_preset(item)->is_engine &&
        (settings.bevel == 0 || settings.source == NFH_SOURCE_WEIGHTS))
      nfh_strength_apply_estimate(self->dialog);
    set_active_preset(self, get_preset(item)->label);
  }
  show_error(self, error);
}

static bool confirm_name(PresetMenu *self, const char *name)
{
  g_autofree char *message = g_strdup_printf(_("Replace the preset \"%s\"?"), name);
  for (guint index = 0; index < self->presets->len; index++) {
    const NfhPreset *preset = self->presets->pdata[index];
    if (!preset->is_builtin && g_str_equal(preset->name, name))
      return confirm_action(self, message, _("_Replace"), nullptr);
  }
  return true;
}

static void on_save(GtkMenuItem *item, PresetMenu *self)
{
  NfhSettingId ids[NFH_SETTING_END + 1];
  int id_count = 0;
  /* `pixel-aspect` belongs to the image. */
  for (NfhSettingId id = 0; id < NFH_SETTING_END; id++)
    if (id != NFH_SETTING_PIXEL_ASPECT &&
        nfh_find_property(self->dialog->config, nfh_get_setting(id)->name))
      ids[id_count++] = id;
  ids[id_count] = NFH_SETTING_END;

  g_autoptr(GError) error = nullptr;
  g_autofree char *name = prompt_for_name(self, _("Save these settings as:"), _("_Save"), "");
  const NfhSettings settings = nfh_config_get_settings(self->dialog->config);
  if (name && confirm_name(self, name) &&
      nfh_presets_save(gimp_directory(), name, ids, &settings, &error))
    set_active_preset(self, name);
  show_error(self, error);
}

static void on_rename(GtkMenuItem *item, PresetMenu *self)
{
  g_autoptr(GError) error = nullptr;
  const char *old_name = get_preset(item)->name;
  g_autofree char *name = prompt_for_name(self, _("Rename the preset to:"), _("_Rename"), old_name);
  if (name && nfh_presets_rename(gimp_directory(), old_name, name, &error))
    set_active_preset(self, nullptr);
  show_error(self, error);
}

static void on_delete(GtkMenuItem *item, PresetMenu *self)
{
  g_autoptr(GError) error = nullptr;
  const char *name = get_preset(item)->name;
  g_autofree char *message = g_strdup_printf(_("Delete the preset \"%s\"?"), name);
  if (confirm_action(self, message, _("_Delete"), nullptr) &&
      nfh_presets_delete(gimp_directory(), name, &error))
    set_active_preset(self, nullptr);
  show_error(self, error);
}

static void append_item(GtkWidget *menu, GtkWidget *item)
{
  gtk_container_add(GTK_CONTAINER(menu), item);
  gtk_widget_show_all(item);
}

/* Returns the number of presets. `heading` is optional, and is left out of an empty group. */
static int append_presets(PresetMenu *self, GtkWidget *menu, PresetGroup group, const char *heading,
                          ItemHandler handler)
{
  int item_count = 0;
  for (guint index = 0; index < self->presets->len; index++) {
    NfhPreset *preset = self->presets->pdata[index];
    if (group != (!preset->is_builtin ? GROUP_USER
                  : preset->is_engine ? GROUP_ENGINE
                                      : GROUP_MATERIAL))
      continue;
    if (item_count++ == 0 && heading)
      append_item(menu,
                  g_object_new(GTK_TYPE_MENU_ITEM, "label", heading, "sensitive", FALSE, nullptr));
    GtkWidget *item = gtk_menu_item_new_with_label(preset->label);
    gtk_widget_set_margin_start(gtk_bin_get_child(GTK_BIN(item)), heading ? 12 : 0);
    g_object_set_data(G_OBJECT(item), "nfh-preset", preset);
    g_signal_connect(item, "activate", G_CALLBACK(handler), self);
    append_item(menu, item);
  }
  if (item_count && heading)
    append_item(menu, gtk_separator_menu_item_new());
  return item_count;
}

static void append_submenu(PresetMenu *self, GtkWidget *menu, const char *label,
                           ItemHandler handler)
{
  GtkWidget *item = gtk_menu_item_new_with_mnemonic(label);
  GtkWidget *submenu = gtk_menu_new();
  gtk_widget_set_sensitive(item, append_presets(self, submenu, GROUP_USER, nullptr, handler) > 0);
  gtk_menu_item_set_submenu(GTK_MENU_ITEM(item), submenu);
  append_item(menu, item);
}

/* The directory is listed each time, as files may have been added to it. */
static void on_menu_shown(GtkWidget *menu, PresetMenu *self)
{
  g_list_free_full(gtk_container_get_children(GTK_CONTAINER(menu)),
                   (GDestroyNotify)gtk_widget_destroy);
  g_clear_pointer(&self->presets, g_ptr_array_unref);
  self->presets = nfh_presets_list(gimp_directory());

  /* Occlusion has no convention, and Export Material has its own choice of engine. */
  GObject *config = self->dialog->config;
  if (nfh_find_property(config, "convention") && !nfh_find_property(config, "engine"))
    append_presets(self, menu, GROUP_ENGINE, _("Engine"), on_apply);
  append_presets(self, menu, GROUP_MATERIAL, _("Material"), on_apply);
  append_presets(self, menu, GROUP_USER, _("Saved"), on_apply);

  GtkWidget *item = gtk_menu_item_new_with_mnemonic(_("_Save As..."));
  g_signal_connect(item, "activate", G_CALLBACK(on_save), self);
  append_item(menu, item);
  append_submenu(self, menu, _("_Rename"), on_rename);
  append_submenu(self, menu, _("_Delete"), on_delete);
  gtk_widget_set_size_request(menu, gtk_widget_get_allocated_width(self->button), -1);
}

static void free_menu(PresetMenu *self)
{
  g_signal_handlers_disconnect_by_data(self->dialog->config, self);
  g_clear_pointer(&self->presets, g_ptr_array_unref);
  g_free(self->active_name);
  g_free(self);
}

void nfh_presets_attach(NfhDialog *dialog)
{
  PresetMenu *self = g_new(PresetMenu, 1);
  *self = (PresetMenu){.dialog = dialog, .button = nfh_dialog_get_widget(dialog, "presets")};
  GtkWidget *menu = gtk_menu_new();
  gtk_menu_button_set_popup(GTK_MENU_BUTTON(self->button), menu);
  g_signal_connect(menu, "show", G_CALLBACK(on_menu_shown), self);
  g_signal_connect_swapped(dialog->config, "notify", G_CALLBACK(update_label), self);
  g_signal_connect_swapped(dialog->window, "destroy", G_CALLBACK(free_menu), self);
  update_label(self);
}
