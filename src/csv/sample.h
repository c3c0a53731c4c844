/* First readings, from the first MiB of rows. */
#ifndef LATH_CSV_SAMPLE_H
#define LATH_CSV_SAMPLE_H

#include "csv/piece.h"

/* Gives each column, whose rules are set, the evidence of the rows from table->data on. Stops quietly at a
 * fault, which the pass will meet again. `piece` is left with the sample's range. */
lath_status lath_csv_sample(lath_csv_table *table, lath_csv_reader *reader, lath_csv_piece *piece,
                            lath_error *err);

/* Looks further into a file for the order of dates that the sample left open. It only improves the guess. */
lath_status lath_csv_hint_date_orders(lath_csv_table *table, lath_csv_reader *reader, lath_csv_piece *piece,
                                      lath_error *err);

/* Whether a column's reading may still depend on the decimal mark of the others. */
bool lath_csv_awaits_file_mark(const lath_csv_column *column);

/* Tells each column that is not final which decimal marks the others settle. */
void lath_csv_share_decimal_mark(lath_csv_table *table);

#endif
