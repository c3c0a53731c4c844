/* Finds the rows of batches that pass a predicate. Each worker has its own. */
#ifndef LATH_COLUMN_MATCHER_H
#define LATH_COLUMN_MATCHER_H

#include "column/predicate.h"
#include "column/take.h"

/* All zero but for the predicate, which is borrowed, is a new one. */
typedef struct lath_matcher {
    const lath_predicate *predicate;
    struct lath_matcher_node *root;
    lath_buffer live, truths, rows;
    lath_buffer scratch[3];
} lath_matcher;

/* Only the predicate's columns are looked at. `out` is valid until the next call. */
lath_status lath_matcher_run(lath_matcher *matcher, const lath_batch *batch, lath_rows *out, lath_error *err);
void lath_matcher_free(lath_matcher *matcher);

#endif
