#include "query/tally.h"

#include "base/limbs.h"
#include "query/addends.h"

void lath_tally_free(lath_tally_state *tally) {
    for (size_t layer = 0; layer < LATH_CELL_LAYERS; layer++) lath_buffer_free(&tally->cells[layer]);
    for (size_t bin = 0; bin < LATH_BINS; bin++) lath_buffer_free(&tally->bins[bin]);
    for (size_t layer = 0; layer < LATH_SQUARE_LAYERS; layer++) lath_buffer_free(&tally->squares[layer]);
    lath_buffer_free(&tally->spills);
    lath_buffer_free(&tally->extremes);
    lath_buffer_free(&tally->texts);
}

lath_status lath_tally_cover_cells(lath_buffer *layer, size_t groups, unsigned keep, lath_error *err) {
    size_t first = layer->size / sizeof(int64_t), words = lath_cell_words(keep);
    LATH_TRY(lath_layer_cover(layer, groups, words * sizeof(int64_t), err));
    int64_t *cells = (int64_t *)layer->data;
    for (size_t at = first; keep & LATH_KEEP_EXTREMES && at < groups * words; at += words)
        cells[at + LATH_CELL_MIN] = cells[at + LATH_CELL_FLIPPED_MAX] = INT64_MAX;
    return LATH_OK;
}

/* Moves what a cell has no room for to the spills. */
static inline lath_status spill(const lath_addends *in, int layer, size_t row, lath_i128 sum,
                                lath_error *err) {
    if (lath_type_is_float(in->type)) sum *= lath_ten_to(LATH_MAX_SCALED_PLACES - layer);
    return lath_tally_add_wide(in, &in->tally->spills, row, sum, err);
}

lath_status lath_tally_add_to_sum(const lath_addends *in, int layer, size_t row, int64_t *cell,
                                  lath_i128 addend, lath_error *err) {
    lath_i128 sum = addend + cell[LATH_CELL_SUM];
    if (sum != (int64_t)sum) {
        cell[LATH_CELL_SUM] = 0;
        return spill(in, layer, row, sum, err);
    }
    cell[LATH_CELL_SUM] = (int64_t)sum;
    in->tally->reach = LATH_MAX(in->tally->reach, (uint64_t)(sum < 0 ? -sum : sum));
    return LATH_OK;
}

/* With one group, a batch adds up in vectors. */
static lath_status add_to_one_cell(const lath_addends *in, int layer, const int64_t *words, unsigned keep,
                                   lath_error *err) {
    int64_t *cell = (int64_t *)in->tally->cells[layer].data;
    lath_word_figures batch = lath_figures()->moments(words, in->count);
    cell[LATH_CELL_COUNT] += (int64_t)in->count;
    if (keep & LATH_KEEP_EXTREMES) lath_cell_widen(cell, batch.least, batch.greatest);
    if (keep & LATH_KEEP_SQUARES) {
        bool fits = batch.least >= INT32_MIN && batch.greatest <= INT32_MAX;
        lath_square_sum squares = {fits ? batch.squares : 0, 0};
        for (size_t row = 0; !fits && row < in->count; row++)
            lath_square_sum_add(&squares, lath_square_of(words[row]));
        LATH_TRY(lath_tally_add_square(in, (size_t)layer, 0, squares, err));
    }
    return keep & LATH_KEEP_SUM ? lath_tally_add_to_sum(in, layer, 0, cell, batch.sum, err) : LATH_OK;
}

static lath_status add_squares(const lath_addends *in, int layer, const int64_t *words, lath_error *err) {
    lath_buffer *squares = &in->tally->squares[layer];
    LATH_TRY(lath_layer_cover(squares, in->groups.limit, sizeof(lath_square_sum), err));
    lath_square_sum *sums = (lath_square_sum *)squares->data;
    const uint32_t *groups = in->groups.of_row;
    for (size_t row = 0, count = in->count; row < count; row++)
        lath_square_sum_add(&sums[groups[row]], lath_square_of(words[row]));
    return LATH_OK;
}

/* Whether no sum can overflow, even if one group gets the whole batch. Then the kernel needs no checks. */
static bool has_room_for(const lath_addends *in, const int64_t *words) {
    lath_u128 reach = in->tally->reach + (lath_u128)in->count * lath_tally()->bound(words, in->count);
    if (reach > INT64_MAX) return false;
    in->tally->reach = (uint64_t)reach;
    return true;
}

lath_status lath_tally_add_to_cells(const lath_addends *in, int layer, const int64_t *words, unsigned keep,
                                    lath_error *err) {
    LATH_TRY(lath_tally_cover_cells(&in->tally->cells[layer], in->groups.limit, keep, err));
    if (in->groups.limit == 1) return add_to_one_cell(in, layer, words, keep, err);
    if (keep & LATH_KEEP_SQUARES) LATH_TRY(add_squares(in, layer, words, err));
    if (keep & LATH_KEEP_SUM && !has_room_for(in, words)) {
        for (size_t row = 0; row < in->count; row++) LATH_TRY(spill(in, layer, row, words[row], err));
        keep &= ~(unsigned)LATH_KEEP_SUM;
    }
    lath_tally()->add((int64_t *)in->tally->cells[layer].data, in->groups.of_row, words, in->count, keep);
    return LATH_OK;
}

