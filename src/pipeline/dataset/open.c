/* The life of a dataset. */
#include "csv/open.h"
#include "column/finder.h"
#include "column/select.h"
#include "pipeline/dataset/state.h"

lath_status lath_dataset_confirm(lath_source *source, lath_status status, lath_error *err) {
    lath_dataset *d = (lath_dataset *)source;
    lath_dataset_end_pass(d);
    if (!d->has_changed || (status != LATH_OK && status != LATH_CORRUPT)) return status;
    *err = d->change;
    return LATH_IO;
}

void lath_dataset_close(lath_source *source) {
    lath_dataset *d = (lath_dataset *)source;
    lath_dataset_end_pass(d);
    for (lath_member *member = d->members; member < d->members + d->member_count; member++) {
        lath_input_close(member->pipe);
        lath_csv_table_free(&member->csv.table);
        lath_buffer_free(&member->csv.progress.starts);
    }
    lath_buffer_free(&d->shapes);
    lath_buffer_free(&d->digest.kinds);
    lath_key_table_free(&d->signatures);
    lath_arena_free(&d->pool.arena);
    lath_arena_free(&d->arena);
    lath_free(d);
}

/* If no folder can hold a row for `where`, the first file is kept for its columns. */
static lath_status list_members(lath_dataset *d, const char *where, lath_error *err) {
    const lath_listing *listing = d->options.listing;
    size_t count = lath_listing_count(listing);
    LATH_TRY(lath_folder_keys_find(&d->keys, listing, &d->options.csv, &d->arena, err));
    d->members = lath_arena_alloc(&d->arena, count, sizeof *d->members);
    if (!d->members) return lath_fail_memory(err);
    d->members->file = lath_listing_file(listing, 0);
    for (size_t i = 0; i < count; i++) {
        lath_listed file = lath_listing_file(listing, i);
        if (!where || !d->keys.schema.child_count || lath_folder_keys_may_pass(&d->keys, file, where))
            d->members[d->member_count++].file = file;
    }
    d->member_count = LATH_MAX(d->member_count, 1);
    if (d->member_count < count) memset(d->keys.deciders, 0, d->keys.schema.child_count * sizeof(size_t));
    return LATH_OK;
}

/* A position would mean another column in each file. */
static lath_status check_stated_types(const lath_dataset *d, lath_error *err) {
    const lath_csv_options *csv = &d->options.csv;
    for (size_t i = 0, found = 0; i < csv->type_count; i++) {
        const char *name = csv->types[i].column;
        if (csv->types[i].is_from_schema ||
            lath_find_alike(&(lath_finder){.parent = d->base.schema}, name, 0) != SIZE_MAX)
            continue;
        LATH_TRY(lath_schema_find(d->base.schema, name, &found, err));
        return lath_fail(err, LATH_USAGE, "with several inputs, --type takes a column's name, as in \"%s\"",
                         lath_excerpt_of(d->base.schema->children[found].name).text);
    }
    return LATH_OK;
}

static lath_status check_csv_options(const lath_dataset *d, lath_error *err) {
    if (!d->options.job->csv_option || d->pool.family_count) return check_stated_types(d, err);
    for (size_t s = 0; s < lath_shape_count(d); s++)
        if (lath_shape_at(d, s)->is_csv) return LATH_OK;
    return lath_fail(err, LATH_USAGE, "--%s is for reading CSV, but the inputs are Parquet",
                     d->options.job->csv_option);
}

void lath_dataset_count_rows(lath_dataset *d) {
    d->base.row_count = 0;
    for (size_t i = 0; i < d->member_count; i++)
        if (d->members[i].rows < 0 ||
            __builtin_add_overflow(d->base.row_count, d->members[i].rows, &d->base.row_count)) {
            d->base.row_count = -1;
            return;
        }
}

static lath_status join(lath_dataset *d, lath_error *err) {
    LATH_TRY(lath_dataset_join_names(d, err));
    LATH_TRY(lath_dataset_join_types(d, err));
    LATH_TRY(check_csv_options(d, err));
    lath_digest_flush(&d->digest);
    for (size_t s = 0; s < lath_shape_count(d); s++)
        d->base.provisional |= lath_shape_at(d, s)->has_unsampled_rows;
    lath_dataset_count_rows(d);
    return LATH_OK;
}

static lath_status look_at_files(const lath_dataset_options *options, const char *where, lath_crew *crew,
                                 lath_dataset **out, lath_error *err) {
    lath_dataset *d = *out = lath_alloc(1, sizeof *d);
    if (!d) return lath_fail_memory(err);
    d->base.ops = &lath_dataset_ops;
    d->base.outline_piece = lath_dataset_outline_piece;
    d->options = *options;
    d->digest.notes = options->csv.notes;
    LATH_TRY(list_members(d, where, err));
    return lath_dataset_probe(d, crew, err);
}

lath_status lath_dataset_open(const lath_dataset_options *options, lath_crew *crew, lath_source **out,
                              lath_error *err) {
    const lath_job *job = options->job;
    lath_dataset *d = NULL;
    *out = NULL;
    bool keeps_all = job->no_pruning || (options->subset && options->subset->member_count ==
                                                                lath_listing_count(options->listing));
    lath_status status = look_at_files(options, keeps_all ? NULL : job->where, crew, &d, err);
    bool needs_skipped = false;
    if (status == LATH_OK && !options->subset) status = lath_dataset_needs_skipped(d, &needs_skipped, err);
    if (status == LATH_OK && needs_skipped) {
        lath_dataset_close(&d->base);
        status = look_at_files(options, NULL, crew, &d, err);
    }
    if (status == LATH_OK) status = join(d, err);
    if (status == LATH_OK) *out = &d->base;
    else if (d) lath_dataset_close(&d->base);
    return status;
}

bool lath_dataset_can_preview(const lath_source *source) {
    const lath_dataset *d = (const lath_dataset *)source;
    for (size_t s = 0; s < lath_shape_count(d); s++)
        if (!lath_shape_at(d, s)->is_csv) return false;
    for (size_t j = 0; j < d->joint_count; j++)
        if (d->joints[j].needs_survey) return false;
    return source->provisional;
}
