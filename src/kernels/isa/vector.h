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

/* A uint32 for each 64-bit lane, as it lies in an array. */
typedef uint32_t lath_half_vector __attribute__((vector_size(LATH_VECTOR_BYTES / 2), aligned(4), may_alias));

enum { LATH_LANES = LATH_VECTOR_BYTES / 8 };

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

/* 0, 1, 2 and so on, in lanes of 4 or 8 bytes. Clang would not see a constant in 64 bytes loaded from an
 * array. */
LATH_INLINE lath_u64v lath_lane_numbers(size_t lane_size) {
    lath_u64v numbers = {0};
    for (uint64_t i = 0; i < LATH_LANES; i++) numbers[i] = lane_size == 4 ? 2 * i | (2 * i + 1) << 32 : i;
    return numbers;
}

/* For a byte shuffle: each byte's place in its lane, and the place of that lane's first byte among 16. */
LATH_INLINE lath_u8v lath_places_in_lanes(size_t lane_size) {
    return (lath_u8v)lath_splat(lane_size == 4 ? UINT64_C(0x0302010003020100) : UINT64_C(0x0706050403020100));
}

LATH_INLINE lath_u8v lath_lane_starts(size_t lane_size) {
    return (lath_u8v)((lath_lane_numbers(8) & 1) * LATH_EACH_BYTE(8) +
                      (lane_size == 4 ? UINT64_C(0x0404040400000000) : 0));
}

#endif
