#include "csv/rows.h"

#include "text/cursor.h"

void lath_csv_tail_append(lath_csv_tail *tail, const lath_csv_tail *later, uint64_t first_line) {
    if (!later->last_row_end) {
        tail->empty_rows += later->empty_rows;
        return;
    }
    *tail = *later;
    tail->total_line += first_line;
}

void lath_csv_range_reset(lath_csv_range *range, uint64_t start, uint64_t limit, bool sets_rows_aside) {
    lath_buffer rejects = range->rejects;
    rejects.size = 0;
    *range = (lath_csv_range){.start = start,
                              .limit = limit,
                              .max_row = LATH_CSV_MAX_ROW,
                              .sets_rows_aside = sets_rows_aside,
                              .end = start,
                              .rejects = rejects};
}

void lath_csv_rows_start(lath_csv_rows *rows, const lath_csv_layout *layout, lath_csv_range *range) {
    lath_csv_slicer_seek(&rows->slicer, layout, range->start, range->limit);
    rows->range = range;
    rows->count = 0;
}

void lath_csv_rows_free(lath_csv_rows *rows) {
    lath_csv_slicer_free(&rows->slicer);
    lath_buffer_free(&rows->sifted);
}

uint64_t lath_csv_rows_line_at(const lath_csv_rows *rows, uint32_t at) {
    return rows->line + lath_splitter()->count_lines(rows->slicer.text, at);
}

static uint32_t regular_row_start(const lath_csv_slicer *s, size_t row) {
    return row ? lath_after_line_end(s->text, s->split.ends[row * s->layout.columns - 1]) : 0;
}

static lath_span row_bounds(const lath_csv_rows *rows, size_t row) {
    const lath_csv_slicer *s = &rows->slicer;
    if (!rows->sifted.size)
        return (lath_span){regular_row_start(s, row), s->split.ends[(row + 1) * s->layout.columns - 1]};
    const lath_csv_line *line = (const lath_csv_line *)rows->sifted.data + row;
    return (lath_span){line->start, line->end};
}

static lath_bytes line_text(const lath_csv_rows *rows, uint32_t start, uint32_t end) {
    return (lath_bytes){rows->slicer.text + start, end - start};
}

static bool is_in_range(const lath_csv_rows *rows, uint32_t row_start) {
    return rows->slicer.offset + row_start < rows->range->limit;
}

/* Counts the slice up to `end`, which holds `lines` line ends outside quotes. */
static void advance(lath_csv_rows *rows, uint32_t end, size_t lines) {
    lath_csv_range *range = rows->range;
    const lath_split *split = &rows->slicer.split;
    range->end += end;
    range->lines += split->has_inner_lines ? lath_splitter()->count_lines(rows->slicer.text, end) : lines;
    range->has_stray_quotes |= split->stray_count > 0;
    range->has_inner_lines |= split->has_inner_lines;
}

/* The split has counted the line ends. If one stands at each row's last field, there is no other. */
static bool take_regular_rows(lath_csv_rows *rows) {
    const lath_csv_slicer *s = &rows->slicer;
    size_t columns = s->layout.columns, count = s->split.line_count, checked = s->split.regular_count;
    if (s->split.has_comments || count * columns > s->split.end_count) return false;
    if (s->split.end_count > count &&
        !lath_splitter()->all_end_lines(s->text, s->layout.rules.delimiter,
                                        s->split.ends + (checked + 1) * columns - 1, columns,
                                        count - checked))
        return false;
    while (!is_in_range(rows, regular_row_start(s, count - 1))) count--;
    rows->count = count;
    advance(rows, regular_row_start(s, count), count);
    return true;
}

static void fail_on_width(lath_csv_rows *rows, lath_csv_line line) {
    lath_csv_fault *fault = &rows->range->fault;
    bool is_last = rows->slicer.at_end && rows->slicer.loaded - line.next <= 2;
    const char *other_remedy =
        is_last ? "for a footer, --skip-last 1" : "if the header is misread, see --skip and --delimiter";
    if (rows->slicer.layout.columns == 1)
        other_remedy = "for a title, --skip 1; for a file with one column, --delimiter tab";
    *fault = (lath_csv_fault){
        .status = LATH_CORRUPT, .line = lath_csv_rows_line_at(rows, line.start), .column = SIZE_MAX};
    lath_error_set(
        &fault->cause,
        "expected %zu field%s, found %zu in \"%s\"\n  to set such rows aside, pass --rejects FILE; %s",
        rows->slicer.layout.columns, rows->slicer.layout.columns == 1 ? "" : "s", line.fields,
        lath_excerpt_bytes(rows->slicer.text + line.start, line.end - line.start).text, other_remedy);
}

