/* Bit-packing values of `size` bytes, 4 or 8. For kernels only; `size` is a constant at every call. */
#ifndef LATH_KERNELS_PACKER_H
#define LATH_KERNELS_PACKER_H

#include "kernels/packed_lanes.h"

/* Each lane joins two neighbours of the lanes of `a` and then `b`, the second above the first's `bits`. */
LATH_INLINE lath_u64v lath_join_lanes(lath_u64v a, lath_u64v b, unsigned bits) {
    lath_u64v evens = lath_lane_numbers(8) * 2;
    return lath_shuffle(a, b, evens) | lath_shuffle(a, b, evens + 1) << bits;
}

/* A vector of words that each hold `fold` values: 1, 2 or 4. */
LATH_INLINE lath_u64v lath_fold(const uint8_t *values, size_t size, unsigned width, unsigned fold) {
    lath_u64v words[4];
    size_t vectors = fold * size / 8;
    for (size_t v = 0; v < vectors; v++) {
        words[v] = lath_load(values + v * LATH_VECTOR_BYTES);
        if (size == 4) words[v] = (words[v] & UINT32_MAX) | words[v] >> 32 << width;
    }
    for (unsigned bits = width * (8 / size); vectors > 1; vectors /= 2, bits *= 2)
        for (size_t v = 0; v < vectors / 2; v++)
            words[v] = lath_join_lanes(words[2 * v], words[2 * v + 1], bits);
    return words[0];
}

/* Folds the values into words of under 64 bits, eight of which fill whole bytes. Each word is stored at the
 * byte where it starts, after the last bits of the word before, so no word waits for another:
 *   words of 12 bits   aaaaaaaaaaaa bbbbbbbbbbbb
 *   stored at byte 0   aaaaaaaa aaaa....
 *   stored at byte 1            aaaabbbb bbbbbbbb */
LATH_INLINE void lath_pack_folded(const uint8_t *values, size_t size, size_t count, unsigned width,
                                  unsigned fold, uint8_t *out) {
    const unsigned bits = fold * width;
    for (size_t step = 0; step < count / 8 / fold; step++, out += bits) {
        lath_u64v before = {0};
        for (unsigned first = 0; first < 8; first += LATH_LANES, values += fold * size * LATH_LANES) {
            lath_u64v shifts = lath_mul32(lath_lane_numbers(8) + first, lath_splat(bits)) & 7;
            lath_u64v words = lath_fold(values, size, width, fold);
            lath_u64v previous = lath_slide(before, words, 8);
            lath_store_strided(out, words << shifts | previous >> (bits - shifts), first, bits);
            before = words;
        }
    }
}

/* `count` is a multiple of LATH_GROUP_VALUES. Overwrites LATH_PADDING bytes past the packed ones. */
LATH_INLINE void lath_pack(const void *values, size_t size, size_t count, unsigned width, uint8_t *out) {
    if (width < 16) lath_pack_folded(values, size, count, width, 4, out);
    else if (width < 32) lath_pack_folded(values, size, count, width, 2, out);
    else if (width < 8 * size) lath_pack_folded(values, size, count, width, 1, out);
    else memcpy(out, values, count * size);
}

#endif
