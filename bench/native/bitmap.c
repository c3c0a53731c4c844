/* Appending booleans to a bitmap, beside the two scalar methods. A kind is the first bit offset, 0 to 7.
 * Short appends follow each other along the bitmap, since one alone takes less time than calling a runner. */
#include "kernels/bitmap.h"
#include "race.h"
#include "support/random.h"

enum { LEAST_TOTAL = 4096 };

static _Alignas(64) uint8_t bools[MAX_VALUES], bitmap[MAX_VALUES / 8 + 1];
static size_t bit_offset, total;
static volatile size_t bool_count; /* no method may be specialised for it */

typedef void method(size_t length, const uint8_t *from, size_t count);

LATH_INLINE void with_lath(size_t length, const uint8_t *from, size_t count) {
    lath_bitmap_append_bools(bitmap, length, from, count);
}

LATH_INLINE void bit_by_bit(size_t length, const uint8_t *from, size_t count) {
    for (size_t at = length; at < length + count; at++)
        bitmap[at / 8] = (uint8_t)((bitmap[at / 8] & ((1U << at % 8) - 1)) | *from++ << at % 8);
}

/* The product's top byte collects the low bit of each of eight bytes. */
LATH_INLINE void by_multiplying(size_t length, const uint8_t *from, size_t count) {
    size_t done = LATH_MIN(-length % 8, count);
    bit_by_bit(length, from, done);
    for (uint8_t *byte = bitmap + (length + done) / 8; count - done >= 8; done += 8)
        *byte++ = (uint8_t)(lath_load64(from + done) * UINT64_C(0x0102040810204080) >> 56);
    bit_by_bit(length + done, from + done, count - done);
}

LATH_INLINE void append_all(method *append) {
    for (size_t done = 0, end = total, offset = bit_offset, count; done < end; done += count) {
        count = bool_count;
        append(offset + done, bools + done, count);
    }
}

static void append_with_lath(void) { append_all(with_lath); }
static void append_bit_by_bit(void) { append_all(bit_by_bit); }
static void append_by_multiplying(void) { append_all(by_multiplying); }

static bool appended_rightly(void) {
    bool right = true;
    for (size_t i = 0; i < total; i++) right &= lath_bit_get(bitmap, bit_offset + i) == bools[i];
    memset(bitmap, 0, sizeof bitmap);
    return right;
}

void race_bitmap(const char *kind, size_t count) {
    static const runner runners[] = {{"lath", append_with_lath, OURS},
                                     {"multiply", append_by_multiplying, PEER},
                                     {"bit by bit", append_bit_by_bit, PEER}};
    size_t appends = (LEAST_TOTAL + count - 1) / count;
    bit_offset = strtoul(kind, NULL, 10) % 8;
    bool_count = count;
    total = appends * count;
    uint64_t seed = 1;
    for (size_t i = 0; i < total; i++) bools[i] = random_word(&seed) & 1;
    race(runners, LATH_COUNT_OF(runners), appends, appended_rightly);
}
