/* One file of a dataset, open for a pass. */
#ifndef LATH_PIPELINE_DATASET_VISIT_H
#define LATH_PIPELINE_DATASET_VISIT_H

#include "column/builder.h"
#include "column/cast.h"
#include "column/predicate.h"
#include "pipeline/dataset/state.h"

/* What a pass asks of the files of one shape. */
typedef struct lath_shape_plan {
    lath_scan scan;
    size_t *places;            /* for each scanned joint, its place in their batches, or SIZE_MAX */
    lath_csv_column *readings; /* for each column of CSV */
} lath_shape_plan;

/* What a pass asks of the dataset. It does not change while the pass runs. */
typedef struct lath_dataset_plan {
    const lath_dataset *dataset;
    lath_scan scan;      /* its columns are joints */
    bool is_void;        /* from the start, so it only surveys what may change a type */
    size_t first_member; /* the rows of those before it are not wanted */
    lath_shape_plan *shapes;
    lath_csv_column *key_readings; /* for each scanned joint that folders give */
} lath_dataset_plan;

/* `plan` has its first three members. */
lath_status lath_dataset_plan_make(lath_dataset_plan *plan, lath_arena *arena, lath_error *err);

/* All zero is closed. */
typedef struct lath_visit {
    lath_dataset *dataset;
    lath_member *member;
    lath_input *input;
    lath_source *source; /* NULL if the pass has no use for the file */
    size_t pieces;
    lath_scan scan;
    lath_predicate predicate;
    lath_column *keys; /* for each scanned joint, the folder's value in one row, or no rows */
    lath_arena arena;
} lath_visit;

/* Opens the file, and begins its pass on `crew`. Close the visit after a failure too. */
lath_status lath_visit_open(lath_visit *visit, const lath_dataset_plan *plan, lath_member *member,
                            lath_crew *crew, lath_held_notes *notes, lath_error *err);

/* Ends the file's pass. Sets `*is_void` if its rows do not count. */
lath_status lath_visit_end(lath_visit *visit, bool *is_void, lath_error *err);

/* A CSV file that may have shown new evidence keeps it in its table's columns, for the caller to free. */
void lath_visit_close(lath_visit *visit);

/* A worker's memory for turning a file's batches into the dataset's. All zero before the first use. */
typedef struct lath_adapter {
    lath_column *columns;
    struct lath_adapted_column *adapted;
    size_t count;
    lath_buffer zeros;
} lath_adapter;

void lath_adapter_free(lath_adapter *adapter);
lath_status lath_adapt(lath_adapter *adapter, const lath_dataset_plan *plan, const lath_visit *visit,
                       lath_batch *batch, lath_error *err);
/* For a batch of one column, which has the same place in the file's scan or is not there at all. */
lath_status lath_adapt_in_strip(lath_adapter *adapter, const lath_dataset_plan *plan, const lath_visit *visit,
                                size_t column, lath_batch *batch, lath_error *err);

#endif
