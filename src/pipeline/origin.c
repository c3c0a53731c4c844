#include "pipeline/origin.h"

#include "base/ascii.h"
#include <stdlib.h>

/* The magic alone would also match a header such as PARENT_ID, but text has no control bytes, while
 * Parquet's first page header, footer or length has one at once. */
lath_status lath_starts_as_parquet(lath_input *input, bool *is_parquet, lath_error *err) {
    uint8_t start[64];
    size_t size = 0;
    *is_parquet = false;
    LATH_TRY(lath_input_read(input, 0, sizeof start, start, &size, err));
    if (size < 4 || (memcmp(start, "PAR1", 4) != 0 && memcmp(start, "PARE", 4) != 0)) return LATH_OK;
    for (size_t i = 4; i < size; i++) *is_parquet |= start[i] == 0x00 || start[i] == 0x15;
    return LATH_OK;
}

/* Tests set these variables to put the edges of slices and pieces everywhere. */
static size_t test_size(const char *variable) {
    const char *text = getenv(variable);
    uint64_t size = 0;
    return text && lath_ascii_take_count(&text, &size) ? (size_t)size : 0;
}

static lath_status open_parquet(lath_origin *origin, const lath_job *job, lath_error *err) {
    if (job->csv_option)
        return lath_fail(err, LATH_USAGE, "--%s is for reading CSV, but %s is Parquet", job->csv_option,
                         lath_input_name(origin->input));
    lath_parquet_options options = job->parquet_reading;
    options.no_pruning = job->no_pruning;
    options.piece_bytes = test_size("LATH_TEST_PIECE_BYTES");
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

    lath_buffer *types = &origin->stated.types;
    if (job->schema_file) LATH_TRY(lath_schema_file_read(job->schema_file, &origin->stated, err));
    LATH_TRY(lath_buffer_append(types, job->types.data, job->types.size, err));
    options->types = LATH_ITEMS(*types, const lath_csv_stated_type);
    options->type_count = LATH_ITEM_COUNT(*types, lath_csv_stated_type);

    if (!job->rejects_file) return LATH_OK;
    LATH_TRY(lath_rejects_open(job->rejects_file, &origin->rejects, err));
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
    LATH_TRY(lath_schema_file_match(&origin->stated, origin->source->schema, origin->input, err));
    return LATH_USAGE;
}

static lath_status open_csv(lath_origin *origin, const lath_job *job, lath_error *err) {
    origin->is_csv = true;
    LATH_TRY(gather_csv_options(origin, job, err));
    lath_status status = lath_csv_open(origin->input, &origin->options, &origin->source, err);
    if (!job->schema_file) return status;
    if (status == LATH_USAGE) return explain_unknown_column(origin, err);
    LATH_TRY(status);
    return lath_schema_file_match(&origin->stated, origin->source->schema, origin->input, err);
}

lath_status lath_origin_open(lath_origin *origin, const lath_job *job, const char *path, lath_error *err) {
    LATH_TRY(lath_input_open(path, job->encoding, &origin->input, err));
    bool is_parquet = false;
    LATH_TRY(lath_starts_as_parquet(origin->input, &is_parquet, err));
    return is_parquet ? open_parquet(origin, job, err) : open_csv(origin, job, err);
}

lath_status lath_origin_finish(lath_origin *origin, lath_error *err) {
    if (!origin->rejects) return LATH_OK;
    return lath_rejects_publish(origin->rejects, lath_input_name(origin->input), &origin->options.notes, err);
}

void lath_origin_close(lath_origin *origin) {
    if (origin->source) origin->source->ops->close(origin->source);
    lath_input_close(origin->input);
    lath_rejects_close(origin->rejects);
    lath_buffer_free(&origin->stated.types);
    lath_arena_free(&origin->stated.arena);
}
