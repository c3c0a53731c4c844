#include "csv/cuts.h"

#include "text/cursor.h"

enum { SHORT_PROBE = 16 << 10, LONG_PROBE = 1 << 20, TRIAL_BYTES = 4 << 10 };

/* Supposing that the slicer stands inside quotes, the offset after the row's end, or 0 if not in sight. */
static uint64_t end_of_quoted_row(const lath_csv_slicer *s, size_t probe) {
    const lath_split_rules *rules = &s->layout.rules;
    size_t size = s->at_end ? s->loaded : LATH_MIN(probe, s->loaded - 1);
    if (!memchr(s->text, rules->quote, size)) return 0;
    bool is_quoted = true;
    for (size_t at = 0; at < size; at++) {
        if (lath_is_line_end(s->text[at])) {
            if (!is_quoted) return s->offset + lath_after_line_end(s->text, (uint32_t)at);
        } else if (s->text[at] == rules->escape) at++;
        else is_quoted ^= s->text[at] == rules->quote;
    }
    return 0;
}

/* Read from inside quotes, a closing quote looks stray or opens a field, and the rows go wrong. */
static lath_status reads_cleanly(lath_csv_rows *rows, const lath_csv_table *table, uint64_t start,
                                 uint64_t limit, bool *is_clean, lath_error *err) {
    lath_csv_range trial = {0};
    lath_csv_range_reset(&trial, start, limit, false);
    trial.max_row = LONG_PROBE;
    lath_csv_rows_start(rows, &table->layout, &trial);
    do LATH_TRY(lath_csv_rows_next(rows, err));
    while (rows->count);
    rows->range = NULL;
    *is_clean = !trial.fault.status && (!trial.has_stray_quotes || table->has_stray_quotes);
    return LATH_OK;
}

lath_status lath_csv_guess_start(lath_csv_rows *rows, const lath_csv_table *table, uint64_t cut,
                                 uint64_t limit, uint64_t *start, lath_error *err) {
    lath_csv_slicer *s = &rows->slicer;
    lath_csv_slicer_seek(s, &table->layout, cut - 1, cut);
    LATH_TRY(lath_csv_slicer_skip_line(s, limit, err));
    *start = LATH_MIN(LATH_MAX(s->offset, cut), limit);
    if (*start == limit || table->layout.rules.quote == LATH_NO_BYTE) return LATH_OK;

    size_t probe =
        table->has_inner_lines ? LATH_MIN(SHORT_PROBE + 16 * table->row_bytes, LONG_PROBE) : SHORT_PROBE;
    LATH_TRY(lath_csv_slicer_load(s, probe, err));
    uint64_t if_quoted = end_of_quoted_row(s, probe);
    bool is_clean = true;
    if (if_quoted) LATH_TRY(reads_cleanly(rows, table, *start, if_quoted + TRIAL_BYTES, &is_clean, err));
    if (!is_clean) *start = LATH_MIN(if_quoted, limit);
    return LATH_OK;
}

lath_status lath_csv_cut_last_lines(lath_csv_layout *layout, uint64_t start, uint64_t count,
                                    lath_error *err) {
    uint8_t bytes[4096];
    uint64_t end = 0;
    bool holds_something = false;
    uint8_t first_byte = 0; /* of the line, once its start is reached */
    lath_input_size(layout->input, &end);
    while (end > start) {
        size_t size = LATH_MIN(end - start, sizeof bytes), got;
        LATH_TRY(lath_input_read(layout->input, end - size, size, bytes, &got, err));
        if (got < size)
            return lath_fail(err, LATH_IO, "%s: the file shrank while it was read",
                             lath_input_name(layout->input));
        for (; size; size--, end--) {
            uint8_t byte = bytes[size - 1];
            if (!lath_is_line_end(byte)) {
                holds_something |= !lath_is_space(byte) && byte != layout->rules.delimiter;
                first_byte = byte;
            } else if (first_byte == layout->rules.comment) holds_something = false;
            else if (holds_something) {
                layout->end = end;
                if (!--count) return LATH_OK;
                holds_something = false;
            }
        }
    }
    layout->end = start;
    return LATH_OK;
}
