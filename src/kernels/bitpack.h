/* Integers packed back to back in `width` bits each, lowest bit first, as Parquet stores them. */
#ifndef LATH_KERNELS_BITPACK_H
#define LATH_KERNELS_BITPACK_H

#include "kernels/isa/dispatch.h"

struct lath_bitpack_table {
    /* `width` is 0 to 32. Reads LATH_PADDING bytes past the packed ones, and overwrites as many past
     * the `count` values. Returns the largest value, so that indices need one range check. */
    uint32_t (*unpack)(const uint8_t *packed, unsigned width, size_t count, uint32_t *out);
    /* `count` is a multiple of 8 and every value fits `width`. Writes count * width / 8 bytes, and
     * overwrites LATH_PADDING more. */
    void (*pack)(const uint32_t *values, unsigned width, size_t count, uint8_t *out);
};
LATH_KERNEL_FAMILY(lath_bitpack)

#endif
