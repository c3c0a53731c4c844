/* Digits one number at a time, for the rare values that kernels/print.h does not cover. */
#ifndef LATH_TEXT_DIGITS_H
#define LATH_TEXT_DIGITS_H

#include "base/bits.h"

/* All that 128 bits hold, from 10^0. */
extern const lath_u128 lath_powers_of_ten[39];

static inline size_t lath_count_digits(uint64_t value) {
    size_t fewer = lath_bit_width(value) * 1233 >> 12; /* 1233 / 2^12 is log10(2) */
    return fewer + ((value | 1) >= (uint64_t)lath_powers_of_ten[fewer]);
}

/* Pads with zeros to `least` digits. Returns the end of what it wrote. */
static inline uint8_t *lath_write_digits(uint8_t *out, uint64_t value, size_t least) {
    size_t count = lath_count_digits(value);
    if (count < least) count = least;
    for (size_t i = count; i--; value /= 10) out[i] = (uint8_t)('0' + value % 10);
    return out + count;
}

static inline uint64_t lath_magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* `e+22`, `e-07` */
static inline uint8_t *lath_write_exponent(uint8_t *out, int64_t exponent) {
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    return lath_write_digits(out, lath_magnitude(exponent), 2);
}

/* Divides a long number, lowest limb first, in place. Returns the remainder. */
static inline uint64_t lath_divide_limbs(uint64_t *limbs, size_t count, uint64_t divisor) {
    uint64_t remainder = 0;
    for (size_t i = count; i--;) {
        lath_u128 dividend = (lath_u128)remainder << 64 | limbs[i];
        limbs[i] = (uint64_t)(dividend / divisor);
        remainder = (uint64_t)dividend - limbs[i] * divisor;
    }
    return remainder;
}

#endif
