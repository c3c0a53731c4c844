#include "base/budget.h"
#include "column/builder.h"
#include "support/test.h"

/* Workers that share a builder take one with a field for ready, whoever began it. */
TEST(a_builder_that_ran_out_of_memory_has_no_field) {
    const lath_field text = {.name = "text", .type.id = LATH_TYPE_STRING};
    const lath_field list = {.name = "list", .type.id = LATH_TYPE_LIST, .children = &text, .child_count = 1};
    size_t failures = 0;
    for (lath_status status = LATH_NO_MEMORY; status != LATH_OK; failures += status != LATH_OK) {
        lath_budget *budget = NULL;
        assert_int_equal(lath_budget_open(1 + 32 * failures, &budget, &(lath_error){0}), LATH_OK);
        lath_builder builder;
        status = lath_builder_init(&builder, &list, &(lath_error){0});
        assert_int_equal(builder.field != NULL, status == LATH_OK);
        lath_builder_free(&builder);
        lath_budget_close(budget);
    }
    assert_true(failures > 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_builder_that_ran_out_of_memory_has_no_field)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
