/* Vectors of the instruction set being compiled, for *.kernel.c files only. C's operators apply to
 * each lane, and a comparison gives a mask: an NfhVecI32 of 0 and -1. This header adds the
 * operations that have no operator. */
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#error "The kernels need x86 with SSE2, or 64-bit Arm"
#endif

/* Forced inlining specializes a kernel for each pixel format. Instrumenting every such copy would
 * take most of a sanitizer build's time. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define NFH_INLINE static inline
#else
#define NFH_INLINE static inline __attribute__((always_inline))
#endif

/* NFH_EACH_LANE(f, ...) is the list f(0, ...), f(1, ...), and so on. */
#define NFH_REPEAT_4(f, i, ...)                                                                    \
  f((i), __VA_ARGS__), f((i) + 1, __VA_ARGS__), f((i) + 2, __VA_ARGS__), f((i) + 3, __VA_ARGS__)
#define NFH_REPEAT_8(f, i, ...)                                                                    \
  NFH_REPEAT_4(f, i, __VA_ARGS__), NFH_REPEAT_4(f, (i) + 4, __VA_ARGS__)

#if defined(__AVX512F__)
#define NFH_LANES 16
#define NFH_EACH_LANE(f, ...) NFH_REPEAT_8(f, 0, __VA_ARGS__), NFH_REPEAT_8(f, 8, __VA_ARGS__)
#define NFH_X86(name) _mm512_##name
#elif defined(__AVX2__)
#define NFH_LANES 8
#define NFH_EACH_LANE(f, ...) NFH_REPEAT_8(f, 0, __VA_ARGS__)
#define NFH_X86(name) _mm256_##name
#else
#define NFH_LANES 4
#define NFH_EACH_LANE(f, ...) NFH_REPEAT_4(f, 0, __VA_ARGS__)
#define NFH_X86(name) _mm_##name
#endif

#define NFH_VECTOR(type) type __attribute__((vector_size(NFH_LANES * sizeof(type))))
typedef NFH_VECTOR(float) NfhVecF32;
typedef NFH_VECTOR(int32_t) NfhVecI32;
typedef NFH_VECTOR(uint32_t) NfhVecU32;

#define NFH_LANE_VALUE(lane, value) (value)
#define NFH_LANE_INDEX(lane, first) ((first) + (lane))

NFH_INLINE NfhVecF32 nfh_vec_splat(float value)
{
  return (NfhVecF32){NFH_EACH_LANE(NFH_LANE_VALUE, value)};
}

/* first, first + 1, and so on. */
NFH_INLINE NfhVecI32 nfh_vec_iota(int first)
{
  return (NfhVecI32){NFH_EACH_LANE(NFH_LANE_INDEX, 0)} + first;
}

NFH_INLINE NfhVecF32 nfh_vec_to_f32(NfhVecI32 values)
{
  return __builtin_convertvector(values, NfhVecF32);
}

/* Rounds toward zero. */
NFH_INLINE NfhVecI32 nfh_vec_to_i32(NfhVecF32 values)
{
  return __builtin_convertvector(values, NfhVecI32);
}

NFH_INLINE NfhVecF32 nfh_vec_load(const float *values)
{
  NfhVecF32 vector;
  memcpy(&vector, values, sizeof vector);
  return vector;
}

NFH_INLINE void nfh_vec_store(float *values, NfhVecF32 vector)
{
  memcpy(values, &vector, sizeof vector);
}

/* Stores the first `count` lanes, or all if there are fewer. */
NFH_INLINE void nfh_vec_store_partial(float *values, NfhVecF32 vector, int count)
{
  if (__builtin_expect(count >= NFH_LANES, 1)) {
    nfh_vec_store(values, vector);
  } else {
    float lanes[NFH_LANES];
    nfh_vec_store(lanes, vector);
    memcpy(values, lanes, count * sizeof(float));
  }
}

NFH_INLINE NfhVecF32 nfh_vec_select(NfhVecI32 mask, NfhVecF32 if_set, NfhVecF32 if_clear)
{
  return (NfhVecF32)((mask & (NfhVecI32)if_set) | (~mask & (NfhVecI32)if_clear));
}

/* The values where the mask is set, 0 elsewhere. */
NFH_INLINE NfhVecF32 nfh_vec_mask(NfhVecI32 mask, NfhVecF32 values)
{
  return (NfhVecF32)(mask & (NfhVecI32)values);
}

/* Set in the lanes that are not NaN. */
NFH_INLINE NfhVecI32 nfh_vec_is_not_nan(NfhVecF32 values)
{
  return values >= nfh_vec_splat(-__builtin_inff());
}

NFH_INLINE NfhVecF32 nfh_vec_abs(NfhVecF32 values)
{
  return (NfhVecF32)((NfhVecI32)values & INT32_MAX);
}

NFH_INLINE bool nfh_vec_any(NfhVecI32 mask)
{
#if defined(__AVX512F__)
  return _mm512_movepi32_mask((__m512i)mask) != 0;
#elif defined(__SSE2__)
  return NFH_X86(movemask_ps)((NfhVecF32)mask) != 0;
#else
  return vmaxvq_u32((uint32x4_t)mask) != 0;
#endif
}

NFH_INLINE NfhVecF32 nfh_vec_sqrt(NfhVecF32 values)
{
#ifdef __SSE2__
  return NFH_X86(sqrt_ps)(values);
#else
  return vsqrtq_f32(values);
#endif
}

/* values * factor + addend, fused on some instruction sets. Use it only where that changes no
 * result, as with a `factor` that is a power of two. */
NFH_INLINE NfhVecF32 nfh_vec_scale_and_add(NfhVecF32 values, float factor, NfhVecF32 addend)
{
#ifdef __AVX2__
  return NFH_X86(fmadd_ps)(values, nfh_vec_splat(factor), addend);
#else
  return values * factor + addend;
#endif
}

/* Both return `b` in the lanes where either operand is NaN. GCC 16 often compiles the AVX
 * intrinsics to a comparison and a blend. */
NFH_INLINE NfhVecF32 nfh_vec_min(NfhVecF32 a, NfhVecF32 b)
{
#if defined(__AVX2__)
  __asm__("vminps %2, %1, %0" : "=v"(a) : "v"(a), "vm"(b));
  return a;
#elif defined(__SSE2__)
  return NFH_X86(min_ps)(a, b);
#else
  return nfh_vec_select(a < b, a, b);
#endif
}

NFH_INLINE NfhVecF32 nfh_vec_max(NfhVecF32 a, NfhVecF32 b)
{
#if defined(__AVX2__)
  __asm__("vmaxps %2, %1, %0" : "=v"(a) : "v"(a), "vm"(b));
  return a;
#elif defined(__SSE2__)
  return NFH_X86(max_ps)(a, b);
#else
  return nfh_vec_select(a > b, a, b);
#endif
}

/* Clamps to 0..1. NaN becomes 0. */
NFH_INLINE NfhVecF32 nfh_vec_saturate(NfhVecF32 values)
{
  return nfh_vec_min(nfh_vec_max(values, nfh_vec_splat(0)), nfh_vec_splat(1));
}

NFH_INLINE NfhVecF32 nfh_vec_max_scalar(NfhVecF32 values, float minimum)
{
  return nfh_vec_max(values, nfh_vec_splat(minimum));
}

NFH_INLINE NfhVecF32 nfh_vec_min_scalar(NfhVecF32 values, float maximum)
{
  return nfh_vec_min(values, nfh_vec_splat(maximum));
}
