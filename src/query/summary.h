/* The state of a group-by. aggregate.c fills it; the files that make its result read it. */
#ifndef LATH_QUERY_SUMMARY_H
#define LATH_QUERY_SUMMARY_H

#include "query/aggregate.h"
#include "query/census.h"
#include "query/grouping.h"
#include "query/measure.h"
#include "query/median.h"

typedef struct lath_summary_worker {
    lath_query_scratch scratch;
    lath_buffer row_counts; /* uint64 by group, of the rows that the `counter` has not counted */
    lath_buffer key_part;   /* the values of one, for a batch */
    uint8_t own_lines[LATH_PADDING];
} lath_summary_worker;

typedef struct lath_summary {
    lath_sink sink;
    lath_query query;
    lath_crew *crew;
    const lath_field *schema;
    lath_grouping grouping;
    bool counts_rows;
    const lath_measure *counter; /* NULL, or one whose tally counts the rows that have a value in it */
    lath_measure *measures;      /* one for each column that items name */
    size_t measure_count;
    lath_census *censuses; /* beside the measures; all zero unless an item needs the values themselves */
    lath_medians *medians; /* likewise; all zero unless the census is only for a median of words */
    lath_measure **measure_of_item;
    lath_summary_worker *workers;
    lath_source *result;
    lath_arena arena;
} lath_summary;

const char *lath_statistic_name(lath_statistic statistic);

/* Some groups, by their ranks: at most LATH_RESULT_BATCH. */
typedef struct lath_group_list {
    const uint32_t *ranks;
    size_t count;
} lath_group_list;

/* A batch of the groups from `first` on, short of `end`, listed in `ranks`. */
static inline lath_group_list lath_groups_from(size_t first, size_t end, uint32_t *ranks) {
    size_t count = LATH_MIN(end - first, LATH_RESULT_BATCH);
    for (size_t i = 0; i < count; i++) ranks[i] = (uint32_t)(first + i);
    return (lath_group_list){ranks, count};
}

static inline lath_members lath_summary_group(const lath_summary *summary, lath_group_list groups, size_t i) {
    return lath_ranking_members(summary->grouping.ranking, groups.ranks[i]);
}

static inline void lath_summary_prefetch(const lath_summary *summary, const lath_measure *measure,
                                         lath_group_list groups) {
    for (size_t i = 0; i < groups.count; i++)
        lath_measure_prefetch(measure, lath_summary_group(summary, groups, i));
}

static inline const lath_census *lath_summary_census(const lath_summary *summary,
                                                     const lath_measure *measure) {
    return &summary->censuses[measure - summary->measures];
}

static inline const lath_medians *lath_summary_medians(const lath_summary *summary,
                                                       const lath_measure *measure) {
    return &summary->medians[measure - summary->measures];
}

/* The type of an item, once the grouping and the measures are finished. */
lath_status lath_summary_type(const lath_summary *summary, size_t item, lath_type *out, lath_error *err);

/* Appends the groups' values in a column of the result. */
lath_status lath_summary_append(const lath_summary *summary, size_t column, lath_group_list groups,
                                lath_builder *builder, lath_error *err);

/* Fills `order` with the uint32 ranks of the groups, or of the query's `top`, sorted by a column of the
 * result. Ties stay in the order of their keys, and nulls come last. */
lath_status lath_summary_sort(const lath_summary *summary, size_t column, const lath_field *field,
                              bool descending, lath_buffer *order, lath_error *err);

/* Names the result's columns before the first row; settles their types and the order after the last. */
lath_status lath_result_open(lath_summary *summary, lath_error *err);
lath_status lath_result_finish(lath_source *source, lath_error *err);
void lath_result_free(lath_source *source);

#endif
