/* The window of View Normal Map, which follows an image while the user edits it. */
#include "common/dialog.h"

#include "common/editable-filter.h"
#include "common/scratch.h"
#include "form/controls.h"
#include "height/analysis/strength.h"
#include "normals/detect.h"
#include "procedures/arguments.h"
#include "tools/registry.h"
#include "viewer/image-monitor.h"
#include "viewer/preview-widget.h"

#include <glib/gi18n-lib.h>

constexpr int POLL_INTERVAL_MILLISECONDS = 160;
/* After this many polls without a change, everything is read again. That picks up what was too
 * faint for the monitor. */
constexpr int UNCHANGED_POLL_COUNT = 4;

typedef enum : uint8_t {
  CONTENT_NONE,
  CONTENT_FILTER,     /* the heights beneath our filter, with its settings */
  CONTENT_NORMAL_MAP, /* the projection */
  CONTENT_HEIGHT,     /* the projection, with default settings */
} Content;

typedef struct {
  NfhPreviewWidget preview;
  NfhForm *form;
  NfhImageMonitor monitor;
  Content content;
  GimpLayer *selected_layer, *height_layer;
  int polls_until_reload; /* 0 if no reload is scheduled */
  gboolean has_estimate;
  gboolean awaits_frame; /* of the latest snapshot */
  gint64 reload_time, next_poll_time;
} Viewer;

static GimpLayer *get_selected_layer(GimpImage *image)
{
  g_autofree GimpLayer **layers = gimp_image_get_selected_layers(image);
  return layers ? layers[0] : nullptr;
}

/* Unlike nfh_filter_find_owner(), this accepts a hidden filter, and may return nullptr. */
static GimpDrawable *find_filter_owner(GimpLayer *layer)
{
  GimpItem *item = GIMP_ITEM(layer);
  while (item && !nfh_filter_find(GIMP_DRAWABLE(item)))
    item = gimp_item_get_parent(item);
  return GIMP_DRAWABLE(item);
}

/* libgimp reads the settings of a filter only once, so this reads those of a new copy. */
static void read_filter_settings(GimpDrawable *owner, NfhSettings *settings)
{
  GimpLayer *copy = nfh_scratch_copy(owner, nullptr);
  if (copy) {
    nfh_filter_read_settings(GIMP_DRAWABLE(copy), settings);
    nfh_scratch_delete(copy);
  }
}

/* Tells a change of the filter's settings from a brush stroke. */
static gboolean covers_half_of_image(NfhRect rect, const NfhImage *image)
{
  return !image || 2.0 * rect.width * rect.height >= (double)image->width * image->height;
}

static Content classify_projection(const NfhImage *projection)
{
  NfhNormalMap map = {.image = projection, .isa = nfh_isa_detect()};
  return projection && nfh_detect_encoding(&map, NFH_SOURCE_PACKING_AUTO) == NFH_OK
             ? CONTENT_NORMAL_MAP
             : CONTENT_HEIGHT;
}

/* It is estimated only once, so that the relief does not change its scale during painting. */
static void estimate_strength(Viewer *viewer, const NfhImage *heights)
{
  const NfhSettings settings = nfh_settings_make_default();
  NfhStrengthEstimate estimate;
  viewer->has_estimate = nfh_estimate_strength(heights, &settings, 0, nullptr, &estimate) == NFH_OK;
  /* A blank canvas gets a strength at which soft strokes are visible. */
  if (viewer->has_estimate)
    g_object_set(viewer->preview.config, "strength",
                 estimate.strength == settings.strength
                     ? fmax(settings.strength, heights->width / 32.0)
                     : estimate.strength,
                 nullptr);
}

static void update_preview(Viewer *viewer)
{
  NfhPreviewWidget *preview = &viewer->preview;
  if (viewer->content != CONTENT_FILTER) {
    preview->settings = nfh_settings_make_default();
    g_object_get(preview->config, "strength", &preview->settings.strength, nullptr);
    preview->settings.source_convention = gimp_procedure_config_get_choice_id(
        GIMP_PROCEDURE_CONFIG(preview->config), "source-convention");
  }
  preview->tool =
      viewer->content == CONTENT_NORMAL_MAP ? &nfh_tool_adjust : &nfh_tool_normal_from_height;
  nfh_preview_widget_update(preview);
}

