/* Writes the files that engines.c lists, all or none. */
#include "export/material.h"

#include "export/gltf.h"
#include "export/material-maps.h"
#include "height/analysis/weights.h"
#include "io/error.h"
#include "io/staged-file.h"
#include "io/thread-pool.h"

typedef struct {
  const NfhMaterialSource *source;
  const NfhMaterialOptions *options;
  const NfhExecutor *executor;
  NfhMaterialMaps *maps;
  NfhProgress progress;
} ExportContext;

static bool is_gltf_file(const NfhMaterialOptions *options, guint index)
{
  return options->engine == NFH_ENGINE_GLTF && index == 0;
}

static NfhMaterialMap get_only_map(const NfhMaterialFile *file)
{
  return g_bit_nth_lsf(file->maps, -1);
}

/* False for a normal map, an encoded elevation, and a gray height even if it is stored as RGB. */
static bool has_color(const NfhMaterialSource *source)
{
  NfhColorCovariance covariance;
  if (source->color || nfh_format_is_gray(source->image->format) ||
      source->settings.source >= NFH_SOURCE_RGB24 ||
      nfh_material_is_normal_map(source->image, &source->settings) ||
      nfh_compute_color_covariance(source->image, &covariance) != NFH_OK)
    return source->color != nullptr;
  return nfh_covariance_has_chroma(&covariance);
}

static bool write_map(GOutputStream *stream, NfhMaterialMap map, void *data, GError **error)
{
  ExportContext *context = data;
  NfhProgressStep step = {&context->progress, 1, 0};
  NfhPixelSource pixels;
  NfhWriteOptions options = nfh_material_get_write_options(context->options, map);
  options.executor = context->executor;
  options.report_progress = nfh_progress_step_update;
  options.progress_context = &step;
  const bool ok = nfh_material_maps_get_pixels(context->maps, map, &pixels, error) &&
                  nfh_write_image(stream, &pixels, &options, error);
  nfh_progress_step_update(1, &step);
  return ok;
}

static bool write_gltf(GOutputStream *stream, NfhMapSet maps, ExportContext *context,
                       GError **error)
{
  const NfhMaterialSource *source = context->source;
  const NfhImage *color = source->color ? source->color : source->image;
  const NfhGltfMaterial material = {
      .name = context->options->base_name,
      .aspect_ratio = (double)source->image->width / source->image->height,
      .maps = maps,
      .has_transparency = nfh_format_has_alpha(color->format) &&
                          source->settings.source_alpha == NFH_SOURCE_ALPHA_COVERAGE &&
                          (source->color || source->settings.source != NFH_SOURCE_ALPHA),
      .roughness = source->settings.roughness,
      .metallic = source->settings.metallic,
      .write_png = write_map,
      .context = context};
  return nfh_gltf_write(stream, &material, error);
}

static bool write_files(const GPtrArray *files, ExportContext *context, GError **error)
{
  const NfhMaterialOptions *options = context->options;
  nfh_recover_directory(options->output_directory);
  g_autoptr(GPtrArray) staged_files =
      g_ptr_array_new_with_free_func((GDestroyNotify)nfh_staged_file_free);
  for (guint i = 0; i < files->len; i++) {
    const NfhMaterialFile *file = files->pdata[i];
    NfhStagedFile *staged =
        nfh_staged_file_new(file->path, file->exists || options->output.overwrite, error);
    if (!staged)
      return false;
    g_ptr_array_add(staged_files, staged);
    GOutputStream *stream = nfh_staged_file_get_stream(staged);
    if (!(is_gltf_file(options, i) ? write_gltf(stream, file->maps, context, error)
                                   : write_map(stream, get_only_map(file), context, error)))
      return false;
  }
  return nfh_commit_staged_files((NfhStagedFile **)staged_files->pdata, (int)staged_files->len,
                                 error);
}

bool nfh_material_check_replaceable(const GPtrArray *files, const NfhMaterialOptions *options,
                                    GError **error)
{
  for (guint i = 0; i < files->len && !options->output.overwrite; i++) {
    const NfhMaterialFile *file = files->pdata[i];
    if (file->is_foreign)
      return nfh_set_foreign_file_error(
          error, file->path,
          is_gltf_file(options, i) ? "gltf" : nfh_material_map_choices[get_only_map(file)].name);
  }
  return true;
}

bool nfh_material_export(const NfhMaterialSource *source, const NfhMaterialOptions *options,
                         const NfhRunOptions *run, double *height_range, GError **error)
{
  g_autoptr(GPtrArray) files = nfh_material_list_files(options, error);
  if (!files || !nfh_material_check_replaceable(files, options, error) ||
      !nfh_check_settings(&source->settings, error))
    return false;
  NfhMapSet map_set = 0;
  for (guint i = 0; i < files->len; i++) {
    NfhMaterialFile *file = files->pdata[i];
    if (is_gltf_file(options, i) && !has_color(source))
      file->maps &= ~(1u << NFH_MATERIAL_MAP_COLOR);
    map_set |= file->maps;
  }

  g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(run->thread_count, run->cancellable);
  const NfhExecutor *executor = nfh_thread_pool_get_executor(pool);
  /* The tiles of a mip chain may overlap. */
  g_autoptr(NfhMaterialMaps) maps = nfh_material_maps_new(
      source, options->engine, map_set, !options->output.mipmaps, executor, error);
  ExportContext context = {source, options, executor, maps,
                           nfh_progress_make(run, __builtin_popcount(map_set))};
  if (!maps || !write_files(files, &context, error))
    return false;
  if (height_range)
    *height_range = nfh_material_maps_get_height_range(maps);
  return true;
}
