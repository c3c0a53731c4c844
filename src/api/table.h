/* What a public table is made of. */
#ifndef LATH_API_TABLE_H
#define LATH_API_TABLE_H

#include "column/arrow/sink.h"
#include <lath/table.h>

struct lath_table {
    lath_outlet outlet; /* fills it, before anyone else sees it */
    lath_holders holders;
    lath_arena arena;
    lath_field schema;
    const char **type_names;
    lath_buffer parts; /* lath_table_part */
    size_t rows;
};

typedef struct lath_table_part {
    lath_block *block;
    size_t first_row;
} lath_table_part;

/* A table of one block, or of no rows for NULL. Takes the block, and after a failure gives NULL. */
lath_status lath_table_of_block(const lath_field *schema, lath_block *block, lath_table **out,
                                lath_error *err);

#endif
