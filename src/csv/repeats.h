/* The header again among the rows, as joining exports end to end leaves it. */
#ifndef LATH_CSV_REPEATS_H
#define LATH_CSV_REPEATS_H

#include "csv/slicer.h"

lath_csv_header_print lath_csv_print_of(const lath_csv_slicer *slicer, lath_csv_line header);

/* A column whose fields have been shorter than its name. While they stay so, no row is the header. The reader
 * needs their spans anyway, so this spares a look at the text of each row. */
typedef struct lath_csv_gauge {
    size_t column;     /* 0 for none */
    lath_buffer spans; /* of this slice, unless the column was offered in it */
    lath_cell_sizes sizes;
} lath_csv_gauge;

/* Offers a column that has just been read, to be the gauge from the next slice on. */
void lath_csv_gauge_offer(lath_csv_gauge *gauge, const lath_csv_slicer *slicer, size_t column,
                          uint32_t longest_field);

/* These two take a split whose first `rows` lines are all rows. The first fills the gauge's spans, for which
 * the caller has made room, if that rules out a repeat; else it drops the gauge. */
bool lath_csv_gauge_fill(lath_csv_gauge *gauge, const lath_csv_slicer *slicer, size_t rows);
bool lath_csv_may_repeat_header(const lath_csv_slicer *slicer, size_t rows);

bool lath_csv_repeats_header(const lath_csv_slicer *slicer, lath_csv_line line);

#endif
