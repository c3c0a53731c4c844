/* Cutting row groups into pieces and batches, by the footer and the scan's columns alone. */
#ifndef LATH_PARQUET_READ_PLAN_H
#define LATH_PARQUET_READ_PLAN_H

#include "column/source.h"
#include "parquet/footer.h"

/* Rows of one row group. */
typedef struct lath_pq_range {
    size_t group;
    uint64_t first, rows;
} lath_pq_range;

typedef struct lath_pq_piece {
    lath_pq_range range;
    lath_strip strip;
    size_t usual_rows; /* of a piece of this row group */
    size_t batch_rows;
} lath_pq_piece;

/* All zero is an empty plan. It keeps ranges and not pieces, of which a footer could claim any number. */
typedef struct lath_pq_plan {
    lath_buffer ranges;
    size_t pieces;
    size_t piece_bytes; /* 0 leaves it to the purpose of the scan */
} lath_pq_plan;

/* Adds rows to be read, in file order: a whole row group, or what a filter leaves of one. */
lath_status lath_pq_plan_add(lath_pq_plan *plan, const lath_pq_footer *footer, const lath_scan *scan,
                             lath_pq_range range, lath_error *err);
lath_pq_piece lath_pq_plan_piece(const lath_pq_plan *plan, size_t piece);
void lath_pq_plan_free(lath_pq_plan *plan);

#endif
