/* The DirectDraw Surface header. Names follow Microsoft's documentation. */
#pragma once

#include "io/encoder.h"

#define NFH_FOURCC(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

typedef struct {
  uint32_t size, flags, fourcc, bit_count;
  uint32_t masks[4]; /* RGBA */
} NfhDdsPixelFormat;

typedef struct {
  char magic[4];
  uint32_t size, flags, height, width, pitch_or_linear_size, depth, level_count;
  char marker[NFH_MARKER_SIZE]; /* the first 9 of 11 reserved words; NVTT signs the last two */
  uint32_t reserved[2];
  NfhDdsPixelFormat format;
  uint32_t caps[5];
} NfhDdsHeader;
static_assert(sizeof(NfhDdsHeader) == 128);

/* Follows the header if `fourcc` is DX10. */
typedef struct {
  uint32_t dxgi_format, dimension, flags, array_size, alpha_mode;
} NfhDdsExtension;

enum {
  NFH_DDSD_REQUIRED = 0x1007,
  NFH_DDSD_PITCH = 0x8,
  NFH_DDSD_MIPMAPCOUNT = 0x20000,
  NFH_DDSD_LINEARSIZE = 0x80000,

  NFH_DDSCAPS_COMPLEX = 0x8,
  NFH_DDSCAPS_TEXTURE = 0x1000,
  NFH_DDSCAPS_MIPMAP = 0x400000,

  NFH_DDS_DIMENSION_TEXTURE2D = 3,

  NFH_DDPF_ALPHAPIXELS = 0x1,
  NFH_DDPF_ALPHA = 0x2,
  NFH_DDPF_FOURCC = 0x4,
  NFH_DDPF_RGB = 0x40,
  NFH_DDPF_LUMINANCE = 0x20000,

  NFH_FOURCC_DX10 = NFH_FOURCC('D', 'X', '1', '0'),
  NFH_FOURCC_BC3 = NFH_FOURCC('D', 'X', 'T', '5'),
  NFH_FOURCC_BC4 = NFH_FOURCC('A', 'T', 'I', '1'),
  NFH_FOURCC_BC5 = NFH_FOURCC('A', 'T', 'I', '2'),

  NFH_DXGI_R16G16B16A16_UNORM = 11,
  NFH_DXGI_R16_UNORM = 56,
};

/* The pixel format and the levels of a file that is being written. */
typedef struct {
  int width, height, level_count;
  uint32_t fourcc;            /* of the block compression, or 0 */
  NfhPixelFormat file_format; /* without block compression */
  int unit_edge, unit_size;   /* a unit is a block or a pixel: its edge length and its bytes */
  goffset header_size;
} NfhDdsLayout;

/* Selects the layout, and writes the header that describes it. */
bool nfh_dds_write_header(const NfhEncoder *encoder, NfhDdsLayout *layout, GError **error);

static inline NfhRect nfh_dds_get_level_bounds(const NfhDdsLayout *layout, int level)
{
  return (NfhRect){0, 0, MAX(layout->width >> level, 1), MAX(layout->height >> level, 1)};
}

/* The bytes of `width` by `height` texels. */
static inline size_t nfh_dds_get_encoded_size(const NfhDdsLayout *layout, size_t width,
                                              size_t height)
{
  const size_t edge = layout->unit_edge;
  return (width + edge - 1) / edge * ((height + edge - 1) / edge) * layout->unit_size;
}
