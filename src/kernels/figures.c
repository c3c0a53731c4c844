#include "kernels/figures.h"

#include "kernels/isa/pairs.h"
#include "kernels/tally.h"

/* Halves of words are added apart, so that no lane overflows. */
static lath_word_figures moments(const int64_t *values, size_t count) {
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
    return (lath_word_figures){(lath_i128)high_sum * (INT64_C(1) << 32) + low_sum,
                               ((lath_u128)high_squares << 32) + low_squares, least, greatest};
}

/* lath_short_decimal() with no branch. It is never true of infinity or NaN. */
LATH_INLINE bool is_short_decimal(double value) {
    static const double powers[] = {1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1};
    double power = powers[0];
#pragma GCC unroll 9
    for (size_t i = 1; i < LATH_COUNT_OF(powers); i++)
        power = fabs(value) * powers[i - 1] >= 1e15 ? powers[i] : power;
    int64_t scaled;
    return lath_scale_double(value, power, 1e15, &scaled);
}

LATH_INLINE uint64_t significand_of(double value) {
    return (lath_load64(&value) & lath_low_bits(52)) | UINT64_C(1) << 52;
}

/* Each is shifted to the first exponent, and cut in two so that no lane overflows. Returns how many values
 * lie below that exponent, and so are left out. */
LATH_INLINE size_t add_significands(const double *values, const uint64_t *exponents, size_t count,
                                    lath_exponent_sums *out) {
    uint64_t first = out->first_exponent, low_sum = 0, high_sum = 0, left = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t above = exponents[i] - first, shift = above % LATH_EXPONENTS,
                 size = significand_of(values[i]) & ((above >> 63) - 1);
        uint64_t sign = 0 - (lath_load64(&values[i]) >> 63);
        low_sum += ((size << shift & lath_low_bits(LATH_EXPONENTS)) ^ sign) - sign;
        high_sum += (size >> (LATH_EXPONENTS - shift) ^ sign) - sign;
        left += above >> 63;
    }
    out->low_sum = (int64_t)low_sum;
    out->high_sum = (int64_t)high_sum;
    return left;
}

static size_t add_by_exponent(const double *restrict values, size_t count, bool with_squares,
                              lath_exponent_sums *restrict out, uint32_t *restrict others) {
    enum { NOT_FINITE = 0x7FF };
    uint64_t exponents[LATH_EXPONENT_BLOCK], top = LATH_EXPONENTS; /* 0 for the others */
    for (size_t i = 0; i < count; i++) {
        uint64_t exponent = lath_load64(&values[i]) >> 52 & NOT_FINITE;
        exponents[i] = exponent & ((uint64_t)(is_short_decimal(values[i]) | (exponent == NOT_FINITE)) - 1);
        top = LATH_MAX(top, exponents[i]);
    }
    uint64_t first = top - LATH_EXPONENTS + 1;
    *out = (lath_exponent_sums){.first_exponent = first};
    size_t left = add_significands(values, exponents, count, out);
    for (size_t i = 0, listed = 0; i < count && listed < left; i++) {
        others[listed] = (uint32_t)i;
        listed += exponents[i] < first;
    }
    for (size_t i = 0; with_squares && i < count; i++)
        if (exponents[i] >= first)
            out->squares[exponents[i] - first] +=
                (lath_u128)significand_of(values[i]) * significand_of(values[i]);
    return left;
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

static bool renumber(const uint32_t *table, const uint32_t *entries, size_t count, uint32_t *restrict out) {
    uint32_t below = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) out[i] = (uint32_t)lath_scalar(table[entries[i]]);
    for (size_t i = 0; i < count; i++) below |= out[i] - 1;
    return !(below >> 31);
}

/* Counting in memory waits whenever a number repeats, so a few numbers get a vector pass each instead. */
static void count_numbers(const uint32_t *restrict numbers, size_t count, size_t limit,
                          uint64_t *restrict counts) {
    if (limit > LATH_VECTOR_BYTES / sizeof *numbers) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) counts[numbers[i]]++;
        return;
    }
    counts[0] += count;
    for (uint32_t number = 1; number < limit; number++) {
        uint32_t equal = 0;
        for (size_t i = 0; i < count; i++) equal += numbers[i] == number;
        counts[number] += equal;
        counts[0] -= equal;
    }
}

static size_t list_bits(const uint8_t *bitmap, size_t count, uint32_t *places) {
    size_t listed = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = lath_load64(bitmap + first / 8) & lath_low_bits(count - first);
        if (!bits) continue;
        lath_store_positions(places + listed, bits, (uint32_t)first);
        listed += (size_t)__builtin_popcountll(bits);
    }
    return listed;
}

static void scramble(const int64_t *restrict words, size_t count, uint64_t *restrict out) {
    for (size_t i = 0; i < count; i++) out[i] = lath_scramble((uint64_t)words[i]);
}

const struct lath_figures_table LATH_ISA(lath_figures) = {
    moments, add_by_exponent, order_doubles, order_scaled, renumber, count_numbers, list_bits, scramble};
