#include "export/material-maps.h"

#include "base/blocks.h"
#include "base/plane.h"
#include "export/source.h"
#include "io/error.h"
#include "io/samples.h"
#include "normals/detect.h"
#include "tools/registry.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static constexpr NfhPixelFormat GRAY_FLOAT = {NFH_SAMPLE_FLOAT, 1};

/* One channel of a data map: offset + scale × the output of `plan`, or else the cached height. */
typedef struct {
  const NfhPlan *plan;
  float scale, offset;
} Channel;

typedef struct {
  const NfhMaterialMaps *material;
  int channel_count;
  Channel channels[4];
} DataMap;

struct NfhMaterialMaps {
  const NfhMaterialSource *source;
  const NfhExecutor *executor;
  NfhPlan normals;
  NfhJob height_job;
  NfhMemoryImage heights;
  NfhValueRange height_range; /* the values of `heights` that become black and white */
  double strength;            /* pixels for each unit of `heights` */
  bool has_data_maps;
  NfhPlan occlusion, curvature, cavity, roughness;
  DataMap data_maps[NFH_MATERIAL_MAP_COUNT];
};

bool nfh_material_is_normal_map(const NfhImage *image, const NfhSettings *settings)
{
  /* If memory is exhausted here, the export fails for the same reason. */
  bool is_normal_map = false;
  return nfh_is_certain_normal_map(image, settings, nfh_isa_detect(), &is_normal_map) &&
         is_normal_map;
}

/* A finished map keeps its vectors. Where its gradients do not show its convention, that is assumed
 * to be `convention`. */
static NfhStatus configure_adjustment(NfhJob *job, const NfhExecutor *executor)
{
  job->tool = &nfh_tool_adjust;
  job->settings.normalize = false;
  job->settings.slope_scale = 1;
  job->settings.flip_x = false;
  job->settings.alpha = NFH_ALPHA_KEEP;
  job->settings.kernel = nfh_get_setting(NFH_SETTING_KERNEL)->default_value;
  NfhPlan plan;
  const NfhStatus status = nfh_plan_analyze(&plan, job, executor);
  job->settings.source_convention = plan.job.settings.source_convention;
  if (job->settings.source_convention == NFH_SOURCE_CONVENTION_AUTO)
    job->settings.source_convention = NFH_SOURCE_CONVENTION_OPENGL + job->settings.convention;
  return status;
}

/* Heights that fit into 0..1 keep their scale, and others are stretched to fit. */
static NfhValueRange find_height_range(const float *heights, gsize pixel_count)
{
  float min = INFINITY, max = -INFINITY;
  for (gsize i = 0; i < pixel_count; i++) {
    min = heights[i] < min ? heights[i] : min;
    max = heights[i] > max ? heights[i] : max;
  }
  return max - min > 1 ? (NfhValueRange){min, max - min}
                       : (NfhValueRange){min < 0 ? min : MAX(max - 1, 0), 1};
}

/* Sets `settings` to those that reproduce the relief from the cached heights. */
static NfhStatus cache_heights(NfhMaterialMaps *material, NfhSettings *settings)
{
  const NfhJob *job = &material->height_job;
  const NfhImageView view = material->heights.view;
  [[gnu::cleanup(nfh_plan_clear)]] NfhPlan plan;
  NfhStatus status = nfh_plan_init(&plan, job, material->executor);
  if (status == NFH_OK && !material->normals.job.height_target)
    status = nfh_plan_render(&plan, &material->heights.image, view.rect, material->executor);
  if (status != NFH_OK)
    return status;
  material->height_range =
      find_height_range((float *)view.pixels, (gsize)view.rect.width * view.rect.height);
  material->strength = job->tool->get_height_range(&plan);

  *settings = nfh_settings_make_default();
  nfh_settings_copy(settings, &job->settings, nfh_material_extra_settings);
  settings->strength = MIN(material->strength, nfh_get_setting(NFH_SETTING_STRENGTH)->max);
  settings->pixel_aspect = job->settings.pixel_aspect;
  settings->edges = plan.job.settings.edges;
  settings->cell_width = job->settings.cell_width;
  settings->cell_height = job->settings.cell_height;
  return NFH_OK;
}

