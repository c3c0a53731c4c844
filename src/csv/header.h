/* Tells a header from a first row of data, and names the columns. */
#ifndef LATH_CSV_HEADER_H
#define LATH_CSV_HEADER_H

#include "csv/dialect.h"
#include "csv/piece.h"

/* Chooses among the heads, and sets the table's places, names and columns, with rules that state no type. */
lath_status lath_csv_find_header(lath_csv_table *table, const lath_csv_heads *heads, lath_csv_reader *reader,
                                 lath_csv_piece *piece, lath_error *err);

#endif
