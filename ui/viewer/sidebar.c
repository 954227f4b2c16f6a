#include "viewer/sidebar.h"

#include "form/layer-combo.h"
#include "gegl/config.h"
#include "tools/registry.h"

#include <glib/gi18n-lib.h>

constexpr int THUMBNAIL_SIZE = 88;

struct NfhSidebar {
  NfhPreviewWidget *preview;
  NfhForm *form;
  NfhMarking *marking;
  int shot_count;
};

static gpointer get_widget(const NfhSidebar *self, const char *id)
{
  return nfh_form_get_object(self->form, id);
}

/* Marks and polarities edit the height of the main tool. */
static gboolean edits_height(const NfhTool *tool)
{
  return tool->output_type == NFH_OUTPUT_TYPE_NORMAL_MAP &&
         nfh_tool_has_setting(tool, NFH_SETTING_WEIGHT_RED);
}

static gboolean on_draw_shot(GtkWidget *image, cairo_t *cr, NfhSidebar *self)
{
  const int index = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(image), "nfh-shot-index"));
  const double azimuth = nfh_get_light_azimuth(&self->preview->settings, index, self->shot_count);
  const double radius = THUMBNAIL_SIZE / 2.0 - NFH_LIGHT_HANDLE_RADIUS - 2;
  cairo_translate(cr, gtk_widget_get_allocated_width(image) / 2.0,
                  gtk_widget_get_allocated_height(image) / 2.0);
  cairo_rotate(cr, -azimuth * NFH_TAU / 360);

  /* An arrow from the light toward the center. */
  cairo_move_to(cr, radius - NFH_LIGHT_HANDLE_RADIUS - 3, 0);
  cairo_line_to(cr, 0, 0);
  cairo_move_to(cr, 5, -4);
  cairo_line_to(cr, 0, 0);
  cairo_line_to(cr, 5, 4);
  nfh_stroke_outlined(cr, 1.5, (GdkRGBA){1, 1, 1, 1});
  cairo_translate(cr, radius, 0);
  nfh_draw_light_symbol(cr, FALSE);
  return FALSE;
}

static void update_shot_label(GtkWidget *label, gpointer data)
{
  const NfhSidebar *self = data;
  if (!GTK_IS_LABEL(label))
    return;
  const NfhSettings settings = nfh_config_get_settings(self->preview->config);
  const int index = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(label), "nfh-shot-index"));
  const int degrees = (int)lround(nfh_get_light_azimuth(&settings, index, self->shot_count));
  /* Translators: the number of a photo, and the direction of its light in degrees. */
  g_autofree char *text = g_strdup_printf(_("%d: from %d°"), index + 1, degrees % 360);
  gtk_label_set_text(GTK_LABEL(label), text);
}

static void update_shots(NfhSidebar *self)
{
  gtk_container_foreach(get_widget(self, "shot-list"), update_shot_label, self);
  gtk_widget_queue_draw(get_widget(self, "shot-list"));
}

static void add_shots(NfhSidebar *self, GimpDrawable **drawables)
{
  for (; drawables[self->shot_count]; self->shot_count++) {
    GimpDrawable *drawable = drawables[self->shot_count];
    g_autoptr(GdkPixbuf) thumbnail = nfh_load_thumbnail(drawable, THUMBNAIL_SIZE);
    g_autofree char *name = gimp_item_get_name(GIMP_ITEM(drawable));
    GtkWidget *image = g_object_new(GTK_TYPE_IMAGE, "pixbuf", thumbnail, "width-request",
                                    THUMBNAIL_SIZE, "height-request", THUMBNAIL_SIZE, nullptr);
    g_signal_connect_after(image, "draw", G_CALLBACK(on_draw_shot), self);
    GtkWidget *widgets[] = {image, g_object_new(GTK_TYPE_LABEL, "margin-bottom", 6, nullptr)};
    for (gsize i = 0; i < G_N_ELEMENTS(widgets); i++) {
      g_object_set_data(G_OBJECT(widgets[i]), "nfh-shot-index", GINT_TO_POINTER(self->shot_count));
      g_object_set(widgets[i], "tooltip-text", name, "visible", TRUE, nullptr);
      gtk_container_add(get_widget(self, "shot-list"), widgets[i]);
    }
  }
  g_signal_connect_swapped(self->preview->config, "notify", G_CALLBACK(update_shots), self);
  update_shots(self);
}

static void set_up_polarities(NfhSidebar *self)
{
  static const char *const ids[] = {"light-is-high", "dark-is-high"};
  for (int invert = 0; invert <= 1; invert++) {
    nfh_underline_when_checked(get_widget(self, ids[invert]));
    g_object_bind_property(self->preview->config, "invert", get_widget(self, ids[invert]), "active",
                           G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE |
                               (invert ? 0 : G_BINDING_INVERT_BOOLEAN));
  }
}

NfhSidebar *nfh_sidebar_new(NfhPreviewWidget *preview, GimpDrawable **drawables)
{
  NfhSidebar *self = g_new(NfhSidebar, 1);
  *self = (NfhSidebar){.preview = preview, .form = nfh_form_new("viewer-sidebar", preview->config)};
  self->marking = nfh_marking_new(preview, self->form);
  gtk_box_pack_start(nfh_form_get_object(preview->form, "canvas-row"), get_widget(self, "root"),
                     FALSE, FALSE, 0);

  const gboolean has_shots = nfh_tool_has_setting(preview->tool, NFH_SETTING_LIGHT_ORDER);
  if (has_shots)
    add_shots(self, drawables);
  if (edits_height(preview->tool))
    set_up_polarities(self);
  gtk_widget_hide(get_widget(self, "marks"));
  gtk_widget_hide(get_widget(self, "polarities"));
  gtk_widget_set_visible(get_widget(self, "shots"), has_shots);
  gtk_widget_set_visible(get_widget(self, "root"), has_shots || edits_height(preview->tool));
  return self;
}

void nfh_sidebar_free(NfhSidebar *self)
{
  g_signal_handlers_disconnect_by_data(self->preview->config, self);
  nfh_marking_free(self->marking);
  gtk_widget_destroy(get_widget(self, "root"));
  nfh_form_free(self->form);
  g_free(self);
}

void nfh_sidebar_set_source(NfhSidebar *self, gboolean is_height,
                            const NfhColorCovariance *covariance)
{
  if (!edits_height(self->preview->tool))
    return;
  nfh_marking_set_source(self->marking, covariance);
  gtk_widget_set_visible(get_widget(self, "marks"), covariance != nullptr);
  gtk_widget_set_visible(get_widget(self, "polarities"), !covariance);
  gtk_widget_set_visible(get_widget(self, "root"), is_height);
  self->preview->thumbnail_size =
      covariance ? 0 : THUMBNAIL_SIZE * gtk_widget_get_scale_factor(get_widget(self, "root"));
}

void nfh_sidebar_show_thumbnail(NfhSidebar *self, const NfhRenderResult *result)
{
  if (result->status != NFH_OK)
    return;
  cairo_surface_t *frame = nfh_render_result_create_surface(result);
  g_autoptr(GdkPixbuf) pixbuf =
      gdk_pixbuf_get_from_surface(frame, 0, 0, result->scene.width, result->scene.height);
  cairo_surface_destroy(frame);

  cairo_surface_t *copy =
      gdk_cairo_surface_create_from_pixbuf(pixbuf, result->scene.width / THUMBNAIL_SIZE, nullptr);
  gtk_image_set_from_surface(
      get_widget(self, result->report.settings.invert ? "dark-thumbnail" : "light-thumbnail"),
      copy);
  cairo_surface_destroy(copy);
}
