/* The least and greatest values of a page or a chunk, as statistics store them. */
#ifndef LATH_PARQUET_WRITE_BOUNDS_H
#define LATH_PARQUET_WRITE_BOUNDS_H

#include "parquet/write/stage.h"

enum { LATH_MAX_BOUND = 64 };

typedef struct lath_bound {
    int64_t key; /* of a number: its order key, in whichever way its stage held it */
    uint8_t bytes[LATH_MAX_BOUND];
    uint8_t size;
    bool is_exact;
} lath_bound;

/* All zero stands for no values. */
typedef struct lath_bounds {
    enum { LATH_BOUNDS_EMPTY, LATH_BOUNDS_KNOWN, LATH_BOUNDS_UNKNOWN } state;
    lath_bound min, max;
    size_t nan_count;
} lath_bounds;

static inline lath_bytes lath_bound_bytes(const lath_bound *bound) {
    return (lath_bytes){bound->bytes, bound->size};
}

lath_bounds lath_bounds_of(const lath_leaf_plan *leaf, const lath_stage *stage, size_t first, size_t count);

/* The same for byte strings by their ids, looking at each of `entries` only once. */
lath_status lath_bounds_of_ids(const lath_leaf_plan *leaf, const lath_stage *entries, const uint32_t *ids,
                               size_t count, lath_buffer *scratch, lath_bounds *out, lath_error *err);

int lath_bound_compare(const lath_leaf_plan *leaf, const lath_bound *a, const lath_bound *b);
void lath_bounds_merge(const lath_leaf_plan *leaf, lath_bounds *into, const lath_bounds *other);

#endif
