/* The distinct values of a column, in order, and how many rows have each; for each group, if there are keys.
 * Distinct counts, quantiles and the most common values all come from it. */
#ifndef LATH_QUERY_CENSUS_H
#define LATH_QUERY_CENSUS_H

#include "query/level.h"
#include "query/quantile.h"

/* All zero is ready to be freed. */
typedef struct lath_census {
    lath_level values;
    lath_level *groups; /* borrowed; NULL if all rows are one group */
    lath_level pairs;   /* of a group and a value */
    bool counts_rows;   /* set it before the first batch, if more than distinct counts are wanted */
    struct lath_census_counts *counts; /* by worker */
    lath_buffer starts;                /* uint32: each group's first entry */
    lath_buffer rows_before;           /* uint64: the rows of all earlier entries */
} lath_census;

lath_status lath_census_init(lath_census *census, const lath_field *field, lath_level *groups, size_t workers,
                             lath_error *err);
void lath_census_free(lath_census *census);
static inline bool lath_census_is_open(const lath_census *census) { return census->counts != NULL; }

/* `groups` must have just numbered the same batch. */
lath_status lath_census_add(lath_census *census, size_t worker, const lath_column *column,
                            lath_query_scratch *scratch, lath_error *err);

/* How many rows have each key of a worker's table, in a census with no groups; NULL if it has no keys. */
const uint64_t *lath_census_worker_rows(const lath_census *census, size_t worker);

/* The uint64 counts of a worker's rows, by number in the last level. */
lath_buffer *lath_census_row_layer(const lath_census *census, size_t worker);

/* How many values, or pairs of a group and a value, a worker has seen. */
size_t lath_census_worker_keys(const lath_census *census, size_t worker);

/* Drops what one worker has added to a census with no groups. */
void lath_census_forget(lath_census *census, size_t worker);

/* `groups` must be ranked. Without them `crew` may be NULL. */
lath_status lath_census_finish(lath_census *census, lath_crew *crew, lath_error *err);

/* An entry is a value of one group. Those of a group are consecutive and in order, and none is null. */
typedef struct lath_entries {
    size_t first, count;
} lath_entries;

lath_entries lath_census_entries(const lath_census *census, size_t group_rank);
lath_value lath_census_value(const lath_census *census, size_t entry);
uint64_t lath_census_rows(const lath_census *census, size_t entry);

/* The entry that holds a row, counted from the first of `entries`. */
size_t lath_census_entry_of_row(const lath_census *census, lath_entries entries, uint64_t row);

/* Where values are words: how many rows of `entries` are below one, or up to it. */
uint64_t lath_census_rows_below(const lath_census *census, lath_entries entries, int64_t word, bool or_equal);

/* The place that is `quarters` quarters of the way through the rows of one or more entries. */
lath_quantile lath_census_quantile(const lath_census *census, lath_entries entries, unsigned quarters);

#endif
