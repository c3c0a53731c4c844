/* What every C test includes: cmocka, and the helpers of this folder. */
#ifndef LATH_TESTS_SUPPORT_TEST_H
#define LATH_TESTS_SUPPORT_TEST_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "kernels/isa/dispatch.h"
#include "support/guard.h"
#include "support/random.h"

/* cmocka's macro would rewrite calls to lath's functions of this name. */
#undef skip

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* An assertion with a printf-style message that names the case. The abort is never reached; it tells
 * analysers that a failure does not return. */
#define CHECK(condition, ...)                                                                                \
    do {                                                                                                     \
        if (condition) break;                                                                                \
        print_error(__VA_ARGS__);                                                                            \
        print_error("\nfailed on %s: %s\n", lath_isa_name(lath_isa_in_use), #condition);                     \
        fail();                                                                                              \
        abort();                                                                                             \
    } while (0)

#define NAME_IF_IN_USE(family, name, isa) family() == &family##_##name ? #name:

/* Runs an array of cmocka tests on each instruction set of this processor, having confirmed that
 * calls to the kernel `family` reach that set's build. Its value is main's exit status. */
#define RUN_ON_EACH_ISA(family, tests)                                                                       \
    ({                                                                                                       \
        int failures = 0;                                                                                    \
        for (lath_isa isa = LATH_ISA_PORTABLE; isa < LATH_ISA_COUNT; isa++) {                                \
            if (!lath_isa_supported(isa)) continue;                                                          \
            lath_isa_in_use = isa;                                                                           \
            const char *build = LATH_FOR_EACH_BUILD(NAME_IF_IN_USE, family) "no known";                      \
            print_message("%s: running the %s build\n", lath_isa_name(isa), build);                          \
            failures += strcmp(build, lath_isa_name(isa)) != 0;                                              \
            failures += cmocka_run_group_tests_name(build, tests, NULL, NULL);                               \
        }                                                                                                    \
        failures != 0;                                                                                       \
    })

#endif
