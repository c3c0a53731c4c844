#include "column/cast.h"

#include "base/half.h"
#include "column/finder.h"
#include "column/scalar.h"
#include "column/type_name.h"
#include "column/widen.h"
#include "kernels/narrow.h"
#include <inttypes.h>

void lath_cast_free(lath_cast *cast) {
    for (size_t i = 0; i < cast->child_count; i++) lath_cast_free(&cast->children[i]);
    lath_free(cast->children);
    lath_free(cast->views);
    lath_buffer_free(&cast->values);
    lath_buffer_free(&cast->members);
    lath_buffer_free(&cast->integers);
    *cast = (lath_cast){0};
}

static lath_status make_children(lath_cast *cast, const lath_field *to, lath_error *err) {
    if (cast->child_count == to->child_count) return LATH_OK;
    cast->children = lath_alloc(to->child_count, sizeof *cast->children);
    cast->views = lath_alloc(to->child_count, sizeof *cast->views);
    if (!cast->children || !cast->views) return lath_fail_memory(err);
    cast->child_count = to->child_count;
    return LATH_OK;
}

/* Zero bytes are a value of every type, and a bitmap of nulls. */
static lath_status make_zeros(lath_cast *cast, const lath_field *to, size_t rows, bool are_null,
                              lath_column *out, lath_error *err) {
    size_t size = (rows + 1) * LATH_MAX(lath_type_width(&to->type), sizeof(int32_t));
    LATH_TRY(lath_buffer_reserve(&cast->values, size, err));
    memset(cast->values.data, 0, size);
    LATH_TRY(make_children(cast, to, err));
    size_t child_rows = to->type.id == LATH_TYPE_STRUCT ? rows : 0;
    for (size_t i = 0; i < to->child_count; i++)
        LATH_TRY(make_zeros(&cast->children[i], &to->children[i], child_rows, to->children[i].nullable,
                            &cast->views[i], err));
    const uint8_t *zeros = cast->values.data;
    *out = (lath_column){.length = rows, .values = zeros, .bytes = zeros, .children = cast->views};
    if (are_null || to->type.id == LATH_TYPE_NULL) out->null_count = rows;
    if (out->null_count && to->type.id != LATH_TYPE_NULL) out->validity = zeros;
    return LATH_OK;
}

lath_status lath_cast_nulls(lath_cast *cast, const lath_field *to, size_t rows, lath_column *out,
                            lath_error *err) {
    return make_zeros(cast, to, rows, true, out, err);
}

static void floats_to_doubles(const lath_type *from, const lath_column *in, double *out) {
    if (from->id == LATH_TYPE_FLOAT32)
        for (size_t i = 0; i < in->length; i++) out[i] = ((const float *)in->values)[i];
    else
        for (size_t i = 0; i < in->length; i++)
            out[i] = lath_half_to_double(((const uint16_t *)in->values)[i]);
}

static lath_status integers_to_doubles(const int64_t *values, bool is_signed, const lath_column *in,
                                       double *out, lath_error *err) {
    for (size_t i = 0; i < in->length; i++) {
        bool is_negative = is_signed && values[i] < 0;
        uint64_t magnitude = is_negative ? -(uint64_t)values[i] : (uint64_t)values[i];
        out[i] = is_signed ? (double)values[i] : (double)magnitude;
        if (LATH_UNLIKELY(magnitude >> 53) && magnitude >> __builtin_ctzll(magnitude) >> 53 &&
            lath_column_is_valid(in, i))
            return lath_fail(err, LATH_CORRUPT, "%s%" PRIu64 " would lose digits as float64",
                             is_negative ? "-" : "", magnitude);
    }
    return LATH_OK;
}

static lath_status refine_times(const int64_t *values, const lath_type *from, const lath_column *in,
                                const lath_type *to, int64_t *out, lath_error *err) {
    int64_t ticks = lath_ticks_per_second(to->unit);
    int64_t factor =
        from->id == LATH_TYPE_DATE ? LATH_SECONDS_PER_DAY * ticks : ticks / lath_ticks_per_second(from->unit);
    for (size_t i = 0; i < in->length; i++)
        if (LATH_UNLIKELY(__builtin_mul_overflow(values[i], factor, &out[i])) && lath_column_is_valid(in, i))
            return lath_fail(err, LATH_CORRUPT, "a value lies beyond the range of %s",
                             lath_type_name(to).text);
    return LATH_OK;
}

