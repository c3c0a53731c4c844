/* Values to text, a column at a time, for every text sink. docs/output.md gives the forms. */
#ifndef LATH_TEXT_FORMAT_H
#define LATH_TEXT_FORMAT_H

#include "column/column.h"
#include "kernels/grid.h"

enum { LATH_MAX_FORMAT_DEPTH = 256 };

/* One worker's scratch space; all zero is an empty one. Cells collect in `text` until it is cleared.
 * It moves as it grows, so cells are spans. */
typedef struct lath_formatter {
    lath_buffer text;
    lath_buffer levels[LATH_MAX_FORMAT_DEPTH]; /* for each nested value being written, its parts */
    size_t depth;
} lath_formatter;

static inline void lath_formatter_clear(lath_formatter *formatter) {
    formatter->text.size = formatter->depth = 0;
}
void lath_formatter_free(lath_formatter *formatter);

/* The rows [first, first + count) of a column. Text may be in any form, other types as Arrow or spelled. */
typedef struct lath_slice {
    const lath_field *field;
    const lath_column *column;
    size_t first, count;
} lath_slice;

/* The same rows of a member of a struct. */
static inline lath_slice lath_slice_member(lath_slice slice, size_t member) {
    return (lath_slice){&slice.field->children[member], &slice.column->children[member], slice.first,
                        slice.count};
}

/* Arrays of spans given to the calls below need LATH_PADDING spare bytes after them. */

/* Each value's bare text; that of a null is arbitrary. The spans are into `*borrowed`, the column's own
 * bytes, or into the formatter's text if that is NULL. */
lath_status lath_format_bare(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                             const uint8_t **borrowed, lath_error *err);

/* Each value, or `null`, as JSON in the formatter's text. */
lath_status lath_format_json(lath_formatter *formatter, lath_slice slice, lath_span *spans, lath_error *err);

/* Appends the rows of a struct to `out` as JSON objects, one on each line. */
lath_status lath_format_lines(lath_formatter *formatter, lath_slice slice, lath_buffer *out, lath_error *err);

typedef enum lath_quoting { LATH_QUOTE_CSV, LATH_QUOTE_CSV_VALUES, LATH_QUOTE_JSON } lath_quoting;

/* Replaces bare cells by copies in the formatter's text, quoted as kernels/grid.h says. */
lath_status lath_format_quote(lath_formatter *formatter, lath_quoting quoting, const uint8_t *borrowed,
                              lath_span *spans, size_t count, lath_error *err);

/* Adds a cell with the given text. */
lath_status lath_format_literal(lath_formatter *formatter, const char *text, lath_span *span,
                                lath_error *err);

/* Makes `cell` the cell of each null. */
void lath_format_nulls(lath_slice slice, lath_span cell, lath_span *spans);

/* The bytes of its rows. */
size_t lath_grid_size(const lath_grid *grid);

/* Appends the rows of a grid, whose `text` is taken to be the formatter's, to `out`, which may be that too.
 */
lath_status lath_format_join(lath_formatter *formatter, lath_grid grid, lath_buffer *out, lath_error *err);

/* The distance between the columns of a grid. It pads them, and keeps them off each other's cache sets. */
static inline size_t lath_grid_stride(size_t rows) { return rows + LATH_PADDING / sizeof(lath_span); }

#endif
