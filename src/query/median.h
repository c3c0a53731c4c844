/* The medians of a column of words that has many distinct values. Counting each in a census would then cost
 * more than keeping it, so most rows are only listed, and a median is selected from both. */
#ifndef LATH_QUERY_MEDIAN_H
#define LATH_QUERY_MEDIAN_H

#include "query/census.h"

/* All zero is ready to be freed. */
typedef struct lath_medians {
    lath_census *census;              /* borrowed */
    const lath_level *groups;         /* borrowed */
    struct lath_median_list *lists;   /* by worker */
    bool has_listed;                  /* after `finish`; else the census has every row */
    int64_t least, greatest;          /* of the listed words */
    lath_buffer words, starts, found; /* by group */
} lath_medians;

lath_status lath_medians_init(lath_medians *medians, lath_census *census, const lath_level *groups,
                              lath_error *err);
void lath_medians_free(lath_medians *medians);

/* In place of lath_census_add(). */
lath_status lath_medians_add(lath_medians *medians, size_t worker, const lath_column *column,
                             lath_query_scratch *scratch, lath_error *err);

/* After lath_census_finish(). `ranking` has the `count` groups. */
lath_status lath_medians_finish(lath_medians *medians, const lath_ranking *ranking, size_t count,
                                lath_crew *crew, lath_error *err);

/* False if none of the group's rows was listed, so that its median is the census's. */
bool lath_medians_get(const lath_medians *medians, size_t group_rank, lath_quantile *out);

#endif
