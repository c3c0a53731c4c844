/* Finds the separator, and the lines above the header, from the shapes of the first lines. */
#ifndef LATH_CSV_DIALECT_H
#define LATH_CSV_DIALECT_H

#include "csv/table.h"

/* Where the table may begin. Whether a header stands there is for the types below it to say. */
typedef struct lath_csv_heads {
    bool is_empty;
    lath_csv_place first;        /* the first line that holds anything */
    lath_csv_place below_titles; /* offset 0 if nothing above looks like a title */
    bool titles_could_be_rows;   /* so the header below them must be beyond doubt */
    lath_csv_place last_title;   /* offset 0 unless it has the table's width, and titles above it */
} lath_csv_heads;

/* Sets the table's split rules. */
lath_status lath_csv_find_dialect(lath_csv_table *table, lath_csv_slicer *slicer, lath_csv_heads *heads,
                                  lath_error *err);

#endif
