/* Making blocks of a table from those of its single columns. */
#ifndef LATH_COLUMN_ARROW_JOIN_H
#define LATH_COLUMN_ARROW_JOIN_H

#include "column/arrow/block.h"

/* `parts` has `rows` rows of each of the schema's columns in turn, in one block or several. It is empty after
 * a success. Adds to `out`. */
lath_status lath_block_join(const lath_field *schema, size_t rows, lath_block_list *parts,
                            lath_block_list *out, lath_error *err);

#endif
