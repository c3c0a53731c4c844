#include "kernels/figures.h"
#include "support/test.h"

enum { MOST = 300 };

static uint64_t next_word(void) {
    static uint64_t state;
    return lath_scramble(state++);
}

TEST(moments_equal_a_plain_loop) {
    for (size_t count = 1; count <= MOST; count++) {
        int64_t values[MOST], least = INT64_MAX, greatest = INT64_MIN;
        lath_i128 sum = 0;
        lath_u128 squares = 0;
        for (size_t i = 0; i < count; i++) {
            values[i] = (int64_t)next_word() >> (count % 2 * 32);
            least = LATH_MIN(least, values[i]);
            greatest = LATH_MAX(greatest, values[i]);
            sum += values[i];
            squares += (lath_u128)((lath_i128)values[i] * values[i]);
        }
        lath_word_figures got = lath_figures()->moments(values, count);
        CHECK(got.sum == sum && got.least == least && got.greatest == greatest, "count %zu", count);
        CHECK(count % 2 == 0 || got.squares == squares, "squares of %zu", count);
    }
}

TEST(words_order_as_doubles) {
    const double values[] = {-INFINITY, -2.5, -5e-324, -0.0, 0.0, 0.25, 1e300, INFINITY, NAN, -NAN};
    int64_t words[LATH_COUNT_OF(values)], hundredths[] = {-250, 0, 25}, scaled[3];
    lath_figures()->order_doubles(values, LATH_COUNT_OF(values), words);
    for (size_t i = 1; i < LATH_COUNT_OF(values); i++)
        CHECK(i == 4 || i == 9 ? words[i - 1] == words[i] : words[i - 1] < words[i], "value %zu", i);
    lath_figures()->order_scaled(hundredths, 3, 100, scaled);
    CHECK(scaled[0] == words[1] && scaled[1] == words[4] && scaled[2] == words[5], "hundredths");
}

TEST(doubles_add_up_by_exponent) {
    const double values[] = {0.5, 0x1.0000000000001p0, INFINITY, -0x1.0000000000003p0, 0x1.0000000000001p-40};
    lath_exponent_sums got;
    uint32_t others[LATH_COUNT_OF(values)];
    size_t left = lath_figures()->add_by_exponent(values, LATH_COUNT_OF(values), true, &got, others);
    CHECK(left == 3 && others[0] == 0 && others[1] == 2 && others[2] == 4, "%zu are left", left);
    lath_u128 a = (UINT64_C(1) << 52) + 1, b = a + 2;
    size_t place = 1023 - got.first_exponent;
    lath_i128 sum = got.low_sum + (lath_i128)got.high_sum * (INT64_C(1) << LATH_EXPONENTS);
    CHECK(sum == -(INT64_C(2) << place) && got.squares[place] == a * a + b * b, "sums");
}

TEST(numbers_are_mapped_and_counted) {
    for (size_t limit = 1; limit <= 40; limit++) {
        uint32_t table[64], entries[MOST], numbers[MOST];
        uint64_t want[40] = {0}, got[40] = {0};
        size_t count = limit * 7;
        for (size_t i = 0; i < 64; i++) table[i] = (uint32_t)(next_word() % limit);
        for (size_t i = 0; i < count; i++) want[table[entries[i] = next_word() % 64]]++;
        CHECK(lath_figures()->renumber(table, entries, count, numbers) == !want[0], "limit %zu", limit);
        lath_figures()->count_numbers(numbers, count, limit, got);
        CHECK(!memcmp(want, got, sizeof got), "limit %zu", limit);
    }
}

TEST(set_bits_are_listed) {
    for (size_t count = 0; count <= 256; count++) {
        uint64_t bitmap[] = {next_word(), UINT64_MAX, 0, next_word()};
        uint32_t places[256 + 64];
        size_t listed = lath_figures()->list_bits((const uint8_t *)bitmap, count, places), seen = 0;
        for (size_t bit = 0; bit < count; bit++)
            if (lath_bit_get((const uint8_t *)bitmap, bit)) CHECK(places[seen++] == bit, "bit %zu", bit);
        CHECK(listed == seen, "count %zu", count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moments_equal_a_plain_loop), cmocka_unit_test(words_order_as_doubles),
        cmocka_unit_test(doubles_add_up_by_exponent), cmocka_unit_test(numbers_are_mapped_and_counted),
        cmocka_unit_test(set_bits_are_listed),
    };
    return RUN_ON_EACH_ISA(lath_figures, tests);
}
