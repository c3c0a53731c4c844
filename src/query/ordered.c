#include "query/ordered.h"

#include "base/half.h"
#include "base/limbs.h"

static size_t row_at(lath_row_set rows, size_t i) { return rows.rows ? rows.rows[i] : i; }

LATH_INLINE uint64_t widen(lath_type_id id, const uint8_t *values, size_t row) {
    double number;
    float single;
    switch (id) {
    case LATH_TYPE_BOOL: return lath_bit_get(values, row);
    case LATH_TYPE_INT8: return (uint64_t)(int8_t)values[row];
    case LATH_TYPE_INT16: return (uint64_t)(int16_t)lath_load16(values + 2 * row);
    case LATH_TYPE_INT32: return (uint64_t)(int32_t)lath_load32(values + 4 * row);
    case LATH_TYPE_UINT8: return values[row];
    case LATH_TYPE_UINT16: return lath_load16(values + 2 * row);
    case LATH_TYPE_UINT32: return lath_load32(values + 4 * row);
    case LATH_TYPE_UINT64: return lath_load64(values + 8 * row) ^ (uint64_t)INT64_MIN;
    case LATH_TYPE_FLOAT16:
        number = lath_half_to_double(lath_load16(values + 2 * row));
        return lath_load64(&number);
    case LATH_TYPE_FLOAT32:
        lath_store32(&single, lath_load32(values + 4 * row));
        number = single;
        return lath_load64(&number);
    default: return lath_load64(values + 8 * row);
    }
}

LATH_INLINE void widen_rows(lath_type_id id, const uint8_t *values, lath_row_set rows,
                            int64_t *restrict out) {
    if (rows.rows)
        for (size_t i = 0; i < rows.count; i++) out[i] = (int64_t)widen(id, values, rows.rows[i]);
    else
        for (size_t i = 0; i < rows.count; i++) out[i] = (int64_t)widen(id, values, i);
}

static void gather_words(lath_type_id id, const uint8_t *values, lath_row_set rows, int64_t *out) {
    switch (id) {
    case LATH_TYPE_BOOL: widen_rows(LATH_TYPE_BOOL, values, rows, out); break;
    case LATH_TYPE_INT8: widen_rows(LATH_TYPE_INT8, values, rows, out); break;
    case LATH_TYPE_INT16: widen_rows(LATH_TYPE_INT16, values, rows, out); break;
    case LATH_TYPE_DATE:
    case LATH_TYPE_TIME32:
    case LATH_TYPE_INT32: widen_rows(LATH_TYPE_INT32, values, rows, out); break;
    case LATH_TYPE_UINT8: widen_rows(LATH_TYPE_UINT8, values, rows, out); break;
    case LATH_TYPE_UINT16: widen_rows(LATH_TYPE_UINT16, values, rows, out); break;
    case LATH_TYPE_UINT32: widen_rows(LATH_TYPE_UINT32, values, rows, out); break;
    case LATH_TYPE_UINT64: widen_rows(LATH_TYPE_UINT64, values, rows, out); break;
    case LATH_TYPE_FLOAT16: widen_rows(LATH_TYPE_FLOAT16, values, rows, out); break;
    case LATH_TYPE_FLOAT32: widen_rows(LATH_TYPE_FLOAT32, values, rows, out); break;
    default: widen_rows(LATH_TYPE_INT64, values, rows, out); break;
    }
}

/* The precision says that each fits its lowest word, but a file may lie. */
static lath_status gather_short_decimals(const lath_field *field, const uint8_t *values, lath_row_set rows,
                                         int64_t *out, lath_error *err) {
    size_t width = lath_type_width(&field->type);
    uint64_t lost = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const uint8_t *value = values + row_at(rows, i) * width;
        out[i] = (int64_t)lath_load64(value);
        for (size_t at = 8; at < width; at += 8) lost |= lath_load64(value + at) ^ (uint64_t)(out[i] >> 63);
    }
    if (!lost) return LATH_OK;
    return lath_fail(err, LATH_CORRUPT, "column \"%s\" has a value with more than its type's %d digits",
                     lath_excerpt_of(field->name).text, field->type.precision);
}

static lath_status read_words(const lath_field *field, const lath_column *column, lath_row_set rows,
                              lath_query_scratch *scratch, lath_ordered *out, lath_error *err) {
    const lath_type *type = &field->type;
    out->words = column->values;
    if (!rows.rows && lath_type_width(type) == 8 && type->id != LATH_TYPE_UINT64) return LATH_OK;
    int64_t *words = lath_scratch_array(&scratch->gathered, rows.count, sizeof *words, err);
    if (!words) return LATH_NO_MEMORY;
    out->words = words;
    if (lath_type_is_decimal(type)) return gather_short_decimals(field, column->values, rows, words, err);
    gather_words(type->id, column->values, rows, words);
    return LATH_OK;
}

static void reverse_bytes(uint8_t *to, const uint8_t *from, size_t width) {
    for (size_t at = 0; at < width; at += 8)
        lath_store64(to + at, __builtin_bswap64(lath_load64(from + width - 8 - at)));
}

