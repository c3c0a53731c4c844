/* Tables from plain arrays. */
#include "api/table.h"
#include "column/checks.h"
#include "column/type_name.h"
#include "column/widen.h"
#include "pipeline/job.h"

struct lath_table_builder {
    lath_arena arena;
    lath_buffer columns; /* lath_builder, whose fields lie in the arena */
    size_t next;         /* where the search for a name starts, since calls tend to keep their order */
    lath_status failure;
    lath_error error;
};

static lath_builder *columns_of(const lath_table_builder *b) { return LATH_ITEMS(b->columns, lath_builder); }
static size_t column_count(const lath_table_builder *b) { return LATH_ITEM_COUNT(b->columns, lath_builder); }

lath_table_builder *lath_table_builder_new(void) { return lath_alloc(1, sizeof(lath_table_builder)); }

static lath_status add_column(lath_table_builder *b, const char *name, const lath_type *type,
                              lath_error *err) {
    lath_field *field = lath_arena_alloc(&b->arena, 1, sizeof *field);
    if (!field) return lath_fail_memory(err);
    LATH_TRY(
        lath_field_copy(&(lath_field){.name = name, .type = *type, .nullable = true}, &b->arena, field, err));
    LATH_TRY(lath_check_utf8((lath_bytes){(const uint8_t *)name, strlen(name)}, err));
    LATH_TRY(lath_buffer_append(&b->columns, &(lath_builder){0}, sizeof(lath_builder), err));
    return lath_builder_init(&columns_of(b)[column_count(b) - 1], field, err);
}

static lath_status find_column(lath_table_builder *b, const char *name, const lath_type *type,
                               lath_builder **out, lath_error *err) {
    for (size_t i = 0, count = column_count(b); i < count; i++) {
        *out = &columns_of(b)[b->next++ % count];
        const lath_type *own = &(*out)->field->type;
        if (strcmp((*out)->field->name, name) != 0) continue;
        if (lath_types_equal(own, type)) return LATH_OK;
        return lath_fail(err, LATH_USAGE, "it is %s, not %s", lath_type_name(own).text,
                         lath_type_name(type).text);
    }
    LATH_TRY(add_column(b, name, type, err));
    *out = &columns_of(b)[column_count(b) - 1];
    return LATH_OK;
}

static bool has_failed(const lath_table_builder *b) { return !b || b->failure != LATH_OK; }

static void record(lath_table_builder *b, const char *name, lath_status status) {
    b->failure = lath_blame_column(name, status, &b->error);
}

static lath_status append_values(lath_table_builder *b, const char *name, const lath_type *type,
                                 const void *values, const bool *valid, size_t count, lath_error *err) {
    lath_builder *column = NULL;
    LATH_TRY(find_column(b, name, type, &column, err));
    if (count > SIZE_MAX / 4 / (lath_type_width(type) + 1)) return lath_fail_memory(err);
    if (count) LATH_TRY(lath_builder_append_values(column, values, valid, count, err));
    return LATH_OK;
}

static void add_plain(lath_table_builder *b, const char *name, lath_type_id id, const void *values,
                      const bool *valid, size_t count) {
    if (!has_failed(b))
        record(b, name, append_values(b, name, &(lath_type){.id = id}, values, valid, count, &b->error));
}

void lath_table_builder_add_int64(lath_table_builder *builder, const char *column, const int64_t *values,
                                  const bool *valid, size_t count) {
    add_plain(builder, column, LATH_TYPE_INT64, values, valid, count);
}

void lath_table_builder_add_double(lath_table_builder *builder, const char *column, const double *values,
                                   const bool *valid, size_t count) {
    add_plain(builder, column, LATH_TYPE_FLOAT64, values, valid, count);
}

void lath_table_builder_add_bool(lath_table_builder *builder, const char *column, const bool *values,
                                 const bool *valid, size_t count) {
    add_plain(builder, column, LATH_TYPE_BOOL, values, valid, count);
}

