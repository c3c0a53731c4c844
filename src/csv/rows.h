/* The rows of a range of CSV, a slice at a time, each with the right number of fields. */
#ifndef LATH_CSV_ROWS_H
#define LATH_CSV_ROWS_H

#include "csv/repeats.h"

/* So many last rows with values may be totals and what follows them. */
enum { LATH_CSV_LAST_ROWS = 8 };

/* What a range ends with. Only when the ranges are joined does it show which was the file's end. */
typedef struct lath_csv_tail {
    uint64_t last_row_end;     /* of the last row with a value, or 0 if none has one */
    uint64_t empty_rows;       /* after it */
    uint64_t repeated_headers; /* in all of the range */
    uint64_t labelled_line;    /* of the last of `labelled_rows` */
    uint8_t last_rows;         /* their number */
    uint8_t skipped_labels;    /* whether rows before them went unread */
    /* By csv/labels.h, a bit for each of them; bit 0 is the last. */
    uint8_t labelled_rows, weak_rows, blank_rows;
} lath_csv_tail;

/* Adds the tail of a later range, whose lines count from `first_line`. */
void lath_csv_tail_append(lath_csv_tail *tail, const lath_csv_tail *later, uint64_t first_line);

/* In a list of rejected rows, each of these is followed by the row's bytes. */
typedef struct lath_csv_reject {
    uint64_t line;
    size_t fields, size;
} lath_csv_reject;

/* What reading a range has found so far. Lines count from 0 at its start. */
typedef struct lath_csv_range {
    uint64_t start, limit; /* it has the rows that start between these */
    size_t max_row;
    bool sets_rows_aside; /* else a row with the wrong number of fields is a fault */
    uint64_t end, lines, row_count;
    bool reached_input_end, has_stray_quotes, has_inner_lines, starts_with_total;
    lath_csv_fault fault;
    lath_csv_tail tail;
    lath_buffer rejects;
} lath_csv_range;

/* Starts a new range, keeping the memory of the last. */
void lath_csv_range_reset(lath_csv_range *range, uint64_t start, uint64_t limit, bool sets_rows_aside);

/* All zero before the first start. */
typedef struct lath_csv_rows {
    lath_csv_slicer slicer;
    lath_csv_range *range;
    size_t count; /* rows of this slice */
    /* Where not every line of the split is a row, this has a lath_csv_line for each that is; else it is
     * empty. One with the wrong number of fields is bare separators, and so a row of nulls. */
    lath_buffer sifted;
    uint64_t line; /* of the slice's start */
    lath_csv_gauge gauge;
} lath_csv_rows;

void lath_csv_rows_start(lath_csv_rows *rows, const lath_csv_layout *layout, lath_csv_range *range);
void lath_csv_rows_free(lath_csv_rows *rows);

/* A count of 0 ends the range, perhaps with a fault in it. */
lath_status lath_csv_rows_next(lath_csv_rows *rows, lath_error *err);

lath_csv_line lath_csv_row(const lath_csv_rows *rows, size_t row);
bool lath_csv_has_values(const lath_csv_rows *rows, lath_csv_line row);

/* The line of a place in the slice. */
uint64_t lath_csv_rows_line_at(const lath_csv_rows *rows, uint32_t at);

#endif
