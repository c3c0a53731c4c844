#include "parquet/metadata.h"
#include "support/test.h"

/* A ColumnIndex: three bools, two empty lists with wrong element types, and the boundary order. */
static const uint8_t index_bytes[] = {0x19, 0x31, 1, 2, 0, 0x19, 0x00, 0x19, 0x05, 0x15, 4, 0};

static lath_status read_index(const uint8_t *bytes, size_t size, lath_arena *arena, lath_pq_column_index *out,
                              bool *ran_out) {
    lath_thrift_input input = {.at = bytes, .end = bytes + size, .arena = arena};
    lath_error err;
    lath_status status = lath_thrift_read(&input, &lath_pq_column_index_layout, out, &err);
    *ran_out = input.ran_out;
    return status;
}

TEST(takes_each_spelling_of_bools_and_empty_lists) {
    for (uint8_t element_type = 1; element_type <= 2; element_type++) {
        uint8_t *bytes = guarded_copy(index_bytes, sizeof index_bytes);
        bytes[1] = 0x30 | element_type;
        lath_arena arena = {0};
        lath_pq_column_index index;
        bool ran_out;
        assert_int_equal(read_index(bytes, sizeof index_bytes, &arena, &index, &ran_out), LATH_OK);
        assert_int_equal(index.null_pages_count, 3);
        assert_memory_equal(index.null_pages, ((bool[]){true, false, false}), 3 * sizeof(bool));
        assert_int_equal(index.boundary_order, LATH_PQ_DESCENDING);
        assert_null(index.null_counts);
        lath_arena_free(&arena);
        guarded_free(bytes);
    }
}

TEST(says_that_more_bytes_might_help_wherever_the_input_is_cut) {
    for (size_t size = 0; size < sizeof index_bytes; size++) {
        uint8_t *bytes = guarded_copy(index_bytes, size);
        lath_arena arena = {0};
        lath_pq_column_index index;
        bool ran_out;
        CHECK(read_index(bytes, size, &arena, &index, &ran_out) == LATH_CORRUPT && ran_out, "%zu bytes",
              size);
        lath_arena_free(&arena);
        guarded_free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_each_spelling_of_bools_and_empty_lists),
        cmocka_unit_test(says_that_more_bytes_might_help_wherever_the_input_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
