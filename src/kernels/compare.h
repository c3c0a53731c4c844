/* Testing many values at once. Results are words with a bit for each row, and arbitrary bits after the last.
 * These calls read LATH_PADDING bytes past their inputs. */
#ifndef LATH_KERNELS_COMPARE_H
#define LATH_KERNELS_COMPARE_H

#include "kernels/isa/dispatch.h"

#define LATH_NAN_RANK ((INT64_C(0x7FF) << 52) + 1)

/* An integer in the order of the floats, where the zeros are one value, and all NaNs one above infinity. */
static inline int64_t lath_float_rank(double value) {
    int64_t bits = (int64_t)lath_load64(&value), magnitude = bits & INT64_MAX;
    return magnitude >= LATH_NAN_RANK ? LATH_NAN_RANK : bits < 0 ? -magnitude : magnitude;
}

static inline double lath_float_of_rank(int64_t rank) {
    double value;
    lath_store64(&value, rank < 0 ? UINT64_C(1) << 63 | (uint64_t)-rank : (uint64_t)rank);
    return value;
}

typedef enum lath_rank_kind {
    LATH_RANK_SIGNED,   /* itself; a value of 16 bytes is clamped */
    LATH_RANK_UNSIGNED, /* itself; a value of 8 bytes less 2^63 */
    LATH_RANK_FLOAT,
} lath_rank_kind;

struct lath_compare_table {
    /* Values of `size` bytes as int64 in the same order. */
    void (*rank)(const void *values, lath_rank_kind kind, size_t size, size_t count, int64_t *out);
    /* The rank of each value / divisor as a double. `out` may be `values`. */
    void (*rank_quotients)(const int64_t *values, double divisor, size_t count, int64_t *out);
    /* Whether an odd number of cuts are above the rank. */
    void (*cut)(const int64_t *ranks, size_t count, const int64_t *cuts, size_t cut_count, uint64_t *out);
    /* a == b if `equal`, else a < b. */
    void (*pair)(const int64_t *a, const int64_t *b, size_t count, bool equal, uint64_t *out);
    /* The bit of `table` at each index. */
    void (*look_up)(const uint64_t *table, size_t table_bits, const uint32_t *indices, size_t count,
                    uint64_t *out);
    /* Where `part`, which is not empty, first is in `text`; or NULL. */
    const uint8_t *(*find)(const uint8_t *text, size_t size, const uint8_t *part, size_t part_size);
};
LATH_KERNEL_FAMILY(lath_compare)

#endif
