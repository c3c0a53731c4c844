/* The primitives of portable.h for AVX-512 with VBMI2. */
#ifndef LATH_KERNELS_ISA_AVX512_H
#define LATH_KERNELS_ISA_AVX512_H

enum { LATH_VECTOR_BYTES = 64 };
#include "kernels/isa/x86.h"

typedef __m512i lath_block;

LATH_INLINE lath_block lath_block_load(const uint8_t *from) { return _mm512_loadu_si512(from); }

/* The empty asm keeps what follows in general registers; arithmetic on mask registers is slower. */
LATH_INLINE uint64_t lath_mask_word(uint64_t mask) {
    __asm__("" : "+r"(mask));
    return mask;
}

LATH_INLINE uint64_t lath_block_eq(lath_block block, uint8_t byte) {
    return lath_mask_word(_mm512_cmpeq_epi8_mask(block, _mm512_set1_epi8((char)byte)));
}

#define LATH_HAS_DEPOSIT
/* Moves the low bits to the places of the mask's ones. Some processors with AVX2 take hundreds of cycles for
 * this, so there is no plain form, and kernels do without. */
LATH_INLINE uint64_t lath_deposit_bits(uint64_t bits, uint64_t mask) { return _pdep_u64(bits, mask); }

#define LATH_HAS_ANY
/* A match is a zero after XOR, and survives the minimum. That spares the mask registers, which are slow. */
LATH_INLINE bool lath_has_any(const uint8_t *from, size_t blocks, uint8_t a, uint8_t b, uint8_t c) {
    __m512i least = _mm512_set1_epi8(1);
    for (size_t i = 0; i < blocks; i++) {
        lath_u8v bytes = (lath_u8v)lath_load(from + 64 * i);
        least = _mm512_min_epu8(least,
                                _mm512_min_epu8((__m512i)(bytes ^ a),
                                                _mm512_min_epu8((__m512i)(bytes ^ b), (__m512i)(bytes ^ c))));
    }
    return _mm512_testn_epi8_mask(least, least) != 0;
}

#define LATH_HAS_STORE_POSITIONS
LATH_INLINE void lath_store_positions(uint32_t *out, uint64_t mask, uint32_t base) {
    const lath_u64v numbers = lath_lane_numbers(8) * LATH_EACH_BYTE(8) + UINT64_C(0x0706050403020100);
    __m512i packed = _mm512_mask_compress_epi8((__m512i)numbers, mask, (__m512i)numbers);
    __m512i bases = _mm512_set1_epi32((int)base);
    for (int left = __builtin_popcountll(mask);; left -= 16, out += 16) {
        _mm512_storeu_si512(out,
                            _mm512_add_epi32(bases, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed))));
        if (LATH_LIKELY(left <= 16)) return;
        packed = _mm512_alignr_epi32(packed, packed, 4);
    }
}

LATH_INLINE lath_u64v lath_bytes_eq(lath_u64v lanes, uint8_t byte) {
    return (lath_u64v)((lath_u8v)lanes == byte);
}

LATH_INLINE uint64_t lath_lane_bits(lath_u64v lanes) { return _mm512_movepi64_mask((__m512i)lanes); }

#define LATH_HAS_BYTE_BITS
LATH_INLINE uint64_t lath_byte_bits(lath_u64v bytes) { return _mm512_movepi8_mask((__m512i)bytes); }

LATH_INLINE lath_u64v lath_mul32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

LATH_INLINE bool lath_share_bits(lath_u64v a, lath_u64v b) {
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)b) != 0;
}

LATH_INLINE lath_u64v lath_shift_up(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm512_sllv_epi32((__m512i)lanes, (__m512i)bits)
                                      : _mm512_sllv_epi64((__m512i)lanes, (__m512i)bits));
}

LATH_INLINE lath_u64v lath_shift_down(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm512_srlv_epi32((__m512i)lanes, (__m512i)bits)
                                      : _mm512_srlv_epi64((__m512i)lanes, (__m512i)bits));
}

LATH_INLINE lath_u64v lath_sum_bytes(lath_u64v lanes) {
    return (lath_u64v)_mm512_sad_epu8((__m512i)lanes, _mm512_setzero_si512());
}

LATH_INLINE lath_u64v lath_fours_value(lath_u64v digits) {
    __m512i pairs = _mm512_maddubs_epi16((__m512i)digits,
                                         (__m512i)lath_held((lath_u64v)_mm512_set1_epi16(10 + (1 << 8))));
    return (lath_u64v)_mm512_madd_epi16(pairs,
                                        (__m512i)lath_held((lath_u64v)_mm512_set1_epi32(100 + (1 << 16))));
}

#define LATH_HAS_PRODUCT_ERROR
LATH_INLINE lath_f64v lath_product_error(lath_f64v a, lath_f64v b, lath_f64v product) {
    return _mm512_fmsub_pd(a, b, product);
}

#define LATH_HAS_BYTES_FROM
LATH_INLINE lath_u64v lath_bytes_from(lath_u64v bytes, uint8_t least) {
    return (lath_u64v)_mm512_subs_epu8((__m512i)bytes, _mm512_set1_epi8((char)(least - 0x80)));
}

