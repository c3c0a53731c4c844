/* Schemas and blocks as the structures of Arrow's C data interface. */
#ifndef LATH_COLUMN_ARROW_EXPORT_H
#define LATH_COLUMN_ARROW_EXPORT_H

#include "column/arrow/block.h"
#include <lath/arrow.h>

/* The result borrows nothing. */
lath_status lath_arrow_export_schema(const lath_field *schema, struct ArrowSchema *out, lath_error *err);

/* The result holds the block, and borrows nothing else. */
lath_status lath_arrow_export_block(const lath_field *schema, lath_block *block, struct ArrowArray *out,
                                    lath_error *err);

/* What a callback of a stream returns. */
int lath_arrow_code(lath_status status);

#endif
