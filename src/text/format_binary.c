/* Binary values: printable ASCII as it is, since much binary is text that lacks its annotation, and any
 * other byte as \xNN. */
#include "text/format_flat.h"

enum { UUID_BYTES = 16, ESCAPE_BYTES = 4 };

static bool is_uuid(const lath_field *field) {
    if (field->type.id != LATH_TYPE_FIXED_BINARY || field->type.fixed_size != UUID_BYTES) return false;
    for (size_t i = 0; i < field->metadata_count; i++)
        if (lath_bytes_are(field->metadata[i].key, LATH_EXTENSION_NAME_KEY))
            return lath_bytes_are(field->metadata[i].value, "arrow.uuid");
    return false;
}

static uint8_t *write_hex(uint8_t *out, uint8_t byte) {
    static const uint8_t digits[] = "0123456789abcdef";
    *out++ = digits[byte >> 4];
    *out++ = digits[byte & 15];
    return out;
}

static uint8_t *write_uuid(uint8_t *out, const uint8_t *uuid) {
    for (size_t i = 0; i < UUID_BYTES; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10) *out++ = '-';
        out = write_hex(out, uuid[i]);
    }
    return out;
}

static uint8_t *write_escaped(uint8_t *out, lath_bytes value) {
    for (size_t i = 0; i < value.size; i++) {
        uint8_t byte = value.data[i];
        if (byte >= ' ' && byte <= '~' && byte != '\\') {
            *out++ = byte;
            continue;
        }
        *out++ = '\\';
        *out++ = 'x';
        out = write_hex(out, byte);
    }
    return out;
}

static lath_bytes binary_value(lath_slice slice, size_t row) {
    if (slice.field->type.id == LATH_TYPE_BINARY) return lath_column_text(slice.column, row);
    size_t width = (size_t)slice.field->type.fixed_size;
    return (lath_bytes){(const uint8_t *)slice.column->values + row * width, width};
}

lath_status lath_format_binary(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err) {
    bool uuid = is_uuid(slice.field);
    for (size_t i = 0; i < slice.count; i++) {
        lath_bytes value = binary_value(slice, slice.first + i);
        LATH_TRY(lath_buffer_reserve(text, value.size * ESCAPE_BYTES, err));
        uint8_t *out = text->data + text->size;
        spans[i] = lath_take_cell(text, uuid ? write_uuid(out, value.data) : write_escaped(out, value));
    }
    return LATH_OK;
}
