#include "query/exact.h"

#include <float.h>
#include <math.h>

enum {
    POINT = 64 * LATH_EXACT_FRACTION_LIMBS,
    SMALLEST_DOUBLE_BIT = POINT + DBL_MIN_EXP - DBL_MANT_DIG,
    DIGITS_PER_LIMB = 19,
    SQUARE_LIMBS = 2 * LATH_EXACT_LIMBS,
};

void lath_exact_add(lath_exact *number, lath_i128 value, int exponent) {
    unsigned first = (unsigned)(POINT + exponent) / 64, shift = (unsigned)(POINT + exponent) % 64;
    uint64_t part = (uint64_t)value << shift;
    lath_i128 rest = value >> (64 - shift);
    lath_u128 carry = 0;
    for (size_t i = first; i < LATH_EXACT_LIMBS; i++, part = (uint64_t)rest, rest >>= 64) {
        carry = (carry >> 64) + number->limbs[i] + part;
        number->limbs[i] = (uint64_t)carry;
    }
}

/* A third of the limbs, or more, are usually zeros at the low end. */
static void multiply(uint64_t *limbs, size_t count, uint64_t factor) {
    size_t i = 0;
    while (i < count && !limbs[i]) i++;
    lath_limbs_multiply(limbs + i, count - i, factor, 0);
}

void lath_exact_multiply(lath_exact *number, uint64_t factor) {
    multiply(number->limbs, LATH_EXACT_LIMBS, factor);
}

void lath_exact_squares_multiply(lath_exact_squares *squares, uint64_t factor) {
    multiply(squares->limbs, SQUARE_LIMBS, factor);
}

void lath_exact_squares_add(lath_exact_squares *squares, lath_u128 low, lath_i128 high, int limb) {
    lath_u128 carry = 0;
    for (int i = 2 * LATH_EXACT_FRACTION_LIMBS + limb; i < SQUARE_LIMBS; i++) {
        carry = (carry >> 64) + squares->limbs[i] + (uint64_t)low;
        squares->limbs[i] = (uint64_t)carry;
        low = low >> 64 | (lath_u128)high << 64;
        high >>= 64;
        if (!low && !high && !(carry >> 64)) break;
    }
}

/* A size, cut off below limb `low`. */
typedef struct magnitude {
    uint64_t limbs[LATH_EXACT_LIMBS + 1];
    int low, high; /* the limbs from `high` on are zero */
    bool negative, inexact;
} magnitude;

static void trim(magnitude *size) {
    while (size->high > size->low && !size->limbs[size->high - 1]) size->high--;
}

static void divide(magnitude *size, uint64_t divisor) {
    if (divisor == 1) return;
    size->inexact |=
        lath_limbs_divide(size->limbs + size->low, (size_t)(size->high - size->low), divisor) != 0;
    trim(size);
}

static magnitude size_of(const lath_exact *number) {
    magnitude size = {.high = LATH_EXACT_LIMBS};
    memcpy(size.limbs, number->limbs, sizeof number->limbs);
    size.negative = lath_limbs_drop_sign(size.limbs, LATH_EXACT_LIMBS);
    trim(&size);
    return size;
}

/* Dividing by one factor after another, rounding down each time, is dividing by their product. */
static magnitude quotient(const lath_exact *number, int places, uint64_t count) {
    magnitude size = size_of(number);
    /* Two limbs more than the divisors take leave more than a word's bits in the quotient. */
    int divided_limbs = (places + DIGITS_PER_LIMB - 1) / DIGITS_PER_LIMB + 3;
    for (; size.low < size.high - divided_limbs; size.low++) {
        size.inexact |= size.limbs[size.low] != 0;
        size.limbs[size.low] = 0;
    }
    for (; places > 0; places -= DIGITS_PER_LIMB)
        divide(&size, lath_ten_to(LATH_MIN(places, DIGITS_PER_LIMB)));
    divide(&size, count);
    return size;
}

static int bit_length(const magnitude *size) {
    return size->high ? 64 * (size->high - 1) + (int)lath_bit_width(size->limbs[size->high - 1]) : 0;
}

/* The bits from `bit` up, which are fewer than 63, and how the rest compare with half of the last. */
typedef struct cut {
    uint64_t kept;
    bool half, more;
} cut;

static cut cut_at(const magnitude *size, int bit) {
    int limb = (bit - 1) / 64, shift = (bit - 1) % 64;
    uint64_t top = (uint64_t)(((lath_u128)size->limbs[limb + 1] << 64 | size->limbs[limb]) >> shift);
    bool more = size->inexact || size->limbs[limb] & lath_low_bits((size_t)shift);
    for (int i = size->low; i < limb; i++) more |= size->limbs[i] != 0;
    return (cut){top >> 1, top & 1, more};
}

static double nearest_double(const magnitude *size) {
    int bit = LATH_MAX(bit_length(size) - DBL_MANT_DIG, SMALLEST_DOUBLE_BIT);
    cut at = cut_at(size, bit);
    double rounded = ldexp((double)(at.kept + (at.half && (at.more || at.kept % 2))), bit - POINT);
    return size->negative ? -rounded : rounded;
}

double lath_exact_quotient(const lath_exact *number, int places, uint64_t count) {
    magnitude size = quotient(number, places, count);
    return nearest_double(&size);
}

static void subtract_square(lath_exact_squares *squares, const lath_exact *number) {
    magnitude size = size_of(number);
    while (size.low < size.high && !size.limbs[size.low]) size.low++;
    for (int i = size.low; i < size.high; i++) {
        uint64_t borrow = 0;
        for (int j = size.low; i + j < SQUARE_LIMBS && (j < size.high || borrow); j++) {
            lath_u128 taken = (lath_u128)size.limbs[i] * (j < size.high ? size.limbs[j] : 0) + borrow;
            borrow = (uint64_t)(taken >> 64) + (squares->limbs[i + j] < (uint64_t)taken);
            squares->limbs[i + j] -= (uint64_t)taken;
        }
    }
}

/* The variance is (count * squares - sum^2) / (count * (count - 1)). It may be out of a double's range
 * while its root is not, so its top limbs are moved to the point, and the root is moved back half as far. */
double lath_exact_deviation(lath_exact_squares *squares, const lath_exact *sum, int places, uint64_t count) {
    lath_exact_squares_multiply(squares, count);
    subtract_square(squares, sum);
    int high = SQUARE_LIMBS;
    while (high && !squares->limbs[high - 1]) high--;
    if (!high) return 0;
    lath_exact top = {0};
    for (int i = 0; i < high; i++) {
        int place = i - high + LATH_EXACT_FRACTION_LIMBS;
        if (place > 0) top.limbs[place] = squares->limbs[i];
        else top.limbs[0] |= squares->limbs[i]; /* only whether it is zero counts */
    }
    magnitude variance = quotient(&top, 2 * places, count);
    divide(&variance, count - 1);
    return ldexp(sqrt(nearest_double(&variance)), 32 * (high - 2 * LATH_EXACT_FRACTION_LIMBS));
}

bool lath_exact_round_quotient(const lath_exact *number, int places, uint64_t count, int64_t *out) {
    magnitude size = quotient(number, places, count);
    if (bit_length(&size) > POINT + 62) return false;
    cut at = cut_at(&size, POINT);
    int64_t rounded = (int64_t)at.kept + (at.half && (at.more || !size.negative));
    *out = size.negative ? -rounded : rounded;
    return true;
}

bool lath_exact_fits(const lath_exact *number, int digits) {
    magnitude size = quotient(number, digits, 1);
    return bit_length(&size) <= POINT;
}
