/* Turns columns into the wider types of column/widen.h. */
#ifndef LATH_COLUMN_CAST_H
#define LATH_COLUMN_CAST_H

#include "column/column.h"

/* The memory of one column's results. All zero before the first use; it serves one target field. */
typedef struct lath_cast {
    lath_buffer values, integers;
    struct lath_cast *children;
    lath_column *views;
    size_t child_count;
    lath_buffer members; /* for each child, the position of its source */
} lath_cast;

void lath_cast_free(lath_cast *cast);

/* `in` is in Arrow's layout, unless it keeps its type or is text. `out` may borrow from it, and is valid
 * until the next call. A value that would change is LATH_CORRUPT. */
lath_status lath_cast_column(lath_cast *cast, const lath_field *from, const lath_column *in,
                             const lath_field *to, lath_column *out, lath_error *err);

/* A column of nothing but nulls. */
lath_status lath_cast_nulls(lath_cast *cast, const lath_field *to, size_t rows, lath_column *out,
                            lath_error *err);

#endif
