#include "form/controls.h"

#include "form/layer-combo.h"
#include "presets/parse.h"
#include "procedures/arguments.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

constexpr int MIN_COMBO_WIDTH_CHARS = 8;

void nfh_controls_install_style()
{
  /* GIMP's themes draw a disabled slider or combo box almost like an enabled one. Narrow tabs leave
   * room for their marks. */
  g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
  gtk_css_provider_load_from_data(provider,
                                  ".nfh-control:disabled, button.flat:disabled { opacity: 0.45; }"
                                  "tab { margin: 0; padding-left: 2px; padding-right: 2px; }",
                                  -1, nullptr);
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(provider),
                                            GTK_STYLE_PROVIDER_PRIORITY_USER);
}

static GtkWidget *create_slider(GObject *config, GParamSpec *property, const char *label)
{
  const NfhSetting *setting = nfh_find_setting(property->name);
  const double span = setting ? setting->soft_max - setting->soft_min : 1;
  const double step = G_IS_PARAM_SPEC_INT(property) || span > 50 ? 1 : span > 10 ? 0.1 : 0.05;
  GtkWidget *slider = gimp_prop_spin_scale_new(config, property->name, step, 10 * step, 2);
  gimp_spin_scale_set_label(GIMP_SPIN_SCALE(slider), label);
  g_autofree char *name = gimp_strip_uline(label);
  atk_object_set_name(gtk_widget_get_accessible(slider), name);
  gtk_entry_set_width_chars(GTK_ENTRY(slider), 6);
  gtk_widget_set_valign(slider, GTK_ALIGN_CENTER);
  if (setting)
    gimp_spin_scale_set_scale_limits(GIMP_SPIN_SCALE(slider), setting->soft_min, setting->soft_max);
  /* Small values get more of a long slider. */
  if (setting && setting->soft_min >= 0 && span > 16 && span < 360)
    gimp_spin_scale_set_gamma(GIMP_SPIN_SCALE(slider), 1.5);
  return slider;
}

/* Keeps a combo box with long or changing texts from resizing the layout. */
static GtkWidget *ellipsize_combo(GtkWidget *combo)
{
  g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(combo));
  g_object_set(g_list_last(cells)->data, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars",
               MIN_COMBO_WIDTH_CHARS, nullptr);
  gtk_combo_box_set_popup_fixed_width(GTK_COMBO_BOX(combo), FALSE);
  return combo;
}

static gboolean format_choice(GBinding *binding, const GValue *name, GValue *index, gpointer config)
{
  g_value_set_int(index, nfh_arguments_get_choice(config, g_binding_get_source_property(binding)));
  return TRUE;
}

static gboolean parse_choice(GBinding *binding, const GValue *index, GValue *name, gpointer config)
{
  const NfhChoiceArgument *argument =
      nfh_arguments_find_choice(config, g_binding_get_source_property(binding));
  g_value_set_static_string(name, argument->choices[MAX(g_value_get_int(index), 0)].name);
  return g_value_get_int(index) >= 0;
}

static GtkWidget *create_choice_combo(GObject *config, const char *name, const NfhChoice *choices)
{
  GtkWidget *combo = gtk_combo_box_text_new();
  for (const NfhChoice *choice = choices; choice->name; choice++)
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(combo), _(choice->label));
  g_object_bind_property_full(config, name, combo, "active",
                              G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE, format_choice,
                              parse_choice, config, nullptr);
  return ellipsize_combo(combo);
}

static gboolean format_file(GBinding *binding, const GValue *file, GValue *text, gpointer data)
{
  GFile *value = g_value_get_object(file);
  g_value_take_string(text, value ? g_file_get_parse_name(value) : g_strdup(""));
  return TRUE;
}

/* A relative path starts at the home directory, as the working directory is arbitrary. */
static gboolean parse_file(GBinding *binding, const GValue *text, GValue *file, gpointer data)
{
  const char *name = g_value_get_string(text);
  const bool is_relative = !g_path_is_absolute(name) && *name != '~' && !g_uri_peek_scheme(name);
  g_autofree char *absolute = g_strconcat(is_relative ? "~/" : "", name, nullptr);
  g_value_take_object(file, *name ? g_file_parse_name(absolute) : nullptr);
  return TRUE;
}

static void on_browse(GtkEntry *entry, GtkEntryIconPosition icon, GdkEvent *event,
                      GParamSpec *property)
{
  g_autofree char *title = gimp_strip_uline(g_param_spec_get_nick(property));
  g_autoptr(GtkFileChooserNative) dialog =
      gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(entry))),
                                  GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, nullptr, nullptr);
  /* An output directory need not exist yet, so start at its nearest ancestor that does. */
  g_autoptr(GFile) directory = g_file_parse_name(gtk_entry_get_text(entry));
  while (directory && g_file_query_file_type(directory, G_FILE_QUERY_INFO_NONE, nullptr) !=
                          G_FILE_TYPE_DIRECTORY) {
    g_autoptr(GFile) child = directory;
    directory = g_file_get_parent(child);
  }
  if (directory)
    gtk_file_chooser_set_current_folder_file(GTK_FILE_CHOOSER(dialog), directory, nullptr);

  if (gtk_native_dialog_run(GTK_NATIVE_DIALOG(dialog)) != GTK_RESPONSE_ACCEPT)
    return;
  g_autoptr(GFile) chosen = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog));
  g_autofree char *name = chosen ? g_file_get_parse_name(chosen) : g_strdup("");
  gtk_entry_set_text(entry, name);
  gtk_editable_set_position(GTK_EDITABLE(entry), -1);
}

