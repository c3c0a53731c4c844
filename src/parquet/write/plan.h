/* What the schema and the options settle before any row is seen. */
#ifndef LATH_PARQUET_WRITE_PLAN_H
#define LATH_PARQUET_WRITE_PLAN_H

#include "base/codec.h"
#include "kernels/narrow.h"
#include "parquet/schema.h"
#include "parquet/write/write.h"

/* How Arrow's values become physical ones. */
typedef enum lath_conversion {
    LATH_FROM_SIGNED, /* floats too */
    LATH_FROM_UNSIGNED,
    LATH_FROM_BITS,
    LATH_FROM_SECONDS,
    LATH_FROM_DECIMAL,
    LATH_FROM_TEXT,
    LATH_FROM_FIXED,
} lath_conversion;

/* One field on the way from the root to a leaf. */
typedef struct lath_leaf_step {
    size_t position; /* among its parent's children */
    bool optional, repeats;
} lath_leaf_step;

typedef struct lath_leaf_plan {
    const lath_pq_leaf *stored;
    const lath_leaf_step *steps;
    size_t step_count;
    size_t arrow_width, width; /* of a value before and after conversion; a bool takes a byte */
    lath_conversion conversion;
    lath_pq_physical physical;
    lath_number_order order;
    lath_pq_encoding encoding; /* if `has_encoding`; else each chunk chooses */
    uint8_t max_definition, max_repetition;
    bool is_number;        /* else a byte string */
    bool has_whole_bounds; /* a part of a value would be no value of the type */
    bool has_order, has_encoding, has_bloom;
} lath_leaf_plan;

typedef struct lath_write_plan {
    lath_pq_schema schema;
    lath_leaf_plan *leaves;
    size_t leaf_count;
    lath_codec codec;
    int level;
    bool compat;
} lath_write_plan;

/* The plan lies in `arena`, and borrows `schema`. */
lath_status lath_write_plan_make(const lath_field *schema, const lath_parquet_write_options *options,
                                 lath_arena *arena, lath_write_plan *out, lath_error *err);

/* The bytes that PLAIN puts before each value. */
static inline uint32_t lath_leaf_prefix(const lath_leaf_plan *leaf) {
    return leaf->physical == LATH_PQ_BYTE_ARRAY ? sizeof(uint32_t) : 0;
}

static inline bool lath_leaf_is_integer(const lath_leaf_plan *leaf) {
    return leaf->physical == LATH_PQ_INT32 || leaf->physical == LATH_PQ_INT64;
}

#endif
