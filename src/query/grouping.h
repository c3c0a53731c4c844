/* Gives each row the number of its group, and at the end puts the groups in the order of their keys.
 *
 * Each key column has a level that numbers its values, and further levels number the pairs of two others'
 * numbers. A few keys are paired on one by one. Many are halved, so that each is a few steps from its group.
 */
#ifndef LATH_QUERY_GROUPING_H
#define LATH_QUERY_GROUPING_H

#include "query/level.h"

/* All zero is ready to be freed. */
typedef struct lath_grouping {
    const lath_field *keys;
    size_t workers;
    lath_level *levels; /* a pair comes after its left side's levels and then its right side's */
    size_t level_count;
    size_t *level_of_key;
    /* After `finish`: the groups, in order. */
    const lath_ranking *ranking;
    size_t count;
} lath_grouping;

/* `keys` are borrowed. With none there is one group, even of no rows. */
lath_status lath_grouping_init(lath_grouping *grouping, const lath_field *keys, size_t key_count,
                               size_t workers, lath_error *err);
void lath_grouping_free(lath_grouping *grouping);

/* Call it for each key of a batch in turn. */
lath_status lath_grouping_add_key(lath_grouping *grouping, size_t worker, size_t key,
                                  const lath_column *column, lath_query_scratch *scratch, lath_error *err);

/* The level whose numbers are those of whole groups. */
static inline lath_level *lath_grouping_level(const lath_grouping *grouping) {
    return &grouping->levels[grouping->level_count - 1];
}

lath_status lath_grouping_finish(lath_grouping *grouping, lath_crew *crew, lath_error *err);

/* Appends one key of at most LATH_RESULT_BATCH groups. */
lath_status lath_grouping_append_key(const lath_grouping *grouping, size_t key, const uint32_t *ranks,
                                     size_t count, lath_builder *builder, lath_error *err);

#endif
