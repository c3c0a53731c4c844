/* A job's output, and the format that it gets. */
#ifndef LATH_PIPELINE_DESTINATION_H
#define LATH_PIPELINE_DESTINATION_H

#include "pipeline/job.h"
#include "pipeline/partition/folder.h"
#include "text/table.h"

typedef struct lath_destination {
    const lath_job *job;
    lath_output *output;
    lath_folder *folder; /* instead, for partitions */
    lath_outlet *outlet; /* instead, for Arrow; there is then no format */
    lath_format format;
    bool format_is_default; /* neither --format nor an extension chose it */
    bool types_are_provisional;
    bool is_description;   /* so a table needs no types, and must not be cut */
    bool fits_description; /* unless this says so */
} lath_destination;

lath_status lath_format_parse(const char *name, lath_format *out, lath_error *err);

/* Close the destination after a failure too. */
lath_status lath_destination_open(lath_destination *destination, const lath_job *job, lath_error *err);
lath_status lath_destination_publish(const lath_destination *destination, lath_error *err);
void lath_destination_close(lath_destination *destination);

/* Finds mistyped options, and with a `schema` the mistyped columns in them. */
lath_status lath_destination_check(const lath_destination *destination, const lath_field *schema,
                                   lath_error *err);

/* Compresses `output` if `path`, which may be NULL, ends in .gz or .zst. */
void lath_output_compress_by_name(lath_output *output, const char *path);

/* What suits the terminal, if the output is one. */
lath_table_sink_options lath_destination_table_options(const lath_destination *destination);

/* `schema` and `crew` are borrowed until the sink is closed. */
lath_status lath_destination_sink(const lath_destination *destination, const lath_field *schema,
                                  lath_crew *crew, lath_sink **out, lath_error *err);

#endif
