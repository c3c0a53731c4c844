/* Two or four words as one value, whatever the width of the instruction set's vectors. */
#ifndef LATH_KERNELS_ISA_QUAD_H
#define LATH_KERNELS_ISA_QUAD_H

#include "kernels/isa/simd.h"

typedef uint64_t lath_duo __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t lath_quad __attribute__((vector_size(32), aligned(8), may_alias));

/* Adds the first two words of `operand` to those at `words`, and lowers the other two to at most its own.
 * Only AVX could pass the operand by value. */
LATH_INLINE void lath_add_and_cap(int64_t *words, const lath_quad *operand) {
#if defined(LATH_KERNELS_ISA_AVX512_H)
    __m256i old = (__m256i) * (lath_quad *)words, by = (__m256i)*operand;
    *(lath_quad *)words = (lath_quad)_mm256_mask_min_epi64(_mm256_add_epi64(old, by), 0xC, old, by);
#elif defined(LATH_KERNELS_ISA_AVX2_H)
    __m256i old = (__m256i) * (lath_quad *)words, by = (__m256i)*operand;
    __m256d least = _mm256_blendv_pd((__m256d)old, (__m256d)by, (__m256d)(old > by));
    *(lath_quad *)words = (lath_quad)_mm256_blend_epi32(_mm256_add_epi64(old, by), (__m256i)least, 0xF0);
#elif defined(LATH_KERNELS_ISA_NEON_H)
    *(lath_duo *)words += (lath_duo){(*operand)[0], (*operand)[1]};
    *(lath_duo *)(words + 2) =
        lath_min(*(lath_duo *)(words + 2), (lath_duo){(*operand)[2], (*operand)[3]}, 8);
#else
    *(lath_duo *)words += (lath_duo){(*operand)[0], (*operand)[1]};
    for (int word = 2; word < 4; word++)
        if (LATH_UNLIKELY((*operand)[word] < words[word])) words[word] = (*operand)[word];
#endif
}

#endif
