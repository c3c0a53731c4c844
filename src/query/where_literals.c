#include "query/where_literals.h"

#include "base/ascii.h"
#include "text/calendar.h"
#include "text/parse_binary.h"
#include "text/parse_number.h"
#include "text/parse_temporal.h"

enum { SQL_DECIMAL_DIGITS = 38 };

static lath_gap gap_after(lath_wide floor, bool is_exact) {
    return (lath_gap){{.number = lath_wide_add(floor, !is_exact)}, {.number = lath_wide_add(floor, 1)}};
}

/* Drops the digits that lie beyond `places` places. */
static lath_number cut_off(lath_number number, int32_t places) {
    for (int64_t extra = (int64_t)number.places - number.exponent - places; extra > 0; extra--) {
        lath_bytes *digits = &number.mantissa;
        if (digits->size && digits->data[digits->size - 1] == '.') digits->size--;
        if (!digits->size) break;
        digits->size--;
        number.exponent++;
    }
    return number;
}

static lath_gap place_exactly(const lath_number *number, int32_t places) {
    lath_wide whole;
    if (lath_number_to_fixed(number, places, LATH_MAX_DECIMAL_DIGITS, &whole, sizeof whole))
        return gap_after(whole, true);
    lath_number shorter = cut_off(*number, places);
    if (lath_number_to_fixed(&shorter, places, LATH_MAX_DECIMAL_DIGITS, &whole, sizeof whole))
        return gap_after(lath_wide_add(whole, -number->negative), false);
    return gap_after(lath_wide_beyond(number->negative && number->kind != LATH_NAN), false);
}

/* As in SQL, a literal with an exponent or too many digits is a double, and any other takes the column's
 * type. */
static lath_gap place_among_floats(const lath_number *number, bool is_text, const lath_type *type) {
    static const lath_type widest = {.id = LATH_TYPE_FLOAT64};
    bool is_double =
        !is_text && (number->has_exponent || number->whole_digits + number->places > SQL_DECIMAL_DIGITS);
    uint64_t bits = 0;
    if (is_double || !lath_number_to_float(number, &bits, lath_type_width(type))) {
        type = &widest;
        if (!lath_number_to_float(number, &bits, sizeof bits)) { /* it became zero or infinite */
            bool is_tiny = !(bits << 1);
            lath_wide rank = lath_scalar_load(type, &bits).number;
            return gap_after(lath_wide_add(rank, is_tiny == number->negative ? -1 : 0), false);
        }
    }
    return gap_after(lath_scalar_load(type, &bits).number, true);
}

static lath_gap place_nanoseconds(lath_i128 nanoseconds, const lath_type *type) {
    int64_t tick = lath_scalar_tick(type);
    lath_i128 rest = nanoseconds % tick;
    return gap_after(lath_wide_of(nanoseconds / tick - (rest < 0)), !rest);
}

static lath_status fail_spelling(const lath_term *literal, const char *expected, lath_error *err) {
    return lath_fail(err, LATH_USAGE, "expected %s, found \"%s\"", expected,
                     lath_excerpt_of(literal->text).text);
}

/* A literal with no offset is UTC beside a column in UTC. */
static lath_status place_temporal(const lath_term *literal, lath_bytes text, const lath_type *type,
                                  lath_gap *out, lath_error *err) {
    bool wants_date = lath_family_of(type) == LATH_FAMILY_INSTANT;
    lath_temporal t;
    if (!lath_temporal_read(text, &t) || t.has_date != wants_date ||
        (wants_date && (t.numeric_order || t.has_short_year || !lath_temporal_is_real_date(&t))))
        return fail_spelling(literal,
                             wants_date ? "a date such as '2024-01-31' or '2024-01-31 14:30:00'"
                                        : "a time such as '14:30:00'",
                             err);
    if (t.has_offset && !type->time_zone)
        return lath_fail(err, LATH_USAGE,
                         "the column has no time zone, so it cannot be compared with an offset");
    if (!t.has_offset && lath_type_has_local_zone(type))
        return lath_fail(err, LATH_USAGE,
                         "the column has the time zone %s, so the time needs an offset\n"
                         "  as in '2024-01-31 00:00-05:00', or '2024-01-31 00:00Z' for UTC",
                         lath_excerpt_of(type->time_zone).text);
    lath_i128 days = wants_date ? lath_days_from_civil(t.year, t.month, t.day) : 0;
    lath_i128 seconds = days * LATH_SECONDS_PER_DAY + t.second_of_day - t.offset_seconds;
    *out = place_nanoseconds(seconds * lath_ticks_per_second(LATH_NANOSECONDS) + t.nanosecond, type);
    return LATH_OK;
}

static lath_status place_duration(const lath_term *literal, lath_bytes text, const lath_type *type,
                                  lath_gap *out, lath_error *err) {
    int64_t ticks;
    if (lath_duration_read(text, type->unit, &ticks)) *out = gap_after(lath_wide_of(ticks), true);
    else if (lath_duration_read(text, LATH_NANOSECONDS, &ticks)) *out = place_nanoseconds(ticks, type);
    else return fail_spelling(literal, "a duration such as '36:00:00'", err);
    return LATH_OK;
}

static lath_status place_bytes(lath_bytes text, const lath_type *type, lath_arena *arena, lath_gap *out,
                               lath_error *err) {
    if (type->id != LATH_TYPE_STRING) {
        uint8_t *bytes = lath_arena_alloc(arena, text.size + 1 + LATH_PADDING, 1);
        if (!bytes) return lath_fail_memory(err);
        text = (lath_bytes){bytes, lath_binary_read(text, lath_type_width(type), bytes)};
        bytes[text.size] = 0;
    }
    *out = (lath_gap){{.text = text}, {.text = {text.data, text.size + 1}}};
    return LATH_OK;
}

lath_status lath_literal_place(const lath_term *literal, const lath_type *type, lath_arena *arena,
                               lath_gap *out, lath_error *err) {
    lath_bytes text = lath_bytes_of(literal->text);
    lath_number number;
    switch (lath_family_of(type)) {
    case LATH_FAMILY_BOOL: {
        bool truth = lath_ascii_same(literal->text, "true");
        *out = gap_after(lath_wide_of(truth), true);
        return truth || lath_ascii_same(literal->text, "false")
                   ? LATH_OK
                   : fail_spelling(literal, "true or false", err);
    }
    case LATH_FAMILY_NUMBER:
        if (!lath_number_read(text, '.', &number) || number.groups)
            return fail_spelling(literal, "a number", err);
        *out = lath_type_is_float(type) ? place_among_floats(&number, literal->kind == LATH_TERM_TEXT, type)
                                        : place_exactly(&number, lath_scalar_places(type));
        return LATH_OK;
    case LATH_FAMILY_INSTANT:
    case LATH_FAMILY_TIME: return place_temporal(literal, text, type, out, err);
    case LATH_FAMILY_DURATION: return place_duration(literal, text, type, out, err);
    default: return place_bytes(text, type, arena, out, err);
    }
}