static lath_status read_bytes(const lath_field *field, const lath_column *column, lath_row_set rows,
                              lath_query_scratch *scratch, lath_ordered *out, lath_error *err) {
    *out = (lath_ordered){.spans = column->values, .bytes = column->bytes};
    if (column->form == LATH_FORM_SPANS && !rows.rows) return LATH_OK;
    lath_span *spans = lath_scratch_array(&scratch->gathered, rows.count, sizeof *spans, err);
    if (!spans) return LATH_NO_MEMORY;
    out->spans = spans;
    if (lath_type_is_text(&field->type)) {
        lath_column_pick_spans(column, rows.rows, 0, rows.count, spans);
        return LATH_OK;
    }
    size_t width = lath_type_width(&field->type);
    if (rows.count * width > UINT32_MAX)
        return lath_fail(err, LATH_UNSUPPORTED, "column \"%s\" has over 4 GiB in one batch",
                         lath_excerpt_of(field->name).text);
    uint8_t *bytes = lath_scratch_array(&scratch->converted, rows.count, width, err);
    if (!bytes) return LATH_NO_MEMORY;
    out->bytes = bytes;
    for (size_t i = 0; i < rows.count; i++) {
        const uint8_t *value = (const uint8_t *)column->values + row_at(rows, i) * width;
        spans[i] = (lath_span){(uint32_t)(i * width), (uint32_t)((i + 1) * width)};
        if (lath_type_is_decimal(&field->type)) {
            reverse_bytes(bytes + i * width, value, width);
            bytes[i * width] ^= 0x80;
        } else memcpy(bytes + i * width, value, width);
    }
    return LATH_OK;
}

lath_status lath_ordered_read_unordered_floats(const lath_field *field, const lath_column *column,
                                               lath_row_set rows, lath_query_scratch *scratch,
                                               lath_ordered *out, lath_error *err) {
    *out = (lath_ordered){0};
    if (column->form == LATH_FORM_DICTIONARY) {
        LATH_TRY(lath_rows_pick(rows, column->values, &scratch->entries, &rows.rows, err));
        column = column->dictionary;
    }
    return lath_ordered_as_bytes(&field->type) ? read_bytes(field, column, rows, scratch, out, err)
                                               : read_words(field, column, rows, scratch, out, err);
}

lath_status lath_ordered_read(const lath_field *field, const lath_column *column, lath_row_set rows,
                              lath_query_scratch *scratch, lath_ordered *out, lath_error *err) {
    LATH_TRY(lath_ordered_read_unordered_floats(field, column, rows, scratch, out, err));
    if (!lath_type_is_float(&field->type)) return LATH_OK;
    int64_t *words = lath_scratch_array(&scratch->converted, rows.count, sizeof *words, err);
    if (!words) return LATH_NO_MEMORY;
    if (column->form == LATH_FORM_SCALED)
        lath_figures()->order_scaled(out->words, rows.count, (double)lath_ten_to(column->scale), words);
    else lath_figures()->order_doubles((const double *)out->words, rows.count, words);
    out->words = words;
    return LATH_OK;
}

/* The bits of a word's value in its own type, in the low bytes. */
static uint64_t narrow(lath_type_id id, int64_t word) {
    double number = lath_double_of_word(word);
    switch (id) {
    case LATH_TYPE_UINT64: return (uint64_t)(word ^ INT64_MIN);
    case LATH_TYPE_FLOAT16: return lath_nearest_half(number);
    case LATH_TYPE_FLOAT32: return lath_load32(&(float){(float)number});
    case LATH_TYPE_FLOAT64: return lath_load64(&number);
    default: return (uint64_t)word;
    }
}

lath_status lath_ordered_append_words(lath_builder *builder, const int64_t *words, const bool *valid,
                                      size_t count, lath_error *err) {
    const lath_type *type = &builder->field->type;
    if (type->id == LATH_TYPE_NULL)
        return lath_builder_append_column(builder, &(lath_column){.length = count, .null_count = count}, 0,
                                          count, err);
    size_t width = type->id == LATH_TYPE_BOOL ? sizeof(bool) : lath_type_width(type);
    uint8_t values[LATH_RESULT_BATCH * LATH_MAX_DECIMAL_WIDTH];
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = valid[i] ? narrow(type->id, words[i]) : 0;
        lath_store64(values + i * width, bits); /* the next value overwrites what is too much */
        for (size_t at = 8; at < width; at += 8) lath_store64(values + i * width + at, 0 - (bits >> 63));
    }
    return lath_builder_append_values(builder, values, valid, count, err);
}

lath_status lath_ordered_append_bytes(lath_builder *builder, lath_bytes value, lath_error *err) {
    const lath_type *type = &builder->field->type;
    if (lath_type_is_text(type)) return lath_builder_append_text(builder, value.data, value.size, err);
    bool valid = value.data != NULL;
    if (valid && !lath_type_is_decimal(type))
        return lath_builder_append_values(builder, value.data, NULL, 1, err);
    size_t width = lath_type_width(type);
    uint8_t *bytes = lath_scratch_array(&builder->bytes, 1, width, err); /* unused by this type */
    if (!bytes) return LATH_NO_MEMORY;
    if (valid) {
        reverse_bytes(bytes, value.data, width);
        bytes[width - 1] ^= 0x80;
    } else memset(bytes, 0, width);
    return lath_builder_append_values(builder, bytes, &valid, 1, err);
}
