/* Making a column of some rows of another, for any type and form. */
#ifndef LATH_COLUMN_TAKE_H
#define LATH_COLUMN_TAKE_H

#include "column/column.h"

/* The list is followed by LATH_PADDING spare bytes. */
typedef struct lath_rows {
    uint32_t *list;
    size_t count;
} lath_rows;

/* Memory for taken columns, which is used again once cleared. All zero is an empty stock. */
typedef struct lath_stock {
    lath_buffer blocks; /* lath_buffer */
    size_t current;
} lath_stock;

/* Aligned and padded like a buffer, or NULL. */
void *lath_stock_alloc(lath_stock *stock, size_t size, lath_error *err);
void lath_stock_clear(lath_stock *stock);
void lath_stock_free(lath_stock *stock);

/* `out` is in one of `forms` or Arrow's layout, except that a scaled or spelled column stays so. It lies in
 * `stock`, but may borrow from `column`; a list of all its rows must be in order. `out` may be `column`. */
lath_status lath_take(const lath_field *field, const lath_column *column, lath_rows rows, unsigned forms,
                      lath_stock *stock, lath_column *out, lath_error *err);

/* The same, borrowing nothing. */
lath_status lath_take_copy(const lath_field *field, const lath_column *column, lath_rows rows,
                           lath_stock *stock, lath_column *out, lath_error *err);

#endif
