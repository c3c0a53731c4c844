/* One input, opened as the source that its first bytes call for. Commands see only `source`, so several
 * inputs need no more than a source that joins their origins. */
#ifndef LATH_PIPELINE_ORIGIN_H
#define LATH_PIPELINE_ORIGIN_H

#include "pipeline/job.h"
#include "pipeline/rejects.h"
#include "pipeline/schema_file.h"

/* All zero can be closed. */
typedef struct lath_origin {
    lath_input *input;
    lath_source *source;
    bool is_csv;
    /* What a CSV source borrows. */
    lath_csv_options options;
    lath_stated_types stated;
    lath_rejects *rejects;
} lath_origin;

lath_status lath_starts_as_parquet(lath_input *input, bool *is_parquet, lath_error *err);

/* Close the origin after a failure too. */
lath_status lath_origin_open(lath_origin *origin, const lath_job *job, const char *path, lath_error *err);

/* Publishes the rows that were set aside. */
lath_status lath_origin_finish(lath_origin *origin, lath_error *err);
void lath_origin_close(lath_origin *origin);

#endif
