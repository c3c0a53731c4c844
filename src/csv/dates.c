#include "csv/dates.h"

#include "csv/misfits.h"
#include "text/temporal_layout.h"

/* True if others of the example's layout can go to a kernel, which must then leave out any that would be
 * new evidence. */
static bool make_template(const lath_csv_parse *p, const lath_temporal *example, bool varies,
                          lath_temporal_template *template) {
    const lath_csv_evidence *e = p->evidence;
    if (!lath_temporal_make_template(example, &e->reading.type, varies, template)) return false;
    if (p->is_final) return true;
    if (example->numeric_order && e->reading.verdict == LATH_IN_DOUBT) {
        if (example->weekday) return false; /* it can settle the order of any date */
        template->last_day = 12;
    }
    if (!p->rules->stated_type && !(e->seen & LATH_SEEN_FAR_DATE)) {
        template->first_year = LATH_FIRST_NANOSECOND_YEAR;
        template->last_year = LATH_LAST_NANOSECOND_YEAR;
    }
    return true;
}

/* The kernel is faster for a fixed layout, so a few cells show whether to try that first. */
static bool layouts_vary(const lath_csv_parse *p, size_t row, const lath_temporal *example) {
    enum { CELLS = 8, LONGEST_NULL = 4 };
    const lath_bytes text = example->text;
    size_t offset = example->runs[LATH_OFFSET_SIGN].count ? example->runs[LATH_OFFSET_SIGN].at : text.size;
    for (size_t end = LATH_MIN(row + CELLS, p->in.cells.count); row < end; row++) {
        lath_bytes other = lath_csv_cell_text(p, row);
        if (other.size <= LONGEST_NULL) continue;
        if (other.size != text.size) return true;
        if (offset < text.size && memcmp(other.data + offset, text.data + offset, text.size - offset) != 0)
            return true;
    }
    return false;
}

/* Matches all the cells after the first that makes a template. Returns the number of misfits that it lists.
 */
static size_t match_all(lath_csv_parse *p, uint32_t *rows) {
    int64_t *values = (int64_t *)p->values;
    lath_temporal_template template;
    lath_cells rest = p->in.cells;
    bool has_template = false;
    for (size_t row = 0; !has_template; row++, rest.spans++, rest.count--) {
        if (!rest.count || lath_csv_is_over(p)) return 0;
        lath_csv_value value;
        values[row] = 0;
        has_template = lath_csv_cell_text(p, row).size &&
                       lath_csv_parse_cell(p, row, sizeof *values, &value) &&
                       make_template(p, &value.temporal, layouts_vary(p, row, &value.temporal), &template);
    }
    size_t first = p->in.cells.count - rest.count;
    size_t left = lath_temporals()->match(&rest, &template, values + first, rows);
    for (size_t i = 0; i < left; i++) rows[i] += (uint32_t)first;
    p->evidence->typed_cells += rest.count - left;
    return left;
}

/* Matches the listed rows, and leaves the misfits at the front of the list. Returns their number. */
static size_t match_listed(lath_csv_parse *p, const lath_temporal_template *template, uint32_t *rows,
                           size_t count) {
    lath_cells cells = lath_csv_listed_cells(p, rows, count);
    size_t left = lath_temporals()->match(&cells, template, p->pending_values, p->misfits);
    for (size_t i = 0; i < count; i++) ((int64_t *)p->values)[rows[i]] = p->pending_values[i];
    for (size_t i = 0; i < left; i++) rows[i] = rows[p->misfits[i]];
    return left;
}

/* Each round takes the first cell that is left as the example for the rest. A column has few layouts; where
 * rounds stop paying, the general way takes over. */
void lath_csv_parse_dates(lath_csv_parse *p) {
    enum { KERNEL_CELLS_PER_GENERAL = 16, POOR_ROUNDS = 3 };
    uint32_t *rows = p->pending;
    size_t left = match_all(p, rows);
    for (int poor_rounds = 0; left && !lath_csv_is_over(p);) {
        lath_csv_value value;
        lath_temporal_template template;
        size_t row = *rows++, tried = --left;
        if (!lath_csv_parse_cell(p, row, sizeof(int64_t), &value))
            left = lath_csv_take_repeats(p, row, &value, rows, tried);
        else if (poor_rounds < POOR_ROUNDS && make_template(p, &value.temporal, true, &template)) {
            left = match_listed(p, &template, rows, tried);
            poor_rounds += (tried - left) * KERNEL_CELLS_PER_GENERAL < tried;
        }
    }
}
