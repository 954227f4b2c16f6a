/* The largest level of a DDS file's first surface: uncompressed, or BC1 to BC5. */
#include "io/dds/header.h"
#include "io/decoder.h"

typedef enum : uint8_t {
  CODING_SAMPLES, /* already in `format` */
  CODING_BIT_FIELDS,
  CODING_BC1,
  CODING_BC2,
  CODING_BC3,
  CODING_BC4,
  CODING_BC5,
  CODING_BC4_SIGNED,
  CODING_BC5_SIGNED,
} Coding;

typedef struct {
  uint8_t first_dxgi_format, last_dxgi_format;
  uint32_t fourccs[2];
  Coding coding;
  NfhPixelFormat format;
  NfhBitFields fields;
} SurfaceFormat;

#define SAMPLES(type, count) CODING_SAMPLES, .format = {NFH_SAMPLE_##type, count}
#define BIT_FIELDS(bit_count, ...) CODING_BIT_FIELDS, .fields = {bit_count, {__VA_ARGS__}}
#define BLOCKS(coding, count) CODING_##coding, .format = {NFH_SAMPLE_U8, count}

/* A range of DXGI formats includes the typeless and the sRGB one. Small FourCCs are D3DFORMATs. */
static const SurfaceFormat surface_formats[] = {
    {2, 2, {116}, SAMPLES(FLOAT, 4)},
    {6, 6, {}, SAMPLES(FLOAT, 3)},
    {10, 10, {113}, SAMPLES(HALF, 4)},
    {NFH_DXGI_R16G16B16A16_UNORM, 11, {36}, SAMPLES(U16, 4)},
    {23, 24, {}, BIT_FIELDS(32, 0x3ff, 0xffc00, 0x3ff00000, 0xc0000000)},
    {27, 29, {}, SAMPLES(U8, 4)},
    {35, 35, {}, BIT_FIELDS(32, 0xffff, 0xffff0000)},
    {39, 41, {114}, SAMPLES(FLOAT, 1)},
    {48, 49, {}, BIT_FIELDS(16, 0xff, 0xff00)},
    {54, 54, {111}, SAMPLES(HALF, 1)},
    {55, NFH_DXGI_R16_UNORM, {}, SAMPLES(U16, 1)},
    {60, 61, {}, SAMPLES(U8, 1)},
    {65, 65, {}, SAMPLES(U8, 1)},
    {70, 72, {NFH_FOURCC('D', 'X', 'T', '1')}, BLOCKS(BC1, 3)},
    {73, 75, {NFH_FOURCC('D', 'X', 'T', '3')}, BLOCKS(BC2, 4)},
    {76, 78, {NFH_FOURCC_BC3}, BLOCKS(BC3, 4)},
    {79, 80, {NFH_FOURCC_BC4, NFH_FOURCC('B', 'C', '4', 'U')}, BLOCKS(BC4, 1)},
    {81, 81, {NFH_FOURCC('B', 'C', '4', 'S')}, BLOCKS(BC4_SIGNED, 1)},
    {82, 83, {NFH_FOURCC_BC5, NFH_FOURCC('B', 'C', '5', 'U')}, BLOCKS(BC5, 3)},
    {84, 84, {NFH_FOURCC('B', 'C', '5', 'S')}, BLOCKS(BC5_SIGNED, 3)},
    {85, 85, {}, BIT_FIELDS(16, 0xf800, 0x7e0, 0x1f)},
    {87, 87, {}, BIT_FIELDS(32, 0xff0000, 0xff00, 0xff, 0xff000000)},
    {88, 88, {}, BIT_FIELDS(32, 0xff0000, 0xff00, 0xff)},
    {90, 91, {}, BIT_FIELDS(32, 0xff0000, 0xff00, 0xff, 0xff000000)},
    {92, 93, {}, BIT_FIELDS(32, 0xff0000, 0xff00, 0xff)},
};

typedef uint8_t Texels[16][4];

