/* Making a column of some rows of another, for any type and form. */
#ifndef LATH_COLUMN_TAKE_H
#define LATH_COLUMN_TAKE_H

#include "column/column.h"
#include "column/stock.h"

/* The list is followed by LATH_PADDING spare bytes. */
typedef struct lath_rows {
    uint32_t *list;
    size_t count;
} lath_rows;

/* `out` is in one of `forms` or Arrow's layout, except that a scaled or spelled column stays so. It lies in
 * `stock`, but may borrow from `column`; a list of all its rows must be in order. `out` may be `column`. */
lath_status lath_take(const lath_field *field, const lath_column *column, lath_rows rows, unsigned forms,
                      lath_stock *stock, lath_column *out, lath_error *err);

/* The same, borrowing nothing. */
lath_status lath_take_copy(const lath_field *field, const lath_column *column, lath_rows rows,
                           lath_stock *stock, lath_column *out, lath_error *err);

#endif
