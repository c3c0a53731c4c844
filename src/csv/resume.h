/* CSV files of which there are too many to keep open. Each is looked at once, and taken up again for each
 * pass, with readings that csv/pool.h finds for all of them. */
#ifndef LATH_CSV_RESUME_H
#define LATH_CSV_RESUME_H

#include "csv/table.h"

/* What the passes so far have found out about a file's rows. All zero before the first. */
typedef struct lath_csv_progress {
    lath_buffer starts;        /* the true start of each piece, as far as a pass has come */
    bool is_surveyed;          /* a pass has come to the end */
    uint64_t rejected_through; /* the last line that was handed over */
    lath_csv_tail tail;        /* once surveyed */
} lath_csv_progress;

typedef struct lath_csv_bookmark {
    lath_csv_table table;
    lath_csv_progress progress;
} lath_csv_bookmark;

/* A source with no schema, for a table that lath_csv_table_open() made and the caller has given an input,
 * names and columns again. Its `end` adds to the columns' evidence, but concludes nothing. Closing it
 * brings the bookmark up to date. */
lath_status lath_csv_resume(lath_csv_bookmark *bookmark, lath_source **out, lath_error *err);

uint64_t lath_csv_piece_bytes(const lath_csv_table *table);

#endif
