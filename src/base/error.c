#include "base/error.h"

#include "base/bits.h"
#include "base/utf8.h"
#include <stdarg.h>
#include <stdio.h>

/* Like vsnprintf, but a message that is too long ends on a whole character. */
__attribute__((format(printf, 2, 0))) static void format_message(lath_error *out, const char *format,
                                                                 va_list arguments) {
    size_t last = sizeof out->message - 1;
    if (vsnprintf(out->message, sizeof out->message, format, arguments) <= (int)last) return;
    while (last > 0 && lath_utf8_continues(out->message[last - 1])) last--;
    if (last > 0) out->message[last - 1] = '\0';
}

void lath_error_set(lath_error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_message(err, format, arguments);
    va_end(arguments);
    err->file[0] = err->column[0] = '\0';
    err->line = 0;
    err->code = 0;
}

void lath_error_prefix(lath_error *err, const char *format, ...) {
    lath_error place, fault = *err;
    va_list arguments;
    va_start(arguments, format);
    format_message(&place, format, arguments);
    va_end(arguments);
    lath_error_set(err, "%s%s", place.message, fault.message);
    lath_error_locate(err, fault.file, fault.line, fault.column);
    err->code = fault.code;
}

void lath_error_locate(lath_error *err, const char *file, uint64_t line, const char *column) {
    if (file) (void)snprintf(err->file, sizeof err->file, "%s", file);
    if (column) (void)snprintf(err->column, sizeof err->column, "%s", column);
    if (line) err->line = line;
}

lath_status lath_blame_column(const char *name, lath_status status, lath_error *err) {
    if (status == LATH_OK) return LATH_OK;
    lath_error_prefix(err, "column \"%s\": ", lath_excerpt_of(name).text);
    lath_error_locate(err, NULL, 0, lath_excerpt_of(name).text);
    return status;
}

void lath_note(const lath_notes *notes, const char *format, ...) {
    if (!notes->callback) return;
    lath_error note;
    va_list arguments;
    va_start(arguments, format);
    format_message(&note, format, arguments);
    va_end(arguments);
    notes->callback(notes->context, note.message);
}

/* Appends whole characters while the excerpt stays within `limit` bytes. Returns the bytes consumed. */
static size_t append_printable(lath_excerpt *excerpt, size_t limit, const uint8_t *text, size_t size) {
    size_t length = strlen(excerpt->text), at = 0;
    while (at < size) {
        char shown[LATH_MAX_ESCAPE];
        size_t consumed = lath_utf8_printable(text + at, size - at, shown), shown_size = strlen(shown);
        if (length + shown_size > limit) break;
        memcpy(excerpt->text + length, shown, shown_size + 1);
        length += shown_size;
        at += consumed;
    }
    return at;
}

lath_excerpt lath_excerpt_bytes(const void *bytes, size_t size) {
    enum { HEAD = 80, TAIL = 40 };
    const uint8_t *text = bytes;
    lath_excerpt excerpt = {{0}};
    size_t room = sizeof excerpt.text - 1;
    if (append_printable(&excerpt, room, text, size) == size) return excerpt;

    excerpt.text[0] = '\0';
    size_t head = append_printable(&excerpt, HEAD, text, size);
    append_printable(&excerpt, room, (const uint8_t *)"...", 3);
    size_t tail = size - LATH_MIN(size - head, (size_t)TAIL);
    while (tail < size && lath_utf8_continues(text[tail])) tail++;
    append_printable(&excerpt, room, text + tail, size - tail);
    return excerpt;
}

lath_excerpt lath_excerpt_of(const char *text) { return lath_excerpt_bytes(text, strlen(text)); }