static void show_content(Viewer *viewer, GimpDrawable *filter_owner)
{
  g_autofree char *name = filter_owner ? gimp_item_get_name(GIMP_ITEM(filter_owner)) : nullptr;
  /* Translators: %s is the name of a layer. */
  g_autofree char *caption = name ? g_strdup_printf(_("“%s” through its filter"), name) : nullptr;
  GtkLabel *label = nfh_form_get_object(viewer->form, "caption");
  const char *text = caption                             ? caption
                     : viewer->content == CONTENT_HEIGHT ? _("The image as a height")
                                                         : _("The image's normal map");
  if (!g_str_equal(text, gtk_label_get_text(label)))
    gtk_label_set_text(label, text);
  gtk_stack_set_visible_child_name(nfh_form_get_object(viewer->form, "controls"),
                                   viewer->content == CONTENT_HEIGHT       ? "height"
                                   : viewer->content == CONTENT_NORMAL_MAP ? "normal-map"
                                                                           : "none");
}

/* `dirty_rect` is in image coordinates, or nullptr to read everything. */
static void reload_inputs(Viewer *viewer, const NfhRect *dirty_rect)
{
  NfhInputs *inputs = &viewer->preview.inputs;
  viewer->reload_time = g_get_monotonic_time();
  /* While the user paints the color, the heights stay those of the layer that was selected before.
   */
  const gboolean is_color_selected =
      viewer->selected_layer &&
      GIMP_DRAWABLE(viewer->selected_layer) ==
          nfh_arguments_get_drawable(viewer->preview.config, "preview-colour");
  if (!is_color_selected || !gimp_item_is_valid(GIMP_ITEM(viewer->height_layer)))
    viewer->height_layer = viewer->selected_layer;
  GimpDrawable *owner = find_filter_owner(viewer->height_layer);
  int x = 0, y = 0;
  if (owner)
    gimp_drawable_get_offsets(owner, &x, &y);
  if (owner && (!dirty_rect || owner != inputs->snapshots[NFH_INPUT_SOURCE].object ||
                covers_half_of_image(*dirty_rect, nfh_inputs_get_source(inputs))))
    read_filter_settings(owner, &viewer->preview.settings);
  const NfhRect rect = dirty_rect ? nfh_rect_translate(*dirty_rect, -x, -y) : NFH_WHOLE_IMAGE;
  nfh_inputs_update(inputs, NFH_INPUT_SOURCE, owner ? (gpointer)owner : viewer->monitor.image,
                    NFH_READ_HEIGHTS, &rect);
  nfh_inputs_update_color(inputs, viewer->preview.config, !dirty_rect || is_color_selected);

  const NfhImage *source = nfh_inputs_get_source(inputs);
  if (owner)
    viewer->content = CONTENT_FILTER;
  else if (!dirty_rect || viewer->content <= CONTENT_FILTER)
    viewer->content = classify_projection(source);
  if (viewer->content == CONTENT_HEIGHT && source && !viewer->has_estimate)
    estimate_strength(viewer, source);
  viewer->awaits_frame = source != nullptr;
  show_content(viewer, owner);
  update_preview(viewer);
}

static gboolean poll_image(gpointer data)
{
  Viewer *viewer = data;
  if (!gimp_image_is_valid(viewer->monitor.image)) {
    gtk_dialog_response(GTK_DIALOG(viewer->preview.window), GTK_RESPONSE_CLOSE);
    return G_SOURCE_CONTINUE;
  }
  /* A new snapshot cancels the frame in progress, so continuous painting would show none. */
  if (viewer->awaits_frame || g_get_monotonic_time() < viewer->next_poll_time)
    return G_SOURCE_CONTINUE;

  const NfhRect dirty_rect = nfh_image_monitor_poll(&viewer->monitor);
  GimpLayer *selected_layer = get_selected_layer(viewer->monitor.image);
  const gboolean selection_changed = selected_layer != viewer->selected_layer;
  viewer->selected_layer = selected_layer;
  const gboolean has_changed = !nfh_rect_is_empty(dirty_rect);
  if (selection_changed || (!has_changed && viewer->polls_until_reload == 1) ||
      viewer->content == CONTENT_NONE)
    reload_inputs(viewer, nullptr);
  else if (has_changed)
    reload_inputs(viewer, &dirty_rect);
  viewer->polls_until_reload = has_changed && !selection_changed
                                   ? UNCHANGED_POLL_COUNT
                                   : MAX(viewer->polls_until_reload - 1, 0);
  return G_SOURCE_CONTINUE;
}

/* A pause as long as the update leaves GIMP at least half of the time, however large the image. */
static void on_result(const NfhRenderResult *result, gpointer data)
{
  Viewer *viewer = data;
  if (viewer->awaits_frame)
    viewer->next_poll_time = 2 * g_get_monotonic_time() - viewer->reload_time;
  viewer->awaits_frame = FALSE;
}