static void to_decimals(const uint8_t *values, size_t width, bool is_signed, size_t count, int32_t places,
                        size_t out_width, uint8_t *out) {
    for (size_t i = 0; i < count; i++, values += width) {
        uint64_t limbs[LATH_WIDE_LIMBS];
        memset(limbs, is_signed && values[width - 1] >> 7 ? 0xFF : 0, sizeof limbs);
        memcpy(limbs, values, width);
        for (int32_t place = 0; place < places; place++) lath_limbs_multiply(limbs, LATH_WIDE_LIMBS, 10, 0);
        memcpy(out + i * out_width, limbs, out_width);
    }
}

static lath_status cast_values(lath_cast *cast, const lath_type *from, const lath_column *in,
                               const lath_type *to, lath_error *err) {
    size_t width = lath_type_width(from), out_width = lath_type_width(to), count = in->length;
    bool is_signed = !lath_type_is_unsigned(from);
    LATH_TRY(lath_buffer_reserve(&cast->values, count * sizeof(lath_wide), err));
    void *out = cast->values.data;
    if (lath_type_is_decimal(to))
        to_decimals(in->values, width, is_signed, count, to->scale - from->scale, out_width, out);
    else if (lath_type_is_float(from)) floats_to_doubles(from, in, out);
    else if (to->id <= LATH_TYPE_UINT64)
        lath_narrow()->resize(in->values, width, is_signed, count, out, out_width);
    else {
        LATH_TRY(lath_buffer_reserve(&cast->integers, count * sizeof(int64_t), err));
        int64_t *integers = (int64_t *)cast->integers.data;
        lath_narrow()->resize(in->values, width, is_signed, count, integers, sizeof *integers);
        if (to->id == LATH_TYPE_FLOAT64) return integers_to_doubles(integers, is_signed, in, out, err);
        LATH_TRY(refine_times(integers, from, in, to, integers, err));
        lath_narrow()->resize(integers, sizeof *integers, true, count, out, out_width);
    }
    return LATH_OK;
}

static lath_status cast_field(lath_cast *cast, const lath_field *from, const lath_column *in,
                              const lath_field *to, bool by_name, lath_column *out, lath_error *err) {
    if (from->type.id == LATH_TYPE_NULL) return lath_cast_nulls(cast, to, in->length, out, err);
    *out = *in;
    if (!lath_type_is_nested(&to->type)) {
        if (lath_type_is_text(&to->type) || lath_types_equal(&from->type, &to->type)) return LATH_OK;
        LATH_TRY(cast_values(cast, &from->type, in, &to->type, err));
        out->values = cast->values.data;
        return LATH_OK;
    }
    LATH_TRY(make_children(cast, to, err));
    out->children = cast->views;
    by_name &= to->type.id == LATH_TYPE_STRUCT;
    LATH_TRY(lath_buffer_reserve(&cast->members, to->child_count * sizeof(size_t), err));
    size_t *members = (size_t *)cast->members.data;
    if (by_name) lath_find_counterparts(to, from, members);
    for (size_t i = 0; i < to->child_count; i++) {
        size_t own = by_name ? members[i] : i;
        if (own >= from->child_count)
            LATH_TRY(lath_cast_nulls(&cast->children[i], &to->children[i], in->length, &cast->views[i], err));
        else
            LATH_TRY(cast_field(&cast->children[i], &from->children[own], &in->children[own],
                                &to->children[i], to->type.id != LATH_TYPE_MAP, &cast->views[i], err));
    }
    return LATH_OK;
}

lath_status lath_cast_column(lath_cast *cast, const lath_field *from, const lath_column *in,
                             const lath_field *to, lath_column *out, lath_error *err) {
    return cast_field(cast, from, in, to, true, out, err);
}
