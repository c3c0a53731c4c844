#include "pipeline/origin.h"

#include "base/ascii.h"
#include "column/arrow/source.h"
#include "pipeline/dataset/dataset.h"
#include "pipeline/sniff.h"
#include <stdlib.h>

/* Tests set these variables to put the edges of slices, pieces and the sample everywhere. */
static size_t test_size(const char *variable) {
    const char *text = getenv(variable);
    uint64_t size = 0;
    return text && lath_ascii_take_count(&text, &size) ? (size_t)size : 0;
}

static const char *name_of(const lath_origin *origin) {
    return origin->is_dataset ? "the inputs" : lath_input_name(origin->input);
}

static lath_parquet_options parquet_options(const lath_job *job) {
    lath_parquet_options options = job->parquet_reading;
    options.no_pruning = job->no_pruning;
    options.piece_bytes = test_size("LATH_TEST_PIECE_BYTES");
    return options;
}

static lath_status open_parquet(lath_origin *origin, const lath_job *job, lath_error *err) {
    if (job->csv_option)
        return lath_fail(err, LATH_USAGE, "--%s is for reading CSV, but %s is Parquet", job->csv_option,
                         lath_input_name(origin->input));
    lath_parquet_options options = parquet_options(job);
    return lath_parquet_open(origin->input, &options, &origin->source, err);
}

static lath_status gather_csv_options(lath_origin *origin, const lath_job *job, lath_error *err) {
    lath_csv_options *options = &origin->options;
    *options = job->csv;
    options->notes = lath_job_notes(job);
    options->nulls = LATH_ITEMS(job->nulls, const char *const);
    options->null_count = LATH_ITEM_COUNT(job->nulls, const char *);
    options->slice_bytes = test_size("LATH_TEST_SLICE_BYTES");
    options->piece_bytes = test_size("LATH_TEST_PIECE_BYTES");
    options->sample_bytes = test_size("LATH_TEST_SAMPLE_BYTES");

    lath_buffer *types = &origin->stated.types;
    if (job->schema_file) LATH_TRY(lath_schema_file_read(job->schema_file, &origin->stated, err));
    LATH_TRY(lath_buffer_append(types, job->types.data, job->types.size, err));
    options->types = LATH_ITEMS(*types, const lath_csv_stated_type);
    options->type_count = LATH_ITEM_COUNT(*types, lath_csv_stated_type);

    if (!job->rejects_file) return LATH_OK;
    LATH_TRY(lath_rejects_open(job->rejects_file, origin->is_dataset, &origin->rejects, err));
    options->rejects = (lath_csv_rejects){lath_rejects_add, origin->rejects};
    return LATH_OK;
}

/* The source reports a stated column that it lacks as wrong usage. If the schema file stated it, the
 * input's columns have drifted instead, which a look at them without types tells. */
static lath_status explain_unknown_column(lath_origin *origin, lath_error *err) {
    lath_csv_options untyped = origin->options;
    untyped.type_count = 0;
    untyped.notes = (lath_notes){0};
    lath_error ignored;
    if (lath_csv_open(origin->input, &untyped, &origin->source, &ignored) != LATH_OK) return LATH_USAGE;
    LATH_TRY(lath_schema_file_match(&origin->stated, origin->source->schema, name_of(origin), err));
    return LATH_USAGE;
}

static lath_status open_csv(lath_origin *origin, const lath_job *job, lath_error *err) {
    origin->is_csv = true;
    LATH_TRY(gather_csv_options(origin, job, err));
    lath_status status = lath_csv_open(origin->input, &origin->options, &origin->source, err);
    if (!job->schema_file) return status;
    if (status == LATH_USAGE) return explain_unknown_column(origin, err);
    LATH_TRY(status);
    return lath_schema_file_match(&origin->stated, origin->source->schema, name_of(origin), err);
}

static lath_status open_dataset(lath_origin *origin, const lath_job *job, lath_crew *crew, lath_error *err) {
    LATH_TRY(gather_csv_options(origin, job, err));
    lath_dataset_options options = {
        job, &origin->listing, origin->options, parquet_options(job), origin->rejects, origin->subset};
    LATH_TRY(lath_dataset_open(&options, crew, &origin->source, err));
    if (!job->schema_file) return LATH_OK;
    return lath_schema_file_match(&origin->stated, origin->source->schema, name_of(origin), err);
}

static lath_status open_arrow(lath_origin *origin, const lath_job *job, lath_error *err) {
    origin->stream_name = lath_excerpt_of(lath_job_input(job, 0).path);
    if (job->csv_option)
        return lath_fail(err, LATH_USAGE, "--%s is for reading CSV, but %s is Arrow", job->csv_option,
                         origin->stream_name.text);
    LATH_TRY(job->producer.open(job->producer.context, &origin->stream, err));
    return lath_arrow_source_open(&origin->stream, origin->stream_name.text,
                                  test_size("LATH_TEST_PIECE_BYTES"), &origin->source, err);
}

lath_status lath_origin_list(lath_origin *origin, const lath_job *job, lath_error *err) {
    for (size_t i = 0; !job->producer.open && i < lath_job_input_count(job); i++)
        LATH_TRY(lath_listing_add(&origin->listing, lath_job_input(job, i), err));
    origin->is_dataset = lath_job_input_count(job) > 1 || origin->listing.folders.size;
    return LATH_OK;
}

lath_status lath_origin_open(lath_origin *origin, const lath_job *job, lath_crew *crew, lath_error *err) {
    if (job->producer.open) return open_arrow(origin, job, err);
    if (origin->is_dataset) return open_dataset(origin, job, crew, err);
    bool is_parquet = false;
    LATH_TRY(lath_sniff_open(lath_job_input(job, 0), job, &origin->input, &is_parquet, err));
    return is_parquet ? open_parquet(origin, job, err) : open_csv(origin, job, err);
}

lath_status lath_origin_confirm(const lath_origin *origin, lath_status status, lath_error *err) {
    return origin->is_dataset && origin->source ? lath_dataset_confirm(origin->source, status, err)
                                                : lath_input_confirm(origin->input, status, err);
}

lath_status lath_origin_finish(lath_origin *origin, lath_error *err) {
    if (!origin->rejects) return LATH_OK;
    return lath_rejects_publish(origin->rejects, name_of(origin), &origin->options.notes, err);
}

void lath_origin_close(lath_origin *origin) {
    if (origin->source) origin->source->ops->close(origin->source);
    if (origin->stream.release) origin->stream.release(&origin->stream);
    lath_input_close(origin->input);
    lath_rejects_close(origin->rejects);
    lath_listing_free(&origin->listing);
    lath_buffer_free(&origin->stated.types);
    lath_arena_free(&origin->stated.arena);
}
