/* A job as an Arrow stream. The job runs on threads of its own, and waits while its consumer is behind.
 *
 * Notes and progress are passed on by the consumer's thread while it waits in turn. So no callback runs
 * between the stream's calls, and releasing a stream never waits for one. */
#include "api/table.h"
#include "column/arrow/export.h"
#include "column/arrow/sink.h"
#include "pipeline/job.h"
#include <pthread.h>
#include <unistd.h>

typedef struct queued_note {
    struct queued_note *next;
    char text[];
} queued_note;

typedef struct scan {
    lath_outlet outlet;
    lath_job *job;    /* the caller's, which is held */
    lath_job relayed; /* the same with other callbacks */
    pid_t process;
    pthread_t thread;
    lath_arena arena;
    lath_field schema;
    lath_status failure; /* that the consumer was given */
    lath_error error;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    bool has_schema, has_progress, has_ended, is_stopped;
    lath_block *ready;
    queued_note *notes;
    lath_progress progress;
    lath_status job_status;
    lath_error job_error;
} scan;

static void announce_and_unlock(scan *s) {
    pthread_cond_broadcast(&s->changed);
    pthread_mutex_unlock(&s->lock);
}

/* On the job's threads */

static lath_status begin_stream(lath_outlet *outlet, const lath_field *schema, lath_error *err) {
    scan *s = (scan *)outlet;
    LATH_TRY(lath_field_copy(schema, &s->arena, &s->schema, err));
    pthread_mutex_lock(&s->lock);
    s->has_schema = true;
    announce_and_unlock(s);
    return LATH_OK;
}

static lath_status offer_block(lath_outlet *outlet, lath_block *block, lath_error *err) {
    scan *s = (scan *)outlet;
    pthread_mutex_lock(&s->lock);
    while (s->ready && !s->is_stopped) pthread_cond_wait(&s->changed, &s->lock);
    bool is_stopped = s->is_stopped;
    if (!is_stopped) s->ready = block;
    announce_and_unlock(s);
    if (!is_stopped) return LATH_OK;
    lath_block_release(block);
    return lath_fail(err, LATH_CANCELLED, "cancelled");
}

static void queue_note(void *context, const char *text) {
    scan *s = context;
    queued_note *note = lath_alloc(1, sizeof *note + strlen(text) + 1), **end = &s->notes;
    if (!note) return;
    memcpy(note->text, text, strlen(text) + 1);
    pthread_mutex_lock(&s->lock);
    while (*end) end = &(*end)->next;
    *end = note;
    announce_and_unlock(s);
}

static bool record_progress(void *context, const lath_progress *progress) {
    scan *s = context;
    pthread_mutex_lock(&s->lock);
    bool goes_on = !s->is_stopped;
    s->progress = *progress;
    s->has_progress = s->job->on_progress != NULL;
    if (s->has_progress) pthread_cond_broadcast(&s->changed);
    pthread_mutex_unlock(&s->lock);
    return goes_on;
}

static void *run_job(void *context) {
    scan *s = context;
    lath_status status = lath_job_run_into(&s->relayed, &s->outlet, &s->job_error);
    pthread_mutex_lock(&s->lock);
    s->job_status = status;
    s->has_ended = true;
    announce_and_unlock(s);
    return NULL;
}

/* On the consumer's thread */

static void pass_on_notes(queued_note *note, lath_notes to) {
    for (queued_note *next; note; note = next) {
        next = note->next;
        if (to.callback) to.callback(to.context, note->text);
        lath_free(note);
    }
}

/* Called with the lock, which it lets go meanwhile. */
static void pass_on_news(scan *s) {
    const lath_job *job = s->job;
    queued_note *notes = s->notes;
    lath_progress progress = s->progress;
    bool has_progress = s->has_progress && !s->is_stopped;
    s->notes = NULL;
    s->has_progress = false;
    pthread_mutex_unlock(&s->lock);
    pass_on_notes(notes, job->notes);
    bool goes_on = !has_progress || job->on_progress(job->progress_context, &progress);
    pthread_mutex_lock(&s->lock);
    s->is_stopped |= !goes_on;
}

/* Waits for the schema, or else for the next block, which is NULL at the end. */
static lath_status await(scan *s, lath_block **block, lath_error *err) {
    pthread_mutex_lock(&s->lock);
    for (bool has_come = false; !has_come && !s->is_stopped;) {
        has_come = s->has_ended || (block ? s->ready != NULL : s->has_schema);
        if (s->notes || s->has_progress) pass_on_news(s);
        else if (!has_come) pthread_cond_wait(&s->changed, &s->lock);
    }
    lath_status status = LATH_OK;
    if (s->is_stopped) {
        status = lath_fail(err, LATH_CANCELLED, "cancelled");
    } else if (block && s->ready) {
        *block = s->ready;
        s->ready = NULL;
    } else if ((block || !s->has_schema) && (status = s->job_status) != LATH_OK) {
        *err = s->job_error;
    }
    announce_and_unlock(s);
    return status;
}

