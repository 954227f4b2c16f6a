/* A pass takes the image tile by tile through several levels of the mip chain, and keeps only the
 * level after those in memory, as the input of the next pass. */
#include "io/dds/header.h"
#include "io/dds/kernels.h"
#include "io/samples.h"

constexpr int MAX_PASS_LEVEL_COUNT = 4;
/* So that a tile is whole blocks at each level of a pass. */
constexpr int TILE_ALIGNMENT = 4 << (MAX_PASS_LEVEL_COUNT - 1);
/* How far the footprint of a tile's last level can exceed the tile, if sizes are odd. */
constexpr int MAX_OVERLAP = 1 << MAX_PASS_LEVEL_COUNT;

typedef struct {
  const NfhEncoder *encoder;
  NfhDdsLayout layout;
  int tile_width, tile_height;
  const float *opaque_row;

  int first_level, end_level; /* those that the current pass encodes */
  NfhMipTile input, output;   /* all of first_level, unless that is 0, and all of end_level */
  /* A band's buffer holds two tiles, a tile's rendered pixels, and then each encoded level. */
  size_t tile_size, level_offsets[MAX_PASS_LEVEL_COUNT];
} DdsEncoder;

/* The part of `level` that belongs to a rectangle of the pass's first level. It may be empty. */
static NfhRect scale_rect(const DdsEncoder *dds, NfhRect rect, int level)
{
  const int shift = level - dds->first_level;
  return nfh_rect_intersect((NfhRect){rect.x >> shift, rect.y >> shift,
                                      ((rect.width - 1) >> shift) + 1,
                                      ((rect.height - 1) >> shift) + 1},
                            nfh_dds_get_level_bounds(&dds->layout, level));
}

/* The part of `level` that a tile encodes, or needs for the later levels of the pass. */
static NfhRect get_required_rect(const DdsEncoder *dds, NfhRect tile, int level)
{
  NfhRect rect = scale_rect(dds, tile, level);
  if (level == dds->end_level || level + 1 == dds->layout.level_count)
    return rect;
  const NfhRect bounds = nfh_dds_get_level_bounds(&dds->layout, level);
  const NfhRect next = get_required_rect(dds, tile, level + 1);
  if (!nfh_rect_is_empty(next)) {
    rect.width = MAX(rect.width, 2 * next.width + bounds.width % 2);
    rect.height = MAX(rect.height, 2 * next.height + bounds.height % 2);
  }
  return nfh_rect_intersect(rect, bounds);
}

static size_t get_plane_length(int width, int height)
{
  return (size_t)(width + NFH_MIP_ROW_PADDING) * height;
}

/* `values` has room for NFH_MIP_PLANE_COUNT planes. */
static NfhMipTile make_tile(const DdsEncoder *dds, NfhRect rect, float *values)
{
  const NfhPixelFormat format = dds->encoder->format;
  const bool has_color = !nfh_format_is_gray(format);
  const bool is_used[] = {true, has_color, has_color, nfh_format_has_alpha(format),
                          has_color && dds->encoder->source->is_normal_map &&
                              dds->layout.level_count > 1};
  NfhMipTile tile;
  for (int i = 0; i < NFH_MIP_PLANE_COUNT; i++)
    tile.planes[i] = (NfhPlane){
        rect, is_used[i] ? values + i * get_plane_length(rect.width, rect.height) : nullptr,
        rect.width + NFH_MIP_ROW_PADDING};
  return tile;
}

static void copy_tile(const NfhMipTile *source, const NfhMipTile *destination, NfhRect rect)
{
  for (int i = 0; i < NFH_MIP_PLANE_COUNT; i++)
    if (source->planes[i].values) {
      const NfhPlane part = nfh_plane_crop(&destination->planes[i], rect);
      nfh_plane_copy(&source->planes[i], &part);
    }
}

/* Repeats the last column and row of `rect` to complete its blocks. */
static NfhBlockRows get_block_rows(const DdsEncoder *dds, const NfhMipTile *tile, int channel,
                                   NfhRect rect, int y)
{
  const bool is_gray_copy = !tile->planes[channel].values && channel < 3;
  const NfhPlane *plane = &tile->planes[is_gray_copy ? 0 : channel];
  if (!plane->values)
    return (NfhBlockRows){{dds->opaque_row, dds->opaque_row, dds->opaque_row, dds->opaque_row}};
  NfhBlockRows block_rows = {};
  for (int i = 0; i < dds->layout.unit_edge; i++) {
    float *row = nfh_plane_get_pointer(plane, rect.x, rect.y + MIN(y + i, rect.height - 1));
    for (int x = rect.width; x % dds->layout.unit_edge; x++)
      row[x] = row[rect.width - 1];
    block_rows.rows[i] = row;
  }
  return block_rows;
}

