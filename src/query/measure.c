#include "query/measure.h"

#define EXACT_DOUBLE_LIMIT (INT64_C(1) << 53)

void lath_measure_finish(lath_measure *measure, size_t workers) {
    bool spilled = false;
    measure->first_bin = LATH_BINS;
    measure->first_square = LATH_SQUARE_LAYERS;
    for (const lath_tally_state *tally = measure->tallies; tally < measure->tallies + workers; tally++) {
        spilled |= tally->spills.size != 0;
        for (int layer = 0; layer < LATH_CELL_LAYERS; layer++)
            if (tally->cells[layer].size) measure->layers |= 1U << layer;
        for (int layer = 0; layer < LATH_SQUARE_LAYERS; layer++) {
            if (!tally->squares[layer].size) continue;
            measure->first_square = LATH_MIN(measure->first_square, layer);
            measure->end_square = LATH_MAX(measure->end_square, layer + 1);
        }
        for (int bin = 0; bin < LATH_BINS; bin++) {
            if (!tally->bins[bin].size) continue;
            measure->first_bin = LATH_MIN(measure->first_bin, bin);
            measure->end_bin = LATH_MAX(measure->end_bin, bin + 1);
        }
    }
    const lath_type *type = &measure->field->type;
    int finest = (int)lath_bit_width((measure->layers & lath_low_bits(LATH_DOUBLES_LAYER)) >> 1);
    if (spilled && lath_type_is_float(type)) finest = LATH_MAX_SCALED_PLACES;
    for (int layer = 0; layer <= finest; layer++)
        measure->factors[layer] = (int64_t)lath_ten_to(finest - layer);
    measure->places = lath_type_is_decimal(type) ? type->scale : finest;
    measure->power = measure->places <= 15 ? (int64_t)lath_ten_to(measure->places) : 0;
}

static inline const int64_t *place_of_cell(const lath_measure *measure, const lath_member *member,
                                           int layer) {
    size_t words = lath_cell_words(layer == LATH_DOUBLES_LAYER ? LATH_KEEP_EXTREMES : measure->keep);
    return lath_layer_item(&measure->tallies[member->worker].cells[layer], member->group,
                           words * sizeof(int64_t));
}

/* NULL unless the member has values in that layer. */
static inline const int64_t *cell_of(const lath_measure *measure, const lath_member *member, int layer) {
    const int64_t *cell = place_of_cell(measure, member, layer);
    return cell && cell[LATH_CELL_COUNT] ? cell : NULL;
}

void lath_measure_prefetch(const lath_measure *measure, lath_members groups) {
    for (uint32_t layers = measure->layers; layers; layers &= layers - 1)
        for (const lath_member *member = groups.first; member < groups.end; member++)
            __builtin_prefetch(place_of_cell(measure, member, __builtin_ctz(layers)));
}

static lath_i128 wide_item(const lath_buffer *layer, const lath_member *member) {
    const lath_i128 *item = lath_layer_item(layer, member->group, sizeof *item);
    return item ? *item : 0;
}

static double unless_finite(int64_t word) {
    double value = lath_double_of_word(word);
    return isfinite(value) ? 0 : value;
}

lath_total lath_measure_total(const lath_measure *measure, lath_members group) {
    lath_total total = {0};
    for (const lath_member *member = group.first; member < group.end; member++) {
        total.sum += wide_item(&measure->tallies[member->worker].spills, member);
        for (uint32_t layers = measure->layers; layers; layers &= layers - 1) {
            int layer = __builtin_ctz(layers);
            const int64_t *cell = cell_of(measure, member, layer);
            if (!cell) continue;
            total.count += (uint64_t)cell[LATH_CELL_COUNT];
            total.sum += (lath_i128)cell[LATH_CELL_SUM] * measure->factors[layer];
            if (layer != LATH_DOUBLES_LAYER) continue;
            total.is_one_double = true;
            total.a_double = lath_double_of_word(lath_cell_extreme(cell, false));
            total.not_finite +=
                unless_finite(lath_cell_extreme(cell, false)) + unless_finite(lath_cell_extreme(cell, true));
        }
    }
    total.is_one_double &= total.count == 1;
    if (measure->field->type.id == LATH_TYPE_UINT64) total.sum += (lath_i128)total.count << 63;
    return total;
}

void lath_measure_exact_sum(const lath_measure *measure, lath_members group, const lath_total *total,
                            lath_exact *out) {
    *out = (lath_exact){0};
    for (const lath_member *member = group.first; member < group.end; member++) {
        for (int bin = measure->first_bin; bin < measure->end_bin; bin++) {
            lath_i128 item = wide_item(&measure->tallies[member->worker].bins[bin], member);
            if (item) lath_exact_add(out, item, (bin - LATH_UNIT_BIN) * LATH_BIN_BITS);
        }
    }
    if (measure->end_bin && lath_type_is_float(&measure->field->type))
        lath_exact_multiply(out, (uint64_t)measure->power);
    lath_exact_add(out, total->sum, 0);
}

double lath_measure_quotient(const lath_measure *measure, lath_members group, const lath_total *total,
                             uint64_t count) {
    if (total->not_finite != 0) return isnan(total->not_finite) ? NAN : total->not_finite;
    if (total->is_one_double) return total->a_double;
    /* Where both sides are exact doubles, the processor's division rounds once. */
    lath_i128 divisor = (lath_i128)measure->power * (int64_t)count;
    if (!measure->end_bin && divisor && divisor <= EXACT_DOUBLE_LIMIT && total->sum <= EXACT_DOUBLE_LIMIT &&
        total->sum >= -EXACT_DOUBLE_LIMIT)
        return (double)(int64_t)total->sum / (double)(int64_t)divisor;
    lath_exact sum;
    lath_measure_exact_sum(measure, group, total, &sum);
    return lath_exact_quotient(&sum, measure->places, count) + 0.0;
}

