#include "text/table_cell.h"

#include "base/utf8.h"
#include <errno.h>
#include <wchar.h>

lath_status lath_table_locale_open(locale_t *out, lath_error *err) {
    *out = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!*out && errno == ENOENT) *out = newlocale(LC_CTYPE_MASK, "C", (locale_t)0);
    return *out ? LATH_OK : lath_fail_memory(err);
}

/* `text` is valid UTF-8. Terminals give a character that they do not know one cell. */
static size_t character_width(const char *text, size_t size, size_t *bytes) {
    uint32_t code_point;
    *bytes = lath_utf8_decode((const uint8_t *)text, size, &code_point);
    int width = wcwidth((wchar_t)code_point);
    return width < 0 ? 1 : (size_t)width;
}

static size_t measure(const char *text, size_t size, size_t most, size_t *width) {
    size_t at = 0, bytes;
    for (*width = 0; at < size; at += bytes) {
        size_t next = character_width(text + at, size - at, &bytes);
        if (next > most - *width) break;
        *width += next;
    }
    return at;
}

size_t lath_table_cell_head(const lath_table_cell *cell, size_t most, size_t *width) {
    return measure(cell->text, cell->size, most, width);
}

/* Adds to `*width`, and stops once that is over `most`. */
static lath_status append_printable(lath_buffer *out, lath_bytes value, size_t most, size_t *width,
                                    lath_error *err) {
    for (size_t at = 0; at < value.size && *width <= most;) {
        LATH_TRY(lath_buffer_reserve(out, LATH_MAX_ESCAPE, err));
        char *shown = (char *)out->data + out->size;
        size_t size = 1, added = 1;
        if (value.data[at] >= ' ' && value.data[at] <= '~') {
            *shown = (char)value.data[at++];
        } else {
            at += lath_utf8_printable(value.data + at, value.size - at, shown);
            size = measure(shown, strlen(shown), SIZE_MAX, &added);
        }
        out->size += size;
        *width += added;
    }
    return LATH_OK;
}

/* Text that would pass for a null or for nothing, that ends in spaces nobody could see, or that looks as if
 * it had been quoted for one of these reasons. */
static bool needs_quotes(lath_bytes value) {
    if (!value.size || lath_bytes_are(value, "null")) return true;
    uint8_t first = value.data[0], last = value.data[value.size - 1];
    return first == ' ' || last == ' ' || (first == '"' && last == '"');
}

static size_t fraction_width(lath_bytes number) {
    for (size_t i = 0; i < number.size; i++)
        if (number.data[i] == '.') return number.size - i;
    return 0;
}

lath_status lath_table_cell_append(lath_buffer *cells, lath_bytes value, lath_cell_kind kind, size_t most,
                                   lath_error *err) {
    if (kind == LATH_CELL_NULL) value = lath_bytes_of("null");
    if (kind != LATH_CELL_TEXT || !most) most = SIZE_MAX;
    lath_bytes quote = {(const uint8_t *)"\"", kind == LATH_CELL_TEXT && needs_quotes(value)};

    size_t start = cells->size, width = 0;
    LATH_TRY(lath_buffer_reserve(cells, sizeof(lath_table_cell), err));
    cells->size += sizeof(lath_table_cell);
    LATH_TRY(append_printable(cells, quote, most, &width, err));
    LATH_TRY(append_printable(cells, value, most, &width, err));
    LATH_TRY(append_printable(cells, quote, most, &width, err));
    LATH_TRY(lath_buffer_reserve(cells, sizeof(lath_table_cell), err));

    lath_table_cell *cell = (lath_table_cell *)(cells->data + start);
    size_t size = cells->size - start - sizeof *cell;
    if (size > UINT32_MAX) return lath_fail(err, LATH_UNSUPPORTED, "a value is too long to show in a table");
    size_t fraction = kind == LATH_CELL_NUMBER ? LATH_MIN(fraction_width(value), width) : 0;
    *cell = (lath_table_cell){(uint32_t)size, (uint32_t)width, (uint16_t)LATH_MIN(fraction, UINT16_MAX),
                              (uint8_t)kind, width > most};
    cells->size = (size_t)((const uint8_t *)lath_table_cell_next(cell) - cells->data);
    return LATH_OK;
}
