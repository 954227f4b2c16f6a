#include "io/dds/header.h"

#include <glib/gi18n-lib.h>

static uint32_t select_fourcc(const NfhPixelSource *source, NfhCompression compression)
{
  if (compression == NFH_COMPRESSION_BC5 && (source->is_normal_map || source->channel_count == 1))
    return source->channel_count == 1 ? NFH_FOURCC_BC4 : NFH_FOURCC_BC5;
  return compression == NFH_COMPRESSION_NONE ? 0 : NFH_FOURCC_BC3;
}

static NfhDdsLayout select_layout(const NfhEncoder *encoder)
{
  const NfhPixelSource *source = encoder->source;
  NfhDdsLayout layout = {
      .width = source->width,
      .height = source->height,
      .level_count =
          encoder->options->mipmaps ? g_bit_storage(MAX(source->width, source->height)) : 1,
      .fourcc = select_fourcc(source, encoder->options->compression),
      .file_format = {encoder->format.sample_type, source->channel_count == 1 ? 1 : 4}};
  const int block_size = layout.fourcc == NFH_FOURCC_BC4 ? 8 : 16;
  layout.unit_edge = layout.fourcc ? 4 : 1;
  layout.unit_size = layout.fourcc ? block_size : nfh_format_get_pixel_size(layout.file_format);
  return layout;
}

bool nfh_dds_write_header(const NfhEncoder *encoder, NfhDdsLayout *layout, GError **error)
{
  *layout = select_layout(encoder);
  if (layout->fourcc == NFH_FOURCC_BC5 && encoder->source->has_data_alpha)
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                         _("`compression` bc5 has no alpha channel, which `packing` dxt5nm and "
                           "`alpha` height need. Use bc3."));

  const bool has_mipmaps = layout->level_count > 1,
             is_gray = layout->file_format.channel_count == 1;
  const bool has_extension = !layout->fourcc && layout->file_format.sample_type == NFH_SAMPLE_U16;
  NfhDdsHeader header = {
      .magic = {'D', 'D', 'S', ' '},
      .size = sizeof header - sizeof header.magic,
      .flags = NFH_DDSD_REQUIRED | (layout->fourcc ? NFH_DDSD_LINEARSIZE : NFH_DDSD_PITCH) |
               (has_mipmaps ? NFH_DDSD_MIPMAPCOUNT : 0),
      .height = layout->height,
      .width = layout->width,
      .pitch_or_linear_size =
          nfh_dds_get_encoded_size(layout, layout->width, layout->fourcc ? layout->height : 1),
      .level_count = has_mipmaps ? layout->level_count : 0,
      .format = {.flags = NFH_DDPF_FOURCC,
                 .fourcc = has_extension ? NFH_FOURCC_DX10 : layout->fourcc},
      .caps = {NFH_DDSCAPS_TEXTURE | (has_mipmaps ? NFH_DDSCAPS_COMPLEX | NFH_DDSCAPS_MIPMAP : 0)}};
  if (!header.format.fourcc)
    header.format = is_gray ? (NfhDdsPixelFormat){0, NFH_DDPF_LUMINANCE, 0, 8, {0xff}}
                            : (NfhDdsPixelFormat){0,
                                                  NFH_DDPF_RGB | NFH_DDPF_ALPHAPIXELS,
                                                  0,
                                                  32,
                                                  {0xff0000, 0xff00, 0xff, 0xff000000}};
  header.format.size = sizeof header.format;
  memcpy(header.marker, encoder->marker, sizeof header.marker);
  const NfhDdsExtension extension = {.dxgi_format =
                                         is_gray ? NFH_DXGI_R16_UNORM : NFH_DXGI_R16G16B16A16_UNORM,
                                     .dimension = NFH_DDS_DIMENSION_TEXTURE2D,
                                     .array_size = 1};
  layout->header_size = sizeof header + (has_extension ? sizeof extension : 0);
  return nfh_encoder_write(encoder, &header, sizeof header, error) &&
         (!has_extension || nfh_encoder_write(encoder, &extension, sizeof extension, error));
}
