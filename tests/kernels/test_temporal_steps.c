#include "kernels/temporal_check.h"

#include <ctype.h>
#include <stdio.h>
#include <time.h>

static const lath_temporal_name months[] = {"january",  "february", "march",  "april",     "may",
                                            "june",     "july",     "august", "september", "october",
                                            "november", "december", ""};
static const lath_temporal_name weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                              "friday", "saturday", "sunday",    ""};

#define PREFIX(text) .prefix = {text}, .prefix_size = sizeof(text) - 1
#define DIGITS(text, part, fewest, many)                                                                     \
    { LATH_STEP_DIGITS, part, .least = (fewest), .most = (many), PREFIX(text) }

static const lath_temporal_step american[] = {
    DIGITS("", LATH_MONTH, 1, 2),    DIGITS("/", LATH_DAY, 1, 2),
    DIGITS("/", LATH_YEAR, 4, 4),    DIGITS(" ", LATH_HOUR, 1, 2),
    DIGITS(":", LATH_MINUTE, 2, 2),  {LATH_STEP_CHOICE, LATH_AFTERNOON, .choices = "AP", PREFIX(" ")},
    {LATH_STEP_PREFIX, PREFIX("M")},
};

static const lath_temporal_step named[] = {
    {LATH_STEP_NAME, LATH_WEEKDAY, .names = weekdays},
    DIGITS(", ", LATH_DAY, 1, 2),
    {LATH_STEP_NAME, LATH_MONTH, .names = months, PREFIX(" ")},
    DIGITS(" ", LATH_YEAR, 4, 4),
};

static const lath_temporal_step zoned[] = {
    DIGITS("", LATH_HOUR, 1, 2),
    DIGITS(":", LATH_MINUTE, 2, 2),
    DIGITS(":", LATH_SECOND, 2, 2),
    {LATH_STEP_FRACTION, LATH_FRACTION, .most = 9, .choices = "."},
    {LATH_STEP_CHOICE, LATH_OFFSET_SIGN, .choices = "+-", PREFIX(" GMT")},
    DIGITS("", LATH_OFFSET_HOUR, 2, 2),
    DIGITS(":", LATH_OFFSET_MINUTE, 2, 2),
};

static lath_temporal_template template;

static void use_steps(const lath_temporal_step *steps, size_t count) {
    template = (lath_temporal_template){.step_count = (uint32_t)count,
                                        .last_year = 9999,
                                        .last_day = 31,
                                        .day_weight = 86400 * 1000,
                                        .second_weight = 1000};
    memcpy(template.steps, steps, count * sizeof *steps);
    for (size_t i = 0; i < count; i++)
        if (steps[i].kind != LATH_STEP_PREFIX) template.runs[steps[i].part].count = 1;
}

static int take_digits(const char **at, int most, int *value) {
    int count = 0;
    for (*value = 0; count < most && **at >= '0' && **at <= '9'; count++)
        *value = *value * 10 + *(*at)++ - '0';
    return count;
}

static bool take_name(const char **at, const lath_temporal_name *names, int *place) {
    size_t size = 0;
    while (isalpha((uint8_t)(*at)[size])) size++;
    for (*place = 1; *names[*place - 1] && strncasecmp(*at, names[*place - 1], size) != 0;) ++*place;
    *at += size;
    return size >= 3 && *names[*place - 1];
}

static bool take_step(const char **at, const lath_temporal_step *step, int *value) {
    if (strncmp(*at, (const char *)step->prefix, step->prefix_size) != 0) return false;
    *at += step->prefix_size;
    if (step->kind == LATH_STEP_DIGITS) return take_digits(at, step->most, value) >= step->least;
    if (step->kind == LATH_STEP_NAME) return take_name(at, step->names, value);
    if (step->kind == LATH_STEP_CHOICE) {
        *value = (uint8_t) * *at == step->choices[1];
        return (uint8_t) * (*at)++ == step->choices[*value];
    }
    if (step->kind == LATH_STEP_PREFIX || (uint8_t) * *at != step->choices[0]) return true;
    ++*at;
    int count = take_digits(at, step->most, value);
    for (int i = count; i < step->most; i++) *value *= 10;
    return count > 0;
}

