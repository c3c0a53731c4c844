#include "column/type_name.h"
#include "support/test.h"

TEST(reads_what_it_prints_and_what_users_type) {
    static const char *const cases[][2] = {
        {"bool", "bool"},
        {"Boolean", "bool"},
        {"int", "int64"},
        {"INTEGER", "int64"},
        {"int32", "int32"},
        {"uint8", "uint8"},
        {"float", "float64"},
        {" double ", "float64"},
        {"float32", "float32"},
        {"decimal(38,2)", "decimal(38,2)"},
        {"numeric (10, 3)", "decimal(10,3)"},
        {"decimal(50)", "decimal(50,0)"},
        {"date", "date"},
        {"time", "time[us]"},
        {"time[ms]", "time[ms]"},
        {"datetime", "timestamp[us]"},
        {"timestamp[s]", "timestamp[s]"},
        {"timestamp[ns, UTC]", "timestamp[ns,UTC]"},
        {"timestamp[us,Europe/Oslo]", "timestamp[us,Europe/Oslo]"},
        {"text", "string"},
        {"binary(16)", "binary(16)"},
    };
    lath_arena arena = {0};
    for (size_t i = 0; i < LATH_COUNT_OF(cases); i++) {
        lath_field field;
        lath_error err;
        CHECK(lath_type_parse(cases[i][0], &arena, &field, &err) == LATH_OK, "%s", err.message);
        assert_string_equal(lath_type_name(&field.type).text, cases[i][1]);
    }
    lath_arena_free(&arena);
}

TEST(refuses_other_names) {
    static const char *const names[] = {
        "",           "int6",         "int64 x",        "decimal",
        "decimal(0)", "decimal(2,3)", "decimal(77,1)",  "decimal(5,",
        "time[xs]",   "time[us,UTC]", "timestamp[us,]", "list",
        "binary(0)",  "date[us]",
    };
    lath_arena arena = {0};
    for (size_t i = 0; i < LATH_COUNT_OF(names); i++) {
        lath_field field;
        lath_error err;
        CHECK(lath_type_parse(names[i], &arena, &field, &err) == LATH_USAGE, "%s", names[i]);
    }
    lath_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_it_prints_and_what_users_type),
        cmocka_unit_test(refuses_other_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
