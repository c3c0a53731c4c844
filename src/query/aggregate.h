/* Group-by as a sink. docs/aggregation.md has the rules. */
#ifndef LATH_QUERY_AGGREGATE_H
#define LATH_QUERY_AGGREGATE_H

#include "column/sink.h"
#include "column/source.h"

typedef enum lath_statistic {
    LATH_STATISTIC_COUNT, /* of rows; has no column */
    LATH_STATISTIC_SUM,
    LATH_STATISTIC_MIN,
    LATH_STATISTIC_MAX,
    LATH_STATISTIC_MEAN,
    LATH_STATISTIC_STD,
    LATH_STATISTIC_DISTINCT,
    LATH_STATISTIC_MEDIAN,
} lath_statistic;

typedef struct lath_query_item {
    lath_statistic statistic;
    size_t column;
} lath_query_item;

/* Columns are positions in the sink's schema. The result has the keys, then the items. */
typedef struct lath_query {
    const size_t *keys;
    size_t key_count;
    const lath_query_item *items;
    size_t item_count;
    const struct lath_key_part *key_parts; /* NULL, or for each key the part of its column that counts */
    const char *sort;                      /* NULL, or a column of the result, perhaps with :asc or :desc */
    uint64_t top;                          /* if not 0, no more groups than this will be read */
    bool stays_here; /* no state is saved for another process, so medians may list their rows */
} lath_query;

/* `schema`, `crew` and what `query` points to are borrowed until the sink is closed.
 * A column whose type does not suit its use is LATH_USAGE. */
lath_status lath_aggregate_open(const lath_field *schema, const lath_query *query, lath_crew *crew,
                                lath_sink **out, lath_error *err);

/* The groups, in order, once the sink has finished. The sink owns the source, which has no
 * `close`. Scan it with the sink's crew. */
lath_source *lath_aggregate_result(lath_sink *sink);

#endif
