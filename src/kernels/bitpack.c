#include "kernels/bitpack.h"

#include "kernels/packed_lanes.h"

enum { SIZE = sizeof(uint32_t) };

LATH_INLINE uint32_t unpack_steps(const uint8_t *packed, unsigned width, size_t count, uint32_t *out,
                                  bool spills) {
    lath_unpacker unpacker;
    lath_unpacker_init(&unpacker, width, SIZE);
    /* Flipping the top bit lets the signed maximum order unsigned values. */
    const lath_u64v flip = lath_lanes_splat(UINT32_C(1) << 31, SIZE);
    const size_t step = lath_step_values(SIZE);
    lath_u64v largest_lanes = flip;
    size_t at = 0;
    for (; at + step <= count; at += step, packed += step / 8 * width)
        for (size_t v = 0; v < lath_step_vectors(SIZE); v++) {
            lath_u64v values = lath_unpack(&unpacker, packed, v, SIZE, spills);
            lath_store(out + at + v * 2 * LATH_LANES, values);
            largest_lanes = lath_max(largest_lanes, values ^ flip, SIZE);
        }

    uint32_t largest = 0, lanes[2 * LATH_LANES];
    lath_store(lanes, largest_lanes ^ flip);
    for (size_t lane = 0; lane < LATH_COUNT_OF(lanes); lane++) largest = LATH_MAX(largest, lanes[lane]);
    if (at == count) return largest;
    /* The values of a last, partial step are followed by padding, which must not count. */
    for (size_t v = 0; v < lath_step_vectors(SIZE); v++)
        lath_store(out + at + v * 2 * LATH_LANES, lath_unpack(&unpacker, packed, v, SIZE, spills));
    for (; at < count; at++) largest = LATH_MAX(largest, out[at]);
    return largest;
}

static uint32_t unpack(const uint8_t *packed, unsigned width, size_t count, uint32_t *out) {
    return lath_width_spills(width, SIZE) ? unpack_steps(packed, width, count, out, true)
                                          : unpack_steps(packed, width, count, out, false);
}

static void pack(const uint32_t *values, unsigned width, size_t count, uint8_t *out) {
    lath_pack(values, SIZE, count, width, out);
}

const struct lath_bitpack_table LATH_ISA(lath_bitpack) = {unpack, pack};
