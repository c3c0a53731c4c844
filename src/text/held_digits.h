/* The value of a number whose digits fit one integer. Where these return false, that says nothing. */
#ifndef LATH_TEXT_HELD_DIGITS_H
#define LATH_TEXT_HELD_DIGITS_H

#include "text/digits.h"
#include "text/parse_number.h"
#include "text/shortest.h"

enum { LATH_MAX_HELD_DIGITS = 38 };

/* digits * 10^exponent. */
typedef struct lath_held_number {
    lath_u128 digits;
    size_t digit_count; /* at most LATH_MAX_HELD_DIGITS */
    int64_t exponent;
    bool negative;
} lath_held_number;

/* The number times 10^scale in `size` bytes, 8 or 16, if no digit is dropped and no limit is near. */
LATH_INLINE bool lath_held_to_fixed(lath_held_number n, int32_t scale, size_t precision, void *out,
                                    size_t size) {
    int64_t zeros = n.exponent + scale;
    if (zeros < 0 || n.digit_count + (size_t)zeros > LATH_MIN(precision, LATH_MAX_HELD_DIGITS)) return false;
    lath_u128 magnitude = n.digits * lath_powers_of_ten[zeros],
              sign = (lath_u128)(lath_i128) - (int)n.negative;
    lath_u128 value = (magnitude ^ sign) - sign;
    if (size == sizeof value) memcpy(out, &value, sizeof value);
    else if (magnitude <= INT64_MAX) lath_store64(out, (uint64_t)value);
    else return false;
    return true;
}

/* The digits and both powers are exact as doubles, and one power is 1, so there is a single rounding. */
LATH_INLINE bool lath_few_digits_to_double(lath_held_number n, void *out) {
    if (n.digit_count > LATH_DOUBLE_DIGITS || n.exponent < -18 || n.exponent > 18) return false;
    double magnitude = (double)(int64_t)n.digits *
                       (double)(int64_t)lath_powers_of_ten[LATH_MAX(n.exponent, 0)] /
                       (double)(int64_t)lath_powers_of_ten[LATH_MAX(-n.exponent, 0)];
    lath_store64(out, (uint64_t)n.negative << 63 | lath_load64(&magnitude));
    return true;
}

/* Multiplies by the leading 128 bits of the power of ten, as Eisel and Lemire do. Their excess and the
 * dropped products move the top 128 bits by less than 4, so the rounding is sure unless they lie that near a
 * tie. `powers` is lath_shortest_powers(). */
LATH_INLINE bool lath_held_to_double(lath_held_number n, const lath_u128 *powers, void *out) {
    if (lath_few_digits_to_double(n, out)) return true;
    uint64_t sign = (uint64_t)n.negative << 63, upper = (uint64_t)(n.digits >> 64);
    if (!n.digits) {
        lath_store64(out, sign);
        return true;
    }
    if (n.exponent < -290 || n.exponent > 270) return false;
    int spare = upper ? __builtin_clzll(upper) - 64 : __builtin_clzll((uint64_t)n.digits);
    uint64_t first = upper ? (uint64_t)(n.digits >> -spare) : (uint64_t)n.digits << spare;
    lath_u128 power = powers[n.exponent];
    lath_u128 product = (power >> 64) * first + ((lath_u128)(uint64_t)power * first >> 64);
    if (upper) product += (power >> 64) * ((uint64_t)n.digits << (64 + spare)) >> 64;

    uint64_t top = (uint64_t)(product >> 64);
    int dropped = 10 + (int)(top >> 63); /* of `top`, all but 53 bits */
    lath_u128 from_tie = (product + 4) ^ (lath_u128)(UINT64_C(1) << (dropped - 1)) << 64;
    if (!((uint64_t)(from_tie >> 64) << (64 - dropped) | (uint64_t)from_tie >> 3)) return false;
    /* 1741647 / 2^19 is log2(10). The leading bit, and any carry out of it, adds to the stored exponent. */
    int64_t stored_exponent = (n.exponent * 1741647 >> 19) + 1 - spare + dropped + 1074;
    lath_store64(out, sign | (((uint64_t)stored_exponent << 52) + (((top >> (dropped - 1)) + 1) >> 1)));
    return true;
}

#endif
