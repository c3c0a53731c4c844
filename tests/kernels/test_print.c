#include "kernels/radix.h"
#include "support/test.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { OFFSET = 3, MAX_TEXT = 64 };

static size_t whole_vectors(size_t count) { return (count + 7) / 8 * 8; }

static lath_slots slots_for(size_t count) {
    return (lath_slots){guarded_alloc(OFFSET + whole_vectors(count) * LATH_MAX_SLOT), OFFSET,
                        guarded_alloc(whole_vectors(count) * sizeof(lath_span))};
}

static void slots_free(lath_slots slots) {
    for (size_t i = 0; i < OFFSET; i++) assert_int_equal(slots.text[i], GUARD_FILL);
    guarded_free(slots.text);
    guarded_free(slots.spans);
}

static void check_slot(lath_slots slots, size_t slot_bytes, size_t i, const char *want) {
    lath_span span = slots.spans[i];
    CHECK(span.start >= OFFSET + i * slot_bytes && span.start <= span.end &&
              span.end <= OFFSET + (i + 1) * slot_bytes,
          "%s lies outside its slot", want);
    int size = (int)(span.end - span.start);
    CHECK((size_t)size == strlen(want) && !memcmp(slots.text + span.start, want, (size_t)size),
          "want %s, got %.*s", want, size, slots.text + span.start);
}

static void naive_number(char *out, uint64_t magnitude, int places, bool negative, lath_number_style style) {
    char digits[32];
    int size = snprintf(digits, sizeof digits, "%0*" PRIu64, places + 1, magnitude), whole = size - places;
    while (style == LATH_PRINT_TRIMMED && size > whole + 1 && digits[size - 1] == '0') size--;
    (void)snprintf(out, MAX_TEXT, "%s%.*s%s%.*s", negative ? "-" : "", whole, digits, places ? "." : "",
                   size - whole, digits + whole);
}

/* Of at most `digits` digits, often with runs of zeros or nines. */
static uint64_t random_magnitude(uint64_t *seed, size_t digits) {
    uint64_t value = 0, filler = random_below(seed, 2) * 9;
    for (size_t left = random_below(seed, digits + 1); left--;)
        value = value * 10 + (random_below(seed, 2) ? filler : random_below(seed, 10));
    return value;
}

TEST(numbers_of_every_length_and_style) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 1500; round++) {
        lath_number_style style = (lath_number_style)(round % 3);
        lath_numbers numbers = {.most_digits = 2 + random_below(&seed, LATH_MAX_PRINTED_DIGITS - 1)};
        size_t count = 1 + random_below(&seed, LATH_PRINT_BLOCK);
        for (size_t i = 0; i < count; i++) {
            numbers.magnitudes[i] = random_magnitude(&seed, numbers.most_digits);
            numbers.places[i] =
                style == LATH_PRINT_WHOLE ? 0 : 1 + random_below(&seed, numbers.most_digits - 1);
            numbers.negative[i] = random_below(&seed, 2);
        }
        lath_slots slots = slots_for(count);
        size_t slot_bytes = lath_print()->numbers(&numbers, count, style, slots);
        for (size_t i = 0; i < count; i++) {
            char want[MAX_TEXT];
            naive_number(want, numbers.magnitudes[i], (int)numbers.places[i], numbers.negative[i], style);
            check_slot(slots, slot_bytes, i, want);
        }
        slots_free(slots);
    }
}

static void check_integer(uint64_t value, bool is_signed) {
    lath_numbers numbers = {0};
    lath_radix()->integers(&value, 1, is_signed, 0, &numbers);
    char want[MAX_TEXT];
    if (is_signed) (void)snprintf(want, sizeof want, "%" PRId64, (int64_t)value);
    else (void)snprintf(want, sizeof want, "%" PRIu64, value);
    lath_slots slots = slots_for(1);
    check_slot(slots, lath_print()->numbers(&numbers, 1, LATH_PRINT_WHOLE, slots), 0, want);
    slots_free(slots);
}

TEST(integers_around_powers_get_room_for_their_digits) {
    for (uint64_t base = 2; base <= 10; base += 8) {
        for (lath_u128 power = 1; power <= UINT64_MAX; power *= base) {
            for (uint64_t below = 0; below < 2; below++) {
                check_integer((uint64_t)power - below, false);
                check_integer(below - (uint64_t)power, true);
            }
        }
    }
    check_integer(UINT64_MAX, false);
    check_integer(INT64_MAX, true);
}

static double random_double(uint64_t *seed) {
    static const double unusual[] = {0.0,     -0.0, 1e-4,     9.99e-5, 1e7,  0x1p52,
                                     0x1p-12, NAN,  INFINITY, 5e-324,  1e300};
    double value = unusual[random_below(seed, LATH_COUNT_OF(unusual))];
    char text[MAX_TEXT];
    (void)snprintf(text, sizeof text, "-%" PRIu64 "e-%d", random_magnitude(seed, 17),
                   (int)random_below(seed, 21));
    uint64_t kind = random_below(seed, 10);
    if (kind > 5) value = strtod(text, NULL);
    /* Few bits make exact decimals, and ties between two shortest ones. */
    else if (kind)
        value = ldexp((double)(random_word(seed) >> (11 + random_below(seed, 3 * kind))),
                      -(int)random_below(seed, 68));
    return random_below(seed, 10) ? value : nextafter(value, 1);
}

