/* Delta decoding as it would be without fusing, from the library's own primitives. */
#ifndef LATH_BENCH_TWO_PASSES_H
#define LATH_BENCH_TWO_PASSES_H

#include "kernels/isa/dispatch.h"

struct two_passes_table {
    /* Decodes `count` int32 that start at zero, from whole blocks of 128 that each have one width below 26.
     */
    void (*decode)(const uint8_t *blocks, const uint8_t *end, uint32_t *out, size_t count);
};
LATH_KERNEL_FAMILY(two_passes)

#endif
