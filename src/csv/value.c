#include "csv/value.h"

#include "text/cursor.h"
#include <math.h>

static bool is_null_word(lath_bytes text) {
    return !text.size || (text.size <= 4 && !lath_is_digit(text.data[0]) &&
                          (lath_is_word(text, "na") || lath_is_word(text, "n/a") ||
                           lath_is_word(text, "#n/a") || lath_is_word(text, "null")));
}

static uint32_t examine_bool(lath_csv_value *value) {
    value->truth = lath_is_word(value->text, "true");
    return value->truth || lath_is_word(value->text, "false") ? LATH_SEEN_BOOL : 0;
}

static bool is_like_ip_address(const lath_number *n) {
    if (n->group_mark != '.' || n->groups != 3 || n->negative) return false;
    for (size_t dot = n->mantissa.size - 12; dot < n->mantissa.size; dot += 4)
        if (memcmp(n->mantissa.data + dot + 1, "255", 3) > 0) return false;
    return true;
}

static bool could_be_thousands(const lath_number *n) {
    return n->places == 3 && n->whole_digits >= 1 && n->whole_digits <= 3 && n->mantissa.data[0] != '0' &&
           !n->has_exponent;
}

/* Reads the number with whichever decimal mark suits it, or with the mark that it holds if both do.
 * Returns what that says about the mark, or 0 for no number. */
static uint32_t read_either_way(lath_csv_value *value, const lath_csv_rules *rules) {
    lath_number *n = &value->number;
    uint8_t mark = rules->stated.decimal_mark ? (uint8_t)rules->stated.decimal_mark : '.';
    bool is_read = lath_number_read(value->text, mark, n);
    if (!rules->stated.decimal_mark && (!is_read || (n->group_mark == ',' && n->groups == 1 && !n->has_mark)))
        is_read = lath_number_read(value->text, mark = ',', n);
    if (!is_read) return 0;

    uint32_t seen = LATH_SEEN_NUMBER | (n->groups ? LATH_SEEN_GROUPS : 0);
    bool is_certain = rules->stated.decimal_mark || (mark == '.' && rules->delimiter == ',');
    if (!is_certain && could_be_thousands(n))
        return seen | LATH_SEEN_GROUPS | (mark == '.' ? LATH_SEEN_OPEN_POINT : LATH_SEEN_OPEN_COMMA);
    if (!n->has_mark && !rules->stated.decimal_mark && n->group_mark == ' ')
        return seen | LATH_SEEN_CODE_GROUPS;
    if (!n->has_mark && !rules->stated.decimal_mark && is_like_ip_address(n)) return seen | LATH_SEEN_ADDRESS;
    if (n->has_mark) seen |= LATH_SEEN_FRACTION;
    if (n->has_mark || n->group_mark == '.' || n->group_mark == ',')
        seen |= mark == '.' ? LATH_SEEN_DECIMAL_POINT : LATH_SEEN_DECIMAL_COMMA;
    return seen;
}

static uint32_t examine_integer(const lath_number *n) {
    int64_t integer;
    if (!lath_number_to_fixed(n, 0, 19, &integer, sizeof integer))
        return LATH_SEEN_BEYOND_INT64 | LATH_SEEN_BEYOND_DOUBLE;
    return integer > INT64_C(1) << 53 || integer < -(INT64_C(1) << 53) ? LATH_SEEN_BEYOND_DOUBLE : 0;
}

static uint32_t examine_number(lath_csv_value *value, const lath_csv_rules *rules) {
    const lath_number *n = &value->number;
    uint32_t seen = read_either_way(value, rules);
    if (!seen || rules->stated_type) return seen;
    if (n->is_code) return LATH_SEEN_CODE;
    if (n->kind != LATH_FINITE) return seen | LATH_SEEN_NON_FINITE;
    if (!n->has_exponent && n->whole_digits + n->places <= LATH_DOUBLE_DIGITS) return seen;
    if (!n->has_exponent && !n->has_mark) return seen | examine_integer(n);

    if (!lath_number_to_float(n, &value->nearest, sizeof value->nearest)) return LATH_SEEN_TEXT;
    if (n->has_exponent)
        return seen | (n->has_mark || n->has_signed_exponent ? LATH_SEEN_EXPONENT : LATH_SEEN_BARE_EXPONENT);
    return seen | (lath_number_loses_digits(n, value->nearest) ? LATH_SEEN_LOST_DIGITS : 0);
}

/* Returns 0 for a date that is real in no order that is allowed. */
static uint32_t examine_date(const lath_temporal *t, const lath_csv_rules *rules) {
    if (!t->numeric_order) return lath_temporal_is_real_date(t) ? LATH_SEEN_DATE : 0;
    lath_temporal swapped = *t;
    lath_temporal_swap_order(&swapped);
    bool day_first = rules->stated.date_order != LATH_MONTH_FIRST && lath_temporal_is_real_date(t);
    bool month_first = rules->stated.date_order != LATH_DAY_FIRST && lath_temporal_is_real_date(&swapped);
    if (!day_first && !month_first) return 0;
    uint32_t mark = t->numeric_order == '/'   ? LATH_SEEN_SLASHES
                    : t->numeric_order == '-' ? LATH_SEEN_DASHES
                                              : LATH_SEEN_DOTS;
    return LATH_SEEN_DATE | mark | (!month_first ? LATH_SEEN_DAY_FIRST : 0) |
           (!day_first ? LATH_SEEN_MONTH_FIRST : 0);
}

