/* The life of a job. Its options are in options.c, and what it does in commands.h. */
#include "pipeline/job.h"

#include "base/path.h"
#include "kernels/isa/dispatch.h"
#include "pipeline/commands.h"

enum { GLIMPSE_ROWS = 10 };

static lath_status (*const commands[])(lath_run *run, lath_error *err) = {
    [LATH_COMMAND_TAIL] = lath_run_tail,     [LATH_COMMAND_META] = lath_run_meta,
    [LATH_COMMAND_CONVERT] = lath_run_copy,  [LATH_COMMAND_CAT] = lath_run_copy,
    [LATH_COMMAND_HEAD] = lath_run_copy,     [LATH_COMMAND_COUNT] = lath_run_count,
    [LATH_COMMAND_SCHEMA] = lath_run_schema, [LATH_COMMAND_AGG] = lath_run_agg,
    [LATH_COMMAND_CHECK] = lath_run_check,   [LATH_COMMAND_STATS] = lath_run_stats,
};

const char *lath_version(void) { return LATH_VERSION; }

lath_status lath_instruction_set(const char **name, lath_error *err) {
    *name = lath_isa_name(lath_isa_in_use);
    if (!lath_isa_refused()) return LATH_OK;
    return lath_fail(LATH_ERROR_OR_SPARE(err), LATH_USAGE,
                     "LATH_ISA=%s is not an instruction set of this processor\n  %s and portable are",
                     lath_excerpt_of(lath_isa_refused()).text, *name);
}

lath_status lath_job_new(lath_command command, lath_job **out, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    *out = NULL;
    if ((size_t)command >= LATH_COUNT_OF(commands)) return lath_fail(err, LATH_USAGE, "unknown command");
    lath_job *job = lath_alloc(1, sizeof *job);
    if (job) job->holders = lath_arena_alloc(&job->arena, 1, sizeof *job->holders);
    if (!job || !job->holders) {
        lath_free(job);
        return lath_fail_memory(err);
    }
    job->command = command;
    job->limit = command == LATH_COMMAND_HEAD || command == LATH_COMMAND_TAIL ? GLIMPSE_ROWS : LATH_NO_LIMIT;
    *out = job;
    return LATH_OK;
}

void lath_job_free(lath_job *job) {
    if (!job || !lath_let_go(job->holders)) return;
    if (job->producer.free) job->producer.free(job->producer.context);
    if (job->on_free) job->on_free(job->free_context);
    lath_buffer_free(&job->inputs);
    lath_buffer_free(&job->settings.bytes);
    lath_buffer_free(&job->nulls);
    lath_buffer_free(&job->types);
    lath_buffer_free(&job->column_encodings);
    lath_buffer_free(&job->keys);
    lath_buffer_free(&job->statistics);
    lath_arena_free(&job->arena);
    lath_free(job);
}

lath_status lath_job_fail_second_input(lath_error *err) {
    return lath_fail(err, LATH_USAGE, "an Arrow stream or a table must be the only input");
}

lath_status lath_job_list_input(lath_job *job, const char *path, const lath_supply *supply, lath_error *err) {
    if (job->producer.open) return lath_job_fail_second_input(err);
    const char *copy = lath_arena_text(&job->arena, path, strlen(path));
    if (!copy) return lath_fail_memory(err);
    return lath_buffer_append(&job->inputs, &(lath_listed){copy, strlen(copy), supply}, sizeof(lath_listed),
                              err);
}

lath_status lath_job_add_input(lath_job *job, const char *path, lath_error *err) {
    return lath_job_list_input(job, path, NULL, LATH_ERROR_OR_SPARE(err));
}

void lath_job_on_note(lath_job *job, void (*callback)(void *context, const char *note), void *context) {
    job->notes = (lath_notes){callback, context};
}

void lath_job_on_progress(lath_job *job, bool (*callback)(void *context, const lath_progress *progress),
                          void *context) {
    job->on_progress = callback;
    job->progress_context = context;
}

void lath_job_on_free(lath_job *job, void (*callback)(void *context), void *context) {
    job->on_free = callback;
    job->free_context = context;
}

static lath_status check_overwrite(const lath_run *run, const char *written, lath_error *err) {
    const char *schema_file = run->job->schema_file;
    const lath_listing *inputs = &run->origin.listing;
    if (!lath_listing_covers(inputs, written) && !(schema_file && lath_output_is_input(written, schema_file)))
        return LATH_OK;
    lath_excerpt name = lath_excerpt_of(lath_path_is_standard(written) ? "standard output" : written);
    if (inputs->folders.size || run->job->partition_by)
        return lath_fail(err, LATH_USAGE, "%s would change the inputs\n  write outside their folders",
                         name.text);
    return lath_fail(err, LATH_USAGE, "%s is also an input\n  write to another file", name.text);
}

