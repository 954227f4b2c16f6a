#include "form/layer-combo.h"

#include "gegl/adapter.h"

#include <glib/gi18n-lib.h>

#define STATE_KEY "nfh-layer-combo"

constexpr int THUMBNAIL_SIZE = 22;
constexpr gint64 MAX_THUMBNAIL_SOURCE_PIXELS = (gint64)8192 * 8192;

enum {
  COLUMN_ID,
  COLUMN_LABEL,
  COLUMN_THUMBNAIL,
  COLUMN_IS_LOADED,
  COLUMN_COUNT
};

typedef struct {
  GObject *config;
  const char *property;
  GtkComboBox *combo;
  GtkListStore *store;
  bool is_listing;
  guint load_source_id;
} LayerCombo;

GdkPixbuf *nfh_load_thumbnail(GimpDrawable *drawable, int size)
{
  if (!drawable || !gimp_item_is_valid(GIMP_ITEM(drawable)))
    return nullptr;
  const gint64 width = gimp_drawable_get_width(drawable);
  const gint64 height = gimp_drawable_get_height(drawable);
  const gint64 edge_length = MAX(MAX(width, height), 1);
  if (width * height > MAX_THUMBNAIL_SOURCE_PIXELS)
    return nullptr;

  /* gimp_drawable_get_thumbnail() assumes 8 bits, as GIMP 3.2 sends, but 3.0 sends the drawable's
   * own format. */
  int thumbnail_width, thumbnail_height, pixel_size;
  g_autoptr(GBytes) bytes = gimp_drawable_get_thumbnail_data(
      drawable, (int)MAX(width * size / edge_length, 1), (int)MAX(height * size / edge_length, 1),
      &thumbnail_width, &thumbnail_height, &pixel_size);
  const Babl *format = gimp_drawable_get_format(drawable);
  if (!bytes || !format)
    return nullptr;
  if (gimp_drawable_is_indexed(drawable) || pixel_size != babl_format_get_bytes_per_pixel(format)) {
    if (pixel_size < 1 || pixel_size > 4)
      return nullptr;
    format = nfh_get_babl_format((NfhPixelFormat){NFH_SAMPLE_U8, pixel_size},
                                 NFH_ENCODING_NON_LINEAR, nullptr);
  }

  GdkPixbuf *pixbuf =
      gdk_pixbuf_new(GDK_COLORSPACE_RGB, TRUE, 8, thumbnail_width, thumbnail_height);
  babl_process(babl_fish(format, "R'G'B'A u8"), g_bytes_get_data(bytes, nullptr),
               gdk_pixbuf_get_pixels(pixbuf), (long)thumbnail_width * thumbnail_height);
  return pixbuf;
}

/* Loads one thumbnail per call: of any row while the list is open, and else of the active row. */
static gboolean load_next_thumbnail(gpointer data)
{
  LayerCombo *self = data;
  gboolean is_open;
  g_object_get(self->combo, "popup-shown", &is_open, nullptr);
  GtkTreeModel *model = GTK_TREE_MODEL(self->store);
  GtkTreeIter row;
  for (int index = 1; gtk_tree_model_iter_nth_child(model, &row, nullptr, index); index++) {
    int id;
    gboolean is_loaded;
    gtk_tree_model_get(model, &row, COLUMN_ID, &id, COLUMN_IS_LOADED, &is_loaded, -1);
    if (is_loaded || !(is_open || index == gtk_combo_box_get_active(self->combo)))
      continue;
    g_autoptr(GdkPixbuf) thumbnail =
        nfh_load_thumbnail(gimp_drawable_get_by_id(id), THUMBNAIL_SIZE);
    gtk_list_store_set(self->store, &row, COLUMN_THUMBNAIL, thumbnail, COLUMN_IS_LOADED, TRUE, -1);
    return G_SOURCE_CONTINUE;
  }
  self->load_source_id = 0;
  return G_SOURCE_REMOVE;
}

static void schedule_thumbnails(LayerCombo *self)
{
  if (!self->load_source_id)
    self->load_source_id = g_idle_add_full(G_PRIORITY_LOW, load_next_thumbnail, self, nullptr);
}

static void cancel_thumbnails(LayerCombo *self)
{
  g_clear_handle_id(&self->load_source_id, g_source_remove);
}

static void append_row(LayerCombo *self, int id, const char *label)
{
  gtk_list_store_insert_with_values(self->store, nullptr, -1, COLUMN_ID, id, COLUMN_LABEL, label,
                                    -1);
}

static void append_layers(LayerCombo *self, const char *image_name, GimpItem **layers)
{
  for (GimpItem **layer = layers; layer && *layer; layer++) {
    g_autofree char *name = gimp_item_get_name(*layer);
    g_autofree char *label = g_strdup_printf("%s — %s", name, image_name);
    const bool is_only_layer = !layers[1] && !gimp_item_get_parent(*layer);
    append_row(self, gimp_item_get_id(*layer), is_only_layer ? image_name : label);
    if (gimp_item_is_group(*layer)) {
      g_autofree GimpItem **children = gimp_item_get_children(*layer);
      append_layers(self, image_name, children);
    }
  }
}

