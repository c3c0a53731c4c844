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

/* Sets the reader up for a column. It is all zero, or has read another column, whose memory it may keep. It
 * does not move. Free it after a failure too. */
lath_status lath_pq_column_aim(lath_pq_column_reader *reader, const lath_pq_node *node,
                               lath_pq_setting setting, lath_column *view, lath_error *err);
/* Leaves it all zero. */
void lath_pq_column_free(lath_pq_column_reader *reader);

/* After the last rows read. 0 for a nested type. */
static inline size_t lath_pq_column_rows_in_page(const lath_pq_column_reader *reader) {
    return reader->leaf ? reader->leaf->levels.left : 0;
}

/* Fills the view with some rows of a row group. Errors name the file, the group and the leaf. */
lath_status lath_pq_column_read(lath_pq_column_reader *reader, size_t group, uint64_t first, size_t rows,
                                lath_error *err);

#endif
