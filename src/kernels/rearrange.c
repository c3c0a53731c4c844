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
#ifdef LATH_HAS_TABLE
    if ((size == 4 || size == 8) && entry_count * size <= 2 * LATH_VECTOR_BYTES) {
        lath_u64v low = lath_load(entries);
        lath_u64v high =
            entry_count * size > LATH_VECTOR_BYTES ? lath_load(entries + LATH_VECTOR_BYTES) : low;
        for (size_t i = 0; i < count; i += LATH_VECTOR_BYTES / size)
            lath_store(out + i * size, lath_table(low, high, indices + i, size));
        return;
    }
#endif
    (void)entry_count;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) memcpy(out + i * size, entries + indices[i] * size, size);
}

static void gather(const uint8_t *entries, size_t entry_count, size_t size, const uint32_t *indices,
                   size_t count, uint8_t *out){
    WITH_CONSTANT_SIZE(size, gather_sized, entries, entry_count, indices, count, out)}

/* Spreading runs backwards, so that no value is overwritten before it moves, and stops at the first null. */

LATH_INLINE void spread_row(size_t size, uint8_t *to, const uint8_t *from, bool is_valid) {
    if (size <= 8) {
        uint64_t value = 0;
        memcpy(&value, from, size);
        value &= 0 - (uint64_t)is_valid;
        memcpy(to, &value, size);
    } else if (is_valid) memmove(to, from, size);
    else memset(to, 0, size);
}

LATH_INLINE void spread_sized(size_t size, uint8_t *values, size_t valid, const uint8_t *validity,
                              size_t rows) {
#ifdef LATH_HAS_EXPAND
    if (size == 1 || size == 4 || size == 8) {
        for (size_t lanes = LATH_VECTOR_BYTES / size, row; valid < rows; rows = row) {
            row = (rows - 1) / lanes * lanes;
            uint64_t mask = lath_load64(validity + row / 8) & UINT64_MAX >> (64 - (rows - row));
            valid -= (size_t)__builtin_popcountll(mask);
            lath_store(values + row * size, lath_expand(lath_load(values + valid * size), mask, size));
        }
        return;
    }
#endif
    while (valid < rows) {
        if (rows % 8 == 0 && validity[rows / 8 - 1] == 0xFF) {
            rows -= 8, valid -= 8;
            memmove(values + rows * size, values + valid * size, 8 * size);
            continue;
        }
        do {
            bool is_valid = lath_bit_get(validity, --rows);
            valid -= is_valid;
            spread_row(size, values + rows * size, values + valid * size, is_valid);
        } while (rows % 8);
    }
}

static void spread(uint8_t *values, size_t size, size_t valid, const uint8_t *validity, size_t rows) {
    WITH_CONSTANT_SIZE(size, spread_sized, values, valid, validity, rows)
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