/* Lines are counted on from the last rejected row, so that a slice full of them takes linear time. */
static lath_status set_aside(lath_csv_rows *rows, lath_csv_line line, uint32_t *counted_to,
                             uint64_t *line_number, lath_error *err) {
    *line_number += lath_splitter()->count_lines(rows->slicer.text + *counted_to, line.start - *counted_to);
    *counted_to = line.start;
    lath_csv_reject reject = {*line_number, line.fields, line.end - line.start};
    LATH_TRY(lath_buffer_append(&rows->range->rejects, &reject, sizeof reject, err));
    return lath_buffer_append(&rows->range->rejects, rows->slicer.text + line.start, reject.size, err);
}

/* Lists the rows among blank, comment and rejected lines. A faulty line is first left for the next slice,
 * so that the rows before it, and their faults, come first. */
static lath_status sift_rows(lath_csv_rows *rows, lath_error *err) {
    const lath_csv_layout *layout = &rows->slicer.layout;
    /* A row of nulls may have far more cells than bytes. */
    size_t most_rows = rows->slicer.split.end_count / layout->columns +
                       LATH_MAX(layout->slice_bytes, LATH_CSV_SLICE) / layout->columns + 1;
    lath_csv_line taken = {0};
    uint32_t counted_to = 0;
    uint64_t line_number = rows->line;
    size_t lines = 0;
    for (; lines < rows->slicer.split.line_count && is_in_range(rows, taken.next) && rows->count < most_rows;
         lines++) {
        lath_csv_line line = lath_csv_next_line(&rows->slicer, taken);
        lath_csv_line_kind kind = lath_csv_kind_of(line_text(rows, line.start, line.end), &layout->rules);
        if (line.fields == layout->columns ? kind != LATH_LINE_COMMENT : kind == LATH_LINE_BARE_SEPARATORS) {
            LATH_TRY(lath_buffer_append(&rows->sifted, &line, sizeof line, err));
            rows->count++;
        } else if (kind == LATH_LINE_DATA && rows->range->sets_rows_aside)
            LATH_TRY(set_aside(rows, line, &counted_to, &line_number, err));
        else if (kind == LATH_LINE_DATA) {
            if (!rows->count) fail_on_width(rows, line);
            break;
        }
        taken = line;
    }
    advance(rows, taken.next, lines);
    return LATH_OK;
}

static bool starts_with_total(lath_bytes row, const lath_split_rules *rules) {
    static const char *const words[] = {"total", "totals", "totale", "totalt", "totaal", "sum",
                                        "sums",  "suma",   "summe",  "somme",  "gesamt"};
    lath_cursor c = lath_cursor_on(row);
    while (lath_take_byte(&c, rules->delimiter) || lath_take_byte(&c, rules->quote) ||
           lath_take_byte(&c, ' ')) {
    }
    lath_take_word(&c, "grand ");
    lath_bytes word = {c.at, 0};
    for (; lath_is_letter(lath_peek(&c)) || lath_peek(&c) >= 0x80; c.at++) word.size++;
    for (size_t i = 0; i < LATH_COUNT_OF(words); i++)
        if ((word.data[0] | 0x20) == words[i][0] && lath_is_word(word, words[i])) return true;
    return false;
}

static void update_tail(lath_csv_rows *rows) {
    const lath_csv_slicer *s = &rows->slicer;
    lath_csv_tail tail = {0};
    for (; tail.empty_rows < rows->count; tail.empty_rows++) {
        lath_span row = row_bounds(rows, rows->count - 1 - tail.empty_rows);
        uint32_t start = row.start, end = row.end;
        if (lath_csv_kind_of(line_text(rows, start, end), &s->layout.rules) != LATH_LINE_DATA) continue;
        tail.last_row = s->offset + start;
        tail.last_row_end = s->offset + lath_after_line_end(s->text, end);
        tail.is_total = starts_with_total(line_text(rows, start, end), &s->layout.rules);
        if (tail.is_total) tail.total_line = lath_csv_rows_line_at(rows, start);
        break;
    }
    lath_csv_tail_append(&rows->range->tail, &tail, 0);
}

lath_status lath_csv_rows_next(lath_csv_rows *rows, lath_error *err) {
    lath_csv_range *range = rows->range;
    lath_csv_slicer *s = &rows->slicer;
    rows->count = 0;
    rows->sifted.size = 0;
    while (!rows->count && !range->fault.status) {
        if (s->loaded) lath_csv_slicer_consume(s, range->end - s->offset);
        rows->line = range->lines;
        if (range->end < range->limit) LATH_TRY(lath_csv_slicer_split(s, range->max_row, err));
        range->reached_input_end = s->at_end && !s->loaded;
        if (range->end >= range->limit || range->reached_input_end) return LATH_OK;
        if (!s->split.line_count) {
            lath_csv_slicer_explain(s, &range->fault);
            range->fault.line += rows->line;
            return LATH_OK;
        }

        if (!take_regular_rows(rows)) LATH_TRY(sift_rows(rows, err));
    }
    range->row_count += rows->count;
    update_tail(rows);
    return LATH_OK;
}
