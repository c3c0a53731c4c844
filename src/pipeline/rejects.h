/* The file of rows that --rejects sets aside: CSV of line, reason and row, and with several inputs the file.
 */
#ifndef LATH_PIPELINE_REJECTS_H
#define LATH_PIPELINE_REJECTS_H

#include "column/type.h"

typedef struct lath_rejects lath_rejects;

/* `path` is borrowed. Close `*out` after a failure too. */
lath_status lath_rejects_open(const char *path, bool names_files, lath_rejects **out, lath_error *err);

/* Says which input the next rows come from. `path` is borrowed. */
void lath_rejects_name_file(lath_rejects *rejects, const char *path);

/* A callback for lath_csv_rejects, whose context is the lath_rejects. */
lath_status lath_rejects_add(void *context, uint64_t line, const char *reason, lath_bytes row,
                             lath_error *err);

/* Puts the file in place, even with no rows, so that an old one cannot mislead; notes their number. */
lath_status lath_rejects_publish(lath_rejects *rejects, const char *input_name, const lath_notes *notes,
                                 lath_error *err);
void lath_rejects_close(lath_rejects *rejects);

#endif
