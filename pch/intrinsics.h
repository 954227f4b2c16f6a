/* Precompiled for the kernels: the large headers that simd/vector.h includes. */
#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif
