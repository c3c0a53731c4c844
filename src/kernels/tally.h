/* Adding a batch of values to the running figures of their groups. */
#ifndef LATH_KERNELS_TALLY_H
#define LATH_KERNELS_TALLY_H

#include "kernels/isa/dispatch.h"

#include <math.h>

typedef struct lath_cell {
    int64_t count, sum, min, max;
} lath_cell;

#define LATH_EMPTY_CELL ((lath_cell){0, 0, INT64_MAX, INT64_MIN})

/* What is kept besides the count. */
enum { LATH_KEEP_SUM = 1, LATH_KEEP_EXTREMES = 2 };

struct lath_tally_table {
    /* Stops before a value that would overflow its group's sum. Returns how many it added. */
    size_t (*add)(lath_cell *cells, const uint32_t *groups, const int64_t *values, size_t count,
                  unsigned keep);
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
