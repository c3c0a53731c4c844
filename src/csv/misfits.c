#include "csv/misfits.h"

#include "kernels/number_parts.h"

void lath_csv_start_nulls(lath_csv_parse *p) {
    if (!p->has_nulls) lath_splitter()->flag_filled(p->in.cells.spans, p->in.cells.count, p->valid);
    p->has_nulls = true;
}

bool lath_csv_parse_cell(lath_csv_parse *p, size_t row, size_t size, lath_csv_value *value) {
    lath_csv_evidence *e = p->evidence;
    lath_csv_examine(lath_csv_cell_text(p, row), p->rules, value);
    /* The first 1.250 is kept in any case, since other columns may yet put it in doubt. */
    bool is_first_open = value->seen & ~e->seen & LATH_SEEN_OPEN_POINT;
    if (!p->is_final && (lath_csv_add_value(e, value, p->rules) || is_first_open) && !lath_csv_has_witness(e))
        lath_csv_set_witness(e, value->text, lath_csv_rows_line_at(p->rows, p->in.cells.spans[row].start));
    if (e->reading.type.id == LATH_TYPE_STRING) return false;

    uint8_t converted[LATH_CSV_MAX_VALUE] = {0};
    bool is_null = value->seen == LATH_SEEN_NULL_WORD;
    bool fits = !is_null && e->reading.verdict != LATH_MISFIT &&
                lath_csv_convert(value, &e->reading.type, e->reading.spelling, converted);
    if (is_null) {
        lath_csv_start_nulls(p);
        p->valid[row] = false;
    } else if (!fits && e->reading.verdict == LATH_IN_DOUBT &&
               value->seen & (LATH_SEEN_OPEN_POINT | LATH_SEEN_OPEN_COMMA))
        p->is_incomplete = true;
    else if (!fits) p->faulty_row = row;
    if (size == sizeof(int64_t)) memcpy(p->values + row * size, converted, sizeof(int64_t));
    else memcpy(p->values + row * size, converted, size);
    return fits;
}

size_t lath_csv_take_repeats(lath_csv_parse *p, size_t row, const lath_csv_value *value, uint32_t *rows,
                             size_t count) {
    const lath_cells cells = p->in.cells;
    const lath_bytes word = lath_csv_cell_text(p, row);
    const bool is_valid = value->seen != LATH_SEEN_NULL_WORD;
    if (word.size > 8 || (is_valid && !(value->seen & LATH_SEEN_NON_FINITE))) return count;

    const uint64_t in_word = lath_low_bits(8 * word.size), bytes = lath_load64(word.data);
    uint32_t *repeats = p->repeats;
    size_t left = 0, repeat_count = 0;
    for (size_t i = 0; i < count; i++) {
        lath_span span = cells.spans[rows[i]];
        bool differs = ((lath_load64(cells.text + span.start) ^ bytes) & in_word) |
                       ((span.end - span.start) ^ word.size);
        repeats[repeat_count] = rows[left] = rows[i];
        left += differs;
        repeat_count += !differs;
    }
    /* The value of a null is already zero, and only a column of floats has any for NaN. */
    uint64_t *values = (uint64_t *)p->values;
    bool *valid = p->valid;
    if (is_valid) p->evidence->typed_cells += repeat_count;
    for (size_t i = 0; i < repeat_count; i++) {
        if (is_valid) values[repeats[i]] = values[row];
        else valid[repeats[i]] = false;
    }
    return left;
}

lath_cells lath_csv_listed_cells(lath_csv_parse *p, const uint32_t *rows, size_t count) {
    const lath_span *from = p->in.cells.spans;
    lath_span *to = p->pending_spans;
    for (size_t i = 0; i < count; i++) to[i] = from[rows[i]];
    memset(to + count, 0, LATH_SPARE_CELLS * sizeof *to);
    return (lath_cells){p->in.cells.text, to, count, p->in.cells.longest};
}

void lath_csv_add_summary(lath_csv_parse *p, size_t cell_count, lath_number_summary summary) {
    lath_csv_evidence *e = p->evidence;
    e->typed_cells += cell_count - summary.misfit_count;
    if (summary.beyond_double) e->seen |= LATH_SEEN_BEYOND_DOUBLE;
    if (p->is_final || (summary.whole_digits <= e->whole_digits && summary.places <= e->places)) return;
    e->whole_digits = LATH_MAX(e->whole_digits, summary.whole_digits);
    e->places = LATH_MAX(e->places, summary.places);
    lath_csv_judge(e, p->rules);
}

uint8_t lath_csv_sure_mark(const lath_csv_parse *p) {
    uint8_t mark = (uint8_t)p->evidence->reading.spelling.decimal_mark;
    return mark && (p->is_final || lath_csv_settled_mark(p->evidence)) ? mark : LATH_NO_MARK;
}
