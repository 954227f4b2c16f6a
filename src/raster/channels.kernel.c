#include "raster/channels.h"

#include "simd/pixels.h"

#include <math.h>

/* The luminance weights, in hundredths. */
static constexpr int RED_WEIGHT = 30;
static constexpr int GREEN_WEIGHT = 59;
static constexpr int BLUE_WEIGHT = 11;

/* The weighted sum for exact sample types, and otherwise the weighted mean. Both are exact for a
 * gray pixel. */
NFH_INLINE NfhVecF32 mix_channels(NfhPixelFormat format, NfhVecRgba p, float red, float green,
                                  float blue)
{
  const float total = red + green + blue;
  if (nfh_format_is_gray(format))
    return nfh_height_is_exact(format.sample_type) ? p.g * total : p.g;
  if (nfh_height_is_exact(format.sample_type))
    return p.r * red + p.g * green + p.b * blue;
  return p.g + ((p.r - p.g) * (red / total) + (p.b - p.g) * (blue / total));
}

NFH_INLINE NfhVecI32 round_to_byte(NfhVecF32 values, float max_value)
{
  return nfh_vec_quantize(NFH_SAMPLE_U8, nfh_vec_saturate(values * (1 / max_value)));
}

/* The 24-bit integer with red as its high byte, less `bias`. Rounding each channel recovers the
 * bytes of an image that was converted to another precision. */
static NfhVecF32 decode_rgb24(NfhVecF32 r, NfhVecF32 g, NfhVecF32 b, float max_value, int bias)
{
  const NfhVecI32 code = round_to_byte(r, max_value) << 16 | round_to_byte(g, max_value) << 8 |
                         round_to_byte(b, max_value);
  return nfh_vec_select(nfh_vec_is_not_nan(r + g + b), nfh_vec_to_f32(code - bias),
                        nfh_vec_splat(NAN));
}

NFH_INLINE NfhVecF32 compute_height(NfhPixelFormat format, const NfhHeightSource *heights,
                                    NfhVecRgba p)
{
  if (__builtin_expect(heights->source == NFH_SOURCE_LUMINANCE, 1))
    return mix_channels(format, p, RED_WEIGHT, GREEN_WEIGHT, BLUE_WEIGHT);

  switch (heights->source) {
  case NFH_SOURCE_AVERAGE:
    return mix_channels(format, p, 1, 1, 1);
  case NFH_SOURCE_VALUE:
    return nfh_vec_select(nfh_vec_is_not_nan(p.r) & nfh_vec_is_not_nan(p.g),
                          nfh_vec_max(nfh_vec_max(p.r, p.g), p.b), nfh_vec_splat(NAN));
  case NFH_SOURCE_RED:
    return p.r;
  case NFH_SOURCE_GREEN:
    return p.g;
  case NFH_SOURCE_BLUE:
    return p.b;
  case NFH_SOURCE_ALPHA:
    return p.a;
  case NFH_SOURCE_WEIGHTS:
    if (!nfh_sample_type_is_integer(format.sample_type))
      p.g = nfh_vec_select(nfh_vec_is_valid_sample(p.g), p.g, nfh_vec_splat(NAN));
    return p.r * heights->weights[0] + p.g * heights->weights[1] + p.b * heights->weights[2];
  default:
    return decode_rgb24(p.r, p.g, p.b, (float)nfh_sample_type_get_max_value(format.sample_type),
                        heights->source == NFH_SOURCE_TERRARIUM ? 32768 * 256 : 0);
  }
}

typedef struct {
  const uint8_t *pixels;
  const uint8_t *prefetched; /* a later row */
  float *heights;
  int width;
} Row;

/* Sets the row from column `x` on. Returns whether those pixels were opaque. */
NFH_INLINE bool load_row(NfhPixelFormat format, const NfhHeightSource *heights, Row row, int x)
{
  const ptrdiff_t pixel_size = nfh_format_get_pixel_size(format);
  const float max_value = (float)nfh_sample_type_get_max_value(format.sample_type);
  const int32_t sign = heights->invert ? INT32_MIN : 0;
  const int32_t ignores_alpha = heights->ignores_alpha ? -1 : 0;
  NfhVecI32 is_translucent = {};

  for (; x < row.width; x += NFH_LANES) {
    __builtin_prefetch(row.prefetched + x * pixel_size);
    const NfhVecRgba p = nfh_load_pixels(format, row.pixels + x * pixel_size, row.width - x);
    NfhVecF32 height = compute_height(format, heights, p);
    if (!nfh_sample_type_is_integer(format.sample_type))
      height = nfh_vec_select(nfh_vec_is_valid_sample(height), height, nfh_vec_splat(NAN));
    if (nfh_format_has_alpha(format)) {
      height = nfh_vec_select((p.a > 0) | ignores_alpha, height, nfh_vec_splat(NAN));
      is_translucent |= p.a != max_value;
    }
    nfh_vec_store_partial(row.heights + x, (NfhVecF32)((NfhVecI32)height ^ sign), row.width - x);
  }
  return !nfh_vec_any(is_translucent);
}

