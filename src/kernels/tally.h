/* Adding a batch of values to the running figures of their groups. */
#ifndef LATH_KERNELS_TALLY_H
#define LATH_KERNELS_TALLY_H

#include "kernels/isa/dispatch.h"

#include <math.h>

/* A group's cell is its first two words, or all four. The greatest value is kept with its bits flipped,
 * so that one vector minimum moves both extremes. */
enum { LATH_CELL_COUNT, LATH_CELL_SUM, LATH_CELL_MIN, LATH_CELL_FLIPPED_MAX, LATH_CELL_WORDS };

static inline int64_t lath_cell_extreme(const int64_t *cell, bool greatest) {
    return greatest ? ~cell[LATH_CELL_FLIPPED_MAX] : cell[LATH_CELL_MIN];
}

/* What is kept besides the count. */
enum { LATH_KEEP_SUM = 1, LATH_KEEP_EXTREMES = 2 };

static inline size_t lath_cell_words(unsigned keep) {
    return keep & LATH_KEEP_EXTREMES ? LATH_CELL_WORDS : LATH_CELL_MIN;
}

struct lath_tally_table {
    /* At least the magnitude of each value, and at most twice the largest. */
    uint64_t (*bound)(const int64_t *values, size_t count);
    /* Sums wrap around. Without LATH_KEEP_SUM they stay as they are. */
    void (*add)(int64_t *cells, const uint32_t *groups, const int64_t *values, size_t count, unsigned keep);
    /* lath_scale_double() of each value. Returns whether all of them fit. */
    bool (*scale_doubles)(const double *values, size_t count, double power, double limit, int64_t *out);
    void (*increment)(uint32_t *ids, size_t count);
};
LATH_KERNEL_FAMILY(lath_tally)

/* Whether `value` is the nearest double to n / power, for an integer n smaller than `limit`, which is at
 * most 10^15. If so, value * power is two roundings from n, which is under a quarter. Adding 1.5 * 2^52
 * rounds it to an integer, and leaves that in the low bits. */
LATH_INLINE bool lath_scale_double(double value, double power, double limit, int64_t *out) {
    const double shifter = 0x1.8p52;
    double shifted = value * power + shifter, rounded = shifted - shifter;
    *out = (int64_t)(lath_load64(&shifted) - lath_load64(&shifter));
    return (rounded / power == value) & (fabs(rounded) < limit);
}

#endif
