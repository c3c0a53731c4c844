/* One column of a slice as bare text: quotes and escapes removed, and nulls made empty. */
#ifndef LATH_CSV_CELLS_H
#define LATH_CSV_CELLS_H

#include "csv/read.h"
#include "csv/rows.h"

typedef struct lath_csv_cells {
    lath_cells cells;
    bool has_empty;
    uint32_t longest_field; /* with its quotes, and even if it is a null */
} lath_csv_cells;

/* Rewrites the slice's text, so call it once for a column. `spans` has room for the spare ones, or is the
 * gauge's, which are filled in already. If some cell is empty, `is_text` (unless NULL) tells text, ""
 * included, from null. */
lath_csv_cells lath_csv_take_cells(const lath_csv_rows *rows, size_t column, const lath_csv_options *options,
                                   lath_span *spans, bool *is_text);

/* Whether it is `\N` or what --null names. */
bool lath_csv_spells_null(const lath_csv_options *options, lath_bytes cell);

/* A single field, which is rewritten likewise. `*was_quoted` is set. */
lath_bytes lath_csv_take_field(const lath_csv_slicer *slicer, lath_csv_line line, size_t field,
                               bool *was_quoted);

#endif
