/* Primitives for data that lies in a different place for each lane. */
#ifndef LATH_KERNELS_ISA_PAIRS_H
#define LATH_KERNELS_ISA_PAIRS_H

#include "kernels/isa/simd.h"

/* The first and the second eight bytes at each place. A load and an insert for each place cost far less
 * than two gathers. */
typedef struct lath_pairs {
    lath_u64v low, high;
} lath_pairs;

#if defined(LATH_KERNELS_ISA_AVX512_H)
LATH_INLINE __m512i lath_load_every_other(const uint8_t *const *places) {
    __m256i low = _mm256_loadu2_m128i((const __m128i *)places[2], (const __m128i *)places[0]);
    __m256i high = _mm256_loadu2_m128i((const __m128i *)places[6], (const __m128i *)places[4]);
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

LATH_INLINE lath_pairs lath_load_pairs(const uint8_t *const places[LATH_LANES]) {
    __m512i even = lath_load_every_other(places), odd = lath_load_every_other(places + 1);
    return (lath_pairs){(lath_u64v)_mm512_unpacklo_epi64(even, odd),
                        (lath_u64v)_mm512_unpackhi_epi64(even, odd)};
}
#elif defined(LATH_KERNELS_ISA_AVX2_H)
LATH_INLINE lath_pairs lath_load_pairs(const uint8_t *const places[LATH_LANES]) {
    __m256i even = _mm256_loadu2_m128i((const __m128i *)places[2], (const __m128i *)places[0]);
    __m256i odd = _mm256_loadu2_m128i((const __m128i *)places[3], (const __m128i *)places[1]);
    return (lath_pairs){(lath_u64v)_mm256_unpacklo_epi64(even, odd),
                        (lath_u64v)_mm256_unpackhi_epi64(even, odd)};
}
#elif defined(LATH_KERNELS_ISA_NEON_H)
LATH_INLINE lath_pairs lath_load_pairs(const uint8_t *const places[LATH_LANES]) {
    uint64x2_t first = (uint64x2_t)lath_load(places[0]), second = (uint64x2_t)lath_load(places[1]);
    return (lath_pairs){(lath_u64v)vzip1q_u64(first, second), (lath_u64v)vzip2q_u64(first, second)};
}
#else
LATH_INLINE lath_pairs lath_load_pairs(const uint8_t *const places[LATH_LANES]) {
    return (lath_pairs){lath_load(places[0]), lath_load(places[0] + 8)};
}
#endif

LATH_INLINE uint64_t lath_sum_lanes(lath_u64v lanes) {
#if defined(LATH_KERNELS_ISA_AVX512_H)
    lanes += (lath_u64v)_mm512_alignr_epi64((__m512i)lanes, (__m512i)lanes, 4);
    lanes += (lath_u64v)_mm512_permutex_epi64((__m512i)lanes, _MM_SHUFFLE(1, 0, 3, 2));
    return (lanes + (lath_u64v)_mm512_bsrli_epi128((__m512i)lanes, 8))[0];
#else
    uint64_t sum = 0;
    for (int lane = 0; lane < LATH_LANES; lane++) sum += lanes[lane];
    return sum;
#endif
}

#endif
