#include "csv/rows.h"

#include "csv/labels.h"

void lath_csv_tail_append(lath_csv_tail *tail, const lath_csv_tail *later, uint64_t first_line) {
    tail->repeated_headers += later->repeated_headers;
    tail->empty_rows = later->empty_rows + (later->last_row_end ? 0 : tail->empty_rows);
    if (!later->last_row_end) return;
    tail->last_row_end = later->last_row_end;
    tail->skipped_labels |= later->skipped_labels;
    if (later->labelled_rows) tail->labelled_line = later->labelled_line + first_line;
    tail->labelled_rows = (uint8_t)(tail->labelled_rows << later->last_rows | later->labelled_rows);
    tail->weak_rows = (uint8_t)(tail->weak_rows << later->last_rows | later->weak_rows);
    tail->blank_rows = (uint8_t)(tail->blank_rows << later->last_rows | later->blank_rows);
    tail->last_rows = (uint8_t)LATH_MIN(tail->last_rows + later->last_rows, LATH_CSV_LAST_ROWS);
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
    rows->count = rows->gauge.column = 0;
}

void lath_csv_rows_free(lath_csv_rows *rows) {
    lath_csv_slicer_free(&rows->slicer);
    lath_buffer_free(&rows->sifted);
    lath_buffer_free(&rows->gauge.spans);
}

uint64_t lath_csv_rows_line_at(const lath_csv_rows *rows, uint32_t at) {
    return rows->line + lath_splitter()->count_lines(rows->slicer.text, at);
}

static uint32_t regular_row_start(const lath_csv_slicer *s, size_t row) {
    return row ? lath_after_line_end(s->text, s->split.ends[row * s->layout.columns - 1]) : 0;
}

lath_csv_line lath_csv_row(const lath_csv_rows *rows, size_t row) {
    const lath_csv_slicer *s = &rows->slicer;
    if (rows->sifted.size) return ((const lath_csv_line *)rows->sifted.data)[row];
    const uint32_t *ends = s->split.ends + row * s->layout.columns;
    return (lath_csv_line){regular_row_start(s, row), ends[s->layout.columns - 1],
                           regular_row_start(s, row + 1), ends, s->layout.columns};
}

static lath_bytes line_text(const lath_csv_rows *rows, uint32_t start, uint32_t end) {
    return (lath_bytes){rows->slicer.text + start, end - start};
}

bool lath_csv_has_values(const lath_csv_rows *rows, lath_csv_line row) {
    return lath_csv_kind_of(line_text(rows, row.start, row.end), &rows->slicer.layout.rules) ==
           LATH_LINE_DATA;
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
    if (!lath_csv_gauge_fill(&rows->gauge, s, count) && lath_csv_may_repeat_header(s, count)) return false;
    rows->count = count;
    advance(rows, regular_row_start(s, count), count);
    return true;
}

/* Returns the cause, for the caller to set. */
static lath_error *fail_at(lath_csv_rows *rows, lath_csv_line line) {
    rows->range->fault = (lath_csv_fault){
        .status = LATH_CORRUPT, .line = lath_csv_rows_line_at(rows, line.start), .column = SIZE_MAX};
    return &rows->range->fault.cause;
}

static void fail_on_repeat(lath_csv_rows *rows, lath_csv_line line) {
    if (rows->slicer.layout.header.is_below_titles)
        lath_error_set(fail_at(rows, line),
                       "the header comes again, so the lines above it may be titles, as above the first\n"
                       "  give lath the exports as separate files; if those lines are rows, pass --header");
    else
        lath_error_set(fail_at(rows, line),
                       "the row repeats the first one, which may be a header or data\n"
                       "  to drop a header's repeats, pass --header; to keep every row, --no-header");
}

static void fail_on_width(lath_csv_rows *rows, lath_csv_line line) {
    bool is_last = rows->slicer.at_end && rows->slicer.loaded - line.next <= 2;
    const char *other_remedy =
        is_last ? "for a footer, --skip-last 1" : "if the header is misread, see --skip and --delimiter";
    if (rows->slicer.layout.columns == 1)
        other_remedy = "for a title, --skip 1; for a file with one column, --delimiter tab";
    lath_error_set(
        fail_at(rows, line),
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

/* Lists the rows among blank, comment, header and rejected lines. A faulty line is first left for the next
 * slice, so that the rows before it, and their faults, come first. */
static lath_status sift_rows(lath_csv_rows *rows, lath_error *err) {
    const lath_csv_layout *layout = &rows->slicer.layout;
    rows->gauge.column = 0;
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
        if (kind == LATH_LINE_DATA && lath_csv_repeats_header(&rows->slicer, line)) {
            if (layout->header.may_be_data || layout->header.is_below_titles) {
                if (!rows->count) fail_on_repeat(rows, line);
                break;
            }
            rows->range->tail.repeated_headers++;
        } else if (line.fields == layout->columns ? kind != LATH_LINE_COMMENT
                                                  : kind == LATH_LINE_BARE_SEPARATORS) {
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

static void update_tail(lath_csv_rows *rows) {
    const lath_csv_slicer *s = &rows->slicer;
    lath_csv_tail tail = {.skipped_labels = rows->range->end < s->layout.labels_from};
    for (size_t i = rows->count; i-- && tail.last_rows < LATH_CSV_LAST_ROWS;) {
        lath_csv_line row = lath_csv_row(rows, i);
        if (!lath_csv_has_values(rows, row)) {
            tail.empty_rows += !tail.last_rows;
            continue;
        }
        if (!tail.last_rows) tail.last_row_end = s->offset + row.next;
        if (tail.skipped_labels) break;
        lath_csv_label label = row.fields > 1 ? lath_csv_label_of(s, row) : LATH_LABEL_NONE;
        bool has_words = label >= LATH_LABEL_PHRASE;
        if (has_words && !tail.labelled_rows) tail.labelled_line = lath_csv_rows_line_at(rows, row.start);
        tail.labelled_rows |= (uint8_t)(has_words << tail.last_rows);
        tail.weak_rows |= (uint8_t)((label == LATH_LABEL_WEAK) << tail.last_rows);
        tail.blank_rows |= (uint8_t)((label == LATH_LABEL_BLANK) << tail.last_rows++);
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

        size_t span_bytes = (s->split.line_count + LATH_SPARE_CELLS) * sizeof(lath_span);
        if (rows->gauge.column) LATH_TRY(lath_buffer_reserve(&rows->gauge.spans, span_bytes, err));
        if (!take_regular_rows(rows)) LATH_TRY(sift_rows(rows, err));
    }
    if (rows->count && !range->row_count)
        range->starts_with_total = lath_csv_label_of(s, lath_csv_row(rows, 0)) == LATH_LABEL_WORD;
    range->row_count += rows->count;
    update_tail(rows);
    return LATH_OK;
}
