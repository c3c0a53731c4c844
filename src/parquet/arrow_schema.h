/* The key ARROW:schema, which holds what Arrow's types say and Parquet's cannot. It may be stale, so each
 * field of it counts only where it fits the field of that name. */
#ifndef LATH_PARQUET_ARROW_SCHEMA_H
#define LATH_PARQUET_ARROW_SCHEMA_H

#include "parquet/schema.h"

/* Restores time zones, durations and metadata from the key in the root's metadata; no value changes its
 * width or meaning. A damaged key is ignored. What the fields gain lies in `arena`. */
lath_status lath_arrow_schema_apply(const lath_pq_schema *schema, lath_arena *arena, lath_error *err);

/* The key-value metadata of a file that stores `root` as `stored`: the root's, with a new ARROW:schema.
 * That keeps from the old one what lath's types do not tell apart, such as dictionaries and large strings.
 * `distinct` bounds, for each leaf, the entries of a dictionary that a reader makes of it. */
lath_status lath_arrow_schema_describe(const lath_field *root, const lath_pq_schema *stored,
                                       const uint64_t *distinct, lath_arena *arena,
                                       const lath_key_value **metadata, size_t *count, lath_error *err);

#endif
