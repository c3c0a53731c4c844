/* Appending booleans to a bitmap, beside the two scalar methods. A kind is the bit offset, 0 to 7. */
#include "kernels/bitmap.h"
#include "race.h"
#include "support/random.h"

static _Alignas(64) uint8_t bools[MAX_VALUES], bitmap[MAX_VALUES / 8 + 1];
static size_t bit_offset, bool_count;

static void append_with_lath(void) { lath_bitmap_append_bools(bitmap, bit_offset, bools, bool_count); }

static inline void append_each(size_t offset, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        size_t at = offset + i;
        bitmap[at / 8] = (uint8_t)((bitmap[at / 8] & ((1U << at % 8) - 1)) | bools[i] << at % 8);
    }
}

static void append_bit_by_bit(void) { append_each(bit_offset, 0, bool_count); }

/* The product's top byte collects the low bit of each of eight bytes. */
static void append_by_multiplying(void) {
    size_t offset = bit_offset, count = bool_count, done = LATH_MIN(-offset % 8, count);
    append_each(offset, 0, done);
    for (uint8_t *byte = bitmap + (offset + done) / 8; count - done >= 8; done += 8)
        *byte++ = (uint8_t)(lath_load64(bools + done) * UINT64_C(0x0102040810204080) >> 56);
    append_each(offset, done, count);
}

static void do_nothing(void) {}

static bool appended_rightly(void) {
    bool right = true;
    for (size_t i = 0; i < bool_count; i++) right &= lath_bit_get(bitmap, bit_offset + i) == bools[i];
    memset(bitmap, 0, sizeof bitmap);
    return right;
}

void race_bitmap(const char *kind, size_t count) {
    bit_offset = strtoul(kind, NULL, 10) % 8;
    bool_count = count;
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) bools[i] = random_word(&seed) & 1;
    const runner runners[] = {{"lath", append_with_lath, OURS},
                              {"multiply", append_by_multiplying, PEER},
                              {"bit by bit", append_bit_by_bit, PEER},
                              {"empty call", do_nothing, FLOOR}};
    race(runners, LATH_COUNT_OF(runners), appended_rightly);
}
