/* A job's inputs as one source: the one that a file's first bytes call for, or a dataset of several. */
#ifndef LATH_PIPELINE_ORIGIN_H
#define LATH_PIPELINE_ORIGIN_H

#include "base/listing.h"
#include "pipeline/job.h"
#include "pipeline/rejects.h"
#include "pipeline/schema_file.h"

/* All zero can be closed. */
typedef struct lath_origin {
    lath_listing listing;
    lath_input *input; /* NULL for a dataset or Arrow */
    struct ArrowArrayStream stream;
    lath_excerpt stream_name;
    lath_source *source;
    bool is_csv, is_dataset;
    const struct lath_dataset_subset *subset; /* of a dataset; may be set before it is opened */
    /* What a CSV source borrows. */
    lath_csv_options options;
    lath_stated_types stated;
    lath_rejects *rejects;
} lath_origin;

/* Finds the files, and then opens them. Close the origin after a failure too. */
lath_status lath_origin_list(lath_origin *origin, const lath_job *job, lath_error *err);
lath_status lath_origin_open(lath_origin *origin, const lath_job *job, lath_crew *crew, lath_error *err);

/* As lath_input_confirm(), for all the inputs, once they have been read or have failed to open. */
lath_status lath_origin_confirm(const lath_origin *origin, lath_status status, lath_error *err);

/* Publishes the rows that were set aside. */
lath_status lath_origin_finish(lath_origin *origin, lath_error *err);
void lath_origin_close(lath_origin *origin);

#endif
