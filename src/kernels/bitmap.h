/* Building and reading bitmaps. These calls touch no byte beyond the bits they are given. */
#ifndef LATH_KERNELS_BITMAP_H
#define LATH_KERNELS_BITMAP_H

#include "kernels/isa/dispatch.h"

/* Each append writes `count` bits from bit `length` on. Earlier bits are kept, and the rest of the last
 * byte becomes zero. */
struct lath_bitmap_table {
    /* Call through lath_bitmap_append_bools(). */
    size_t (*append_bools)(uint8_t *bitmap, size_t length, const uint8_t *bools, size_t count);
    void (*append_bits)(uint8_t *bitmap, size_t length, const uint8_t *from, size_t first, size_t count);
    void (*append_repeated)(uint8_t *bitmap, size_t length, bool bit, size_t count);
    size_t (*count_ones)(const uint8_t *bitmap, size_t first, size_t count);
};
LATH_KERNEL_FAMILY(lath_bitmap)

/* One to three bools as bits. */
static inline unsigned lath_pack_three(const uint8_t *bools, size_t count) {
    return (bools[0] != 0) | (bools[count / 2] != 0) << count / 2 | (bools[count - 1] != 0) << (count - 1);
}

/* Appends a bit for each byte of `bools`, where any but 0 is true. Returns how many were true.
 * Up to three bits must not pay for a call, and looking masks up is quicker than shifting them. */
static inline size_t lath_bitmap_append_bools(uint8_t *bitmap, size_t length, const void *bools,
                                              size_t count) {
    static const struct {
        uint8_t below[9], at[8];
    } masks = {{0, 1, 3, 7, 15, 31, 63, 127, 255}, {1, 2, 4, 8, 16, 32, 64, 128}};
    size_t used = length % 8;
    if (LATH_LIKELY(count == 1)) { /* sets the bit, and keeps it only if it is true */
        size_t bit = *(const uint8_t *)bools != 0;
        bitmap[length / 8] = (bitmap[length / 8] | masks.at[used]) & masks.below[used + bit];
        return bit;
    }
    if (!count || count > 3) return lath_bitmap()->append_bools(bitmap, length, bools, count);
    unsigned bits = lath_pack_three(bools, count),
             joined = (bitmap[length / 8] & masks.below[used]) | bits << used;
    /* If the last byte is also the first, the second store puts it right. */
    bitmap[(length + count - 1) / 8] = (uint8_t)(joined >> 8);
    bitmap[length / 8] = (uint8_t)joined;
    return (bits & 1) + (bits >> 1 & 1) + (bits >> 2);
}

#endif
