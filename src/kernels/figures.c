#include "kernels/figures.h"

#include "kernels/isa/simd.h"

/* Halves of words are added apart, so that no lane overflows. */
static lath_moments moments(const int64_t *values, size_t count) {
    int64_t least = INT64_MAX, greatest = INT64_MIN, high_sum = 0;
    uint64_t low_sum = 0, low_squares = 0, high_squares = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t value = values[i];
        least = LATH_MIN(least, value);
        greatest = LATH_MAX(greatest, value);
        low_sum += (uint64_t)value & UINT32_MAX;
        high_sum += value >> 32;
        uint64_t square = (uint64_t)value * (uint64_t)value;
        low_squares += square & UINT32_MAX;
        high_squares += square >> 32;
    }
    return (lath_moments){(lath_i128)high_sum * (INT64_C(1) << 32) + low_sum,
                          ((lath_u128)high_squares << 32) + low_squares, least, greatest};
}

static void order_doubles(const double *restrict values, size_t count, int64_t *restrict out) {
    for (size_t i = 0; i < count; i++) out[i] = lath_word_of_double(values[i]);
}

/* An integer below 2^51 in size, added to the bits of 1.5 * 2^52, is added to that double. */
static void order_scaled(const int64_t *restrict values, size_t count, double power, int64_t *restrict out) {
    const double shifter = 0x1.8p52;
    for (size_t i = 0; i < count; i++) {
        double value;
        lath_store64(&value, (uint64_t)values[i] + lath_load64(&shifter));
        value = (value - shifter) / power;
        out[i] = lath_flip_if_negative((int64_t)lath_load64(&value));
    }
}

static void scramble(const int64_t *restrict words, size_t count, uint64_t *restrict out) {
    for (size_t i = 0; i < count; i++) out[i] = lath_scramble((uint64_t)words[i]);
}

const struct lath_figures_table LATH_ISA(lath_figures) = {moments, order_doubles, order_scaled, scramble};