static bool find_masked_format(NfhDecoder *decoder, const NfhDdsPixelFormat *format,
                               SurfaceFormat *surface)
{
  if (!(format->flags & (NFH_DDPF_RGB | NFH_DDPF_LUMINANCE | NFH_DDPF_ALPHA)))
    return nfh_decoder_fail_unsupported(decoder, "ddspf.dwFlags", format->flags);
  if (format->bit_count % 8 || format->bit_count < 8 || format->bit_count > 32)
    return nfh_decoder_fail_invalid(decoder, "ddspf.dwRGBBitCount", format->bit_count);
  const bool has_color = format->flags & NFH_DDPF_RGB;
  const bool is_alpha_only = !(format->flags & (NFH_DDPF_RGB | NFH_DDPF_LUMINANCE));
  const bool has_alpha = format->flags & NFH_DDPF_ALPHAPIXELS && !is_alpha_only;
  *surface = (SurfaceFormat){
      .coding = BIT_FIELDS(format->bit_count, format->masks[is_alpha_only ? 3 : 0],
                           has_color ? format->masks[1] : 0, has_color ? format->masks[2] : 0,
                           has_alpha ? format->masks[3] : 0)};
  return true;
}

static bool find_surface_format(NfhDecoder *decoder, const NfhDdsPixelFormat *format,
                                SurfaceFormat *surface)
{
  if (!(format->flags & NFH_DDPF_FOURCC) || !format->fourcc)
    return find_masked_format(decoder, format, surface);
  NfhDdsExtension extension = {};
  const bool has_extension = format->fourcc == NFH_FOURCC_DX10;
  if (has_extension && !nfh_decoder_read(decoder, &extension, sizeof extension))
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS(surface_formats); i++) {
    *surface = surface_formats[i];
    if (format->fourcc == surface->fourccs[0] || format->fourcc == surface->fourccs[1] ||
        (extension.dxgi_format >= surface->first_dxgi_format &&
         extension.dxgi_format <= surface->last_dxgi_format))
      return true;
  }
  return has_extension ? nfh_decoder_fail_unsupported(decoder, "dxgiFormat", extension.dxgi_format)
                       : nfh_decoder_fail_unsupported(decoder, "ddspf.dwFourCC", format->fourcc);
}

/* BC1 alone has a mode with three colors and a transparent black. */
static void decode_color_block(uint64_t block, bool is_bc1, Texels texels)
{
  uint8_t colors[4][3];
  for (int i = 0; i < 2; i++) {
    const uint16_t rgb565 = block >> 16 * i;
    colors[i][0] = ((rgb565 >> 11) * 255 + 15) / 31;
    colors[i][1] = ((rgb565 >> 5 & 63) * 255 + 31) / 63;
    colors[i][2] = ((rgb565 & 31) * 255 + 15) / 31;
  }
  const bool has_four_colors = !is_bc1 || (uint16_t)block > (uint16_t)(block >> 16);
  for (int channel = 0; channel < 3; channel++) {
    const int a = colors[0][channel], b = colors[1][channel];
    colors[2][channel] = has_four_colors ? (2 * a + b + 1) / 3 : (a + b + 1) / 2;
    colors[3][channel] = has_four_colors ? (a + 2 * b + 1) / 3 : 0;
  }
  for (int i = 0; i < 16; i++) {
    const int index = block >> (32 + 2 * i) & 3;
    memcpy(texels[i], colors[index], 3);
    texels[i][3] = has_four_colors || index != 3 ? 255 : 0;
  }
}

static void decode_channel_block(uint64_t block, bool is_signed, Texels texels, int channel)
{
  const int max_value = is_signed ? 254 : 255;
  const int a = is_signed ? MAX((int8_t)block + 127, 0) : (uint8_t)block;
  const int b = is_signed ? MAX((int8_t)(block >> 8) + 127, 0) : (uint8_t)(block >> 8);
  const int step_count = a > b ? 7 : 5;
  uint8_t values[8] = {[7] = 255};
  for (int step = 0; step <= step_count; step++) {
    const int index = step == 0 ? 0 : step == step_count ? 1 : step + 1;
    const int divisor = step_count * max_value;
    values[index] = (((step_count - step) * a + step * b) * 255 + divisor / 2) / divisor;
  }
  for (int i = 0; i < 16; i++)
    texels[i][channel] = values[block >> (16 + 3 * i) & 7];
}

