/* Takes Arrow's columns apart into Parquet's levels and physical values. */
#ifndef LATH_PARQUET_WRITE_SHRED_H
#define LATH_PARQUET_WRITE_SHRED_H

#include "column/column.h"
#include "parquet/write/stage.h"

/* One worker's scratch memory. All zero is ready for use. */
typedef struct lath_shredder {
    lath_buffer entries[2], gathered, converted;
} lath_shredder;

void lath_shredder_free(lath_shredder *shredder);

/* Adds one leaf of a top-level column to its stage. */
lath_status lath_shred(lath_shredder *shredder, const lath_leaf_plan *leaf, const lath_column *column,
                       size_t rows, lath_stage *stage, lath_error *err);

#endif
