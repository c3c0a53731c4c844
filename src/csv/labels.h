/* The words that mark a row of totals. Only csv/totals.h can tell whether it is one. */
#ifndef LATH_CSV_LABELS_H
#define LATH_CSV_LABELS_H

#include "csv/slicer.h"

typedef enum lath_csv_label {
    LATH_LABEL_NONE,
    LATH_LABEL_BLANK,  /* the first cell is empty, as a spreadsheet's AutoSum leaves it */
    LATH_LABEL_WEAK,   /* some cell opens with "All", or a later one is such a phrase as below */
    LATH_LABEL_PHRASE, /* the first filled cell is like "Total sales" or "North total" */
    LATH_LABEL_WORD,   /* some cell is "Total", "Subtotal:" or the like, and no more */
} lath_csv_label;

/* What it would be as the first cell of a row, if it is filled. */
lath_csv_label lath_csv_label_of_cell(lath_bytes cell);

lath_csv_label lath_csv_label_of(const lath_csv_slicer *slicer, lath_csv_line row);

#endif