static const lath_square_sum *squares_of(const lath_measure *measure, const lath_member *member, int layer) {
    return lath_layer_item(&measure->tallies[member->worker].squares[layer], member->group,
                           sizeof(lath_square_sum));
}

/* Where both sides of the variance are exact doubles, the processor's division rounds once. */
static bool small_deviation(const lath_measure *measure, lath_members group, const lath_total *total,
                            double *out) {
    if (measure->end_bin || total->count >> 26 || !measure->power || measure->power >> 26) return false;
    lath_u128 squares = 0;
    for (const lath_member *member = group.first; member < group.end; member++) {
        for (int layer = measure->first_square; layer < measure->end_square; layer++) {
            const lath_square_sum *item = squares_of(measure, member, layer);
            if (!item) continue;
            uint64_t factor = (uint64_t)(measure->factors[layer] * measure->factors[layer]);
            if (item->high || item->low >> 96 || (factor > 1 && item->low >> 44)) return false;
            squares += item->low * factor;
        }
    }
    if (squares >> 100) return false;
    lath_u128 spread = squares * total->count - (lath_u128)total->sum * (lath_u128)total->sum;
    lath_u128 divisor =
        (lath_u128)(total->count * (total->count - 1)) * (uint64_t)(measure->power * measure->power);
    *out = sqrt((double)(int64_t)spread / (double)(int64_t)divisor);
    return spread <= EXACT_DOUBLE_LIMIT && divisor <= EXACT_DOUBLE_LIMIT;
}

static void add_square_layer(const lath_measure *measure, lath_members group, int layer, int limb,
                             lath_exact_squares *out) {
    for (const lath_member *member = group.first; member < group.end; member++) {
        const lath_square_sum *item = squares_of(measure, member, layer);
        if (item && (item->low || item->high))
            lath_exact_squares_add(out, item->low, (lath_i128)item->high, limb);
    }
}

/* In multiples of 10^(-2 * places), by Horner's rule over a float's layers. */
static void exact_squares(const lath_measure *measure, lath_members group, lath_exact_squares *out) {
    *out = (lath_exact_squares){0};
    for (int layer = LATH_MAX(measure->first_square, LATH_FIRST_SQUARE_BIN); layer < measure->end_square;
         layer++)
        add_square_layer(measure, group, layer, layer - LATH_FIRST_SQUARE_BIN - LATH_UNIT_BIN, out);
    int finest = lath_type_is_float(&measure->field->type) ? measure->places : 0, reached = 0;
    for (int layer = 0; layer <= finest; layer++) {
        if (layer < finest && (layer < measure->first_square || layer >= measure->end_square)) continue;
        if (layer > reached) lath_exact_squares_multiply(out, lath_ten_to(2 * (layer - reached)));
        reached = layer;
        add_square_layer(measure, group, layer, 0, out);
    }
}

double lath_measure_deviation(const lath_measure *measure, lath_members group, const lath_total *total) {
    if (total->not_finite != 0) return NAN;
    lath_total of_words = *total; /* as the squares are; a shift does not change the deviation */
    if (measure->field->type.id == LATH_TYPE_UINT64) of_words.sum -= (lath_i128)total->count << 63;
    double deviation;
    if (small_deviation(measure, group, &of_words, &deviation)) return deviation;
    lath_exact sum;
    lath_exact_squares squares;
    lath_measure_exact_sum(measure, group, &of_words, &sum);
    exact_squares(measure, group, &squares);
    return lath_exact_deviation(&squares, &sum, measure->places, total->count);
}

bool lath_measure_extreme_word(const lath_measure *measure, lath_members group, bool greatest, int64_t *out) {
    bool floats = lath_type_is_float(&measure->field->type), found = false;
    *out = greatest ? INT64_MIN : INT64_MAX;
    for (const lath_member *member = group.first; member < group.end; member++) {
        for (uint32_t layers = measure->layers; layers; layers &= layers - 1) {
            int layer = __builtin_ctz(layers);
            const int64_t *cell = cell_of(measure, member, layer);
            if (!cell) continue;
            int64_t word = lath_cell_extreme(cell, greatest);
            if (floats && layer != LATH_DOUBLES_LAYER)
                word = lath_word_of_double((double)word / (double)lath_ten_to(layer));
            *out = greatest ? LATH_MAX(*out, word) : LATH_MIN(*out, word);
            found = true;
        }
    }
    return found;
}

lath_bytes lath_measure_extreme_bytes(const lath_measure *measure, lath_members group, bool greatest) {
    lath_bytes best = {0};
    for (const lath_member *member = group.first; member < group.end; member++) {
        if (!cell_of(measure, member, 0)) continue;
        const lath_tally_state *tally = &measure->tallies[member->worker];
        const lath_held_bytes *held =
            (const lath_held_bytes *)tally->extremes.data + 2 * (size_t)member->group + greatest;
        lath_bytes value = {tally->texts.data + held->offset, held->size};
        if (!best.data || (lath_bytes_compare(value, best) > 0) == greatest) best = value;
    }
    return best;
}
