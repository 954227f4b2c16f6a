/* Loads and stores of consecutive samples. Loaded values are raw: 0..255 for 8 bits. */
#pragma once

#include "base/pixel-format.h"
#include "simd/vector.h"

typedef NFH_VECTOR(uint8_t) NfhVecU8;
typedef NFH_VECTOR(uint16_t) NfhVecU16;
typedef NFH_VECTOR(double) NfhVecF64;

/* Compilers expand these conversions lane by lane or in many steps, so the wide sets use
 * intrinsics. */
#if defined(__AVX512F__)
#define NFH_WIDEN_BYTES(v) (NfhVecI32) _mm512_cvtepu8_epi32((__m128i)(v))
#define NFH_WIDEN_SHORTS(v) (NfhVecI32) _mm512_cvtepu16_epi32((__m256i)(v))
#define NFH_NARROW_BYTES(v) (NfhVecU8) _mm512_cvtepi32_epi8((__m512i)(v))
#define NFH_NARROW_SHORTS(v) (NfhVecU16) _mm512_cvtepi32_epi16((__m512i)(v))
#define NFH_FROM_HALVES(v) _mm512_cvtph_ps((__m256i)(v))
#define NFH_TO_HALVES(v) (NfhVecU16) _mm512_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT)
#elif defined(__AVX2__)
#define NFH_WIDEN_BYTES(v) (NfhVecI32) _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)(v)))
#define NFH_WIDEN_SHORTS(v) (NfhVecI32) _mm256_cvtepu16_epi32((__m128i)(v))
#define NFH_NARROW_SHORTS(v)                                                                       \
  (NfhVecU16) _mm_packus_epi32(_mm256_castsi256_si128((__m256i)(v)),                               \
                               _mm256_extracti128_si256((__m256i)(v), 1))
#define NFH_NARROW_BYTES(v)                                                                        \
  (NfhVecU8) _mm_cvtsi128_si64(_mm_packus_epi16((__m128i)NFH_NARROW_SHORTS(v), _mm_setzero_si128()))
#define NFH_FROM_HALVES(v) _mm256_cvtph_ps((__m128i)(v))
#define NFH_TO_HALVES(v) (NfhVecU16) _mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT)
#else
typedef NFH_VECTOR(_Float16) NfhVecF16;
#define NFH_WIDEN_SHORTS(v) __builtin_convertvector(v, NfhVecI32)
#define NFH_WIDEN_BYTES(v) NFH_WIDEN_SHORTS(__builtin_convertvector(v, NfhVecU16))
#define NFH_NARROW_SHORTS(v) __builtin_convertvector(v, NfhVecU16)
#define NFH_NARROW_BYTES(v) __builtin_convertvector(NFH_NARROW_SHORTS(v), NfhVecU8)
#define NFH_FROM_HALVES(v) __builtin_convertvector((NfhVecF16)(v), NfhVecF32)
#define NFH_TO_HALVES(v) (NfhVecU16) __builtin_convertvector(v, NfhVecF16)
#endif

#define NFH_READ_AS(Type, source)                                                                  \
  (*(__typeof__((Type){0}) *)memcpy(&(Type){0}, source, sizeof(Type)))
#define NFH_WRITE_AS(Type, destination, value)                                                     \
  memcpy(destination, (__typeof__((Type){0})[]){value}, sizeof(Type))

NFH_INLINE NfhVecF32 nfh_load_samples(NfhSampleType sample_type, const uint8_t *source)
{
  switch (sample_type) {
  case NFH_SAMPLE_U8:
    return nfh_vec_to_f32(NFH_WIDEN_BYTES(NFH_READ_AS(NfhVecU8, source)));
  case NFH_SAMPLE_U16:
    return nfh_vec_to_f32(NFH_WIDEN_SHORTS(NFH_READ_AS(NfhVecU16, source)));
  case NFH_SAMPLE_U32:
    return __builtin_convertvector(NFH_READ_AS(NfhVecU32, source), NfhVecF32);
  case NFH_SAMPLE_HALF:
    return NFH_FROM_HALVES(NFH_READ_AS(NfhVecU16, source));
  case NFH_SAMPLE_DOUBLE:
    return __builtin_convertvector(NFH_READ_AS(NfhVecF64, source), NfhVecF32);
  case NFH_SAMPLE_FLOAT:
    break;
  }
  return NFH_READ_AS(NfhVecF32, source);
}

/* Rounds 0..1 to the nearest 8-bit or 16-bit level. Ties round up, so a flat normal is 128.
 * Fusing the multiplication and the addition changes the level of no float in that range. */
NFH_INLINE NfhVecI32 nfh_vec_quantize(NfhSampleType sample_type, NfhVecF32 values)
{
  return nfh_vec_to_i32(nfh_vec_scale_and_add(
      values, (float)nfh_sample_type_get_max_value(sample_type), nfh_vec_splat(0.5f)));
}

/* `values` are normalized to a maximum of 1, and for integer types lie within 0..1. */
NFH_INLINE void nfh_store_samples(NfhSampleType sample_type, uint8_t *destination, NfhVecF32 values)
{
  switch (sample_type) {
  case NFH_SAMPLE_U8:
    NFH_WRITE_AS(NfhVecU8, destination, NFH_NARROW_BYTES(nfh_vec_quantize(sample_type, values)));
    break;
  case NFH_SAMPLE_U16:
    NFH_WRITE_AS(NfhVecU16, destination, NFH_NARROW_SHORTS(nfh_vec_quantize(sample_type, values)));
    break;
  case NFH_SAMPLE_U32: {
    const NfhVecF64 exact = __builtin_convertvector(nfh_vec_saturate(values), NfhVecF64);
    NFH_WRITE_AS(NfhVecU32, destination,
                 __builtin_convertvector(exact * nfh_sample_type_get_max_value(sample_type) + 0.5,
                                         NfhVecU32));
    break;
  }
  case NFH_SAMPLE_HALF:
    NFH_WRITE_AS(NfhVecU16, destination, NFH_TO_HALVES(values));
    break;
  case NFH_SAMPLE_FLOAT:
    NFH_WRITE_AS(NfhVecF32, destination, values);
    break;
  case NFH_SAMPLE_DOUBLE:
    NFH_WRITE_AS(NfhVecF64, destination, __builtin_convertvector(values, NfhVecF64));
    break;
  }
}

/* Set in the lanes of floating-point samples that hold a height. The others are NaN, beyond ±1e30,
 * or one of the usual no-data values of elevation files. */
NFH_INLINE NfhVecI32 nfh_vec_is_valid_sample(NfhVecF32 values)
{
  const NfhVecI32 is_ordinary = nfh_vec_abs(values) < 9999;
  if (__builtin_expect(!nfh_vec_any(~is_ordinary), 1))
    return is_ordinary;
  return (nfh_vec_abs(values) <= 1e30f) & (values != -9999) & (values != -32767) &
         (values != -32768);
}