static void encode_row(const DdsEncoder *dds, const NfhBlockRows rgba[4], int width, uint8_t *units)
{
  const NfhIsa isa = nfh_isa_detect();
  const int block_count = (width + 3) / 4;
  if (dds->layout.fourcc == NFH_FOURCC_BC3) {
    nfh_bc4_kernels(isa)->encode_bc4(&rgba[3], !dds->encoder->source->has_data_alpha, block_count,
                                     units, 16);
    nfh_bc1_kernels(isa)->encode_bc1(rgba, block_count, units + 8, 16);
  } else if (dds->layout.fourcc) {
    for (ptrdiff_t channel = 0; channel < dds->layout.unit_size / 8; channel++)
      nfh_bc4_kernels(isa)->encode_bc4(&rgba[channel], false, block_count, units + 8 * channel,
                                       dds->layout.unit_size);
  } else {
    const int red = dds->layout.file_format.sample_type == NFH_SAMPLE_U8 ? 2 : 0; /* BGRA or RGBA */
    const float *rows[] = {rgba[red].rows[0], rgba[1].rows[0], rgba[2 - red].rows[0],
                           rgba[3].rows[0]};
    nfh_sample_kernels(isa)->pack_row(rows, dds->layout.file_format, units, width);
  }
}

/* `band_units` is the encoded band of `level` whose top row is that of `rect`. */
static void encode_rect(const DdsEncoder *dds, const NfhMipTile *tile, int level, NfhRect rect,
                        uint8_t *band_units)
{
  if (level > 0 && tile->planes[NFH_MIP_Z_PLANE].values)
    nfh_mip_kernels(nfh_isa_detect())->renormalize_tile(tile, dds->encoder->source->packing);
  for (int y = 0; y < rect.height; y += dds->layout.unit_edge) {
    NfhBlockRows rgba[4];
    for (int channel = 0; channel < 4; channel++)
      rgba[channel] = get_block_rows(dds, tile, channel, rect, y);
    encode_row(dds, rgba, rect.width,
               band_units +
                   nfh_dds_get_encoded_size(
                       &dds->layout, nfh_dds_get_level_bounds(&dds->layout, level).width, y) +
                   nfh_dds_get_encoded_size(&dds->layout, rect.x, 1));
  }
}

static bool encode_tile(const DdsEncoder *dds, NfhRect rect, uint8_t *buffer, GError **error)
{
  const NfhMipKernels *kernels = nfh_mip_kernels(nfh_isa_detect());
  const NfhPixelSource *source = dds->encoder->source;
  NfhRect required = get_required_rect(dds, rect, dds->first_level);
  NfhMipTile tile = make_tile(dds, required, (float *)buffer);
  float *pixels = (float *)(buffer + 2 * dds->tile_size);
  if (dds->first_level > 0)
    copy_tile(&dds->input, &tile, required);
  else if (nfh_encoder_render(dds->encoder, NFH_SAMPLE_FLOAT, required, pixels, error))
    kernels->split_channels(pixels, source->channel_count, source->packing, &tile);
  else
    return false;

  for (int level = dds->first_level; level < dds->end_level; level++) {
    const int index = level - dds->first_level;
    const NfhRect bounds = nfh_dds_get_level_bounds(&dds->layout, level);
    required =
        level + 1 < dds->layout.level_count ? get_required_rect(dds, rect, level + 1) : (NfhRect){};
    const NfhMipTile next =
        make_tile(dds, required, (float *)(buffer + (index + 1) % 2 * dds->tile_size));
    for (int i = 0; i < NFH_MIP_PLANE_COUNT; i++)
      if (tile.planes[i].values)
        kernels->downsample_plane(&tile.planes[i], bounds.width, bounds.height, &next.planes[i]);
    encode_rect(dds, &tile, level, scale_rect(dds, rect, level),
                buffer + dds->level_offsets[index]);
    if (nfh_rect_is_empty(required))
      return true;
    tile = next;
  }
  copy_tile(&tile, &dds->output, required);
  return true;
}

static bool encode_band(const NfhBand *band, void *context, GError **error)
{
  const DdsEncoder *dds = context;
  for (int x = 0; x < nfh_dds_get_level_bounds(&dds->layout, dds->first_level).width;
       x += dds->tile_width)
    if (!encode_tile(dds, (NfhRect){x, band->y, dds->tile_width, band->row_count}, band->buffer,
                     error))
      return false;
  return true;
}

