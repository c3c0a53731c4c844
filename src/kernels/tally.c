#include "kernels/tally.h"

#include "kernels/isa/quad.h"

enum { COPIES = 4, FEW_GROUPS = 32 };

static uint64_t bound(const int64_t *values, size_t count) {
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) bits |= (uint64_t)(values[i] ^ values[i] >> 63);
    return bits + 1;
}

LATH_INLINE void add_to_cell(int64_t *cell, const lath_quad *operand, size_t words) {
    if (words == LATH_CELL_WORDS) lath_add_and_cap(cell, operand);
    else *(lath_duo *)cell += (lath_duo){(*operand)[0], (*operand)[1]};
}

/* A cell is updated whole, with one store and no branch. Rows take turns among the `copies` of their
 * group's cell, whose first group is `first`. `summed` is all ones or zero. */
LATH_INLINE void add_values(int64_t *restrict cells, size_t first, size_t copies, size_t words,
                            const uint32_t *groups, const int64_t *values, size_t count, int64_t summed) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        lath_quad operand = {1, 0, 0, -1};
        operand ^= values[i] & (lath_quad){0, summed, -1, -1};
        add_to_cell(&cells[((groups[i] - first) * copies + i % copies) * words], &operand, words);
    }
}

/* The groups that a batch's rows lie between, if those are few for so many rows. */
static bool find_few_groups(const uint32_t *groups, size_t count, uint32_t *first, size_t *group_count) {
    enum { GLANCE = 16, ROWS_PER_GROUP = 4 * COPIES };
    uint32_t least = UINT32_MAX, greatest = 0, most = (uint32_t)LATH_MIN(count / ROWS_PER_GROUP, FEW_GROUPS);
    for (size_t end = LATH_MIN(count, GLANCE), i = 0; i < count; end = count) {
        for (; i < end; i++) {
            least = LATH_MIN(least, groups[i]);
            greatest = LATH_MAX(greatest, groups[i]);
        }
        if (greatest - least >= most) return false;
    }
    *first = least;
    *group_count = greatest - least + 1;
    return count > 0;
}

/* An update waits about ten cycles for the last one of its cell. So where groups keep recurring, as few or
 * sorted ones do, each gets several cells for the batch. */
LATH_INLINE void add_as(int64_t *cells, size_t words, const uint32_t *groups, const int64_t *values,
                        size_t count, int64_t summed) {
    uint32_t first;
    size_t group_count;
    if (!find_few_groups(groups, count, &first, &group_count)) {
        add_values(cells, 0, 1, words, groups, values, count, summed);
        return;
    }
    _Alignas(64) int64_t copies[(FEW_GROUPS * COPIES + 1) * LATH_CELL_WORDS];
    for (size_t i = 0; i < group_count * COPIES; i++)
        *(lath_quad *)&copies[i * words] = (lath_quad){0, 0, INT64_MAX, INT64_MAX};
    add_values(copies, first, COPIES, words, groups, values, count, summed);
    for (size_t i = 0; i < group_count * COPIES; i++)
        add_to_cell(&cells[(first + i / COPIES) * words], (const lath_quad *)&copies[i * words], words);
}

static void add(int64_t *cells, const uint32_t *groups, const int64_t *values, size_t count, unsigned keep) {
    int64_t summed = keep & LATH_KEEP_SUM ? -1 : 0;
    if (keep & LATH_KEEP_EXTREMES) add_as(cells, LATH_CELL_WORDS, groups, values, count, summed);
    else add_as(cells, LATH_CELL_MIN, groups, values, count, summed);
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
