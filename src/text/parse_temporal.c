#include "text/parse_temporal.h"

#include "text/calendar.h"
#include "text/cursor.h"

enum { NANOSECONDS = 1000000000, FRACTION_DIGITS = 9, MAX_TEXT = 64 };

typedef struct parser {
    lath_cursor c;
    lath_temporal *t;
} parser;

typedef struct digits {
    int64_t value;
    lath_digit_run run;
} digits;

static lath_digit_run run_here(const parser *p, uint8_t count) {
    return (lath_digit_run){(uint8_t)(p->c.at - p->t->text.data), count};
}

/* At most `most` of them, which is 18 or fewer. */
static digits take_digits(parser *p, size_t most) {
    digits d = {.run = run_here(p, 0)};
    for (; d.run.count < most && lath_is_digit(lath_peek(&p->c)); d.run.count++)
        d.value = d.value * 10 + (*p->c.at++ - '0');
    return d;
}

static bool take_one_of(parser *p, const char *bytes) {
    for (; *bytes; bytes++)
        if (lath_take_byte(&p->c, (uint8_t)*bytes)) return true;
    return false;
}

const lath_temporal_name lath_month_names[] = {"january",  "february", "march",  "april",     "may",
                                               "june",     "july",     "august", "september", "october",
                                               "november", "december", ""};
const lath_temporal_name lath_weekday_names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                                 "friday", "saturday", "sunday",    ""};

/* An English name, or its first three letters or more. Returns its place from 1, or 0. */
static int take_name(parser *p, const lath_temporal_name *names, lath_temporal_part part) {
    uint8_t size = 0;
    while (p->c.at + size < p->c.end && lath_is_letter(p->c.at[size])) size++;
    for (int i = 0; size >= 3 && *names[i]; i++) {
        size_t same = 0;
        while (same < size && (p->c.at[same] | 0x20) == names[i][same]) same++;
        if (same < size) continue;
        p->t->runs[part] = run_here(p, size);
        p->c.at += size;
        return i + 1;
    }
    return 0;
}

static bool take_month_name(parser *p) {
    p->t->month = take_name(p, lath_month_names, LATH_MONTH_NAME);
    return p->t->month != 0;
}

/* What may stand around a name: "5-Jan", "Jan. 5, 2024", "05JAN2024". */
static void take_gap(parser *p) {
    take_one_of(p, "-/.");
    lath_take_byte(&p->c, ',');
    while (lath_take_byte(&p->c, ' ')) {
    }
}

static void take_ordinal(parser *p) {
    static const char *const suffixes[] = {"st", "nd", "rd", "th"};
    for (size_t i = 0; i < LATH_COUNT_OF(suffixes) && !lath_take_word(&p->c, suffixes[i]); i++) {
    }
}

static bool set_small(digits d, int *value, lath_digit_run *run) {
    *value = (int)d.value;
    *run = d.run;
    return d.run.count == 1 || d.run.count == 2;
}

static bool take_day(parser *p) { return set_small(take_digits(p, 3), &p->t->day, &p->t->runs[LATH_DAY]); }
static bool take_month(parser *p) {
    return set_small(take_digits(p, 3), &p->t->month, &p->t->runs[LATH_MONTH]);
}

static bool take_last_year(parser *p) {
    digits year = take_digits(p, 5);
    p->t->year = year.value;
    p->t->runs[LATH_YEAR] = year.run;
    p->t->has_short_year = year.run.count == 2;
    return year.run.count == 4 || year.run.count == 2;
}

static bool read_after_year(parser *p, digits year) {
    p->t->year = year.value;
    p->t->runs[LATH_YEAR] = year.run;
    uint8_t mark = lath_peek(&p->c);
    if (!take_one_of(p, "-/. ")) return false;
    if (take_month_name(p)) return lath_take_byte(&p->c, mark) && take_day(p);
    if (mark == ' ' || !take_month(p) || !lath_take_byte(&p->c, mark) || !take_day(p)) return false;
    return mark != '.' ||
           p->t->runs[LATH_MONTH].count + p->t->runs[LATH_DAY].count == 4; /* 2024.1.5 is a version */
}

static bool read_after_day(parser *p) {
    lath_cursor after_day = p->c;
    uint8_t mark = lath_peek(&p->c);
    if (take_one_of(p, "-/.")) {
        bool spaced = mark == '.' && lath_take_byte(&p->c, ' ');
        if (lath_is_digit(lath_peek(&p->c))) {
            p->t->numeric_order = mark;
            return take_month(p) && lath_take_byte(&p->c, mark) && (!spaced || lath_take_byte(&p->c, ' ')) &&
                   take_last_year(p);
        }
    }
    p->c = after_day;
    take_ordinal(p);
    take_gap(p);
    if (!take_month_name(p)) return false;
    take_gap(p);
    return take_last_year(p);
}

