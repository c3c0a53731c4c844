/* The primitives of portable.h for AVX2. */
#ifndef LATH_KERNELS_ISA_AVX2_H
#define LATH_KERNELS_ISA_AVX2_H

#include "kernels/isa/bit_lists.h"

enum { LATH_VECTOR_BYTES = 32 };
#include "kernels/isa/x86.h"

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

#define LATH_HAS_STORE_POSITIONS
/* A list for each byte of the mask. A shorter way for few bits loses more to its branch than it saves, and
 * PEXT is microcoded before Zen 3. */
LATH_INLINE void lath_store_positions(uint32_t *out, uint64_t mask, uint32_t base) {
    lath_u64v bases = (lath_u64v)_mm256_set1_epi32((int)base),
              eight = lath_held((lath_u64v)_mm256_set1_epi32(8));
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        size_t byte = mask >> i % 2 * 8 & 0xFF;
        __m256i numbers = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)lath_bit_lists[byte]));
        _mm256_storeu_si256((__m256i *)out, _mm256_add_epi32(numbers, (__m256i)bases));
        out += __builtin_popcountll(byte);
        bases = lath_held((lath_u64v)((lath_u32v)bases + (lath_u32v)eight)); /* `base` may be -1 */
        if (i % 2) mask = lath_scalar(mask >> 16); /* a register's two lowest bytes need no shift */
    }
}

#define LATH_HAS_JOIN_HALVES
LATH_INLINE lath_u64v lath_join_halves(lath_u64v low, lath_u64v high) {
    return (lath_u64v)_mm256_blend_epi32((__m256i)low, (__m256i)high, 0xAA);
}

#define LATH_HAS_STORE_LOW_HALVES
LATH_INLINE void lath_store_low_halves(uint32_t *out, lath_u64v lanes) {
    __m256i packed = _mm256_permutevar8x32_epi32((__m256i)lanes, _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6));
    _mm_storeu_si128((__m128i *)out, _mm256_castsi256_si128(packed));
}

#define LATH_HAS_LOAD_WORDS
/* A broadcast is only a load, and a blend runs on any port. An insertion waits for the shuffle unit. */
LATH_INLINE lath_u64v lath_load_words(const uint8_t *const places[LATH_LANES]) {
    __m256i words[LATH_LANES];
    for (int lane = 0; lane < LATH_LANES; lane++)
        words[lane] = _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)places[lane]));
    return (lath_u64v)_mm256_blend_epi32(_mm256_blend_epi32(words[0], words[1], 0x0C),
                                         _mm256_blend_epi32(words[2], words[3], 0xC0), 0xF0);
}

#define LATH_HAS_BYTES_FROM
LATH_INLINE lath_u64v lath_bytes_from(lath_u64v bytes, uint8_t least) {
    return (lath_u64v)_mm256_subs_epu8((__m256i)bytes, _mm256_set1_epi8((char)(least - 0x80)));
}

LATH_INLINE lath_u64v lath_bytes_eq(lath_u64v lanes, uint8_t byte) {
    return (lath_u64v)((lath_u8v)lanes == byte);
}

LATH_INLINE uint64_t lath_lane_bits(lath_u64v lanes) { return (uint32_t)_mm256_movemask_pd((__m256d)lanes); }

#define LATH_HAS_BYTE_BITS
LATH_INLINE uint64_t lath_byte_bits(lath_u64v bytes) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)bytes);
}

LATH_INLINE lath_u64v lath_mul32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

LATH_INLINE bool lath_share_bits(lath_u64v a, lath_u64v b) {
    return !_mm256_testz_si256((__m256i)a, (__m256i)b);
}

LATH_INLINE lath_u64v lath_shift_up(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm256_sllv_epi32((__m256i)lanes, (__m256i)bits)
                                      : _mm256_sllv_epi64((__m256i)lanes, (__m256i)bits));
}

LATH_INLINE lath_u64v lath_shift_down(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm256_srlv_epi32((__m256i)lanes, (__m256i)bits)
                                      : _mm256_srlv_epi64((__m256i)lanes, (__m256i)bits));
}

LATH_INLINE lath_u64v lath_sum_bytes(lath_u64v lanes) {
    return (lath_u64v)_mm256_sad_epu8((__m256i)lanes, _mm256_setzero_si256());
}

LATH_INLINE lath_u64v lath_fours_value(lath_u64v digits) {
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits,
                                         (__m256i)lath_held((lath_u64v)_mm256_set1_epi16(10 + (1 << 8))));
    return (lath_u64v)_mm256_madd_epi16(pairs,
                                        (__m256i)lath_held((lath_u64v)_mm256_set1_epi32(100 + (1 << 16))));
}

#define LATH_HAS_PRODUCT_ERROR
LATH_INLINE lath_f64v lath_product_error(lath_f64v a, lath_f64v b, lath_f64v product) {
    return _mm256_fmsub_pd(a, b, product);
}

#define LATH_HAS_POWER_OF_TEN
/* The doubles 1 to 10^7 have no bits in their low halves, so one vector holds all eight. */
LATH_INLINE lath_f64v lath_power_of_ten(lath_u64v exponent, int bits) {
    const lath_u32v high_halves = {0x3FF00000, 0x40240000, 0x40590000, 0x408F4000,
                                   0x40C38800, 0x40F86A00, 0x412E8480, 0x416312D0};
    lath_f64v power =
        (lath_f64v)((lath_u64v)_mm256_permutevar8x32_epi32((__m256i)high_halves, (__m256i)exponent) << 32);
    if (bits <= 3) return power;
    lath_u64v halves = (lath_u64v)_mm256_shuffle_epi32((__m256i)(exponent >> 3 << 1), 0xA0) | UINT64_C(1)
                                                                                                  << 32;
    return power *
           (lath_f64v)_mm256_permutevar8x32_epi32((__m256i)(lath_f64v){1, 1e8, 1e16}, (__m256i)halves);
}

#define LATH_HAS_MIN_MAX_32
LATH_INLINE lath_u64v lath_min32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

LATH_INLINE lath_u64v lath_max32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

LATH_INLINE lath_u64v lath_slide(lath_u64v before, lath_u64v lanes, size_t bytes) {
    __m256i middle = _mm256_permute2x128_si256((__m256i)before, (__m256i)lanes, 0x21);
    return (lath_u64v)(bytes == 4   ? _mm256_alignr_epi8((__m256i)lanes, middle, 12)
                       : bytes == 8 ? _mm256_alignr_epi8((__m256i)lanes, middle, 8)
                                    : middle);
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
    lath_u8v spread = (lath_u8v)_mm256_shuffle_epi8((__m256i)offsets, (__m256i)lath_lane_starts(lane_size));
    lath_u8v firsts = (lath_u8v)_mm256_shuffle_epi8((__m256i)offsets, _mm256_setzero_si256());
    return (lath_picker){(__m256i)(spread + lath_places_in_lanes(lane_size) - firsts), offsets[0],
                         offsets[4]};
}

LATH_INLINE lath_u64v lath_pick(const uint8_t *from, lath_picker picker, size_t lane_size) {
    (void)lane_size;
    __m256i halves =
        _mm256_loadu2_m128i((const __m128i *)(from + picker.high), (const __m128i *)(from + picker.low));
    return (lath_u64v)_mm256_shuffle_epi8(halves, picker.picks);
}

#endif
