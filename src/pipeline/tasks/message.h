/* Tasks and their results as bytes. */
#ifndef LATH_PIPELINE_TASKS_MESSAGE_H
#define LATH_PIPELINE_TASKS_MESSAGE_H

#include "base/listing.h"
#include "csv/relay.h"
#include "pipeline/job.h"

/* Some whole files, or a part of one. */
typedef struct lath_stretch {
    size_t first_file, end_file;
    lath_part part;
} lath_stretch;

/* A task is this, then the job, the folder for drafts, the stamps, and what is known of the inputs. */
typedef struct lath_task_head {
    lath_stretch stretch;
    lath_csv_place start; /* of a part of CSV; all zero to guess it */
    uint64_t is_provisional, is_survey;
} lath_task_head;

/* A result is this, and then an error, or else each file's log and what the sink made. */
typedef struct lath_result_head {
    uint64_t task; /* its checksum */
    uint64_t status, is_void;
    lath_csv_reach reach; /* in its first file */
} lath_result_head;

typedef enum lath_message_kind { LATH_MESSAGE_TASK, LATH_MESSAGE_RESULT } lath_message_kind;

/* A message starts with a mark of its kind and of this build, and ends in a checksum. */
void lath_message_start(lath_wire_out *out, lath_message_kind kind);
lath_status lath_message_seal(lath_wire_out *out, uint64_t *checksum, lath_error *err);

/* Checks both, and gives a view of the rest in `copy`. */
lath_status lath_message_open(const void *bytes, size_t size, lath_message_kind kind, lath_buffer *copy,
                              lath_wire_in *out, uint64_t *checksum, lath_error *err);

void lath_job_save(const lath_job *job, lath_wire_out *out);

/* Free `*out` after a failure too. */
lath_status lath_job_load(lath_wire_in *in, lath_job **out, lath_error *err);

/* Records the path, size and time of each file that a job reads, or fails if it is not a regular one. */
lath_status lath_stamps_take(const lath_job *job, const lath_listing *listing, lath_buffer *stamps,
                             lath_error *err);
lath_status lath_stamps_check(const lath_job *job, const lath_listing *listing, lath_wire_in stamps,
                              lath_error *err);

#endif
