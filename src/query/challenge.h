/* The output of the One Billion Row Challenge: `{key=min/mean/max, ...}`. */
#ifndef LATH_QUERY_CHALLENGE_H
#define LATH_QUERY_CHALLENGE_H

#include "base/output.h"
#include "query/aggregate.h"

/* LATH_USAGE unless the query has one key, and the min, mean and max of one column in any order. */
lath_status lath_challenge_check(const lath_query *query, lath_error *err);

/* Writes the groups of a finished aggregate sink whose query passed the check. */
lath_status lath_challenge_write(lath_sink *aggregate, lath_output *output, lath_error *err);

#endif
