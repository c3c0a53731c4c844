/* Values that files from other writers cannot easily hold, and floats in bulk against the C library. */
#include "kernels/print.h"
#include "support/test.h"
#include "text/format.h"

#include <math.h>
#include <stdio.h>

enum { MAX_TEXT = 128 };

static lath_formatter formatter;

/* The text lasts until the next call. */
static const char *text_of(lath_type type, const void *value) {
    static char text[MAX_TEXT];
    uint64_t padded[4 + LATH_PADDING / 8] = {0};
    memcpy(padded, value, lath_type_width(&type));
    lath_field field = {.type = type};
    lath_column column = {.length = 1, .values = padded};
    lath_span spans[1 + LATH_PADDING / sizeof(lath_span)];
    const uint8_t *borrowed;
    lath_error err;
    lath_formatter_clear(&formatter);
    assert_int_equal(
        lath_format_bare(&formatter, (lath_slice){&field, &column, 0, 1}, spans, &borrowed, &err), LATH_OK);
    (void)snprintf(text, sizeof text, "%.*s", (int)(spans->end - spans->start),
                   formatter.text.data + spans->start);
    return text;
}

static const char *double_text(double value) { return text_of((lath_type){.id = LATH_TYPE_FLOAT64}, &value); }

static int significant_digits(const char *text) {
    int count = 0, seen = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text < '0' || (*text == '0' && !seen)) continue;
        seen++;
        if (*text != '0') count = seen;
    }
    return count;
}

static double read_float(const char *text, bool single) {
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

/* The text reads back; the nearest number with a digit less does not; and it is the nearest of its length,
 * unless that one does not read back. */
static void check_shortest(double value, bool single) {
    if (!isfinite(value) || value == 0) return;
    float narrow = single ? (float)value : 0;
    const char *text = single ? text_of((lath_type){.id = LATH_TYPE_FLOAT32}, &narrow) : double_text(value);
    CHECK(read_float(text, single) == value, "%a gave %s", value, text);
    int digits = significant_digits(text);
    char other[MAX_TEXT];
    (void)snprintf(other, sizeof other, "%.*e", digits - 2, value);
    CHECK(digits == 1 || read_float(other, single) != value, "%s is shorter than %s", other, text);
    (void)snprintf(other, sizeof other, "%.*e", digits - 1, value);
    CHECK(read_float(other, single) != value || strtold(other, NULL) == strtold(text, NULL),
          "%s is nearer than %s", other, text);
}

TEST(floats_around_powers_of_two_and_ten) {
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        char text[MAX_TEXT];
        (void)snprintf(text, sizeof text, "1e%d", exponent % 324);
        const double powers[] = {ldexp(1, exponent), strtod(text, NULL)};
        for (size_t i = 0; i < LATH_COUNT_OF(powers); i++) {
            check_shortest(powers[i], false);
            check_shortest(nextafter(powers[i], 0), false);
            check_shortest(nextafter(powers[i], INFINITY), false);
            if (powers[i] > 0x1p127) continue;
            check_shortest((float)powers[i], true);
            check_shortest(nextafterf((float)powers[i], 0), true);
            check_shortest(nextafterf((float)powers[i], INFINITY), true);
        }
    }
}

TEST(small_subnormals) {
    for (int i = 1; i < 2000; i++) {
        check_shortest(i * 0x1p-1074, false);
        check_shortest(i * 0x1p-149, true);
    }
}

TEST(random_floats) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = random_word(&seed);
        double wide;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        check_shortest(wide, false);
        check_shortest(narrow, true);
        /* Few bits make exact decimals, and ties between two shortest ones. */
        check_shortest(ldexp((double)(bits >> (11 + i % 50)), 10 - i % 71), false);
    }
}

TEST(float_forms) {
    assert_string_equal(double_text(3), "3.0");
    assert_string_equal(double_text(-0.0), "-0.0");
    assert_string_equal(double_text(0.0001), "0.0001");
    assert_string_equal(double_text(0.000015), "1.5e-05");
    assert_string_equal(double_text(9999999999999998.0), "9999999999999998.0");
    assert_string_equal(double_text(1e16), "1.0e+16");
    assert_string_equal(double_text(5e-324), "5.0e-324");
    assert_string_equal(double_text(-0x1p-1022), "-2.2250738585072014e-308");
    assert_string_equal(double_text(-NAN), "NaN");
    assert_string_equal(double_text(INFINITY), "inf");
    assert_string_equal(double_text(-INFINITY), "-inf");
}

