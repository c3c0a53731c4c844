#include "kernels/rearrange.h"

#include "kernels/isa/simd.h"

/* Runs a body with `size` as a constant wherever that is a machine word. */
#define WITH_CONSTANT_SIZE(size, body, ...)                                                                  \
    switch (size) {                                                                                          \
    case 1: body(1, __VA_ARGS__); break;                                                                     \
    case 4: body(4, __VA_ARGS__); break;                                                                     \
    case 8: body(8, __VA_ARGS__); break;                                                                     \
    case 16: body(16, __VA_ARGS__); break;                                                                   \
    default: body(size, __VA_ARGS__);                                                                        \
    }

LATH_INLINE void gather_sized(size_t size, const uint8_t *entries, size_t entry_count,
                              const uint32_t *indices, size_t count, uint8_t *out) {
    uint8_t table[128] = {0};
    if ((size == 4 || size == 8) && entry_count * size <= sizeof table) {
        memcpy(table, entries, entry_count * size);
        for (size_t i = 0; i < count; i += 64 / size)
            lath_small_lookup(out + i * size, table, indices + i, size);
        return;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) memcpy(out + i * size, entries + indices[i] * size, size);
}

static void gather(const uint8_t *entries, size_t entry_count, size_t size, const uint32_t *indices,
                   size_t count, uint8_t *out){
    WITH_CONSTANT_SIZE(size, gather_sized, entries, entry_count, indices, count, out)}

/* Spreading runs backwards, so that no value is overwritten before it moves, and stops at the first null. */

LATH_INLINE void spread_sized(size_t size, const uint8_t *from, uint8_t *out, size_t valid,
                              const uint8_t *validity, size_t rows) {
    for (size_t row; valid < rows; rows = row) {
        if (size == 1 || size == 4 || size == 8) {
            row = (rows - 1) / (64 / size) * (64 / size);
            uint64_t mask = lath_load64(validity + row / 8) & UINT64_MAX >> (64 - (rows - row));
            valid -= (size_t)__builtin_popcountll(mask);
            lath_expand(out + row * size, from + valid * size, mask, size);
        } else if (lath_bit_get(validity, row = rows - 1))
            memmove(out + row * size, from + --valid * size, size);
        else memset(out + row * size, 0, size);
    }
    if (from != out) memcpy(out, from, rows * size);
}

static void spread(const uint8_t *from, size_t size, size_t valid, const uint8_t *validity, size_t rows,
                   uint8_t *out) {
    WITH_CONSTANT_SIZE(size, spread_sized, from, out, valid, validity, rows)
}

static void spread_offsets(uint32_t *offsets, size_t valid, const uint8_t *validity, size_t rows) {
    for (; valid < rows; rows--) {
        offsets[rows] = offsets[valid];
        valid -= lath_bit_get(validity, rows - 1);
    }
}

LATH_INLINE void interleave_sized(size_t size, const uint8_t *restrict streams, size_t stride, size_t count,
                                  uint8_t *restrict out) {
    for (size_t i = 0; i < count; i++)
        for (size_t byte = 0; byte < size; byte++) out[i * size + byte] = streams[byte * stride + i];
}

static void interleave(const uint8_t *streams, size_t stride, size_t size, size_t count, uint8_t *out) {
    if (size == 4) interleave_sized(4, streams, stride, count, out);
    else if (size == 8) interleave_sized(8, streams, stride, count, out);
    else interleave_sized(size, streams, stride, count, out);
}

const struct lath_rearrange_table LATH_ISA(lath_rearrange) = {gather, spread, spread_offsets, interleave};
