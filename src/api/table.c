#include "api/table.h"

#include "column/arrow/export.h"
#include "column/type_name.h"
#include "pipeline/job.h"

static size_t part_count(const lath_table *table) { return LATH_ITEM_COUNT(table->parts, lath_table_part); }

static lath_block *block_at(const lath_table *table, size_t index) {
    return LATH_ITEMS(table->parts, lath_table_part)[index].block;
}

static void empty_table(lath_table *table) {
    for (size_t i = 0; i < part_count(table); i++) lath_block_release(block_at(table, i));
    lath_buffer_free(&table->parts);
    lath_arena_free(&table->arena);
    table->rows = 0;
}

static lath_status name_types(lath_table *table, lath_buffer *name, lath_error *err) {
    table->type_names = lath_arena_alloc(&table->arena, table->schema.child_count, sizeof *table->type_names);
    if (!table->type_names) return lath_fail_memory(err);
    for (size_t i = 0; i < table->schema.child_count; i++, name->size = 0) {
        LATH_TRY(lath_type_name_append(&table->schema.children[i], name, err));
        table->type_names[i] = lath_arena_text(&table->arena, name->data, name->size);
        if (!table->type_names[i]) return lath_fail_memory(err);
    }
    return LATH_OK;
}

static lath_status begin_table(lath_outlet *outlet, const lath_field *schema, lath_error *err) {
    lath_table *table = (lath_table *)outlet;
    empty_table(table);
    LATH_TRY(lath_field_copy(schema, &table->arena, &table->schema, err));
    lath_buffer name = {0};
    lath_status status = name_types(table, &name, err);
    lath_buffer_free(&name);
    return status;
}

static lath_status take_block(lath_outlet *outlet, lath_block *block, lath_error *err) {
    lath_table *table = (lath_table *)outlet;
    lath_table_part part = {block, table->rows};
    table->rows += block->table.length;
    lath_status status = lath_buffer_append(&table->parts, &part, sizeof part, err);
    if (status != LATH_OK) lath_block_release(block);
    return status;
}

/* A table of no rows and no columns. */
static lath_status new_table(lath_table **out, lath_error *err) {
    if (!(*out = lath_alloc(1, sizeof **out))) return lath_fail_memory(err);
    (*out)->outlet = (lath_outlet){.begin = begin_table, .take = take_block};
    (*out)->schema = (lath_field){.name = "", .type.id = LATH_TYPE_STRUCT};
    return LATH_OK;
}

void lath_table_free(lath_table *table) {
    if (!table || !lath_let_go(&table->holders)) return;
    empty_table(table);
    lath_free(table);
}

lath_status lath_table_of_block(const lath_field *schema, lath_block *block, lath_table **out,
                                lath_error *err) {
    lath_status status = new_table(out, err);
    if (status == LATH_OK) status = begin_table(&(*out)->outlet, schema, err);
    if (status == LATH_OK && block) status = take_block(&(*out)->outlet, block, err);
    else lath_block_release(block);
    if (status == LATH_OK) return LATH_OK;
    lath_table_free(*out);
    *out = NULL;
    return status;
}

lath_status lath_job_read(const lath_job *job, lath_table **out, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    LATH_TRY(new_table(out, err));
    lath_status status = lath_job_run_into(job, &(*out)->outlet, err);
    if (status == LATH_OK) return LATH_OK;
    lath_table_free(*out);
    *out = NULL;
    return status;
}

lath_status lath_table_read(const char *path, lath_table **out, lath_error *err) {
    lath_job *job = NULL;
    *out = NULL;
    lath_status status = lath_job_new(LATH_COMMAND_CONVERT, &job, err);
    if (status == LATH_OK) status = lath_job_add_input(job, path, err);
    if (status == LATH_OK) status = lath_job_read(job, out, err);
    lath_job_free(job);
    return status;
}

lath_status lath_table_write(const lath_table *table, const char *path, lath_error *err) {
    lath_job *job = NULL;
    lath_status status = lath_job_new(LATH_COMMAND_CONVERT, &job, err);
    if (status == LATH_OK) status = lath_job_add_table(job, table, err);
    if (status == LATH_OK) status = lath_job_set(job, "output", path, err);
    if (status == LATH_OK) status = lath_job_run(job, err);
    lath_job_free(job);
    return status;
}

size_t lath_table_row_count(const lath_table *table) { return table->rows; }
size_t lath_table_column_count(const lath_table *table) { return table->schema.child_count; }

const char *lath_table_column_name(const lath_table *table, size_t index) {
    return index < table->schema.child_count ? table->schema.children[index].name : NULL;
}

const char *lath_table_column_type(const lath_table *table, size_t index) {
    return index < table->schema.child_count ? table->type_names[index] : NULL;
}

typedef struct table_stream {
    lath_table *table;
    size_t next;
    lath_error error;
} table_stream;

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    table_stream *s = stream->private_data;
    return lath_arrow_code(lath_arrow_export_schema(&s->table->schema, out, &s->error));
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    table_stream *s = stream->private_data;
    *out = (struct ArrowArray){0};
    if (s->next == part_count(s->table)) return 0;
    lath_status status =
        lath_arrow_export_block(&s->table->schema, block_at(s->table, s->next), out, &s->error);
    s->next += status == LATH_OK;
    return lath_arrow_code(status);
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    return ((table_stream *)stream->private_data)->error.message;
}

static void release_stream(struct ArrowArrayStream *stream) {
    lath_table_free(((table_stream *)stream->private_data)->table);
    lath_free(stream->private_data);
    stream->release = NULL;
}

lath_status lath_table_export(const lath_table *table, struct ArrowArrayStream *out, lath_error *err) {
    *out = (struct ArrowArrayStream){0};
    table_stream *s = lath_alloc(1, sizeof *s);
    if (!s) return lath_fail_memory(LATH_ERROR_OR_SPARE(err));
    lath_hold(&table->holders);
    s->table = (lath_table *)table;
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, s};
    return LATH_OK;
}
