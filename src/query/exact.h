/* Sums too wide for a machine integer, and their quotients, rounded once. */
#ifndef LATH_QUERY_EXACT_H
#define LATH_QUERY_EXACT_H

#include "base/limbs.h"

/* A two's complement number with 1152 bits after the point and 1216 before it: room for any sum of
 * doubles, times 10^10. All zero is 0. */
enum { LATH_EXACT_FRACTION_LIMBS = 18, LATH_EXACT_LIMBS = 37 };

typedef struct lath_exact {
    uint64_t limbs[LATH_EXACT_LIMBS];
} lath_exact;

/* Adds value * 2^exponent. */
void lath_exact_add(lath_exact *number, lath_i128 value, int exponent);
void lath_exact_multiply(lath_exact *number, uint64_t factor);

/* The nearest double to number / (10^places * count), ties to even. `places` is at most 76. */
double lath_exact_quotient(const lath_exact *number, int places, uint64_t count);

/* The nearest integer to the same, ties toward +infinity. False if its size is 2^62 or more. */
bool lath_exact_round_quotient(const lath_exact *number, int places, uint64_t count, int64_t *out);

/* Whether an integer has at most `digits` digits. */
bool lath_exact_fits(const lath_exact *number, int digits);

/* The integer's two's complement bytes, lowest first. */
static inline const void *lath_exact_integer(const lath_exact *number) {
    return number->limbs + LATH_EXACT_FRACTION_LIMBS;
}

/* A sum of squares of such numbers: twice as many bits on either side of the point. All zero is 0. */
typedef struct lath_exact_squares {
    uint64_t limbs[2 * LATH_EXACT_LIMBS];
} lath_exact_squares;

/* Adds (high * 2^128 + low) * 2^(64 * limb). */
void lath_exact_squares_add(lath_exact_squares *squares, lath_u128 low, lath_i128 high, int limb);
void lath_exact_squares_multiply(lath_exact_squares *squares, uint64_t factor);

/* The sample deviation of `count` multiples of 10^-places, at least two, from their sum and the sum of their
 * squares, which it spoils. It is the root of the variance rounded once. `places` is at most 76. */
double lath_exact_deviation(lath_exact_squares *squares, const lath_exact *sum, int places, uint64_t count);

#endif
