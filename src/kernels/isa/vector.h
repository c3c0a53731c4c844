/* The compiler's vector types at LATH_VECTOR_BYTES, and what needs nothing more than them.
 * Arithmetic, shifts and comparisons are built in; a comparison gives lanes of all ones. */
#ifndef LATH_KERNELS_ISA_VECTOR_H
#define LATH_KERNELS_ISA_VECTOR_H

#include "base/bits.h"

typedef uint8_t lath_u8v __attribute__((vector_size(LATH_VECTOR_BYTES)));
typedef int8_t lath_i8v __attribute__((vector_size(LATH_VECTOR_BYTES)));
typedef uint32_t lath_u32v __attribute__((vector_size(LATH_VECTOR_BYTES)));
typedef int32_t lath_i32v __attribute__((vector_size(LATH_VECTOR_BYTES)));
typedef uint64_t lath_u64v __attribute__((vector_size(LATH_VECTOR_BYTES)));
typedef int64_t lath_i64v __attribute__((vector_size(LATH_VECTOR_BYTES)));
typedef double lath_f64v __attribute__((vector_size(LATH_VECTOR_BYTES)));

enum { LATH_LANES = LATH_VECTOR_BYTES / 8 };

#define LATH_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

LATH_INLINE lath_u64v lath_load(const void *from) {
    lath_u64v vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

LATH_INLINE void lath_store(void *to, lath_u64v vector) { memcpy(to, &vector, sizeof vector); }

LATH_INLINE lath_u64v lath_splat(uint64_t word) { return (lath_u64v){0} + word; }

/* Takes the bits of `yes` where `mask` is set. */
LATH_INLINE lath_u64v lath_select(lath_u64v mask, lath_u64v yes, lath_u64v no) {
    return (yes & mask) | (no & ~mask);
}

/* Keeps a word out of the vectoriser's hands, which would load several at once only to pick them apart. */
LATH_INLINE size_t lath_scalar(size_t word) {
    __asm__("" : "+r"(word));
    return word;
}

/* Stores `count` positions of set bits, arbitrary ones after the last. Returns the bits that are left. */
LATH_INLINE uint64_t lath_store_next_positions(uint32_t *out, uint64_t mask, uint32_t base, int count) {
    for (int i = 0; i < count; i++, mask &= mask - 1)
        out[i] = (uint32_t)lath_scalar(base + (uint32_t)__builtin_ctzll(mask | UINT64_C(1) << 63));
    return mask;
}

/* For a byte shuffle: the offset of each byte of each lane, given that of its first. */
LATH_INLINE lath_u32v lath_byte_picks(lath_u32v offsets, size_t lane_size) {
    if (lane_size == 8) offsets = (lath_u32v)((lath_u64v)offsets | ((lath_u64v)offsets + 4) << 32);
    return offsets * 0x01010101 + 0x03020100;
}

#endif
