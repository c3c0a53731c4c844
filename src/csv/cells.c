#include "csv/cells.h"

#include "text/cursor.h"

static void drop_leading_spaces(const uint8_t *text, lath_span *spans, size_t count) {
    for (size_t i = 0; i < count; i++) spans[i].start += text[spans[i].start] == ' ';
}

static size_t first_quoted(const uint8_t *text, uint8_t quote, const lath_span *spans, size_t count) {
    size_t i = 0;
#pragma GCC unroll 4
    for (; i < count; i++)
        if (text[spans[i].start] == quote) break;
    return i;
}

/* The split has checked that a field which starts with a quote ends with one. */
static bool unquote(const uint8_t *text, uint8_t quote, lath_span *spans, size_t count) {
    size_t first = first_quoted(text, quote, spans, count);
    for (size_t i = first; i < count; i++) {
        uint64_t step = text[spans[i].start] == quote ? 1 - (UINT64_C(1) << 32) : 0;
        lath_store64(spans + i, lath_load64(spans + i) + step);
    }
    return first < count;
}

/* It is mostly near, so the search first doubles its reach. */
static const uint32_t *first_at_or_after(const uint32_t *sorted, const uint32_t *end, uint32_t value) {
    size_t count = 1;
    for (; count < (size_t)(end - sorted) && sorted[count - 1] < value; count *= 2) sorted += count;
    for (count = LATH_MIN(count, (size_t)(end - sorted)); count;) {
        size_t half = count / 2;
        bool is_later = sorted[half] < value;
        if (is_later) sorted += half + 1;
        count = is_later ? count - half - 1 : half;
    }
    return sorted;
}

/* Closes up a cell over its escaping bytes, from `drop` on, and returns the first after it. What that frees
 * becomes spaces, so no line end counts twice. The stretches between them are mostly short, and copying each
 * by a whole step to another place spares a call and a branch on its size. */
static const uint32_t *close_up(uint8_t *text, lath_span *span, const uint32_t *drop, const uint32_t *end) {
    enum { STEP = 32, HELD = 1024 };
    uint8_t held[HELD + STEP];
    uint32_t kept = *drop, size = 0;
    for (; drop < end && *drop < span->end; drop++) {
        uint32_t from = *drop + 1,
                 length = (drop + 1 < end ? LATH_MIN(drop[1], span->end) : span->end) - from;
        if (length <= STEP && size <= HELD) {
            memcpy(held + size, text + from, STEP);
            size += length;
            continue;
        }
        memcpy(text + kept, held, size);
        memmove(text + kept + size, text + from, length);
        kept += size + length;
        size = 0;
    }
    memcpy(text + kept, held, size);
    memset(text + kept + size, ' ', span->end - kept - size);
    span->end = kept + size;
    return drop;
}

static bool unescape(const lath_csv_slicer *s, lath_span *spans, size_t count) {
    const uint32_t *drop = s->split.drops, *end = drop + s->split.drop_count;
    bool any = false;
    for (size_t i = 0; i < count && drop < end; i++) {
        if (*drop >= spans[i].end) continue;
        drop = first_at_or_after(drop, end, spans[i].start);
        if (drop == end || *drop >= spans[i].end) continue;
        drop = close_up(s->text, spans + i, drop, end);
        any = true;
    }
    return any;
}

/* With no branch, since nulls come at random. */
static void make_null_if(bool is_null, lath_span *spans, bool *is_text, size_t row) {
    spans[row].end -= (spans[row].end - spans[row].start) & (0U - is_null);
    if (is_text) is_text[row] &= !is_null;
}

static bool is_backslash_n(lath_bytes cell) {
    return (cell.size == 2) & (lath_load16(cell.data) == ('\\' | 'N' << 8));
}

/* The nulls that a quote would turn into text: `\N`, and spaces that count for nothing. */
static void find_bare_nulls(const uint8_t *text, lath_span *spans, size_t count, bool spaces_are_null,
                            bool *is_text) {
    for (size_t i = 0; i < count; i++) {
        lath_bytes cell = lath_span_bytes(text, spans[i]);
        bool is_blank = spaces_are_null && !lath_trim(cell).size;
        make_null_if(is_backslash_n(cell) | is_blank, spans, is_text, i);
    }
}

static void trim_cells(const uint8_t *text, lath_span *spans, size_t count) {
    for (size_t i = 0; i < count; i++) {
        lath_bytes cell = lath_trim(lath_span_bytes(text, spans[i]));
        spans[i] = (lath_span){(uint32_t)(cell.data - text), (uint32_t)(cell.data + cell.size - text)};
    }
}

/* Spaces around a number are ignored, so they must be around the one that stands for null. */
static bool is_spelled(lath_bytes cell, const char *null, size_t size) {
    if (cell.size > size && size) cell = lath_trim(cell);
    return cell.size == size && (!size || (*cell.data == (uint8_t)*null && !memcmp(cell.data, null, size)));
}

