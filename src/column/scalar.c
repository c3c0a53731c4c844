#include "column/scalar.h"

#include "kernels/compare.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

lath_family lath_family_of(const lath_type *type) {
    if (type->id == LATH_TYPE_NULL) return LATH_FAMILY_NULL;
    if (type->id == LATH_TYPE_BOOL) return LATH_FAMILY_BOOL;
    if (type->id <= LATH_TYPE_DECIMAL256) return LATH_FAMILY_NUMBER;
    if (type->id == LATH_TYPE_DATE || type->id == LATH_TYPE_TIMESTAMP) return LATH_FAMILY_INSTANT;
    if (type->id == LATH_TYPE_TIME32 || type->id == LATH_TYPE_TIME64) return LATH_FAMILY_TIME;
    if (type->id == LATH_TYPE_DURATION) return LATH_FAMILY_DURATION;
    return lath_type_is_nested(type) ? LATH_FAMILY_NESTED : LATH_FAMILY_BYTES;
}

int64_t lath_scalar_tick(const lath_type *type) {
    const int64_t second = lath_ticks_per_second(LATH_NANOSECONDS);
    if (!lath_type_is_temporal(type)) return 1;
    return type->id == LATH_TYPE_DATE ? LATH_SECONDS_PER_DAY * second
                                      : second / lath_ticks_per_second(type->unit);
}

bool lath_scalars_agree(const lath_type *a, const lath_type *b) {
    return lath_family_of(a) == lath_family_of(b) && lath_type_is_float(a) == lath_type_is_float(b) &&
           lath_scalar_places(a) == lath_scalar_places(b) && lath_scalar_tick(a) == lath_scalar_tick(b);
}

static lath_scalar of_integer(lath_i128 value) { return (lath_scalar){.number = lath_wide_of(value)}; }

lath_scalar lath_scalar_load(const lath_type *type, const void *value) {
    size_t size = LATH_MAX(lath_type_width(type), 1);
    if (type->id == LATH_TYPE_FIXED_BINARY) return (lath_scalar){.text = {value, size}};
    lath_scalar scalar = {0};
    bool negative = !lath_type_is_unsigned(type) && ((const uint8_t *)value)[size - 1] >> 7;
    memset(&scalar.number, negative ? 0xFF : 0, sizeof scalar.number);
    memcpy(&scalar.number, value, size);
    if (!lath_type_is_float(type)) return scalar;
    int64_t rank;
    lath_compare()->rank(&scalar.number, LATH_RANK_FLOAT, size, 1, &rank);
    return of_integer(rank);
}

lath_scalar lath_scalar_at(const lath_type *type, const lath_column *column, size_t row) {
    if (lath_type_is_text(type)) return (lath_scalar){.text = lath_column_text(column, row)};
    if (column->form == LATH_FORM_DICTIONARY)
        return lath_scalar_at(type, column->dictionary, ((const uint32_t *)column->values)[row]);
    if (column->form == LATH_FORM_SCALED)
        return of_integer(lath_float_rank((double)((const int64_t *)column->values)[row] /
                                          (double)lath_ten_to(column->scale)));
    if (type->id == LATH_TYPE_BOOL) return of_integer(lath_bit_get(column->values, row));
    return lath_scalar_load(type, (const uint8_t *)column->values + row * lath_type_width(type));
}

/* Comparing across types. */

lath_wide lath_wide_multiply(lath_wide number, uint64_t factor) {
    uint64_t limbs[LATH_WIDE_LIMBS];
    memcpy(limbs, &number, sizeof limbs);
    bool negative = lath_limbs_drop_sign(limbs, LATH_WIDE_LIMBS);
    if (lath_limbs_multiply(limbs, LATH_WIDE_LIMBS, factor, 0) || limbs[LATH_WIDE_LIMBS - 1] >> 63)
        return lath_wide_beyond(negative);
    if (negative) lath_limbs_negate(limbs, LATH_WIDE_LIMBS);
    memcpy(&number, limbs, sizeof number);
    return number;
}

/* In the finer of the two types' units. */
static lath_wide refine(const lath_type *type, lath_wide number, const lath_type *other) {
    for (int32_t places = lath_scalar_places(type); places < lath_scalar_places(other); places++)
        number = lath_wide_multiply(number, 10);
    return lath_wide_multiply(number, (uint64_t)lath_scalar_tick(type));
}

/* With no decimal mark in the text, strtod reads it the same in every locale. */
static double nearest_float(lath_wide number, int32_t places, bool single) {
    enum { DIGITS = 78, EXPONENT_ROOM = 16 };
    char text[1 + DIGITS + EXPONENT_ROOM];
    uint64_t limbs[LATH_WIDE_LIMBS];
    memcpy(limbs, &number, sizeof limbs);
    text[0] = lath_limbs_drop_sign(limbs, LATH_WIDE_LIMBS) ? '-' : '+';
    for (size_t digit = DIGITS; digit; digit--)
        text[digit] = (char)('0' + lath_limbs_divide(limbs, LATH_WIDE_LIMBS, 10));
    (void)snprintf(text + 1 + DIGITS, EXPONENT_ROOM, "e%d", -places);
    return single && isfinite(strtof(text, NULL)) ? strtof(text, NULL) : strtod(text, NULL);
}

static int compare_with_float(const lath_type *type, lath_wide number, const lath_type *float_type,
                              int64_t rank) {
    bool is_decimal = lath_type_is_decimal(type);
    lath_i128 integer = (lath_i128)number.low;
    double nearest = is_decimal ? nearest_float(number, type->scale, float_type->id != LATH_TYPE_FLOAT64)
                                : (double)integer;
    int64_t own = lath_float_rank(nearest);
    if (own != rank || is_decimal) return (own > rank) - (own < rank);
    return (integer > (lath_i128)nearest) -
           (integer < (lath_i128)nearest); /* rounding may have made the tie */
}

int lath_scalar_compare_across(const lath_type *a_type, lath_scalar a, const lath_type *b_type,
                               lath_scalar b) {
    if (lath_scalars_agree(a_type, b_type)) return lath_scalar_compare(&a, &b);
    if (lath_type_is_float(b_type))
        return compare_with_float(a_type, a.number, b_type, (int64_t)b.number.low);
    if (lath_type_is_float(a_type))
        return -compare_with_float(b_type, b.number, a_type, (int64_t)a.number.low);
    return lath_wide_compare(refine(a_type, a.number, b_type), refine(b_type, b.number, a_type));
}
