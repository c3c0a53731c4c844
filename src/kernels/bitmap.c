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
    return (uint8_t)((bools[0] != 0) | (bools[count / 2] != 0) << count / 2 |
                     (bools[count - 1] != 0) << (count - 1));
}

/* Puts `bits` after the first `used` bits of a byte. */
LATH_INLINE void fill_byte(uint8_t *byte, size_t used, uint64_t bits) {
    *byte = (uint8_t)((*byte & lath_low_bits(used)) | bits << used);
}

/* How many of `count` new bits go into the byte that already holds some. */
LATH_INLINE size_t head_bits(size_t length, size_t count) { return LATH_MIN((0 - length) % 8, count); }

static size_t append_bools(uint8_t *bitmap, size_t length, const uint8_t *bools, size_t count) {
    uint8_t *out = bitmap + length / 8;
    size_t ones = 0, at = head_bits(length, count);
    if (at) {
        uint8_t head = pack_few(bools, at);
        fill_byte(out++, length % 8, head);
        ones += (size_t)__builtin_popcount(head);
    }
    for (; at + 64 <= count; at += 64, out += 8) {
        uint64_t bits = ~lath_block_eq(lath_block_load(bools + at), 0);
        lath_store64(out, bits);
        ones += (size_t)__builtin_popcountll(bits);
    }
    for (; at < count; at += 8, out++) {
        *out = count - at >= 8 ? pack_eight(lath_load64(bools + at)) : pack_few(bools + at, count - at);
        ones += (size_t)__builtin_popcount(*out);
    }
    return ones;
}

/* One to eight bits, from bit `first` on. */
LATH_INLINE uint64_t read_few(const uint8_t *from, size_t first, size_t count) {
    uint64_t bits = from[first / 8] | (uint64_t)from[(first + count - 1) / 8] << 8;
    return bits >> first % 8 & lath_low_bits(count);
}

LATH_INLINE uint64_t read_word(const uint8_t *from, size_t first) {
    return lath_load64(from + first / 8) >> first % 8 | (uint64_t)from[(first + 63) / 8] << 1
                                                                                         << (63 - first % 8);
}

static void append_bits(uint8_t *bitmap, size_t length, const uint8_t *from, size_t first, size_t count) {
    uint8_t *out = bitmap + length / 8;
    size_t at = head_bits(length, count);
    if (at) fill_byte(out++, length % 8, read_few(from, first, at));
    for (; at + 64 <= count; at += 64, out += 8) lath_store64(out, read_word(from, first + at));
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
    for (; at + 64 <= count; at += 64) ones += (size_t)__builtin_popcountll(read_word(bitmap, first + at));
    for (; at < count; at += 8)
        ones += (size_t)__builtin_popcountll(read_few(bitmap, first + at, LATH_MIN(count - at, 8)));
    return ones;
}

const struct lath_bitmap_table LATH_ISA(lath_bitmap) = {append_bools, append_bits, append_repeated,
                                                        count_ones};
