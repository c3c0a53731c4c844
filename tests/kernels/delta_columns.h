/* Columns that exercise DELTA_BINARY_PACKED, for the tests of both directions. */
#ifndef LATH_TESTS_KERNELS_DELTA_COLUMNS_H
#define LATH_TESTS_KERNELS_DELTA_COLUMNS_H

#include "kernels/naive_delta.h"

static const delta_shape usual_shape = {128, 4};

/* Gives the miniblocks of `shape` the `widths`, in a cycle. Each block has its own minimum delta. */
static inline void fill_with_widths(delta_column *column, delta_shape shape, const uint8_t *widths,
                                    size_t width_count, uint64_t *seed) {
    unsigned widest = 0;
    for (size_t i = 0; i < width_count; i++) widest = LATH_MAX(widest, widths[i]);
    uint64_t lowest = widest ? -(UINT64_C(1) << (widest - 1)) : 0;
    uint64_t value = random_word(seed), min_delta = 0;
    size_t length = shape.block / shape.miniblocks;
    for (size_t i = 0; i < column->count; i++) {
        column->values[i] = wrap(value, column->bits);
        if (i % shape.block == 0) min_delta = lowest + (widest < column->bits ? random_below(seed, 999) : 0);
        uint64_t mask = lath_low_bits(widths[i / length % width_count]);
        value += min_delta + (i % length == 0 ? 0 : i % length == 1 ? mask : random_word(seed) & mask);
    }
}

/* Jumps among the type's ends and zero, so that differences overflow. */
static inline void fill_with_extremes(delta_column *column, uint64_t *seed) {
    uint64_t lowest = UINT64_C(1) << (column->bits - 1);
    for (size_t i = 0; i < column->count; i++) {
        uint64_t centre = random_below(seed, 3) ? lowest : 0;
        column->values[i] = wrap(centre + random_below(seed, 3) - 1, column->bits);
    }
}

/* A constant step that passes the type's largest value halfway. */
static inline void fill_with_step(delta_column *column, uint64_t step) {
    uint64_t first = (UINT64_C(1) << (column->bits - 1)) - column->count / 2 * step;
    for (size_t i = 0; i < column->count; i++) column->values[i] = wrap(first + i * step, column->bits);
}

/* Some values as an array of int32 or int64 that ends at a guard page. */
static inline uint8_t *guarded_values(const delta_column *column, size_t value_size, size_t first,
                                      size_t count) {
    uint8_t *array = guarded_alloc(count * value_size);
    for (size_t i = 0; i < count; i++) memcpy(array + i * value_size, &column->values[first + i], value_size);
    return array;
}

/* Calls `check` on columns of both types: every width, every short count, and wrap-around. */
static inline void for_each_column(delta_column *column, uint64_t *seed, void (*check)(void)) {
    static const uint64_t steps[] = {
        0, 1, -UINT64_C(1), 1000, INT32_MAX, UINT64_C(1) << 31, INT64_MAX, UINT64_C(1) << 63};
    for (column->bits = 32; column->bits <= 64; column->bits += 32) {
        for (unsigned width = 0; width <= column->bits; width++) {
            column->count = 385 + width;
            fill_with_widths(column, usual_shape, (const uint8_t[]){width}, 1, seed);
            check();
        }
        for (column->count = 0; column->count <= 260; column->count++) {
            fill_with_widths(column, usual_shape, (const uint8_t[]){7, 7, 0, 19, 3}, 5, seed);
            check();
        }
        fill_with_extremes(column, seed);
        check();
        for (size_t i = 0; i < LATH_COUNT_OF(steps); i++) {
            fill_with_step(column, steps[i]);
            check();
        }
    }
}

#endif
