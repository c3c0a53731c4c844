/* The primitives of portable.h for AVX2. */
#ifndef LATH_KERNELS_ISA_AVX2_H
#define LATH_KERNELS_ISA_AVX2_H

#include "kernels/isa/x86.h"

enum { LATH_VECTOR_BYTES = 32 };
#include "kernels/isa/vector.h"

typedef struct lath_block {
    lath_u8v low, high;
} lath_block;

LATH_INLINE lath_block lath_block_load(const uint8_t *from) {
    return (lath_block){(lath_u8v)_mm256_loadu_si256((const __m256i *)from),
                        (lath_u8v)_mm256_loadu_si256((const __m256i *)(from + 32))};
}

LATH_INLINE uint64_t lath_join_top_bits(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32;
}

LATH_INLINE uint64_t lath_block_eq(lath_block block, uint8_t byte) {
    return lath_join_top_bits((__m256i)(block.low == byte), (__m256i)(block.high == byte));
}

LATH_INLINE lath_u64v lath_bytes_eq(lath_u64v lanes, uint8_t byte) {
    return (lath_u64v)((lath_u8v)lanes == byte);
}

LATH_INLINE uint64_t lath_lane_bits(lath_u64v lanes) { return (uint32_t)_mm256_movemask_pd((__m256d)lanes); }

LATH_INLINE lath_u64v lath_mul32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

LATH_INLINE lath_u64v lath_sum_bytes(lath_u64v lanes) {
    return (lath_u64v)_mm256_sad_epu8((__m256i)lanes, _mm256_setzero_si256());
}

LATH_INLINE lath_u64v lath_digits_value(lath_u64v digits) {
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(10 + (1 << 8)));
    lath_u64v fours = (lath_u64v)_mm256_madd_epi16(pairs, _mm256_set1_epi32(100 + (1 << 16)));
    return lath_mul32(fours, (lath_u64v){0} + 10000) + (fours >> 32);
}

#define LATH_HAS_PRODUCT_ERROR
LATH_INLINE lath_f64v lath_product_error(lath_f64v a, lath_f64v b, lath_f64v product) {
    return _mm256_fmsub_pd(a, b, product);
}

/* Sums within each 16-byte half, then adds the low half's total to the high half. */
LATH_INLINE lath_u64v lath_scan(lath_u64v lanes, size_t lane_size) {
    __m256i sums = (__m256i)lanes;
    if (lane_size == 8) {
        sums = _mm256_add_epi64(sums, _mm256_slli_si256(sums, 8));
        __m256i totals = _mm256_unpackhi_epi64(sums, sums);
        return (lath_u64v)_mm256_add_epi64(sums, _mm256_permute2x128_si256(totals, totals, 0x08));
    }
    sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 4));
    sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 8));
    __m256i totals = _mm256_shuffle_epi32(sums, 0xFF);
    return (lath_u64v)_mm256_add_epi32(sums, _mm256_permute2x128_si256(totals, totals, 0x08));
}

LATH_INLINE lath_u64v lath_last_lane(lath_u64v lanes, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm256_permutevar8x32_epi32((__m256i)lanes, _mm256_set1_epi32(7))
                                      : _mm256_permute4x64_epi64((__m256i)lanes, 0xFF));
}

/* A byte shuffle stays within 16 bytes, so each half is loaded from its own first offset. */
typedef struct lath_picker {
    __m256i picks;
    uint32_t low, high;
} lath_picker;

LATH_INLINE lath_picker lath_picker_make(lath_u32v offsets, size_t lane_size) {
    lath_u8v picks = (lath_u8v)lath_byte_picks(offsets, lane_size);
    lath_u8v firsts = (lath_u8v)_mm256_shuffle_epi8((__m256i)picks, _mm256_setzero_si256());
    return (lath_picker){(__m256i)(picks - firsts), offsets[0], offsets[4]};
}

LATH_INLINE lath_u64v lath_pick(const uint8_t *from, lath_picker picker, size_t lane_size) {
    (void)lane_size;
    __m256i halves =
        _mm256_loadu2_m128i((const __m128i *)(from + picker.high), (const __m128i *)(from + picker.low));
    return (lath_u64v)_mm256_shuffle_epi8(halves, picker.picks);
}

#endif
