/* The header again among the rows, as joining exports end to end leaves it. */
#ifndef LATH_CSV_REPEATS_H
#define LATH_CSV_REPEATS_H

#include "csv/slicer.h"

lath_csv_header_print lath_csv_print_of(const lath_csv_slicer *slicer, lath_csv_line header);

/* A column whose fields have been shorter than its name. While they stay so, no row is the header. The reader
 * needs their spans anyway, so this spares a look at the text of each row. */
typedef struct lath_csv_gauge {
    size_t column; /* 0 for none */
    lath_buffer spans;
    lath_cell_sizes sizes;
} lath_csv_gauge;

/* Names a column that is being read. It may be the gauge from the next slice on. */
void lath_csv_gauge_offer(lath_csv_gauge *gauge, const lath_csv_slicer *slicer, size_t column,
                          uint32_t longest_field);

/* A quick look at a split in which every line is a row. It fills the gauge, which has room, or gives it up.
 */
bool lath_csv_may_repeat_header(const lath_csv_slicer *slicer, size_t rows, lath_csv_gauge *gauge);

bool lath_csv_repeats_header(const lath_csv_slicer *slicer, lath_csv_line line);

#endif
