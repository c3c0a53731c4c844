/* What is known about a CSV input. It changes only between passes. */
#ifndef LATH_CSV_TABLE_H
#define LATH_CSV_TABLE_H

#include "csv/evidence.h"
#include "csv/rows.h"

typedef struct lath_csv_column {
    lath_csv_rules rules;
    lath_csv_evidence evidence; /* batches are made with its reading */
    bool is_final;              /* the evidence is that of the whole column */
} lath_csv_column;

/* A place at which a line starts. */
typedef struct lath_csv_place {
    uint64_t offset, line;
} lath_csv_place;

typedef struct lath_csv_table {
    lath_csv_options options;
    lath_csv_layout layout;
    lath_csv_place head; /* the header, or else the first row */
    lath_csv_place data;
    bool has_header, skipped_titles;
    size_t named_columns; /* up to the last one with a name */
    lath_csv_column *columns;

    /* Of the sample. */
    size_t row_bytes;
    bool has_stray_quotes, has_inner_lines, starts_with_total;
    bool is_sampled_whole; /* it had every row, and a pass will find nothing new */
    uint64_t sampled_rows;

    lath_arena arena;
} lath_csv_table;

#endif
