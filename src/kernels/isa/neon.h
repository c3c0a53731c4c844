/* The primitives of portable.h for AArch64. */
#ifndef LATH_KERNELS_ISA_NEON_H
#define LATH_KERNELS_ISA_NEON_H

#include <arm_neon.h>

#include "kernels/isa/bit_lists.h"

enum { LATH_VECTOR_BYTES = 16 };
#include "kernels/isa/vector.h"

/* Interleaved: part k holds bytes k, k + 4, k + 8, ..., which makes the masks cheap to assemble. */
typedef uint8x16x4_t lath_block;

LATH_INLINE lath_block lath_block_load(const uint8_t *from) { return vld4q_u8(from); }

/* Shift-and-insert leaves four neighbours' bits in both nibbles of a byte; narrowing joins two bytes. */
LATH_INLINE uint64_t lath_join_tests(uint8x16_t a, uint8x16_t b, uint8x16_t c, uint8x16_t d) {
    uint8x16_t nibbles = vsriq_n_u8(vsriq_n_u8(d, c, 1), vsriq_n_u8(b, a, 1), 2);
    uint8x16_t doubled = vsriq_n_u8(nibbles, nibbles, 4);
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(doubled), 4)), 0);
}

LATH_INLINE uint64_t lath_block_eq(lath_block block, uint8_t byte) {
    uint8x16_t bytes = vdupq_n_u8(byte);
    return lath_join_tests(vceqq_u8(block.val[0], bytes), vceqq_u8(block.val[1], bytes),
                           vceqq_u8(block.val[2], bytes), vceqq_u8(block.val[3], bytes));
}

#define LATH_HAS_STORE_POSITIONS
/* A list for each byte of the mask. The product's bytes say how far into `out` each list goes. */
LATH_INLINE void lath_store_positions(uint32_t *out, uint64_t mask, uint32_t base) {
    uint64_t counts = vget_lane_u64(vreinterpret_u64_u8(vcnt_u8(vcreate_u8(mask))), 0);
    uint64_t offsets = counts * (LATH_EACH_BYTE(sizeof *out) << 8);
    uint32x4_t bases = vdupq_n_u32(base);
#pragma GCC unroll 8
    for (int i = 0; i < 64; i += 8) {
        uint16x8_t numbers = vaddl_u8(vld1_u8(lath_bit_lists[mask >> i & 0xFF]), vdup_n_u8((uint8_t)i));
        uint32x4x2_t positions = {{vaddw_u16(bases, vget_low_u16(numbers)), vaddw_high_u16(bases, numbers)}};
        vst1q_u32_x2((uint32_t *)((uint8_t *)out + (offsets >> i & 0xFF)), positions);
    }
}

#define LATH_HAS_BYTES_FROM
LATH_INLINE lath_u64v lath_bytes_from(lath_u64v bytes, uint8_t least) {
    return (lath_u64v)((lath_u8v)bytes >= least);
}

LATH_INLINE lath_u64v lath_bytes_eq(lath_u64v lanes, uint8_t byte) {
    return (lath_u64v)((lath_u8v)lanes == byte);
}

/* Adding across the vector leaves one word to move to a general register, and such moves are slow. */
LATH_INLINE uint64_t lath_lane_bits(lath_u64v lanes) {
    return vaddvq_u64((uint64x2_t)((lath_u64v)((lath_i64v)lanes < 0) & (lath_u64v){1, 2}));
}

#define LATH_HAS_BYTE_BITS
LATH_INLINE uint64_t lath_byte_bits(lath_u64v bytes) {
    uint8x16_t bits = (uint8x16_t)((lath_u64v)((lath_i8v)bytes < 0) & UINT64_C(0x8040201008040201));
    for (int i = 0; i < 3; i++) bits = vpaddq_u8(bits, bits);
    return vgetq_lane_u16((uint16x8_t)bits, 0);
}

LATH_INLINE lath_u64v lath_mul32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}

LATH_INLINE lath_u64v lath_sum_bytes(lath_u64v lanes) {
    return (lath_u64v)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)lanes)));
}

LATH_INLINE bool lath_share_bits(lath_u64v a, lath_u64v b) { return vmaxvq_u32((uint32x4_t)(a & b)) != 0; }

LATH_INLINE lath_u64v lath_held(lath_u64v constant) { return constant; }

/* A count is a signed byte, and a negative one shifts down. 128 counts as negative, and also leaves 0. */
LATH_INLINE lath_u64v lath_shift_up(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    return lane_size == 4 ? (lath_u64v)vshlq_u32((uint32x4_t)lanes, (int32x4_t)bits)
                          : (lath_u64v)vshlq_u64((uint64x2_t)lanes, (int64x2_t)bits);
}

LATH_INLINE lath_u64v lath_shift_down(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    return lath_shift_up(lanes, (lath_u64v) - (lath_u8v)bits, lane_size);
}

LATH_INLINE lath_u64v lath_fours_value(lath_u64v digits) {
    uint16x8_t pairs = vshrq_n_u16(vmulq_n_u16((uint16x8_t)digits, 1 + (10 << 8)), 8);
    return (lath_u64v)vshrq_n_u32(vmulq_n_u32((uint32x4_t)pairs, 1 + (100 << 16)), 16);
}

#define LATH_HAS_DIGITS_VALUE
LATH_INLINE lath_u64v lath_digits_value(lath_u64v digits) {
    uint64x2_t fours = (uint64x2_t)lath_fours_value(digits);
    return (lath_u64v)vmlal_n_u32(vshrq_n_u64(fours, 32), vmovn_u64(fours), 10000);
}

#define LATH_HAS_PRODUCT_ERROR
LATH_INLINE lath_f64v lath_product_error(lath_f64v a, lath_f64v b, lath_f64v product) {
    return (lath_f64v)vfmaq_f64((float64x2_t)-product, (float64x2_t)a, (float64x2_t)b);
}

#define LATH_HAS_MIN_MAX_32
LATH_INLINE lath_u64v lath_min32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

LATH_INLINE lath_u64v lath_max32(lath_u64v a, lath_u64v b) {
    return (lath_u64v)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

LATH_INLINE lath_u64v lath_slide(lath_u64v before, lath_u64v lanes, size_t bytes) {
    uint32x4_t low = (uint32x4_t)before, high = (uint32x4_t)lanes;
    return (lath_u64v)(bytes == 4 ? vextq_u32(low, high, 3) : vextq_u32(low, high, 2));
}

LATH_INLINE lath_u64v lath_last_lane(lath_u64v lanes, size_t lane_size) {
    return lane_size == 4 ? (lath_u64v)vdupq_laneq_u32((uint32x4_t)lanes, 3)
                          : (lath_u64v)vdupq_laneq_u64((uint64x2_t)lanes, 1);
}

typedef struct lath_picker {
    uint8x16_t picks;
    uint32_t first;
} lath_picker;

LATH_INLINE lath_picker lath_picker_make(lath_u32v offsets, size_t lane_size) {
    lath_u8v spread =
        (lath_u8v)vqtbl1q_u8((uint8x16_t)(offsets - offsets[0]), (uint8x16_t)lath_lane_starts(lane_size));
    return (lath_picker){(uint8x16_t)(spread + lath_places_in_lanes(lane_size)), offsets[0]};
}

LATH_INLINE lath_u64v lath_pick(const uint8_t *from, lath_picker picker, size_t lane_size) {
    (void)lane_size;
    return (lath_u64v)vqtbl1q_u8(vld1q_u8(from + picker.first), picker.picks);
}

#endif
