#include "viewer/status-text.h"

#include <glib/gi18n-lib.h>

static const char *describe_convention(NfhConventionEstimate estimate)
{
  const gboolean is_certain = estimate.confidence > 0.5;
  switch (estimate.convention) {
  case NFH_SOURCE_CONVENTION_OPENGL:
    return is_certain ? _("Detected: green points up (OpenGL).")
                      : _("Green probably points up (OpenGL). Check that it lights correctly.");
  case NFH_SOURCE_CONVENTION_DIRECTX:
    return is_certain ? _("Detected: green points down (DirectX).")
                      : _("Green probably points down (DirectX). Check that it lights correctly.");
  case NFH_SOURCE_CONVENTION_AUTO:
    break;
  }
  return _("The convention was not detected, so green is not flipped.");
}

char *nfh_format_analysis(const NfhTool *tool, const NfhPreviewReport *report)
{
  const NfhAnalysis *analysis = &report->analysis;
  GString *text = g_string_new(nullptr);
  if (nfh_tool_has_setting(tool, NFH_SETTING_SOURCE_CONVENTION))
    g_string_append(text, describe_convention(analysis->source));

  if (report->settings.detail_type == NFH_DETAIL_NORMAL) {
    g_string_append(text, "\n\n");
    /* Translators: %s is a sentence about which way green points. */
    g_string_append_printf(text, _("Detail: %s"), describe_convention(analysis->detail));
  }
  if (analysis->strength > 0) {
    g_string_append(text, "\n\n");
    g_string_append_printf(text, _("A strength of about %.1f turns this height back into the map."),
                           analysis->strength);
  }
  if (report->settings.edges == NFH_EDGES_AUTO &&
      nfh_tool_has_setting(tool, NFH_SETTING_CELL_WIDTH))
    g_string_append(text, _("Each cell chooses its own edges."));
  return g_string_free(text, FALSE);
}

/* Adding 0 turns a negative zero, which would print as "-0.00", into a positive one. */
static double round_to_hundredths(double value)
{
  return round(value * 100) / 100 + 0.0;
}

char *nfh_format_pointer_readout(const NfhCanvas *canvas)
{
  const NfhRenderResult *result = canvas->result;
  if (!result || !canvas->is_hovering || canvas->drag)
    return nullptr;
  const NfhScene *scene = &result->scene;
  const int x = (int)floor(canvas->x / scene->upscale_factor);
  const int y = (int)floor(canvas->y / scene->upscale_factor);
  NfhVec3 n;
  if (x < 0 || y < 0 || x >= scene->width || y >= scene->height ||
      !nfh_framebuffer_get_normal(&result->frame, y * scene->width + x, &n))
    return nullptr;

  GString *text = g_string_new(nullptr);
  if (scene->view != NFH_VIEW_3D)
    g_string_printf(text, "%d, %d     ",
                    nfh_floor_mod((int)floor((x + 0.5 - scene->left) / scene->zoom),
                                  canvas->viewport.source_width),
                    nfh_floor_mod((int)floor((y + 0.5 - scene->top) / scene->zoom),
                                  canvas->viewport.source_height));
  g_string_append_printf(text, _("Normal %+.2f %+.2f %+.2f     Slope %.0f°"),
                         round_to_hundredths(n.x), round_to_hundredths(n.y),
                         round_to_hundredths(n.z), atan2f(hypotf(n.x, n.y), n.z) * 360 / NFH_TAU);

  const uint32_t color = result->frame.colors[y * scene->width + x];
  const guint red = color >> 16 & 255, alpha = color >> 24;
  if (scene->view == NFH_VIEW_NORMALS && alpha == 255)
    g_string_append_printf(text, "     RGB %u %u %u", red, color >> 8 & 255, color & 255);
  if (scene->view < NFH_VIEW_LIT && scene->view != NFH_VIEW_NORMALS && alpha > 0) {
    g_string_append(text, "     ");
    g_string_append_printf(text, _("Gray %.0f%%"), 100.0 * red / alpha);
  }
  return g_string_free(text, FALSE);
}
