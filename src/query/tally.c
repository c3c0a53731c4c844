#include "query/tally.h"

#include "query/exact.h"

/* The values of a batch that are not null, and their groups. */
typedef struct addends {
    lath_tally_state *tally;
    const lath_type *type;
    unsigned keep;
    lath_ordered values;
    lath_row_groups groups;
    size_t count;
    const uint64_t *weights; /* NULL, or how many times each value counts in the wide layers */
} addends;

void lath_tally_free(lath_tally_state *tally) {
    for (size_t layer = 0; layer < LATH_CELL_LAYERS; layer++) lath_buffer_free(&tally->cells[layer]);
    for (size_t bin = 0; bin < LATH_BINS; bin++) lath_buffer_free(&tally->bins[bin]);
    for (size_t layer = 0; layer < LATH_SQUARE_LAYERS; layer++) lath_buffer_free(&tally->squares[layer]);
    lath_buffer_free(&tally->spills);
    lath_buffer_free(&tally->extremes);
    lath_buffer_free(&tally->texts);
}

static inline size_t group_of(const addends *in, size_t row) {
    return in->groups.limit == 1 ? LATH_NULL_GROUP : in->groups.of_row[row];
}

static lath_status cover_cells(lath_buffer *layer, size_t groups, unsigned keep, lath_error *err) {
    size_t first = layer->size / sizeof(int64_t), words = lath_cell_words(keep);
    LATH_TRY(lath_layer_cover(layer, groups, words * sizeof(int64_t), err));
    int64_t *cells = (int64_t *)layer->data;
    for (size_t at = first; keep & LATH_KEEP_EXTREMES && at < groups * words; at += words)
        cells[at + LATH_CELL_MIN] = cells[at + LATH_CELL_FLIPPED_MAX] = INT64_MAX;
    return LATH_OK;
}

static inline lath_status add_wide(const addends *in, lath_buffer *layer, size_t row, lath_i128 value,
                                   lath_error *err) {
    if (LATH_UNLIKELY(layer->size != in->groups.limit * sizeof value))
        LATH_TRY(lath_layer_cover(layer, in->groups.limit, sizeof value, err));
    if (in->weights) value *= in->weights[row];
    ((lath_i128 *)layer->data)[group_of(in, row)] += value;
    return LATH_OK;
}

static inline void grow_square_sum(lath_square_sum *sum, lath_square_sum by) {
    sum->high += by.high + __builtin_add_overflow(sum->low, by.low, &sum->low);
}

static lath_square_sum times(lath_square_sum square, uint64_t factor) {
    lath_u128 carry = ((square.low >> 64) * factor + ((square.low & UINT64_MAX) * factor >> 64)) >> 64;
    return (lath_square_sum){square.low * factor, square.high * factor + carry};
}

static inline lath_status add_square(const addends *in, size_t layer, size_t row, lath_square_sum square,
                                     lath_error *err) {
    lath_buffer *squares = &in->tally->squares[layer];
    if (LATH_UNLIKELY(squares->size != in->groups.limit * sizeof square))
        LATH_TRY(lath_layer_cover(squares, in->groups.limit, sizeof square, err));
    if (in->weights) square = times(square, in->weights[row]);
    grow_square_sum((lath_square_sum *)squares->data + group_of(in, row), square);
    return LATH_OK;
}

static inline lath_square_sum square_of(int64_t word) {
    return (lath_square_sum){(lath_u128)((lath_i128)word * word), 0};
}

/* Moves what a cell has no room for to the spills. */
static inline lath_status spill(const addends *in, int layer, size_t row, lath_i128 sum, lath_error *err) {
    if (lath_type_is_float(in->type)) sum *= lath_ten_to(LATH_MAX_SCALED_PLACES - layer);
    return add_wide(in, &in->tally->spills, row, sum, err);
}

static void widen_cell(int64_t *cell, int64_t least, int64_t greatest) {
    cell[LATH_CELL_MIN] = LATH_MIN(cell[LATH_CELL_MIN], least);
    cell[LATH_CELL_FLIPPED_MAX] = LATH_MIN(cell[LATH_CELL_FLIPPED_MAX], ~greatest);
}

