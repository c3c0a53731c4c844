#include "csv/sample.h"

#include "csv/cuts.h"
#include "csv/sizing.h"

enum { SAMPLE_BYTES = 1 << 20, PROBES = 8, PROBE_BYTES = 16 << 10 };

/* Reads every column of a range. Rows of the wrong width are passed over. */
static lath_status survey_range(lath_csv_table *table, lath_csv_reader *reader, lath_csv_piece *piece,
                                uint64_t start, uint64_t size, lath_error *err) {
    size_t *columns = lath_alloc(table->layout.columns, sizeof *columns);
    if (!columns) return lath_fail_memory(err);
    for (size_t i = 0; i < table->layout.columns; i++) columns[i] = i;
    lath_csv_plan plan = {.count = table->layout.columns, .columns = columns};
    lath_status status = lath_csv_reader_start(reader, table, &plan, piece, start, start + size, err);
    piece->range.sets_rows_aside = true;
    piece->range.max_row = 16 * SAMPLE_BYTES;
    if (status == LATH_OK) status = lath_csv_reader_survey(reader, err);
    reader->plan = NULL;
    lath_free(columns);
    return status;
}

lath_status lath_csv_sample(lath_csv_table *table, lath_csv_reader *reader, lath_csv_piece *piece,
                            lath_error *err) {
    for (size_t i = 0; i < table->layout.columns; i++) {
        lath_csv_column *column = &table->columns[i];
        column->evidence = (lath_csv_evidence){0};
        lath_csv_judge(&column->evidence, &column->rules);
    }
    lath_csv_size_slices(table, table->layout.columns); /* the least that a row can have */
    size_t size = table->options.sample_bytes ? table->options.sample_bytes : SAMPLE_BYTES;
    LATH_TRY(survey_range(table, reader, piece, table->data.offset, size, err));
    const lath_csv_range *range = &piece->range;
    for (size_t i = 0; i < table->layout.columns; i++) {
        lath_csv_column *column = &table->columns[i];
        /* With a stated type, a conflict is a fault; the pass must find it afresh, to report it in its turn.
         */
        if (column->rules.stated_type && lath_csv_piece_evidence(piece)[i].reading.verdict == LATH_MISFIT)
            continue;
        lath_csv_merge(&column->evidence, lath_csv_piece_evidence(piece) + i, table->data.line,
                       &column->rules);
    }
    table->row_bytes = range->row_count ? (range->end - range->start) / range->row_count : 0;
    table->has_stray_quotes = range->has_stray_quotes;
    table->starts_with_total = range->starts_with_total && table->layout.columns > 1;
    table->has_inner_lines = range->has_inner_lines;
    return LATH_OK;
}

static bool needs_hint(const lath_csv_column *column) {
    const lath_csv_reading *reading = &column->evidence.reading;
    return reading->verdict == LATH_IN_DOUBT && reading->spelling.date_order && !column->rules.order_hint;
}

static bool any_needs_hint(const lath_csv_table *table) {
    for (size_t i = 0; i < table->layout.columns; i++)
        if (needs_hint(&table->columns[i])) return true;
    return false;
}

lath_status lath_csv_hint_date_orders(lath_csv_table *table, lath_csv_reader *reader, lath_csv_piece *piece,
                                      lath_error *err) {
    uint64_t size;
    if (!lath_input_size(table->layout.input, &size) || size < table->data.offset + SAMPLE_BYTES)
        return LATH_OK;
    for (uint64_t probe = 1; probe <= PROBES && any_needs_hint(table); probe++) {
        uint64_t cut = table->data.offset + (size - table->data.offset) / (PROBES + 1) * probe, start;
        LATH_TRY(lath_csv_guess_start(&reader->rows, table, cut, cut + SAMPLE_BYTES, &start, err));
        LATH_TRY(survey_range(table, reader, piece, start, PROBE_BYTES, err));
        for (size_t i = 0; i < table->layout.columns; i++) {
            lath_csv_column *column = &table->columns[i];
            const lath_csv_reading *found = &lath_csv_piece_evidence(piece)[i].reading;
            if (!needs_hint(column) || found->verdict != LATH_ALL_FIT) continue;
            column->rules.order_hint = found->spelling.date_order;
            lath_csv_judge(&column->evidence, &column->rules);
        }
    }
    return LATH_OK;
}

bool lath_csv_awaits_file_mark(const lath_csv_column *column) {
    const lath_csv_rules *rules = &column->rules;
    const lath_csv_evidence *e = &column->evidence;
    if (column->is_final || rules->stated.decimal_mark || e->reading.verdict == LATH_MISFIT ||
        lath_csv_settled_mark(e))
        return false;
    if (e->seen & LATH_SEEN_OPEN_POINT) return true;
    /* A first such value may still come, and in a semicolon file nothing else would settle it. */
    return rules->delimiter == ';' && !rules->file_marks &&
           !(e->seen & (LATH_SEEN_BOOL | LATH_SEEN_TIME | LATH_SEEN_DATE));
}

void lath_csv_share_decimal_mark(lath_csv_table *table) {
    uint32_t marks = 0;
    for (size_t i = 0; i < table->layout.columns; i++) {
        char own = lath_csv_settled_mark(&table->columns[i].evidence);
        if (own) marks |= own == '.' ? LATH_SEEN_DECIMAL_POINT : LATH_SEEN_DECIMAL_COMMA;
    }
    for (size_t i = 0; i < table->layout.columns; i++) {
        lath_csv_column *column = &table->columns[i];
        if (column->is_final) continue;
        column->rules.file_marks = marks;
        lath_csv_evidence *e = &column->evidence;
        if (e->seen & LATH_SEEN_OPEN_POINT && lath_csv_judge(e, &column->rules))
            e->witness.problem = e->reading.problem;
    }
}
