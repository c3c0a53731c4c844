/* The evidence of columns that several files share, so that they read as their concatenation would.
 *
 * What a point or a comma means depends on a file's separator. So the files of each separator make a
 * family, which shares all its evidence with the others but that on marks. */
#ifndef LATH_CSV_POOL_H
#define LATH_CSV_POOL_H

#include "csv/table.h"

typedef struct lath_csv_family {
    uint8_t delimiter;
    lath_csv_column *columns; /* where none of its files has the column, the rules have no delimiter */
    size_t *files;            /* for each column, the file that last changed its reading */
} lath_csv_family;

/* All zero but for `column_count` is an empty pool. */
typedef struct lath_csv_pool {
    size_t column_count, family_count;
    lath_csv_family *families;
    lath_arena arena;
} lath_csv_pool;

/* Adds one file's evidence to that of others with its separator, or to a column that is all zero.
 * `*decider` becomes `file` if that changes the reading. */
void lath_csv_gather(lath_csv_column *column, size_t *decider, const lath_csv_column *found, size_t file);

lath_status lath_csv_pool_add(lath_csv_pool *pool, size_t column, const lath_csv_column *found, size_t file,
                              lath_error *err);

/* Lets the families, and the columns of each, learn from each other. */
void lath_csv_pool_share(lath_csv_pool *pool);

/* Makes a column final. What is in doubt becomes text; with a stated type it keeps its problem. */
void lath_csv_pool_conclude(lath_csv_pool *pool, size_t column);

/* Of a separator that was added. */
const lath_csv_family *lath_csv_pool_family(const lath_csv_pool *pool, uint8_t delimiter);

#endif
