/* The figures of every column, as a sink. docs/stats.md has the rules. */
#ifndef LATH_QUERY_PROFILE_H
#define LATH_QUERY_PROFILE_H

#include "column/sink.h"

enum { LATH_QUARTILES = 3, LATH_TOP_VALUES = 3, LATH_HISTOGRAM_BINS = 16 };

typedef struct lath_common_value {
    lath_bytes text;
    uint64_t rows;
} lath_common_value;

/* Values are text, as a CSV output spells them. One that the column lacks has NULL `data`. */
typedef struct lath_profile {
    const lath_field *field;
    uint64_t count, nulls; /* `count` is of the values that are not null */
    uint64_t distinct;     /* unless the type is nested */
    lath_bytes min, max, quartiles[LATH_QUARTILES];
    bool has_mean, has_deviation;
    double mean, deviation;
    lath_common_value top[LATH_TOP_VALUES];
    uint64_t histogram[LATH_HISTOGRAM_BINS];
    size_t top_count, bin_count;
    bool is_estimated; /* `distinct`, `quartiles`, `top` and `histogram` are; the others never */
} lath_profile;

typedef struct lath_profiles {
    const lath_profile *items;
    size_t count;
    uint64_t rows;
    size_t columns; /* of the table; nested ones have several profiles */
} lath_profiles;

/* `schema` and `crew` are borrowed until the sink is closed. */
lath_status lath_profile_open(const lath_field *schema, lath_crew *crew, lath_sink **out, lath_error *err);

/* Once the sink has finished, and until it is closed. */
lath_profiles lath_profile_result(const lath_sink *sink);

#endif
