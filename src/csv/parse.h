/* Turns a column's cells into values and evidence: by kernel where they are plain, else one by one. */
#ifndef LATH_CSV_PARSE_H
#define LATH_CSV_PARSE_H

#include "csv/cells.h"
#include "csv/evidence.h"

typedef struct lath_csv_parse {
    const lath_csv_rows *rows;
    lath_csv_cells in;
    const lath_csv_rules *rules;
    lath_csv_evidence *evidence; /* its reading is the one used, and follows what the cells show */
    bool is_final;               /* the reading is fixed, and a cell that does not fit it is a fault */
    int scale;                   /* for float64, places to try for LATH_FORM_SCALED, or -1 */

    /* Arrays with room for the cells and the spare ones. */
    uint8_t *values; /* lath_csv_value_size() each; void if the reading changes */
    bool *valid;     /* filled only if `has_nulls` */
    uint32_t *misfits, *pending, *repeats;
    lath_span *trimmed_spans, *pending_spans;
    int64_t *pending_values;

    bool has_nulls;
    bool is_incomplete; /* some cell fits a stated type only if the open decimal mark turns out right */
    size_t faulty_row;  /* the first that does not fit a stated or final type, or SIZE_MAX */
} lath_csv_parse;

static inline size_t lath_csv_value_size(const lath_type *type) {
    return type->id == LATH_TYPE_DECIMAL128 || type->id == LATH_TYPE_DECIMAL256 ? lath_type_width(type)
                                                                                : sizeof(int64_t);
}

/* Notes in the evidence whether any cell is digits with a leading zero. */
void lath_csv_look_for_codes(const lath_cells *cells, lath_csv_evidence *evidence);

/* Leaves in `scale` that of the values, or -1 if they are not scaled. */
void lath_csv_parse_cells(lath_csv_parse *parse);

#endif