/* Returns the id of the config's layer, or -1. */
static int get_config_id(const LayerCombo *self)
{
  g_autoptr(GimpItem) item = nullptr;
  g_object_get(self->config, self->property, &item, nullptr);
  return item ? gimp_item_get_id(item) : -1;
}

/* Activates the row of the config's layer, and returns whether there is one. */
static bool select_config_layer(GObject *combo)
{
  LayerCombo *self = g_object_get_data(combo, STATE_KEY);
  GtkTreeModel *model = GTK_TREE_MODEL(self->store);
  GtkTreeIter row;
  for (int index = 0; gtk_tree_model_iter_nth_child(model, &row, nullptr, index); index++) {
    int id;
    gtk_tree_model_get(model, &row, COLUMN_ID, &id, -1);
    if (id == get_config_id(self)) {
      gtk_combo_box_set_active(self->combo, index);
      return true;
    }
  }
  return false;
}

static void list_layers(LayerCombo *self)
{
  self->is_listing = true;
  gtk_list_store_clear(self->store);
  append_row(self, -1, _("None"));
  GimpItem *current = gimp_item_get_by_id(get_config_id(self));
  GimpImage *current_image = current ? gimp_item_get_image(current) : nullptr;
  g_autofree GimpImage **images = gimp_get_images();
  for (GimpImage **image = images; image && *image; image++) {
    g_autofree char *name = gimp_image_get_name(*image);
    g_autofree GimpLayer **layers = gimp_image_get_layers(*image);
    /* Plug-ins work in hidden images, which have no undo history. */
    if (*image == current_image || gimp_image_undo_is_enabled(*image))
      append_layers(self, name, (GimpItem **)layers);
  }
  self->is_listing = false;
  if (!select_config_layer(G_OBJECT(self->combo)))
    gtk_combo_box_set_active(self->combo, 0);
}

static void on_row_changed(LayerCombo *self)
{
  GtkTreeIter row;
  if (self->is_listing || !gtk_combo_box_get_active_iter(self->combo, &row))
    return;
  int id;
  gtk_tree_model_get(GTK_TREE_MODEL(self->store), &row, COLUMN_ID, &id, -1);
  if (id != get_config_id(self))
    g_object_set(self->config, self->property, gimp_item_get_by_id(id), nullptr);
  schedule_thumbnails(self);
}

/* The user may have opened or closed images while the dialog was inactive. */
static void on_window_activated(GtkWindow *window, GParamSpec *property, GObject *combo)
{
  if (gtk_window_is_active(window))
    list_layers(g_object_get_data(combo, STATE_KEY));
}

static void on_realize(GtkWidget *combo)
{
  g_signal_connect_object(gtk_widget_get_toplevel(combo), "notify::is-active",
                          G_CALLBACK(on_window_activated), combo, 0);
}

GtkWidget *nfh_layer_combo_new(GObject *config, const char *property)
{
  g_autoptr(GtkListStore) store =
      gtk_list_store_new(COLUMN_COUNT, G_TYPE_INT, G_TYPE_STRING, GDK_TYPE_PIXBUF, G_TYPE_BOOLEAN);
  GtkWidget *combo = gtk_combo_box_new_with_model(GTK_TREE_MODEL(store));
  GtkCellRenderer *thumbnail = g_object_new(GTK_TYPE_CELL_RENDERER_PIXBUF, "width",
                                            THUMBNAIL_SIZE + 4, "height", THUMBNAIL_SIZE, nullptr);
  GtkCellRenderer *label = gtk_cell_renderer_text_new();
  gtk_cell_layout_pack_start(GTK_CELL_LAYOUT(combo), thumbnail, FALSE);
  gtk_cell_layout_pack_start(GTK_CELL_LAYOUT(combo), label, TRUE);
  gtk_cell_layout_add_attribute(GTK_CELL_LAYOUT(combo), thumbnail, "pixbuf", COLUMN_THUMBNAIL);
  gtk_cell_layout_add_attribute(GTK_CELL_LAYOUT(combo), label, "text", COLUMN_LABEL);

  LayerCombo *self = g_new(LayerCombo, 1);
  *self = (LayerCombo){
      .config = config, .property = property, .combo = GTK_COMBO_BOX(combo), .store = store};
  g_object_set_data_full(G_OBJECT(combo), STATE_KEY, self, g_free);
  g_autofree char *signal = g_strconcat("notify::", property, nullptr);
  g_signal_connect_object(config, signal, G_CALLBACK(select_config_layer), combo,
                          G_CONNECT_SWAPPED);
  g_signal_connect_swapped(combo, "changed", G_CALLBACK(on_row_changed), self);
  g_signal_connect_swapped(combo, "notify::popup-shown", G_CALLBACK(schedule_thumbnails), self);
  g_signal_connect_data(combo, "destroy", G_CALLBACK(cancel_thumbnails), self, nullptr,
                        G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect(combo, "realize", G_CALLBACK(on_realize), nullptr);
  list_layers(self);
  return combo;
}
