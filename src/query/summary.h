/* The state of a group-by. aggregate.c fills it; result.c and challenge.c read it. */
#ifndef LATH_QUERY_SUMMARY_H
#define LATH_QUERY_SUMMARY_H

#include "query/aggregate.h"
#include "query/measure.h"

typedef struct lath_summary_worker {
    lath_query_scratch scratch;
    lath_buffer row_counts; /* uint64 by group, if the query counts rows */
    uint8_t own_lines[LATH_PADDING];
} lath_summary_worker;

typedef struct lath_summary {
    lath_sink sink;
    lath_query query;
    lath_crew *crew;
    lath_grouping grouping;
    bool counts_rows;
    lath_measure *measures; /* one for each column that items name */
    size_t measure_count;
    lath_measure **measure_of_item;
    lath_summary_worker *workers;
    lath_source *result;
    lath_arena arena;
} lath_summary;

const char *lath_statistic_name(lath_statistic statistic);

/* Settles the result's types, once the grouping and the measures are finished. */
lath_status lath_result_open(lath_summary *summary, lath_error *err);
void lath_result_free(lath_source *source);

#endif
