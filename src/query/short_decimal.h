/* A short decimal has under 16 digits, at most 9 of them after the point. In sums and medians, the nearest
 * double to one counts as that decimal. */
#ifndef LATH_QUERY_SHORT_DECIMAL_H
#define LATH_QUERY_SHORT_DECIMAL_H

#include "base/limbs.h"
#include "column/column.h"
#include "kernels/tally.h"

/* One test is enough: a short decimal is also one with as many places as its size allows. */
static inline bool lath_scale_short_decimal(double value, int64_t *scaled, int *places) {
    int64_t power = 1000000000;
    for (*places = LATH_MAX_SCALED_PLACES;
         *places && fabs(value) * (double)power >= (double)LATH_SCALED_LIMIT; --*places)
        power /= 10;
    return lath_scale_double(value, (double)power, (double)LATH_SCALED_LIMIT, scaled);
}

static inline lath_i128 lath_in_billionths(int64_t scaled, int places) {
    return (lath_i128)scaled * lath_ten_to(LATH_MAX_SCALED_PLACES - places);
}

/* Whether `value` is one, and if so that as a multiple of 10^-9. */
bool lath_short_decimal(double value, lath_i128 *billionths);

#endif
