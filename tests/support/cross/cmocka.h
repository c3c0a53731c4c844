/* The part of cmocka that kernel tests use, for cross builds: installing the library for another
 * architecture would mean changing the system's package sources. The first failure ends the program. */
#ifndef LATH_TESTS_SUPPORT_CROSS_CMOCKA_H
#define LATH_TESTS_SUPPORT_CROSS_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

#define cmocka_unit_test(function)                                                                           \
    { #function, function }
#define cmocka_run_group_tests_name(group, tests, setup, teardown)                                           \
    run_tests(tests, sizeof(tests) / sizeof *(tests))

#define print_message(...) fprintf(stderr, __VA_ARGS__)
#define print_error print_message
#define fail() (print_error("%s:%d: failed\n", __FILE__, __LINE__), exit(EXIT_FAILURE))
#define fail_msg(...) (print_error(__VA_ARGS__), fail())

#define assert_true(condition) ((condition) ? (void)0 : fail())
#define assert_false(condition) assert_true(!(condition))
#define assert_null assert_false
#define assert_non_null assert_true
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)

static inline int run_tests(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *state = NULL;
        print_message("%s\n", tests[i].name);
        tests[i].run(&state);
    }
    return 0;
}

#endif
