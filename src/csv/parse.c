#include "csv/parse.h"

#include "csv/amounts.h"
#include "csv/dates.h"
#include "csv/misfits.h"
#include "text/cursor.h"

/* Makes a parsed value one of the scaled ones. If it is none, p->scale becomes the larger to try, or -1. */
static void scale_value(lath_csv_parse *p, size_t row, const lath_number *number) {
    if (lath_number_to_fixed(number, p->scale, LATH_DOUBLE_DIGITS, (int64_t *)p->values + row,
                             sizeof(int64_t)))
        return;
    bool may_grow = number->places > (size_t)p->scale && number->places <= LATH_MAX_SCALED_PLACES;
    p->scale = may_grow ? (int)number->places : -1;
}

static void parse_listed(lath_csv_parse *p, uint32_t *rows, size_t count, size_t size) {
    for (int scale = p->scale; count && !lath_csv_is_over(p) && p->scale == scale;) {
        lath_csv_value value;
        size_t row = *rows++;
        bool fits = lath_csv_parse_cell(p, row, size, &value);
        if (fits && scale >= 0 && p->evidence->reading.type.id == LATH_TYPE_FLOAT64)
            scale_value(p, row, &value.number);
        count = lath_csv_take_repeats(p, row, &value, rows, count - 1);
    }
}

static bool ends_in_digit(const lath_csv_parse *p, size_t row) {
    return lath_is_digit(p->in.cells.text[p->in.cells.spans[row].end - 1]);
}

/* Goes through p->misfits a part at a time, so that a cell which is news lets the next of its like pass. */
static void parse_misfits(lath_csv_parse *p, size_t count, lath_csv_target target) {
    enum { WORTH_A_KERNEL = 3 };
    if (!count) return;
    const lath_csv_reading reading = p->evidence->reading;
    const int scale = p->scale;
    for (size_t first = 0; first < count && !lath_csv_is_over(p) && p->scale == scale;
         first += LATH_MAX_PARTED) {
        uint32_t *rows = p->misfits + first;
        size_t left = LATH_MIN(count - first, LATH_MAX_PARTED);
        if (target.precision && left >= WORTH_A_KERNEL &&
            (ends_in_digit(p, rows[0]) || ends_in_digit(p, rows[1])) &&
            lath_csv_same_reading(&reading, &p->evidence->reading))
            left = lath_csv_take_amounts(p, &target, rows, left);
        parse_listed(p, rows, left, target.size);
    }
}

static void parse_each(lath_csv_parse *p, lath_csv_target target) {
    size_t count = 0;
    memset(p->values, 0, p->in.cells.count * target.size);
    for (uint32_t row = 0; p->in.cells.longest && row < p->in.cells.count; row++) {
        p->misfits[count] = row;
        count += lath_csv_cell_text(p, row).size != 0;
    }
    parse_misfits(p, count, target);
}

static void parse_rest(lath_csv_parse *p, lath_number_summary summary, lath_csv_target target) {
    lath_csv_add_summary(p, p->in.cells.count, summary);
    parse_misfits(p, summary.misfit_count, target);
}

static const lath_csv_target no_numbers = {.size = sizeof(int64_t)};
static const lath_csv_target any_int64 = {.size = sizeof(int64_t), .precision = 19};

/* Whether each cell could be like 1.250, and so would settle nothing if it is a number. */
static bool all_leave_mark_open(const lath_csv_parse *p, uint8_t mark) {
    for (size_t row = 0; row < p->in.cells.count; row++) {
        lath_bytes cell = lath_csv_cell_text(p, row);
        if (!cell.size) continue;
        size_t sign = cell.data[0] == '-', size = cell.size - sign;
        if (size < 5 || size > 7 || cell.data[cell.size - 4] != mark || cell.data[sign] == '0') return false;
    }
    return true;
}

static uint8_t kernel_mark(const lath_csv_parse *p) {
    const lath_csv_evidence *e = p->evidence;
    uint8_t mark = lath_csv_sure_mark(p);
    bool leans_to_point = e->reading.spelling.decimal_mark == '.' && e->seen & LATH_SEEN_OPEN_POINT;
    return mark == LATH_NO_MARK && leans_to_point && all_leave_mark_open(p, '.') ? '.' : mark;
}

static void parse_booleans(lath_csv_parse *p) {
    size_t misfit_count = lath_numbers()->booleans(&p->in.cells, (int64_t *)p->values, p->misfits);
    parse_rest(p, (lath_number_summary){.misfit_count = misfit_count}, no_numbers);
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
    if (type->id == LATH_TYPE_INT64) parse_rest(p, summary, any_int64);
    else if (all_within((const int64_t *)p->values, p->in.cells.count, least, most))
        parse_rest(p, summary, no_numbers);
    else parse_each(p, no_numbers);
}

/* Where the first cells are no plain numbers, the kernel for those is not worth trying. */
static bool is_seldom_plain(lath_csv_parse *p) {
    enum { TRIED = 2 * LATH_SPARE_CELLS };
    if (!(p->evidence->seen & (LATH_SEEN_EXPONENT | LATH_SEEN_GROUPS)) || p->in.cells.count < 4 * TRIED)
        return false;
    lath_cells first = {p->in.cells.text, p->in.cells.spans, TRIED, p->in.cells.longest};
    return lath_numbers()
               ->doubles(&first, lath_csv_sure_mark(p), (double *)p->values, p->misfits)
               .misfit_count > TRIED / 2;
}

