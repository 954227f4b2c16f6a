#include "viewer/panel.h"

#include "gegl/config.h"
#include "normals/detect.h"
#include "procedures/arguments.h"
#include "viewer/sidebar.h"
#include "viewer/status-text.h"

constexpr int POLL_INTERVAL_MILLISECONDS = 400;
/* A larger source is not read again when the dialog regains the focus. */
constexpr int MAX_RELOADED_PIXELS = 4096 * 4096;

struct NfhPanel {
  NfhPreviewWidget preview;
  NfhSidebar *sidebar;
  NfhForm *form;
  GimpDrawable **drawables;
  guint open_source_id, poll_source_id;
  gboolean source_has_color;
  gboolean has_automatic_color; /* the source has been offered as its own color */
};

static void on_result(const NfhRenderResult *result, gpointer data)
{
  NfhPanel *panel = data;
  if (result->scene.quality == NFH_QUALITY_THUMBNAIL) {
    nfh_sidebar_show_thumbnail(panel->sidebar, result);
    return;
  }

  const gboolean succeeded = result->status == NFH_OK;
  /* The preview needs more memory than the job itself, which may still succeed. */
  gtk_dialog_set_response_sensitive(GTK_DIALOG(panel->preview.window), GTK_RESPONSE_OK,
                                    succeeded || result->status == NFH_OUT_OF_MEMORY);
  nfh_form_show_choices(panel->form, succeeded ? &result->report.settings : nullptr);

  GtkLabel *label = nfh_form_get_object(panel->form, "analysis");
  g_autofree char *text =
      succeeded ? nfh_format_analysis(panel->preview.tool, &result->report) : nullptr;
  if (label && g_strcmp0(text, gtk_label_get_text(label)) != 0)
    gtk_label_set_text(label, text);
}

static gboolean reads_heights(const NfhPanel *panel)
{
  return nfh_tool_has_setting(panel->preview.tool, NFH_SETTING_SOURCE);
}

static NfhReadMode get_read_mode(const NfhPanel *panel)
{
  if (nfh_tool_has_setting(panel->preview.tool, NFH_SETTING_LIGHT_ORDER))
    return NFH_READ_SHOT;
  return reads_heights(panel) ? nfh_arguments_get_read_mode(panel->preview.config)
                              : NFH_READ_RENDERED;
}

static void analyze_source_color(NfhPanel *panel)
{
  const NfhImage *source = nfh_inputs_get_source(&panel->preview.inputs);
  NfhColorCovariance covariance = {};
  bool is_normal_map = false;
  const gboolean is_known =
      source && !nfh_format_is_gray(source->format) &&
      nfh_compute_color_covariance(source, &covariance) == NFH_OK &&
      nfh_is_certain_normal_map(source, &panel->preview.settings, nfh_isa_detect(), &is_normal_map);
  panel->source_has_color = is_known && !is_normal_map && nfh_covariance_has_chroma(&covariance);
  nfh_sidebar_set_source(panel->sidebar, source && !is_normal_map,
                         panel->source_has_color ? &covariance : nullptr);
}

/* A color source is its own color, unless its channels encode one number. Only a change of that
 * condition sets the property, so the user's choice stays. */
static void update_automatic_color(NfhPanel *panel)
{
  GObject *config = panel->preview.config;
  const gboolean is_color =
      panel->source_has_color && panel->preview.settings.source < NFH_SOURCE_RGB24;
  if (is_color == panel->has_automatic_color)
    return;
  panel->has_automatic_color = is_color;
  if (nfh_arguments_get_drawable(config, "preview-colour") ==
      (is_color ? nullptr : panel->drawables[0]))
    g_object_set(config, "preview-colour", is_color ? panel->drawables[0] : nullptr, nullptr);
}