static void define_data_maps(NfhMaterialMaps *material)
{
  const NfhValueRange range = material->height_range;
  const Channel height = {nullptr, 1 / range.extent, -range.min / range.extent};
  const Channel occlusion = {&material->occlusion, 1, 0}, roughness = {&material->roughness, 1, 0};
  const Channel smoothness = {&material->roughness, -1, 1}, detail_mask = {.offset = 1};
  const Channel metallic = {.offset = material->source->settings.metallic};

  DataMap *maps = material->data_maps;
  maps[NFH_MATERIAL_MAP_HEIGHT] = (DataMap){material, 1, {height}};
  maps[NFH_MATERIAL_MAP_OCCLUSION] = (DataMap){material, 1, {occlusion}};
  maps[NFH_MATERIAL_MAP_CURVATURE] = (DataMap){material, 1, {{&material->curvature, 1, 0}}};
  maps[NFH_MATERIAL_MAP_CAVITY] = (DataMap){material, 1, {{&material->cavity, 1, 0}}};
  maps[NFH_MATERIAL_MAP_ROUGHNESS] = (DataMap){material, 1, {roughness}};
  maps[NFH_MATERIAL_MAP_ORM] = (DataMap){material, 3, {occlusion, roughness, metallic}};
  maps[NFH_MATERIAL_MAP_MASK] =
      (DataMap){material, 4, {metallic, occlusion, detail_mask, smoothness}};
}

static NfhStatus prepare_data_maps(NfhMaterialMaps *material)
{
  const NfhExecutor *executor = material->executor;
  const NfhJob *height_job = &material->height_job;
  material->has_data_maps = true;
  NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &material->heights.image);
  NfhStatus status = cache_heights(material, &job.settings);
  NfhPlan *const plans[] = {[NFH_MAP_AMBIENT_OCCLUSION] = &material->occlusion,
                            [NFH_MAP_CAVITY] = &material->cavity,
                            [NFH_MAP_CURVATURE] = &material->curvature};
  for (int map = 0; status == NFH_OK && map < (int)G_N_ELEMENTS(plans); map++) {
    job.settings.map = map;
    status = nfh_plan_init(plans[map], &job, executor);
  }
  if (status != NFH_OK)
    return status;
  define_data_maps(material);

  job.tool = &nfh_tool_roughness;
  if (height_job->tool->id == NFH_TOOL_PROCESSED_HEIGHT) {
    /* The fine detail is the original source's, which the original settings read. */
    const NfhSettings cached = job.settings;
    job.detail = height_job->source;
    job.settings = height_job->settings;
    job.settings.strength = cached.strength;
    job.settings.strength_unit = cached.strength_unit;
    job.settings.edges = cached.edges;
  }
  return nfh_plan_init(&material->roughness, &job, executor);
}

NfhMaterialMaps *nfh_material_maps_new(const NfhMaterialSource *source, NfhEngine engine,
                                       NfhMapSet maps, bool fills_cache,
                                       const NfhExecutor *executor, GError **error)
{
  g_autoptr(NfhMaterialMaps) material = g_new0(NfhMaterialMaps, 1);
  material->source = source;
  material->executor = executor;
  NfhJob job = nfh_job_make_default(&nfh_tool_normal_from_height, source->image);
  job.settings = source->settings;

  const bool is_normal_map = nfh_material_is_normal_map(source->image, &source->settings);
  if (is_normal_map && !source->color && maps & 1u << NFH_MATERIAL_MAP_COLOR) {
    nfh_set_error(error, NFH_ERROR_INVALID_SOURCE,
                  _("maps includes color, but the source is a normal map, which has none."));
    return nullptr;
  }
  if (!(is_normal_map ? nfh_check_status(configure_adjustment(&job, executor), error)
                      : nfh_source_check_coverage(source->image, &source->settings, error)))
    return nullptr;

  nfh_engine_apply_encoding(engine, &job.settings);
  material->height_job = job;
  material->height_job.tool =
      is_normal_map ? &nfh_tool_height_from_normal : &nfh_tool_processed_height;
  if (maps & ~(1u << NFH_MATERIAL_MAP_NORMAL | 1u << NFH_MATERIAL_MAP_COLOR)) {
    const int width = job.source->width, height = job.source->height;
    void *values = nfh_allocate_pixels(sizeof(float) * width * height);
    material->heights = nfh_memory_image_make(GRAY_FLOAT, width, height, values);
    if (!nfh_check_status(values ? NFH_OK : NFH_OUT_OF_MEMORY, error))
      return nullptr;
    if (fills_cache && maps & 1u << NFH_MATERIAL_MAP_NORMAL && !is_normal_map)
      job.height_target = &material->heights.image;
  }
  /* The normals come from the source, not from the cache, which has no values beyond the border or
   * the outline. So they equal the filter's. */
  return nfh_check_status(nfh_plan_init(&material->normals, &job, executor), error)
             ? g_steal_pointer(&material)
             : nullptr;
}

void nfh_material_maps_free(NfhMaterialMaps *material)
{
  nfh_plan_clear(&material->normals);
  nfh_plan_clear(&material->occlusion);
  nfh_plan_clear(&material->curvature);
  nfh_plan_clear(&material->cavity);
  nfh_plan_clear(&material->roughness);
  g_free(material->heights.view.pixels);
  g_free(material);
}

double nfh_material_maps_get_height_range(const NfhMaterialMaps *material)
{
  return material->strength * material->height_range.extent;
}

