#include "support/digest.h"

#include "base/utf8.h"
#include "column/type_name.h"
#include "support/random.h"
#include "support/trial.h"

static uint64_t digest_number(uint64_t digest, uint64_t number) {
    return random_word(&(uint64_t){digest ^ number});
}

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    const uint8_t *from = bytes;
    size_t at = 0;
    uint64_t rest = 0;
    for (; size - at >= sizeof rest; at += sizeof rest)
        digest = digest_number(digest, lath_load64(from + at));
    for (; at < size; at++) rest = rest << 8 | from[at];
    return digest_number(digest_number(digest, size), rest);
}

bool is_utf8(lath_bytes text) {
    for (size_t at = 0, step; at < text.size; at += step) {
        step = text.data[at] < 0x80 ? 1 : lath_utf8_decode(text.data + at, text.size - at, &(uint32_t){0});
        if (!step) return false;
    }
    return true;
}

uint64_t digest_columns(const lath_field *schema) {
    lath_buffer name = {0};
    lath_error err;
    REQUIRE(lath_type_name_append(schema, &name, &err) == LATH_OK, "%s", err.message);
    REQUIRE(is_utf8(bytes_in(&name)), "a name is not UTF-8");
    uint64_t digest = digest_bytes(0, name.data, name.size);
    lath_buffer_free(&name);
    return digest;
}

static bool is_nan(lath_type_id id, const uint8_t *value) {
    if (id == LATH_TYPE_FLOAT16) return (lath_load16(value) & INT16_MAX) > 0x7C00;
    if (id == LATH_TYPE_FLOAT32) return (lath_load32(value) & INT32_MAX) > 0x7F800000;
    return id == LATH_TYPE_FLOAT64 && (lath_load64(value) & INT64_MAX) > UINT64_C(0x7FF) << 52;
}

static uint64_t digest_nested(uint64_t digest, const lath_field *field, const lath_column *column,
                              size_t row) {
    if (field->type.id == LATH_TYPE_STRUCT) {
        for (size_t i = 0; i < field->child_count; i++)
            digest = digest_value(digest, &field->children[i], &column->children[i], row);
        return digest;
    }
    const uint32_t *offsets = (const uint32_t *)column->values + row;
    for (size_t i = offsets[0]; i < offsets[1]; i++)
        digest = digest_value(digest, field->children, column->children, i);
    return digest_number(digest, offsets[1] - offsets[0]);
}

uint64_t digest_value(uint64_t digest, const lath_field *field, const lath_column *column, size_t row) {
    const lath_type *type = &field->type;
    bool is_valid = type->id != LATH_TYPE_NULL && lath_column_is_valid(column, row);
    REQUIRE(is_valid || field->nullable || type->id == LATH_TYPE_NULL, "\"%s\" may hold no null",
            field->name);
    digest = digest_number(digest, is_valid);
    if (!is_valid) return digest;
    if (lath_type_is_nested(type)) return digest_nested(digest, field, column, row);
    if (type->id == LATH_TYPE_BOOL) return digest_number(digest, lath_bit_get(column->values, row));
    if (lath_type_is_text(type)) {
        lath_bytes text = lath_column_text(column, row);
        REQUIRE(type->id == LATH_TYPE_BINARY || is_utf8(text), "\"%s\" is not UTF-8", field->name);
        return digest_bytes(digest, text.data, text.size);
    }
    size_t width = lath_type_width(type);
    if (!width) return digest;
    const uint8_t *value = (const uint8_t *)column->values + row * width;
    return is_nan(type->id, value) ? digest : digest_bytes(digest, value, width);
}

size_t count_values(const lath_field *field, const lath_column *column) {
    size_t count = column->length;
    for (size_t i = 0; i < field->child_count; i++)
        count += count_values(&field->children[i], &column->children[i]);
    return count;
}

void require_sound_column(const lath_field *field, const lath_column *column) {
    const char *name = field->name;
    REQUIRE(column->form == LATH_FORM_ARROW, "\"%s\" is not in Arrow's layout", name);
    size_t nulls = 0, child_rows = column->length;
    for (size_t row = 0; row < column->length; row++) nulls += !lath_column_is_valid(column, row);
    REQUIRE(nulls == column->null_count, "\"%s\" counts %zu of its %zu nulls", name, column->null_count,
            nulls);
    if (lath_type_has_offsets(&field->type)) {
        const int32_t *offsets = column->values;
        for (size_t row = 0; row <= column->length; row++)
            REQUIRE(offsets[row] >= (row ? offsets[row - 1] : 0), "the offsets of \"%s\" fall", name);
        child_rows = (size_t)offsets[column->length];
    }
    for (size_t i = 0; i < field->child_count; i++) {
        REQUIRE(column->children[i].length >= child_rows, "a child of \"%s\" is too short", name);
        require_sound_column(&field->children[i], &column->children[i]);
    }
}
