/* IEEE 754 half precision: a sign, 5 bits of exponent and 10 of fraction. */
#ifndef LATH_BASE_HALF_H
#define LATH_BASE_HALF_H

#include "base/bits.h"
#include <math.h>

/* Moved into a double's bits, a half is too small by the difference of the biases, 1023 - 15. */
static inline double lath_half_to_double(uint16_t half) {
    uint64_t top_exponent = (half & 0x7C00) == 0x7C00 ? UINT64_C(0x7FF) << 52 : 0;
    double value;
    lath_store64(&value, (uint64_t)(half >> 15) << 63 | top_exponent | (uint64_t)(half & 0x7FFF) << 42);
    return value * 0x1p1008;
}

/* Ties go to even. Exponents start at -14, and rounding up carries into the exponent. */
static inline uint16_t lath_nearest_half(double value) {
    enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00 };
    if (isnan(value)) return HALF_NAN;
    double size = fabs(value);
    int sign = signbit(value) ? HALF_SIGN : 0;
    if (size >= 65520) return (uint16_t)(sign | HALF_INFINITY);
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)rint(ldexp(size, 10 - exponent))));
}

#endif
