/* Running one task: the job's own command, stopped after one pass over a stretch of its inputs. */
#include "pipeline/commands.h"
#include "pipeline/dataset/handover.h"
#include "pipeline/tasks/drafts.h"
#include "pipeline/tasks/stretches.h"
#include "query/partial.h"
#include <stdatomic.h>

/* Stands before the command's sink. It is not finished by the pass, since a group-by must stay unfinished. */
typedef struct tap {
    lath_sink base;
    lath_sink *sink;
    atomic_bool has_rows;
} tap;

typedef struct task {
    lath_relay relay;
    lath_task_head head;
    lath_wire_in in;
    lath_job *job;
    lath_run run;
    lath_dataset_subset subset;
    lath_csv_relay *files;
    size_t file_count;
    lath_draft draft;
    bool is_done, is_void;
    lath_wire_out made;
} task;

static lath_status append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err) {
    tap *t = (tap *)base;
    if (!t->has_rows) t->has_rows = true;
    return t->sink->ops->append(t->sink, turn, batch, err);
}

static lath_status seal(lath_sink *base, lath_turn turn, lath_error *err) {
    lath_sink *sink = ((tap *)base)->sink;
    return sink->ops->seal ? sink->ops->seal(sink, turn, err) : LATH_OK;
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    lath_sink *sink = ((tap *)base)->sink;
    return sink->ops->commit ? sink->ops->commit(sink, turn, err) : LATH_OK;
}

static lath_status leave_unfinished(lath_sink *base, lath_error *err) {
    (void)base, (void)err;
    return LATH_OK;
}

static void narrow_file(void *context, size_t file, bool is_csv, lath_source *source) {
    task *t = context;
    if (is_csv) lath_csv_log_to(source, &t->files[file - t->head.stretch.first_file]);
    else lath_parquet_narrow(source, t->head.stretch.part);
}

static lath_status open_inputs(lath_relay *relay, lath_run *run, lath_error *err) {
    task *t = (task *)relay;
    lath_origin *origin = &run->origin;
    lath_stretch stretch = t->head.stretch;
    lath_wire_in stamps = lath_wire_get_block(&t->in);
    if (origin->is_dataset)
        t->subset = lath_dataset_load_subset(&t->in, stretch.first_file, stretch.end_file);
    else lath_wire_require(&t->in, stretch.first_file == 0 && stretch.end_file == 1);
    lath_wire_require(&t->in, stretch.part.index < stretch.part.count);
    LATH_TRY(lath_wire_read(&t->in, err));
    LATH_TRY(lath_stamps_check(t->job, &origin->listing, stamps, err));

    origin->subset = &t->subset;
    LATH_TRY(lath_origin_open(origin, t->job, run->crew, err));
    if (origin->is_dataset) LATH_TRY(lath_dataset_load(origin->source, &t->in, err));
    else if (origin->is_csv) LATH_TRY(lath_csv_load(origin->source, &t->in, err));
    origin->source->provisional = t->head.is_provisional;

    t->files = lath_alloc(stretch.end_file - stretch.first_file, sizeof *t->files);
    if (!t->files) return lath_fail_memory(err);
    for (; t->file_count < stretch.end_file - stretch.first_file; t->file_count++)
        t->files[t->file_count] = (lath_csv_relay){.part = stretch.part, .reach.start = t->head.start};
    lath_origin_hook(origin, (lath_file_hook){narrow_file, t});
    return LATH_OK;
}

static lath_status keep_rows(task *t, lath_sink *sink, lath_error *err) {
    if (t->job->command == LATH_COMMAND_AGG) lath_partial_save(sink, &t->made);
    else {
        LATH_TRY(sink->ops->finish(sink, err));
        LATH_TRY(lath_destination_publish(&t->run.destination, err));
        lath_wire_put(&t->made, &t->draft, sizeof t->draft);
    }
    return lath_wire_written(&t->made, err);
}

