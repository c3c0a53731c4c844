/* What a footer says of a leaf column, summed over row groups. */
#ifndef LATH_PARQUET_DESCRIBE_H
#define LATH_PARQUET_DESCRIBE_H

#include "column/scalar.h"
#include "parquet/footer.h"

typedef struct lath_pq_bound {
    lath_scalar value;
    bool is_known; /* every chunk with values has a bound that can be trusted */
    bool is_loose; /* the writer shortened it, so it may be no value of the column */
} lath_pq_bound;

typedef struct lath_pq_description {
    uint32_t encodings, codecs; /* a bit for each number; the last stands for all from there up */
    int64_t values, stored_bytes, unpacked_bytes;
    int64_t nulls; /* negative unless every chunk counts them */
    lath_pq_bound min, max;
    bool has_column_index, has_offset_index, has_bloom_filter; /* in any chunk */
} lath_pq_description;

/* Of the row groups [first, end). */
lath_pq_description lath_pq_describe(const lath_pq_footer *footer, size_t leaf, size_t first, size_t end);

/* Types as the specification names them, such as FIXED_LEN_BYTE_ARRAY(16) and DECIMAL(9,2).
 * The logical type of a leaf that has none is empty. */
lath_excerpt lath_pq_physical_text(const lath_pq_leaf *leaf);
lath_excerpt lath_pq_logical_text(const lath_pq_leaf *leaf);

#endif
