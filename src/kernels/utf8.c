#include "kernels/utf8.h"

#include "kernels/utf8_block.h"

static bool is_valid(const uint8_t *text, size_t size) {
    lath_utf8_state state = {0};
    uint64_t faults = 0;
    size_t at = 0;
    for (; at + 64 <= size; at += 64)
        faults |= lath_utf8_faults(&state, lath_block_load(text + at), text + at);
    /* The tail ends in at least one zero, which shows a character that is cut short. */
    uint8_t tail[64] = {0};
    if (at < size) memcpy(tail, text + at, size - at);
    return !(faults | lath_utf8_faults(&state, lath_block_load(tail), tail));
}

const struct lath_utf8_table LATH_ISA(lath_utf8) = {is_valid};
