/* Unpacking bit-packed values into lanes of `size` bytes, and summing them. For kernels only. */
#ifndef LATH_KERNELS_PACKED_LANES_H
#define LATH_KERNELS_PACKED_LANES_H

#include "kernels/sized_lanes.h"

LATH_INLINE uint64_t lath_value_load(const uint8_t *from, size_t size) {
    return size == 4 ? lath_load32(from) : lath_load64(from);
}

/* Running sums over a row of vectors. A lane's sum is that of the same lane one vector earlier, plus a window
 * of a vector's worth of values that ends at the lane. Each step doubles the window:
 *   values   1 2 3 4 | 5  6  7  8
 *   pairs    1 3 5 7 | 9 11 13 15
 *   fours    1 3 6 10|14 18 22 26
 *   sums     1 3 6 10|15 21 28 36
 * Unlike a scan of each vector by itself, this has no total to spread and add. */
typedef struct lath_running_sums {
    lath_u64v sums;       /* starts as the value before the first, in every lane */
    lath_u64v windows[4]; /* of 1, 2, 4 and 8 values, in the vector before; start as zeros */
} lath_running_sums;

LATH_INLINE lath_u64v lath_running_sums_add(lath_running_sums *running, lath_u64v values, size_t size) {
    for (size_t step = 0, bytes = size; bytes < LATH_VECTOR_BYTES; step++, bytes *= 2) {
        lath_u64v earlier = lath_slide(running->windows[step], values, bytes);
        running->windows[step] = values;
        values = lath_lanes_add(values, earlier, size);
    }
    return running->sums = lath_lanes_add(running->sums, values, size);
}

/* Eight values fill whole bytes, so the bit offsets repeat with each step of at least eight values. */
LATH_INLINE size_t lath_step_values(size_t size) { return LATH_MAX(LATH_VECTOR_BYTES / size, 8); }
LATH_INLINE size_t lath_step_vectors(size_t size) {
    return lath_step_values(size) * size / LATH_VECTOR_BYTES;
}

/* Every miniblock of deltas is a whole number of groups, and a group of vectors. */
enum { LATH_GROUP_VALUES = 32 };
LATH_INLINE size_t lath_group_vectors(size_t size) { return LATH_GROUP_VALUES * size / LATH_VECTOR_BYTES; }

/* A value of this width may reach past the `size` bytes in which it starts. It starts at a multiple of the
 * largest of 1, 2, 4 and 8 that divides the width. */
LATH_INLINE bool lath_width_spills(unsigned width, size_t size) {
    return width > 8 * size - 7 && width + 8 - (1U << __builtin_ctz(width | 8)) > 8 * size;
}

/* A single word has no shift for each half. Two values then come as one of twice the width, and are parted.
 */
LATH_INLINE size_t lath_pick_size(size_t size) { return LATH_LANES == 1 ? 8 : size; }

typedef struct lath_unpacker {
    lath_picker pickers[8 / LATH_LANES];
    lath_u64v shifts[8 / LATH_LANES];
    lath_u64v mask;
    unsigned width;
} lath_unpacker;

LATH_INLINE void lath_unpacker_init(lath_unpacker *unpacker, unsigned width, size_t size) {
    const size_t pick = lath_pick_size(size);
    for (size_t v = 0; v < lath_step_vectors(size); v++) {
        lath_u64v numbers = lath_lane_numbers(pick) + lath_lanes_splat(v * LATH_VECTOR_BYTES / size, pick);
        lath_u64v bits =
            pick == 4 ? (lath_u64v)((lath_u32v)numbers * width) : lath_mul32(numbers, lath_splat(width));
        unpacker->pickers[v] = lath_picker_make((lath_u32v)bits >> 3, pick);
        unpacker->shifts[v] = bits & lath_lanes_splat(7, pick);
    }
    unpacker->mask = lath_lanes_splat(lath_low_bits(width), size);
    unpacker->width = width;
}

/* Bytes that unpacking a step may read, from its first packed one on. */
enum { LATH_UNPACK_REACH = 65 };

/* Vector `v` of the step whose packed bytes start at `from`. */
LATH_INLINE lath_u64v lath_unpack(const lath_unpacker *unpacker, const uint8_t *from, size_t v, size_t size,
                                  bool spills) {
    const size_t pick = lath_pick_size(size);
    lath_u64v shifts = unpacker->shifts[v];
    lath_u64v values = lath_lanes_shr(lath_pick(from, unpacker->pickers[v], pick), shifts, pick);
    if (spills) /* the same load one byte on; where the two overlap, their bits agree */
        values |= lath_lanes_shl(lath_pick(from + 1, unpacker->pickers[v], pick),
                                 lath_lanes_splat(8, pick) - shifts, pick);
    if (pick != size) values = (values & UINT32_MAX) | values >> unpacker->width << 32;
    return values & unpacker->mask;
}

#endif