typedef enum {
  PACKED_OPAQUE_LUMINANCE, /* valid only if alpha is ignored or every pixel is opaque */
  PACKED_MASKED_LUMINANCE,
  PACKED_ALPHA,
} PackedMode;

/* The commonest cases, in integers. Sets the whole vectors of the row, and returns whether their
 * pixels were opaque. */
NFH_INLINE bool load_packed_row(NfhPixelFormat format, PackedMode mode, int sign, Row row)
{
  const ptrdiff_t pixel_size = nfh_format_get_pixel_size(format);
  NfhVecU32 common_bits = ~(NfhVecU32){};
#pragma GCC unroll 2
  for (ptrdiff_t x = 0; x + NFH_LANES <= row.width; x += NFH_LANES) {
    __builtin_prefetch(row.prefetched + x * pixel_size);
    const NfhVecU32 packed = nfh_load_packed_rgba8(format, row.pixels + x * pixel_size);
    const NfhVecI32 alpha = (NfhVecI32)(packed >> 24);
    common_bits &= packed;
    NfhVecF32 height = nfh_vec_to_f32(
        mode == PACKED_ALPHA ? alpha
                             : nfh_dot_packed_rgb8(packed, sign * RED_WEIGHT, sign * GREEN_WEIGHT,
                                                   sign * BLUE_WEIGHT));
    if (mode == PACKED_MASKED_LUMINANCE) /* A lane with all bits set is NaN. */
      height = (NfhVecF32)((NfhVecI32)height | (alpha == 0));
    nfh_vec_store(row.heights + x, height);
  }
  return !nfh_format_has_alpha(format) || !nfh_vec_any(common_bits >> 24 != 255);
}

/* Returns the number of columns that it has set. */
NFH_INLINE int load_packed_columns(NfhPixelFormat format, const NfhHeightSource *heights, Row row,
                                   bool *is_opaque)
{
  const int sign = heights->invert ? -1 : 1;
  if (heights->source == NFH_SOURCE_LUMINANCE) {
    if (*is_opaque || heights->ignores_alpha)
      *is_opaque &= load_packed_row(format, PACKED_OPAQUE_LUMINANCE, sign, row);
    if (nfh_format_has_alpha(format) && !*is_opaque && !heights->ignores_alpha)
      load_packed_row(format, PACKED_MASKED_LUMINANCE, sign, row);
  } else if (nfh_format_has_alpha(format) && heights->source == NFH_SOURCE_ALPHA && sign > 0) {
    *is_opaque &= load_packed_row(format, PACKED_ALPHA, sign, row);
  } else {
    return 0;
  }
  return row.width / NFH_LANES * NFH_LANES;
}

NFH_INLINE void load_view(NfhPixelFormat format, const NfhHeightSource *heights,
                          const NfhImageView *view, const NfhPlane *destination, bool *is_opaque)
{
  const NfhRect rect = view->rect;
  for (int y = 0; y < rect.height; y++) {
    const Row row = {view->pixels + y * view->stride, nfh_image_view_get_prefetch_row(view, y),
                     nfh_plane_get_pointer(destination, rect.x, rect.y + y), rect.width};
    const int x = nfh_format_is_packed_rgba8(format)
                      ? load_packed_columns(format, heights, row, is_opaque)
                      : 0;
    if (x < rect.width)
      *is_opaque &= load_row(format, heights, row, x);
  }
}

static bool load_heights(const NfhHeightSource *heights, const NfhImageView *view,
                         const NfhPlane *destination)
{
  /* A local copy, which the stores cannot alias. */
  const NfhHeightSource source = *heights;
  bool is_opaque = true;
  NFH_WITH_FORMAT(source.image->format, load_view, &source, view, destination, &is_opaque)
  return is_opaque;
}

const NfhHeightKernels NFH_KERNELS(nfh_height_kernels) = {load_heights};