static bool write_band(const NfhBand *band, void *context, GError **error)
{
  const DdsEncoder *dds = context;
  goffset level_offset = dds->layout.header_size;
  for (int level = 0; level < dds->end_level; level++) {
    const NfhRect bounds = nfh_dds_get_level_bounds(&dds->layout, level);
    if (level >= dds->first_level) {
      const NfhRect rect = scale_rect(dds, (NfhRect){0, band->y, 1, band->row_count}, level);
      if (!nfh_encoder_write_at(
              dds->encoder,
              level_offset + nfh_dds_get_encoded_size(&dds->layout, bounds.width, rect.y),
              band->buffer + dds->level_offsets[level - dds->first_level],
              nfh_dds_get_encoded_size(&dds->layout, bounds.width, rect.height), error))
        return false;
    }
    level_offset += nfh_dds_get_encoded_size(&dds->layout, bounds.width, bounds.height);
  }
  return true;
}

static bool run_pass(DdsEncoder *dds, GError **error)
{
  const NfhRect bounds = nfh_dds_get_level_bounds(&dds->layout, dds->first_level);
  NfhBandPipeline pipeline = nfh_encoder_make_pipeline(dds->encoder);
  pipeline.height = bounds.height;
  pipeline.band_height = dds->tile_height;
  pipeline.stages[0] = (NfhBandStage){encode_band, dds, .is_serial = false};
  pipeline.stages[1] = (NfhBandStage){write_band, dds, .is_serial = true};
  if (dds->first_level > 0)
    pipeline.report_progress = nullptr; /* later passes are 1/256 of the work */

  const int row_count = MIN(dds->tile_height + MAX_OVERLAP, bounds.height);
  dds->tile_size = sizeof(float) * NFH_MIP_PLANE_COUNT *
                   get_plane_length(MIN(dds->tile_width + MAX_OVERLAP, bounds.width), row_count);
  pipeline.buffer_size = 3 * dds->tile_size;
  for (int level = dds->first_level; level < dds->end_level; level++) {
    const NfhRect rect = scale_rect(dds, (NfhRect){0, 0, bounds.width, dds->tile_height}, level);
    dds->level_offsets[level - dds->first_level] = pipeline.buffer_size;
    pipeline.buffer_size += nfh_dds_get_encoded_size(&dds->layout, rect.width, rect.height);
  }
  return nfh_band_pipeline_run(&pipeline, error);
}

static bool write_levels(DdsEncoder *dds, GError **error)
{
  g_autofree float *input_values = nullptr;
  for (; dds->first_level < dds->layout.level_count; dds->first_level = dds->end_level) {
    dds->end_level = MIN(dds->first_level + MAX_PASS_LEVEL_COUNT, dds->layout.level_count);
    const NfhRect bounds = dds->end_level < dds->layout.level_count
                               ? nfh_dds_get_level_bounds(&dds->layout, dds->end_level)
                               : (NfhRect){0, 0, 1, 1};
    g_autofree float *output_values =
        g_try_new(float, NFH_MIP_PLANE_COUNT *get_plane_length(bounds.width, bounds.height));
    if (!output_values)
      return nfh_check_status(NFH_OUT_OF_MEMORY, error);
    dds->output = make_tile(dds, bounds, output_values);
    if (!run_pass(dds, error))
      return false;
    dds->input = dds->output;
    g_free(input_values);
    input_values = g_steal_pointer(&output_values);
  }
  return true;
}

static int align_tile_size(int size)
{
  return (size + TILE_ALIGNMENT - 1) / TILE_ALIGNMENT * TILE_ALIGNMENT;
}

bool nfh_encode_dds(const NfhEncoder *encoder, GError **error)
{
  const NfhPixelSource *source = encoder->source;
  DdsEncoder dds = {.encoder = encoder,
                    .tile_width = align_tile_size(source->block_width ? source->block_width : 512),
                    .tile_height =
                        align_tile_size(source->block_height ? source->block_height : 128)};
  const int opaque_length = dds.tile_width + NFH_MIP_ROW_PADDING;
  g_autofree float *opaque_row = g_new(float, opaque_length);
  for (int x = 0; x < opaque_length; x++)
    opaque_row[x] = 1;
  dds.opaque_row = opaque_row;
  return nfh_dds_write_header(encoder, &dds.layout, error) && write_levels(&dds, error);
}