/* The C library is the calendar: it moves the parts of a date that does not exist. */
static bool read_naively(const char *text, size_t size, int64_t *out) {
    int got[LATH_TEMPORAL_PARTS] = {[LATH_YEAR] = 1970, [LATH_MONTH] = 1, [LATH_DAY] = 1};
    const char *at = text;
    for (size_t i = 0; i < template.step_count; i++)
        if (!take_step(&at, &template.steps[i], &got[template.steps[i].part])) return false;
    if (template.runs[LATH_AFTERNOON].count) {
        if (got[LATH_HOUR] < 1 || got[LATH_HOUR] > 12) return false;
        got[LATH_HOUR] = got[LATH_HOUR] % 12 + 12 * got[LATH_AFTERNOON];
    }
    struct tm parts = {.tm_year = got[LATH_YEAR] - 1900,
                       .tm_mon = got[LATH_MONTH] - 1,
                       .tm_mday = got[LATH_DAY],
                       .tm_hour = got[LATH_HOUR],
                       .tm_min = got[LATH_MINUTE],
                       .tm_sec = got[LATH_SECOND]};
    int offset =
        (got[LATH_OFFSET_HOUR] * 3600 + got[LATH_OFFSET_MINUTE] * 60) * (got[LATH_OFFSET_SIGN] ? -1 : 1);
    *out = (timegm(&parts) - offset) * 1000 + got[LATH_FRACTION];
    return at == text + size && parts.tm_mon == got[LATH_MONTH] - 1 && parts.tm_mday == got[LATH_DAY] &&
           parts.tm_hour == got[LATH_HOUR] && parts.tm_min == got[LATH_MINUTE] &&
           parts.tm_sec == got[LATH_SECOND] && got[LATH_OFFSET_HOUR] < 24 && got[LATH_OFFSET_MINUTE] < 60 &&
           (!got[LATH_WEEKDAY] || got[LATH_WEEKDAY] % 7 == parts.tm_wday);
}

static void check_cells(cell_list *cells) { check_matches(cells, &template, read_naively); }

TEST(notices_every_corrupt_byte) {
    use_steps(american, LATH_COUNT_OF(american));
    check_corruptions("2/29/2024 12:04 PM", check_cells);
    use_steps(named, LATH_COUNT_OF(named));
    check_corruptions("Wednesday, 4 September 2024", check_cells);
    check_corruptions("SAT, 31 may 0003", check_cells);
    use_steps(zoned, LATH_COUNT_OF(zoned));
    check_corruptions("9:05:59.123456789 GMT-03:30", check_cells);
}

/* Mostly what the step takes. */
static int write_step(char *out, const lath_temporal_step *step, uint64_t *seed) {
    int size = step->prefix_size, digits = 0;
    memcpy(out, step->prefix, step->prefix_size);
    if (step->kind == LATH_STEP_CHOICE) out[size++] = (char)step->choices[random_below(seed, 2)];
    if (step->kind == LATH_STEP_NAME)
        size += sprintf(out + size, "%.*s", 2 + (int)random_below(seed, 9),
                        step->names[random_below(seed, step->names == months ? 12 : 7)]);
    if (step->kind == LATH_STEP_DIGITS)
        digits = step->least + (int)random_below(seed, step->most - step->least + 1U);
    if (step->kind == LATH_STEP_FRACTION && random_below(seed, 4)) {
        out[size++] = '.';
        digits = (int)random_below(seed, 11);
    }
    for (int i = 0; i < digits; i++)
        out[size++] = (char)('0' + random_below(seed, digits == 2 && !i ? 3 : 10));
    return size;
}

static void check_random_cells(const lath_temporal_step *steps, size_t count) {
    static cell_list list;
    uint64_t seed = 1;
    use_steps(steps, count);
    list.count = list.size = 0;
    for (size_t i = 0; i < MAX_CELLS - 3; i++) {
        char text[MAX_CELL];
        size_t size = 0;
        for (size_t step = 0; step < count; step++)
            size += (size_t)write_step(text + size, steps + step, &seed);
        add_bytes(&list, text, i % 20 ? size : random_below(&seed, size));
    }
    check_cells(&list);
}

TEST(agrees_with_the_c_library_on_random_cells) {
    check_random_cells(american, LATH_COUNT_OF(american));
    check_random_cells(named, LATH_COUNT_OF(named));
    check_random_cells(zoned, LATH_COUNT_OF(zoned));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notices_every_corrupt_byte),
        cmocka_unit_test(agrees_with_the_c_library_on_random_cells),
    };
    return RUN_ON_EACH_ISA(lath_temporals, tests);
}
