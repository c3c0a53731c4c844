/* The shortest decimal that reads back as a given binary float, by Raffaello Giulietti's Schubfach method. */
#ifndef LATH_TEXT_SHORTEST_H
#define LATH_TEXT_SHORTEST_H

#include "base/bits.h"

/* digits * 10^exponent. The digits may end in zeros. */
typedef struct lath_shortest {
    uint64_t digits;
    int exponent;
} lath_shortest;

/* The leading 128 bits of 10^n, plus one, indexed by each n that a double needs: -292 to 324. */
const lath_u128 *lath_shortest_powers(void);

/* The whole part of power * factor / 2^128, made odd if a fraction was dropped. That keeps enough to
 * compare it exactly with any even number. The "plus one" in `power` adds at most 1 to the fraction. */
LATH_INLINE uint64_t lath_scale_to_odd(lath_u128 power, uint64_t factor) {
    lath_u128 product = (power >> 64) * factor + ((lath_u128)(uint64_t)power * factor >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* For the float significand * 2^exponent, not zero, of any format up to a double's. `closer_below` is for
 * a power of two whose lower neighbour is half as far away as its upper one. */
LATH_INLINE lath_shortest lath_shortest_decimal(const lath_u128 *powers, uint64_t significand, int exponent,
                                                bool closer_below) {
    /* In units of 10^unit, the numbers that round to the float span 1 to 10, so they include an integer
     * and at most one multiple of ten. The constants are log10(2), -log10(3/4) and log2(10) in fixed point.
     */
    int unit = (exponent * 1262611 - (closer_below ? 524031 : 0)) >> 22;
    int shift = exponent + ((-unit * 1741647) >> 19) + 1;
    lath_u128 power = powers[-unit];

    /* All three are in quarters. A tie rounds to an even significand, so an odd one excludes its bounds. */
    uint64_t odd = significand & 1;
    uint64_t low = lath_scale_to_odd(power, (4 * significand - 2 + closer_below) << shift) + odd;
    uint64_t exact = lath_scale_to_odd(power, 4 * significand << shift);
    uint64_t high = lath_scale_to_odd(power, (4 * significand + 2) << shift) - odd;

    /* The outcomes are as good as random, so they are chosen by arithmetic, not by branches. */
    uint64_t below = exact / 4;
    bool nearer_above = exact + (below & 1) > 4 * below + 2;
    uint64_t nearest = below + ((4 * below + 4 <= high) & (nearer_above | (4 * below < low)));
    uint64_t tens = high / 40 * 10;
    uint64_t use_tens = 0 - (uint64_t)((4 * tens >= low) & (below >= 10));
    return (lath_shortest){(tens & use_tens) | (nearest & ~use_tens), unit};
}

#endif
