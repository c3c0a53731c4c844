#include "support/test.h"
#include "text/parse_number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static lath_number number_of(const char *text) {
    lath_number number;
    CHECK(lath_number_read((lath_bytes){(const uint8_t *)text, strlen(text)}, '.', &number), "%s", text);
    return number;
}

static void check_against_strtod(const char *text) {
    lath_number number = number_of(text);
    double got, want = strtod(text, NULL);
    bool is_zero = strcspn(text, "123456789") >= strcspn(text, "e");
    CHECK(lath_number_to_float(&number, &got, sizeof got) == (isfinite(want) && (want != 0 || is_zero)), "%s",
          text);
    CHECK(lath_load64(&got) == lath_load64(&want), "%s gave %a, not %a", text, got, want);
}

TEST(rounds_random_digits_as_strtod_does) {
    uint64_t seed = 1;
    for (int i = 0; i < 300000; i++) {
        char text[80];
        int exponent = i % 2 ? (int)random_below(&seed, 700) - 350 : (int)random_below(&seed, 40) - 20;
        uint64_t whole = random_word(&seed) >> random_below(&seed, 64),
                 fraction = i % 3 ? 0 : random_word(&seed) >> random_below(&seed, 64);
        if (fraction)
            (void)snprintf(text, sizeof text, "-%" PRIu64 ".%" PRIu64 "e%d", whole, fraction, exponent);
        else (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", whole, exponent);
        check_against_strtod(text);
    }
}

TEST(rounds_ties_and_their_neighbours_as_strtod_does) {
    uint64_t seed = 2;
    for (int i = 0; i < 30000; i++) {
        /* An odd number of 54 bits lies halfway between two doubles, and so does any power of two times it.
         */
        uint64_t tie = random_word(&seed) >> 10 | UINT64_C(1) << 53 | 1, fives = 1;
        int places = i % 5;
        for (int k = 0; k < places; k++) fives *= 5;
        for (int step = -1; step <= 1; step++) {
            char text[80];
            (void)snprintf(text, sizeof text, "%" PRIu64 "e-%d",
                           (places ? tie * fives : tie << i % 11) + (uint64_t)step, places);
            check_against_strtod(text);
        }
    }
    static const char *const edges[] = {"0",
                                        "-0.0e9",
                                        "9007199254740991.5",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1e23",
                                        "0.99999999999999999"};
    for (size_t i = 0; i < LATH_COUNT_OF(edges); i++) check_against_strtod(edges[i]);
}

TEST(counts_a_digit_far_beyond_the_rest) {
    char text[1100] = "9007199254740993.";
    memset(text + strlen(text), '0', 1000);
    check_against_strtod(text);
    text[strlen(text)] = '1';
    check_against_strtod(text);
}

TEST(makes_fixed_numbers_only_without_loss) {
    static const struct {
        const char *text;
        int32_t scale;
        bool fits;
        int64_t value;
    } cases[] = {
        {"-12.5", 2, true, -1250},
        {"1,234.50", 1, true, 12345},
        {"1.25", 1, false, 0},
        {"125e-2", 2, true, 125},
        {"-0", 0, true, 0},
        {"9223372036854775807", 0, true, INT64_MAX},
        {"9223372036854775808", 0, false, 0},
        {"-922337203685477580.8", 1, true, INT64_MIN},
        {"1e19", 0, false, 0},
    };
    for (size_t i = 0; i < LATH_COUNT_OF(cases); i++) {
        lath_number number = number_of(cases[i].text);
        int64_t value;
        bool fits = lath_number_to_fixed(&number, cases[i].scale, 19, &value, sizeof value);
        CHECK(fits == cases[i].fits && (!fits || value == cases[i].value), "%s", cases[i].text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_random_digits_as_strtod_does),
        cmocka_unit_test(rounds_ties_and_their_neighbours_as_strtod_does),
        cmocka_unit_test(counts_a_digit_far_beyond_the_rest),
        cmocka_unit_test(makes_fixed_numbers_only_without_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
