/* What a profile keeps of one column, in bounded memory.
 *
 * A tally gives the exact range, mean and deviation. A census gives the other figures exactly, until it has
 * too many values; then a sketch and a sample give estimates. The state is split into shards, each used by
 * one thread at a time. No figure depends on their number, nor on which of them got which batch. */
#ifndef LATH_QUERY_OBSERVER_H
#define LATH_QUERY_OBSERVER_H

#include "query/census.h"
#include "query/measure.h"
#include "query/profile.h"
#include "query/sample.h"
#include "query/sketch.h"

typedef struct lath_observer_shard {
    uint64_t rows, nulls;
    lath_sample sample;
    lath_sketch sketch; /* started when the shard's census is given up */
    uint8_t own_lines[LATH_PADDING];
} lath_observer_shard;

/* All zero is ready to be freed. */
typedef struct lath_observer {
    const lath_field *field;
    size_t exact_limit; /* of distinct values */
    size_t shard_count;
    lath_observer_shard *shards;
    lath_measure measure;
    lath_census census;
    lath_arena texts; /* of the profile */
} lath_observer;

/* The more `columns` are observed together, the less memory each gets. */
lath_status lath_observer_init(lath_observer *observer, const lath_field *field, size_t columns,
                               size_t shards, lath_error *err);
void lath_observer_free(lath_observer *observer);

/* `heights` are those of query/sample.h. */
lath_status lath_observer_add(lath_observer *observer, size_t shard, const lath_column *column,
                              const uint8_t *heights, lath_query_scratch *scratch, lath_error *err);

/* The profile lasts until the observer is freed. */
lath_status lath_observer_finish(lath_observer *observer, lath_query_scratch *scratch, lath_profile *out,
                                 lath_error *err);

/* Fills in the figures of a profile that has its counts, from the finished measure and census. */
lath_status lath_observer_describe(lath_observer *observer, lath_profile *profile, lath_error *err);

#endif
