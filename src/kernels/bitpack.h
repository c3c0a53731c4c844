/* Integers packed back to back in `width` bits each, lowest bit first, as Parquet stores them. */
#ifndef LATH_KERNELS_BITPACK_H
#define LATH_KERNELS_BITPACK_H

#include "kernels/isa/dispatch.h"

struct lath_bitpack_table {
    /* `count` is a multiple of 8 and every value fits `width`. Writes count * width / 8 bytes, and
     * overwrites LATH_PADDING more. */
    void (*pack)(const uint32_t *values, unsigned width, size_t count, uint8_t *out);
};
LATH_KERNEL_FAMILY(lath_bitpack)

#endif
