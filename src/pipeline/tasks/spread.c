/* Running a job through a scheduler. The command runs as ever, but before each pass its tasks read the rows.
 * The pass itself then only replays their logs. */
#include "base/path.h"
#include "pipeline/commands.h"
#include "pipeline/dataset/handover.h"
#include "pipeline/tasks/drafts.h"
#include "pipeline/tasks/stretches.h"
#include "query/partial.h"

typedef struct spread {
    lath_relay relay;
    lath_run *run;
    lath_scheduler scheduler;
    lath_drafts drafts;
    lath_buffer stamps, stretches;
    uint64_t *checksums; /* of each task, as it was last submitted */
    lath_csv_relay *files;
    size_t file_count, passes;
    lath_wire_out task;
    lath_buffer result;

    /* Of one pass. */
    lath_sink *sink;
    lath_buffer accepted; /* lath_draft */
    lath_csv_reach reach; /* of the parts of a file that are merged */
    bool is_void;
} spread;

static size_t task_count(const spread *s) { return LATH_ITEM_COUNT(s->stretches, lath_stretch); }
static lath_stretch stretch_of(const spread *s, size_t task) {
    return LATH_ITEMS(s->stretches, lath_stretch)[task];
}

static lath_status fail_scheduler(lath_error *err) {
    return lath_fail(err, LATH_CANCELLED, "the scheduler gave up");
}

static lath_status submit(spread *s, size_t index, lath_csv_place start, lath_error *err) {
    const lath_origin *origin = &s->run->origin;
    lath_task_head head = {stretch_of(s, index), start, origin->source->provisional && !s->passes, !s->sink};
    lath_wire_out *out = &s->task;
    lath_message_start(out, LATH_MESSAGE_TASK);
    lath_wire_put(out, &head, sizeof head);
    lath_job_save(s->run->job, out);
    lath_wire_put_text(out, s->drafts.path);
    lath_wire_put_block(out, s->stamps.data, s->stamps.size);
    if (origin->is_dataset)
        lath_dataset_save(origin->source, head.stretch.first_file, head.stretch.end_file, out);
    else if (origin->is_csv) lath_csv_save(origin->source, out);
    LATH_TRY(lath_message_seal(out, &s->checksums[index], err));
    bool is_started = s->scheduler.submit(s->scheduler.context, index, out->bytes.data, out->bytes.size);
    return is_started ? LATH_OK : fail_scheduler(err);
}

static lath_status collect(spread *s, size_t index, lath_result_head *head, lath_wire_in *rest,
                           lath_error *err) {
    const void *bytes = NULL;
    size_t size = 0;
    uint64_t checksum;
    if (!s->scheduler.collect(s->scheduler.context, index, &bytes, &size)) return fail_scheduler(err);
    LATH_TRY(lath_message_open(bytes, size, LATH_MESSAGE_RESULT, &s->result, rest, &checksum, err));
    lath_wire_get(rest, head, sizeof *head);
    lath_wire_require_bool(rest, &head->reach.has_pieces);
    lath_wire_require_bool(rest, &head->reach.ends_input);
    lath_wire_require(rest, head->task == s->checksums[index] && head->status <= LATH_CANCELLED);
    return lath_wire_read(rest, err);
}

/* A fault needs its true line, and may come from a wrong guess anyway. */
static bool needs_true_start(const spread *s, const lath_result_head *head) {
    if (!head->reach.has_pieces || head->reach.start.line) return false;
    return head->status != LATH_OK || head->reach.start.offset != s->reach.end.offset;
}

static lath_status take_fault(const lath_result_head *head, lath_wire_in *in, lath_error *err) {
    lath_error fault;
    lath_wire_get(in, &fault, sizeof fault);
    lath_wire_require(in, memchr(fault.message, 0, sizeof fault.message) &&
                              memchr(fault.file, 0, sizeof fault.file) &&
                              memchr(fault.column, 0, sizeof fault.column));
    LATH_TRY(lath_wire_read(in, err));
    *err = fault;
    return (lath_status)head->status;
}

static lath_status take_rows(spread *s, lath_wire_in made, lath_error *err) {
    if (s->run->job->command == LATH_COMMAND_AGG) return lath_partial_merge(s->sink, &made, err);
    lath_draft draft;
    lath_wire_get(&made, &draft, sizeof draft);
    lath_wire_require(&made, !draft.name[sizeof draft.name - 1] && !strpbrk(draft.name, "./"));
    LATH_TRY(lath_wire_read(&made, err));
    return lath_buffer_append(&s->accepted, &draft, sizeof draft, err);
}

static lath_status merge(spread *s, size_t index, lath_error *err) {
    lath_stretch stretch = stretch_of(s, index);
    if (!stretch.part.index) s->reach = (lath_csv_reach){0};
    if (s->reach.ends_input) return LATH_OK;
    lath_result_head head;
    lath_wire_in in;
    LATH_TRY(collect(s, index, &head, &in, err));
    if (needs_true_start(s, &head)) {
        LATH_TRY(submit(s, index, s->reach.end, err));
        LATH_TRY(collect(s, index, &head, &in, err));
    }
    if (head.status != LATH_OK) return take_fault(&head, &in, err);
    if (!head.reach.start.line) head.reach.end.line += s->reach.end.line;
    if (head.reach.has_pieces) s->reach = head.reach;
    for (lath_csv_relay *file = s->files + stretch.first_file; file < s->files + stretch.end_file; file++) {
        lath_wire_in log = lath_wire_get_block(&in);
        lath_wire_put(&file->log, log.data, log.size);
        LATH_TRY(lath_wire_written(&file->log, err));
    }
    lath_wire_in made = lath_wire_get_block(&in);
    LATH_TRY(lath_wire_read(&in, err));
    s->is_void |= head.is_void;
    return made.size && s->sink && !s->is_void ? take_rows(s, made, err) : LATH_OK;
}

