/* Files in folders that `where` rules out are not opened. This finds where that was too soon. */
#include "column/finder.h"
#include "pipeline/dataset/state.h"
#include "query/where.h"

/* The columns of the opened files, with repeats, and then the folders' keys. */
static lath_status list_columns(lath_dataset *d, lath_field *out, lath_error *err) {
    size_t count = d->keys.schema.child_count;
    for (size_t s = 0; s < lath_shape_count(d); s++) count += lath_shape_at(d, s)->schema.child_count;
    lath_field *fields = lath_arena_alloc(&d->arena, count, sizeof *fields);
    if (!fields) return lath_fail_memory(err);
    *out = (lath_field){.name = "", .type.id = LATH_TYPE_STRUCT, .children = fields};
    for (size_t s = 0; s <= lath_shape_count(d); s++) {
        const lath_field *schema = lath_dataset_schema_at(d, s);
        for (size_t i = 0; i < schema->child_count; i++) fields[out->child_count++] = schema->children[i];
    }
    return LATH_OK;
}

/* A position counts as lacking, since skipped files may shift it. In "month(day)" the name is "day". */
static bool lacks_one_of(const lath_field *columns, const char *list) {
    for (size_t size = 0; list && *list; list += size + (list[size] != '\0')) {
        size = strcspn(list, ",()");
        bool is_found = !size || list[size] == '(';
        for (size_t i = 0; !is_found && i < columns->child_count; i++)
            is_found = strlen(columns->children[i].name) == size &&
                       memcmp(columns->children[i].name, list, size) == 0;
        if (!is_found) return true;
    }
    return false;
}

static bool lacks_named_column(const lath_job *job, const lath_field *columns, bool *used) {
    bool lacks = lath_where_columns(job->where, columns, used, &(lath_error){0}) != LATH_OK ||
                 lacks_one_of(columns, job->partition_by) ||
                 (job->command != LATH_COMMAND_AGG && lacks_one_of(columns, job->columns));
    for (size_t i = 0; i < LATH_ITEM_COUNT(job->keys, const char *); i++)
        lacks |= lacks_one_of(columns, LATH_ITEMS(job->keys, const char *const)[i]);
    for (size_t i = 0; i < LATH_ITEM_COUNT(job->statistics, lath_wanted_statistic); i++)
        lacks |= lacks_one_of(columns, LATH_ITEMS(job->statistics, const lath_wanted_statistic)[i].columns);
    return lacks;
}

/* Where files have a key's column themselves, their folders' names prove nothing. */
static bool has_key_in_files(const lath_dataset *d) {
    for (size_t s = 0; s < lath_shape_count(d); s++)
        for (size_t key = 0; key < d->keys.schema.child_count; key++)
            if (lath_find_alike(&(lath_finder){.parent = &lath_shape_at(d, s)->schema},
                                d->keys.schema.children[key].name, 0) != SIZE_MAX)
                return true;
    return false;
}

lath_status lath_dataset_needs_skipped(lath_dataset *d, bool *needs, lath_error *err) {
    *needs = false;
    if (d->member_count == lath_listing_count(d->options.listing)) return LATH_OK;
    lath_field columns;
    LATH_TRY(list_columns(d, &columns, err));
    bool *used = lath_arena_alloc(&d->arena, columns.child_count, sizeof *used);
    if (!used) return lath_fail_memory(err);
    *needs = has_key_in_files(d) || lacks_named_column(d->options.job, &columns, used);
    for (size_t i = 0; *needs && i < d->member_count; i++)
        if (d->members[i].pipe)
            return lath_fail(err, LATH_USAGE,
                             "%s: cannot be opened again, with the folders that --where skipped\n"
                             "  pass --no-pruning",
                             lath_member_name(d, i).text);
    return LATH_OK;
}
