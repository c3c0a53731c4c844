/* The tests of values behind column/matcher.h.
 *
 * Each sets a bit of `out` for each row that `live` marks and that passes, before any negation. Live rows
 * are not null. The other bits are arbitrary, since testing all rows is often quicker. */
#ifndef LATH_COLUMN_LEAF_TESTS_H
#define LATH_COLUMN_LEAF_TESTS_H

#include "column/predicate.h"

typedef struct lath_trial {
    size_t rows;
    const uint64_t *live;
    uint64_t *out;
    lath_buffer *scratch; /* three */
} lath_trial;

static inline size_t lath_words_for(size_t rows) { return (rows + 63) / 64; }

/* Fills `out` from an expression in `row`. */
#define LATH_TRY_EACH_ROW(trial, passes)                                                                     \
    for (size_t word = 0; word < lath_words_for((trial)->rows); word++) {                                    \
        uint64_t passed = 0;                                                                                 \
        for (uint64_t untried = (trial)->live[word]; untried; untried &= untried - 1) {                      \
            size_t row = 64 * word + (size_t)__builtin_ctzll(untried);                                       \
            passed |= (uint64_t)(passes) << row % 64;                                                        \
        }                                                                                                    \
        (trial)->out[word] = passed;                                                                         \
    }

/* What a leaf's cuts are turned into on first use. All zero is a new one. */
typedef struct lath_cut_cache {
    bool is_made;
    int scale;         /* of the scaled form that it is for, or -1 */
    lath_buffer ranks; /* int64: the cuts that lie among the ranks of kernels/compare.h */
    size_t below;      /* the number of cuts under them all */
    lath_buffer slots; /* uint32, for a long list or one of text: a hash table of 1 + the index of a cut */
    unsigned slot_shift;
} lath_cut_cache;

/* The column is in Arrow's layout, spans or scaled. */
lath_status lath_test_cuts(const lath_predicate *leaf, lath_cut_cache *cache, const lath_column *column,
                           const lath_trial *trial, lath_error *err);

/* The columns are in any form but spelled. */
lath_status lath_test_pair(const lath_predicate *leaf, const lath_column *column, const lath_column *other,
                           const lath_trial *trial, lath_error *err);

/* The ranks of values of a fixed width up to 16 bytes, which are the values themselves or lie in `scratch`.
 */
lath_status lath_rank_values(const lath_type *type, const lath_column *column, lath_buffer *scratch,
                             const int64_t **out, lath_error *err);

#endif
