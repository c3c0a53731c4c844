/* Digits one number at a time, for the rare values that kernels/print.h does not cover. */
#ifndef LATH_TEXT_DIGITS_H
#define LATH_TEXT_DIGITS_H

#include "base/limbs.h"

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

#endif
