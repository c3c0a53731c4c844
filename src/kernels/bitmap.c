#include "kernels/bitmap.h"

#include "kernels/isa/simd.h"

/* Eight bools as a byte. Adding 0x7F carries any low bit into the top one. */
LATH_INLINE uint8_t pack_eight(uint64_t bools) {
    return (uint8_t)lath_top_bits(((bools & LATH_EACH_BYTE(0x7F)) + LATH_EACH_BYTE(0x7F)) | bools);
}

/* One to seven bools, from loads that overlap so as to stay inside them. */
LATH_INLINE uint8_t pack_few(const uint8_t *bools, size_t count) {
    if (count >= 4)
        return pack_eight(lath_load32(bools) | (uint64_t)lath_load32(bools + count - 4) << 8 * (count - 4));
    return (uint8_t)lath_pack_three(bools, count);
}

/* Puts `bits` after the first `used` bits of a byte. */
LATH_INLINE void fill_byte(uint8_t *byte, size_t used, uint64_t bits) {
    *byte = (uint8_t)((*byte & lath_low_bits(used)) | bits << used);
}

/* How many of `count` new bits go into the byte that already holds some. */
LATH_INLINE size_t head_bits(size_t length, size_t count) { return LATH_MIN((0 - length) % 8, count); }

LATH_INLINE uint64_t pack_word(const uint8_t *bools) { return ~lath_block_eq(lath_block_load(bools), 0); }

/* The bits that the first byte already holds are `pending`, and go in front of the next to be stored. That
 * spares short calls a step for that byte alone. */
static size_t append_bools(uint8_t *bitmap, size_t length, const uint8_t *bools, size_t count) {
    if (!count) return 0;
    uint8_t *out = bitmap + length / 8;
    size_t used = length % 8, ones = 0;
    uint64_t pending = *out & ((1U << used) - 1);
    if (count >= 64) {
        uint64_t bits = pack_word(bools) << used;
        lath_store64(out, pending | bits);
        ones = (size_t)__builtin_popcountll(bits);
        bools += 64 - used, count -= 64 - used, out += 8;
        pending = used = 0;
        for (; count >= 64; count -= 64, bools += 64, out += 8) {
            lath_store64(out, bits = pack_word(bools));
            ones += (size_t)__builtin_popcountll(bits);
        }
    }
    for (; count >= 8; count -= 8, bools += 8, pending >>= 8) {
        uint8_t bits = pack_eight(lath_load64(bools));
        *out++ = (uint8_t)(pending |= (uint64_t)bits << used);
        ones += (size_t)__builtin_popcount(bits);
    }
    uint8_t bits = count ? pack_few(bools, count) : 0;
    pending |= (uint64_t)bits << used;
    if (used + count) out[0] = (uint8_t)pending;
    if (used + count > 8) out[1] = (uint8_t)(pending >> 8);
    return ones + (size_t)__builtin_popcount(bits);
}

/* One to eight bits, from bit `first` on. */
LATH_INLINE uint64_t read_few(const uint8_t *from, size_t first, size_t count) {
    uint64_t bits = from[first / 8] | (uint64_t)from[(first + count - 1) / 8] << 8;
    return bits >> first % 8 & lath_low_bits(count);
}

/* The 64 bits from bit `first` + `at` on, where `at` is a multiple of 8. A loop over `at` keeps one shift. */
LATH_INLINE uint64_t read_word(const uint8_t *from, size_t first, size_t at) {
    const uint8_t *bytes = from + first / 8 + at / 8;
    size_t shift = first % 8;
    return lath_load64(bytes) >> shift | lath_load64(bytes + (shift > 0)) << (0 - shift) % 8;
}

static void append_bits(uint8_t *bitmap, size_t length, const uint8_t *from, size_t first, size_t count) {
    uint8_t *out = bitmap + length / 8;
    size_t at = head_bits(length, count);
    if (at) fill_byte(out++, length % 8, read_few(from, first, at));
    first += at, count -= at;
    for (at = 0; at + 64 <= count; at += 64, out += 8) lath_store64(out, read_word(from, first, at));
    for (; at < count; at += 8) *out++ = (uint8_t)read_few(from, first + at, LATH_MIN(count - at, 8));
}

static void append_repeated(uint8_t *bitmap, size_t length, bool bit, size_t count) {
    uint8_t *out = bitmap + length / 8, fill = bit ? 0xFF : 0;
    size_t head = head_bits(length, count), rest = count - head;
    if (head) fill_byte(out++, length % 8, fill & lath_low_bits(head));
    if (rest >= 8) memset(out, fill, rest / 8);
    if (rest % 8) out[rest / 8] = (uint8_t)(fill & lath_low_bits(rest % 8));
}

static size_t count_ones(const uint8_t *bitmap, size_t first, size_t count) {
    size_t ones = 0, at = 0;
    for (; at + 64 <= count; at += 64) ones += (size_t)__builtin_popcountll(read_word(bitmap, first, at));
    for (; at < count; at += 8)
        ones += (size_t)__builtin_popcountll(read_few(bitmap, first + at, LATH_MIN(count - at, 8)));
    return ones;
}

const struct lath_bitmap_table LATH_ISA(lath_bitmap) = {append_bools, append_bits, append_repeated,
                                                        count_ones};
