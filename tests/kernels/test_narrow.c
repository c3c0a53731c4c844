#include "kernels/narrow.h"
#include "support/test.h"

#include <math.h>

enum { MAX_COUNT = 200 };

static uint8_t *random_bytes(uint64_t seed, size_t size) {
    uint8_t *bytes = guarded_alloc(size);
    random_fill(&seed, bytes, size);
    return bytes;
}

static uint64_t naive_load(const uint8_t *values, size_t width, size_t index, bool is_signed) {
    const uint8_t *value = values + index * width;
    uint64_t word = is_signed && value[width - 1] >= 0x80 ? UINT64_MAX : 0;
    for (size_t byte = width; byte--;) word = word << 8 | value[byte];
    return word;
}

/* Both are sign-extended. A float is a sign and a magnitude. */
static bool naive_less(uint64_t a, uint64_t b, lath_number_order order) {
    bool both_negative = (int64_t)a < 0 && (int64_t)b < 0;
    if (order == LATH_AS_UNSIGNED) return a < b;
    return order == LATH_AS_FLOAT && both_negative ? b < a : (int64_t)a < (int64_t)b;
}

static void check_extent(size_t width, lath_number_order order, size_t count) {
    uint8_t *values = random_bytes(count, count * width);
    uint64_t min = naive_load(values, width, 0, true), max = min;
    for (size_t i = 1; i < count; i++) {
        uint64_t value = naive_load(values, width, i, true);
        if (naive_less(value, min, order)) min = value;
        if (naive_less(max, value, order)) max = value;
    }
    lath_extent got = lath_narrow()->extent(values, width, order, count);
    CHECK(lath_order_key(got.min, width, order) == (int64_t)min &&
              lath_order_key(got.max, width, order) == (int64_t)max,
          "width %zu, order %d, count %zu", width, order, count);
    guarded_free(values);
}

TEST(finds_the_extent_in_every_order) {
    for (size_t width = 1; width <= 8; width *= 2)
        for (lath_number_order order = LATH_AS_SIGNED; order <= LATH_AS_FLOAT; order++)
            for (size_t count = 1; count <= MAX_COUNT; count++) check_extent(width, order, count);
}

static void check_resize(size_t from_width, size_t to_width, bool is_signed, size_t count) {
    uint8_t *from = random_bytes(count, count * from_width), *to = guarded_alloc(count * to_width);
    lath_narrow()->resize(from, from_width, is_signed, count, to, to_width);
    for (size_t i = 0; i < count; i++)
        CHECK(naive_load(to, to_width, i, false) ==
                  (naive_load(from, from_width, i, is_signed) & lath_low_bits(8 * to_width)),
              "%zu to %zu bytes, value %zu of %zu", from_width, to_width, i, count);
    guarded_free(from);
    guarded_free(to);
}

TEST(resizes_between_all_widths) {
    for (size_t from = 1; from <= 8; from *= 2)
        for (size_t to = 1; to <= 8; to *= 2)
            for (size_t count = 0; count <= MAX_COUNT; count += 7) check_resize(from, to, count % 2, count);
}

static void check_scale(size_t count, double power) {
    static const double misfits[] = {-0.0, NAN, INFINITY, 1.0 / 3, 5e-324, 2147483648.0, -1e300, 0x1.8p52};
    int32_t *integers = (int32_t *)random_bytes(count, 4 * count), *scaled = guarded_alloc(4 * count);
    double *values = guarded_alloc(8 * count);
    lath_narrow()->unscale(integers, count, power, values);
    for (size_t i = 0; i < count; i++) CHECK(values[i] == integers[i] / power, "value %zu of %zu", i, count);
    CHECK(lath_narrow()->scale(values, count, power, scaled), "%zu values by %g", count, power);
    assert_memory_equal(scaled, integers, 4 * count);
    for (size_t i = 0; i < LATH_COUNT_OF(misfits); i++) {
        values[count * 2 / 3] = misfits[i];
        CHECK(!lath_narrow()->scale(values, count, power, scaled), "%g by %g", misfits[i], power);
    }
    guarded_free(integers);
    guarded_free(scaled);
    guarded_free(values);
}

TEST(scales_only_doubles_that_come_back_exactly) {
    for (int places = 0; places <= 9; places++)
        for (size_t count = 1; count <= MAX_COUNT; count += 3) check_scale(count, pow(10, places));
}

TEST(counts_equal_bytes) {
    for (size_t count = 0; count < 300000; count += 1 + count / 2) {
        uint8_t *bytes = random_bytes(count, count);
        size_t want = 0;
        for (size_t i = 0; i < count; i++) {
            if (bytes[i] > 20) bytes[i] = 200;
            want += bytes[i] == 200;
        }
        CHECK(lath_narrow()->count_equal(bytes, count, 200) == want, "count %zu", count);
        guarded_free(bytes);
    }
}

TEST(splits_bytes_into_streams) {
    for (size_t width = 1; width <= 17; width++) {
        for (size_t count = 0; count <= MAX_COUNT; count += 11) {
            uint8_t *values = random_bytes(count, count * width), *out = guarded_alloc(count * width);
            lath_narrow()->split_bytes(values, width, count, out);
            for (size_t i = 0; i < count * width; i++)
                CHECK(out[i % width * count + i / width] == values[i], "width %zu, count %zu", width, count);
            guarded_free(values);
            guarded_free(out);
        }
    }
}

TEST(lists_valid_rows_and_their_levels) {
    for (size_t count = 0; count <= 300; count += 7) {
        size_t whole = (count + 63) / 64 * 64, found = 0;
        uint8_t *validity = random_bytes(count, whole / 8), *levels = guarded_alloc(whole);
        if (count % 3 == 0) memset(validity, 0xFF, whole / 8);
        uint32_t *rows = guarded_alloc(whole * sizeof *rows);
        size_t listed = lath_narrow()->list_valid(validity, count, 2, 5, rows, levels);
        for (size_t row = 0; row < count; row++) {
            bool valid = lath_bit_get(validity, row);
            CHECK(levels[row] == (valid ? 5 : 2) && (!valid || rows[found++] == row), "count %zu", count);
        }
        assert_int_equal(listed, found);
        guarded_free(validity);
        guarded_free(levels);
        guarded_free(rows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_extent_in_every_order),
        cmocka_unit_test(resizes_between_all_widths),
        cmocka_unit_test(scales_only_doubles_that_come_back_exactly),
        cmocka_unit_test(counts_equal_bytes),
        cmocka_unit_test(lists_valid_rows_and_their_levels),
        cmocka_unit_test(splits_bytes_into_streams),
    };
    return RUN_ON_EACH_ISA(lath_narrow, tests);
}
