/* The primitives in plain C. A vector is one 64-bit word, so a kernel built on them is its SWAR form. */
#ifndef LATH_KERNELS_ISA_PORTABLE_H
#define LATH_KERNELS_ISA_PORTABLE_H

enum { LATH_VECTOR_BYTES = 8 };
#include "kernels/isa/vector.h"

/* The top bit of each byte that is zero. */
LATH_INLINE uint64_t lath_swar_zeros(uint64_t word) {
    return ~(((word & LATH_EACH_BYTE(0x7F)) + LATH_EACH_BYTE(0x7F)) | word) & LATH_EACH_BYTE(0x80);
}

/* 64 bytes. Tests on a block give a mask with one bit for each byte. */
typedef struct lath_block {
    uint64_t words[8];
} lath_block;

LATH_INLINE lath_block lath_block_load(const uint8_t *from) {
    lath_block block;
    memcpy(&block, from, sizeof block);
    return block;
}

LATH_INLINE uint64_t lath_block_eq(lath_block block, uint8_t byte) {
    uint64_t mask = 0;
    for (int i = 0; i < 8; i++)
        mask |= lath_top_bits(lath_swar_zeros(block.words[i] ^ LATH_EACH_BYTE(byte))) << 8 * i;
    return mask;
}

/* Turns bytes that equal `byte` into 0xFF, and the others into 0. */
LATH_INLINE lath_u64v lath_bytes_eq(lath_u64v lanes, uint8_t byte) {
    return (lath_u64v){(lath_swar_zeros(lanes[0] ^ LATH_EACH_BYTE(byte)) >> 7) * 0xFF};
}

/* The top bit of each 64-bit lane. */
LATH_INLINE uint64_t lath_lane_bits(lath_u64v lanes) { return lanes[0] >> 63; }

/* The product of the low 32 bits of each lane. */
LATH_INLINE lath_u64v lath_mul32(lath_u64v a, lath_u64v b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }

/* The sum of each lane's bytes, which is below 256. */
LATH_INLINE lath_u64v lath_sum_bytes(lath_u64v lanes) { return lanes * LATH_EACH_BYTE(1) >> 56; }

/* The number whose eight decimal digits are a lane's bytes, the first byte counting most. Each
 * multiplication joins neighbours: digits to pairs, pairs to fours, fours to the whole. */
LATH_INLINE lath_u64v lath_digits_value(lath_u64v digits) {
    lath_u64v pairs = digits * (1 + (10 << 8)) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
    lath_u64v fours = pairs * (1 + (100 << 16)) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
    return fours * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Running sums across lanes of `lane_size` bytes, 4 or 8. */
LATH_INLINE lath_u64v lath_scan(lath_u64v lanes, size_t lane_size) {
    return lane_size == 4 ? lanes + (lanes << 32) : lanes;
}

/* The last lane in every lane. */
LATH_INLINE lath_u64v lath_last_lane(lath_u64v lanes, size_t lane_size) {
    return lane_size == 4 ? (lanes >> 32) * (1 + (UINT64_C(1) << 32)) : lanes;
}

/* Loads each lane from its own byte offset. Offsets rise by at most `lane_size` from lane to lane, and
 * fill the low half of an 8-byte lane. A pick reads at most 64 bytes past the first offset. */
typedef lath_u32v lath_picker;

LATH_INLINE lath_picker lath_picker_make(lath_u32v offsets, size_t lane_size) {
    (void)lane_size;
    return offsets;
}

LATH_INLINE lath_u64v lath_pick(const uint8_t *from, lath_picker picker, size_t lane_size) {
    if (lane_size == 8) return (lath_u64v){lath_load64(from + picker[0])};
    return (lath_u64v){lath_load32(from + picker[0]) | (uint64_t)lath_load32(from + picker[1]) << 32};
}

#endif
