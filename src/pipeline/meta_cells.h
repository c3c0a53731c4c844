/* The cells of the tables that meta makes of a Parquet file's columns. */
#ifndef LATH_PIPELINE_META_CELLS_H
#define LATH_PIPELINE_META_CELLS_H

#include "parquet/describe.h"
#include "pipeline/report.h"
#include "text/format.h"

/* Programs get those up to the bloom filter, in this order. The rest are briefer forms, for people. */
typedef enum lath_meta_cell {
    LATH_META_ROW_GROUP,
    LATH_META_COLUMN,
    LATH_META_PHYSICAL,
    LATH_META_LOGICAL,
    LATH_META_ENCODINGS,
    LATH_META_CODEC,
    LATH_META_VALUES,
    LATH_META_NULLS,
    LATH_META_BYTES,
    LATH_META_UNCOMPRESSED,
    LATH_META_PERCENT,
    LATH_META_MIN,
    LATH_META_MAX,
    LATH_META_SHORTENED,
    LATH_META_COLUMN_INDEX,
    LATH_META_OFFSET_INDEX,
    LATH_META_BLOOM_FILTER,

    LATH_META_BRIEF_PHYSICAL,
    LATH_META_BRIEF_ENCODINGS,
    LATH_META_MARKED_MIN,
    LATH_META_MARKED_MAX,
    LATH_META_INDEXES,
    LATH_META_BAR,
} lath_meta_cell;

/* By cell. */
extern const lath_field lath_meta_fields[];

typedef struct lath_meta_row {
    const lath_pq_leaf *leaf;
    size_t row_group;
    lath_pq_description about;
    double total_bytes, most_bytes; /* of the columns in the same row groups */
} lath_meta_row;

/* All zero is ready for use. */
typedef struct lath_meta_scratch {
    lath_buffer text;
    lath_formatter formatter;
} lath_meta_scratch;

lath_status lath_meta_put_cell(lath_report *report, lath_meta_cell cell, const lath_meta_row *row,
                               lath_meta_scratch *scratch, lath_error *err);

/* A footer's bytes as text: as they are if they are UTF-8, else with escapes. */
lath_status lath_meta_append_text(lath_buffer *out, lath_bytes text, lath_error *err);

#endif
