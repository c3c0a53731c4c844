/* How long a CSV source's pieces and slices are. */
#ifndef LATH_CSV_SIZING_H
#define LATH_CSV_SIZING_H

#include "csv/resume.h"

/* The cuts of whole pieces are among those of the other kinds, which have enough pieces for the workers to
 * end together. */
typedef enum lath_csv_piece_kind {
    LATH_WHOLE_PIECES,   /* of lath_csv_piece_bytes() */
    LATH_GROWING_PIECES, /* short at first; a pipe is cut as a file is */
    LATH_FITTED_PIECES,  /* fewer, but they depend on the input's size, and on whether that is known */
} lath_csv_piece_kind;

typedef struct lath_csv_sizing {
    lath_csv_piece_kind kind;
    uint64_t shortest;
    unsigned doublings;
} lath_csv_sizing;

/* After a survey, only its starts are known. So its pieces then stay, or else are joined to whole ones. */
void lath_csv_size_pieces(lath_csv_sizing *sizing, lath_csv_piece_kind wanted, const lath_csv_table *table,
                          lath_csv_progress *progress);

/* Offsets count from the first row. */
uint64_t lath_csv_piece_offset(lath_csv_sizing sizing, size_t piece);
size_t lath_csv_piece_at(lath_csv_sizing sizing, uint64_t offset);

/* Gives a slice enough rows of this size, or enough bytes, to pay for each column's set-up. */
void lath_csv_size_slices(lath_csv_table *table, size_t row_bytes);

#endif