/* ISO 8601 gives a sign to years outside 0 to 9999. */
static bool read_signed_year(parser *p) {
    bool negative = *p->c.at++ == '-';
    digits year = take_digits(p, 12);
    if (year.run.count < 4 || lath_peek(&p->c) != '-') return false;
    if (negative) year.value = -year.value;
    return read_after_year(p, year);
}

static bool read_compact_date(parser *p, digits all) {
    uint8_t at = all.run.at;
    p->t->year = all.value / 10000;
    p->t->month = (int)(all.value / 100 % 100);
    p->t->day = (int)(all.value % 100);
    p->t->runs[LATH_YEAR] = (lath_digit_run){at, 4};
    p->t->runs[LATH_MONTH] = (lath_digit_run){(uint8_t)(at + 4), 2};
    p->t->runs[LATH_DAY] = (lath_digit_run){(uint8_t)(at + 6), 2};
    return true;
}

static bool read_date(parser *p) {
    p->t->weekday = take_name(p, lath_weekday_names, LATH_WEEKDAY);
    if (p->t->weekday) take_gap(p);
    if (take_month_name(p)) {
        take_gap(p);
        if (!take_day(p)) return false;
        take_ordinal(p);
        take_gap(p);
        return take_last_year(p);
    }
    if (lath_peek(&p->c) == '-' || lath_peek(&p->c) == '+') return read_signed_year(p);
    digits first = take_digits(p, 9);
    if (first.run.count == 8) return read_compact_date(p, first);
    if (first.run.count == 4) return read_after_year(p, first);
    return set_small(first, &p->t->day, &p->t->runs[LATH_DAY]) && read_after_day(p);
}

/* Digits past the ninth must be zeros. */
static bool read_fraction(parser *p) {
    if (!take_one_of(p, ".,")) return true;
    digits fraction = take_digits(p, FRACTION_DIGITS);
    for (int i = fraction.run.count; i < FRACTION_DIGITS; i++) fraction.value *= 10;
    while (lath_take_byte(&p->c, '0')) {
    }
    p->t->nanosecond = (int32_t)fraction.value;
    p->t->runs[LATH_FRACTION] = fraction.run;
    p->t->fraction_size = (uint8_t)(run_here(p, 0).at - fraction.run.at);
    return fraction.run.count > 0;
}

static bool take_sixtieths(parser *p, int32_t weight, lath_digit_run *run) {
    digits d = take_digits(p, 2);
    p->t->second_of_day += (int32_t)d.value * weight;
    *run = d.run;
    return d.run.count == 2 && d.value < 60;
}

static bool read_after_hour(parser *p) {
    if (!lath_take_byte(&p->c, ':') || !take_sixtieths(p, 60, &p->t->runs[LATH_MINUTE])) return false;
    return !lath_take_byte(&p->c, ':') ||
           (take_sixtieths(p, 1, &p->t->runs[LATH_SECOND]) && read_fraction(p));
}

static bool take_half_day(parser *p) {
    parser ahead = *p;
    lath_cursor *c = &ahead.c;
    if (!lath_take_byte(c, ' ')) lath_take_word(c, "\u202F");
    lath_digit_run letter = run_here(&ahead, 1);
    p->t->is_afternoon = lath_take_word(c, "pm") || lath_take_word(c, "p.m.");
    if (!p->t->is_afternoon && !lath_take_word(c, "am") && !lath_take_word(c, "a.m.")) return false;
    p->t->runs[LATH_AFTERNOON] = letter;
    *p = ahead;
    return true;
}

static bool read_clock(parser *p) {
    int hour;
    if (!set_small(take_digits(p, 2), &hour, &p->t->runs[LATH_HOUR]) || !read_after_hour(p)) return false;
    if (p->c.at < p->c.end && take_half_day(p)) {
        if (hour < 1 || hour > 12) return false;
        hour = hour % 12 + (p->t->is_afternoon ? 12 : 0);
    }
    p->t->second_of_day += hour * 3600;
    p->t->has_clock = true;
    return hour < 24;
}

