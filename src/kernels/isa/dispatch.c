#include "kernels/isa/dispatch.h"

#include <stdlib.h>

lath_isa lath_isa_in_use = LATH_ISA_PORTABLE;
static const char *refused;

const char *lath_isa_name(lath_isa isa) {
    static const char *const names[LATH_ISA_COUNT] = {"portable", "neon", "avx2", "avx512"};
    return names[isa];
}

bool lath_isa_supported(lath_isa isa) {
#if defined(__x86_64__)
    /* The builtins also check that the operating system saves the wide registers. */
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("pclmul");
    if (isa == LATH_ISA_AVX2) return avx2;
    if (isa == LATH_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
#elif defined(__aarch64__)
    if (isa == LATH_ISA_NEON) return true;
#endif
    return isa == LATH_ISA_PORTABLE;
}

const char *lath_isa_refused(void) { return refused; }

__attribute__((constructor)) static void choose_isa(void) {
    const char *wanted = getenv("LATH_ISA");
    refused = wanted && *wanted ? wanted : NULL;
    for (lath_isa isa = LATH_ISA_PORTABLE; isa < LATH_ISA_COUNT; isa++) {
        if (!lath_isa_supported(isa)) continue;
        lath_isa_in_use = isa;
        if (refused && !strcmp(refused, lath_isa_name(isa))) {
            refused = NULL;
            return;
        }
    }
}
