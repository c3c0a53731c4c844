/* Medians and quartiles, which may lie between two values of a column, and so need a type of their own. */
#ifndef LATH_QUERY_QUANTILE_H
#define LATH_QUERY_QUANTILE_H

#include "query/ordered.h"

enum { LATH_MEDIAN = 2 }; /* in quarters */

/* The point that is `quarters` quarters of the way from `low` to `high`. */
typedef struct lath_quantile {
    lath_value low, high;
    unsigned quarters;
} lath_quantile;

/* The type for points between numbers or times that lie from `least` to `greatest`, if those are words.
 * Halves need one more decimal place, and quarters two. */
lath_type lath_quantile_type(const lath_type *of, int64_t least, int64_t greatest, int more_places);

/* Writes the point as a value of `type`, which the call above gave. */
void lath_quantile_write(const lath_type *of, lath_quantile point, const lath_type *type, uint8_t *out);

/* The nearest double to a number or a time's count of ticks. */
double lath_value_as_double(const lath_type *type, lath_value value);

#endif
