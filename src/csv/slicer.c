#include "csv/slicer.h"

#include "base/utf8.h"
#include "kernels/utf8.h"
#include "text/cursor.h"
#include <inttypes.h>
#include <stdio.h>

/* Few system calls, and the window still stays in the second-level cache. */
enum { READ_BYTES = 256 << 10 };

enum { EXCERPT_BYTES = 40, LONG_SLICE = 4 << 20 };

lath_status lath_csv_report(const lath_csv_fault *fault, const lath_csv_layout *layout, uint64_t first_line,
                            lath_error *err) {
    char column[sizeof(lath_excerpt) + 16] = "";
    bool is_named = layout->names && fault->column < layout->columns;
    lath_excerpt name = lath_excerpt_of(is_named ? layout->names[fault->column] : "");
    if (is_named) (void)snprintf(column, sizeof column, ", column \"%s\"", name.text);
    else if (fault->column != SIZE_MAX)
        (void)snprintf(column, sizeof column, ", column %zu", fault->column + 1);
    lath_error_set(err, "%s, line %" PRIu64 "%s: %s", lath_input_name(layout->input),
                   first_line + fault->line, column, fault->cause.message);
    lath_error_locate(err, lath_input_name(layout->input), first_line + fault->line, name.text);
    return fault->status;
}

void lath_csv_slicer_seek(lath_csv_slicer *slicer, const lath_csv_layout *layout, uint64_t offset,
                          uint64_t limit) {
    slicer->layout = *layout;
    slicer->offset = offset;
    slicer->loaded = 0;
    slicer->at_end = false;
    slicer->read_ahead_limit = limit;
}

void lath_csv_slicer_free(lath_csv_slicer *slicer) {
    lath_buffer_free(&slicer->window);
    lath_buffer_free(&slicer->ends);
    lath_buffer_free(&slicer->drops);
}

/* Moves the loaded bytes to the window's front, aligned as in the file, which is fastest to copy from. */
static lath_status make_room(lath_csv_slicer *s, size_t extra, lath_error *err) {
    size_t front = LATH_PADDING + s->offset % 64;
    if (s->loaded) memmove(s->window.data + front, s->text, s->loaded);
    s->window.size = s->loaded ? front + s->loaded : 0;
    LATH_TRY(lath_buffer_reserve(&s->window, 2 * LATH_PADDING + extra + LATH_PADDING, err));
    s->text = s->window.data + front;
    return LATH_OK;
}

lath_status lath_csv_slicer_load(lath_csv_slicer *s, size_t size, lath_error *err) {
    if (s->loaded > size || s->at_end) return LATH_OK;
    uint64_t from = s->offset + s->loaded, end = s->layout.end;
    uint64_t ahead = s->read_ahead_limit > from ? LATH_MIN(s->read_ahead_limit - from, READ_BYTES) : 0;
    size_t wanted = LATH_MAX(size + 1 - s->loaded, ahead), got = 0;
    LATH_TRY(make_room(s, wanted, err));
    if (from < end)
        LATH_TRY(lath_input_read(s->layout.input, from, LATH_MIN(wanted, end - from), s->text + s->loaded,
                                 &got, err));
    s->loaded += got;
    s->at_end = got < wanted;
    if (s->at_end && s->loaded && !lath_is_line_end(s->text[s->loaded - 1])) s->text[s->loaded++] = '\n';
    s->text[s->loaded] = 0;
    return LATH_OK;
}

static size_t valid_utf8_bytes(const uint8_t *text, size_t size) {
    if (lath_utf8()->is_valid(text, size)) return size;
    uint32_t code_point;
    size_t at = 0;
    for (size_t length = 1; length && at < size; at += length)
        length = lath_utf8_decode(text + at, size - at, &code_point);
    return at;
}

static void split_slice(lath_csv_slicer *s, size_t size) {
    /* A character that the slice cuts belongs to a row that the next slice will take. */
    size_t back = 0;
    while (back < LATH_MIN(size, 3) && lath_utf8_continues(s->text[size - back])) back++;
    if (!lath_utf8_continues(s->text[size - back])) size -= back; /* else the bytes are stray */
    size_t valid = valid_utf8_bytes(s->text, size);
    s->split.ends = (uint32_t *)s->ends.data;
    s->split.drops = (uint32_t *)s->drops.data;
    s->split.columns = s->layout.columns;
    lath_splitter()->split(s->text, valid, &s->layout.rules, &s->split);
    if (s->split.fault || valid == size) return;
    s->split.fault = LATH_SPLIT_BAD_UTF8;
    s->split.fault_at = valid;
}

/* Room for the position of each `a`, `b` and `c`. One for each byte would be four times a long row. */
static lath_status reserve_positions(lath_buffer *positions, lath_bytes slice, uint8_t a, uint8_t b,
                                     uint8_t c, lath_error *err) {
    uint32_t count = (uint32_t)slice.size;
    if (slice.size > LONG_SLICE) {
        count = 0;
        for (const uint8_t *at = slice.data; at < slice.data + slice.size; at++)
            count += (uint8_t)((*at == a) | (*at == b) | (*at == c));
    }
    return lath_buffer_reserve(positions, (count + 64) * sizeof(uint32_t), err);
}

