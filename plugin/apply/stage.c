#include "apply/stage.h"

#include "common/editable-filter.h"
#include "common/pdb-error.h"
#include "common/scratch.h"
#include "gegl/operations.h"
#include "tools/registry.h"

#include <glib/gi18n-lib.h>

/* A band gives every thread several blocks, and the progress bar one step. */
static constexpr int BAND_PIXEL_COUNT = 1 << 21;
static constexpr int TILE_SIZE = 128;
static constexpr int MIN_CACHE_SIZE = 16 << 20;
static constexpr int MAX_CACHE_SIZE = 96 << 20;

NfhBackend nfh_select_backend(const NfhStage *stage, gboolean is_interactive)
{
  /* A merge blocks GIMP's main loop, so an interactive call streams if that would take a second. */
  const NfhSettings *settings = &stage->settings;
  const gboolean is_slow = settings->deband || settings->bevel > 0 || settings->denoise > 0;
  double max_pixel_count = is_slow ? 1 << 24 : 1 << 27;
  if (stage->tool->id == NFH_TOOL_OCCLUSION)
    max_pixel_count = (1 << 24) / (is_slow + MAX(settings->radius / 64, 1));
  const gboolean exceeds_merge_limit =
      is_interactive && (double)stage->area.width * stage->area.height > max_pixel_count;
  return nfh_find_operation_tool(stage->tool->id) && !exceeds_merge_limit &&
                 nfh_filter_is_installed(NFH_RENDER_OPERATION_NAME, stage->source)
             ? NFH_BACKEND_OPERATION
             : NFH_BACKEND_STREAMING;
}

static gboolean read_operation_report(GimpDrawable *target, NfhAnalysis *analysis, GError **error)
{
  GimpDrawableFilter *probe = gimp_drawable_filter_new(target, NFH_RENDER_OPERATION_NAME, nullptr);
  if (!nfh_check_pdb_result(probe != nullptr, error))
    return FALSE;
  double job_id, status, convention, transparency;
  g_object_get(gimp_drawable_filter_get_config(probe), "report-job-id", &job_id, "report-status",
               &status, "report-convention", &convention, "report-confidence",
               &analysis->source.confidence, "report-transparency", &transparency, nullptr);
  analysis->has_transparency = transparency != 0;
  analysis->source.convention = (NfhSourceConvention)convention;
  gimp_drawable_filter_delete(probe);
  if (job_id != gimp_item_get_id(GIMP_ITEM(target)))
    return nfh_set_error(error, NFH_ERROR_PDB_CALL_FAILED,
                         _("The operation %s reported no result. Run the command again."),
                         NFH_RENDER_OPERATION_NAME);
  return nfh_check_status((NfhStatus)status, error);
}

static gboolean render_by_operation(const NfhStage *stage, GimpDrawable *target,
                                    NfhAnalysis *analysis, GError **error)
{
  g_auto(NfhDrawableSource) source = {};
  g_auto(NfhDrawableSource) detail = {};
  if (!nfh_source_resolve(&source, stage->source, stage->read_mode, error) ||
      (stage->detail && !nfh_source_resolve(&detail, stage->detail, NFH_READ_RENDERED, error)))
    return FALSE;

  GimpDrawableFilter *filter = gimp_drawable_filter_new(target, NFH_RENDER_OPERATION_NAME, nullptr);
  if (!nfh_check_pdb_result(filter != nullptr, error))
    return FALSE;
  g_autofree char *settings = nfh_serialize_settings(&stage->settings);
  g_object_set(gimp_drawable_filter_get_config(filter), "settings", settings, "job-id",
               (double)gimp_item_get_id(GIMP_ITEM(target)), "tool-id", (double)stage->tool->id, "x",
               (double)stage->area.x, "y", (double)stage->area.y, "source-encoding",
               (double)source.encoding, "detail-encoding", (double)detail.encoding,
               "target-encoding", (double)nfh_precision_get_encoding(stage->precision), nullptr);
  gimp_drawable_filter_set_aux_input(filter, "aux", source.drawable);
  if (stage->detail)
    gimp_drawable_filter_set_aux_input(filter, "aux2", detail.drawable);
  gimp_drawable_merge_filter(target, filter);
  return nfh_check_last_pdb_status(error) && read_operation_report(target, analysis, error);
}

/* Tiles stay in this process until the cache is full. It should hold the rows that the next band
 * reads again, and no more: touching new memory costs as much as the filter does. */
static void resize_tile_cache(const NfhPlan *plan, int band_height, NfhPixelFormat target)
{
  const NfhImage *source = plan->job.source;
  const double source_row_count = band_height + 2.0 * (plan->halo + TILE_SIZE);
  const double size =
      source->width * (source_row_count * nfh_format_get_pixel_size(source->format) +
                       (double)band_height * nfh_format_get_pixel_size(target));
  g_object_set(gegl_config(), "tile-cache-size",
               (guint64)CLAMP(size, MIN_CACHE_SIZE, MAX_CACHE_SIZE), nullptr);
}

