/* Finds the separator, and the lines above the header, from the shapes of the first lines. */
#ifndef LATH_CSV_DIALECT_H
#define LATH_CSV_DIALECT_H

#include "csv/titles.h"

/* Sets the table's split rules. */
lath_status lath_csv_find_dialect(lath_csv_table *table, lath_csv_slicer *slicer, lath_csv_heads *heads,
                                  lath_error *err);

#endif