static uint32_t examine_temporal(lath_csv_value *value, const lath_csv_rules *rules) {
    enum { MOST_MICROSECOND_YEARS = 290000 };
    const lath_temporal *t = &value->temporal;
    if (!lath_temporal_read(value->text, &value->temporal)) return 0;
    uint32_t seen = t->has_date ? examine_date(t, rules) : LATH_SEEN_TIME;
    if (!seen || rules->stated_type) return seen;
    if (t->nanosecond % 1000) seen |= LATH_SEEN_NANOSECONDS;
    if (!t->has_date) return seen;

    /* 1.2.10 is more often a version than a date. */
    if (t->has_short_year)
        return t->numeric_order == '.' && t->text.size < 8 ? 0 : LATH_SEEN_DATE | LATH_SEEN_SHORT_YEAR;
    if (t->year > MOST_MICROSECOND_YEARS || t->year < -MOST_MICROSECOND_YEARS) return 0;
    if (t->year < LATH_FIRST_NANOSECOND_YEAR || t->year > LATH_LAST_NANOSECOND_YEAR)
        seen |= LATH_SEEN_FAR_DATE;
    return seen | (t->has_clock ? LATH_SEEN_CLOCK : 0) |
           (t->has_offset ? LATH_SEEN_OFFSET : LATH_SEEN_NO_OFFSET);
}

static bool is_temporal(const lath_type *type) {
    return type->id >= LATH_TYPE_DATE && type->id <= LATH_TYPE_TIMESTAMP;
}

void lath_csv_examine(lath_bytes cell, const lath_csv_rules *rules, lath_csv_value *value) {
    const lath_type *stated = rules->stated_type;
    value->text = lath_trim(cell);
    value->nearest = NAN;
    value->seen = is_null_word(value->text) ? LATH_SEEN_NULL_WORD : 0;
    /* 20240131 is a number, unless the column is known to hold dates. */
    if (!value->seen && !(stated && is_temporal(stated))) value->seen = examine_number(value, rules);
    if (!value->seen) value->seen = examine_temporal(value, rules);
    if (!value->seen) value->seen = examine_bool(value);
    if (!value->seen) value->seen = LATH_SEEN_TEXT;
}

void lath_csv_integer_range(const lath_type *type, int64_t *least, int64_t *most) {
    size_t bits = type->id == LATH_TYPE_BOOL ? 1 : 8 * lath_type_width(type);
    bool is_signed = type->id >= LATH_TYPE_INT8 && type->id <= LATH_TYPE_INT64;
    *most = (int64_t)lath_low_bits(LATH_MIN(bits - is_signed, 63));
    *least = is_signed ? -*most - 1 : 0;
}

static bool convert_integer(const lath_number *n, const lath_type *type, void *out) {
    lath_i128 integer;
    int64_t least, most;
    lath_csv_integer_range(type, &least, &most);
    if (!lath_number_to_fixed(n, 0, 20, &integer, sizeof integer)) return false;
    lath_store64(out, (uint64_t)integer);
    return integer >= least && integer <= (type->id == LATH_TYPE_UINT64 ? (lath_i128)UINT64_MAX : most);
}

static bool convert_number(lath_csv_value *value, const lath_type *type, char decimal_mark, void *out) {
    lath_number *n = &value->number;
    uint32_t other_mark = decimal_mark == ',' ? LATH_SEEN_DECIMAL_POINT | LATH_SEEN_OPEN_POINT
                                              : LATH_SEEN_DECIMAL_COMMA | LATH_SEEN_OPEN_COMMA;
    if (value->seen & other_mark && !lath_number_read(value->text, decimal_mark == ',' ? ',' : '.', n))
        return false;
    size_t width = lath_type_width(type);
    if (type->id <= LATH_TYPE_UINT64) return convert_integer(n, type, out);
    if (type->id >= LATH_TYPE_DECIMAL128)
        return lath_number_to_fixed(n, type->scale, (size_t)type->precision, out, width);
    if (isnan(value->nearest)) return lath_number_to_float(n, out, width);
    memcpy(out, &value->nearest, sizeof value->nearest);
    return true;
}

bool lath_csv_convert(lath_csv_value *value, const lath_type *type, lath_csv_spelling spelling, void *out) {
    int64_t ticks = 0;
    bool fits = false;
    lath_store64(out, 0); /* 0 and 1 are numbers, which a stated bool takes as well */
    if (type->id == LATH_TYPE_BOOL && value->seen == LATH_SEEN_BOOL) {
        ticks = value->truth;
        fits = true;
    } else if (type->id >= LATH_TYPE_BOOL && type->id <= LATH_TYPE_DECIMAL256)
        return value->seen & LATH_SEEN_NUMBER && convert_number(value, type, spelling.decimal_mark, out);
    else if (type->id == LATH_TYPE_DURATION) fits = lath_duration_read(value->text, type->unit, &ticks);
    else if (is_temporal(type) && value->seen & (LATH_SEEN_DATE | LATH_SEEN_TIME)) {
        if (value->temporal.numeric_order && spelling.date_order == LATH_MONTH_FIRST)
            lath_temporal_swap_order(&value->temporal);
        fits = lath_temporal_to_ticks(&value->temporal, type, &ticks);
    }
    lath_store64(out, (uint64_t)ticks);
    return fits;
}