static void on_config_changed(GObject *config, GParamSpec *property, Viewer *viewer)
{
  if (g_str_equal(property->name, "preview-colour"))
    nfh_inputs_update_color(&viewer->preview.inputs, config, FALSE);
  update_preview(viewer);
}

/* Edits to a hidden layer, or to a color layer in another image, do not change the projection. */
static void on_active_changed(GtkWindow *window, GParamSpec *property, Viewer *viewer)
{
  if (gtk_window_is_active(window) && viewer->content != CONTENT_NONE)
    viewer->polls_until_reload = 1;
}

/* Until the user moves it, the window is at the right edge of the screen, beside the canvas. */
static void restore_geometry(GtkWindow *window, GObject *config)
{
  int x, y, width, height;
  g_object_get(config, "window-x", &x, "window-y", &y, "window-width", &width, "window-height",
               &height, nullptr);
  GdkRectangle area;
  gdk_monitor_get_workarea(
      x == G_MININT ? gimp_get_monitor_at_pointer()
                    : gdk_display_get_monitor_at_point(gdk_display_get_default(), x + width / 2, y),
      &area);
  width = MIN(width, area.width);
  height = MIN(height, area.height);
  const int max_x = area.x + area.width - width, max_y = area.y + area.height - height;
  gtk_window_set_default_size(window, width, height);
  gtk_window_move(window, x == G_MININT ? max_x : CLAMP(x, area.x, max_x),
                  CLAMP(x == G_MININT ? area.y + 64 : y, area.y, max_y));
}

static void store_geometry(GtkWindow *window, GObject *config)
{
  int x, y, width, height;
  gtk_window_get_position(window, &x, &y);
  gtk_window_get_size(window, &width, &height);
  g_object_set(config, "window-x", x, "window-y", y, "window-width", width, "window-height", height,
               nullptr);
}

static void hide_widget(GtkWidget *widget, gpointer data)
{
  gtk_widget_hide(widget);
}

void nfh_viewer_window_run(const NfhCommand *command, GimpProcedureConfig *procedure_config,
                           GimpImage *image)
{
  gimp_ui_init(GETTEXT_PACKAGE);
  nfh_controls_install_style();
  GObject *config = G_OBJECT(procedure_config);
  GtkWindow *window = GTK_WINDOW(
      gimp_dialog_new(_(command->title), command->name, nullptr, 0, nullptr, nullptr, nullptr));
  gimp_window_set_transient(window);
  gtk_window_set_position(window, GTK_WIN_POS_NONE);
  restore_geometry(window, config);

  Viewer viewer = {.preview = {.window = window,
                               .config = config,
                               .is_compact = TRUE,
                               .on_result = on_result,
                               .data = &viewer,
                               .tool = &nfh_tool_normal_from_height},
                   .form = nfh_form_new("viewer", config),
                   .monitor.image = image};
  nfh_preview_widget_init(&viewer.preview);
  GtkWidget *root = nfh_form_get_object(viewer.form, "root");
  gtk_box_pack_start(GTK_BOX(root), nfh_form_get_object(viewer.preview.form, "root"), TRUE, TRUE,
                     0);
  GtkContainer *content_area = GTK_CONTAINER(gtk_dialog_get_content_area(GTK_DIALOG(window)));
  gtk_container_foreach(content_area, hide_widget, nullptr); /* the empty row of buttons */
  gtk_box_pack_start(GTK_BOX(content_area), root, TRUE, TRUE, 0);
  gtk_widget_grab_focus(viewer.preview.canvas.area);
  show_content(&viewer, nullptr);

  g_signal_connect(config, "notify", G_CALLBACK(on_config_changed), &viewer);
  g_signal_connect(window, "notify::is-active", G_CALLBACK(on_active_changed), &viewer);
  const guint poll_source_id = g_timeout_add(POLL_INTERVAL_MILLISECONDS, poll_image, &viewer);
  gimp_dialog_run(GIMP_DIALOG(window));

  g_source_remove(poll_source_id);
  g_signal_handlers_disconnect_by_data(config, &viewer);
  g_signal_handlers_disconnect_by_data(window, &viewer);
  store_geometry(window, config);
  gtk_widget_hide(GTK_WIDGET(window));
  nfh_preview_widget_clear(&viewer.preview);
  nfh_image_monitor_clear(&viewer.monitor);
  gtk_widget_destroy(GTK_WIDGET(window));
  nfh_form_free(viewer.form);
}