static lath_status next_block(scan *s, lath_block **block, lath_error *err) {
    if (s->process != getpid())
        return lath_fail(err, LATH_USAGE,
                         "the stream was opened before a fork\n  open it again in this process");
    return await(s, block, err);
}

static lath_status read_next(scan *s, lath_table **out, lath_error *err) {
    lath_block *block = NULL;
    LATH_TRY(next_block(s, &block, err));
    return block ? lath_table_of_block(&s->schema, block, out, err) : LATH_OK;
}

static lath_status export_next(scan *s, struct ArrowArray *out, lath_error *err) {
    lath_block *block = NULL;
    LATH_TRY(next_block(s, &block, err));
    lath_status status = block ? lath_arrow_export_block(&s->schema, block, out, err) : LATH_OK;
    lath_block_release(block);
    return status;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    scan *s = stream->private_data;
    *out = (struct ArrowArray){0};
    if (s->failure == LATH_OK) s->failure = export_next(s, out, &s->error);
    return lath_arrow_code(s->failure);
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    scan *s = stream->private_data;
    return lath_arrow_code(lath_arrow_export_schema(&s->schema, out, &s->error));
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    return ((scan *)stream->private_data)->error.message;
}

static void free_scan(scan *s) {
    pass_on_notes(s->notes, (lath_notes){0});
    lath_block_release(s->ready);
    lath_job_free(s->job);
    lath_arena_free(&s->arena);
    pthread_cond_destroy(&s->changed);
    pthread_mutex_destroy(&s->lock);
    lath_free(s);
}

static void release_stream(struct ArrowArrayStream *stream) {
    scan *s = stream->private_data;
    stream->release = NULL;
    if (s->process != getpid()) return; /* the threads are gone, and may have left anything half done */
    pthread_mutex_lock(&s->lock);
    s->is_stopped = true;
    announce_and_unlock(s);
    pthread_join(s->thread, NULL);
    free_scan(s);
}

static lath_status start_scan(scan *s, const lath_job *job, lath_error *err) {
    s->outlet = (lath_outlet){begin_stream, offer_block, .is_irrevocable = true};
    s->schema = (lath_field){.name = "", .type.id = LATH_TYPE_STRUCT};
    s->process = getpid();
    pthread_mutex_init(&s->lock, NULL);
    pthread_cond_init(&s->changed, NULL);
    lath_hold(job->holders);
    s->job = (lath_job *)job;
    s->relayed = *job;
    lath_job_on_note(&s->relayed, job->notes.callback ? queue_note : NULL, s);
    lath_job_on_progress(&s->relayed, record_progress, s);
    int code = pthread_create(&s->thread, NULL, run_job, s);
    if (!code) return LATH_OK;
    free_scan(s);
    return lath_fail(err, LATH_NO_MEMORY, "cannot start a thread: %s", strerror(code));
}

lath_status lath_job_scan(const lath_job *job, struct ArrowArrayStream *out, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    *out = (struct ArrowArrayStream){0};
    scan *s = lath_alloc(1, sizeof *s);
    if (!s) return lath_fail_memory(err);
    LATH_TRY(start_scan(s, job, err));
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, s};
    lath_status status = await(s, NULL, err);
    if (status != LATH_OK) release_stream(out);
    return status;
}

lath_status lath_scan_status(const struct ArrowArrayStream *stream, lath_error *err) {
    if (stream->release != release_stream)
        return lath_fail(LATH_ERROR_OR_SPARE(err), LATH_USAGE, "not an open stream from lath_job_scan");
    const scan *s = stream->private_data;
    if (err && s->failure != LATH_OK) *err = s->error;
    return s->failure;
}

lath_status lath_scan_read(struct ArrowArrayStream *stream, lath_table **out, lath_error *err) {
    *out = NULL;
    LATH_TRY(lath_scan_status(stream, err));
    scan *s = stream->private_data;
    s->failure = read_next(s, out, &s->error);
    return lath_scan_status(stream, err);
}

lath_status lath_scan_columns(const struct ArrowArrayStream *stream, lath_table **out, lath_error *err) {
    *out = NULL;
    LATH_TRY(lath_scan_status(stream, err));
    const scan *s = stream->private_data;
    return lath_table_of_block(&s->schema, NULL, out, LATH_ERROR_OR_SPARE(err));
}
