/* Planning only the rows that a scan's predicate may pass. */
#ifndef LATH_PARQUET_READ_PRUNE_H
#define LATH_PARQUET_READ_PRUNE_H

#include "parquet/read/plan.h"

/* Adds them for every row group. `tested` marks the predicate's columns among the scan's. */
lath_status lath_pq_plan_pruned(lath_pq_plan *plan, lath_input *input, const lath_pq_footer *footer,
                                const lath_scan *scan, const bool *tested, lath_error *err);

#endif
