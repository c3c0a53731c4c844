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
} lath_query;

/* `schema`, `crew` and what `query` points to are borrowed until the sink is closed.
 * A column whose type does not suit its use is LATH_USAGE. */
lath_status lath_aggregate_open(const lath_field *schema, const lath_query *query, lath_crew *crew,
                                lath_sink **out, lath_error *err);

/* The groups, sorted by key, once the sink has finished. The sink owns the source: closing the source
 * does nothing. Scan it with the sink's crew. */
lath_source *lath_aggregate_result(lath_sink *sink);

#endif
