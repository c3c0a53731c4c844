/* The header again among the rows, as joining exports end to end leaves it. */
#ifndef LATH_CSV_REPEATS_H
#define LATH_CSV_REPEATS_H

#include "csv/slicer.h"

lath_csv_header_print lath_csv_print_of(const lath_csv_slicer *slicer, lath_csv_line header);

/* A quick look at a split in which every line is a row. */
bool lath_csv_may_repeat_header(const lath_csv_slicer *slicer);

bool lath_csv_repeats_header(const lath_csv_slicer *slicer, lath_csv_line line);

#endif
