#include "kernels/delta.h"
#include "kernels/delta_columns.h"

static uint64_t seed = 5;
static delta_column column, decoded;
static delta_stream expected;

/* A `batch` of 0 means batches of random sizes, empty ones included. */
static void check_encoding_in_batches(size_t batch) {
    size_t value_size = column.bits / 8;
    uint8_t *out = guarded_alloc(lath_delta_bound(column.count, value_size));
    lath_delta_encoder encoder;
    lath_delta()->start_encoding(&encoder, value_size, column.count, out);
    for (size_t done = 0; done < column.count;) {
        size_t wanted = batch ? batch : random_below(&seed, 300),
               count = LATH_MIN(wanted, column.count - done);
        uint8_t *values = guarded_values(&column, value_size, done, count);
        lath_delta()->encode(&encoder, values, count);
        guarded_free(values);
        done += count;
    }

    decoded.bits = column.bits;
    CHECK(naive_decode(&decoded, out) == encoder.next && decoded.count == column.count &&
              memcmp(decoded.values, column.values, column.count * sizeof *column.values) == 0,
          "%zu int%u in batches of %zu", column.count, column.bits, batch);
    /* Equal bytes also mean the narrowest widths, zero padding, and zero for unneeded widths. */
    CHECK(encoder.next == out + expected.size && memcmp(out, expected.bytes, expected.size) == 0,
          "%zu int%u in batches of %zu", column.count, column.bits, batch);
    guarded_free(out);
}

static void check_encoding(void) {
    static const size_t batches[] = {MAX_VALUES, 0, 1, 127, 128, 129};
    naive_encode(&expected, &column, usual_shape, 0);
    for (size_t i = 0; i < LATH_COUNT_OF(batches); i++) check_encoding_in_batches(batches[i]);
}

TEST(encodes_every_width_and_count_and_wraps_around) { for_each_column(&column, &seed, check_encoding); }

TEST(encodes_mixed_widths) {
    for (int round = 0; round < 40; round++) {
        column.bits = round % 2 ? 32 : 64;
        column.count = random_below(&seed, 2000);
        uint8_t widths[23];
        for (size_t i = 0; i < sizeof widths; i++) widths[i] = (uint8_t)random_below(&seed, column.bits + 1);
        fill_with_widths(&column, usual_shape, widths, sizeof widths, &seed);
        check_encoding();
    }
}

TEST(finds_one_outlier_at_every_place) {
    column.count = 131;
    for (column.bits = 32; column.bits <= 64; column.bits += 32) {
        for (size_t place = 0; place < column.count; place++) {
            for (size_t i = 0; i < column.count; i++)
                column.values[i] = i < place ? 0 : place % 2 ? 900 : -900;
            check_encoding();
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodes_every_width_and_count_and_wraps_around),
        cmocka_unit_test(encodes_mixed_widths),
        cmocka_unit_test(finds_one_outlier_at_every_place),
    };
    return RUN_ON_EACH_ISA(lath_delta, tests);
}
