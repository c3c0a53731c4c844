/* The sections of a page's body. `scratch` is the worker's, and stays empty. */
#ifndef LATH_PARQUET_WRITE_ENCODINGS_H
#define LATH_PARQUET_WRITE_ENCODINGS_H

#include "parquet/write/stage.h"

/* Appends the repetition and definition levels that the leaf has, each behind its length. */
lath_status lath_encode_levels(const lath_leaf_plan *leaf, const lath_stage *stage, lath_stage_range range,
                               lath_buffer *scratch, lath_buffer *out, lath_error *err);

/* Appends `count` values from `first` on, in an encoding that fits the leaf and needs no dictionary. */
lath_status lath_encode_values(lath_pq_encoding encoding, const lath_leaf_plan *leaf, const lath_stage *stage,
                               size_t first, size_t count, lath_buffer *scratch, lath_buffer *out,
                               lath_error *err);

/* Appends ids of `width` bits, behind that width. */
lath_status lath_encode_ids(const uint32_t *ids, size_t count, unsigned width, lath_buffer *out,
                            lath_error *err);

#endif