/* Allocates and fills `plane`. Returns false if an allocation fails. */
static bool compute_channel(const NfhMaterialMaps *material, Channel channel, NfhRect block,
                            NfhPlane *plane)
{
  if (!channel.plan && channel.scale == 0)
    return nfh_plane_allocate_filled(plane, block, channel.offset);
  if (!nfh_plane_allocate(plane, block))
    return false;
  NfhMemoryImage values = material->heights;
  if (channel.plan) {
    values.view = (NfhImageView){block, (uint8_t *)plane->values, plane->stride * sizeof(float)};
    if (nfh_plan_render(channel.plan, &values.image, block, nullptr) != NFH_OK)
      return false;
  }
  const NfhImageView view = nfh_image_view_crop(&values.view, GRAY_FLOAT, block);
  for (int y = 0; y < block.height; y++) {
    const float *source = (const float *)(view.pixels + y * view.stride);
    float *row = plane->values + y * plane->stride;
    for (int x = 0; x < block.width; x++) {
      const float value = channel.offset + channel.scale * source[x];
      row[x] = value > 0 ? value : 0; /* which also makes an invalid height black */
    }
  }
  return true;
}

typedef struct {
  const DataMap *map;
  const NfhMemoryImage *target;
} RenderContext;

static bool render_data_block(NfhRect block, void *data)
{
  const RenderContext *context = data;
  const NfhPixelFormat format = context->target->image.format;
  const NfhImageView view = nfh_image_view_crop(&context->target->view, format, block);
  NfhPlane planes[4] = {};
  bool ok = true;
  for (int i = 0; ok && i < format.channel_count; i++)
    ok = compute_channel(context->map->material, context->map->channels[i], block, &planes[i]);
  for (int y = 0; ok && y < block.height; y++) {
    const float *rows[4] = {};
    for (int i = 0; i < format.channel_count; i++)
      rows[i] = planes[i].values + y * planes[i].stride;
    nfh_sample_kernels(nfh_isa_detect())
        ->pack_row(rows, format, view.pixels + y * view.stride, block.width);
  }
  for (int i = 0; i < 4; i++)
    nfh_plane_free(&planes[i]);
  return ok;
}

static NfhStatus render_data_map(const NfhMemoryImage *target, const void *map)
{
  const NfhPlan *plan = &((const DataMap *)map)->material->occlusion;
  return nfh_blocks_run(nullptr, target->view.rect, plan->block_width, plan->block_height,
                        render_data_block, &(RenderContext){map, target});
}

static NfhStatus render_linear_as_srgb(const NfhMemoryImage *target, const void *context)
{
  const NfhImage *color = context;
  const NfhPixelFormat format = color->format;
  const NfhRect area = target->view.rect;
  const int sample_count = area.width * format.channel_count;
  g_autofree uint8_t *pixels = g_malloc_n(area.width, nfh_format_get_pixel_size(format));
  g_autofree float *samples = g_new(float, sample_count);
  const NfhSampleKernels *kernels = nfh_sample_kernels(nfh_isa_detect());
  for (int y = 0; y < area.height; y++) {
    nfh_image_read_pixels(color, (NfhRect){area.x, area.y + y, area.width, 1}, pixels);
    kernels->convert_samples(format.sample_type, pixels, NFH_SAMPLE_FLOAT, samples, sample_count);
    for (int i = 0; i < sample_count; i++)
      if (!nfh_format_has_alpha(format) || (i + 1) % format.channel_count != 0)
        samples[i] = samples[i] <= 0.0031308f ? 12.92f * samples[i]
                                              : 1.055f * powf(samples[i], 1 / 2.4f) - 0.055f;
    kernels->convert_samples(NFH_SAMPLE_FLOAT, samples, target->image.format.sample_type,
                             target->view.pixels + y * target->view.stride, sample_count);
  }
  return NFH_OK;
}

bool nfh_material_maps_get_pixels(NfhMaterialMaps *material, NfhMaterialMap map,
                                  NfhPixelSource *pixels, GError **error)
{
  const NfhMaterialSource *source = material->source;
  if (map == NFH_MATERIAL_MAP_NORMAL) {
    *pixels = nfh_pixel_source_from_plan(&material->normals);
  } else if (map == NFH_MATERIAL_MAP_COLOR) {
    *pixels = nfh_pixel_source_from_image(source->color ? source->color : source->image);
    if (source->is_color_linear)
      pixels->render = render_linear_as_srgb;
  } else {
    if (!material->has_data_maps && !nfh_check_status(prepare_data_maps(material), error))
      return false;
    *pixels = (NfhPixelSource){.width = source->image->width,
                               .height = source->image->height,
                               .channel_count = material->data_maps[map].channel_count,
                               .block_width = material->occlusion.block_width,
                               .block_height = material->occlusion.block_height,
                               .render = render_data_map,
                               .context = &material->data_maps[map]};
  }
  return true;
}