static bool read_offset(parser *p) {
    p->t->has_offset = true;
    lath_take_byte(&p->c, ' ');
    if (lath_take_word(&p->c, "z")) return true;
    if ((lath_take_word(&p->c, "utc") || lath_take_word(&p->c, "gmt")) && p->c.at == p->c.end) return true;
    bool negative = lath_peek(&p->c) == '-';
    p->t->runs[LATH_OFFSET_SIGN] = run_here(p, 1);
    if (!take_one_of(p, "+-")) return false;
    digits hours = take_digits(p, 2);
    bool has_colon = lath_take_byte(&p->c, ':');
    digits minutes = take_digits(p, 2);
    p->t->runs[LATH_OFFSET_HOUR] = hours.run;
    p->t->runs[LATH_OFFSET_MINUTE] = minutes.run;
    p->t->offset_seconds = (int32_t)(hours.value * 3600 + minutes.value * 60) * (negative ? -1 : 1);
    return hours.run.count == 2 && hours.value < 24 && minutes.value < 60 &&
           (minutes.run.count == 2 || (!minutes.run.count && !has_colon));
}

static bool read_all(parser *p) {
    const lath_bytes text = p->t->text;
    if (text.data[1] == ':' || text.data[2] == ':') return read_clock(p);
    p->t->has_date = true;
    if (!read_date(p)) return false;
    if (p->c.at == p->c.end) return true;
    if (!take_one_of(p, "Tt")) {
        lath_take_byte(&p->c, ',');
        if (!lath_take_byte(&p->c, ' ')) return false;
        while (lath_take_byte(&p->c, ' ')) {
        }
    }
    return read_clock(p) && (p->c.at == p->c.end || read_offset(p));
}

bool lath_temporal_read(lath_bytes text, lath_temporal *out) {
    *out = (lath_temporal){.text = text};
    parser p = {lath_cursor_on(text), out};
    return text.size >= 4 && text.size <= MAX_TEXT && read_all(&p) && p.c.at == p.c.end;
}

void lath_temporal_swap_order(lath_temporal *temporal) {
    lath_temporal day_first = *temporal;
    temporal->day = day_first.month;
    temporal->month = day_first.day;
    temporal->runs[LATH_DAY] = day_first.runs[LATH_MONTH];
    temporal->runs[LATH_MONTH] = day_first.runs[LATH_DAY];
}

bool lath_temporal_is_real_date(const lath_temporal *t) {
    if (t->month < 1 || t->month > 12 || t->day < 1 || t->day > lath_days_in_month(t->year, t->month))
        return false;
    /* 1970-01-01 was a Thursday. */
    return !t->weekday || (lath_days_from_civil(t->year, t->month, t->day) + 4 - t->weekday) % 7 == 0;
}

static bool to_unit(lath_i128 seconds, int32_t nanosecond, bool negative, lath_time_unit unit, int64_t *out) {
    int64_t per_second = lath_ticks_per_second(unit);
    int32_t tick = (int32_t)(NANOSECONDS / per_second);
    lath_i128 ticks = (seconds * per_second + nanosecond / tick) * (negative ? -1 : 1);
    *out = (int64_t)ticks;
    return nanosecond % tick == 0 && *out == ticks;
}

bool lath_temporal_to_ticks(const lath_temporal *t, const lath_type *type, int64_t *out) {
    bool wants_date = type->id == LATH_TYPE_DATE || type->id == LATH_TYPE_TIMESTAMP;
    if (t->has_date != wants_date || t->has_offset != (type->time_zone != NULL)) return false;
    if (t->has_date && (t->has_short_year || !lath_temporal_is_real_date(t))) return false;
    int64_t days = t->has_date ? lath_days_from_civil(t->year, t->month, t->day) : 0;
    if (type->id != LATH_TYPE_DATE)
        return to_unit((lath_i128)days * LATH_SECONDS_PER_DAY + t->second_of_day - t->offset_seconds,
                       t->nanosecond, false, type->unit, out);
    *out = days;
    return !t->second_of_day && !t->nanosecond && days == (int32_t)days;
}

bool lath_duration_read(lath_bytes text, lath_time_unit unit, int64_t *out) {
    lath_temporal t = {.text = text};
    parser p = {lath_cursor_on(text), &t};
    bool negative = lath_take_byte(&p.c, '-');
    digits hours = take_digits(&p, 18);
    if (!hours.run.count || !read_after_hour(&p) || p.c.at != p.c.end) return false;
    return to_unit((lath_i128)hours.value * 3600 + t.second_of_day, t.nanosecond, negative, unit, out);
}
