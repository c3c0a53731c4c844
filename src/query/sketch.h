/* Estimates how many distinct values there are, in 16 KiB: a HyperLogLog. Its state depends only on the set
 * of values. The standard error is 1.04 / sqrt(2^14), or 0.8%. */
#ifndef LATH_QUERY_SKETCH_H
#define LATH_QUERY_SKETCH_H

#include "column/key_table.h"
#include "query/ordered.h"

/* All zero is empty, and has no memory. */
typedef struct lath_sketch {
    lath_buffer registers;
} lath_sketch;

lath_status lath_sketch_start(lath_sketch *sketch, lath_error *err);
static inline bool lath_sketch_is_started(const lath_sketch *sketch) { return sketch->registers.size != 0; }
static inline void lath_sketch_free(lath_sketch *sketch) { lath_buffer_free(&sketch->registers); }

/* The rest are for sketches that are started. */
void lath_sketch_add(lath_sketch *sketch, lath_ordered values, size_t count);
void lath_sketch_add_table(lath_sketch *sketch, const lath_key_table *table);
void lath_sketch_merge(lath_sketch *sketch, const lath_sketch *other);
uint64_t lath_sketch_estimate(const lath_sketch *sketch);

#endif
