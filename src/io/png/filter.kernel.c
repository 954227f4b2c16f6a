#include "io/png/format.h"

#include "simd/vector.h"

NFH_INLINE uint8_t get_distance(uint8_t a, uint8_t b)
{
  return (uint8_t)((a > b ? a : b) - (a > b ? b : a));
}

/* Uses 8-bit arithmetic only, so that the compiler fills whole vectors with bytes. */
NFH_INLINE uint8_t predict_paeth(uint8_t left, uint8_t above, uint8_t corner)
{
  const uint8_t left_error = get_distance(above, corner);
  const uint8_t above_error = get_distance(left, corner);
  const uint8_t corner_error =
      (left >= corner) == (above >= corner) ? UINT8_MAX : get_distance(left_error, above_error);
  const uint8_t edge = left_error <= above_error ? left : above;
  const uint8_t edge_error = left_error <= above_error ? left_error : above_error;
  return edge_error <= corner_error ? edge : corner;
}

NFH_INLINE uint8_t predict_byte(NfhPngFilter filter, uint8_t left, uint8_t above, uint8_t corner)
{
  return filter == NFH_PNG_FILTER_SUB       ? left
         : filter == NFH_PNG_FILTER_UP      ? above
         : filter == NFH_PNG_FILTER_AVERAGE ? (left + above) / 2
                                            : predict_paeth(left, above, corner);
}

NFH_INLINE void filter_bytes(NfhPngFilter filter, const uint8_t *restrict row,
                             const uint8_t *restrict above, ptrdiff_t size, int pixel_size,
                             uint8_t *restrict filtered)
{
  for (int i = 0; i < pixel_size; i++)
    filtered[i] = row[i] - predict_byte(filter, 0, above[i], 0);
  for (ptrdiff_t i = pixel_size; i < size; i++)
    filtered[i] =
        row[i] - predict_byte(filter, row[i - pixel_size], above[i], above[i - pixel_size]);
}

static void filter_row(NfhPngFilter filter, const uint8_t *row, const uint8_t *above,
                       ptrdiff_t size, int pixel_size, uint8_t *filtered)
{
#pragma GCC unroll 4
  for (int constant = NFH_PNG_FILTER_SUB; constant <= NFH_PNG_FILTER_PAETH; constant++)
    if (filter == constant)
      filter_bytes(constant, row, above, size, pixel_size, filtered);
}

static NfhPngFilter select_filter(const uint8_t *row, const uint8_t *above, ptrdiff_t size,
                                  int pixel_size, uint8_t *scratch)
{
  NfhPngFilter best_filter = NFH_PNG_FILTER_SUB;
  int best_cost = INT32_MAX;
  for (NfhPngFilter filter = NFH_PNG_FILTER_SUB; filter <= NFH_PNG_FILTER_PAETH; filter++) {
    filter_row(filter, row, above, size, pixel_size, scratch);
    int cost = 0;
    for (ptrdiff_t i = 0; i < size; i++)
      cost += __builtin_abs((scratch[i] ^ 128) - 128);
    best_filter = cost < best_cost ? filter : best_filter;
    best_cost = cost < best_cost ? cost : best_cost;
  }
  return best_filter;
}

/* The bytes of one pixel, a lane each. Unfiltering is serial from one pixel to the next. */
typedef int16_t Pixel __attribute__((vector_size(16)));
typedef uint8_t PixelBytes __attribute__((vector_size(16)));

#ifdef __SSE2__
#define MIN_LANES(a, b) (Pixel) _mm_min_epi16((__m128i)(a), (__m128i)(b))
#define MAX_LANES(a, b) (Pixel) _mm_max_epi16((__m128i)(a), (__m128i)(b))
#define WIDEN_PIXEL(bytes)                                                                         \
  (Pixel) _mm_unpacklo_epi8(_mm_loadl_epi64((const void *)(bytes)), _mm_setzero_si128())
#define NARROW_PIXEL(pixel) _mm_cvtsi128_si64(_mm_packus_epi16((__m128i)(pixel), (__m128i)(pixel)))
#else
#define MIN_LANES(a, b) vminq_s16(a, b)
#define MAX_LANES(a, b) vmaxq_s16(a, b)
#define WIDEN_PIXEL(bytes) (Pixel) vmovl_u8(vld1_u8(bytes))
#define NARROW_PIXEL(pixel) (int64_t)vmovn_s16(pixel)
#endif

/* The same prediction as predict_paeth(), with a shorter dependency chain from `left`. */
NFH_INLINE Pixel predict_paeth_pixel(Pixel left, Pixel above, Pixel corner)
{
  const Pixel threshold = corner + corner + corner - above - left;
  const Pixel low = MIN_LANES(left, above), high = MAX_LANES(left, above);
  const Pixel is_above_low = threshold > low, is_below_high = high > threshold;
  return (~is_above_low & high) |
         (is_above_low & ((is_below_high & corner) | (~is_below_high & low)));
}

NFH_INLINE void unfilter_pixels(NfhPngFilter filter, uint8_t *row, const uint8_t *above_row,
                                ptrdiff_t size, int pixel_size)
{
  Pixel left = {}, corner = {};
  for (ptrdiff_t i = 0; i < size; i += pixel_size) {
    const Pixel above = WIDEN_PIXEL(above_row + i);
    const Pixel prediction = filter == NFH_PNG_FILTER_PAETH
                                 ? predict_paeth_pixel(left, above, corner)
                             : filter == NFH_PNG_FILTER_SUB ? left
                                                            : (left + above) >> 1;
    left = (Pixel)((PixelBytes)WIDEN_PIXEL(row + i) + (PixelBytes)prediction);
    corner = above;
    const int64_t bytes = NARROW_PIXEL(left);
    memcpy(row + i, &bytes, pixel_size);
  }
}

static void unfilter_row(NfhPngFilter filter, uint8_t *restrict row, const uint8_t *restrict above,
                         ptrdiff_t size, int pixel_size)
{
  if (filter == NFH_PNG_FILTER_UP)
    for (ptrdiff_t i = 0; i < size; i++)
      row[i] += above[i];
  else if (filter != NFH_PNG_FILTER_NONE)
#pragma GCC unroll 8
    for (int constant_size = 1; constant_size <= 8; constant_size++)
      if (pixel_size == constant_size)
        unfilter_pixels(filter, row, above, size, constant_size);
}

const NfhPngKernels NFH_KERNELS(nfh_png_kernels) = {filter_row, select_filter, unfilter_row};
