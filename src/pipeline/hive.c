#include "pipeline/hive.h"

#include "base/ascii.h"
#include "text/cursor.h"

static bool split(const char *name, size_t size, lath_hive_part *part) {
    const uint8_t *start = (const uint8_t *)name, *equals = memchr(start, '=', size);
    if (!equals || equals == start) return false;
    size_t key_size = (size_t)(equals - start);
    *part = (lath_hive_part){{start, key_size}, {equals + 1, size - key_size - 1}};
    return true;
}

bool lath_hive_next(const char **path, lath_hive_part *part) {
    for (const char *slash; (slash = strchr(*path, '/'));) {
        const char *name = *path;
        *path = slash + 1;
        if (split(name, (size_t)(slash - name), part)) return true;
    }
    return false;
}

const char *lath_hive_start(const char *path, size_t root_size) {
    const char *start = path + root_size;
    if (!*start)
        while (start > path && start[-1] != '/') start--;
    for (lath_hive_part part;;) {
        const char *end = start;
        while (end > path && end[-1] == '/') end--;
        const char *name = end;
        while (name > path && name[-1] != '/') name--;
        if (!split(name, (size_t)(end - name), &part)) return start;
        start = name;
    }
}

static int hex_value(uint8_t c) {
    int lower = lath_ascii_lower((char)c);
    if (lath_is_digit(c)) return c - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* The byte that an escape at `at` stands for, or -1. */
static int escape_at(lath_bytes escaped, size_t at) {
    if (escaped.data[at] != '%' || at + 2 >= escaped.size) return -1;
    int high = hex_value(escaped.data[at + 1]), low = hex_value(escaped.data[at + 2]);
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

size_t lath_hive_unescape(lath_bytes escaped, uint8_t *out) {
    size_t size = 0;
    for (size_t at = 0; at < escaped.size; at++) {
        int byte = escape_at(escaped, at);
        out[size++] = byte < 0 ? escaped.data[at] : (uint8_t)byte;
        if (byte >= 0) at += 2;
    }
    return size;
}

bool lath_hive_is_marked(lath_bytes escaped) {
    for (size_t at = 0; at < escaped.size; at++)
        if (lath_is_letter_or_digit((uint8_t)escape_at(escaped, at))) return true;
    return false;
}

lath_status lath_hive_escape(lath_buffer *out, lath_bytes text, bool marks_as_text, lath_error *err) {
    static const char digits[] = "0123456789ABCDEF";
    LATH_TRY(lath_buffer_reserve(out, 3 * text.size, err));
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = text.data[i], *to = out->data + out->size;
        bool is_plain =
            lath_is_letter_or_digit(c) ? !marks_as_text : c == '-' || c == '.' || c == '_' || c == '~';
        marks_as_text &= !lath_is_letter_or_digit(c);
        to[0] = is_plain ? c : '%';
        to[1] = (uint8_t)digits[c >> 4];
        to[2] = (uint8_t)digits[c & 15];
        out->size += is_plain ? 1 : 3;
    }
    return LATH_OK;
}

lath_csv_column lath_hive_column(void) {
    return (lath_csv_column){.rules.delimiter = LATH_HIVE_DELIMITER,
                             .evidence.reading.type.id = LATH_TYPE_STRING};
}

bool lath_hive_is_plain_text(lath_bytes text) {
    lath_csv_rules rules = lath_hive_column().rules;
    lath_csv_value value = {0};
    lath_csv_examine(text, &rules, &value);
    return value.seen == LATH_SEEN_TEXT;
}

bool lath_hive_add_value(lath_csv_column *column, lath_bytes text, bool is_marked) {
    lath_csv_value value = {.seen = LATH_SEEN_TEXT, .text = lath_bytes_of("")};
    if (!is_marked || column->rules.stated_type) lath_csv_examine(text, &column->rules, &value);
    bool changed = lath_csv_add_value(&column->evidence, &value, &column->rules);
    if (changed && !is_marked) lath_csv_set_witness(&column->evidence, text, 0);
    return changed;
}
