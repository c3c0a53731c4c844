/* One job on many machines, through any scheduler that can move bytes.
 *
 * A job that has a scheduler runs as any other, but reads little itself. It cuts each pass over its inputs
 * into tasks, has each run by lath_task_run() somewhere, and merges their results in order. A task that
 * began inside quotes is submitted again with its true start, and all are if the types turn out to be others
 * than the sample's. Notes and errors are those of one machine.
 *
 * Only convert and agg can be spread. Convert writes a folder of Parquet files. Inputs must be regular files,
 * and each path must name the same file on every machine, for the same user. docs/dask.md has the rules. */
#ifndef LATH_TASKS_H
#define LATH_TASKS_H

#include <lath/lath.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both calls come on the thread that runs the job. Returning false makes the job fail with LATH_CANCELLED. */
typedef struct lath_scheduler {
    void *context;
    size_t workers;      /* how many tasks can run at once */
    uint64_t task_bytes; /* of stored input for each; 0 leaves it to lath */
    /* Starts a task, whose bytes are borrowed for the call. It takes the place of any with the same `index`.
     */
    bool (*submit)(void *context, size_t index, const void *task, size_t size);
    /* Waits for a task's result, which is borrowed until the next call. It is asked for at most once. */
    bool (*collect)(void *context, size_t index, const void **result, size_t *size);
} lath_scheduler;

/* Copies `scheduler`. NULL makes the job run on one machine again. */
LATH_API void lath_job_spread(lath_job *job, const lath_scheduler *scheduler);

/* Runs a task on the job's option "threads", or else on one thread. It may run any number of times, also at
 * once. A fault in the input is part of the result: this fails only if the bytes are not a whole task from
 * this build of lath, or for lack of memory, and `*result` is then NULL.
 *
 * A task reads and writes the files that it names, so take tasks only from those whom you trust. */
LATH_API lath_status lath_task_run(const void *task, size_t size, void **result, size_t *result_size,
                                   lath_error *err);

/* Accepts NULL. */
LATH_API void lath_task_result_free(void *result);

#ifdef __cplusplus
}
#endif

#endif
