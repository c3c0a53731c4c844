/* What the files behind query/tally.h share: values on their way into a tally, and the steps that add them.
 */
#ifndef LATH_QUERY_ADDENDS_H
#define LATH_QUERY_ADDENDS_H

#include "query/tally.h"

/* The values of a batch that are not null, and their groups. */
typedef struct lath_addends {
    lath_tally_state *tally;
    const lath_type *type;
    unsigned keep;
    lath_ordered values;
    lath_row_groups groups;
    size_t count;
    const uint64_t *weights; /* NULL, or how many times each value counts in the wide layers */
} lath_addends;

static inline size_t lath_addend_group(const lath_addends *in, size_t row) {
    return in->groups.limit == 1 ? LATH_NULL_GROUP : in->groups.of_row[row];
}

static inline lath_status lath_tally_add_wide(const lath_addends *in, lath_buffer *layer, size_t row,
                                              lath_i128 value, lath_error *err) {
    if (LATH_UNLIKELY(layer->size != in->groups.limit * sizeof value))
        LATH_TRY(lath_layer_cover(layer, in->groups.limit, sizeof value, err));
    if (in->weights) value *= in->weights[row];
    ((lath_i128 *)layer->data)[lath_addend_group(in, row)] += value;
    return LATH_OK;
}

static inline void lath_square_sum_add(lath_square_sum *sum, lath_square_sum by) {
    sum->high += by.high + __builtin_add_overflow(sum->low, by.low, &sum->low);
}

static inline lath_square_sum lath_square_sum_times(lath_square_sum square, uint64_t factor) {
    lath_u128 carry = ((square.low >> 64) * factor + ((square.low & UINT64_MAX) * factor >> 64)) >> 64;
    return (lath_square_sum){square.low * factor, square.high * factor + carry};
}

static inline lath_status lath_tally_add_square(const lath_addends *in, size_t layer, size_t row,
                                                lath_square_sum square, lath_error *err) {
    lath_buffer *squares = &in->tally->squares[layer];
    if (LATH_UNLIKELY(squares->size != in->groups.limit * sizeof square))
        LATH_TRY(lath_layer_cover(squares, in->groups.limit, sizeof square, err));
    if (in->weights) square = lath_square_sum_times(square, in->weights[row]);
    lath_square_sum_add((lath_square_sum *)squares->data + lath_addend_group(in, row), square);
    return LATH_OK;
}

static inline lath_square_sum lath_square_of(int64_t word) {
    return (lath_square_sum){(lath_u128)((lath_i128)word * word), 0};
}

static inline void lath_cell_widen(int64_t *cell, int64_t least, int64_t greatest) {
    cell[LATH_CELL_MIN] = LATH_MIN(cell[LATH_CELL_MIN], least);
    cell[LATH_CELL_FLIPPED_MAX] = LATH_MIN(cell[LATH_CELL_FLIPPED_MAX], ~greatest);
}

static inline lath_held_bytes *lath_tally_extremes(const lath_tally_state *tally, size_t group) {
    return (lath_held_bytes *)tally->extremes.data + 2 * group;
}

/* Lengthens a layer of cells with empty ones to hold `groups`. */
lath_status lath_tally_cover_cells(lath_buffer *layer, size_t groups, unsigned keep, lath_error *err);

/* What the cell has no room for goes to the spills. */
lath_status lath_tally_add_to_sum(const lath_addends *in, int layer, size_t row, int64_t *cell,
                                  lath_i128 addend, lath_error *err);

/* Adds a word for each row to a layer of cells. */
lath_status lath_tally_add_to_cells(const lath_addends *in, int layer, const int64_t *words, unsigned keep,
                                    lath_error *err);

/* Adds one row to the sums, but not to a cell. */
lath_status lath_tally_add_double(const lath_addends *in, size_t row, double value, lath_error *err);

/* Adds all rows, whose words are doubles. */
lath_status lath_tally_add_doubles(const lath_addends *in, lath_query_scratch *scratch, lath_error *err);

#endif