static lath_status add_long_decimal(const lath_addends *in, size_t row, lath_bytes ordered, lath_error *err) {
    for (size_t limb = 0; limb < ordered.size / 8; limb++) {
        lath_buffer *bin = &in->tally->bins[LATH_UNIT_BIN + limb * 64 / LATH_BIN_BITS];
        LATH_TRY(lath_tally_add_wide(in, bin, row, lath_ordered_limb(ordered, limb), err));
    }
    return LATH_OK;
}

/* The square of a sum of limbs is the sum of the products of all their pairs. */
static lath_status add_long_square(const lath_addends *in, size_t row, lath_bytes ordered, lath_error *err) {
    size_t limbs = ordered.size / 8;
    for (size_t pair = 0; pair < limbs * limbs; pair++) {
        lath_i128 a = lath_ordered_limb(ordered, pair / limbs), b = lath_ordered_limb(ordered, pair % limbs);
        lath_square_sum product = {(lath_u128)a * (lath_u128)b, 0 - (lath_u128)(a && b && (a ^ b) < 0)};
        LATH_TRY(lath_tally_add_square(
            in, LATH_FIRST_SQUARE_BIN + LATH_UNIT_BIN + pair / limbs + pair % limbs, row, product, err));
    }
    return LATH_OK;
}

static lath_status add_bytes(const lath_addends *in, lath_error *err) {
    lath_tally_state *tally = in->tally;
    LATH_TRY(lath_tally_cover_cells(&tally->cells[0], in->groups.limit, in->keep, err));
    if (in->keep & LATH_KEEP_EXTREMES)
        LATH_TRY(lath_layer_cover(&tally->extremes, in->groups.limit, 2 * sizeof(lath_held_bytes), err));
    int64_t *cells = (int64_t *)tally->cells[0].data;
    for (size_t row = 0; row < in->count; row++) {
        lath_span span = in->values.spans[row];
        lath_bytes value = lath_span_bytes(in->values.bytes, span);
        size_t group = lath_addend_group(in, row);
        bool first = !cells[group * lath_cell_words(in->keep) + LATH_CELL_COUNT]++;
        if (in->keep & LATH_KEEP_SUM) LATH_TRY(add_long_decimal(in, row, value, err));
        if (in->keep & LATH_KEEP_SQUARES) LATH_TRY(add_long_square(in, row, value, err));
        if (!(in->keep & LATH_KEEP_EXTREMES)) continue;
        lath_held_bytes *held = lath_tally_extremes(tally, group);
        if (first || !lath_extremes_enclose(held, &tally->texts, value))
            LATH_TRY(lath_extremes_widen(held, &tally->texts, first, value, err));
    }
    return LATH_OK;
}

lath_status lath_tally_add(lath_tally_state *tally, const lath_field *field, unsigned keep,
                           const lath_column *column, lath_row_groups groups, lath_query_scratch *scratch,
                           lath_error *err) {
    lath_row_set valid;
    LATH_TRY(lath_valid_rows(column, scratch, &valid, err));
    if (!valid.count) return LATH_OK;
    lath_addends in = {
        .tally = tally, .type = &field->type, .keep = keep, .groups = groups, .count = valid.count};
    if (groups.limit > 1)
        LATH_TRY(lath_rows_pick(valid, groups.of_row, &scratch->groups, &in.groups.of_row, err));
    LATH_TRY(lath_ordered_read_unordered_floats(field, column, valid, scratch, &in.values, err));
    if (!in.values.words) return add_bytes(&in, err);
    if (column->form == LATH_FORM_SCALED)
        return lath_tally_add_to_cells(&in, column->scale, in.values.words, keep, err);
    if (lath_type_is_float(in.type)) return lath_tally_add_doubles(&in, scratch, err);
    return lath_tally_add_to_cells(&in, 0, in.values.words, keep, err);
}

lath_status lath_tally_add_counted(lath_tally_state *tally, const lath_type *type, unsigned keep,
                                   const int64_t *words, const uint64_t *counts, size_t count,
                                   lath_error *err) {
    if (!count) return LATH_OK;
    lath_addends in = {
        .tally = tally, .type = type, .keep = keep, .groups.limit = 1, .count = count, .weights = counts};
    bool floats = lath_type_is_float(type);
    int layer = floats ? LATH_DOUBLES_LAYER : 0;
    LATH_TRY(lath_tally_add_to_cells(&in, layer, words, LATH_KEEP_EXTREMES, err));
    for (size_t i = 0; i < count; i++) {
        ((int64_t *)tally->cells[layer].data)[LATH_CELL_COUNT] += (int64_t)counts[i] - 1;
        if (!(keep & LATH_KEEP_SUM)) continue;
        LATH_TRY(floats ? lath_tally_add_double(&in, i, lath_double_of_word(words[i]), err)
                        : lath_tally_add_wide(&in, &tally->spills, i, words[i], err));
        if (!floats && keep & LATH_KEEP_SQUARES)
            LATH_TRY(lath_tally_add_square(&in, 0, i, lath_square_of(words[i]), err));
    }
    return LATH_OK;
}