/* Tries larger scales until all cells fit one, and else takes doubles. */
static void parse_floats(lath_csv_parse *p, int scale) {
    const lath_cells *cells = &p->in.cells;
    while (scale >= 0 && p->evidence->reading.type.id == LATH_TYPE_FLOAT64) {
        p->scale = scale;
        parse_rest(
            p,
            lath_numbers()->scaled(cells, kernel_mark(p), (unsigned)scale, (int64_t *)p->values, p->misfits),
            (lath_csv_target){sizeof(int64_t), .scale = scale, .precision = LATH_DOUBLE_DIGITS});
        if (p->scale == scale) return;
        scale = p->scale;
    }
    p->scale = -1;
    lath_csv_target target = {sizeof(double), .is_double = true, .precision = LATH_DOUBLE_DIGITS};
    if (is_seldom_plain(p)) parse_each(p, target);
    else
        parse_rest(p, lath_numbers()->doubles(cells, kernel_mark(p), (double *)p->values, p->misfits),
                   target);
}

static void parse_decimals(lath_csv_parse *p) {
    const lath_type *type = &p->evidence->reading.type;
    lath_csv_target target = {lath_csv_value_size(type), .scale = type->scale};
    if (target.size == sizeof(lath_i128)) target.precision = (size_t)type->precision;
    if (!target.precision || type->scale < 0 || type->scale >= LATH_DOUBLE_DIGITS ||
        p->in.cells.longest > LATH_DOUBLE_DIGITS + 2) {
        parse_each(p, target);
        return;
    }
    lath_number_summary summary = lath_numbers()->scaled(&p->in.cells, kernel_mark(p), (unsigned)type->scale,
                                                         p->pending_values, p->misfits);
    if ((int32_t)summary.whole_digits + type->scale > type->precision) {
        parse_each(p, target);
        return;
    }
    for (size_t row = 0; row < p->in.cells.count; row++)
        ((lath_i128 *)p->values)[row] = p->pending_values[row];
    parse_rest(p, summary, target);
}

/* Exports of fixed width pad every cell, which would make each a misfit. Spaces alone stay one. */
static void trim_if_padded(lath_csv_parse *p) {
    lath_cells *cells = &p->in.cells;
    if (lath_trim(lath_csv_cell_text(p, 0)).size == lath_csv_cell_text(p, 0).size &&
        lath_trim(lath_csv_cell_text(p, cells->count - 1)).size ==
            lath_csv_cell_text(p, cells->count - 1).size)
        return;
    lath_number_parter()->trim(cells, p->trimmed_spans);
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
        lath_csv_examine(lath_csv_cell_text(p, row), p->rules, &value);
        lath_csv_tally(p->evidence, &value, step);
    }
}

void lath_csv_look_for_codes(const lath_cells *cells, lath_csv_evidence *evidence) {
    for (size_t row = 0; row < cells->count; row++) {
        if (cells->text[cells->spans[row].start] != '0') continue;
        lath_cursor c = lath_cursor_on(lath_span_bytes(cells->text, cells->spans[row]));
        if (lath_take_digits(&c) > 1 && c.at == c.end) evidence->seen |= LATH_SEEN_CODE;
    }
}

/* A column with no values yet would go the general way for a whole slice, so a few cells choose its
 * kernel. They are then parsed again with the rest. */
static void warm_up(lath_csv_parse *p) {
    enum { CELLS = 4, MOST_TRIED = 32 };
    lath_csv_evidence *e = p->evidence;
    if (p->is_final || e->reading.verdict != LATH_NO_VALUES) return;
    lath_csv_value value;
    size_t end = p->in.cells.longest ? p->in.cells.count : 0, tried = 0;
    for (size_t row = 0; row < end && e->typed_cells + e->text_cells < CELLS && tried < MOST_TRIED; row++) {
        if (!lath_csv_cell_text(p, row).size) continue;
        lath_csv_parse_cell(p, row, sizeof(int64_t), &value);
        tried++;
    }
    lath_csv_clear_tally(e);
}

/* Text that may yet turn out to be numbers, as 1,250 may. */
static bool is_numbers_in_doubt(const lath_csv_evidence *e) {
    return e->reading.type.id == LATH_TYPE_STRING && e->reading.verdict == LATH_IN_DOUBT &&
           e->seen & LATH_SEEN_NUMBER;
}

/* Stops early at a column that is settled as text. */
static void parse_by_type(lath_csv_parse *p, int scale) {
    const lath_type *type = &p->evidence->reading.type;
    if (type->id == LATH_TYPE_BOOL) parse_booleans(p);
    else if (lath_type_is_integer(type)) parse_integers(p);
    else if (type->id == LATH_TYPE_FLOAT64) parse_floats(p, scale);
    else if (lath_type_is_decimal(type)) parse_decimals(p);
    else if (lath_type_is_between(type, LATH_TYPE_DATE, LATH_TYPE_TIMESTAMP)) lath_csv_parse_dates(p);
    else parse_each(p, is_numbers_in_doubt(p->evidence) ? any_int64 : no_numbers);
}

void lath_csv_parse_cells(lath_csv_parse *p) {
    const lath_type *type = &p->evidence->reading.type;
    int scale = p->scale;
    p->scale = -1;
    p->has_nulls = p->is_incomplete = false;
    p->faulty_row = SIZE_MAX;
    if (p->in.has_empty) lath_csv_start_nulls(p);
    if (p->in.longest_field && !p->in.cells.longest) p->evidence->seen |= LATH_SEEN_NULL_WORD;
    warm_up(p);
    if (type->id != LATH_TYPE_STRING) trim_if_padded(p);

    if (!p->evidence->is_settled_text) parse_by_type(p, scale);
    if (p->evidence->is_settled_text) spot_check(p);
}