lath_status lath_csv_slicer_split(lath_csv_slicer *s, size_t max_row, lath_error *err) {
    for (size_t size = s->layout.slice_bytes;; size = LATH_MIN(2 * size, max_row)) {
        LATH_TRY(lath_csv_slicer_load(s, size + EXCERPT_BYTES, err));
        lath_bytes slice = {s->text, LATH_MIN(size, s->loaded)};
        lath_split_rules rules = s->layout.rules;
        LATH_TRY(reserve_positions(&s->ends, slice, rules.delimiter, '\n', '\r', err));
        LATH_TRY(reserve_positions(&s->drops, slice, rules.quote, rules.escape, rules.escape, err));
        split_slice(s, slice.size);
        if (s->split.line_count || s->split.fault || slice.size == s->loaded || size >= max_row)
            return LATH_OK;
    }
}

/* From `start` to a little past `through`, but not beyond the field. */
static lath_excerpt excerpt_of_field(const lath_csv_slicer *s, size_t start, size_t through) {
    size_t end = through, limit = LATH_MIN(s->loaded, through + EXCERPT_BYTES);
    while (end < limit && !lath_is_line_end(s->text[end]) && s->text[end] != s->layout.rules.delimiter) end++;
    while (end > through + 1 && lath_utf8_continues(s->text[end])) end--;
    return lath_excerpt_bytes(s->text + start, end - start);
}

static const char *quote_remedy(const lath_csv_slicer *s) {
    if (s->split.fault && s->text[s->split.fault_at] == ' ' && s->layout.rules.delimiter == LATH_NO_BYTE)
        return "if spaces separate the fields, pass --delimiter ' '";
    if (s->layout.rules.escape != LATH_NO_BYTE) return "if quotes are plain text, pass --quote none";
    return "if quotes are escaped, pass --escape '\\'; if they are plain text, pass --quote none";
}

void lath_csv_slicer_explain(const lath_csv_slicer *s, lath_csv_fault *fault) {
    const lath_split *split = &s->split;
    size_t field = split->end_count ? split->ends[split->end_count - 1] + 1 : 0;
    size_t at = split->fault == LATH_SPLIT_BAD_UTF8 ? split->fault_at : field;
    fault->status = LATH_CORRUPT;
    fault->line = lath_splitter()->count_lines(s->text, at);
    fault->column = split->end_count;
    lath_excerpt text = excerpt_of_field(s, field, split->fault ? split->fault_at : field);

    if (split->fault == LATH_SPLIT_BAD_UTF8)
        lath_error_set(&fault->cause,
                       "expected UTF-8, found \"%s\"\n  name the file's encoding, as in --encoding "
                       "windows-1252 or --encoding utf-16",
                       text.text);
    else if (split->fault == LATH_SPLIT_AFTER_QUOTE)
        lath_error_set(&fault->cause, "text follows the closing quote of the field %s\n  %s", text.text,
                       quote_remedy(s));
    else if (s->loaded > LATH_CSV_MAX_ROW || !s->at_end) {
        fault->status = LATH_UNSUPPORTED;
        if (split->ends_quoted)
            lath_error_set(&fault->cause,
                           "the quote of %s is not closed within 256 MiB, the limit for a row\n  %s",
                           text.text, quote_remedy(s));
        else lath_error_set(&fault->cause, "the row is longer than the limit of 256 MiB");
    } else if (split->ends_quoted)
        lath_error_set(&fault->cause, "the quote of %s is never closed\n  %s", text.text, quote_remedy(s));
    else
        lath_error_set(&fault->cause,
                       "the last line end is escaped\n  if the file has no escapes, leave out --escape");
}

lath_status lath_csv_slicer_skip_line(lath_csv_slicer *s, uint64_t limit, lath_error *err) {
    while (s->offset < limit) {
        LATH_TRY(lath_csv_slicer_load(s, 1024, err));
        /* The last byte waits for the next load, which shows whether an LF follows it. */
        size_t size = s->at_end ? s->loaded : s->loaded - 1, at = 0;
        while (at < size && !lath_is_line_end(s->text[at])) at++;
        lath_csv_slicer_consume(s, at < size ? lath_after_line_end(s->text, (uint32_t)at) : size);
        if (at < size || s->at_end) break;
    }
    return LATH_OK;
}

lath_csv_line lath_csv_next_line(const lath_csv_slicer *slicer, lath_csv_line previous) {
    lath_csv_line line = {.start = previous.next,
                          .ends = previous.ends ? previous.ends + previous.fields : slicer->split.ends};
    do line.end = line.ends[line.fields++];
    while (!lath_is_line_end(slicer->text[line.end]));
    line.next = lath_after_line_end(slicer->text, line.end);
    return line;
}

lath_csv_line_kind lath_csv_kind_of(lath_bytes line, const lath_split_rules *rules) {
    if (line.size && line.data[0] == rules->comment) return LATH_LINE_COMMENT;
    lath_csv_line_kind kind = LATH_LINE_BLANK;
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] == rules->delimiter) kind = LATH_LINE_BARE_SEPARATORS;
        else if (!lath_is_space(line.data[i])) return LATH_LINE_DATA;
    }
    return kind;
}
