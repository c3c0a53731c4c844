/* Merges the workers' key tables by sorting them together. The result must be sorted anyway, and equal
 * keys then lie side by side, so nothing is hashed twice. */
#ifndef LATH_QUERY_RANKING_H
#define LATH_QUERY_RANKING_H

#include "base/crew.h"
#include "column/key_table.h"

/* A worker numbers its groups by their ids in its key table, plus 1. */
enum { LATH_NULL_GROUP = 0 };

/* One worker's share of a group. */
typedef struct lath_member {
    int64_t word; /* the key, where keys are words */
    uint32_t worker, group;
} lath_member;

typedef struct lath_members {
    const lath_member *first, *end;
} lath_members;

/* The distinct keys of all workers, in order, and after them the null key. All zero is empty. */
typedef struct lath_ranking {
    size_t count; /* without the null key */
    lath_buffer members, starts;
} lath_ranking;

/* `tables` has one table for each worker, all of int64 words or all of text. Only their values are read.
 * A key's members are in the order of their workers, then of their groups. Call it as worker 0, or with a
 * NULL crew. Free the ranking after a failure too. */
lath_status lath_ranking_build(lath_ranking *ranking, const lath_key_table *const *tables, size_t workers,
                               lath_crew *crew, lath_error *err);
void lath_ranking_free(lath_ranking *ranking);

/* A `rank` of `count` is the null key, of which every worker is a member. */
static inline lath_members lath_ranking_members(const lath_ranking *ranking, size_t rank) {
    const lath_member *members = (const lath_member *)ranking->members.data;
    const uint32_t *starts = (const uint32_t *)ranking->starts.data;
    return (lath_members){members + starts[rank], members + starts[rank + 1]};
}

#endif
