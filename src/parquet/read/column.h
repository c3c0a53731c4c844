/* One worker's reader of a top-level column: its leaves, and the structs, lists and maps above them. */
#ifndef LATH_PARQUET_READ_COLUMN_H
#define LATH_PARQUET_READ_COLUMN_H

#include "parquet/read/leaf.h"

typedef struct lath_pq_column_reader {
    const lath_pq_node *node;
    struct lath_pq_column_reader *parent, *children;
    lath_column *view; /* the last batch */
    lath_column *child_views;
    lath_pq_leaf_reader *leaf; /* NULL for a nested type */
    lath_buffer validity, offsets;
} lath_pq_column_reader;

/* `reader` is all zero and does not move. Free it after a failure too. */
lath_status lath_pq_column_init(lath_pq_column_reader *reader, lath_pq_file *file, const lath_pq_node *node,
                                lath_pq_workspace *space, unsigned forms, lath_column *view, lath_error *err);
void lath_pq_column_free(lath_pq_column_reader *reader);

/* Fills the view with some rows of a row group. Errors name the file, the group and the leaf. */
lath_status lath_pq_column_read(lath_pq_column_reader *reader, size_t group, uint64_t first, size_t rows,
                                lath_error *err);

#endif