static void decode_block(Coding coding, const uint64_t *block, Texels texels)
{
  const bool is_signed = coding >= CODING_BC4_SIGNED;
  if (coding <= CODING_BC3)
    decode_color_block(block[coding != CODING_BC1], coding == CODING_BC1, texels);
  if (coding >= CODING_BC3)
    decode_channel_block(block[0], is_signed, texels, coding == CODING_BC3 ? 3 : 0);
  if (coding == CODING_BC5 || coding == CODING_BC5_SIGNED)
    decode_channel_block(block[1], is_signed, texels, 1);
  for (int i = 0; coding == CODING_BC2 && i < 16; i++)
    texels[i][3] = (block[0] >> 4 * i & 15) * 17;
}

static size_t get_block_size(Coding coding)
{
  return coding == CODING_BC1 || coding == CODING_BC4 || coding == CODING_BC4_SIGNED ? 8 : 16;
}

/* Nothing in the header says whether BC1 has transparent texels. Restores the file's position. */
static bool has_bc1_transparency(NfhDecoder *decoder, const NfhDdsHeader *header)
{
  const gint64 position = ftello(decoder->file);
  const guint64 block_count = (header->width + 3ull) / 4 * ((header->height + 3ull) / 4);
  bool has_transparency = false;
  uint64_t block;
  for (guint64 i = 0; !has_transparency && i < block_count && fread(&block, 8, 1, decoder->file);
       i++)
    has_transparency =
        (uint16_t)block <= (uint16_t)(block >> 16) && (block >> 32 & block >> 33 & 0x55555555) != 0;
  fseeko(decoder->file, position, SEEK_SET);
  return has_transparency;
}

typedef struct {
  Coding coding;
  Texels *texels; /* of one row of blocks */
  int y;
} BlockReader;

static bool read_block_row(NfhDecoder *decoder, uint8_t *row, void *context)
{
  BlockReader *reader = context;
  const size_t y = reader->y++ % 4, width = decoder->info.width;
  for (size_t x = 0; y == 0 && x < width; x += 4) {
    uint64_t block[2];
    if (!nfh_decoder_read(decoder, block, get_block_size(reader->coding)))
      return false;
    decode_block(reader->coding, block, reader->texels[x / 4]);
  }
  const Texels *texels = reader->texels;
  const size_t channel_count = decoder->format.channel_count;
  for (size_t x = 0; x < width; x++)
    memcpy(row + x * channel_count, texels[x / 4][4 * y + x % 4], 4);
  return true;
}

bool nfh_decode_dds(NfhDecoder *decoder)
{
  NfhDdsHeader header;
  SurfaceFormat surface = {};
  if (!nfh_decoder_read(decoder, &header, sizeof header) ||
      !find_surface_format(decoder, &header.format, &surface))
    return false;
  nfh_decoder_parse_marker(decoder, header.marker, sizeof header.marker);

  if (surface.coding == CODING_SAMPLES)
    return nfh_decoder_begin_image(decoder, surface.format, header.width, header.height,
                                   8.0 * nfh_format_get_pixel_size(surface.format)) &&
           nfh_decoder_read_rows(decoder, (NfhRowLayout){});
  const NfhPackedFormat packed = {.fields = surface.fields};
  if (surface.coding == CODING_BIT_FIELDS)
    return nfh_decoder_begin_image(decoder, nfh_packed_format_get_unpacked(&packed), header.width,
                                   header.height, surface.fields.bit_count) &&
           nfh_decoder_read_rows(decoder, (NfhRowLayout){.packed = &packed});

  if (surface.coding == CODING_BC1 && !decoder->is_probe)
    surface.format.channel_count += has_bc1_transparency(decoder, &header);
  if (!nfh_decoder_begin_image(decoder, surface.format, header.width, header.height,
                               8.0 * get_block_size(surface.coding) / 16))
    return false;
  g_autofree Texels *texels = g_new0(Texels, header.width / 4 + 1);
  return nfh_decoder_read_rows(decoder, (NfhRowLayout){.read_row = read_block_row,
                                                       &(BlockReader){surface.coding, texels, 0}});
}
