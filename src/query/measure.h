/* A column that is added up: the workers' tallies, and the figures of a group that they give together. */
#ifndef LATH_QUERY_MEASURE_H
#define LATH_QUERY_MEASURE_H

#include "query/exact.h"
#include "query/tally.h"

typedef struct lath_measure {
    const lath_field *field;
    size_t column;
    unsigned keep;
    bool counts_distinct;
    lath_tally_state *tallies; /* by worker */
    /* The rest is set by lath_measure_finish(). */
    int places;                        /* of the sums */
    int64_t power;                     /* 10^places, or 0 if that is past 10^15 */
    uint32_t layers;                   /* a bit for each layer of cells in use */
    int64_t factors[LATH_CELL_LAYERS]; /* from a layer's unit to that of the sums */
    int first_bin, end_bin;
    int first_square, end_square; /* layers */
} lath_measure;

void lath_measure_finish(lath_measure *measure, size_t workers);

/* Starts loading the cells of some groups. In key order they are scattered over memory. */
void lath_measure_prefetch(const lath_measure *measure, lath_members groups);

typedef struct lath_total {
    lath_i128 sum; /* in multiples of 10^-places; without the bins */
    uint64_t count;
    bool is_one_double; /* the group has one value, `a_double`, so nothing needs rounding */
    double a_double;
    double not_finite; /* the sum of the infinities and NaNs; 0 if there are none */
} lath_total;

lath_total lath_measure_total(const lath_measure *measure, lath_members group);

/* The whole sum of a group whose total is finite, in multiples of 10^-places. */
void lath_measure_exact_sum(const lath_measure *measure, lath_members group, const lath_total *total,
                            lath_exact *out);

/* The sum divided by `count`, rounded once. */
double lath_measure_quotient(const lath_measure *measure, lath_members group, const lath_total *total,
                             uint64_t count);

/* The sample deviation of a group of at least two values. */
double lath_measure_deviation(const lath_measure *measure, lath_members group, const lath_total *total);

/* The least or greatest value, as query/ordered.h has it. False, or NULL `data`, if there is none. */
bool lath_measure_extreme_word(const lath_measure *measure, lath_members group, bool greatest, int64_t *out);
lath_bytes lath_measure_extreme_bytes(const lath_measure *measure, lath_members group, bool greatest);

#endif
