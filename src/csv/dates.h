/* Parses a column of dates or times, by kernels that take their layouts from its own cells. */
#ifndef LATH_CSV_DATES_H
#define LATH_CSV_DATES_H

#include "csv/parse.h"

void lath_csv_parse_dates(lath_csv_parse *p);

#endif
