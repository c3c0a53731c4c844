/* Memory for the columns of a batch, which is used again once cleared. */
#ifndef LATH_COLUMN_STOCK_H
#define LATH_COLUMN_STOCK_H

#include "base/memory.h"

/* All zero is an empty stock. */
typedef struct lath_stock {
    lath_buffer blocks; /* lath_buffer */
    size_t current;
} lath_stock;

/* Aligned and padded like a buffer, or NULL. */
void *lath_stock_alloc(lath_stock *stock, size_t size, lath_error *err);
void lath_stock_clear(lath_stock *stock);
void lath_stock_free(lath_stock *stock);

#endif
