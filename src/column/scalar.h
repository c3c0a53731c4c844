/* Single values of any flat type, in the order in which filters compare them. */
#ifndef LATH_COLUMN_SCALAR_H
#define LATH_COLUMN_SCALAR_H

#include "base/limbs.h"
#include "column/column.h"

/* 256 bits of two's complement, laid out as a decimal256. */
typedef struct lath_wide {
    lath_u128 low;
    lath_i128 high;
} lath_wide;

enum { LATH_WIDE_LIMBS = sizeof(lath_wide) / sizeof(uint64_t) };

static inline lath_wide lath_wide_of(lath_i128 value) { return (lath_wide){(lath_u128)value, value >> 127}; }

static inline lath_wide lath_wide_add(lath_wide a, int64_t b) {
    lath_u128 low = a.low + (lath_u128)b;
    return (lath_wide){low, a.high + (low < a.low) - (b < 0)};
}

static inline int lath_wide_compare(lath_wide a, lath_wide b) {
    return a.high != b.high ? (a.high > b.high) - (a.high < b.high) : (a.low > b.low) - (a.low < b.low);
}

static inline bool lath_wide_fits_int64(lath_wide a) {
    return !lath_wide_compare(a, lath_wide_of((int64_t)a.low));
}

/* Beyond the 76 digits of the widest decimal. */
static inline lath_wide lath_wide_beyond(bool negative) {
    return (lath_wide){0, (negative ? -3 : 3) * ((lath_i128)1 << 125)};
}

/* A product that no decimal could hold stays beyond them all. */
lath_wide lath_wide_multiply(lath_wide number, uint64_t factor);

/* Strings and binary values use `text`, and the other types `number`: an integer as it is, a decimal without
 * its point, a time in its own unit, a float as its lath_float_rank(). The other member is zero. */
typedef struct lath_scalar {
    lath_wide number;
    lath_bytes text;
} lath_scalar;

/* Types can be compared with each other if they are of one family. */
typedef enum lath_family {
    LATH_FAMILY_NULL,
    LATH_FAMILY_BOOL,
    LATH_FAMILY_NUMBER,
    LATH_FAMILY_INSTANT, /* dates and timestamps */
    LATH_FAMILY_TIME,
    LATH_FAMILY_DURATION,
    LATH_FAMILY_BYTES,
    LATH_FAMILY_NESTED,
} lath_family;

lath_family lath_family_of(const lath_type *type);

static inline int32_t lath_scalar_places(const lath_type *type) {
    return lath_type_is_decimal(type) ? type->scale : 0;
}

/* Nanoseconds in a unit of a date, time, timestamp or duration; 1 for the other types. */
int64_t lath_scalar_tick(const lath_type *type);

/* Whether a value has the same scalar in both types. */
bool lath_scalars_agree(const lath_type *a, const lath_type *b);

/* Of a value of a fixed width, where a bool takes a byte. */
lath_scalar lath_scalar_load(const lath_type *type, const void *value);

/* Of a row that is not null, in any form but spelled. */
lath_scalar lath_scalar_at(const lath_type *type, const lath_column *column, size_t row);

/* Negative, zero or positive. */
static inline int lath_scalar_compare(const lath_scalar *a, const lath_scalar *b) {
    int order = lath_wide_compare(a->number, b->number);
    return order ? order : lath_bytes_compare(a->text, b->text);
}

/* The same for any two types of one family. It is exact, except that a decimal beside a float stands for
 * the float nearest to it, as a literal does. */
int lath_scalar_compare_across(const lath_type *a_type, lath_scalar a, const lath_type *b_type,
                               lath_scalar b);

#endif
