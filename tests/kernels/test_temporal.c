#include "kernels/temporal_check.h"

#include <stdio.h>
#include <time.h>

/* A layout has Y, M, D, h, m, s and f for digits; every other byte stands for itself. */
static const char *layout;
static lath_temporal_template template;

static lath_digit_run run_of(char letter) {
    const char *first = strchr(layout, letter);
    return first ? (lath_digit_run){(uint8_t)(first - layout), (uint8_t)strspn(first, (char[]){letter, 0})}
                 : (lath_digit_run){0};
}

static void use_layout(const char *new_layout) {
    layout = new_layout;
    template = (lath_temporal_template){
        .example = (const uint8_t *)layout,
        .length = (uint32_t)strlen(layout),
        .runs = {run_of('Y'), run_of('M'), run_of('D'), run_of('h'), run_of('m'), run_of('s'),
                 run_of('f'), [LATH_AFTERNOON] = run_of('P')},
        .named_month = strstr(layout, "Oct") ? 10 : 0,
        .last_year = 9999,
        .last_day = 31,
        .day_weight = INT64_C(86400000000),
        .second_weight = 1000000,
        .fraction_weight = 3,
        .shift = -17,
    };
}

static int number_at(const char *text, lath_digit_run run, int otherwise) {
    int value = 0;
    for (int i = 0; i < run.count; i++) value = value * 10 + (text[run.at + i] - '0');
    return run.count ? value : otherwise;
}

/* The C library is the calendar: it moves the parts of a date that does not exist. */
static bool read_naively(const char *text, size_t size, int64_t *out) {
    if (size != template.length) return false;
    for (size_t i = 0; i < size; i++)
        if (strchr("YMDhmsf", layout[i]) ? text[i] < '0' || text[i] > '9' : text[i] != layout[i])
            return false;
    const lath_digit_run *r = template.runs;
    int year = number_at(text, r[LATH_YEAR], 1970),
        month = number_at(text, r[LATH_MONTH], template.named_month ? 10 : 1),
        day = number_at(text, r[LATH_DAY], 1);
    int hour = number_at(text, r[LATH_HOUR], 0), minute = number_at(text, r[LATH_MINUTE], 0),
        second = number_at(text, r[LATH_SECOND], 0);
    if (r[LATH_AFTERNOON].count && (hour < 1 || hour > 12)) return false;
    if (r[LATH_AFTERNOON].count) hour %= 12;
    struct tm parts = {.tm_year = year - 1900,
                       .tm_mon = month - 1,
                       .tm_mday = day,
                       .tm_hour = hour,
                       .tm_min = minute,
                       .tm_sec = second};
    *out = timegm(&parts) * INT64_C(1000000) + number_at(text, r[LATH_FRACTION], 0) * INT64_C(3) - 17;
    return parts.tm_mon == month - 1 && parts.tm_mday == day && parts.tm_hour == hour &&
           parts.tm_min == minute && parts.tm_sec == second && year >= (int)template.first_year &&
           year <= (int)template.last_year && day <= (int)template.last_day;
}

static void check_cells(cell_list *cells) { check_matches(cells, &template, read_naively); }

static cell_list list;

TEST(knows_every_day_of_each_kind_of_year) {
    static const int years[] = {0,    1,    4,    100,  400,  1582, 1900, 1969,
                                1970, 2000, 2023, 2024, 2100, 9996, 9999};
    use_layout("YYYY-MM-DD");
    for (size_t y = 0; y < LATH_COUNT_OF(years); y++) {
        list.count = list.size = 0;
        for (int day = 0; day < 14 * 33; day++) {
            char text[MAX_CELL];
            (void)snprintf(text, sizeof text, "%04d-%02d-%02d", years[y], day / 33, day % 33);
            add_cell(&list, text);
        }
        check_cells(&list);
    }
}

static const char *const examples[][2] = {
    {"YYYY-MM-DD", "2024-02-29"},
    {"YYYY-MM-DD hh:mm:ss", "1999-12-31 23:59:59"},
    {"YYYY-MM-DDThh:mm:ss.fffffffff+02:00", "2024-01-30T10:20:30.123456789+02:00"},
    {"DD.MM.YYYY hh:mm", "30.11.1961 00:00"},
    {"M/D/YYYY hh:mm:ss P", "1/5/2024 12:00:01 P"},
    {"DD Oct YYYY", "31 Oct 2024"},
    {"h:mm:ss.fff", "9:05:00.250"},
};

TEST(notices_every_corrupt_byte) {
    for (size_t i = 0; i < LATH_COUNT_OF(examples); i++) {
        use_layout(examples[i][0]);
        check_corruptions(examples[i][1], check_cells);
    }
}

TEST(agrees_with_the_c_library_on_random_digits) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 4 * LATH_COUNT_OF(examples); round++) {
        const char *example = examples[round / 4][1];
        use_layout(examples[round / 4][0]);
        if (round % 4 == 3) template.first_year = 1678, template.last_year = 2261, template.last_day = 12;
        list.count = list.size = 0;
        for (size_t i = 0; i < 1000 + round; i++) {
            char text[MAX_CELL] = {0};
            for (size_t at = 0; at < template.length; at++)
                text[at] = (char)(strchr("YMDhmsf", layout[at]) && random_below(&seed, 2)
                                      ? '0' + (int)random_below(&seed, 10)
                                      : example[at]);
            add_bytes(&list, text, i % 50 ? template.length : random_below(&seed, template.length + 2));
        }
        check_cells(&list);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knows_every_day_of_each_kind_of_year),
        cmocka_unit_test(notices_every_corrupt_byte),
        cmocka_unit_test(agrees_with_the_c_library_on_random_digits),
    };
    return RUN_ON_EACH_ISA(lath_temporals, tests);
}
