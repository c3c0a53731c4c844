/* The primitives in plain C. A vector is one 64-bit word, so a kernel built on them is its SWAR form. */
#ifndef LATH_KERNELS_ISA_PORTABLE_H
#define LATH_KERNELS_ISA_PORTABLE_H

enum { LATH_VECTOR_BYTES = 8 };
#include "kernels/isa/vector.h"

/* The top bit of each byte that is zero. */
LATH_INLINE uint64_t lath_swar_zeros(uint64_t word) {
    return ~(((word & LATH_EACH_BYTE(0x7F)) + LATH_EACH_BYTE(0x7F)) | word) & LATH_EACH_BYTE(0x80);
}

/* Two words at once where the processor has vectors; elsewhere the compiler takes them in turn. */
typedef uint64_t lath_two_words __attribute__((vector_size(16)));

/* 64 bytes. Tests on a block give a mask with one bit for each byte. */
typedef struct lath_block {
    lath_two_words parts[4];
} lath_block;

LATH_INLINE lath_block lath_block_load(const uint8_t *from) {
    lath_block block;
    for (size_t i = 0; i < 4; i++) memcpy(&block.parts[i], from + 16 * i, 16);
    return block;
}

/* Exchanges the bits of `mask` with those `distance` above them. */
LATH_INLINE uint64_t lath_swap_bits(uint64_t word, uint64_t mask, int distance) {
    uint64_t differing = (word ^ word >> distance) & mask;
    return word ^ differing ^ differing << distance;
}

/* Byte j of word i leaves its answer in bit 8j + i, and a transposition moves that to bit 8i + j. */
LATH_INLINE uint64_t lath_block_eq(lath_block block, uint8_t byte) {
    lath_two_words others = {0};
    for (size_t i = 0; i < 4; i++) {
        lath_two_words words = block.parts[i] ^ LATH_EACH_BYTE(byte);
        others = others >> 2 |
                 ((((words & LATH_EACH_BYTE(0x7F)) + LATH_EACH_BYTE(0x7F)) | words) & LATH_EACH_BYTE(0x80));
    }
    uint64_t mask = ~(others[0] >> 1 | others[1]);
    mask = lath_swap_bits(mask, UINT64_C(0x00AA00AA00AA00AA), 7);
    mask = lath_swap_bits(mask, UINT64_C(0x0000CCCC0000CCCC), 14);
    return lath_swap_bits(mask, UINT64_C(0x00000000F0F0F0F0), 28);
}

#define LATH_HAS_ANY
/* Only a zero byte starts a borrow, so no top bit turns on unless there is one. */
LATH_INLINE lath_two_words lath_swar_borrows(lath_two_words words) {
    return (words - LATH_EACH_BYTE(1)) & ~words;
}

LATH_INLINE bool lath_has_any(const uint8_t *from, size_t blocks, uint8_t a, uint8_t b, uint8_t c) {
    lath_two_words found = {0}, words;
#pragma GCC unroll 2 /* unrolled further, it runs out of registers */
    for (size_t at = 0; at < 64 * blocks; at += sizeof words) {
        memcpy(&words, from + at, sizeof words);
        found |= lath_swar_borrows(words ^ LATH_EACH_BYTE(a)) | lath_swar_borrows(words ^ LATH_EACH_BYTE(b)) |
                 lath_swar_borrows(words ^ LATH_EACH_BYTE(c));
    }
    return (found[0] | found[1]) & LATH_EACH_BYTE(0x80);
}

/* Turns bytes that equal `byte` into 0xFF, and the others into 0. */
LATH_INLINE lath_u64v lath_bytes_eq(lath_u64v lanes, uint8_t byte) {
    return (lath_u64v){(lath_swar_zeros(lanes[0] ^ LATH_EACH_BYTE(byte)) >> 7) * 0xFF};
}

/* The top bit of each 64-bit lane. */
LATH_INLINE uint64_t lath_lane_bits(lath_u64v lanes) { return lanes[0] >> 63; }

/* Whether some bit is set in both. */
LATH_INLINE bool lath_share_bits(lath_u64v a, lath_u64v b) { return (a & b)[0] != 0; }

