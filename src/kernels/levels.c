#include "kernels/levels.h"

#include "kernels/isa/simd.h"

/* A bit for each of the 64 levels from `at` that is at least `level`. */
LATH_INLINE uint64_t at_least(const uint8_t *levels, size_t at, unsigned level) {
    uint8_t reached[64];
    for (size_t i = 0; i < 64; i++) reached[i] = LATH_MIN(levels[at + i], (uint8_t)level);
    return lath_block_eq(lath_block_load(reached), (uint8_t)level);
}

LATH_INLINE size_t ones(uint64_t mask) { return (size_t)__builtin_popcountll(mask); }

/* The bits of `mask` below the lowest one of `bits`. */
LATH_INLINE uint64_t below_lowest(uint64_t mask, uint64_t bits) { return mask & (bits - 1) & ~bits; }

static size_t count_largest(const uint8_t *levels, size_t count, uint8_t largest) {
    size_t found = 0;
    uint64_t beyond = 0;
    for (size_t at = 0; at < count; at += 64) {
        uint64_t inside = lath_low_bits(count - at);
        found += ones(lath_block_eq(lath_block_load(levels + at), largest) & inside);
        beyond |= at_least(levels, at, largest + 1U) & inside;
    }
    return beyond ? SIZE_MAX : found;
}

static size_t pass_rows(const uint8_t *repetition, size_t count, size_t *rows) {
    for (size_t at = 0; at < count; at += 64) {
        uint64_t starts = lath_block_eq(lath_block_load(repetition + at), 0) & lath_low_bits(count - at);
        if (ones(starts) > *rows) {
            for (; *rows; --*rows) starts &= starts - 1;
            return at + (size_t)__builtin_ctzll(starts);
        }
        *rows -= ones(starts);
    }
    return count;
}

LATH_INLINE uint64_t row_starts(const lath_level_entries *entries, lath_node_levels node, size_t at) {
    uint64_t starts = at_least(entries->definition, at, node.slot) & lath_low_bits(entries->count - at);
    return entries->repetition ? starts & ~at_least(entries->repetition, at, node.repetition + 1U) : starts;
}

/* The bits of `bits` where `mask` is set, moved together. Only the set ones cost time. */
LATH_INLINE uint64_t squeeze(uint64_t bits, uint64_t mask) {
    if (mask == UINT64_MAX) return bits;
    uint64_t squeezed = 0;
    for (bits &= mask; bits; bits &= bits - 1) squeezed |= UINT64_C(1) << ones(below_lowest(mask, bits));
    return squeezed;
}

static size_t validity(lath_level_entries entries, lath_node_levels node, uint8_t *bitmap, size_t *nulls) {
    size_t rows = 0, missing = 0;
    uint64_t partial = 0; /* the word of the bitmap that is not yet full */
    for (size_t at = 0; at < entries.count; at += 64) {
        uint64_t starts = row_starts(&entries, node, at);
        uint64_t null_rows = squeeze(~at_least(entries.definition, at, node.definition), starts);
        uint64_t bits = ~null_rows & lath_low_bits(ones(starts));
        size_t used = rows % 64;
        partial |= bits << used;
        lath_store64(bitmap + rows / 64 * 8, partial);
        if (used + ones(starts) >= 64) partial = bits >> 1 >> (63 - used);
        rows += ones(starts);
        missing += ones(null_rows);
    }
    lath_store64(bitmap + rows / 64 * 8, partial);
    *nulls = missing;
    return rows;
}

static size_t offsets(lath_level_entries entries, lath_node_levels node, uint32_t *out) {
    size_t rows = 0, elements = 0;
    uint64_t stray = 0, carry = 0;
    for (size_t at = 0; at < entries.count; at += 64) {
        uint64_t inside = lath_low_bits(entries.count - at), starts = row_starts(&entries, node, at);
        uint64_t filled = at_least(entries.definition, at, node.definition + 1U) & inside;
        uint64_t further =
            lath_block_eq(lath_block_load(entries.repetition + at), node.repetition + 1) & inside;
        stray |= further & ~(filled & (filled << 1 | carry));
        carry = filled >> 63;
        uint64_t element_starts = (starts & filled) | further;
        for (; starts; starts &= starts - 1)
            out[rows++] = (uint32_t)(elements + ones(below_lowest(element_starts, starts)));
        elements += ones(element_starts);
    }
    out[rows] = (uint32_t)elements;
    return stray ? SIZE_MAX : rows;
}

const struct lath_levels_table LATH_ISA(lath_levels) = {count_largest, pass_rows, validity, offsets};
