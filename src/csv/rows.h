/* The rows of a range of CSV, a slice at a time, each with the right number of fields. */
#ifndef LATH_CSV_ROWS_H
#define LATH_CSV_ROWS_H

#include "csv/slicer.h"

/* What a range ends with. Only when the ranges are joined does it show which was the file's end. */
typedef struct lath_csv_tail {
    uint64_t last_row, last_row_end; /* offsets of the last row with a value; the end is 0 if none has one */
    uint64_t empty_rows;             /* after it */
    bool is_total;                   /* it starts with Total or Sum */
    uint64_t total_line;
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
    bool reached_input_end, has_stray_quotes, has_inner_lines;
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
} lath_csv_rows;

void lath_csv_rows_start(lath_csv_rows *rows, const lath_csv_layout *layout, lath_csv_range *range);
void lath_csv_rows_free(lath_csv_rows *rows);

/* A count of 0 ends the range, perhaps with a fault in it. */
lath_status lath_csv_rows_next(lath_csv_rows *rows, lath_error *err);

/* The line of a place in the slice. */
uint64_t lath_csv_rows_line_at(const lath_csv_rows *rows, uint32_t at);

#endif
