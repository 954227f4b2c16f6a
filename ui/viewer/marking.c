#include "viewer/marking.h"

#include "common/preview-options.h"
#include "gegl/config.h"

#include <glib/gi18n-lib.h>

typedef enum : uint8_t {
  MARK_HIGH,
  MARK_LOW,
  MARK_COUNT
} MarkClass;

/* In source pixels. */
typedef struct {
  double x, y;
  gboolean begins_stroke;
} StrokePoint;

struct NfhMarking {
  NfhStrokeTool tool;
  NfhPreviewWidget *preview;
  GtkToggleButton *buttons[MARK_COUNT];
  GtkWidget *clear_button;
  NfhColorCovariance covariance;
  int source_width, source_height;

  MarkClass active_class;
  GArray *points[MARK_COUNT];
  NfhColorMean means[MARK_COUNT];
  gboolean has_fit;
  NfhSettings unmarked_settings; /* from before the first fit */
};

static void update_fit(NfhMarking *self)
{
  const NfhSettings previous = nfh_config_get_settings(self->preview->config);
  NfhSettings settings = previous;
  if (!nfh_fit_channel_weights(&self->covariance, &self->means[MARK_HIGH], &self->means[MARK_LOW],
                               &settings))
    return;
  if (!self->has_fit)
    self->unmarked_settings = previous;
  self->has_fit = TRUE;
  nfh_config_set_settings(self->preview->config, &settings);
}

/* Takes one sample for each source pixel of length, excluding `start`. The line is one pixel wide,
 * so that it fits into thin mortar. */
static void sample_segment(NfhMarking *self, StrokePoint start, StrokePoint end)
{
  const NfhImage *source = nfh_inputs_get_source(&self->preview->inputs);
  const int margin = self->preview->canvas.viewport.tiled;
  const int step_count = (int)CLAMP(ceil(hypot(end.x - start.x, end.y - start.y)), 1, 1024);
  for (int step = 1; source && step <= step_count; step++) {
    const double t = (double)step / step_count;
    const int x = (int)floor(start.x + (end.x - start.x) * t);
    const int y = (int)floor(start.y + (end.y - start.y) * t);
    if (abs(nfh_floor_div(x, source->width)) <= margin &&
        abs(nfh_floor_div(y, source->height)) <= margin)
      nfh_color_mean_add_pixel(&self->means[self->active_class], source,
                               nfh_floor_mod(x, source->width), nfh_floor_mod(y, source->height));
  }
}

static void add_point(NfhStrokeTool *tool, NfhStrokePhase phase, double x, double y)
{
  NfhMarking *self = (NfhMarking *)tool;
  const MarkClass other_class = self->active_class == MARK_HIGH ? MARK_LOW : MARK_HIGH;
  if (phase == NFH_STROKE_END) {
    /* The fit needs both classes, so the first stroke switches to the other one. */
    if (self->points[other_class]->len == 0)
      gtk_toggle_button_set_active(self->buttons[other_class], TRUE);
    else /* Estimating the strength at every point would be too slow. */
      g_object_notify(self->preview->config, "source");
    return;
  }

  GArray *points = self->points[self->active_class];
  const StrokePoint point = {x, y, phase == NFH_STROKE_BEGIN || points->len == 0};
  sample_segment(self,
                 point.begins_stroke ? point : g_array_index(points, StrokePoint, points->len - 1),
                 point);
  g_array_append_val(points, point);
  gtk_widget_set_sensitive(self->clear_button, TRUE);
  gtk_widget_queue_draw(self->preview->canvas.area);
  update_fit(self);
}

static void draw_strokes(NfhStrokeTool *tool, cairo_t *cr, const NfhScene *scene, int scale)
{
  static const GdkRGBA colors[MARK_COUNT] = {{1, 1, 1, 0.9}, {0.15, 0.6, 1, 0.9}};
  const NfhMarking *self = (NfhMarking *)tool;
  for (MarkClass mark_class = 0; mark_class < MARK_COUNT; mark_class++) {
    for (guint i = 0; i < self->points[mark_class]->len; i++) {
      const StrokePoint point = g_array_index(self->points[mark_class], StrokePoint, i);
      const double x = scene->left + point.x * scene->zoom, y = scene->top + point.y * scene->zoom;
      if (point.begins_stroke)
        cairo_move_to(cr, x, y);
      cairo_line_to(cr, x, y);
    }
    nfh_stroke_outlined(cr, 2.5 * scale, colors[mark_class]);
  }
}