/* Returns whether an input changed. */
static gboolean update_inputs(NfhPanel *panel, gboolean reload)
{
  NfhInputs *inputs = &panel->preview.inputs;
  GObject *config = panel->preview.config;
  const NfhRect *dirty_rect = reload ? &NFH_WHOLE_IMAGE : nullptr;
  const NfhReadMode mode = get_read_mode(panel);
  const int max_source_count = mode == NFH_READ_SHOT ? NFH_MAX_SHOT_COUNT : 1;

  gboolean source_changed = FALSE;
  for (int i = 0; i < max_source_count && panel->drawables[i]; i++) {
    if (!gimp_item_is_valid(GIMP_ITEM(panel->drawables[i]))) {
      gtk_dialog_response(GTK_DIALOG(panel->preview.window), GTK_RESPONSE_CANCEL);
      return source_changed;
    }
    source_changed |=
        nfh_inputs_update(inputs, NFH_INPUT_SOURCE + i, panel->drawables[i], mode, dirty_rect);
  }
  if (source_changed && reads_heights(panel))
    analyze_source_color(panel);

  const gboolean detail_changed =
      nfh_inputs_update(inputs, NFH_INPUT_DETAIL, nfh_arguments_get_drawable(config, "detail"),
                        NFH_READ_RENDERED, dirty_rect);
  return nfh_inputs_update_color(inputs, config, reload) || detail_changed || source_changed;
}

static void update_preview(NfhPanel *panel)
{
  panel->preview.settings = nfh_config_get_settings(panel->preview.config);
  update_automatic_color(panel);
  nfh_preview_widget_update(&panel->preview);
}

static gboolean poll_inputs(gpointer data)
{
  if (update_inputs(data, FALSE))
    update_preview(data);
  return G_SOURCE_CONTINUE;
}

static void on_config_changed(GObject *config, GParamSpec *property, NfhPanel *panel)
{
  if (panel->poll_source_id && (g_type_is_a(property->value_type, GIMP_TYPE_DRAWABLE) ||
                                g_str_equal(property->name, "sample-merged")))
    update_inputs(panel, FALSE);
  update_preview(panel);
}

/* The user may have painted on an input while the dialog was inactive. */
static void on_active_changed(GtkWindow *window, GParamSpec *property, NfhPanel *panel)
{
  const NfhImage *source = nfh_inputs_get_source(&panel->preview.inputs);
  if (gtk_window_is_active(window) && source &&
      (gint64)source->width * source->height <= MAX_RELOADED_PIXELS && update_inputs(panel, TRUE))
    update_preview(panel);
}

static gboolean open_inputs(gpointer data)
{
  NfhPanel *panel = data;
  panel->open_source_id = 0;
  panel->poll_source_id = g_timeout_add(POLL_INTERVAL_MILLISECONDS, poll_inputs, panel);
  poll_inputs(panel);
  return G_SOURCE_REMOVE;
}

NfhPanel *nfh_panel_new(GtkDialog *dialog, GtkBox *box, NfhForm *form, const NfhTool *tool,
                        GimpDrawable **drawables)
{
  GObject *config = nfh_form_get_config(form);
  NfhPanel *panel = g_new(NfhPanel, 1);
  *panel = (NfhPanel){.preview = {.window = GTK_WINDOW(dialog),
                                  .config = config,
                                  .on_result = on_result,
                                  .data = panel,
                                  .tool = tool,
                                  .settings = nfh_config_get_settings(config)},
                      .form = form,
                      .drawables = drawables};
  nfh_preview_widget_init(&panel->preview);
  panel->sidebar = nfh_sidebar_new(&panel->preview, drawables);
  gtk_box_pack_start(box, nfh_form_get_object(panel->preview.form, "root"), TRUE, TRUE, 0);
  gtk_widget_grab_focus(panel->preview.canvas.area);

  g_signal_connect(config, "notify", G_CALLBACK(on_config_changed), panel);
  g_signal_connect(dialog, "notify::is-active", G_CALLBACK(on_active_changed), panel);
  /* The window appears before any pixel is read. */
  panel->open_source_id = g_idle_add_full(G_PRIORITY_LOW, open_inputs, panel, nullptr);
  return panel;
}

void nfh_panel_free(NfhPanel *panel)
{
  g_signal_handlers_disconnect_by_data(panel->preview.config, panel);
  g_signal_handlers_disconnect_by_data(panel->preview.window, panel);
  g_clear_handle_id(&panel->open_source_id, g_source_remove);
  g_clear_handle_id(&panel->poll_source_id, g_source_remove);
  nfh_sidebar_free(panel->sidebar);
  nfh_preview_widget_clear(&panel->preview);
  g_free(panel);
}