static void find_stated_nulls(const uint8_t *text, lath_span *spans, size_t count, const char *null,
                              bool *is_text) {
    size_t size = strlen(null);
    for (size_t i = 0; i < count; i++)
        if (is_spelled(lath_span_bytes(text, spans[i]), null, size)) make_null_if(true, spans, is_text, i);
}

bool lath_csv_spells_null(const lath_csv_options *options, lath_bytes cell) {
    for (size_t i = 0; i < options->null_count; i++)
        if (is_spelled(cell, options->nulls[i], strlen(options->nulls[i]))) return true;
    return cell.size == 2 && is_backslash_n(cell);
}

static lath_span field_span(lath_csv_line line, size_t field) {
    return (lath_span){field ? line.ends[field - 1] + 1 : line.start, line.ends[field]};
}

static lath_cell_sizes find_first_spans(const lath_csv_slicer *s, size_t count, lath_span *spans) {
    spans[0] = (lath_span){0, s->split.ends[0]};
    lath_cell_sizes rest = lath_splitter()->cells_after(s->split.ends + s->layout.columns - 1,
                                                        s->layout.columns, count - 1, spans + 1);
    if (!s->split.has_cr)
        return (lath_cell_sizes){LATH_MAX(rest.longest, spans[0].end), rest.has_empty || !spans[0].end};
    for (size_t row = 1; row < count; row++)
        spans[row].start = lath_after_line_end(s->text, spans[row].start - 1);
    return lath_splitter()->measure(spans, count);
}

static lath_cell_sizes find_sifted_spans(const lath_csv_rows *rows, size_t column, lath_span *spans) {
    const lath_csv_line *lines = (const lath_csv_line *)rows->sifted.data;
    for (size_t row = 0; row < rows->count; row++)
        spans[row] = lines[row].fields == rows->slicer.layout.columns
                         ? field_span(lines[row], column)
                         : (lath_span){lines[row].end, lines[row].end};
    return lath_splitter()->measure(spans, rows->count);
}

static lath_cell_sizes find_spans(const lath_csv_rows *rows, size_t column, lath_span *spans) {
    const lath_csv_slicer *s = &rows->slicer;
    memset(spans + rows->count, 0, LATH_SPARE_CELLS * sizeof *spans);
    lath_cell_sizes sizes;
    if (spans == (const lath_span *)rows->gauge.spans.data) sizes = rows->gauge.sizes;
    else if (rows->sifted.size) sizes = find_sifted_spans(rows, column, spans);
    else if (!column) sizes = find_first_spans(s, rows->count, spans);
    else
        sizes =
            lath_splitter()->cells_after(s->split.ends + column - 1, s->layout.columns, rows->count, spans);
    if (!column || !s->layout.rules.spaced) return sizes;
    drop_leading_spaces(s->text, spans, rows->count);
    return lath_splitter()->measure(spans, rows->count);
}

lath_csv_cells lath_csv_take_cells(const lath_csv_rows *rows, size_t column, const lath_csv_options *options,
                                   lath_span *spans, bool *is_text) {
    const lath_csv_slicer *s = &rows->slicer;
    size_t count = rows->count;
    lath_cell_sizes sizes = find_spans(rows, column, spans);
    uint32_t longest_field = sizes.longest;

    bool spaces_are_null = options->trim || s->layout.columns == 1;
    bool seeks_nulls = spaces_are_null || s->split.has_backslash,
         changed = seeks_nulls || options->null_count;
    if (is_text && (sizes.has_empty || changed || s->split.has_quotes))
        lath_splitter()->flag_filled(spans, count, is_text);
    if (seeks_nulls) find_bare_nulls(s->text, spans, count, spaces_are_null, is_text);
    bool has_quoted = s->split.has_quotes && unquote(s->text, s->layout.rules.quote, spans, count);
    changed |= has_quoted;
    if (has_quoted || s->layout.rules.escape != LATH_NO_BYTE) changed |= unescape(s, spans, count);
    if (options->trim) trim_cells(s->text, spans, count);
    for (size_t i = 0; i < options->null_count; i++)
        find_stated_nulls(s->text, spans, count, options->nulls[i], is_text);

    if (changed) sizes = lath_splitter()->measure(spans, count);
    return (lath_csv_cells){{s->text, spans, count, sizes.longest}, sizes.has_empty, longest_field};
}

lath_bytes lath_csv_take_field(const lath_csv_slicer *slicer, lath_csv_line line, size_t field,
                               bool *was_quoted) {
    lath_span span = field_span(line, field);
    if (field && slicer->layout.rules.spaced) drop_leading_spaces(slicer->text, &span, 1);
    *was_quoted = span.end > span.start && unquote(slicer->text, slicer->layout.rules.quote, &span, 1);
    unescape(slicer, &span, 1);
    return lath_span_bytes(slicer->text, span);
}