#define LATH_HAS_LAST_BYTES
/* The subtraction stops at zero, and a shift by 64 or more leaves nothing. */
LATH_INLINE lath_u64v lath_last_bytes(lath_u64v count, int after) {
    __m512i before = _mm512_subs_epu16((__m512i)lath_splat(64 + 8 * (uint64_t)after), (__m512i)(count << 3));
    return (lath_u64v)_mm512_sllv_epi64(_mm512_set1_epi64(-1), before);
}

#define LATH_HAS_POWER_OF_TEN
LATH_INLINE lath_f64v lath_power_of_ten(lath_u64v exponent, int bits) {
    const lath_f64v ones = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, eights = {1, 1e8, 1e16};
    lath_f64v power = _mm512_permutexvar_pd((__m512i)exponent, ones);
    return bits <= 3 ? power : power * _mm512_permutexvar_pd((__m512i)(exponent >> 3), eights);
}

#define LATH_HAS_MIN_MAX
LATH_INLINE lath_u64v lath_min(lath_u64v a, lath_u64v b, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm512_min_epi32((__m512i)a, (__m512i)b)
                                      : _mm512_min_epi64((__m512i)a, (__m512i)b));
}

LATH_INLINE lath_u64v lath_max(lath_u64v a, lath_u64v b, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm512_max_epi32((__m512i)a, (__m512i)b)
                                      : _mm512_max_epi64((__m512i)a, (__m512i)b));
}

LATH_INLINE lath_u64v lath_slide(lath_u64v before, lath_u64v lanes, size_t bytes) {
    __m512i low = (__m512i)before, high = (__m512i)lanes;
    return (lath_u64v)(bytes == 4    ? _mm512_alignr_epi32(high, low, 15)
                       : bytes == 8  ? _mm512_alignr_epi32(high, low, 14)
                       : bytes == 16 ? _mm512_alignr_epi32(high, low, 12)
                                     : _mm512_alignr_epi32(high, low, 8));
}

LATH_INLINE lath_u64v lath_last_lane(lath_u64v lanes, size_t lane_size) {
    return (lath_u64v)(lane_size == 4 ? _mm512_permutexvar_epi32(_mm512_set1_epi32(15), (__m512i)lanes)
                                      : _mm512_permutexvar_epi64(_mm512_set1_epi64(7), (__m512i)lanes));
}

typedef __m512i lath_picker;

LATH_INLINE lath_picker lath_picker_make(lath_u32v offsets, size_t lane_size) {
    lath_u8v spread = (lath_u8v)_mm512_shuffle_epi8((__m512i)offsets, (__m512i)lath_lane_starts(lane_size));
    return (__m512i)(spread + lath_places_in_lanes(lane_size));
}

LATH_INLINE lath_u64v lath_pick(const uint8_t *from, lath_picker picker, size_t lane_size) {
    (void)lane_size;
    return (lath_u64v)_mm512_permutexvar_epi8(picker, _mm512_loadu_si512(from));
}

#define LATH_HAS_STORE_STRIDED
LATH_INLINE void lath_store_strided(uint8_t *out, lath_u64v lanes, size_t first, size_t bits) {
    lath_u64v starts = lath_mul32(lath_lane_numbers(8) + first, lath_splat(bits));
    /* A byte is kept if its top bit lies below the next lane's start. */
    __m512i beyond = _mm512_sllv_epi64(_mm512_set1_epi8(-1), (__m512i)((starts & 7) + bits));
    __mmask64 kept = _mm512_testn_epi8_mask(beyond, beyond);
    _mm512_storeu_si512(out + first * bits / 8,
                        _mm512_mask_compress_epi8((__m512i)lanes, kept, (__m512i)lanes));
}

#define LATH_HAS_EXPAND
LATH_INLINE void lath_expand(uint8_t *out, const uint8_t *from, uint64_t mask, size_t size) {
    __m512i items = _mm512_loadu_si512(from);
    _mm512_storeu_si512(out, size == 1   ? _mm512_maskz_expand_epi8(mask, items)
                             : size == 4 ? _mm512_maskz_expand_epi32((__mmask16)mask, items)
                                         : _mm512_maskz_expand_epi64((__mmask8)mask, items));
}

#define LATH_HAS_SMALL_LOOKUP
LATH_INLINE void lath_small_lookup(uint8_t *out, const uint8_t *table, const uint32_t *indices, size_t size) {
    __m512i low = _mm512_loadu_si512(table), high = _mm512_loadu_si512(table + 64);
    if (size == 4) {
        _mm512_storeu_si512(out, _mm512_permutex2var_epi32(low, _mm512_loadu_si512(indices), high));
    } else {
        __m512i wide = _mm512_cvtepu32_epi64(_mm256_loadu_si256((const __m256i *)indices));
        _mm512_storeu_si512(out, _mm512_permutex2var_epi64(low, wide, high));
    }
}

#endif