/* Keeps a constant in a register. GCC would otherwise build some anew in each turn of a loop. */
LATH_INLINE lath_u64v lath_held(lath_u64v constant) { return constant; }

/* Shifts lanes of `lane_size` bytes by up to 128 bits. The size is 8, or 4 if a vector has several words. */
LATH_INLINE lath_u64v lath_shift_up(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    (void)lane_size;
    return lanes << (bits & 63) & (lath_u64v)((lath_i64v)(bits - 64) >> 63);
}

LATH_INLINE lath_u64v lath_shift_down(lath_u64v lanes, lath_u64v bits, size_t lane_size) {
    (void)lane_size;
    return lanes >> (bits & 63) & (lath_u64v)((lath_i64v)(bits - 64) >> 63);
}

/* The product of the low 32 bits of each lane. */
LATH_INLINE lath_u64v lath_mul32(lath_u64v a, lath_u64v b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }

/* The sum of each lane's bytes, which is below 256. */
LATH_INLINE lath_u64v lath_sum_bytes(lath_u64v lanes) { return lanes * LATH_EACH_BYTE(1) >> 56; }

/* The number whose four decimal digits are the bytes of a half word, the first byte counting most. Each
 * multiplication joins neighbours: digits to pairs, pairs to fours. */
LATH_INLINE lath_u64v lath_fours_value(lath_u64v digits) {
    lath_u64v pairs = digits * (1 + (10 << 8)) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
    return pairs * (1 + (100 << 16)) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
}

#define LATH_HAS_DIGITS_VALUE
LATH_INLINE lath_u64v lath_digits_value(lath_u64v digits) {
    return lath_fours_value(digits) * (1 + (UINT64_C(10000) << 32)) >> 32;
}

#define LATH_HAS_MIN_MAX_LOW
/* Hiding the result keeps GCC from joining neighbouring calls into branches. */
LATH_INLINE lath_u64v lath_min_low(lath_u64v a, lath_u64v b) {
    int32_t left = (int32_t)a[0], right = (int32_t)b[0], least = LATH_MIN(left, right);
    return (lath_u64v){lath_scalar((uint32_t)least)};
}

LATH_INLINE lath_u64v lath_max_low(lath_u64v a, lath_u64v b) {
    int32_t left = (int32_t)a[0], right = (int32_t)b[0], most = LATH_MAX(left, right);
    return (lath_u64v){lath_scalar((uint32_t)most)};
}

#define LATH_HAS_LAST_BYTES
LATH_INLINE lath_u64v lath_last_bytes(lath_u64v count, int after) {
    static const int64_t edge[] = {0, 0, 0, 0, -1, -1, -1, -1, -1};
    return lath_load((const uint8_t *)edge + 24 - after + count[0] % 32);
}

/* Moves `lanes` up by some bytes, with the last of `before` coming in. `bytes` is 8, or a power of two from
 * 4 to half a vector. */
LATH_INLINE lath_u64v lath_slide(lath_u64v before, lath_u64v lanes, size_t bytes) {
    return bytes == 4 ? before >> 32 | lanes << 32 : before;
}

/* The last lane in every lane. */
LATH_INLINE lath_u64v lath_last_lane(lath_u64v lanes, size_t lane_size) {
    return lane_size == 4 ? (lanes >> 32) * (1 + (UINT64_C(1) << 32)) : lanes;
}

/* Loads each lane from its own byte offset. Offsets rise by at most `lane_size` from lane to lane, and
 * fill the low half of an 8-byte lane. A pick reads at most a vector from the first offset.
 * A single word takes only a lane of 8 bytes. */
typedef size_t lath_picker;

LATH_INLINE lath_picker lath_picker_make(lath_u32v offsets, size_t lane_size) {
    (void)lane_size;
    return ((lath_u64v)offsets)[0];
}

LATH_INLINE lath_u64v lath_pick(const uint8_t *from, lath_picker picker, size_t lane_size) {
    (void)lane_size;
    return (lath_u64v){lath_load64(from + picker)};
}

#endif