static lath_status run_tasks(spread *s, lath_error *err) {
    for (size_t i = 0; i < task_count(s); i++) LATH_TRY(submit(s, i, (lath_csv_place){0}, err));
    for (size_t i = 0; i < task_count(s); i++) {
        LATH_TRY(lath_crew_report(s->run->crew, i, task_count(s), err));
        LATH_TRY(merge(s, i, err));
    }
    return LATH_OK;
}

static void replay_file(void *context, size_t file, bool is_csv, lath_source *source) {
    spread *s = context;
    if (is_csv) lath_csv_replay(source, &s->files[file]);
    else lath_parquet_narrow(source, LATH_NO_PART);
}

static lath_status run_pass(lath_relay *relay, const lath_pass *pass, lath_arena *arena, bool *again,
                            lath_error *err) {
    spread *s = (spread *)relay;
    s->sink = pass->sink;
    s->accepted.size = 0;
    s->is_void = false;
    for (size_t i = 0; i < s->file_count; i++) s->files[i].log.bytes.size = 0;
    lath_status status = run_tasks(s, err);
    s->passes++;
    /* A change explains any other failure. */
    LATH_TRY(lath_stamps_check(s->run->job, &s->run->origin.listing, lath_wire_view(&s->stamps), err));
    LATH_TRY(status);
    lath_origin_hook(&s->run->origin, (lath_file_hook){replay_file, s});
    LATH_TRY(lath_pass_run(pass, arena, again, err));
    *again |= s->is_void;
    return LATH_OK;
}

static lath_status open_inputs(lath_relay *relay, lath_run *run, lath_error *err) {
    spread *s = (spread *)relay;
    LATH_TRY(lath_stamps_take(run->job, &run->origin.listing, &s->stamps, err));
    LATH_TRY(lath_origin_open(&run->origin, run->job, run->crew, err));
    LATH_TRY(lath_stretches_plan(&run->origin, &s->scheduler, &s->stretches, err));
    s->checksums = lath_arena_alloc(&run->arena, task_count(s), sizeof *s->checksums);
    s->files = lath_arena_alloc(&run->arena, lath_origin_file_count(&run->origin), sizeof *s->files);
    if (!s->checksums || !s->files) return lath_fail_memory(err);
    s->file_count = lath_origin_file_count(&run->origin);
    return LATH_OK;
}

/* This process writes a draft too. It has no rows, and is the output if no other has any. */
static lath_status convert(spread *s, lath_error *err) {
    const lath_job *job = s->run->job;
    if (lath_path_is_standard(job->output) || (job->format && job->format != LATH_FORMAT_PARQUET))
        return lath_fail(err, LATH_USAGE, "on many machines, convert writes a folder of Parquet files");
    if (job->limit != LATH_NO_LIMIT)
        return lath_fail(err, LATH_USAGE, "on many machines, convert takes no --limit\n  run it on one");
    LATH_TRY(lath_drafts_open(&s->drafts, job, err));
    lath_job *redirected = lath_arena_alloc(&s->run->arena, 1, sizeof *redirected);
    if (!redirected) return lath_fail_memory(err);
    *redirected = *job;
    s->run->job = redirected;
    lath_draft own;
    LATH_TRY(lath_draft_start(s->drafts.path, redirected, &s->run->arena, &own, err));
    LATH_TRY(lath_run_carry_out(s->run, err));
    if (!s->accepted.size) return lath_drafts_publish(&s->drafts, &own, 1, err);
    return lath_drafts_publish(&s->drafts, LATH_ITEMS(s->accepted, lath_draft),
                               LATH_ITEM_COUNT(s->accepted, lath_draft), err);
}

lath_status lath_run_spread(lath_run *run, lath_error *err) {
    const lath_job *job = run->job;
    if (job->command != LATH_COMMAND_CONVERT && job->command != LATH_COMMAND_AGG)
        return lath_fail(err, LATH_USAGE, "only convert and agg can run on many machines");
    for (size_t i = 0; i < lath_job_input_count(job); i++)
        if (job->producer.open || lath_job_input(job, i).supply)
            return lath_fail(err, LATH_USAGE,
                             "%s: only files that have a path can be read by several machines",
                             lath_excerpt_of(lath_job_input(job, i).path).text);
    spread s = {.relay = {open_inputs, run_pass, job->output}, .run = run, .scheduler = job->scheduler};
    run->relay = &s.relay;
    lath_status status = job->command == LATH_COMMAND_AGG ? lath_run_carry_out(run, err) : convert(&s, err);
    run->relay = NULL;
    lath_drafts_close(&s.drafts);
    for (size_t i = 0; i < s.file_count; i++) lath_buffer_free(&s.files[i].log.bytes);
    lath_buffer *buffers[] = {&s.stamps, &s.stretches, &s.task.bytes, &s.result, &s.accepted};
    for (size_t i = 0; i < LATH_COUNT_OF(buffers); i++) lath_buffer_free(buffers[i]);
    return status;
}

void lath_job_spread(lath_job *job, const lath_scheduler *scheduler) {
    job->scheduler = scheduler ? *scheduler : (lath_scheduler){0};
}
