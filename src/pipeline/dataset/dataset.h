/* Several files as one source, joined by column name. docs/datasets.md has the rules. */
#ifndef LATH_PIPELINE_DATASET_DATASET_H
#define LATH_PIPELINE_DATASET_DATASET_H

#include "base/listing.h"
#include "pipeline/job.h"
#include "pipeline/rejects.h"

/* For a process that reads only the files from `first`, short of `end`; see handover.h. */
typedef struct lath_dataset_subset {
    size_t first, end, member_count;
    const uint8_t *is_opened; /* for each file */
} lath_dataset_subset;

/* Hears of each file's source before its pass begins, on any worker. */
typedef struct lath_file_hook {
    void (*call)(void *context, size_t file, bool is_csv, lath_source *source);
    void *context;
} lath_file_hook;

/* What it points to is borrowed until the source is closed. */
typedef struct lath_dataset_options {
    const lath_job *job;
    const lath_listing *listing;
    lath_csv_options csv;
    lath_parquet_options parquet;
    lath_rejects *rejects;             /* that `csv` writes to, or NULL */
    const lath_dataset_subset *subset; /* or NULL */
} lath_dataset_options;

/* Looks at every file, on the whole crew, and leaves none open but pipes. */
lath_status lath_dataset_open(const lath_dataset_options *options, lath_crew *crew, lath_source **out,
                              lath_error *err);

/* As lath_input_confirm(), for all the files. It ends the pass that a limit or a failure left open. */
lath_status lath_dataset_confirm(lath_source *source, lath_status status, lath_error *err);

/* Whether LATH_SCAN_PREVIEW will do: the files are CSV, and their first rows agree. */
bool lath_dataset_can_preview(const lath_source *source);

/* The error for a file whose INT96 values would change a type that other files, or tasks, share. */
lath_status lath_dataset_fail_int96(const lath_input *input, lath_error *err);

typedef struct lath_dataset_column {
    lath_csv_spelling spelling;
    bool has_conflict; /* so it has no type, and the field's `text_cause` says why */
} lath_dataset_column;

/* Appends to `differences` how the files differ in a column, if they do. Only for the schema command. */
lath_status lath_dataset_describe(const lath_source *source, size_t position, lath_dataset_column *out,
                                  lath_buffer *differences, lath_error *err);

#endif
