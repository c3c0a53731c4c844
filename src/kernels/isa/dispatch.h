/* Chooses among the builds of each kernel. */
#ifndef LATH_KERNELS_ISA_DISPATCH_H
#define LATH_KERNELS_ISA_DISPATCH_H

#include "base/bits.h"

typedef enum lath_isa {
    LATH_ISA_PORTABLE,
    LATH_ISA_NEON,
    LATH_ISA_AVX2,
    LATH_ISA_AVX512,
    LATH_ISA_COUNT
} lath_isa;

/* The best that the processor has, unless the variable LATH_ISA names another. Tests assign to it. */
extern lath_isa lath_isa_in_use;

const char *lath_isa_name(lath_isa isa);
bool lath_isa_supported(lath_isa isa);

/* The value of LATH_ISA if it names no instruction set of this processor, else NULL. */
const char *lath_isa_refused(void);

#if defined(__x86_64__)
#define LATH_FOR_EACH_BUILD(apply, family)                                                                   \
    apply(family, portable, LATH_ISA_PORTABLE) apply(family, avx2, LATH_ISA_AVX2)                            \
        apply(family, avx512, LATH_ISA_AVX512)
#elif defined(__aarch64__)
#define LATH_FOR_EACH_BUILD(apply, family)                                                                   \
    apply(family, portable, LATH_ISA_PORTABLE) apply(family, neon, LATH_ISA_NEON)
#else
#define LATH_FOR_EACH_BUILD(apply, family) apply(family, portable, LATH_ISA_PORTABLE)
#endif

#define LATH_BUILD_DECLARATION(family, name, isa) extern const struct family##_table family##_##name;
#define LATH_BUILD_ENTRY(family, name, isa) [isa] = &family##_##name,

/* After `struct lath_x_table {...}`, LATH_KERNEL_FAMILY(lath_x) defines lath_x(), the table in use.
 * The family's source defines `const struct lath_x_table LATH_ISA(lath_x)`. */
#define LATH_KERNEL_FAMILY(family)                                                                           \
    LATH_FOR_EACH_BUILD(LATH_BUILD_DECLARATION, family)                                                      \
    static inline const struct family##_table *family(void) {                                                \
        static const struct family##_table *const builds[LATH_ISA_COUNT] = {                                 \
            LATH_FOR_EACH_BUILD(LATH_BUILD_ENTRY, family)};                                                  \
        return builds[lath_isa_in_use];                                                                      \
    }

#endif
