#include "io/write.h"

#include "io/encoder.h"
#include "io/samples.h"

#include <glib/gi18n-lib.h>

static const struct {
  const char *extensions[3]; /* the usual one first */
  int min_bits, max_bits;
  bool (*encode)(const NfhEncoder *encoder, GError **error);
} output_formats[NFH_OUTPUT_FORMAT_COUNT] = {
    [NFH_OUTPUT_FORMAT_PNG] = {{"png"}, 8, 16, nfh_encode_png},
    [NFH_OUTPUT_FORMAT_TGA] = {{"tga"}, 8, 8, nfh_encode_tga},
    [NFH_OUTPUT_FORMAT_TIFF] = {{"tif", "tiff"}, 8, 32, nfh_encode_tiff},
    [NFH_OUTPUT_FORMAT_EXR] = {{"exr"}, 16, 32, nfh_encode_exr},
    [NFH_OUTPUT_FORMAT_DDS] = {{"dds"}, 8, 16, nfh_encode_dds},
};

const char *nfh_output_format_get_extension(NfhOutputFormat format)
{
  return output_formats[format].extensions[0];
}

bool nfh_find_output_format(const char *name, NfhOutputFormat *format)
{
  const char *dot = strrchr(name, '.');
  for (NfhOutputFormat i = 0; dot && i < NFH_OUTPUT_FORMAT_COUNT; i++)
    for (const char *const *extension = output_formats[i].extensions; *extension; extension++)
      if (g_ascii_strcasecmp(dot + 1, *extension) == 0) {
        *format = i;
        return true;
      }
  return false;
}

static NfhStatus render_plan(const NfhMemoryImage *target, const void *context)
{
  return nfh_plan_render(context, &target->image, target->view.rect, nullptr);
}

NfhPixelSource nfh_pixel_source_from_plan(const NfhPlan *plan)
{
  const NfhJob *job = &plan->job;
  const NfhPixelFormat format = job->source->format;
  const bool is_normal_map = job->tool->output_type == NFH_OUTPUT_TYPE_NORMAL_MAP;
  NfhSettings settings = job->settings;
  if (!nfh_tool_has_setting(job->tool, NFH_SETTING_ALPHA))
    settings.alpha = NFH_ALPHA_KEEP;
  const bool has_data_alpha = is_normal_map && nfh_settings_need_alpha(&settings);
  const bool keeps_alpha = nfh_format_has_alpha(format) && settings.alpha == NFH_ALPHA_KEEP;
  return (NfhPixelSource){.width = job->source->width,
                          .height = job->source->height,
                          .channel_count =
                              (is_normal_map ? 3 : 1) + (has_data_alpha || keeps_alpha),
                          .is_high_depth = format.sample_type != NFH_SAMPLE_U8,
                          .is_normal_map = is_normal_map,
                          .packing = settings.packing,
                          .has_data_alpha = has_data_alpha,
                          .block_width = plan->block_width,
                          .block_height = plan->block_height,
                          .render = render_plan,
                          .context = plan};
}

typedef struct {
  NfhPixelFormat source_format;
  const NfhMemoryImage *target;
} ConvertContext;

static void convert_view(const NfhImageView *view, void *data)
{
  const ConvertContext *context = data;
  const NfhPixelFormat format = context->target->image.format;
  const NfhImageView target = nfh_image_view_crop(&context->target->view, format, view->rect);
  const NfhSampleKernels *kernels = nfh_sample_kernels(nfh_isa_detect());
  for (int y = 0; y < view->rect.height; y++)
    kernels->convert_samples(context->source_format.sample_type, view->pixels + y * view->stride,
                             format.sample_type, target.pixels + y * target.stride,
                             (ptrdiff_t)view->rect.width * format.channel_count);
}

static NfhStatus render_image(const NfhMemoryImage *target, const void *context)
{
  const NfhImage *image = context;
  image->visit(image, NFH_READ, target->view.rect, convert_view,
               &(ConvertContext){image->format, target});
  return NFH_OK;
}

NfhPixelSource nfh_pixel_source_from_image(const NfhImage *image)
{
  return (NfhPixelSource){.width = image->width,
                          .height = image->height,
                          .channel_count = image->format.channel_count,
                          .is_high_depth = image->format.sample_type != NFH_SAMPLE_U8,
                          .render = render_image,
                          .context = image};
}

bool nfh_write_options_validate(const NfhWriteOptions *options, GError **error)
{
  const char *format = nfh_output_format_get_extension(options->format);
  g_autoptr(GString) valid_values = g_string_new("0");
  bool has_valid_bits = options->bits == 0;
  for (int bits = output_formats[options->format].min_bits;
       bits <= output_formats[options->format].max_bits; bits *= 2) {
    g_string_append_printf(valid_values, ", %d", bits);
    has_valid_bits |= options->bits == bits;
  }
  if (!has_valid_bits)
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                         _("`bits` is %d; the valid values for `format` %s are %s."), options->bits,
                         format, valid_values->str);

  const bool is_compressed = options->compression != NFH_COMPRESSION_NONE;
  if ((is_compressed || options->mipmaps) && options->format != NFH_OUTPUT_FORMAT_DDS)
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                         _("`%s` requires `format` dds, but `format` is %s."),
                         is_compressed ? "compression" : "mipmaps", format);
  if (is_compressed && options->bits > 8)
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                         _("`bits` is %d; the valid values with `compression` are 0, 8."),
                         options->bits);
  return true;
}

static NfhSampleType select_sample_type(const NfhPixelSource *source,
                                        const NfhWriteOptions *options)
{
  const int requested_bits = options->bits ? options->bits : source->is_high_depth ? 16 : 8;
  const int bits = nfh_clamp(requested_bits, output_formats[options->format].min_bits,
                             output_formats[options->format].max_bits);
  if (bits == 16)
    return options->format == NFH_OUTPUT_FORMAT_EXR ? NFH_SAMPLE_HALF : NFH_SAMPLE_U16;
  return bits == 8 ? NFH_SAMPLE_U8 : NFH_SAMPLE_FLOAT;
}

/* The source's block height, unless such a band is too small to compress well or too large. */
static int select_band_height(const NfhPixelSource *source, ptrdiff_t row_size)
{
  constexpr ptrdiff_t MIN_BAND_SIZE = 256 << 10;
  constexpr ptrdiff_t MAX_BAND_SIZE = 32 << 20;
  int height = source->block_height ? source->block_height : 128;
  while (height * row_size < MIN_BAND_SIZE)
    height *= 2;
  while (height * row_size > MAX_BAND_SIZE)
    height = (height + 1) / 2;
  return MIN(height, source->height);
}

bool nfh_write_image(GOutputStream *stream, const NfhPixelSource *source,
                     const NfhWriteOptions *options, GError **error)
{
  if (!nfh_write_options_validate(options, error) ||
      !nfh_check_image_size(source->width, source->height, error))
    return false;
  NfhEncoder encoder = {stream, source, options,
                        .format = {select_sample_type(source, options), source->channel_count}};
  encoder.row_size = source->width * nfh_format_get_pixel_size(encoder.format);
  encoder.band_height = select_band_height(source, encoder.row_size);
  if (options->map_name)
    g_snprintf(encoder.marker, sizeof encoder.marker, NFH_MARKER_PREFIX "%s", options->map_name);
  return output_formats[options->format].encode(&encoder, error);
}
