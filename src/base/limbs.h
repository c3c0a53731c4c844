/* Integers longer than a word, as 64-bit limbs of two's complement, the lowest first. */
#ifndef LATH_BASE_LIMBS_H
#define LATH_BASE_LIMBS_H

#include "base/bits.h"

/* All that 128 bits hold, from 10^0. */
extern const lath_u128 lath_powers_of_ten[39];

/* `exponent` is 0 to 19. A double holds each of these exactly too. */
static inline uint64_t lath_ten_to(int exponent) { return (uint64_t)lath_powers_of_ten[exponent]; }

/* Multiplies by `factor` and adds `addend`. Returns the limb that did not fit, if the number has no sign. */
static inline uint64_t lath_limbs_multiply(uint64_t *limbs, size_t count, uint64_t factor, uint64_t addend) {
    for (size_t i = 0; i < count; i++) {
        lath_u128 product = (lath_u128)limbs[i] * factor + addend;
        limbs[i] = (uint64_t)product;
        addend = (uint64_t)(product >> 64);
    }
    return addend;
}

/* Of a number with no sign. Returns the remainder. */
static inline uint64_t lath_limbs_divide(uint64_t *limbs, size_t count, uint64_t divisor) {
    uint64_t remainder = 0;
    for (size_t i = count; i--;) {
        lath_u128 dividend = (lath_u128)remainder << 64 | limbs[i];
        limbs[i] = (uint64_t)(dividend / divisor);
        remainder = (uint64_t)dividend - limbs[i] * divisor;
    }
    return remainder;
}

static inline void lath_limbs_negate(uint64_t *limbs, size_t count) {
    uint64_t carry = 1;
    for (size_t i = 0; i < count; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry &= !limbs[i];
    }
}

/* Returns whether the number was negative. */
static inline bool lath_limbs_drop_sign(uint64_t *limbs, size_t count) {
    bool negative = limbs[count - 1] >> 63;
    if (negative) lath_limbs_negate(limbs, count);
    return negative;
}

#endif
