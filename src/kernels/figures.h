/* Passes over a batch of values that summaries make before they look at groups. */
#ifndef LATH_KERNELS_FIGURES_H
#define LATH_KERNELS_FIGURES_H

#include "kernels/isa/dispatch.h"

#include <math.h>

typedef struct lath_word_figures {
    lath_i128 sum;
    lath_u128 squares; /* their sum; right only if every value fits an int32 */
    int64_t least, greatest;
} lath_word_figures;

/* An int64 has room for a block of 53-bit significands. */
enum { LATH_EXPONENTS = 32, LATH_EXPONENT_BLOCK = 1024 };

/* Some doubles with stored exponents from `first_exponent` on. Their sum is in two parts, as significands
 * of the first exponent and of the one LATH_EXPONENTS higher. The sums of their significands' squares are by
 * exponent. */
typedef struct lath_exponent_sums {
    size_t first_exponent;
    int64_t low_sum, high_sum;
    lath_u128 squares[LATH_EXPONENTS];
} lath_exponent_sums;

struct lath_figures_table {
    /* Of 1 to 2^31 values. */
    lath_word_figures (*moments)(const int64_t *values, size_t count);
    /* Adds up a block of doubles, but for short decimals, those that are not finite and those far smaller
     * than the largest. Lists these in `others`, and returns how many they are. */
    size_t (*add_by_exponent)(const double *values, size_t count, bool with_squares, lath_exponent_sums *out,
                              uint32_t *others);
    /* lath_word_of_double() of each double, or of each integer divided by `power`. */
    void (*order_doubles)(const double *values, size_t count, int64_t *out);
    void (*order_scaled)(const int64_t *values, size_t count, double power, int64_t *out);
    /* Writes what `table` has for each entry. Returns whether none of that is 0. All is below 2^31. */
    bool (*renumber)(const uint32_t *table, const uint32_t *entries, size_t count, uint32_t *out);
    /* Adds to `counts` how many of the numbers are 0, 1, and so on. All are below `limit`. */
    void (*count_numbers)(const uint32_t *numbers, size_t count, size_t limit, uint64_t *counts);
    /* Lists the places of the set bits among the first `count`, and returns how many there are. Writes
     * up to 64 places too many. */
    size_t (*list_bits)(const uint8_t *bitmap, size_t count, uint32_t *places);
    /* lath_scramble() of each word. */
    void (*scramble)(const int64_t *words, size_t count, uint64_t *out);
};
LATH_KERNEL_FAMILY(lath_figures)

/* Negative doubles order backwards as integers. Flipping all but their sign mends that, and undoes it. */
LATH_INLINE int64_t lath_flip_if_negative(int64_t bits) { return bits ^ (bits >> 63 & INT64_MAX); }

/* An integer that orders as the double does. -0 is 0, and every NaN is the same one, above infinity. */
LATH_INLINE int64_t lath_word_of_double(double value) {
    double unsigned_zero = value + 0.0;
    int64_t word = lath_flip_if_negative((int64_t)lath_load64(&unsigned_zero));
    return isnan(value) ? INT64_C(0x7FF8) << 48 : word;
}

LATH_INLINE double lath_double_of_word(int64_t word) {
    double value;
    lath_store64(&value, (uint64_t)lath_flip_if_negative(word));
    return value;
}

/* Makes every bit depend on all of the word's, with the shifts and factors of SplitMix64. */
LATH_INLINE uint64_t lath_scramble(uint64_t word) {
    word += UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

#endif
