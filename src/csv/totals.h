/* A last row of totals would be counted twice by any sum. */
#ifndef LATH_CSV_TOTALS_H
#define LATH_CSV_TOTALS_H

#include "csv/table.h"

/* Reads the input once more, to see whether the numbers of the tail's last row are the sums of the rows
 * above. Half of them are enough, since such rows also hold means and shares. */
lath_status lath_csv_holds_totals(const lath_csv_table *table, const lath_csv_tail *tail, bool *holds,
                                  lath_error *err);

#endif