static lath_status run_only_pass(lath_relay *relay, const lath_pass *pass, lath_arena *arena, bool *again,
                                 lath_error *err) {
    static const lath_sink_ops ops = {append, seal, commit, leave_unfinished, NULL};
    task *t = (task *)relay;
    lath_wire_require(&t->in, t->head.is_survey == !pass->sink);
    LATH_TRY(lath_wire_read(&t->in, err));
    tap tapped = {.base = {.ops = &ops, .forms = pass->sink ? pass->sink->forms : NULL}, .sink = pass->sink};
    lath_pass own = *pass;
    if (pass->sink) own.sink = &tapped.base;
    LATH_TRY(lath_pass_run(&own, arena, again, err));
    t->is_void = *again;
    if (t->is_void && !t->run.origin.is_dataset && !t->run.origin.is_csv)
        return lath_dataset_fail_int96(t->run.origin.input, err);
    if (tapped.sink && tapped.has_rows && !t->is_void) LATH_TRY(keep_rows(t, tapped.sink, err));
    t->is_done = true;
    return lath_fail(err, LATH_CANCELLED, "a task ends after one pass");
}

/* Notes, rejected rows and the groups are written where the results are merged. */
static lath_status carry_out(task *t, lath_error *err) {
    lath_wire_get(&t->in, &t->head, sizeof t->head);
    LATH_TRY(lath_job_load(&t->in, &t->job, err));
    const char *drafts = lath_wire_get_text(&t->in);
    lath_wire_require(&t->in, drafts);
    LATH_TRY(lath_wire_read(&t->in, err));
    lath_job *job = t->job;
    job->threads = LATH_MAX(job->threads, 1);
    if (job->rejects_file) job->rejects_file = "/dev/null";
    if (job->command == LATH_COMMAND_CONVERT)
        LATH_TRY(lath_draft_start(drafts, job, &job->arena, &t->draft, err));
    else {
        job->output = "/dev/null";
        job->format = LATH_FORMAT_CSV;
        job->partition_by = job->parquet_option = NULL;
    }
    t->relay = (lath_relay){open_inputs, run_only_pass, job->output};
    t->run = (lath_run){.job = job, .meter = LATH_METER(job), .relay = &t->relay};
    lath_status status = lath_run_carry_out(&t->run, err);
    lath_run_close(&t->run);
    return t->is_done ? LATH_OK : status;
}

static lath_status answer(task *t, uint64_t checksum, lath_wire_out *out, lath_error *err) {
    lath_error fault = {0};
    lath_status status = carry_out(t, &fault);
    lath_result_head head = {.task = checksum, .status = status, .is_void = t->is_void};
    if (t->files) head.reach = t->files->reach;
    lath_message_start(out, LATH_MESSAGE_RESULT);
    lath_wire_put(out, &head, sizeof head);
    if (status != LATH_OK) lath_wire_put(out, &fault, sizeof fault);
    for (const lath_csv_relay *file = t->files; status == LATH_OK && file < t->files + t->file_count; file++)
        lath_wire_put_block(out, file->log.bytes.data, file->log.bytes.size);
    lath_wire_put_block(out, t->made.bytes.data, t->made.bytes.size);
    return lath_message_seal(out, &checksum, err);
}

lath_status lath_task_run(const void *bytes, size_t size, void **result, size_t *result_size,
                          lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    *result = NULL;
    task t = {0};
    lath_buffer copy = {0};
    lath_wire_out out = {0};
    uint64_t checksum = 0;
    lath_status status = lath_message_open(bytes, size, LATH_MESSAGE_TASK, &copy, &t.in, &checksum, err);
    if (status == LATH_OK) status = answer(&t, checksum, &out, err);
    for (size_t i = 0; i < t.file_count; i++) lath_buffer_free(&t.files[i].log.bytes);
    lath_free(t.files);
    lath_buffer_free(&t.made.bytes);
    lath_job_free(t.job);
    lath_buffer_free(&copy);
    if (status == LATH_OK && !(*result = lath_alloc(out.bytes.size, 1))) status = lath_fail_memory(err);
    if (*result) memcpy(*result, out.bytes.data, *result_size = out.bytes.size);
    lath_buffer_free(&out.bytes);
    return status;
}

void lath_task_result_free(void *result) { lath_free(result); }
