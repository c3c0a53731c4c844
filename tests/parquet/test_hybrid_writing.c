#include "base/varint.h"
#include "parquet/write/hybrid.h"
#include "support/test.h"

enum { MAX_COUNT = 1500 };

static uint32_t naive_bits(const uint8_t *bytes, size_t first, unsigned width) {
    uint32_t value = 0;
    for (unsigned bit = 0; bit < width; bit++) value |= (uint32_t)lath_bit_get(bytes, first + bit) << bit;
    return value;
}

/* Decodes as strictly as the specification allows, and returns the number of runs. */
static size_t check_stream(const uint32_t *values, size_t count, unsigned width) {
    lath_buffer stream = {0};
    lath_error err;
    assert_int_equal(lath_hybrid_append(&stream, values, count, width, &err), LATH_OK);
    const uint8_t *at = stream.data, *end = at + stream.size;
    size_t done = 0, runs = 0;
    for (; done < count; runs++) {
        uint64_t header;
        CHECK(lath_varint_read(&at, end, &header) && header > 1, "run %zu has no values", runs);
        bool is_packed = header & 1;
        size_t length = header / 2 * (is_packed ? 8 : 1),
               size = is_packed ? length / 8 * width : (width + 7) / 8;
        CHECK(size <= (size_t)(end - at), "run %zu is cut short", runs);
        CHECK(done + length < count + (is_packed ? 8 : 1), "run %zu is too long", runs);
        for (size_t i = 0; i < length; i++, done++)
            CHECK(naive_bits(at, is_packed ? i * width : 0, width) == (done < count ? values[done] : 0),
                  "width %u, value %zu of %zu", width, done, count);
        at += size;
    }
    CHECK(at == end, "bytes trail the last run");
    lath_buffer_free(&stream);
    return runs;
}

TEST(encodes_any_mix_of_runs_and_noise) {
    uint32_t values[MAX_COUNT + LATH_PADDING] = {0};
    for (uint64_t round = 0, seed = 1; round < 1600; round++) {
        unsigned width = 1 + round % 32;
        size_t count = 1 + random_below(&seed, MAX_COUNT);
        for (size_t i = 0; i < count;) {
            uint32_t value = (uint32_t)(random_word(&seed) & lath_low_bits(width));
            size_t run = random_below(&seed, 20) ? 1 : 1 + random_below(&seed, 300);
            for (; run && i < count; run--) values[i++] = value;
        }
        check_stream(values, count, width);
    }
}

TEST(keeps_one_run_for_a_constant_and_for_short_repeats) {
    uint32_t values[MAX_COUNT + LATH_PADDING] = {0};
    assert_int_equal(check_stream(values, MAX_COUNT, 1), 1);
    for (size_t i = 0; i < MAX_COUNT; i++) values[i] = i / 9 % 4;
    assert_int_equal(check_stream(values, MAX_COUNT, 2), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodes_any_mix_of_runs_and_noise),
        cmocka_unit_test(keeps_one_run_for_a_constant_and_for_short_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