static NfhStatus stream_bands(const NfhPlan *plan, const NfhStage *stage, GimpDrawable *layer)
{
  g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(layer);
  const NfhRect area = stage->area;
  const GeglRectangle bounds = {-area.x, -area.y, plan->job.source->width,
                                plan->job.source->height};
  const NfhBufferImage target =
      nfh_buffer_image_make(buffer, &bounds, nfh_precision_get_encoding(stage->precision));
  const int band_height =
      MAX(BAND_PIXEL_COUNT / area.width / plan->block_height, 1) * plan->block_height;
  resize_tile_cache(plan, band_height, target.image.format);

  NfhStatus status = NFH_OK;
  for (int y = area.y - area.y % band_height; status == NFH_OK && y < area.y + area.height;
       y += band_height) {
    const NfhRect band = nfh_rect_intersect(area, (NfhRect){area.x, y, area.width, band_height});
    status = nfh_plan_render(plan, &target.image, band, &nfh_gegl_executor);

    const double fraction = (double)(band.y + band.height - area.y) / area.height;
    if (stage->progress_end > 0)
      gimp_progress_update(stage->progress_start +
                           fraction * (stage->progress_end - stage->progress_start));
  }
  gegl_buffer_flush(buffer);
  return status;
}

/* The tool reads each shot several times, so each is transferred once, into `stores`. */
static gboolean load_shots(GimpDrawable **shots, GPtrArray *stores, GPtrArray *images,
                           GError **error)
{
  for (GimpDrawable **shot = shots; *shot; shot++) {
    NfhPixelStore *store = nfh_source_read_to_store(*shot, NFH_READ_SHOT, error);
    if (!store)
      return FALSE;
    g_ptr_array_add(stores, store);
    g_ptr_array_add(images, (gpointer)nfh_pixel_store_get_image(store));
  }
  return TRUE;
}

static gboolean render_by_streaming(const NfhStage *stage, GimpDrawable *target,
                                    NfhAnalysis *analysis, GError **error)
{
  g_auto(NfhDrawableSource) source = {};
  g_auto(NfhDrawableSource) detail = {};
  g_autoptr(GPtrArray) stores =
      g_ptr_array_new_with_free_func((GDestroyNotify)nfh_pixel_store_free);
  g_autoptr(GPtrArray) shots = g_ptr_array_new();
  if (!(stage->shots
            ? load_shots(stage->shots, stores, shots, error)
            : nfh_source_open_with_mode(&source, stage->source, stage->read_mode, error)) ||
      (stage->detail && !nfh_source_open(&detail, stage->detail, error)))
    return FALSE;

  NfhJob job =
      nfh_job_make_default(stage->tool, stage->shots ? shots->pdata[0] : &source.pixels.image);
  job.settings = stage->settings;
  job.detail = stage->detail ? &detail.pixels.image : nullptr;
  job.shots = (const NfhImage *const *)shots->pdata;
  job.shot_count = (int)shots->len;
  job.reject_normal_map = true;

  NfhPlan plan;
  NfhStatus status = nfh_plan_init(&plan, &job, &nfh_gegl_executor);
  if (status == NFH_OK)
    status = stream_bands(&plan, stage, target);
  *analysis = plan.analysis;
  nfh_plan_clear(&plan);
  return nfh_check_status(status, error);
}

GimpLayer *nfh_stage_render(const NfhStage *stage, NfhBackend backend, NfhAnalysis *analysis,
                            GError **error)
{
  const NfhRect area = stage->area;
  GimpImage *image = nfh_scratch_new(area.width, area.height, stage->type, stage->precision, error);
  if (!image)
    return nullptr;

  const GimpImageType type = stage->type == GIMP_GRAY
                                 ? (stage->has_alpha ? GIMP_GRAYA_IMAGE : GIMP_GRAY_IMAGE)
                                 : (stage->has_alpha ? GIMP_RGBA_IMAGE : GIMP_RGB_IMAGE);
  GimpLayer *layer =
      gimp_layer_new(image, nullptr, area.width, area.height, type, 100, GIMP_LAYER_MODE_NORMAL);
  NfhAnalysis unused;
  g_autoptr(GError) cause = nullptr;
  if (nfh_check_pdb_result(layer && gimp_image_insert_layer(image, layer, nullptr, 0), &cause) &&
      (backend == NFH_BACKEND_OPERATION ? render_by_operation : render_by_streaming)(
          stage, GIMP_DRAWABLE(layer), analysis ? analysis : &unused, &cause))
    return layer;
  gimp_image_delete(image);

  /* The operation rejects a normal map, whose occlusion needs FFTW. */
  if (backend == NFH_BACKEND_OPERATION && stage->tool->id == NFH_TOOL_OCCLUSION &&
      g_error_matches(cause, NFH_ERROR, NFH_ERROR_INVALID_SOURCE))
    return nfh_stage_render(stage, NFH_BACKEND_STREAMING, analysis, error);
  g_propagate_error(error, g_steal_pointer(&cause));
  return nullptr;
}

/* GIMP's histogram takes ten times as long as the filter. */
gboolean nfh_has_transparent_pixels(GimpLayer *layer)
{
  const NfhStage stage = {.tool = &nfh_tool_detect_transparency,
                          .settings = nfh_settings_make_default(),
                          .source = GIMP_DRAWABLE(layer),
                          .read_mode = NFH_READ_STORED,
                          .area = {0, 0, 1, 1},
                          .type = GIMP_GRAY,
                          .precision = GIMP_PRECISION_U8_NON_LINEAR};
  if (!gimp_drawable_has_alpha(stage.source))
    return FALSE;
  NfhAnalysis analysis = {};
  GimpLayer *unused =
      nfh_stage_render(&stage, nfh_select_backend(&stage, FALSE), &analysis, nullptr);
  if (!unused)
    return TRUE;
  nfh_scratch_delete(unused);
  return analysis.has_transparency;
}
