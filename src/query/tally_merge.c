/* Adds a saved tally to another. */
#include "query/addends.h"

static lath_status merge_cell(const lath_addends *in, int layer, size_t row, const int64_t *from,
                              size_t words, lath_error *err) {
    int64_t *cell = (int64_t *)in->tally->cells[layer].data + lath_addend_group(in, row) * words;
    cell[LATH_CELL_COUNT] += from[LATH_CELL_COUNT];
    if (words == LATH_CELL_WORDS)
        lath_cell_widen(cell, lath_cell_extreme(from, false), lath_cell_extreme(from, true));
    if (!(in->keep & LATH_KEEP_SUM) || layer == LATH_DOUBLES_LAYER) return LATH_OK;
    return lath_tally_add_to_sum(in, layer, row, cell, from[LATH_CELL_SUM], err);
}

static lath_status merge_extreme_bytes(const lath_addends *in, const lath_tally_state *other, size_t row,
                                       lath_error *err) {
    size_t group = lath_addend_group(in, row);
    bool is_first = !((const int64_t *)in->tally->cells[0].data)[group * LATH_CELL_WORDS + LATH_CELL_COUNT];
    const lath_held_bytes *held = lath_tally_extremes(other, row);
    for (size_t i = 0; i < 2; i++)
        LATH_TRY(lath_extremes_widen(lath_tally_extremes(in->tally, group), &in->tally->texts, is_first && !i,
                                     (lath_bytes){other->texts.data + held[i].offset, held[i].size}, err));
    return LATH_OK;
}

static lath_status merge_cells(const lath_addends *in, const lath_tally_state *other, int layer,
                               lath_error *err) {
    unsigned keep = layer == LATH_DOUBLES_LAYER ? LATH_KEEP_EXTREMES : in->keep;
    size_t words = lath_cell_words(keep), count = other->cells[layer].size / sizeof(int64_t) / words;
    bool has_bytes = !layer && other->extremes.size;
    if (count) LATH_TRY(lath_tally_cover_cells(&in->tally->cells[layer], in->groups.limit, keep, err));
    if (has_bytes)
        LATH_TRY(lath_layer_cover(&in->tally->extremes, in->groups.limit, 2 * sizeof(lath_held_bytes), err));
    for (size_t row = 0; row < count; row++) {
        const int64_t *from = (const int64_t *)other->cells[layer].data + row * words;
        if (!from[LATH_CELL_COUNT]) continue;
        if (has_bytes) LATH_TRY(merge_extreme_bytes(in, other, row, err));
        LATH_TRY(merge_cell(in, layer, row, from, words, err));
    }
    return LATH_OK;
}

static lath_status merge_wide(const lath_addends *in, lath_buffer *layer, const lath_buffer *other,
                              lath_error *err) {
    for (size_t row = 0; row < other->size / sizeof(lath_i128); row++)
        LATH_TRY(lath_tally_add_wide(in, layer, row, ((const lath_i128 *)other->data)[row], err));
    return LATH_OK;
}

lath_status lath_tally_merge(lath_tally_state *tally, const lath_type *type, unsigned keep,
                             const lath_tally_state *other, lath_row_groups groups, lath_error *err) {
    lath_addends in = {.tally = tally, .type = type, .keep = keep, .groups = groups};
    for (int layer = 0; layer < LATH_CELL_LAYERS; layer++) LATH_TRY(merge_cells(&in, other, layer, err));
    LATH_TRY(merge_wide(&in, &tally->spills, &other->spills, err));
    for (size_t bin = 0; bin < LATH_BINS; bin++)
        LATH_TRY(merge_wide(&in, &tally->bins[bin], &other->bins[bin], err));
    for (size_t layer = 0; layer < LATH_SQUARE_LAYERS; layer++) {
        const lath_square_sum *squares = (const lath_square_sum *)other->squares[layer].data;
        for (size_t row = 0; row < other->squares[layer].size / sizeof *squares; row++)
            LATH_TRY(lath_tally_add_square(&in, layer, row, squares[row], err));
    }
    return LATH_OK;
}
