#include "csv/parse.h"

#include "kernels/number.h"
#include "text/cursor.h"

enum { SCALED_DIGITS = 15 };

static lath_bytes cell_text(const lath_csv_parse *p, size_t row) {
    lath_span span = p->in.cells.spans[row];
    return lath_span_bytes(p->in.cells.text, span);
}

static bool is_over(const lath_csv_parse *p) {
    return p->faulty_row != SIZE_MAX || p->evidence->is_settled_text;
}

static void start_nulls(lath_csv_parse *p) {
    if (!p->has_nulls) lath_splitter()->flag_filled(p->in.cells.spans, p->in.cells.count, p->valid);
    p->has_nulls = true;
}

/* The general way for one cell. True if it has a value, which is then at `row` in `size` bytes. */
static bool parse_cell(lath_csv_parse *p, size_t row, size_t size, lath_csv_value *value) {
    lath_csv_evidence *e = p->evidence;
    lath_csv_examine(cell_text(p, row), p->rules, value);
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
        start_nulls(p);
        p->valid[row] = false;
    } else if (!fits && e->reading.verdict == LATH_IN_DOUBT &&
               value->seen & (LATH_SEEN_OPEN_POINT | LATH_SEEN_OPEN_COMMA))
        p->is_incomplete = true;
    else if (!fits) p->faulty_row = row;
    if (size == sizeof(int64_t)) memcpy(p->values + row * size, converted, sizeof(int64_t));
    else memcpy(p->values + row * size, converted, size);
    return fits;
}

static void parse_listed(lath_csv_parse *p, const uint32_t *rows, size_t count, size_t size) {
    lath_csv_value value;
    for (size_t i = 0; i < count && !is_over(p); i++) parse_cell(p, rows[i], size, &value);
}

static void parse_each(lath_csv_parse *p, size_t size) {
    lath_csv_value value;
    memset(p->values, 0, p->in.cells.count * size);
    for (size_t row = 0; row < p->in.cells.count && !is_over(p); row++)
        if (cell_text(p, row).size) parse_cell(p, row, size, &value);
}

/* A kernel only takes cells like those that gave the reading, so they add no more than their sizes. */
static void add_summary(lath_csv_parse *p, lath_number_summary summary) {
    lath_csv_evidence *e = p->evidence;
    e->typed_cells += p->in.cells.count - summary.misfit_count;
    if (summary.beyond_double) e->seen |= LATH_SEEN_BEYOND_DOUBLE;
    if (p->is_final || (summary.whole_digits <= e->whole_digits && summary.places <= e->places)) return;
    e->whole_digits = LATH_MAX(e->whole_digits, summary.whole_digits);
    e->places = LATH_MAX(e->places, summary.places);
    lath_csv_judge(e, p->rules);
}

/* Whether each cell could be like 1.250, and so would settle nothing if it is a number. */
static bool all_leave_mark_open(const lath_csv_parse *p, uint8_t mark) {
    for (size_t row = 0; row < p->in.cells.count; row++) {
        lath_bytes cell = cell_text(p, row);
        if (!cell.size) continue;
        size_t sign = cell.data[0] == '-', size = cell.size - sign;
        if (size < 5 || size > 7 || cell.data[cell.size - 4] != mark || cell.data[sign] == '0') return false;
    }
    return true;
}

/* Until the column settles its mark, each fraction may be evidence; no UTF-8 text holds the byte 0xFF. */
static uint8_t kernel_mark(const lath_csv_parse *p) {
    const lath_csv_evidence *e = p->evidence;
    uint8_t mark = (uint8_t)e->reading.spelling.decimal_mark;
    if (mark && (p->is_final || lath_csv_settled_mark(e))) return mark;
    return mark == '.' && e->seen & LATH_SEEN_OPEN_POINT && all_leave_mark_open(p, mark) ? mark : 0xFF;
}

static void parse_booleans(lath_csv_parse *p) {
    size_t misfit_count = lath_numbers()->booleans(&p->in.cells, (int64_t *)p->values, p->misfits);
    add_summary(p, (lath_number_summary){.misfit_count = misfit_count});
    parse_listed(p, p->misfits, misfit_count, sizeof(int64_t));
}

static bool all_within(const int64_t *values, size_t count, int64_t least, int64_t most) {
    bool within = true;
    for (size_t i = 0; i < count; i++) within &= (values[i] >= least) & (values[i] <= most);
    return within;
}

