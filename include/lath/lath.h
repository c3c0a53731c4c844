/* lath moves tables between CSV, Parquet and Arrow, and summarises them.
 *
 * A job is one command with its inputs and options, which have the names and the text of the command line:
 *
 *     lath_job *job;
 *     lath_error err;
 *     if (lath_job_new(LATH_COMMAND_CONVERT, &job, &err) || lath_job_add_input(job, "trips.csv", &err) ||
 *         lath_job_set(job, "output", "trips.parquet", &err) || lath_job_run(job, &err))
 *         fprintf(stderr, "%s\n", err.message);
 *     lath_job_free(job);
 *
 * Calls copy the text that they are given, and `err` may be NULL. Use a job from one thread at a time;
 * different jobs may run at once. The library never prints, exits or handles signals: ignore SIGPIPE to
 * get LATH_CLOSED_PIPE when the reader of an output goes away. */
#ifndef LATH_LATH_H
#define LATH_LATH_H

#include <lath/error.h>
#include <lath/table.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

LATH_API const char *lath_version(void);

/* Names the instruction set in use. Fails if the variable LATH_ISA asks for one that the processor lacks. */
LATH_API lath_status lath_instruction_set(const char **name, lath_error *err);

typedef enum lath_command {
    LATH_COMMAND_CONVERT,
    LATH_COMMAND_CAT,
    LATH_COMMAND_HEAD,
    LATH_COMMAND_COUNT,
    LATH_COMMAND_SCHEMA,
    LATH_COMMAND_AGG,
    LATH_COMMAND_CHECK,
    LATH_COMMAND_STATS,
    LATH_COMMAND_TAIL,
    LATH_COMMAND_META,
} lath_command;

/* As on the command line; NULL past the last command. */
LATH_API const char *lath_command_name(lath_command command);

/* The error for an unknown name suggests a near one. */
LATH_API lath_status lath_command_find(const char *name, lath_command *out, lath_error *err);

/* What a front end needs to offer an option and to explain it. */
typedef struct lath_option {
    const char *name;
    char letter;            /* of the short form, or 0 */
    const char *value_name; /* NULL for a flag */
    const char *group;      /* a heading; a group's options are neighbours */
    unsigned commands;      /* bit `1 << command` is set for each command that takes it */
    const char *help;
    const char *choices; /* the usual values, between spaces, or NULL */
} lath_option;

/* Lists the options from 0 up; NULL past the last. */
LATH_API const lath_option *lath_option_at(size_t index);

typedef struct lath_job lath_job;

/* `*out` is NULL after a failure. */
LATH_API lath_status lath_job_new(lath_command command, lath_job **out, lath_error *err);

/* Accepts NULL. The job's open streams keep what they need of it. */
LATH_API void lath_job_free(lath_job *job);

/* Several inputs are one table. `path` of "-" is standard input, which a job with no input also reads. */
LATH_API lath_status lath_job_add_input(lath_job *job, const char *path, lath_error *err);

/* These add the bytes of a file from elsewhere, which are borrowed until the job is freed and its
 * streams are released. `name` is for messages, and may be NULL. A descriptor is read from its position on.
 */
LATH_API lath_status lath_job_add_descriptor(lath_job *job, const char *name, int fd, lath_error *err);
LATH_API lath_status lath_job_add_memory(lath_job *job, const char *name, const void *bytes, size_t size,
                                         lath_error *err);

/* Fills all of `out`, and returns 0 or an errno code. Several of the job's threads may call it at once. */
typedef int lath_read_at(void *context, uint64_t offset, void *out, size_t size);

LATH_API lath_status lath_job_add_reader(lath_job *job, const char *name, uint64_t size,
                                         lath_read_at *read_at, void *context, lath_error *err);

/* Makes an Arrow stream the only input, for one run. The job takes it, after a failure too. Its callbacks
 * come on any of the job's threads, one at a time; its batches may be released on several at once. */
LATH_API lath_status lath_job_add_stream(lath_job *job, const char *name, struct ArrowArrayStream *stream,
                                         lath_error *err);

/* Makes a table the only input. The caller still frees it, at any time. */
LATH_API lath_status lath_job_add_table(lath_job *job, const lath_table *table, lath_error *err);

/* `value` is NULL for a flag. An option that can repeat adds its value; any other replaces it. */
LATH_API lath_status lath_job_set(lath_job *job, const char *name, const char *value, lath_error *err);

/* Notes are one-line remarks about the input, safe to print on a terminal. They may come on any of the
 * job's threads, but one at a time. */
LATH_API void lath_job_on_note(lath_job *job, void (*callback)(void *context, const char *note),
                               void *context);

/* Later versions may add members at the end. */
typedef struct lath_progress {
    unsigned pass;       /* from 1, or 0 before that; a job may read its input twice, and then its result */
    double fraction;     /* of this pass, from 0 to 1; negative if its length is unknown */
    uint64_t bytes_read; /* in this pass, as stored */
    bool is_printing;    /* output is about to go, or has gone, to a terminal or a pipe: stop drawing there */
} lath_progress;

/* The callback is called after each few megabytes of work, ten times a second while a pipe is silent, and
 * once more before an output file appears; on any of the job's threads, but one at a time. Returning false
 * makes the job fail with LATH_CANCELLED. */
LATH_API void lath_job_on_progress(lath_job *job,
                                   bool (*callback)(void *context, const lath_progress *progress),
                                   void *context);

/* The callback is called once the job is freed and its last stream is released, on the thread that does the
 * later of these. What the job borrowed may then go. */
LATH_API void lath_job_on_free(lath_job *job, void (*callback)(void *context), void *context);

/* Writes to the option "output", else to standard output. After a failure an output file is as it was. */
LATH_API lath_status lath_job_run(const lath_job *job, lath_error *err);

/* Runs the job into memory, normally in one pass. The caller frees `*out`, which is NULL after a failure. */
LATH_API lath_status lath_job_read(const lath_job *job, lath_table **out, lath_error *err);

/* Runs the job as a stream, on threads that stay a few batches ahead. It returns once the types are final,
 * which for CSV takes a pass. On success the caller releases `out`, which stops the threads, and changes
 * the job no more until then. Batches own their memory, and may be released on any thread.
 * Notes and progress come only inside this call and `get_next`, on the calling thread. */
LATH_API lath_status lath_job_scan(const lath_job *job, struct ArrowArrayStream *out, lath_error *err);

/* Why `get_next` of a stream from lath_job_scan() failed; LATH_OK if it has not. */
LATH_API lath_status lath_scan_status(const struct ArrowArrayStream *stream, lath_error *err);

/* In place of `get_next` and `get_schema` of such a stream, these give a table, which the caller frees:
 * the next batch, or NULL at the end; and the columns with no rows. `*out` is NULL after a failure. */
LATH_API lath_status lath_scan_read(struct ArrowArrayStream *stream, lath_table **out, lath_error *err);
LATH_API lath_status lath_scan_columns(const struct ArrowArrayStream *stream, lath_table **out,
                                       lath_error *err);

#ifdef __cplusplus
}
#endif

#endif
