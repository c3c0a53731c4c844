#include "kernels/levels.h"
#include "support/test.h"

/* The column is an optional list of optional lists of optional values. */
enum { MAX_COUNT = 400, MAX_DEFINITION = 5 };
static const lath_node_levels nodes[] = {{0, 1, 0}, {2, 3, 1}, {4, 5, 2}};

static uint64_t seed = 13;

static void for_each_column(void (*check)(lath_level_entries entries)) {
    for (size_t count = 0; count <= MAX_COUNT; count++) {
        uint8_t *definition = guarded_alloc(count + LATH_PADDING),
                *repetition = guarded_alloc(count + LATH_PADDING);
        memset(repetition + count, (int)(count % 3), LATH_PADDING);
        uint64_t full_share = random_below(&seed, 5);
        for (size_t i = 0; i < count; i++) {
            /* Only a list that has an element can go on. */
            repetition[i] = i ? (uint8_t)random_below(&seed, definition[i - 1] / 2 + 1U) : 0;
            unsigned least = random_below(&seed, 4) < full_share ? MAX_DEFINITION : 2U * repetition[i];
            definition[i] = (uint8_t)(least + random_below(&seed, MAX_DEFINITION + 1 - least));
        }
        check((lath_level_entries){definition, repetition, count});
        guarded_free(repetition);
        guarded_free(definition);
    }
}

static bool starts_row(lath_level_entries entries, lath_node_levels node, size_t i) {
    return entries.definition[i] >= node.slot &&
           (!entries.repetition || entries.repetition[i] <= node.repetition);
}

static void check_counts(lath_level_entries entries) {
    size_t full = 0, wanted = random_below(&seed, entries.count / 2 + 1), rows = wanted, end = 0;
    for (size_t i = 0; i < entries.count; i++) full += entries.definition[i] == MAX_DEFINITION;
    assert_int_equal(lath_levels()->count_largest(entries.definition, entries.count, MAX_DEFINITION), full);
    if (full) assert_int_equal(lath_levels()->count_largest(entries.definition, entries.count, 4), SIZE_MAX);

    for (; end < entries.count && (wanted || entries.repetition[end]); end++)
        wanted -= !entries.repetition[end];
    assert_int_equal(lath_levels()->pass_rows(entries.repetition, entries.count, &rows), end);
    assert_int_equal(rows, wanted);
}

static void check_node_validity(lath_level_entries entries, lath_node_levels node) {
    uint8_t *bitmap = guarded_alloc(lath_bitmap_bytes(entries.count) + LATH_PADDING);
    size_t nulls, rows = lath_levels()->validity(entries, node, bitmap, &nulls), row = 0;
    for (size_t i = 0; i < entries.count; i++) {
        if (!starts_row(entries, node, i)) continue;
        bool valid = entries.definition[i] >= node.definition;
        CHECK(lath_bit_get(bitmap, row++) == valid, "entry %zu of %zu", i, entries.count);
        nulls -= !valid;
    }
    assert_int_equal(rows, row);
    assert_int_equal(nulls, 0);
    guarded_free(bitmap);
}

static void check_validity(lath_level_entries entries) {
    for (size_t i = 0; i < LATH_COUNT_OF(nodes); i++) check_node_validity(entries, nodes[i]);
    check_node_validity((lath_level_entries){entries.definition, NULL, entries.count}, nodes[0]);
}

static void check_offsets(lath_level_entries entries) {
    uint32_t *offsets = guarded_alloc((entries.count + 1) * sizeof *offsets + LATH_PADDING);
    for (size_t depth = 0; depth < 2; depth++) {
        size_t rows = lath_levels()->offsets(entries, nodes[depth], offsets), row = 0, elements = 0;
        for (size_t i = 0; i < entries.count; i++) {
            if (starts_row(entries, nodes[depth], i)) assert_int_equal(offsets[row++], elements);
            elements += starts_row(entries, nodes[depth + 1], i);
        }
        assert_int_equal(rows, row);
        assert_int_equal(offsets[row], elements);
    }
    guarded_free(offsets);
}

TEST(counts_values_and_rows) { for_each_column(check_counts); }
TEST(makes_validity_at_each_depth) { for_each_column(check_validity); }
TEST(makes_offsets_at_each_depth) { for_each_column(check_offsets); }

TEST(refuses_an_element_of_an_empty_list_anywhere) {
    enum { COUNT = 130 };
    for (size_t empty = 0; empty < COUNT; empty++) {
        uint8_t definition[COUNT + LATH_PADDING], repetition[COUNT + LATH_PADDING] = {0};
        uint32_t offsets[COUNT + 1 + LATH_PADDING];
        memset(definition, MAX_DEFINITION, sizeof definition);
        definition[empty] = 1;
        repetition[empty + 1 < COUNT ? empty + 1 : empty] = 1;
        lath_level_entries entries = {definition, repetition, COUNT};
        assert_int_equal(lath_levels()->offsets(entries, nodes[0], offsets), SIZE_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_values_and_rows),
        cmocka_unit_test(makes_validity_at_each_depth),
        cmocka_unit_test(makes_offsets_at_each_depth),
        cmocka_unit_test(refuses_an_element_of_an_empty_list_anywhere),
    };
    return RUN_ON_EACH_ISA(lath_levels, tests);
}
