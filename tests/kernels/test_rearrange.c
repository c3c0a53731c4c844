#include "kernels/rearrange.h"
#include "support/test.h"

enum { MAX_ROWS = 200 };

static uint64_t seed = 12;
static const size_t sizes[] = {1, 2, 4, 5, 8, 16, 32};

static void *random_padded(size_t size) {
    void *bytes = guarded_alloc(size + LATH_PADDING);
    random_fill(&seed, bytes, size + LATH_PADDING);
    return bytes;
}

/* From all null to all valid, with arbitrary bits after the rows. */
static uint8_t *random_validity(size_t rows, size_t *valid) {
    uint8_t *validity = random_padded(lath_bitmap_bytes(rows));
    uint64_t share = random_below(&seed, 9);
    *valid = 0;
    for (size_t i = 0; i < rows; i++) {
        bool bit = random_below(&seed, 8) < share;
        validity[i / 8] = (uint8_t)((validity[i / 8] & ~(1U << i % 8)) | (unsigned)bit << i % 8);
        *valid += bit;
    }
    return validity;
}

static void for_each_shape(void (*check)(size_t size, size_t rows)) {
    for (size_t i = 0; i < LATH_COUNT_OF(sizes); i++)
        for (size_t rows = 0; rows <= MAX_ROWS; rows++) check(sizes[i], rows);
}

static void check_gather(size_t size, size_t rows) {
    size_t entry_count = 1 + random_below(&seed, 40);
    uint8_t *entries = random_padded(entry_count * size), *out = random_padded(rows * size);
    uint32_t *indices = random_padded(rows * sizeof *indices);
    for (size_t i = 0; i < rows; i++) indices[i] %= entry_count;
    lath_rearrange()->gather(entries, entry_count, size, indices, rows, out);
    for (size_t i = 0; i < rows; i++) assert_memory_equal(out + i * size, entries + indices[i] * size, size);
    guarded_free(indices);
    guarded_free(out);
    guarded_free(entries);
}

static void check_spread(size_t size, size_t rows) {
    static const uint8_t zeros[32];
    size_t valid;
    uint8_t *validity = random_validity(rows, &valid), *values = random_padded(rows * size);
    uint8_t dense[MAX_ROWS * sizeof zeros];
    memcpy(dense, values, rows * size);
    uint8_t *apart = random_padded(valid * size);
    memcpy(apart, values, valid * size);
    bool in_place = random_below(&seed, 2);
    if (!in_place) memset(values, 0xA5, rows * size);
    lath_rearrange()->spread(in_place ? values : apart, size, valid, validity, rows, values);
    guarded_free(apart);
    for (size_t i = 0, next = 0; i < rows; i++)
        CHECK(!memcmp(values + i * size, lath_bit_get(validity, i) ? dense + next++ * size : zeros, size),
              "row %zu of %zu, size %zu", i, rows, size);
    guarded_free(values);
    guarded_free(validity);
}

static void check_interleave(size_t size, size_t rows) {
    size_t stride = rows + random_below(&seed, 5);
    uint8_t *streams = random_padded(stride * size), *out = random_padded(rows * size);
    lath_rearrange()->interleave(streams, stride, size, rows, out);
    for (size_t i = 0; i < rows * size; i++) assert_int_equal(out[i], streams[i % size * stride + i / size]);
    guarded_free(out);
    guarded_free(streams);
}

TEST(gathers_from_small_and_large_tables) { for_each_shape(check_gather); }
TEST(spreads_values_and_zeroes_null_rows) { for_each_shape(check_spread); }
TEST(interleaves_byte_streams) { for_each_shape(check_interleave); }

TEST(spreads_offsets_and_empties_null_rows) {
    for (size_t rows = 0, valid; rows <= MAX_ROWS; rows++) {
        uint8_t *validity = random_validity(rows, &valid);
        uint32_t *offsets = random_padded((rows + 1) * sizeof *offsets), dense[MAX_ROWS + 1];
        memcpy(dense, offsets, (rows + 1) * sizeof *offsets);
        lath_rearrange()->spread_offsets(offsets, valid, validity, rows);
        assert_int_equal(offsets[0], dense[0]);
        for (size_t i = 0, seen = 0; i < rows; i++) {
            seen += lath_bit_get(validity, i);
            assert_int_equal(offsets[i + 1], dense[seen]);
        }
        guarded_free(offsets);
        guarded_free(validity);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gathers_from_small_and_large_tables),
        cmocka_unit_test(spreads_values_and_zeroes_null_rows),
        cmocka_unit_test(spreads_offsets_and_empties_null_rows),
        cmocka_unit_test(interleaves_byte_streams),
    };
    return RUN_ON_EACH_ISA(lath_rearrange, tests);
}
