/* Runs of bytes within the eight that a lane holds. For the parsing kernels only. */
#ifndef LATH_KERNELS_WORD_LANES_H
#define LATH_KERNELS_WORD_LANES_H

#include "kernels/cell_lanes.h"

/* All ones in each lane's first `count` bytes, 0 to 8. */
LATH_INLINE lath_u64v lath_first_bytes(lath_u64v count) { return ~lath_last_bytes(8 - count, 0); }

/* The number of bytes before the first whose top bit is set, or 8. */
LATH_INLINE lath_u64v lath_bytes_before(lath_u64v flags) {
    return lath_sum_bytes(~lath_any_bit(flags & LATH_EACH_BYTE(0x80)) >> 7 & LATH_EACH_BYTE(1));
}

LATH_INLINE lath_u64v lath_first_byte_is(lath_u64v word, uint8_t byte) {
    return (lath_u64v)((word & 0xFF) == byte);
}

LATH_INLINE lath_u64v lath_is_positive(lath_u64v lanes) { return (lath_u64v)((lath_i64v)lanes > 0); }

#endif
