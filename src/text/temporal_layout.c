#include "text/temporal_layout.h"

/* The steps so far, which cover the example's bytes up to `at`. */
typedef struct layout {
    const lath_temporal *example;
    lath_temporal_template *template;
    size_t at;
} layout;

/* The step takes the example's bytes up to `run`, and then stands for the run. */
static bool add_step(layout *l, lath_digit_run run, lath_temporal_step step) {
    lath_temporal_template *t = l->template;
    for (bool is_last = false; !is_last;) {
        if (t->step_count == LATH_MAX_STEPS) return false;
        is_last = run.at - l->at <= sizeof step.prefix;
        lath_temporal_step *next = &t->steps[t->step_count++];
        *next = is_last ? step : (lath_temporal_step){.kind = LATH_STEP_PREFIX};
        next->prefix_size = (uint8_t)LATH_MIN(run.at - l->at, sizeof step.prefix);
        memcpy(next->prefix, l->example->text.data + l->at, next->prefix_size);
        l->at += next->prefix_size;
    }
    l->at += run.count;
    return true;
}

static lath_temporal_step digits_step(lath_temporal_part part, uint8_t least, uint8_t most) {
    return (lath_temporal_step){LATH_STEP_DIGITS, part, .least = least, .most = most};
}

static lath_temporal_step choice_step(lath_temporal_part part, int no, int yes) {
    return (lath_temporal_step){LATH_STEP_CHOICE, part, .choices = {(uint8_t)no, (uint8_t)yes}};
}

/* All that the general parser would take in place of the example's part. */
static lath_temporal_step step_for(const lath_temporal *example, lath_temporal_part part) {
    const lath_digit_run *runs = example->runs;
    uint8_t first = example->text.data[runs[part].at];
    bool is_like_version = runs[LATH_YEAR].at < runs[part].at &&
                           example->text.data[runs[LATH_YEAR].at + runs[LATH_YEAR].count] == '.';
    switch (part) {
    case LATH_YEAR: return digits_step(part, 4, 4);
    case LATH_MONTH:
    case LATH_DAY: return digits_step(part, is_like_version ? 2 : 1, 2);
    case LATH_HOUR: return digits_step(part, 1, 2);
    case LATH_MONTH_NAME: return (lath_temporal_step){LATH_STEP_NAME, LATH_MONTH, .names = lath_month_names};
    case LATH_WEEKDAY: return (lath_temporal_step){LATH_STEP_NAME, part, .names = lath_weekday_names};
    case LATH_AFTERNOON: return first >= 'a' ? choice_step(part, 'a', 'p') : choice_step(part, 'A', 'P');
    case LATH_OFFSET_SIGN: return choice_step(part, '+', '-');
    default: return digits_step(part, 2, 2);
    }
}

/* Seconds may have a fraction, whether the example's do or not. */
static bool add_fraction(layout *l, uint8_t most_digits) {
    lath_digit_run digits = l->example->runs[LATH_FRACTION];
    lath_temporal_step step = {LATH_STEP_FRACTION, LATH_FRACTION, .most = most_digits,
                               .choices = {digits.count ? l->example->text.data[digits.at - 1] : '.'}};
    return add_step(l, (lath_digit_run){(uint8_t)l->at, digits.count ? digits.count + 1 : 0}, step);
}

static lath_temporal_part next_part(const layout *l) {
    const lath_digit_run *runs = l->example->runs;
    lath_temporal_part next = LATH_TEMPORAL_PARTS;
    for (lath_temporal_part part = 0; part < LATH_TEMPORAL_PARTS; part++)
        if (runs[part].count && runs[part].at >= l->at &&
            (next == LATH_TEMPORAL_PARTS || runs[part].at < runs[next].at))
            next = part;
    return next;
}

static bool add_steps(const lath_temporal *example, uint8_t fraction_digits, lath_temporal_template *out) {
    const lath_digit_run *runs = example->runs;
    bool is_compact = runs[LATH_MONTH].count && runs[LATH_MONTH].at == runs[LATH_YEAR].at + 4;
    if (is_compact || example->fraction_size > fraction_digits) return false;
    layout l = {example, out, 0};
    for (lath_temporal_part part; (part = next_part(&l)) != LATH_TEMPORAL_PARTS;) {
        if (!add_step(&l, runs[part], step_for(example, part))) return false;
        if (part == LATH_SECOND && fraction_digits && !add_fraction(&l, fraction_digits)) return false;
    }
    lath_digit_run end = {(uint8_t)example->text.size, 0};
    return l.at == end.at || add_step(&l, end, (lath_temporal_step){.kind = LATH_STEP_PREFIX});
}

/* Every cell then has the example's name, half of the day and offset. */
static bool fix_layout(const lath_temporal *example, uint8_t fraction_digits, lath_temporal_template *out) {
    out->step_count = 0;
    out->shift = ((example->is_afternoon ? LATH_SECONDS_PER_DAY / 2 : 0) - example->offset_seconds) *
                 out->second_weight;
    /* Digits finer than the unit are zeros here, and so stay fixed bytes of the template. */
    lath_digit_run *fraction = &out->runs[LATH_FRACTION];
    fraction->count = LATH_MIN(fraction->count, fraction_digits);
    for (size_t missing = fraction->count; missing < fraction_digits; missing++) out->fraction_weight *= 10;
    return example->text.size <= LATH_MAX_TEMPLATE && !example->weekday;
}

bool lath_temporal_make_template(const lath_temporal *example, const lath_type *type, bool varies,
                                 lath_temporal_template *out) {
    bool is_date = type->id == LATH_TYPE_DATE, is_nanoseconds = !is_date && type->unit == LATH_NANOSECONDS;
    bool has_signed_year = example->text.data[0] == '-' || example->text.data[0] == '+';
    if (has_signed_year || (is_date && example->has_clock)) return false;

    int64_t per_second = lath_ticks_per_second(type->unit);
    uint8_t fraction_digits = 0;
    for (int64_t ticks = per_second; ticks > 1; ticks /= 10) fraction_digits++;
    bool has_name = example->runs[LATH_MONTH_NAME].count;
    *out = (lath_temporal_template){
        .example = example->text.data,
        .length = (uint32_t)example->text.size,
        .named_month = has_name ? (uint32_t)example->month : 0,
        .first_year = is_nanoseconds ? LATH_FIRST_NANOSECOND_YEAR : 0,
        .last_year = is_nanoseconds ? LATH_LAST_NANOSECOND_YEAR : 9999,
        .last_day = 31,
        .day_weight = is_date ? 1 : LATH_SECONDS_PER_DAY * per_second,
        .second_weight = per_second,
        .fraction_weight = 1,
    };
    memcpy(out->runs, example->runs, sizeof out->runs);
    bool wants_steps = varies || has_name || example->weekday;
    return (wants_steps && add_steps(example, fraction_digits, out)) ||
           fix_layout(example, fraction_digits, out);
}
