/* What AVX2 and AVX-512 share. */
#ifndef LATH_KERNELS_ISA_X86_H
#define LATH_KERNELS_ISA_X86_H

#include "kernels/isa/vector.h"

#include <immintrin.h>

LATH_INLINE lath_u64v lath_held(lath_u64v constant) {
    __asm__("" : "+v"(constant));
    return constant;
}

#define LATH_HAS_PREFIX_XOR
LATH_INLINE uint64_t lath_prefix_xor(uint64_t mask) {
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)mask), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

#endif
