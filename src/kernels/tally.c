#include "kernels/tally.h"

#include "kernels/isa/quad.h"

static uint64_t bound(const int64_t *values, size_t count) {
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) bits |= (uint64_t)(values[i] ^ values[i] >> 63);
    return bits + 1;
}

/* A cell is updated whole, with one store and no branch. `summed` is all ones or zero. */
LATH_INLINE void add_values(int64_t *restrict cells, const uint32_t *groups, const int64_t *values,
                            size_t count, size_t words, int64_t summed) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        int64_t *cell = &cells[groups[i] * words];
        lath_quad operand = (values[i] & (lath_quad){0, summed, -1, -1}) ^ (lath_quad) { 1, 0, 0, -1 };
        if (words == LATH_CELL_WORDS) lath_add_and_cap(cell, &operand);
        else *(lath_duo *)cell += (lath_duo){operand[0], operand[1]};
    }
}

static void add(int64_t *cells, const uint32_t *groups, const int64_t *values, size_t count, unsigned keep) {
    int64_t summed = keep & LATH_KEEP_SUM ? -1 : 0;
    if (keep & LATH_KEEP_EXTREMES) add_values(cells, groups, values, count, LATH_CELL_WORDS, summed);
    else add_values(cells, groups, values, count, LATH_CELL_MIN, summed);
}

static bool scale_doubles(const double *restrict values, size_t count, double power, double limit,
                          int64_t *restrict out) {
    uint64_t fitting = 0;
    for (size_t i = 0; i < count; i++) fitting += lath_scale_double(values[i], power, limit, &out[i]);
    return fitting == count;
}

static void increment(uint32_t *ids, size_t count) {
    for (size_t i = 0; i < count; i++) ids[i]++;
}

const struct lath_tally_table LATH_ISA(lath_tally) = {bound, add, scale_doubles, increment};
