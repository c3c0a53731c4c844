/* Everything that is decided from the start of the input. */
#ifndef LATH_CSV_OPEN_H
#define LATH_CSV_OPEN_H

#include "csv/table.h"

/* Finds the dialect, the header and first readings. `table` is all zero; free it after a failure too. */
lath_status lath_csv_table_open(lath_csv_table *table, lath_input *input, const lath_csv_options *options,
                                lath_error *err);
void lath_csv_table_free(lath_csv_table *table);

/* Ends the data before the empty rows of its tail, unless they are to be kept. Returns whether it had any. */
bool lath_csv_drop_empty_tail(lath_csv_table *table, const lath_csv_tail *tail);

lath_status lath_csv_describe_dialect(lath_csv_table *table, const char **out, lath_error *err);

#endif
