/* One worker's way through a piece: all columns a batch at a time, or a strip a column at a time. */
#ifndef LATH_PARQUET_READ_WORKER_H
#define LATH_PARQUET_READ_WORKER_H

#include "column/matcher.h"
#include "parquet/read/column.h"
#include "parquet/read/plan.h"

/* What the workers of a pass have in common. */
typedef struct lath_pq_pass {
    lath_pq_file *file;
    lath_scan scan;
    bool *tested; /* for each scanned column, whether the predicate reads it */
    size_t worker_count;
    atomic_uint *int96_seen; /* for each leaf; NULL if all units are settled */
} lath_pq_pass;

typedef struct lath_pq_worker {
    const lath_pq_pass *pass;
    lath_pq_workspace space;
    lath_pq_column_reader *readers; /* each is set up when it is first needed */
    lath_column *views;
    lath_pq_piece piece;
    lath_strip_place place; /* in the piece; one that is no strip counts as a single column */
    bool is_void;           /* the piece has an INT96 value beyond nanoseconds */
    /* For strips. A whole chunk leaves nothing to come back to, so one reader serves them all. */
    lath_pq_column_reader roaming;
    /* For rows. */
    size_t first_column;
    bool goes_back; /* through the columns */
    /* With a predicate. */
    lath_matcher matcher;
    lath_stock stock;
    size_t untested_batches; /* still to come */
} lath_pq_worker;

lath_status lath_pq_worker_open(const lath_pq_pass *pass, lath_pq_worker **out, lath_error *err);
void lath_pq_worker_close(lath_pq_worker *worker); /* accepts NULL */

/* `index` is the worker's own. */
lath_status lath_pq_worker_start(lath_pq_worker *worker, size_t index, lath_pq_piece piece, lath_error *err);
bool lath_pq_worker_is_done(const lath_pq_worker *worker);

/* Comes while the worker is not done. A predicate may leave the batch without rows. */
lath_status lath_pq_worker_read(lath_pq_worker *worker, lath_batch *out, lath_error *err);

#endif
