/* Compiled once per instruction set, like a kernel. */
#include "two_passes.h"

#include "base/varint.h"
#include "kernels/delta.h"
#include "kernels/packed_lanes.h"

enum { SIZE = sizeof(uint32_t) };

LATH_INLINE void unpack_block(const uint8_t *packed, unsigned width, uint32_t *out) {
    lath_unpacker unpacker;
    lath_unpacker_init(&unpacker, width, SIZE);
    for (size_t at = 0; at < LATH_DELTA_BLOCK; at += lath_step_values(SIZE))
        for (size_t v = 0; v < lath_step_vectors(SIZE); v++, out += LATH_VECTOR_BYTES / SIZE)
            lath_store(out, lath_unpack(&unpacker, packed + at / 8 * width, v, SIZE, false));
}

/* Both passes over a block follow each other, so the second finds it in the nearest cache. */
static void decode(const uint8_t *blocks, const uint8_t *end, uint32_t *out, size_t count) {
    lath_running_sums running = {0};
    uint64_t min_delta;
    for (size_t at = 0; at < count && lath_varint_read(&blocks, end, &min_delta);) {
        unsigned width = blocks[0];
        blocks += LATH_DELTA_MINIBLOCKS;
        unpack_block(blocks, width, out + at);
        blocks += (size_t)LATH_DELTA_BLOCK / 8 * width;

        lath_u64v minimum = lath_lanes_splat((uint64_t)lath_unzigzag(min_delta), SIZE);
        for (size_t stop = at + LATH_DELTA_BLOCK; at < stop; at += LATH_VECTOR_BYTES / SIZE) {
            lath_u64v deltas = lath_lanes_add(lath_load(out + at), minimum, SIZE);
            lath_store(out + at, lath_lanes_sub(lath_running_sums_add(&running, deltas, SIZE), deltas, SIZE));
        }
    }
}

const struct two_passes_table LATH_ISA(two_passes) = {decode};
