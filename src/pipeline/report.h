/* A table that lath itself makes, cell by cell and row by row, on its way to an ordinary sink. */
#ifndef LATH_PIPELINE_REPORT_H
#define LATH_PIPELINE_REPORT_H

#include "column/builder.h"
#include "pipeline/destination.h"

enum { LATH_MAX_REPORT_COLUMNS = 24 };

/* All zero can be closed. It must not move once it is open. */
typedef struct lath_report {
    lath_field schema;
    lath_crew *crew; /* its own, of one worker, so that any thread may add cells */
    lath_sink *sink;
    lath_builder builders[LATH_MAX_REPORT_COLUMNS];
    size_t next_column, next_piece;
} lath_report;

/* `columns` are flat, and borrowed. Close the report after a failure too. */
lath_status lath_report_open(lath_report *report, const lath_destination *destination,
                             const lath_field *columns, size_t column_count, lath_error *err);

/* Each fills the next cell. NULL is a null. A `value` has its column's fixed width of up to 32 bytes, or is a
 * bool. */
lath_status lath_report_value(lath_report *report, const void *value, lath_error *err);
lath_status lath_report_number(lath_report *report, int64_t number, lath_error *err);
lath_status lath_report_bytes(lath_report *report, const void *text, size_t size, lath_error *err);
lath_status lath_report_text(lath_report *report, const char *text, lath_error *err);

lath_status lath_report_finish(lath_report *report, lath_error *err);
void lath_report_close(lath_report *report);

#endif
