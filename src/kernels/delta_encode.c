#include "kernels/delta_encode.h"

#include "base/varint.h"
#include "kernels/packer.h"

void LATH_ISA(lath_delta_start_encoding)(lath_delta_encoder *encoder, size_t value_size, uint64_t total,
                                         uint8_t *out) {
    out = lath_varint_write(out, LATH_DELTA_BLOCK);
    out = lath_varint_write(out, LATH_DELTA_MINIBLOCKS);
    out = lath_varint_write(out, total);
    encoder->next = total ? out : lath_varint_write(out, 0);
    encoder->values_left = total;
    encoder->value_size = value_size;
    encoder->held = 0;
}

LATH_INLINE int64_t signed_value(uint64_t bits, size_t size) {
    return size == 4 ? (int32_t)bits : (int64_t)bits;
}

/* All ones in the lanes of vector `v` that are among the first `count`. */
LATH_INLINE lath_u64v lanes_below(size_t v, size_t count, size_t size) {
    if (count == LATH_DELTA_BLOCK) return lath_splat(UINT64_MAX);
    lath_i32v places = (lath_i32v)lath_lane_numbers(4) + (int32_t)(v * 2 * LATH_LANES);
    return (lath_u64v)(places < (int32_t)(count * size / 4));
}

LATH_INLINE int64_t least_lane(lath_u64v lanes, size_t size) {
    for (unsigned apart = LATH_LANES / 2; apart; apart /= 2)
        lanes = lath_min(lanes, lath_shuffle(lanes, lanes, lath_lane_numbers(8) ^ apart), size);
    return size == 4 ? LATH_MIN((int32_t)lanes[0], (int32_t)(lanes[0] >> 32)) : (int64_t)lanes[0];
}

/* A width covers every lane of its vector of `bits`. Joining neighbouring lanes reduces all four at once. */
LATH_INLINE void find_widths(lath_u64v bits[LATH_DELTA_MINIBLOCKS], uint8_t *widths, size_t size) {
    for (size_t lanes = LATH_LANES; lanes > 1; lanes /= 2)
        for (size_t v = 0; v * LATH_LANES < lanes * LATH_DELTA_MINIBLOCKS; v += 2)
            bits[v / 2] = lath_join_lanes(bits[v], bits[v + 1], 0);
    for (size_t m = 0; m < LATH_DELTA_MINIBLOCKS; m++) {
        uint64_t word = bits[m / LATH_LANES][m % LATH_LANES];
        widths[m] = (uint8_t)lath_bit_width(size == 4 ? (uint32_t)(word | word >> 32) : word);
    }
}

/* Takes whole groups of deltas, and returns the least of the first `count`. */
LATH_INLINE int64_t take_deltas(const uint8_t *values, size_t count, lath_u64v *deltas, size_t size) {
    const size_t vectors = lath_group_vectors(size);
    const lath_u64v largest = lath_lanes_splat(lath_low_bits(8 * size - 1), size);
    lath_u64v least = largest;
    for (size_t m = 0; m * LATH_GROUP_VALUES < count; m++) {
        lath_u64v group_least = largest; /* one of its own, so that the groups do not wait for each other */
        for (size_t i = 0, v = m * vectors; i < vectors; i++, v++) {
            const uint8_t *before = values + v * LATH_VECTOR_BYTES;
            deltas[v] = lath_lanes_sub(lath_load(before + size), lath_load(before), size);
            lath_u64v counted = lath_select(lanes_below(v, count, size), deltas[v], largest);
            group_least = i ? lath_min(group_least, counted, size) : counted;
        }
        least = lath_min(least, group_least, size);
    }
    return least_lane(least, size);
}

/* Sets `excess` to the `count` deltas less their minimum, then zeros to the end of the group. Writes the
 * block's header, and returns where its widths are. */
LATH_INLINE uint8_t *start_block(const uint8_t *values, size_t count, lath_u64v *excess, uint8_t *out,
                                 size_t size) {
    const size_t vectors = lath_group_vectors(size);
    int64_t min_delta = take_deltas(values, count, excess, size);
    lath_u64v minimum = lath_lanes_splat((uint64_t)min_delta, size), bits[LATH_DELTA_MINIBLOCKS] = {{0}};
    for (size_t m = 0; m * LATH_GROUP_VALUES < count; m++)
        for (size_t i = 0, v = m * vectors; i < vectors; i++, v++) {
            excess[v] = lath_lanes_sub(excess[v], minimum, size) & lanes_below(v, count, size);
            bits[m] |= excess[v];
        }
    uint8_t *widths = lath_varint_write(out, lath_zigzag(min_delta));
    find_widths(bits, widths, size);
    return widths;
}

/* Writes the block of the `count` values after the one at `values`. All 129 places are readable. */
LATH_INLINE uint8_t *encode_block(const uint8_t *values, size_t count, uint8_t *out, size_t size) {
    lath_u64v excess[LATH_DELTA_BLOCK / LATH_LANES];
    /* With its count a constant, a whole block masks no lanes. */
    uint8_t *widths = count == LATH_DELTA_BLOCK ? start_block(values, LATH_DELTA_BLOCK, excess, out, size)
                                                : start_block(values, count, excess, out, size);
    out = widths + LATH_DELTA_MINIBLOCKS;
    for (size_t m = 0; m < LATH_DELTA_MINIBLOCKS; m++) {
        unsigned width = widths[m];
        if (width) lath_pack(excess + m * lath_group_vectors(size), size, LATH_GROUP_VALUES, width, out);
        out += (size_t)LATH_GROUP_VALUES / 8 * width;
    }
    return out;
}

LATH_INLINE void encode_as(lath_delta_encoder *e, const uint8_t *values, size_t count, size_t size) {
    if (!count) return;
    if (!e->held)
        e->next = lath_varint_write(e->next, lath_zigzag(signed_value(lath_value_load(values, size), size)));
    e->values_left -= count;
    for (size_t at = 0; at < count;) {
        const uint8_t *block = e->block;
        size_t taken = LATH_MIN(LATH_DELTA_BLOCK + 1 - e->held, count - at);
        if (at && taken == LATH_DELTA_BLOCK) block = values + (at - 1) * size; /* all in the caller's array */
        else memcpy(e->block + e->held * size, values + at * size, taken * size);
        at += taken;
        e->held += taken;
        if (e->held <= LATH_DELTA_BLOCK && (e->values_left || e->held == 1)) return;
        e->next = encode_block(block, e->held - 1, e->next, size);
        memcpy(e->block, values + (at - 1) * size, size);
        e->held = 1;
    }
}

void LATH_ISA(lath_delta_encode)(lath_delta_encoder *encoder, const void *values, size_t count) {
    if (encoder->value_size == 4) encode_as(encoder, values, count, 4);
    else encode_as(encoder, values, count, 8);
}
