/* The general way for the cells that no kernel takes, and what the ways to parse a column share. */
#ifndef LATH_CSV_MISFITS_H
#define LATH_CSV_MISFITS_H

#include "csv/parse.h"
#include "kernels/number.h"

static inline lath_bytes lath_csv_cell_text(const lath_csv_parse *p, size_t row) {
    return lath_span_bytes(p->in.cells.text, p->in.cells.spans[row]);
}

/* Whether the remaining cells can be left alone. */
static inline bool lath_csv_is_over(const lath_csv_parse *p) {
    return p->faulty_row != SIZE_MAX || p->evidence->is_settled_text;
}

void lath_csv_start_nulls(lath_csv_parse *p);

/* True if the cell has a value, which is then at `row` in `size` bytes. */
bool lath_csv_parse_cell(lath_csv_parse *p, size_t row, size_t size, lath_csv_value *value);

/* After `row` was parsed to `value`, and if that is a word such as NA or NaN, takes the listed rows that
 * repeat it. Leaves the others at the front of the list, and returns their number. */
size_t lath_csv_take_repeats(lath_csv_parse *p, size_t row, const lath_csv_value *value, uint32_t *rows,
                             size_t count);

/* For a kernel. They last until the next call. */
lath_cells lath_csv_listed_cells(lath_csv_parse *p, const uint32_t *rows, size_t count);

/* A kernel only takes cells like those that gave the reading, so they add no more than their sizes. */
void lath_csv_add_summary(lath_csv_parse *p, size_t cell_count, lath_number_summary summary);

/* The column's decimal mark once no fraction can be evidence on it; else LATH_NO_MARK. */
uint8_t lath_csv_sure_mark(const lath_csv_parse *p);

#endif