/* The first number of places that reads back. */
static void naive_shortest(char *out, double value) {
    int places = 0;
    do (void)snprintf(out, MAX_TEXT, "%.*f", ++places, value);
    while (strtod(out, NULL) != value);
}

TEST(doubles_get_their_shortest_digits) {
    uint64_t seed = 2;
    for (size_t round = 0; round < 2000; round++) {
        size_t count = 1 + random_below(&seed, round % 2 ? 3 : 40);
        double *values = guarded_alloc(whole_vectors(count) * sizeof *values);
        for (size_t i = 0; i < count; i++) values[i] = random_double(&seed);
        lath_numbers numbers;
        bool all_found = lath_radix()->doubles(values, count, &numbers), any_missed = false;
        for (size_t i = 0; i < count; i++) {
            double size = fabs(values[i]);
            int exponent;
            bool in_range = size == 0 || (size >= 1e-4 && size < 0x1p52);
            CHECK(in_range == (numbers.places[i] != 0) || (in_range && frexp(size, &exponent) == 0.5), "%a",
                  values[i]);
            any_missed |= !numbers.places[i];
            if (!numbers.places[i]) continue;
            char want[MAX_TEXT], got[MAX_TEXT];
            naive_shortest(want, values[i]);
            naive_number(got, numbers.magnitudes[i], (int)numbers.places[i], numbers.negative[i],
                         LATH_PRINT_TRIMMED);
            assert_string_equal(got, want);
        }
        assert_int_equal(all_found, !any_missed);
        guarded_free(values);
    }
}

typedef struct date {
    int year, month, day;
} date;

static date day_after(date d) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = d.year % 4 == 0 && (d.year % 100 != 0 || d.year % 400 == 0);
    if (d.day < lengths[d.month - 1] + (d.month == 2 && leap)) return (date){d.year, d.month, d.day + 1};
    return d.month < 12 ? (date){d.year, d.month + 1, 1} : (date){d.year + 1, 1, 1};
}

TEST(every_day_of_ten_thousand_years) {
    enum { DAYS = 3652425 };
    lath_slots slots = slots_for(LATH_PRINT_BLOCK);
    date today = {0, 1, 1};
    for (uint32_t first = 0; first < DAYS; first += LATH_PRINT_BLOCK) {
        size_t count = LATH_MIN(DAYS - first, LATH_PRINT_BLOCK);
        lath_moments moments;
        for (uint32_t i = 0; i < count; i++) moments.days[i] = first + i;
        size_t slot_bytes = lath_print()->dates(&moments, count, slots);
        for (size_t i = 0; i < count; i++, today = day_after(today)) {
            char want[] = "0000-00-00";
            for (int at = 9, rest = today.year * 10000 + today.month * 100 + today.day; rest;
                 at--, rest /= 10) {
                at -= want[at] == '-';
                want[at] = (char)('0' + rest % 10);
            }
            check_slot(slots, slot_bytes, i, want);
        }
    }
    assert_int_equal(today.year, 10000);
    slots_free(slots);
}

TEST(every_second_of_a_day_with_fractions) {
    enum { COUNT = 225 }; /* divides a day, and ends within a vector */
    uint64_t seed = 3;
    lath_slots slots = slots_for(COUNT);
    for (uint32_t first = 0; first < 86400; first += COUNT) {
        lath_moments moments;
        for (uint32_t i = 0; i < COUNT; i++) {
            moments.days[i] = 719528 + 59;
            moments.seconds[i] = first + i;
            moments.nanoseconds[i] = (uint32_t)random_magnitude(&seed, 9);
        }
        size_t slot_bytes = lath_print()->timestamps(&moments, COUNT, slots);
        for (size_t i = 0; i < COUNT; i++) {
            char want[MAX_TEXT];
            uint32_t second = moments.seconds[i];
            int size = snprintf(want, sizeof want, "1970-03-01 %02u:%02u:%02u.%09u", second / 3600,
                                second / 60 % 60, second % 60, moments.nanoseconds[i]);
            while (want[size - 1] == '0') size--;
            want[size - (want[size - 1] == '.')] = '\0';
            check_slot(slots, slot_bytes, i, want);
        }
    }
    slots_free(slots);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_of_every_length_and_style),
        cmocka_unit_test(integers_around_powers_get_room_for_their_digits),
        cmocka_unit_test(doubles_get_their_shortest_digits),
        cmocka_unit_test(every_day_of_ten_thousand_years),
        cmocka_unit_test(every_second_of_a_day_with_fractions),
    };
    return RUN_ON_EACH_ISA(lath_print, tests);
}
