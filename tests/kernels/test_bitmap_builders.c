/* The bitmap kernels as the builders use them: for boolean values, for validity, and for both at once. */
#include "column/builder.h"
#include "kernels/bitmap.h"
#include "kernels/naive_bits.h"
#include "support/test.h"

enum { MAX_FIRST = 16, MAX_SECOND = 200, MAX_ROWS = MAX_FIRST + MAX_SECOND };

/* How many of every 100 bools are true. */
enum { NONE = 0, HALF = 50, MOST = 97, ALL = 100 };

static const lath_field bool_field = {.name = "flag", .type.id = LATH_TYPE_BOOL, .nullable = true};
static const lath_field int_field = {.name = "number", .type.id = LATH_TYPE_INT8, .nullable = true};
static uint64_t seed = 2;
static lath_error err;

/* A builder of one-byte values, beside the plain arrays that it must agree with. */
typedef struct model {
    lath_builder builder;
    bool values[MAX_ROWS], valid[MAX_ROWS];
    size_t rows, nulls;
} model;

static void check_bits(const uint8_t *bitmap, const bool *expected, const bool *matters, size_t rows) {
    for (size_t i = 0; i < rows; i++)
        CHECK((matters && !matters[i]) || naive_get_bits(bitmap, i, 1) == expected[i], "bit %zu of %zu", i,
              rows);
    CHECK(naive_get_bits(bitmap, rows, -rows % 8) == 0, "padding after %zu bits", rows);
}

static void check_model(model *m) {
    lath_column column = lath_builder_view(&m->builder);
    assert_int_equal(column.length, m->rows);
    assert_int_equal(column.null_count, m->nulls);
    if (m->nulls) check_bits(column.validity, m->valid, NULL, m->rows);
    else CHECK(!column.validity && !m->builder.validity.size, "validity without a null in %zu rows", m->rows);

    if (m->builder.field == &bool_field) {
        check_bits(column.values, m->values, m->valid, m->rows);
        return;
    }
    for (size_t i = 0; i < m->rows; i++)
        CHECK(!m->valid[i] || ((const int8_t *)column.values)[i] == m->values[i], "row %zu of %zu", i,
              m->rows);
}

static void append_rows(model *m, size_t count, unsigned true_share, unsigned valid_share,
                        bool with_validity) {
    for (size_t i = m->rows; i < m->rows + count; i++) {
        m->values[i] = random_below(&seed, ALL) < true_share;
        m->valid[i] = random_below(&seed, ALL) < valid_share;
        m->nulls += !m->valid[i];
    }
    bool *values = guarded_copy(m->values + m->rows, count), *valid = guarded_copy(m->valid + m->rows, count);
    lath_status status =
        lath_builder_append_values(&m->builder, values, with_validity ? valid : NULL, count, &err);
    assert_int_equal(status, LATH_OK);
    m->rows += count;
    guarded_free(values);
    guarded_free(valid);
    check_model(m);
}

/* Two appends of every pair of lengths. One builder serves all, so stale bits would show. A part whose
 * rows are all valid says so by NULL and by an array in turn. */
static void check_two_appends(const lath_field *field, unsigned true_share, unsigned first_valid_share,
                              unsigned second_valid_share) {
    model m;
    assert_int_equal(lath_builder_init(&m.builder, field, &err), LATH_OK);
    for (size_t first = 0; first <= MAX_FIRST; first++) {
        for (size_t second = 0; second <= MAX_SECOND; second++) {
            lath_builder_clear(&m.builder);
            m.rows = m.nulls = 0;
            append_rows(&m, first, HALF, first_valid_share, first_valid_share != ALL || second % 2);
            append_rows(&m, second, true_share, second_valid_share, second_valid_share != ALL || first > 8);
        }
    }
    lath_builder_free(&m.builder);
}

TEST(builds_booleans) {
    check_two_appends(&bool_field, NONE, ALL, ALL);
    check_two_appends(&bool_field, ALL, ALL, ALL);
    check_two_appends(&bool_field, HALF, ALL, ALL);
}

TEST(builds_validity) {
    check_two_appends(&int_field, HALF, HALF, NONE);
    check_two_appends(&int_field, HALF, NONE, ALL);
    check_two_appends(&int_field, HALF, HALF, HALF);
}

TEST(builds_booleans_with_validity) {
    check_two_appends(&bool_field, HALF, HALF, HALF);
    check_two_appends(&bool_field, ALL, HALF, ALL);
}

TEST(has_no_validity_before_the_first_null) {
    check_two_appends(&int_field, HALF, ALL, ALL);
    check_two_appends(&int_field, HALF, ALL, MOST);
    check_two_appends(&bool_field, HALF, ALL, NONE);
}

TEST(appends_one_row_at_a_time) {
    model m = {0};
    assert_int_equal(lath_builder_init(&m.builder, &bool_field, &err), LATH_OK);
    while (m.rows < MAX_ROWS) append_rows(&m, 1, HALF, m.rows < 70 ? ALL : HALF, true);
    lath_builder_free(&m.builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_booleans),
        cmocka_unit_test(builds_validity),
        cmocka_unit_test(builds_booleans_with_validity),
        cmocka_unit_test(has_no_validity_before_the_first_null),
        cmocka_unit_test(appends_one_row_at_a_time),
    };
    return RUN_ON_EACH_ISA(lath_bitmap, tests);
}