/* Unlike a GtkFileChooserButton, it can hold a single file or a directory that does not exist. */
static GtkWidget *create_directory_entry(GObject *config, GParamSpec *property)
{
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "secondary-icon-name", "document-open",
                                  "secondary-icon-tooltip-text", _("Choose a directory"), nullptr);
  g_object_bind_property_full(config, property->name, entry, "text",
                              G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE, format_file,
                              parse_file, nullptr, nullptr);
  gtk_editable_set_position(GTK_EDITABLE(entry), -1);
  g_signal_connect(entry, "icon-release", G_CALLBACK(on_browse), property);
  return entry;
}

/* For the types whose control does not draw its own label. */
static GtkWidget *create_unlabeled_control(GObject *config, GParamSpec *property)
{
  if (g_type_is_a(property->value_type, GIMP_TYPE_DRAWABLE))
    return ellipsize_combo(nfh_layer_combo_new(config, property->name));
  if (property->value_type == G_TYPE_FILE)
    return create_directory_entry(config, property);
  if (GIMP_IS_PARAM_SPEC_CHOICE(property))
    return gimp_prop_choice_combo_box_new(config, property->name);
  const NfhChoiceArgument *argument =
      nfh_arguments_find_choice(GIMP_PROCEDURE_CONFIG(config), property->name);
  return argument ? create_choice_combo(config, property->name, argument->choices)
                  : gimp_prop_entry_new(config, property->name, -1);
}

static gboolean parse_id(GBinding *binding, const GValue *id, GValue *number, gpointer data)
{
  const char *text = g_value_get_string(id);
  if (text)
    g_value_set_int(number, (int)g_ascii_strtoll(text, nullptr, 10));
  return text != nullptr;
}

/* Creates the label if `label` is nullptr, and returns it. */
static GtkWidget *add_label(GtkBox *box, GtkWidget *label, GtkWidget *control, GObject *config,
                            GParamSpec *property)
{
  if (!label) {
    label = gtk_label_new(nullptr);
    gtk_container_add_with_properties(GTK_CONTAINER(box), label, "position", 0, nullptr);
    gtk_widget_show(label);
  }
  /* A hidden label still names its control to a screen reader. */
  if (!*gtk_label_get_text(GTK_LABEL(label)))
    gtk_label_set_text(GTK_LABEL(label), g_param_spec_get_nick(property));
  g_object_set(label, "use-underline", TRUE, "xalign", 0.0, "mnemonic-widget", control, nullptr);
  gtk_box_set_spacing(box, 8);
  const NfhChoiceArgument *choice =
      nfh_arguments_find_choice(GIMP_PROCEDURE_CONFIG(config), property->name);
  const char *help = choice ? choice->help : g_param_spec_get_blurb(property);
  gtk_widget_set_tooltip_text(GTK_WIDGET(box), help);
  atk_object_set_description(gtk_widget_get_accessible(control), help);
  return label;
}

GtkWidget *nfh_control_fill_box(GtkBox *box, GObject *config, GParamSpec *property)
{
  gtk_style_context_add_class(gtk_widget_get_style_context(GTK_WIDGET(box)), "nfh-control");
  g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(box));
  GtkWidget *child = children ? children->data : nullptr;
  if (GTK_IS_COMBO_BOX(child)) {
    g_object_bind_property_full(config, property->name, child, "active-id",
                                G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE, nullptr, parse_id,
                                nullptr, nullptr);
    gtk_box_set_child_packing(box, child, TRUE, TRUE, 0, GTK_PACK_START);
    return add_label(box, nullptr, child, config, property);
  }

  const char *text =
      child ? gtk_label_get_label(GTK_LABEL(child)) : g_param_spec_get_nick(property);
  const bool is_number = G_IS_PARAM_SPEC_DOUBLE(property) || G_IS_PARAM_SPEC_INT(property);
  const bool is_boolean = G_IS_PARAM_SPEC_BOOLEAN(property);
  GtkWidget *control = is_number    ? create_slider(config, property, text)
                       : is_boolean ? gimp_prop_check_button_new(config, property->name, text)
                                    : create_unlabeled_control(config, property);
  gtk_box_pack_start(box, control, TRUE, TRUE, 0);
  gtk_widget_show(control);
  if (!is_number && !is_boolean)
    return add_label(box, child, control, config, property);
  if (child)
    gtk_widget_destroy(child);
  return nullptr;
}

gpointer nfh_box_get_control(GtkWidget *box)
{
  g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(box));
  return g_list_last(children)->data;
}

void nfh_combo_relabel_first_item(GtkComboBox *combo, const char *label)
{
  GtkTreeModel *model = gtk_combo_box_get_model(combo);
  GtkTreeIter first;
  g_autofree char *old_label = nullptr;
  gtk_tree_model_get_iter_first(model, &first);
  gtk_tree_model_get(model, &first, 0, &old_label, -1);
  if (!g_str_equal(old_label, label))
    gtk_list_store_set(GTK_LIST_STORE(model), &first, 0, label, -1);
}
