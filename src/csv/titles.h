/* Finds the lines above the header, by their shapes. */
#ifndef LATH_CSV_TITLES_H
#define LATH_CSV_TITLES_H

#include "csv/shapes.h"

/* Where the table may begin. Whether a header stands there is for the types below it to say. */
typedef struct lath_csv_heads {
    bool is_empty;
    bool has_preamble;           /* a `sep=` line, or the lines of --skip */
    lath_csv_place first;        /* the first line that holds anything */
    lath_csv_place below_titles; /* offset 0 if nothing above looks like a title */
    bool titles_could_be_rows;   /* so the header below them must be beyond doubt */
    lath_csv_place last_title;   /* offset 0 unless it has the table's width, and titles above it */
} lath_csv_heads;

/* Sets all but the first three members. */
void lath_csv_find_titles(const lath_csv_shapes *v, lath_csv_heads *heads);

#endif