static void parse_integers(lath_csv_parse *p) {
    const lath_type *type = &p->evidence->reading.type;
    lath_number_summary summary = lath_numbers()->integers(&p->in.cells, (int64_t *)p->values, p->misfits);
    int64_t least, most;
    lath_csv_integer_range(type, &least, &most);
    if (type->id != LATH_TYPE_INT64 &&
        !all_within((const int64_t *)p->values, p->in.cells.count, least, most)) {
        parse_each(p, sizeof(int64_t));
        return;
    }
    add_summary(p, summary);
    parse_listed(p, p->misfits, summary.misfit_count, sizeof(int64_t));
}

static void parse_doubles(lath_csv_parse *p) {
    lath_number_summary summary =
        lath_numbers()->doubles(&p->in.cells, kernel_mark(p), (double *)p->values, p->misfits);
    add_summary(p, summary);
    parse_listed(p, p->misfits, summary.misfit_count, sizeof(double));
}

/* Returns `scale` if all cells fit it; else the larger one to try, or -1. */
static int parse_scaled(lath_csv_parse *p, int scale) {
    int64_t *values = (int64_t *)p->values;
    lath_number_summary summary =
        lath_numbers()->scaled(&p->in.cells, kernel_mark(p), (unsigned)scale, values, p->misfits);
    add_summary(p, summary);
    for (size_t i = 0; i < summary.misfit_count && !is_over(p); i++) {
        lath_csv_value value;
        size_t row = p->misfits[i];
        if (!parse_cell(p, row, sizeof *values, &value) || p->evidence->reading.type.id != LATH_TYPE_FLOAT64)
            continue;
        if (lath_number_to_fixed(&value.number, scale, SCALED_DIGITS, values + row, sizeof *values)) continue;
        return value.number.places > (size_t)scale && value.number.places <= LATH_MAX_SCALED_PLACES
                   ? (int)value.number.places
                   : -1;
    }
    return scale;
}

static void parse_floats(lath_csv_parse *p, int scale) {
    while (scale >= 0 && p->evidence->reading.type.id == LATH_TYPE_FLOAT64) {
        p->scale = scale;
        scale = parse_scaled(p, scale);
        if (scale == p->scale) return;
    }
    p->scale = -1;
    parse_doubles(p);
}

static void parse_decimals(lath_csv_parse *p) {
    const lath_type *type = &p->evidence->reading.type;
    size_t size = lath_csv_value_size(type);
    if (size != sizeof(lath_i128) || type->scale < 0 || type->scale >= SCALED_DIGITS) {
        parse_each(p, size);
        return;
    }
    lath_number_summary summary = lath_numbers()->scaled(&p->in.cells, kernel_mark(p), (unsigned)type->scale,
                                                         p->pending_values, p->misfits);
    if ((int32_t)summary.whole_digits + type->scale > type->precision) {
        parse_each(p, size);
        return;
    }
    for (size_t row = 0; row < p->in.cells.count; row++)
        ((lath_i128 *)p->values)[row] = p->pending_values[row];
    add_summary(p, summary);
    parse_listed(p, p->misfits, summary.misfit_count, size);
}

/* Parses a cell the general way. True if others of its layout can go to the kernel, which must then
 * leave out any that would be new evidence. */
static bool parse_example(lath_csv_parse *p, size_t row, lath_temporal_template *template) {
    lath_csv_value value;
    const lath_csv_evidence *e = p->evidence;
    if (!parse_cell(p, row, sizeof(int64_t), &value) ||
        !lath_temporal_make_template(&value.temporal, &e->reading.type, template))
        return false;
    if (p->is_final) return true;
    if (value.temporal.numeric_order && e->reading.verdict == LATH_IN_DOUBT) template->last_day = 12;
    if (!p->rules->stated_type && !(e->seen & LATH_SEEN_FAR_DATE)) {
        template->first_year = LATH_FIRST_NANOSECOND_YEAR;
        template->last_year = LATH_LAST_NANOSECOND_YEAR;
    }
    return true;
}

/* Matches the listed rows, and leaves the misfits at the front of the list. Returns their number. */
static size_t match_listed(lath_csv_parse *p, const lath_temporal_template *template, uint32_t *rows,
                           size_t count) {
    for (size_t i = 0; i < count; i++) p->pending_spans[i] = p->in.cells.spans[rows[i]];
    memset(p->pending_spans + count, 0, LATH_SPARE_CELLS * sizeof(lath_span));
    lath_cells cells = {p->in.cells.text, p->pending_spans, count, p->in.cells.longest};
    size_t left = lath_temporals()->match(&cells, template, p->pending_values, p->misfits);
    for (size_t i = 0; i < count; i++) ((int64_t *)p->values)[rows[i]] = p->pending_values[i];
    for (size_t i = 0; i < left; i++) rows[i] = rows[p->misfits[i]];
    return left;
}

