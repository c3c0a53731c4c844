/* The general parsers of one value, against the C library. */
#include "fuzz.h"
#include "support/digest.h"
#include "text/parse_binary.h"
#include "text/parse_json.h"
#include "text/parse_number.h"
#include "text/parse_temporal.h"
#include <errno.h>
#include <math.h>
#include <time.h>

/* The number as C spells it, for the caller to free. */
static char *c_literal(lath_bytes text, uint8_t mark) {
    char *literal = text_copy(text), *end = literal;
    for (lath_cursor c = lath_cursor_on(text); c.at < c.end;) {
        uint8_t byte = lath_take_word(&c, "\u2212") ? '-' : draw_byte(&c);
        if (byte == mark) *end++ = '.';
        else if (lath_is_digit(byte) || lath_is_letter(byte) || byte == '-') *end++ = (char)byte;
    }
    *end = 0;
    return literal;
}

static void check_floats(const lath_number *number, const char *literal) {
    char *end;
    double wide, true_wide = strtod(literal, &end);
    float narrow, true_narrow = strtof(literal, NULL);
    REQUIRE(!*end, "%s is no number", literal);
    bool is_zero = strcspn(literal, "123456789") >= strcspn(literal, "eE");
    bool fits_wide = lath_number_to_float(number, &wide, sizeof wide);
    bool fits_narrow = lath_number_to_float(number, &narrow, sizeof narrow);
    lath_number_to_float(number, &(uint16_t){0}, sizeof(uint16_t));
    REQUIRE(lath_load64(&wide) == lath_load64(&true_wide), "%s is not %a", literal, wide);
    REQUIRE(lath_load32(&narrow) == lath_load32(&true_narrow), "%s is not %a", literal, narrow);
    if (number->kind != LATH_FINITE) return;
    REQUIRE(fits_wide == (is_zero || (wide != 0 && isfinite(wide))), "the range of %s", literal);
    REQUIRE(fits_narrow == (is_zero || (narrow != 0 && isfinite(narrow))), "the range of %s", literal);
    if (!fits_wide || !lath_number_loses_digits(number, wide)) return;
    REQUIRE(number->whole_digits + number->places > LATH_DOUBLE_DIGITS, "a double holds %s", literal);
}

static void check_fixed(const lath_number *number, const char *literal, int32_t scale) {
    int64_t narrow, wide[4];
    bool fits_narrow = lath_number_to_fixed(number, scale, 76, &narrow, sizeof narrow);
    bool fits_wide = lath_number_to_fixed(number, scale, 76, wide, sizeof wide);
    bool is_short = fits_wide && wide[1] == wide[0] >> 63 && wide[2] == wide[1] && wide[3] == wide[1];
    REQUIRE(fits_narrow == is_short && (!is_short || narrow == wide[0]), "%s depends on the width", literal);
    if (fits_narrow) {
        char scaled[48];
        (void)snprintf(scaled, sizeof scaled, "%llde%d", (long long)narrow, -scale);
        REQUIRE(strtold(scaled, NULL) == strtold(literal, NULL), "%s is not %s", literal, scaled);
    }
    if (scale || number->kind != LATH_FINITE || number->has_mark || number->has_exponent) return;
    errno = 0;
    long long integer = strtoll(literal, NULL, 10);
    REQUIRE(fits_narrow == !errno && (errno || narrow == integer), "the integer %s", literal);
}

static void check_number(lath_bytes text, uint8_t mark, int32_t scale) {
    lath_number number;
    if (!lath_number_read(text, mark, &number)) return;
    char *literal = c_literal(text, mark);
    check_floats(&number, literal);
    check_fixed(&number, literal, scale);
    uint8_t *plain = exact_copy(text);
    size_t size = lath_number_normalise(plain, text.size, mark);
    REQUIRE(lath_number_read((lath_bytes){plain, size}, '.', &number), "%s, normalised", literal);
    check_floats(&number, literal);
    lath_free(plain);
    lath_free(literal);
}

static void check_calendar(const lath_temporal *t) {
    if (!t->has_date || t->has_short_year || llabs(t->year) > INT32_MAX / 2) return;
    struct tm day = {.tm_year = (int)t->year - 1900, .tm_mon = t->month - 1, .tm_mday = t->day};
    int64_t seconds = timegm(&day) + t->second_of_day - t->offset_seconds, ticks;
    bool is_real =
        day.tm_mon == t->month - 1 && day.tm_mday == t->day && (!t->weekday || t->weekday % 7 == day.tm_wday);
    REQUIRE(lath_temporal_is_real_date(t) == is_real, "day %d of month %d", t->day, t->month);
    for (lath_time_unit unit = LATH_SECONDS; is_real && unit <= LATH_NANOSECONDS; unit++) {
        lath_type type = {LATH_TYPE_TIMESTAMP, unit, .time_zone = t->has_offset ? "UTC" : NULL};
        lath_i128 nanoseconds = (lath_i128)seconds * 1000000000 + t->nanosecond;
        if (lath_temporal_to_ticks(t, &type, &ticks))
            REQUIRE((lath_i128)ticks * (1000000000 / lath_ticks_per_second(unit)) == nanoseconds,
                    "other ticks");
    }
}

static void check_temporal(lath_bytes text, lath_time_unit unit) {
    int64_t ticks, finest;
    if (lath_duration_read(text, LATH_NANOSECONDS, &finest) && lath_duration_read(text, unit, &ticks))
        REQUIRE(ticks * (1000000000 / lath_ticks_per_second(unit)) == finest,
                "a duration depends on the unit");
    lath_temporal t;
    if (!lath_temporal_read(text, &t)) return;
    REQUIRE(t.second_of_day >= 0 && t.second_of_day < LATH_SECONDS_PER_DAY, "no time of day");
    lath_temporal_to_ticks(&t, &(lath_type){.id = LATH_TYPE_DATE}, &ticks);
    lath_temporal_to_ticks(&t, &(lath_type){.id = LATH_TYPE_TIME64, .unit = LATH_MICROSECONDS}, &ticks);
    check_calendar(&t);
    if (!t.numeric_order) return;
    lath_temporal_swap_order(&t);
    check_calendar(&t);
}

static void check_binary(lath_bytes text, size_t fixed_size) {
    uint8_t *apart = exact_copy(text), *in_place = exact_copy(text);
    size_t size = lath_binary_read(text, fixed_size, apart);
    REQUIRE(size == lath_binary_read((lath_bytes){in_place, text.size}, fixed_size, in_place) &&
                !memcmp(apart, in_place, size),
            "other bytes when read in place");
    lath_free(apart);
    lath_free(in_place);
}

static void check_json(lath_bytes text) {
    uint8_t *out = exact_copy(text);
    lath_cursor c = lath_cursor_on(text);
    size_t size;
    bool is_string;
    if (lath_json_take_scalar(&c, out, &size, &is_string) && is_utf8(text))
        REQUIRE(is_utf8((lath_bytes){out, size}), "an escape is not UTF-8");
    lath_free(out);
}

void fuzz(lath_cursor input) {
    uint8_t choice = draw_byte(&input);
    lath_bytes text = draw_rest(&input);
    check_number(text, choice % 2 ? ',' : '.', choice / 8);
    check_temporal(text, choice % 4);
    check_binary(text, choice % 2 ? 16 : 0);
    check_json(text);
}
