/* The vector types and primitives of the instruction set that a kernel is being compiled for.
 * portable.h says what each primitive does; the other headers define the same names. */
#ifndef LATH_KERNELS_ISA_SIMD_H
#define LATH_KERNELS_ISA_SIMD_H

#include "base/bits.h"

#define LATH_PASTE(name, isa) name##_##isa
#define LATH_SUFFIXED(name, isa) LATH_PASTE(name, isa)
#define LATH_ISA(name) LATH_SUFFIXED(name, LATH_ISA_NAME)

/* Arithmetic, shifts and comparisons on these are the compiler's; a comparison gives lanes of all ones. */
#define LATH_VECTOR_TYPES(bytes)                                                                             \
    typedef uint8_t lath_u8v __attribute__((vector_size(bytes)));                                            \
    typedef uint32_t lath_u32v __attribute__((vector_size(bytes)));                                          \
    typedef int32_t lath_i32v __attribute__((vector_size(bytes)));                                           \
    typedef uint64_t lath_u64v __attribute__((vector_size(bytes)));                                          \
    typedef int64_t lath_i64v __attribute__((vector_size(bytes)));                                           \
    typedef double lath_f64v __attribute__((vector_size(bytes)));                                            \
    enum { LATH_VECTOR_BYTES = (bytes), LATH_LANES = (bytes) / 8 }

#define LATH_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

#include LATH_ISA_HEADER

LATH_INLINE lath_u64v lath_load(const void *from) {
    lath_u64v vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

LATH_INLINE void lath_store(void *to, lath_u64v vector) { memcpy(to, &vector, sizeof vector); }

LATH_INLINE lath_u64v lath_splat(uint64_t word) { return (lath_u64v){0} + word; }

/* `mask` lanes are all ones or zero. */
LATH_INLINE lath_u64v lath_select(lath_u64v mask, lath_u64v yes, lath_u64v no) {
    return (yes & mask) | (no & ~mask);
}

#endif
