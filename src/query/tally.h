/* What one worker has added up of one column, for each of its groups.
 *
 * Nothing here is ever rounded. Values are sorted into layers by their unit, each an array of integers
 * with an item for each group, and a layer exists only once a value needs it. A group's sum is the sum over
 * workers and layers of item times unit, so it does not depend on who saw which rows. */
#ifndef LATH_QUERY_TALLY_H
#define LATH_QUERY_TALLY_H

#include "kernels/tally.h"
#include "query/layer.h"
#include "query/text_extremes.h"

enum {
    /* Cells of words; for floats, of multiples of 10^-layer, then of other doubles as ordered words. */
    LATH_DOUBLES_LAYER = LATH_MAX_SCALED_PLACES + 1,
    LATH_CELL_LAYERS,
    /* Bin b holds multiples of 2^(32 * (b - LATH_UNIT_BIN)). A double is one item of at most 84 bits, so
     * an int128 has room for 2^43 of them. */
    LATH_BIN_BITS = 32,
    LATH_UNIT_BIN = 34,
    LATH_BINS = 65,
};

/* Besides the kernel's bits, and only with LATH_KEEP_SUM. */
enum { LATH_KEEP_SQUARES = 4 };

/* A sum of squares, in two's complement. Their layers are those of the cells of multiples, then those of the
 * bins, with the squares of their units. */
typedef struct lath_square_sum {
    lath_u128 low, high;
} lath_square_sum;

enum { LATH_FIRST_SQUARE_BIN = LATH_DOUBLES_LAYER, LATH_SQUARE_LAYERS = LATH_FIRST_SQUARE_BIN + LATH_BINS };

/* All zero is empty. */
typedef struct lath_tally_state {
    lath_buffer cells[LATH_CELL_LAYERS]; /* the doubles' always keep extremes */
    lath_buffer spills;                  /* int128: what cells had no room for; for floats, times 10^9 */
    lath_buffer bins[LATH_BINS];         /* int128: other doubles, and long decimals */
    lath_buffer squares[LATH_SQUARE_LAYERS];
    lath_buffer extremes, texts;     /* two lath_held_bytes, least first */
    uint64_t reach;                  /* no cell's sum has a greater magnitude */
    int scale;                       /* the one to try first on doubles */
    uint8_t own_lines[LATH_PADDING]; /* keeps the next worker's off this one's cache lines */
} lath_tally_state;

/* `keep` is a set of LATH_KEEP_ bits, the same in every call. */
lath_status lath_tally_add(lath_tally_state *tally, const lath_field *field, unsigned keep,
                           const lath_column *column, lath_row_groups groups, lath_query_scratch *scratch,
                           lath_error *err);

/* Adds ordered words, each as many times as its count says, to a tally of one group that keeps extremes. */
lath_status lath_tally_add_counted(lath_tally_state *tally, const lath_type *type, unsigned keep,
                                   const int64_t *words, const uint64_t *counts, size_t count,
                                   lath_error *err);

/* Adds a tally of the same type and `keep`, whose groups are the rows of `groups`. */
lath_status lath_tally_merge(lath_tally_state *tally, const lath_type *type, unsigned keep,
                             const lath_tally_state *other, lath_row_groups groups, lath_error *err);
void lath_tally_free(lath_tally_state *tally);

#endif
