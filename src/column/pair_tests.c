/* A column against a column: by kernel where both fit int64 in a common unit, else row by row. */
#include "column/leaf_tests.h"
#include "kernels/compare.h"
#include "kernels/rearrange.h"

enum { MOST_EXACT_POWER = 18 };

static bool has_plain_ranks(const lath_type *type) {
    lath_family family = lath_family_of(type);
    return family != LATH_FAMILY_BOOL && family != LATH_FAMILY_BYTES && type->id != LATH_TYPE_UINT64 &&
           type->id != LATH_TYPE_DECIMAL256 && lath_scalar_places(type) <= MOST_EXACT_POWER;
}

static bool all_within(const int64_t *values, size_t count, int64_t limit) {
    bool within = true;
    for (size_t i = 0; i < count; i++) within &= (values[i] > -limit) & (values[i] < limit);
    return within;
}

/* What brings a value to the finer of the two types' units. */
static int64_t factor_to_meet(const lath_type *type, const lath_type *other) {
    int32_t places = LATH_MAX(lath_scalar_places(other) - lath_scalar_places(type), 0);
    return LATH_MAX(lath_scalar_tick(type) / lath_scalar_tick(other), (int64_t)lath_ten_to(places));
}

/* Brings ranks to the order that both columns share. NULL if that would not be exact. */
static const int64_t *meet(const lath_type *type, const lath_column *column, const lath_type *other,
                           const int64_t *ranks, int64_t *out) {
    size_t count = column->length;
    bool is_scaled = column->form == LATH_FORM_SCALED, is_decimal = lath_type_is_decimal(type);
    if (lath_type_is_float(type) && !is_scaled) return ranks;
    if (is_scaled || lath_type_is_float(other)) {
        if ((is_decimal && other->id != LATH_TYPE_FLOAT64) || !all_within(ranks, count, INT64_C(1) << 53))
            return NULL;
        double divisor = (double)lath_ten_to(is_scaled ? column->scale : lath_scalar_places(type));
        lath_compare()->rank_quotients(ranks, divisor, count, out);
        return out;
    }
    int64_t factor = factor_to_meet(type, other);
    if (factor == 1 && !is_decimal) return ranks;
    if (!all_within(ranks, count, INT64_MAX / factor)) return NULL;
    for (size_t i = 0; i < count; i++) out[i] = ranks[i] * factor;
    return out;
}

static lath_status rank_side(const lath_type *type, lath_column column, const lath_type *other,
                             lath_buffer *own, lath_buffer *spare, const int64_t **out, lath_error *err) {
    size_t count = column.length, size = lath_type_width(type);
    LATH_TRY(lath_buffer_reserve(own, count * sizeof **out, err));
    if (column.form == LATH_FORM_DICTIONARY) {
        LATH_TRY(lath_buffer_reserve(spare, count * size, err));
        lath_rearrange()->gather(column.dictionary->values, column.dictionary->length, size, column.values,
                                 count, spare->data);
        column = (lath_column){.length = count, .values = spare->data};
    }
    LATH_TRY(lath_rank_values(type, &column, own, out, err));
    if (*out == (const int64_t *)spare->data) *out = memcpy(own->data, *out, count * sizeof **out);
    *out = meet(type, &column, other, *out, (int64_t *)own->data);
    return LATH_OK;
}

static bool passes(const lath_predicate *leaf, const lath_column *column, const lath_column *other,
                   size_t row) {
    const lath_type *a = leaf->column.type, *b = leaf->other.type;
    int order =
        lath_type_is_text(a) && lath_type_is_text(b)
            ? lath_bytes_compare(lath_column_text(column, row), lath_column_text(other, row))
            : lath_scalar_compare_across(a, lath_scalar_at(a, column, row), b, lath_scalar_at(b, other, row));
    return leaf->kind == LATH_PREDICATE_EQUAL ? order == 0 : order < 0;
}

lath_status lath_test_pair(const lath_predicate *leaf, const lath_column *column, const lath_column *other,
                           const lath_trial *trial, lath_error *err) {
    const lath_type *a = leaf->column.type, *b = leaf->other.type;
    const int64_t *left = NULL, *right = NULL;
    if (has_plain_ranks(a) && has_plain_ranks(b)) {
        LATH_TRY(rank_side(a, *column, b, &trial->scratch[0], &trial->scratch[2], &left, err));
        LATH_TRY(rank_side(b, *other, a, &trial->scratch[1], &trial->scratch[2], &right, err));
    }
    if (left && right)
        lath_compare()->pair(left, right, trial->rows, leaf->kind == LATH_PREDICATE_EQUAL, trial->out);
    else LATH_TRY_EACH_ROW(trial, passes(leaf, column, other, row))
    return LATH_OK;
}
