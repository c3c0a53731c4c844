/* Moving bit-packed values into and out of lanes of `size` bytes, 4 or 8. For kernels only; `size` is a
 * constant at every call, so each gets code for one lane size. */
#ifndef LATH_KERNELS_PACKED_LANES_H
#define LATH_KERNELS_PACKED_LANES_H

#include "kernels/isa/simd.h"

LATH_INLINE uint64_t lath_value_load(const uint8_t *from, size_t size) {
    return size == 4 ? lath_load32(from) : lath_load64(from);
}

LATH_INLINE lath_u64v lath_lanes_splat(uint64_t value, size_t size) {
    return size == 4 ? (lath_u64v)((lath_u32v){0} + (uint32_t)value) : lath_splat(value);
}

LATH_INLINE uint64_t lath_lanes_get(lath_u64v lanes, size_t lane, size_t size) {
    return size == 4 ? ((lath_u32v)lanes)[lane] : lanes[lane];
}

#define LATH_LANEWISE(a, operator, b, size)                                                                  \
    ((size) == 4 ? (lath_u64v)((lath_u32v)(a) operator(lath_u32v)(b)) : (a) operator(b))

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

/* Eight values fill whole bytes, so the bit offsets repeat with each step of at least eight values. */
LATH_INLINE size_t lath_step_values(size_t size) { return LATH_MAX(LATH_VECTOR_BYTES / size, 8); }
LATH_INLINE size_t lath_step_vectors(size_t size) {
    return lath_step_values(size) * size / LATH_VECTOR_BYTES;
}

/* A value of this width may reach past the `size` bytes in which it starts. */
LATH_INLINE bool lath_width_spills(unsigned width, size_t size) { return width > 8 * size - 7; }

typedef struct lath_unpacker {
    lath_picker pickers[8 / LATH_LANES];
    lath_u64v shifts[8 / LATH_LANES];
    lath_u64v mask;
} lath_unpacker;

LATH_INLINE void lath_unpacker_init(lath_unpacker *unpacker, unsigned width, size_t size) {
    static const uint32_t numbers32[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static const uint64_t numbers64[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const uint8_t *numbers = size == 4 ? (const void *)numbers32 : (const void *)numbers64;
    for (size_t v = 0; v < lath_step_vectors(size); v++) {
        lath_u32v bits = (lath_u32v)lath_load(numbers + v * LATH_VECTOR_BYTES) * width;
        unpacker->pickers[v] = lath_picker_make(bits >> 3, size);
        unpacker->shifts[v] = (lath_u64v)(bits & 7);
    }
    unpacker->mask = lath_lanes_splat(lath_low_bits(width), size);
}

/* Bytes that unpacking a step may read past its packed ones. */
enum { LATH_UNPACK_SLACK = 64 };

/* Vector `v` of the step whose packed bytes start at `from`. */
LATH_INLINE lath_u64v lath_unpack(const lath_unpacker *unpacker, const uint8_t *from, size_t v, size_t size,
                                  bool spills) {
    lath_u64v shifts = unpacker->shifts[v];
    lath_u64v values = lath_lanes_shr(lath_pick(from, unpacker->pickers[v], size), shifts, size);
    if (spills) /* the same load one byte on; where the two overlap, their bits agree */
        values |= lath_lanes_shl(lath_pick(from + 1, unpacker->pickers[v], size),
                                 lath_lanes_splat(8, size) - shifts, size);
    return values & unpacker->mask;
}

/* Joins `fold` values to a word, which is independent of the others, and appends the words. */
LATH_INLINE void lath_pack_folded(const uint8_t *values, size_t size, size_t count, unsigned width,
                                  unsigned fold, uint8_t *out) {
    uint64_t pending = 0;
    unsigned used = 0, bits = fold * width;
    for (size_t i = 0; i < count; i += fold) {
        uint64_t word = 0;
        for (unsigned k = 0; k < fold; k++)
            word |= lath_value_load(values + (i + k) * size, size) << k * width;
        pending |= word << used;
        lath_store64(out, pending);
        if (fold == 8) { /* whole bytes */
            out += width;
            pending = 0;
            continue;
        }
        bool full = used + bits >= 64;
        pending = full ? word >> 1 >> (63 - used) : pending;
        out += full ? 8 : 0;
        used = (used + bits) % 64;
    }
    lath_store64(out, pending);
}

/* `count` is a multiple of 8. Overwrites 8 bytes past the packed ones. */
LATH_INLINE void lath_pack(const void *values, size_t size, size_t count, unsigned width, uint8_t *out) {
    if (width <= 8) lath_pack_folded(values, size, count, width, 8, out);
    else if (width <= 16) lath_pack_folded(values, size, count, width, 4, out);
    else if (width <= 32) lath_pack_folded(values, size, count, width, 2, out);
    else lath_pack_folded(values, size, count, width, 1, out);
}

#endif