static const char *ticks_text(lath_type_id id, lath_time_unit unit, int64_t ticks) {
    return text_of((lath_type){.id = id, .unit = unit, .time_zone = "UTC"}, &ticks);
}

TEST(the_ends_of_time) {
    assert_string_equal(ticks_text(LATH_TYPE_DATE, 0, INT32_MAX), "+5881580-07-11");
    assert_string_equal(ticks_text(LATH_TYPE_DATE, 0, INT32_MIN), "-5877641-06-23");
    assert_string_equal(ticks_text(LATH_TYPE_DATE, 0, -719529), "-0001-12-31");
    assert_string_equal(ticks_text(LATH_TYPE_DATE, 0, 2932897), "+10000-01-01");
    assert_string_equal(ticks_text(LATH_TYPE_TIMESTAMP, LATH_SECONDS, INT64_MAX),
                        "+292277026596-12-04 15:30:07Z");
    assert_string_equal(ticks_text(LATH_TYPE_TIMESTAMP, LATH_SECONDS, INT64_MIN),
                        "-292277022657-01-27 08:29:52Z");
    assert_string_equal(ticks_text(LATH_TYPE_TIMESTAMP, LATH_MILLISECONDS, INT64_MAX),
                        "+292278994-08-17 07:12:55.807Z");
    assert_string_equal(ticks_text(LATH_TYPE_TIMESTAMP, LATH_MICROSECONDS, INT64_MAX),
                        "+294247-01-10 04:00:54.775807Z");
    assert_string_equal(ticks_text(LATH_TYPE_TIMESTAMP, LATH_NANOSECONDS, INT64_MIN),
                        "1677-09-21 00:12:43.145224192Z");
}

TEST(clocks_never_wrap) {
    assert_string_equal(ticks_text(LATH_TYPE_TIME32, LATH_SECONDS, 86399), "23:59:59");
    assert_string_equal(ticks_text(LATH_TYPE_TIME32, LATH_SECONDS, 86400), "24:00:00");
    assert_string_equal(ticks_text(LATH_TYPE_TIME32, LATH_MILLISECONDS, -10), "-00:00:00.01");
    assert_string_equal(ticks_text(LATH_TYPE_DURATION, LATH_SECONDS, INT64_MIN), "-2562047788015215:30:08");
    assert_string_equal(ticks_text(LATH_TYPE_DURATION, LATH_NANOSECONDS, INT64_MAX),
                        "2562047:47:16.854775807");
}

static const char *decimal_text(int32_t scale, uint64_t low, uint64_t middle, uint64_t high) {
    const uint64_t limbs[] = {low, middle, middle, high};
    return text_of((lath_type){.id = LATH_TYPE_DECIMAL256, .precision = 76, .scale = scale}, limbs);
}

TEST(decimals_of_any_scale) {
    assert_string_equal(decimal_text(2, 1250, 0, 0), "12.50");
    assert_string_equal(decimal_text(21, UINT64_MAX, UINT64_MAX, UINT64_MAX), "-0.000000000000000000001");
    assert_string_equal(decimal_text(22, 0, 0, 0), "0.0000000000000000000000");
    assert_string_equal(decimal_text(0, UINT64_MAX, 0, 0), "18446744073709551615");
    assert_string_equal(decimal_text(76, 0, 0, UINT64_C(1) << 63),
                        "-5.7896044618658097711785492504343953926634992332820282019728792003956564819968");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_around_powers_of_two_and_ten),
        cmocka_unit_test(small_subnormals),
        cmocka_unit_test(random_floats),
        cmocka_unit_test(float_forms),
        cmocka_unit_test(the_ends_of_time),
        cmocka_unit_test(clocks_never_wrap),
        cmocka_unit_test(decimals_of_any_scale),
    };
    int failed = RUN_ON_EACH_ISA(lath_print, tests);
    lath_formatter_free(&formatter);
    return failed;
}
