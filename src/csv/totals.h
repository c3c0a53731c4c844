/* A row of totals would be counted twice by any sum. */
#ifndef LATH_CSV_TOTALS_H
#define LATH_CSV_TOTALS_H

#include "csv/table.h"

/* An offset that the last rows most likely follow; 0 for a pipe, or if the size is unknown. */
uint64_t lath_csv_near_end(const lath_csv_layout *layout);

/* If they did not, reads the input once more for their labels. */
lath_status lath_csv_complete_tail(const lath_csv_table *table, lath_csv_tail *tail, lath_error *err);

/* The line of a first or late row that is plainly labelled as totals, or 0. */
uint64_t lath_csv_line_of_totals(const lath_csv_table *table, const lath_csv_tail *tail);

/* Names that line, whatever its numbers are. */
void lath_csv_note_totals(const lath_csv_table *table, const lath_csv_tail *tail);

/* Where the first or last rows suggest totals, reads the input once more, and fails if the numbers agree. */
lath_status lath_csv_refuse_totals(const lath_csv_table *table, const lath_csv_tail *tail, lath_error *err);

#endif
