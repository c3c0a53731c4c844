#include "kernels/tally.h"

#include "kernels/isa/simd.h"

LATH_INLINE size_t add_values(int64_t *restrict cells, const uint32_t *groups, const int64_t *values,
                              size_t count, unsigned keep) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        int64_t *cell = &cells[groups[i] * lath_cell_words(keep)];
        int64_t value = values[i], sum;
        if (keep & LATH_KEEP_SUM) {
            if (LATH_UNLIKELY(__builtin_add_overflow(cell[LATH_CELL_SUM], value, &sum))) return i;
            cell[LATH_CELL_SUM] = sum;
        }
        cell[LATH_CELL_COUNT]++;
        /* A group's extremes soon stop changing, and a branch that is not taken saves a store. */
        if (keep & LATH_KEEP_EXTREMES) {
            if (LATH_UNLIKELY(value < cell[LATH_CELL_MIN])) cell[LATH_CELL_MIN] = value;
            if (LATH_UNLIKELY(value > cell[LATH_CELL_MAX])) cell[LATH_CELL_MAX] = value;
        }
    }
    return count;
}

static size_t add(int64_t *cells, const uint32_t *groups, const int64_t *values, size_t count,
                  unsigned keep) {
    switch (keep) {
    case LATH_KEEP_SUM: return add_values(cells, groups, values, count, LATH_KEEP_SUM);
    case LATH_KEEP_EXTREMES: return add_values(cells, groups, values, count, LATH_KEEP_EXTREMES);
    default: return add_values(cells, groups, values, count, LATH_KEEP_SUM | LATH_KEEP_EXTREMES);
    }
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

const struct lath_tally_table LATH_ISA(lath_tally) = {add, scale_doubles, increment};