/* At most one of the two buttons is active. With none, the canvas has its usual bindings. */
static void on_button_toggled(GtkToggleButton *button, NfhMarking *self)
{
  const MarkClass mark_class = button == self->buttons[MARK_HIGH] ? MARK_HIGH : MARK_LOW;
  NfhCanvas *canvas = &self->preview->canvas;
  if (gtk_toggle_button_get_active(button)) {
    gtk_toggle_button_set_active(self->buttons[mark_class == MARK_HIGH ? MARK_LOW : MARK_HIGH],
                                 FALSE);
    self->active_class = mark_class;
    self->tool.hint = mark_class == MARK_HIGH
                          ? _("Draw over a raised area, such as bricks. Shift-drag to pan")
                          : _("Draw along a sunken area, such as mortar. Shift-drag to pan");
    if (nfh_canvas_get_scene(canvas).view == NFH_VIEW_3D)
      g_object_set(self->preview->config, "preview-view", nfh_view_names[NFH_VIEW_LIT], nullptr);
  }
  canvas->stroke_tool = gtk_toggle_button_get_active(button) ? &self->tool : nullptr;
  canvas->on_pointer_moved(canvas->data);
  gtk_widget_queue_draw(canvas->area);
}

static void discard_strokes(NfhMarking *self)
{
  for (MarkClass mark_class = 0; mark_class < MARK_COUNT; mark_class++) {
    g_array_set_size(self->points[mark_class], 0);
    self->means[mark_class] = (NfhColorMean){};
    gtk_toggle_button_set_active(self->buttons[mark_class], FALSE);
  }
  self->has_fit = FALSE;
  gtk_widget_set_sensitive(self->clear_button, FALSE);
}

static void on_clear_clicked(NfhMarking *self)
{
  NfhSettings settings = nfh_config_get_settings(self->preview->config);
  const NfhSettings *unmarked = &self->unmarked_settings;
  if (self->has_fit) {
    settings.source = unmarked->source;
    settings.invert = unmarked->invert;
    settings.weight_red = unmarked->weight_red;
    settings.weight_green = unmarked->weight_green;
    settings.weight_blue = unmarked->weight_blue;
    settings.weight_offset = unmarked->weight_offset;
  }
  discard_strokes(self);
  nfh_config_set_settings(self->preview->config, &settings);
}

NfhMarking *nfh_marking_new(NfhPreviewWidget *preview, NfhForm *form)
{
  NfhMarking *self = g_new(NfhMarking, 1);
  *self = (NfhMarking){
      .tool = {.add_point = add_point, .draw_overlay = draw_strokes},
      .preview = preview,
      .buttons = {nfh_form_get_object(form, "mark-high"), nfh_form_get_object(form, "mark-low")},
      .clear_button = nfh_form_get_object(form, "clear-marks")};
  for (MarkClass mark_class = 0; mark_class < MARK_COUNT; mark_class++) {
    self->points[mark_class] = g_array_new(FALSE, FALSE, sizeof(StrokePoint));
    nfh_underline_when_checked(GTK_WIDGET(self->buttons[mark_class]));
    g_signal_connect(self->buttons[mark_class], "toggled", G_CALLBACK(on_button_toggled), self);
  }
  g_signal_connect_swapped(self->clear_button, "clicked", G_CALLBACK(on_clear_clicked), self);
  return self;
}

void nfh_marking_free(NfhMarking *self)
{
  self->preview->canvas.stroke_tool = nullptr;
  g_signal_handlers_disconnect_by_data(self->clear_button, self);
  for (MarkClass mark_class = 0; mark_class < MARK_COUNT; mark_class++) {
    g_signal_handlers_disconnect_by_data(self->buttons[mark_class], self);
    g_array_unref(self->points[mark_class]);
  }
  g_free(self);
}

void nfh_marking_set_source(NfhMarking *self, const NfhColorCovariance *covariance)
{
  const NfhImage *source = nfh_inputs_get_source(&self->preview->inputs);
  if (!covariance || source->width != self->source_width || source->height != self->source_height)
    discard_strokes(self);
  if (covariance) {
    self->covariance = *covariance;
    self->source_width = source->width;
    self->source_height = source->height;
  }
}
