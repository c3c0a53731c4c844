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

/* Appends a bit for each byte of `bools`, where any but 0 is true. Returns how many were true. */
static inline size_t lath_bitmap_append_bools(uint8_t *bitmap, size_t length, const void *bools,
                                              size_t count) {
    if (LATH_UNLIKELY(count != 1)) return lath_bitmap()->append_bools(bitmap, length, bools, count);
    /* A single bit must not pay for the call. */
    unsigned bit = *(const uint8_t *)bools != 0, used = length % 8;
    bitmap[length / 8] = (uint8_t)((bitmap[length / 8] & ((1U << used) - 1)) | bit << used);
    return bit;
}

#endif
