/* Lanes of `size` bytes, 4 or 8. For kernels only; `size` is a constant at every call, so each gets code for
 * one lane size. */
#ifndef LATH_KERNELS_SIZED_LANES_H
#define LATH_KERNELS_SIZED_LANES_H

#include "kernels/isa/simd.h"

LATH_INLINE lath_u64v lath_lanes_splat(uint64_t value, size_t size) {
    return size == 4 ? (lath_u64v)((lath_u32v){0} + (uint32_t)value) : lath_splat(value);
}

#define LATH_LANEWISE(a, operator, b, size)                                                                  \
    ((size) == 4 ? (lath_u64v)((lath_u32v)(a) operator(lath_u32v)(b)) : (lath_u64v)((a) operator(b)))

LATH_INLINE lath_u64v lath_lanes_add(lath_u64v a, lath_u64v b, size_t size) {
    return LATH_LANEWISE(a, +, b, size);
}
LATH_INLINE lath_u64v lath_lanes_sub(lath_u64v a, lath_u64v b, size_t size) {
    return LATH_LANEWISE(a, -, b, size);
}
LATH_INLINE lath_u64v lath_lanes_shl(lath_u64v a, lath_u64v b, size_t size) {
    return LATH_LANEWISE(a, <<, b, size);
}
LATH_INLINE lath_u64v lath_lanes_shr(lath_u64v a, lath_u64v b, size_t size) {
    return LATH_LANEWISE(a, >>, b, size);
}

#endif