/* Each round takes the first cell that is left as the example for the rest. A column has few layouts
 * (1/5/2024, 1/15/2024, ...); where rounds stop paying, the general way takes over. */
static void parse_temporals(lath_csv_parse *p) {
    enum { KERNEL_CELLS_PER_GENERAL = 16, POOR_ROUNDS = 3 };
    int64_t *values = (int64_t *)p->values;
    lath_temporal_template template;
    lath_cells rest = p->in.cells;
    bool has_template = false;
    for (size_t row = 0; !has_template; row++, rest.spans++, rest.count--) {
        if (!rest.count || is_over(p)) return;
        values[row] = 0;
        has_template = cell_text(p, row).size && parse_example(p, row, &template);
    }
    size_t first = p->in.cells.count - rest.count;
    uint32_t *rows = p->pending;
    size_t left = lath_temporals()->match(&rest, &template, values + first, rows);
    for (size_t i = 0; i < left; i++) rows[i] += (uint32_t)first;
    p->evidence->typed_cells += rest.count - left;

    for (int poor_rounds = 0; left && !is_over(p);) {
        left--;
        if (!parse_example(p, *rows++, &template) || poor_rounds == POOR_ROUNDS) continue;
        size_t tried = left;
        left = match_listed(p, &template, rows, tried);
        poor_rounds += (tried - left) * KERNEL_CELLS_PER_GENERAL < tried;
    }
}

/* Exports of fixed width pad every cell, which would make each a misfit. Spaces alone stay one. */
static void trim_if_padded(lath_csv_parse *p) {
    lath_cells *cells = &p->in.cells;
    if (lath_trim(cell_text(p, 0)).size == cell_text(p, 0).size &&
        lath_trim(cell_text(p, cells->count - 1)).size == cell_text(p, cells->count - 1).size)
        return;
    for (size_t row = 0; row < cells->count; row++) {
        lath_bytes text = lath_trim(cell_text(p, row));
        uint32_t start = (uint32_t)(text.data - cells->text);
        p->trimmed_spans[row] =
            text.size ? (lath_span){start, start + (uint32_t)text.size} : cells->spans[row];
    }
    memset(p->trimmed_spans + cells->count, 0, LATH_SPARE_CELLS * sizeof(lath_span));
    cells->spans = p->trimmed_spans;
    cells->longest = lath_splitter()->measure(cells->spans, cells->count).longest;
}

/* A few cells of a text column show whether it is mostly numbers or dates after all. */
static void spot_check(lath_csv_parse *p) {
    enum { SPOTS = 16 };
    size_t step = p->in.cells.count / SPOTS + 1;
    for (size_t row = step / 2; row < p->in.cells.count; row += step) {
        lath_csv_value value;
        lath_csv_examine(cell_text(p, row), p->rules, &value);
        lath_csv_tally(p->evidence, &value, step);
    }
}

/* A column with no values yet would go the general way for a whole slice, so a few cells choose its
 * kernel. They are then parsed again with the rest. */
static void warm_up(lath_csv_parse *p) {
    enum { CELLS = 4 };
    lath_csv_evidence *e = p->evidence;
    if (p->is_final || e->reading.verdict != LATH_NO_VALUES) return;
    lath_csv_value value;
    for (size_t row = 0; row < p->in.cells.count && e->typed_cells + e->text_cells < CELLS; row++)
        if (cell_text(p, row).size) parse_cell(p, row, sizeof(int64_t), &value);
    e->typed_cells = e->text_cells = 0;
}

void lath_csv_parse_cells(lath_csv_parse *p) {
    const lath_type *type = &p->evidence->reading.type;
    int scale = p->scale;
    p->scale = -1;
    p->has_nulls = p->is_incomplete = false;
    p->faulty_row = SIZE_MAX;
    if (p->in.has_empty) start_nulls(p);
    if (p->in.has_bytes && !p->in.cells.longest) p->evidence->seen |= LATH_SEEN_NULL_WORD;
    warm_up(p);
    if (type->id != LATH_TYPE_STRING) trim_if_padded(p);

    if (p->evidence->is_settled_text) spot_check(p);
    else if (type->id == LATH_TYPE_BOOL) parse_booleans(p);
    else if (type->id >= LATH_TYPE_INT8 && type->id <= LATH_TYPE_UINT64) parse_integers(p);
    else if (type->id == LATH_TYPE_FLOAT64) parse_floats(p, scale);
    else if (type->id == LATH_TYPE_DECIMAL128 || type->id == LATH_TYPE_DECIMAL256) parse_decimals(p);
    else if (type->id >= LATH_TYPE_DATE && type->id <= LATH_TYPE_TIMESTAMP) parse_temporals(p);
    else parse_each(p, sizeof(int64_t));
}
