#include "export/source.h"

#include "base/blocks.h"
#include "height/analysis/strength.h"
#include "io/error.h"
#include "raster/channels.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct {
  NfhPixelStore *store;
  GError *error;
} CopyContext;

static void copy_view(const NfhImageView *view, void *context)
{
  CopyContext *copy = context;
  if (!copy->error)
    nfh_pixel_store_write(copy->store, view, &copy->error);
}

NfhPixelStore *nfh_copy_to_pixel_store(const NfhImage *image, GError **error)
{
  g_autoptr(NfhPixelStore) store =
      nfh_pixel_store_new(image->format, image->width, image->height, error);
  if (!store)
    return nullptr;
  CopyContext copy = {store, nullptr};
  image->visit(image, NFH_READ, nfh_image_get_bounds(image), copy_view, &copy);
  if (!copy.error)
    return g_steal_pointer(&store);
  g_propagate_error(error, copy.error);
  return nullptr;
}

NfhPixelStore *nfh_source_read(const char *path, const NfhSourceOptions *options,
                               const NfhExecutor *executor, NfhFileInfo *info, GError **error)
{
  const NfhReadOptions read_options = {.raw_width = options->raw_width, .executor = executor};
  g_autoptr(GError) cause = nullptr;
  NfhPixelStore *store = nfh_read_file(path, &read_options, info, &cause);
  if (!g_error_matches(cause, NFH_ERROR, NFH_ERROR_UNSUPPORTED_FORMAT)) {
    if (cause)
      g_propagate_error(error, g_steal_pointer(&cause));
    return store;
  }
  *info = (NfhFileInfo){};
  if (options->read_fallback)
    return options->read_fallback(path, error);
  nfh_set_error(error, NFH_ERROR_UNSUPPORTED_FORMAT,
                _("%s If GIMP opens it, convert it with the plug-in."), cause->message);
  return nullptr;
}

/* The elevation between the heights 0 and 1, or 0 if that is left to the estimate. */
static double get_meters_per_unit(const NfhImage *image, const NfhFileInfo *info,
                                  const NfhSourceOptions *options, const NfhSettings *settings)
{
  if (settings->source == NFH_SOURCE_TERRARIUM || settings->source == NFH_SOURCE_TERRAIN_RGB)
    return 1;
  if (info->meters_per_unit > 0)
    return info->meters_per_unit;
  return options->meters_per_pixel > 0 && !nfh_sample_type_is_integer(image->format.sample_type);
}

bool nfh_source_resolve_strength(const NfhImage *image, const NfhFileInfo *info,
                                 const NfhSourceOptions *options, const NfhExecutor *executor,
                                 NfhSettings *settings, GError **error)
{
  const bool has_explicit_scale = options->meters_per_pixel > 0;
  if (!options->auto_strength && !has_explicit_scale)
    return true;

  const double meters_per_pixel =
      has_explicit_scale ? options->meters_per_pixel : info->meters_per_pixel;
  const double meters_per_unit = get_meters_per_unit(image, info, options, settings);
  if (meters_per_unit > 0 && meters_per_pixel > 0) {
    settings->strength_unit = NFH_UNIT_PIXELS;
    settings->strength =
        MIN(meters_per_unit / meters_per_pixel, nfh_get_setting(NFH_SETTING_STRENGTH)->max);
    const NfhSetting *aspect = nfh_get_setting(NFH_SETTING_PIXEL_ASPECT);
    if (!has_explicit_scale && info->pixel_aspect > 0 && settings->pixel_aspect == 1)
      settings->pixel_aspect = CLAMP(info->pixel_aspect, aspect->min, aspect->max);
    return true;
  }
  if (has_explicit_scale)
    return nfh_set_error(error, NFH_ERROR_INVALID_SOURCE,
                         _("meters-per-pixel is %g, but the heights are not in meters. Set "
                           "strength to the meters between black and white, divided by %g."),
                         meters_per_pixel, meters_per_pixel);

  NfhStrengthEstimate estimate;
  if (!nfh_check_status(
          nfh_estimate_strength(image, settings, meters_per_pixel, executor, &estimate), error))
    return false;
  settings->strength = estimate.strength;
  return true;
}

static bool has_valid_value(const NfhPlane *plane)
{
  for (int y = 0; y < plane->rect.height; y++)
    for (int x = 0; x < plane->rect.width; x++)
      if (!isnan(plane->values[y * plane->stride + x]))
        return true;
  return false;
}

bool nfh_source_check_coverage(const NfhImage *image, const NfhSettings *settings, GError **error)
{
  /* Alpha masks no pixel if it is the height or is ignored, but the result may still keep it. */
  NfhSettings masking = *settings;
  if (masking.alpha == NFH_ALPHA_KEEP && !nfh_settings_need_alpha(settings))
    masking.source_alpha = NFH_SOURCE_ALPHA_COVERAGE;
  if (masking.source == NFH_SOURCE_ALPHA)
    masking.source = NFH_SOURCE_RED;
  const NfhHeightSource heights = nfh_height_source_make(image, &masking, nfh_isa_detect());

  for (NfhRect tile = {}; nfh_get_next_tile(nfh_image_get_bounds(image), 1024, 16, &tile);) {
    NfhPlane plane;
    const bool is_read = nfh_plane_source_read(&heights.field, tile, &plane);
    const bool is_covered = is_read && has_valid_value(&plane);
    nfh_plane_free(&plane);
    if (is_covered || !is_read)
      return nfh_check_status(is_read ? NFH_OK : NFH_OUT_OF_MEMORY, error);
  }
  return nfh_set_error(
      error, NFH_ERROR_INVALID_SOURCE,
      _("Every pixel is transparent or has no data, so the map would be blank. "
        "If alpha is not transparency, set source-alpha to ignore and alpha to opaque."));
}