static lath_status check_paths(const lath_run *run, lath_error *err) {
    const lath_job *job = run->job;
    bool has_output = !run->destination.outlet;
    const char *output = run->relay ? run->relay->output : job->output;
    if (has_output) LATH_TRY(check_overwrite(run, output, err));
    size_t standard = 0;
    for (size_t i = 0; i < lath_job_input_count(job); i++)
        standard += !lath_job_input(job, i).supply && lath_path_is_standard(lath_job_input(job, i).path);
    if (standard > 1) return lath_fail(err, LATH_USAGE, "standard input can be read only once");
    if (standard && job->schema_file && lath_path_is_standard(job->schema_file))
        return lath_fail(err, LATH_USAGE, "--schema and the input cannot both be standard input");
    if (!job->rejects_file) return LATH_OK;
    if (has_output && lath_outputs_collide(job->rejects_file, job->output))
        return lath_fail(err, LATH_USAGE, "--rejects %s is also the output\n  write to another file",
                         lath_excerpt_of(job->rejects_file).text);
    return check_overwrite(run, job->rejects_file, err);
}

static lath_status check_command(const lath_job *job, bool has_output, lath_error *err) {
    const char *writing = job->output ? "output" : job->format ? "format" : job->parquet_option;
    if (!has_output && writing)
        return lath_fail(err, LATH_USAGE, "--%s is for writing, but the rows are to be read as Arrow",
                         writing);
    if (has_output && job->command == LATH_COMMAND_CONVERT && !job->output && !job->format)
        return lath_fail(err, LATH_USAGE, "convert needs an output\n  name it with -o, as in -o out.parquet");
    if (job->command == LATH_COMMAND_AGG && !job->keys.size && !job->statistics.size)
        return lath_fail(err, LATH_USAGE, "agg needs something to compute\n  as in --by COLS --count");
    if (job->command == LATH_COMMAND_META && (lath_job_input_count(job) > 1 || job->producer.open))
        return lath_fail(err, LATH_USAGE, "meta takes one file");
    if (job->format != LATH_FORMAT_1BRC) return LATH_OK;
    if (job->command != LATH_COMMAND_AGG) return lath_fail(err, LATH_USAGE, "--format 1brc is only for agg");
    if (job->columns || job->limit != LATH_NO_LIMIT)
        return lath_fail(err, LATH_USAGE, "--format 1brc takes neither --columns nor --limit");
    return LATH_OK;
}

static bool keeps_every_row(const lath_run *run) {
    bool copies = run->job->command == LATH_COMMAND_CONVERT || run->job->command == LATH_COMMAND_CAT;
    return copies && run->destination.outlet && !run->destination.outlet->is_irrevocable;
}

static lath_status run_command(lath_run *run, lath_error *err) {
    const lath_job *job = run->job;
    if (run->relay) LATH_TRY(run->relay->open(run->relay, run, err));
    else if (job->command != LATH_COMMAND_META) LATH_TRY(lath_origin_open(&run->origin, job, run->crew, err));
    return commands[job->command](run, err);
}

lath_status lath_run_carry_out(lath_run *run, lath_error *err) {
    const lath_job *job = run->job;
    bool has_output = !run->destination.outlet;
    LATH_TRY(check_command(job, has_output, err));
    LATH_TRY(lath_budget_open(job->memory, &run->budget, err));
    LATH_TRY(lath_origin_list(&run->origin, job, err));
    LATH_TRY(check_paths(run, err));
    if (has_output) LATH_TRY(lath_destination_open(&run->destination, job, err));
    LATH_TRY((keeps_every_row(run) ? lath_crew_open_roomy : lath_crew_open)((size_t)job->threads, &run->crew,
                                                                            err));
    lath_meter_attach(&run->meter, run->crew, run->destination.output);
    if (run->destination.output) lath_output_compress_by_name(run->destination.output, job->output);
    LATH_TRY(lath_origin_confirm(&run->origin, run_command(run, err), err));
    /* The signal that cancels a job may also have ended its input early. */
    LATH_TRY(lath_crew_report(run->crew, 0, 0, err));
    /* Rows that were set aside are safe before the table that lacks them appears. */
    LATH_TRY(lath_origin_finish(&run->origin, err));
    return has_output ? lath_destination_publish(&run->destination, err) : LATH_OK;
}

void lath_run_close(lath_run *run) {
    lath_origin_close(&run->origin);
    lath_crew_close(run->crew);
    lath_destination_close(&run->destination);
    lath_arena_free(&run->arena);
    lath_budget_close(run->budget);
}

lath_status lath_job_run_into(const lath_job *job, lath_outlet *outlet, lath_error *err) {
    lath_run run = {.job = job, .destination = {.job = job, .outlet = outlet}, .meter = LATH_METER(job)};
    lath_status status = job->scheduler.submit ? lath_run_spread(&run, err) : lath_run_carry_out(&run, err);
    lath_run_close(&run);
    return status;
}

lath_status lath_job_run(const lath_job *job, lath_error *err) {
    return lath_job_run_into(job, NULL, LATH_ERROR_OR_SPARE(err));
}
