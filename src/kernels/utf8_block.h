/* UTF-8 checked with masks, for the kernels that already hold a block. */
#ifndef LATH_KERNELS_UTF8_BLOCK_H
#define LATH_KERNELS_UTF8_BLOCK_H

#include "kernels/isa/simd.h"

/* All zero at the start of a text. */
typedef struct lath_utf8_state {
    uint64_t seen;    /* not 0 after any byte beyond ASCII */
    uint64_t owed;    /* continuation bytes that the next block must start with */
    uint64_t special; /* the last byte of the block before, while `owed` follows a lead of 0xE0 or more */
} lath_utf8_state;

LATH_INLINE uint64_t lath_block_after(lath_block block, uint64_t byte_before, uint8_t byte) {
    return lath_block_eq(block, byte) << 1 | (byte_before == byte);
}

/* Marks the bytes of the block at `from` at which the text is seen to be invalid. A lead byte says where
 * continuation bytes must stand, and they must stand nowhere else:
 *   text           a C3 A9 E2 82 AC
 *   lead of 2+     0  1  0  1  0  0
 *   lead of 3+     0  0  0  1  0  0
 *   expected       0  0  1  0  1  1 */
LATH_INLINE uint64_t lath_utf8_faults(lath_utf8_state *state, lath_block block, const uint8_t *from) {
    uint64_t high = lath_block_ge(block, 0x80);
    /* Once a text has left ASCII, a test of each block by itself would often be mispredicted. */
    state->seen |= high;
    if (!state->seen) return 0;
    /* C0 and C1 could only start an overlong form. */
    uint64_t lead2 = lath_block_ge(block, 0xC2), lead3 = lath_block_ge(block, 0xE0),
             not_continuation = lath_block_ge(block, 0xC0);
    uint64_t expected = lead2 << 1 | state->owed, faults = not_continuation ^ lead2;
    state->owed = lead2 >> 63;
    if (lead3 | state->special) {
        uint64_t lead4 = lath_block_ge(block, 0xF0), from_90 = lath_block_ge(block, 0x90),
                 from_a0 = lath_block_ge(block, 0xA0);
        expected |= lead3 << 2 | lead4 << 3;
        state->owed |= lead3 >> 62 | lead4 >> 61;
        /* Overlong forms, surrogates, and what lies past U+10FFFF. */
        faults |= (lath_block_after(block, state->special, 0xE0) & ~from_a0) |
                  (lath_block_after(block, state->special, 0xED) & from_a0) |
                  (lath_block_after(block, state->special, 0xF0) & ~from_90) |
                  (lath_block_after(block, state->special, 0xF4) & from_90) | lath_block_ge(block, 0xF5);
        state->special = lead3 >> 63 ? from[63] : 0;
    }
    return faults | (expected ^ (high & ~not_continuation));
}

#endif
