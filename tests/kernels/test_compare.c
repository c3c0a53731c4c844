#include "kernels/compare.h"
#include "support/test.h"
#include <math.h>

enum { MAX_ROWS = 200, WORDS = (MAX_ROWS + 63) / 64 };

static uint64_t seed = 31;

static void *random_padded(size_t size) {
    void *bytes = guarded_alloc(size + LATH_PADDING);
    random_fill(&seed, bytes, size + LATH_PADDING);
    return bytes;
}

/* Few enough values that many are equal, from both ends of the range. */
static int64_t *random_ranks(size_t count) {
    static const int64_t values[] = {INT64_MIN, INT64_MIN + 1, -1, 0, 1, INT64_MAX - 1, INT64_MAX};
    int64_t *ranks = random_padded(count * sizeof *ranks);
    for (size_t i = 0; i < count; i++) ranks[i] = values[random_below(&seed, LATH_COUNT_OF(values))];
    return ranks;
}

static bool bit_at(const uint64_t *words, size_t row) { return words[row / 64] >> row % 64 & 1; }

TEST(integers_keep_their_order) {
    for (size_t size = 1; size <= 16; size *= 2)
        for (int is_signed = size == 16; is_signed < 2; is_signed++) {
            uint8_t *values =
                size == 16 ? (uint8_t *)random_ranks(2 * (size_t)MAX_ROWS) : random_padded(MAX_ROWS * size);
            int64_t ranks[MAX_ROWS];
            lath_compare()->rank(values, is_signed ? LATH_RANK_SIGNED : LATH_RANK_UNSIGNED, size, MAX_ROWS,
                                 ranks);
            for (size_t i = 0; i < MAX_ROWS; i++) {
                lath_i128 value = is_signed && values[i * size + size - 1] >= 0x80 ? -1 : 0;
                memcpy(&value, values + i * size, size);
                if (size == 8 && !is_signed) value += INT64_MIN;
                CHECK(ranks[i] == LATH_MAX(LATH_MIN(value, INT64_MAX), INT64_MIN), "size %zu, row %zu", size,
                      i);
            }
            guarded_free(values);
        }
}

static double naive_half(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double magnitude = exponent ? (1024.0 + fraction) * (1U << exponent) / 0x1p25 : fraction / 0x1p24;
    if (exponent == 31) magnitude = fraction ? NAN : INFINITY;
    return half >> 15 ? -magnitude : magnitude;
}

TEST(floats_of_each_size_have_one_order) {
    enum { COUNT = 1 << 16 };
    static uint16_t halves[COUNT];
    static float singles[COUNT];
    static double doubles[COUNT];
    static int64_t ranks[3][COUNT];
    for (size_t i = 0; i < COUNT; i++) doubles[i] = singles[i] = (float)naive_half(halves[i] = (uint16_t)i);
    lath_compare()->rank(halves, LATH_RANK_FLOAT, 2, COUNT, ranks[0]);
    lath_compare()->rank(singles, LATH_RANK_FLOAT, 4, COUNT, ranks[1]);
    lath_compare()->rank(doubles, LATH_RANK_FLOAT, 8, COUNT, ranks[2]);
    assert_memory_equal(ranks[0], ranks[2], sizeof ranks[0]);
    assert_memory_equal(ranks[1], ranks[2], sizeof ranks[0]);
    for (size_t i = 0; i < COUNT; i++) {
        size_t other = i % 2 ? random_below(&seed, COUNT) : i ^ 0x8000;
        bool less = isnan(doubles[other]) ? !isnan(doubles[i]) : doubles[i] < doubles[other];
        CHECK((ranks[2][i] < ranks[2][other]) == less, "halves %zx and %zx", i, other);
    }
}

TEST(quotients_are_ranked_in_place) {
    int64_t values[MAX_ROWS];
    for (int i = 0; i < MAX_ROWS; i++) values[i] = i - 100;
    lath_compare()->rank_quotients(values, 10, MAX_ROWS, values);
    for (int i = 0; i < MAX_ROWS; i++) CHECK(lath_float_of_rank(values[i]) == (i - 100) / 10.0, "row %d", i);
}

TEST(cuts_and_pairs) {
    for (size_t rows = 0; rows <= MAX_ROWS; rows++) {
        size_t cut_count = rows % 6;
        int64_t *a = random_ranks(rows), *b = random_ranks(rows), *cuts = random_ranks(cut_count);
        uint64_t odd[WORDS], equal[WORDS], less[WORDS];
        lath_compare()->cut(a, rows, cuts, cut_count, odd);
        lath_compare()->pair(a, b, rows, true, equal);
        lath_compare()->pair(a, b, rows, false, less);
        for (size_t i = 0; i < rows; i++) {
            size_t above = 0;
            for (size_t c = 0; c < cut_count; c++) above += cuts[c] > a[i];
            CHECK(bit_at(odd, i) == above % 2 && bit_at(equal, i) == (a[i] == b[i]) &&
                      bit_at(less, i) == (a[i] < b[i]),
                  "row %zu of %zu", i, rows);
        }
        guarded_free(a);
        guarded_free(b);
        guarded_free(cuts);
    }
}

TEST(look_up) {
    for (size_t rows = 0; rows <= MAX_ROWS; rows++) {
        size_t table_bits = 1 + random_below(&seed, 130);
        uint64_t *table = random_padded((table_bits + 63) / 64 * 8), out[WORDS];
        uint32_t *indices = random_padded(rows * sizeof *indices);
        for (size_t i = 0; i < rows; i++) indices[i] %= table_bits;
        lath_compare()->look_up(table, table_bits, indices, rows, out);
        for (size_t i = 0; i < rows; i++)
            CHECK(bit_at(out, i) == bit_at(table, indices[i]), "row %zu of %zu", i, rows);
        guarded_free(table);
        guarded_free(indices);
    }
}

TEST(find) {
    for (size_t size = 0; size <= MAX_ROWS; size++)
        for (size_t part_size = 1; part_size <= 9; part_size++) {
            uint8_t *text = random_padded(size), part[9];
            for (size_t i = 0; i < size + LATH_PADDING; i++) text[i] %= 2;
            for (size_t i = 0; i < part_size; i++) part[i] = (uint8_t)random_below(&seed, 2);
            const uint8_t *expected = NULL;
            for (size_t at = 0; !expected && at + part_size <= size; at++)
                if (!memcmp(text + at, part, part_size)) expected = text + at;
            CHECK(lath_compare()->find(text, size, part, part_size) == expected, "%zu in %zu", part_size,
                  size);
            guarded_free(text);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_keep_their_order),
        cmocka_unit_test(floats_of_each_size_have_one_order),
        cmocka_unit_test(quotients_are_ranked_in_place),
        cmocka_unit_test(cuts_and_pairs),
        cmocka_unit_test(look_up),
        cmocka_unit_test(find),
    };
    return RUN_ON_EACH_ISA(lath_compare, tests);
}