void lath_table_builder_add_values(lath_table_builder *builder, const char *column, const char *type,
                                   const void *values, const bool *valid, size_t count) {
    if (has_failed(builder)) return;
    lath_arena arena = {0};
    lath_field parsed = {0};
    lath_status status = lath_type_parse(type, &arena, &parsed, &builder->error);
    if (status == LATH_OK && !lath_type_width(&parsed.type))
        status = lath_fail(&builder->error, LATH_USAGE, "%s has no fixed width in bytes",
                           lath_type_name(&parsed.type).text);
    if (status == LATH_OK)
        status = append_values(builder, column, &parsed.type, values, valid, count, &builder->error);
    record(builder, column, status);
    lath_arena_free(&arena);
}

static lath_status append_text(lath_table_builder *b, const char *name, lath_type_id id,
                               const char *const *values, const size_t *sizes, size_t count,
                               lath_error *err) {
    lath_builder *column = NULL;
    LATH_TRY(find_column(b, name, &(lath_type){.id = id}, &column, err));
    for (size_t i = 0; i < count; i++) {
        lath_bytes text = {(const uint8_t *)values[i], !values[i] ? 0 : sizes ? sizes[i] : strlen(values[i])};
        if (text.size && id == LATH_TYPE_STRING) LATH_TRY(lath_check_utf8(text, err));
        LATH_TRY(lath_builder_append_text(column, text.data, text.size, err));
    }
    return LATH_OK;
}

void lath_table_builder_add_strings(lath_table_builder *builder, const char *column,
                                    const char *const *values, const size_t *sizes, size_t count) {
    if (has_failed(builder)) return;
    record(builder, column,
           append_text(builder, column, LATH_TYPE_STRING, values, sizes, count, &builder->error));
}

void lath_table_builder_add_binary(lath_table_builder *builder, const char *column, const char *const *values,
                                   const size_t *sizes, size_t count) {
    if (has_failed(builder)) return;
    record(builder, column,
           append_text(builder, column, LATH_TYPE_BINARY, values, sizes, count, &builder->error));
}

static lath_status gather(lath_table_builder *b, lath_field *schema, lath_builder *rows, lath_error *err) {
    lath_builder *columns = columns_of(b);
    lath_field *fields = lath_arena_alloc(&b->arena, column_count(b), sizeof *fields);
    if (!fields) return lath_fail_memory(err);
    *schema = (lath_field){
        .name = "", .type.id = LATH_TYPE_STRUCT, .children = fields, .child_count = column_count(b)};
    *rows = (lath_builder){
        .field = schema, .length = schema->child_count ? columns->length : 0, .children = columns};
    for (size_t i = 0; i < schema->child_count; i++) {
        fields[i] = *columns[i].field;
        lath_column view = lath_builder_view(&columns[i]);
        lath_status status = lath_check_precision(&fields[i].type, &view, err);
        if (view.length != rows->length)
            status = lath_fail(err, LATH_USAGE, "it has %zu rows, but \"%s\" has %zu", view.length,
                               lath_excerpt_of(fields->name).text, rows->length);
        LATH_TRY(lath_blame_column(fields[i].name, status, err));
    }
    return LATH_OK;
}

static lath_status make_table(lath_table_builder *b, lath_table **out, lath_error *err) {
    if (b->failure != LATH_OK) *err = b->error;
    LATH_TRY(b->failure);
    lath_field schema;
    lath_builder rows;
    LATH_TRY(gather(b, &schema, &rows, err));
    lath_block *block = NULL;
    if (rows.length) LATH_TRY(lath_block_copy(&rows, &block, err));
    return lath_table_of_block(&schema, block, out, err);
}

lath_status lath_table_builder_finish(lath_table_builder *builder, lath_table **out, lath_error *err) {
    err = LATH_ERROR_OR_SPARE(err);
    *out = NULL;
    lath_status status = builder ? make_table(builder, out, err) : lath_fail_memory(err);
    lath_table_builder_free(builder);
    return status;
}

void lath_table_builder_free(lath_table_builder *builder) {
    if (!builder) return;
    for (size_t i = 0; i < column_count(builder); i++) lath_builder_free(&columns_of(builder)[i]);
    lath_buffer_free(&builder->columns);
    lath_arena_free(&builder->arena);
    lath_free(builder);
}
