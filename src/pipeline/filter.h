/* The step of a pass that drops the rows that fail --where. */
#ifndef LATH_PIPELINE_FILTER_H
#define LATH_PIPELINE_FILTER_H

#include "column/matcher.h"
#include "pipeline/pass.h"

/* All zero can be freed. */
typedef struct lath_filter {
    lath_predicate predicate; /* over the source's batches */
    struct lath_filter_worker *workers;
    struct lath_filter_slot *slots;
    size_t worker_count, slot_count;
    /* Of the sink's columns. */
    size_t column_count;
    const size_t *places; /* in the source's batches */
    const lath_field **fields;
    const unsigned *forms; /* or NULL */
} lath_filter;

/* `scan` has the pass's columns and the filter's. It gets the predicate, and `forms`, which are its own, get
 * those that the filter needs or can undo. The filter lies in `arena`, but for what its workers gather. */
lath_status lath_filter_init(lath_filter *filter, const lath_pass *pass, const size_t *places,
                             lath_scan *scan, unsigned *forms, lath_arena *arena, lath_error *err);
void lath_filter_free(lath_filter *filter);

/* Turns a source's batch into one for the sink, which may have no rows. Valid until the worker's next call.
 */
lath_status lath_filter_apply(lath_filter *filter, size_t worker, lath_batch *batch, lath_error *err);

/* Under a limit, only the pieces before it tell how many of a piece's rows are wanted. So its worker keeps
 * copies in the slot, up to `limit` rows in all, and says whether it has that many. */
lath_status lath_filter_hold(lath_filter *filter, lath_turn turn, const lath_batch *batch, uint64_t limit,
                             bool *is_full, lath_error *err);

typedef struct lath_held_rows {
    const lath_batch *batches;
    size_t count;
} lath_held_rows;

/* Empties the slot. The batches are valid until it next holds any. */
lath_held_rows lath_filter_release(lath_filter *filter, size_t slot);

#endif
