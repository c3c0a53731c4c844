/* Gives each row the number of its group, and at the end puts the groups in the order of their keys.
 *
 * Each key column has a table that numbers its values. With several columns, the numbers of the first two
 * form a pair that a further table numbers, which pairs with the third column's, and so on. */
#ifndef LATH_QUERY_GROUPING_H
#define LATH_QUERY_GROUPING_H

#include "query/ordered.h"
#include "query/ranking.h"

/* All zero is ready to be freed. */
typedef struct lath_grouping {
    const lath_field *schema;
    const size_t *keys;
    size_t key_count, workers;
    struct lath_key_level *levels;
    size_t level_count;
    /* After `finish`: the groups, in order. */
    const lath_ranking *ranking;
    size_t count;
} lath_grouping;

/* `schema` and `keys` are borrowed. With no keys there is one group, even of no rows. */
lath_status lath_grouping_init(lath_grouping *grouping, const lath_field *schema, const size_t *keys,
                               size_t key_count, size_t workers, lath_error *err);
void lath_grouping_free(lath_grouping *grouping);

/* The group of each row of a batch, in a worker's own numbering. */
typedef struct lath_row_groups {
    const uint32_t *of_row; /* valid until the worker's next batch */
    size_t limit;           /* above all of the worker's group numbers so far */
} lath_row_groups;

lath_status lath_grouping_assign(lath_grouping *grouping, size_t worker, const lath_batch *batch,
                                 lath_query_scratch *scratch, lath_row_groups *out, lath_error *err);

lath_status lath_grouping_finish(lath_grouping *grouping, lath_crew *crew, lath_error *err);

/* Appends one key of at most LATH_RESULT_BATCH groups. */
lath_status lath_grouping_append_key(const lath_grouping *grouping, size_t key, size_t first, size_t count,
                                     lath_builder *builder, lath_error *err);

#endif
