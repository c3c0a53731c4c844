/* The sink that makes a block of each piece, or of the strips that share some rows. */
#ifndef LATH_COLUMN_ARROW_SINK_H
#define LATH_COLUMN_ARROW_SINK_H

#include "column/arrow/block.h"
#include "column/sink.h"

/* Where the blocks go, one call at a time. */
typedef struct lath_outlet {
    /* Comes before the first block of a pass, and voids those of any pass before. The schema is borrowed
     * for the call. */
    lath_status (*begin)(struct lath_outlet *outlet, const lath_field *schema, lath_error *err);
    /* Takes the block, after a failure too. */
    lath_status (*take)(struct lath_outlet *outlet, lath_block *block, lath_error *err);
    bool is_irrevocable; /* so it must begin only once */
} lath_outlet;

/* `schema` and `outlet` are borrowed until the sink is closed. */
lath_status lath_block_sink_open(const lath_field *schema, lath_outlet *outlet, const lath_crew *crew,
                                 lath_sink **out, lath_error *err);

#endif
