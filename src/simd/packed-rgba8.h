/* 8-bit color pixels as one little-endian 32-bit lane each, which avoids shuffling floats. */
#pragma once

#include "simd/samples.h"

/* AVX2 shuffles across 128-bit halves slowly and bytes within them quickly, so there RGB is widened
 * to 32-bit lanes too. */
#if defined(__AVX2__) && !defined(__AVX512F__)
#define NFH_PACK_RGB8 1
#else
#define NFH_PACK_RGB8 0
#endif

NFH_INLINE bool nfh_format_is_packed_rgba8(NfhPixelFormat format)
{
  return format.sample_type == NFH_SAMPLE_U8 && format.channel_count >= (NFH_PACK_RGB8 ? 3 : 4);
}

NFH_INLINE NfhVecU32 nfh_load_packed_rgba8(NfhPixelFormat format, const uint8_t *source)
{
#if NFH_PACK_RGB8
  if (format.channel_count == 3) {
    /* The halves overlap, so that the second ends with the last pixel. */
    const __m256i halves =
        _mm256_setr_m128i(NFH_READ_AS(__m128i, source), NFH_READ_AS(__m128i, source + 8));
    const __m256i order =
        _mm256_setr_m128i(_mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1),
                          _mm_setr_epi8(4, 5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1));
    return (NfhVecU32)_mm256_shuffle_epi8(halves, order) | 255U << 24;
  }
#endif
  return NFH_READ_AS(NfhVecU32, source);
}

NFH_INLINE void nfh_store_packed_rgba8(NfhPixelFormat format, uint8_t *destination,
                                       NfhVecU32 packed)
{
#if NFH_PACK_RGB8
  if (format.channel_count == 3) {
    /* The first four bytes of the upper half complete the lower half. */
    const __m256i order =
        _mm256_setr_m128i(_mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1),
                          _mm_setr_epi8(5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1, 0, 1, 2, 4));
    const __m256i halves = _mm256_shuffle_epi8((__m256i)packed, order);
    const __m128i upper = _mm256_extracti128_si256(halves, 1);
    NFH_WRITE_AS(__m128i, destination, _mm_blend_epi32(_mm256_castsi256_si128(halves), upper, 8));
    NFH_WRITE_AS(int64_t, destination + 16, upper[0]);
    return;
  }
#endif
  NFH_WRITE_AS(NfhVecU32, destination, packed);
}

/* The weighted sum of each pixel's red, green and blue. The magnitudes of the weights total at most
 * 127. */
NFH_INLINE NfhVecI32 nfh_dot_packed_rgb8(NfhVecU32 packed, int red, int green, int blue)
{
#ifdef __AVX2__
  const int weights = (red & 255) | (green & 255) << 8 | (blue & 255) << 16;
  typedef long long Native __attribute__((vector_size(sizeof packed)));
  const Native ones = NFH_X86(set1_epi16)(1);
  return (NfhVecI32)NFH_X86(madd_epi16)(
      NFH_X86(maddubs_epi16)((Native)packed, NFH_X86(set1_epi32)(weights)), ones);
#else
  const NfhVecI32 pixels = (NfhVecI32)packed;
  return (pixels & 255) * red + (pixels >> 8 & 255) * green + (pixels >> 16 & 255) * blue;
#endif
}
