/* What a worker needs while it goes through a batch's column: room, and lists of rows. */
#ifndef LATH_QUERY_SCRATCH_H
#define LATH_QUERY_SCRATCH_H

#include "column/column.h"

/* Some rows of a column, in order. `rows` of NULL means the first `count`. */
typedef struct lath_row_set {
    const uint32_t *rows;
    size_t count;
} lath_row_set;

/* One worker's room for a column of a batch. All zero is empty. */
typedef struct lath_query_scratch {
    lath_buffer valid_rows, entries, gathered, converted, groups, scaled;
} lath_query_scratch;

void lath_query_scratch_free(lath_query_scratch *scratch);

/* Makes an unused buffer hold `count` items. Returns them, or NULL with `err` set. */
void *lath_scratch_array(lath_buffer *buffer, size_t count, size_t item_size, lath_error *err);

/* The rows that are not null. */
lath_status lath_valid_rows(const lath_column *column, lath_query_scratch *scratch, lath_row_set *out,
                            lath_error *err);

/* Those rows of an array that has a uint32 for each row. */
lath_status lath_rows_pick(lath_row_set rows, const uint32_t *from, lath_buffer *scratch,
                           const uint32_t **out, lath_error *err);

#endif
