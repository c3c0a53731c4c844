#include "csv/amounts.h"

#include "csv/misfits.h"
#include "text/held_digits.h"

/* The numbers that would be no news to a column. */
typedef struct allowance {
    lath_number_syntax syntax;
    size_t grouped_digits;
    bool takes_large_integers, takes_long_fractions;
} allowance;

/* While the column's mark is open, only more of 1,250 leaves it so. */
static void allow_groups(const lath_csv_evidence *e, allowance *a) {
    uint8_t mark = (uint8_t)e->reading.spelling.decimal_mark;
    if (!mark && e->reading.type.id == LATH_TYPE_STRING) mark = e->seen & LATH_SEEN_OPEN_COMMA ? '.' : ',';
    bool is_settled = a->syntax.mark != LATH_NO_MARK;
    uint32_t example = is_settled    ? LATH_SEEN_GROUPS
                       : mark == '.' ? LATH_SEEN_OPEN_COMMA
                                     : LATH_SEEN_OPEN_POINT;
    a->syntax.group_mark = mark && e->seen & example ? mark ^ '.' ^ ',' : LATH_NO_MARK;
    a->grouped_digits = is_settled ? LATH_MAX_GROUPED_DIGITS : LATH_CSV_OPEN_DIGITS;
}

static allowance allowance_of(const lath_csv_parse *p, const lath_csv_target *target) {
    const lath_csv_evidence *e = p->evidence;
    bool is_type_fixed = p->is_final || p->rules->stated_type;
    allowance a = {
        .syntax = {.mark = lath_csv_sure_mark(p),
                   .takes_exponent = p->rules->stated_type || e->seen & LATH_SEEN_EXPONENT},
        .takes_large_integers = is_type_fixed || e->seen & LATH_SEEN_BEYOND_DOUBLE,
        /* Lost digits do not bear on a column that has exponents, or that is decimal already. */
        .takes_long_fractions = is_type_fixed || e->seen & (LATH_SEEN_LOST_DIGITS | LATH_SEEN_EXPONENT) ||
                                target->size > sizeof(double),
    };
    allow_groups(e, &a);
    return a;
}

LATH_INLINE lath_u128 digits_at(const lath_digit_columns *digits, size_t i) {
    return (lath_u128)digits->high[i] * UINT64_C(10000000000000000) + digits->low[i];
}

LATH_INLINE bool is_allowed(const allowance *a, lath_number_shape shape) {
    size_t digits = (size_t)shape.whole_digits + shape.places;
    bool takes_long = (shape.features & LATH_HAS_EXPONENT) != 0 ||
                      (shape.places ? a->takes_long_fractions : a->takes_large_integers);
    size_t most_whole = shape.features & LATH_HAS_GROUPS ? a->grouped_digits : LATH_MAX_PART_DIGITS;
    bool is_code = (shape.features & LATH_HAS_PLUS ? shape.whole_digits : 0) >= LATH_PHONE_DIGITS;
    return !(shape.features & LATH_IS_MISFIT) & !is_code & (shape.whole_digits <= most_whole) &
           (digits <= (takes_long ? LATH_MAX_HELD_DIGITS : LATH_DOUBLE_DIGITS));
}

/* `is_double` is a constant. */
LATH_INLINE size_t convert(lath_csv_parse *p, lath_csv_target target, bool is_double, allowance a,
                           const lath_number_parts *parts, uint32_t *rows, size_t count) {
    const lath_u128 *powers = is_double ? lath_shortest_powers() : NULL;
    uint8_t *values = p->values;
    lath_number_summary summary = {0};
    for (size_t i = 0; i < count; i++) {
        lath_number_shape shape = parts->shapes[i];
        bool fits = is_allowed(&a, shape);
        if (fits) {
            lath_held_number n = {parts->whole.low[i] * (uint64_t)lath_powers_of_ten[shape.places] +
                                      parts->fraction.low[i],
                                  (size_t)shape.whole_digits + shape.places, shape.exponent - shape.places,
                                  shape.features & LATH_HAS_MINUS};
            if (parts->whole.high[i] | parts->fraction.high[i] || n.digit_count > 19)
                n.digits = digits_at(&parts->whole, i) * lath_powers_of_ten[shape.places] +
                           digits_at(&parts->fraction, i);
            uint8_t *out = values + rows[i] * target.size;
            fits = is_double ? lath_held_to_double(n, powers, out)
                             : lath_held_to_fixed(n, target.scale, target.precision, out, target.size);
        }
        if (!fits) rows[summary.misfit_count++] = rows[i];
        else if (!(shape.features & LATH_HAS_EXPONENT)) {
            summary.whole_digits = LATH_MAX(summary.whole_digits, shape.whole_digits);
            summary.places = LATH_MAX(summary.places, shape.places);
        }
    }
    lath_csv_add_summary(p, count, summary);
    return summary.misfit_count;
}

size_t lath_csv_take_amounts(lath_csv_parse *p, const lath_csv_target *target, uint32_t *rows, size_t count) {
    allowance a = allowance_of(p, target);
    lath_cells cells = lath_csv_listed_cells(p, rows, count);
    lath_number_parts parts;
    lath_number_parter()->take_apart(&cells, a.syntax, &parts);
    return target->is_double ? convert(p, *target, true, a, &parts, rows, count)
                             : convert(p, *target, false, a, &parts, rows, count);
}
