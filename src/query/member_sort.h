/* A stable radix sort from the top digit down. Each split spreads the words' actual range over the buckets,
 * so bits that all share cost nothing. */
#ifndef LATH_QUERY_MEMBER_SORT_H
#define LATH_QUERY_MEMBER_SORT_H

#include "query/ranking.h"

typedef struct lath_buckets {
    int64_t low;
    unsigned shift;
    size_t count;
} lath_buckets;

static inline lath_buckets lath_plan_buckets(int64_t low, int64_t high, unsigned bits) {
    uint64_t span = (uint64_t)high - (uint64_t)low;
    unsigned shift = LATH_MAX(lath_bit_width(span), bits) - bits;
    return (lath_buckets){low, shift, (size_t)(span >> shift) + 1};
}

static inline size_t lath_bucket_of(lath_buckets by, int64_t word) {
    return ((uint64_t)word - (uint64_t)by.low) >> by.shift;
}

/* By their words. `spare` has room for as many. */
void lath_sort_members(lath_member *members, size_t count, lath_member *spare);

#endif
