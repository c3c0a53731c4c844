/* A job's inputs other than paths. */
#include "api/table.h"
#include "pipeline/job.h"
#include <stdio.h>

static lath_status add_supply(lath_job *job, const char *name, lath_supply supply, lath_error *err) {
    lath_supply *copy = lath_arena_alloc(&job->arena, 1, sizeof *copy);
    if (!copy) return lath_fail_memory(err);
    *copy = supply;
    return lath_job_list_input(job, name, copy, err);
}

lath_status lath_job_add_descriptor(lath_job *job, const char *name, int fd, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    char unnamed[32];
    (void)snprintf(unnamed, sizeof unnamed, "descriptor %d", fd);
    if (fd < 0) return lath_fail(err, LATH_USAGE, "%s is not open", unnamed);
    return add_supply(job, name ? name : unnamed, (lath_supply){.fd = fd}, err);
}

lath_status lath_job_add_memory(lath_job *job, const char *name, const void *bytes, size_t size,
                                lath_error *err) {
    return add_supply(job, name ? name : "memory", (lath_supply){-1, size, NULL, (void *)bytes},
                      LATH_ERROR_OR_SPARE(err));
}

lath_status lath_job_add_reader(lath_job *job, const char *name, uint64_t size, lath_read_at *read_at,
                                void *context, lath_error *err) {
    return add_supply(job, name ? name : "the reader", (lath_supply){-1, size, read_at, context},
                      LATH_ERROR_OR_SPARE(err));
}

/* Takes the producer, after a failure too. */
static lath_status add_producer(lath_job *job, const char *name, lath_producer producer, lath_error *err) {
    lath_status status =
        job->inputs.size ? lath_job_fail_second_input(err) : lath_job_list_input(job, name, NULL, err);
    if (status == LATH_OK) job->producer = producer;
    else producer.free(producer.context);
    return status;
}

static lath_status move_stream(void *context, struct ArrowArrayStream *out, lath_error *err) {
    struct ArrowArrayStream *stream = context;
    if (!stream->release) return lath_fail(err, LATH_USAGE, "a stream can be read only once");
    *out = *stream;
    stream->release = NULL;
    return LATH_OK;
}

static void release_stream(void *context) {
    struct ArrowArrayStream *stream = context;
    if (stream->release) stream->release(stream);
}

lath_status lath_job_add_stream(lath_job *job, const char *name, struct ArrowArrayStream *stream,
                                lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    struct ArrowArrayStream *own = lath_arena_alloc(&job->arena, 1, sizeof *own);
    if (!own) {
        release_stream(stream);
        return lath_fail_memory(err);
    }
    LATH_TRY(move_stream(stream, own, err));
    return add_producer(job, name ? name : "the stream", (lath_producer){move_stream, release_stream, own},
                        err);
}

static lath_status export_table(void *table, struct ArrowArrayStream *out, lath_error *err) {
    return lath_table_export(table, out, err);
}

static void free_table(void *table) { lath_table_free(table); }

lath_status lath_job_add_table(lath_job *job, const lath_table *table, lath_error *err) {
    lath_hold(&table->holders);
    return add_producer(job, "the table", (lath_producer){export_table, free_table, (void *)table},
                        LATH_ERROR_OR_SPARE(err));
}