static lath_status add_to_sum(const addends *in, int layer, size_t row, int64_t *cell, lath_i128 addend,
                              lath_error *err) {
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
static lath_status add_to_one_cell(const addends *in, int layer, const int64_t *words, unsigned keep,
                                   lath_error *err) {
    int64_t *cell = (int64_t *)in->tally->cells[layer].data;
    lath_word_figures batch = lath_figures()->moments(words, in->count);
    cell[LATH_CELL_COUNT] += (int64_t)in->count;
    if (keep & LATH_KEEP_EXTREMES) widen_cell(cell, batch.least, batch.greatest);
    if (keep & LATH_KEEP_SQUARES) {
        bool fits = batch.least >= INT32_MIN && batch.greatest <= INT32_MAX;
        lath_square_sum squares = {fits ? batch.squares : 0, 0};
        for (size_t row = 0; !fits && row < in->count; row++)
            grow_square_sum(&squares, square_of(words[row]));
        LATH_TRY(add_square(in, (size_t)layer, 0, squares, err));
    }
    return keep & LATH_KEEP_SUM ? add_to_sum(in, layer, 0, cell, batch.sum, err) : LATH_OK;
}

static lath_status add_squares(const addends *in, int layer, const int64_t *words, lath_error *err) {
    lath_buffer *squares = &in->tally->squares[layer];
    LATH_TRY(lath_layer_cover(squares, in->groups.limit, sizeof(lath_square_sum), err));
    lath_square_sum *sums = (lath_square_sum *)squares->data;
    const uint32_t *groups = in->groups.of_row;
    for (size_t row = 0, count = in->count; row < count; row++)
        grow_square_sum(&sums[groups[row]], square_of(words[row]));
    return LATH_OK;
}

/* Whether no sum can overflow, even if one group gets the whole batch. Then the kernel needs no checks. */
static bool has_room_for(const addends *in, const int64_t *words) {
    lath_u128 reach = in->tally->reach + (lath_u128)in->count * lath_tally()->bound(words, in->count);
    if (reach > INT64_MAX) return false;
    in->tally->reach = (uint64_t)reach;
    return true;
}

static lath_status add_to_cells(const addends *in, int layer, const int64_t *words, unsigned keep,
                                lath_error *err) {
    LATH_TRY(cover_cells(&in->tally->cells[layer], in->groups.limit, keep, err));
    if (in->groups.limit == 1) return add_to_one_cell(in, layer, words, keep, err);
    if (keep & LATH_KEEP_SQUARES) LATH_TRY(add_squares(in, layer, words, err));
    if (keep & LATH_KEEP_SUM && !has_room_for(in, words)) {
        for (size_t row = 0; row < in->count; row++) LATH_TRY(spill(in, layer, row, words[row], err));
        keep &= ~(unsigned)LATH_KEEP_SUM;
    }
    lath_tally()->add((int64_t *)in->tally->cells[layer].data, in->groups.of_row, words, in->count, keep);
    return LATH_OK;
}

/* One test is enough: a short decimal is also one with as many places as its size allows. */
static inline bool scale_short_decimal(double value, int64_t *scaled, int *places) {
    int64_t power = 1000000000;
    for (*places = LATH_MAX_SCALED_PLACES;
         *places && fabs(value) * (double)power >= (double)LATH_SCALED_LIMIT; --*places)
        power /= 10;
    return lath_scale_double(value, (double)power, (double)LATH_SCALED_LIMIT, scaled);
}

static lath_i128 in_billionths(int64_t scaled, int places) {
    return (lath_i128)scaled * lath_ten_to(LATH_MAX_SCALED_PLACES - places);
}

bool lath_short_decimal(double value, lath_i128 *billionths) {
    int64_t scaled;
    int places;
    bool fits = scale_short_decimal(value, &scaled, &places);
    *billionths = in_billionths(scaled, places);
    return fits;
}

/* A double is its 53-bit significand times 2^(exponent - 1075). This adds one, or a sum of some. */
static inline lath_status add_significand(const addends *in, size_t row, size_t exponent, int64_t significand,
                                          lath_u128 square, lath_error *err) {
    size_t position = exponent + LATH_UNIT_BIN * (size_t)LATH_BIN_BITS - 1075;
    size_t bin = position / LATH_BIN_BITS, shift = position % LATH_BIN_BITS;
    if (in->keep & LATH_KEEP_SQUARES) {
        lath_square_sum shifted = {square << 2 * shift, square >> 64 >> (64 - 2 * shift)};
        LATH_TRY(add_square(in, LATH_FIRST_SQUARE_BIN + bin, row, shifted, err));
    }
    return add_wide(in, &in->tally->bins[bin], row, (lath_i128)significand * (INT64_C(1) << shift), err);
}

/* Infinities and NaN are left out, because the extremes tell of them. */
static lath_status add_double(const addends *in, size_t row, double value, lath_error *err) {
    int64_t scaled;
    int places;
    if (scale_short_decimal(value, &scaled, &places)) {
        if (in->keep & LATH_KEEP_SQUARES)
            LATH_TRY(add_square(in, (size_t)places, row, square_of(scaled), err));
        return add_wide(in, &in->tally->spills, row, in_billionths(scaled, places), err);
    }
    if (!isfinite(value)) return LATH_OK;
    uint64_t bits = lath_load64(&value), exponent = bits >> 52 & 0x7FF; /* 0 for subnormals, which mean 1 */
    int64_t size = (int64_t)((bits & lath_low_bits(52)) | (uint64_t)(exponent != 0) << 52);
    int64_t sign = 1 - 2 * (int64_t)(bits >> 63);
    return add_significand(in, row, LATH_MAX(exponent, 1), size * sign, square_of(size).low, err);
}

static lath_status add_exponent_sums(const addends *in, const lath_exponent_sums *sums, lath_error *err) {
    LATH_TRY(add_significand(in, 0, sums->first_exponent, sums->low_sum, 0, err));
    LATH_TRY(add_significand(in, 0, sums->first_exponent + LATH_EXPONENTS, sums->high_sum, 0, err));
    for (size_t i = 0; i < LATH_EXPONENTS; i++)
        if (sums->squares[i])
            LATH_TRY(add_significand(in, 0, sums->first_exponent + i, 0, sums->squares[i], err));
    return LATH_OK;
}

static lath_status add_doubles_of_one_group(const addends *in, const double *values, lath_error *err) {
    for (size_t first = 0; first < in->count; first += LATH_EXPONENT_BLOCK) {
        lath_exponent_sums block;
        uint32_t others[LATH_EXPONENT_BLOCK];
        size_t count = LATH_MIN(in->count - first, LATH_EXPONENT_BLOCK);
        size_t left = lath_figures()->add_by_exponent(values + first, count, in->keep & LATH_KEEP_SQUARES,
                                                      &block, others);
        if (left < count) LATH_TRY(add_exponent_sums(in, &block, err));
        for (size_t i = 0; i < left; i++) LATH_TRY(add_double(in, 0, values[first + others[i]], err));
    }
    return LATH_OK;
}

/* Finds a scale at which all the doubles are short decimals, if it can do so by going up from the last. */
static bool scale_batch(const double *values, size_t count, int *scale, int64_t *scaled) {
    const double limit = (double)LATH_SCALED_LIMIT;
    while (true) {
        double power = (double)lath_ten_to(*scale);
        /* Other doubles mostly show at once, and then cost no pass. */
        if (lath_scale_double(values[0], power, limit, scaled) &&
            lath_tally()->scale_doubles(values, count, power, limit, scaled))
            return true;
        if (++*scale > LATH_MAX_SCALED_PLACES) break;
    }
    *scale = 0;
    return false;
}

/* A short decimal counts as that decimal on either path, so the result does not depend on the batches. */
static lath_status add_doubles(const addends *in, lath_query_scratch *scratch, lath_error *err) {
    const double *values = (const double *)in->values.words;
    int64_t *words = lath_scratch_array(&scratch->scaled, in->count, sizeof *words, err);
    if (!words) return LATH_NO_MEMORY;
    if (scale_batch(values, in->count, &in->tally->scale, words))
        return add_to_cells(in, in->tally->scale, words, in->keep, err);
    lath_figures()->order_doubles(values, in->count, words);
    if (in->keep & LATH_KEEP_SUM && in->groups.limit == 1)
        LATH_TRY(add_doubles_of_one_group(in, values, err));
    else if (in->keep & LATH_KEEP_SUM)
        for (size_t row = 0; row < in->count; row++) LATH_TRY(add_double(in, row, values[row], err));
    return add_to_cells(in, LATH_DOUBLES_LAYER, words, LATH_KEEP_EXTREMES, err);
}

static lath_status add_long_decimal(const addends *in, size_t row, lath_bytes ordered, lath_error *err) {
    for (size_t limb = 0; limb < ordered.size / 8; limb++) {
        lath_buffer *bin = &in->tally->bins[LATH_UNIT_BIN + limb * 64 / LATH_BIN_BITS];
        LATH_TRY(add_wide(in, bin, row, lath_ordered_limb(ordered, limb), err));
    }
    return LATH_OK;
}

/* The square of a sum of limbs is the sum of the products of all their pairs. */
static lath_status add_long_square(const addends *in, size_t row, lath_bytes ordered, lath_error *err) {
    size_t limbs = ordered.size / 8;
    for (size_t pair = 0; pair < limbs * limbs; pair++) {
        lath_i128 a = lath_ordered_limb(ordered, pair / limbs), b = lath_ordered_limb(ordered, pair % limbs);
        lath_square_sum product = {(lath_u128)a * (lath_u128)b, 0 - (lath_u128)(a && b && (a ^ b) < 0)};
        LATH_TRY(add_square(in, LATH_FIRST_SQUARE_BIN + LATH_UNIT_BIN + pair / limbs + pair % limbs, row,
                            product, err));
    }
    return LATH_OK;
}

static lath_held_bytes *extremes_of(const lath_tally_state *tally, size_t group) {
    return (lath_held_bytes *)tally->extremes.data + 2 * group;
}

static lath_status add_bytes(const addends *in, lath_error *err) {
    lath_tally_state *tally = in->tally;
    LATH_TRY(cover_cells(&tally->cells[0], in->groups.limit, in->keep, err));
    if (in->keep & LATH_KEEP_EXTREMES)
        LATH_TRY(lath_layer_cover(&tally->extremes, in->groups.limit, 2 * sizeof(lath_held_bytes), err));
    int64_t *cells = (int64_t *)tally->cells[0].data;
    for (size_t row = 0; row < in->count; row++) {
        lath_span span = in->values.spans[row];
        lath_bytes value = lath_span_bytes(in->values.bytes, span);
        size_t group = group_of(in, row);
        bool first = !cells[group * lath_cell_words(in->keep) + LATH_CELL_COUNT]++;
        if (in->keep & LATH_KEEP_SUM) LATH_TRY(add_long_decimal(in, row, value, err));
        if (in->keep & LATH_KEEP_SQUARES) LATH_TRY(add_long_square(in, row, value, err));
        if (!(in->keep & LATH_KEEP_EXTREMES)) continue;
        lath_held_bytes *held = extremes_of(tally, group);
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
    addends in = {.tally = tally, .type = &field->type, .keep = keep, .groups = groups, .count = valid.count};
    if (groups.limit > 1)
        LATH_TRY(lath_rows_pick(valid, groups.of_row, &scratch->groups, &in.groups.of_row, err));
    LATH_TRY(lath_ordered_read_unordered_floats(field, column, valid, scratch, &in.values, err));
    if (!in.values.words) return add_bytes(&in, err);
    if (column->form == LATH_FORM_SCALED) return add_to_cells(&in, column->scale, in.values.words, keep, err);
    if (lath_type_is_float(in.type)) return add_doubles(&in, scratch, err);
    return add_to_cells(&in, 0, in.values.words, keep, err);
}

lath_status lath_tally_add_counted(lath_tally_state *tally, const lath_type *type, unsigned keep,
                                   const int64_t *words, const uint64_t *counts, size_t count,
                                   lath_error *err) {
    if (!count) return LATH_OK;
    addends in = {
        .tally = tally, .type = type, .keep = keep, .groups.limit = 1, .count = count, .weights = counts};
    bool floats = lath_type_is_float(type);
    int layer = floats ? LATH_DOUBLES_LAYER : 0;
    LATH_TRY(add_to_cells(&in, layer, words, LATH_KEEP_EXTREMES, err));
    for (size_t i = 0; i < count; i++) {
        ((int64_t *)tally->cells[layer].data)[LATH_CELL_COUNT] += (int64_t)counts[i] - 1;
        if (!(keep & LATH_KEEP_SUM)) continue;
        LATH_TRY(floats ? add_double(&in, i, lath_double_of_word(words[i]), err)
                        : add_wide(&in, &tally->spills, i, words[i], err));
        if (!floats && keep & LATH_KEEP_SQUARES) LATH_TRY(add_square(&in, 0, i, square_of(words[i]), err));
    }
    return LATH_OK;
}

static lath_status merge_cell(const addends *in, int layer, size_t row, const int64_t *from, size_t words,
                              lath_error *err) {
    int64_t *cell = (int64_t *)in->tally->cells[layer].data + group_of(in, row) * words;
    cell[LATH_CELL_COUNT] += from[LATH_CELL_COUNT];
    if (words == LATH_CELL_WORDS)
        widen_cell(cell, lath_cell_extreme(from, false), lath_cell_extreme(from, true));
    if (!(in->keep & LATH_KEEP_SUM) || layer == LATH_DOUBLES_LAYER) return LATH_OK;
    return add_to_sum(in, layer, row, cell, from[LATH_CELL_SUM], err);
}

static lath_status merge_extreme_bytes(const addends *in, const lath_tally_state *other, size_t row,
                                       lath_error *err) {
    size_t group = group_of(in, row);
    bool is_first = !((const int64_t *)in->tally->cells[0].data)[group * LATH_CELL_WORDS + LATH_CELL_COUNT];
    const lath_held_bytes *held = extremes_of(other, row);
    for (size_t i = 0; i < 2; i++)
        LATH_TRY(lath_extremes_widen(extremes_of(in->tally, group), &in->tally->texts, is_first && !i,
                                     (lath_bytes){other->texts.data + held[i].offset, held[i].size}, err));
    return LATH_OK;
}

static lath_status merge_cells(const addends *in, const lath_tally_state *other, int layer, lath_error *err) {
    unsigned keep = layer == LATH_DOUBLES_LAYER ? LATH_KEEP_EXTREMES : in->keep;
    size_t words = lath_cell_words(keep), count = other->cells[layer].size / sizeof(int64_t) / words;
    bool has_bytes = !layer && other->extremes.size;
    if (count) LATH_TRY(cover_cells(&in->tally->cells[layer], in->groups.limit, keep, err));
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

static lath_status merge_wide(const addends *in, lath_buffer *layer, const lath_buffer *other,
                              lath_error *err) {
    for (size_t row = 0; row < other->size / sizeof(lath_i128); row++)
        LATH_TRY(add_wide(in, layer, row, ((const lath_i128 *)other->data)[row], err));
    return LATH_OK;
}

lath_status lath_tally_merge(lath_tally_state *tally, const lath_type *type, unsigned keep,
                             const lath_tally_state *other, lath_row_groups groups, lath_error *err) {
    addends in = {.tally = tally, .type = type, .keep = keep, .groups = groups};
    for (int layer = 0; layer < LATH_CELL_LAYERS; layer++) LATH_TRY(merge_cells(&in, other, layer, err));
    LATH_TRY(merge_wide(&in, &tally->spills, &other->spills, err));
    for (size_t bin = 0; bin < LATH_BINS; bin++)
        LATH_TRY(merge_wide(&in, &tally->bins[bin], &other->bins[bin], err));
    for (size_t layer = 0; layer < LATH_SQUARE_LAYERS; layer++) {
        const lath_square_sum *squares = (const lath_square_sum *)other->squares[layer].data;
        for (size_t row = 0; row < other->squares[layer].size / sizeof *squares; row++)
            LATH_TRY(add_square(&in, layer, row, squares[row], err));
    }
    return LATH_OK;
}
