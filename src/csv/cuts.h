/* Finding row boundaries without reading the rows before them. */
#ifndef LATH_CSV_CUTS_H
#define LATH_CSV_CUTS_H

#include "csv/table.h"

/* Guesses where the first row at or after `cut` starts; `limit` if none starts before that. The cut may
 * lie inside quotes, so the caller must check the guess against where the rows before it end. */
lath_status lath_csv_guess_start(lath_csv_rows *rows, const lath_csv_table *table, uint64_t cut,
                                 uint64_t limit, uint64_t *start, lath_error *err);

/* Moves the layout's end before the last `count` lines that hold anything, but not before `start`. */
lath_status lath_csv_cut_last_lines(lath_csv_layout *layout, uint64_t start, uint64_t count, lath_error *err);

#endif
