#include "column/arrow/foreign.h"

#include "column/checks.h"

/* The root, a map and its entries at each level, and a dictionary of values. */
enum { MAX_DEPTH = 1 + 2 * LATH_MAX_DEPTH + 2 };

typedef struct reader {
    lath_arena *arena;
    lath_error *err;
    size_t depth;
    const char *unsupported; /* in the current column */
    size_t new_shapes;       /* fields so far whose values a reader will find in another shape */
} reader;

static lath_status read_type(reader *r, const struct ArrowSchema *schema, lath_field *field,
                             lath_foreign *out);

static lath_status copy_text(reader *r, const char *text, const char **out) {
    LATH_TRY(lath_check_utf8((lath_bytes){(const uint8_t *)text, strlen(text)}, r->err));
    *out = lath_arena_text(r->arena, text, strlen(text));
    return *out ? LATH_OK : lath_fail_memory(r->err);
}

static lath_status take_count(reader *r, const char **next, size_t *out) {
    *out = lath_load32(*next);
    *next += sizeof(int32_t);
    return *out <= INT32_MAX ? LATH_OK : lath_fail(r->err, LATH_CORRUPT, "the metadata has a negative size");
}

static lath_status take_bytes(reader *r, const char **next, lath_bytes *out) {
    LATH_TRY(take_count(r, next, &out->size));
    out->data = (const uint8_t *)lath_arena_text(r->arena, *next, out->size);
    *next += out->size;
    return out->data ? LATH_OK : lath_fail_memory(r->err);
}

/* Readers refuse an extension type whose storage is not what it asks for. An ARROW:schema is left from some
 * Parquet file, and need not be true of these rows. */
static lath_status read_metadata(reader *r, const char *next, bool keeps_extension, lath_field *field) {
    size_t count = 0;
    if (next) LATH_TRY(take_count(r, &next, &count));
    lath_key_value *pairs = lath_arena_alloc(r->arena, count, sizeof *pairs);
    if (!(field->metadata = pairs)) return lath_fail_memory(r->err);
    for (; count; count--) {
        LATH_TRY(take_bytes(r, &next, &pairs->key));
        LATH_TRY(take_bytes(r, &next, &pairs->value));
        pairs += !lath_bytes_are(pairs->key, LATH_ARROW_SCHEMA_KEY) &&
                 (keeps_extension || !lath_names_extension(pairs));
    }
    field->metadata_count = (size_t)(pairs - field->metadata);
    return LATH_OK;
}

static lath_status read_field(reader *r, const struct ArrowSchema *schema, lath_field *field,
                              lath_foreign *out) {
    size_t new_shapes = r->new_shapes;
    LATH_TRY(read_type(r, schema, field, out));
    field->nullable = schema->flags & ARROW_FLAG_NULLABLE || field->type.id == LATH_TYPE_NULL;
    LATH_TRY(copy_text(r, schema->name ? schema->name : "", &field->name));
    return read_metadata(r, schema->metadata, r->new_shapes == new_shapes, field);
}

static lath_status fail_children(const reader *r, const struct ArrowSchema *schema) {
    return lath_fail(r->err, LATH_CORRUPT, "the schema of format \"%s\" has the wrong children",
                     lath_excerpt_of(schema->format).text);
}

static lath_status read_children(reader *r, const struct ArrowSchema *schema, lath_field *field,
                                 lath_foreign *out) {
    size_t count = field->type.id == LATH_TYPE_STRUCT ? (size_t)schema->n_children : 1;
    if (count != (size_t)schema->n_children) return fail_children(r, schema);
    lath_field *fields = lath_arena_alloc(r->arena, count, sizeof *fields);
    lath_foreign *children = lath_arena_alloc(r->arena, count, sizeof *children);
    if (!fields || !children) return lath_fail_memory(r->err);
    for (size_t i = 0; i < count; i++) {
        if (r->depth == 1) r->unsupported = NULL;
        LATH_TRY(read_field(r, schema->children[i], &fields[i], &children[i]));
        children[i].unsupported = r->unsupported;
    }
    field->children = fields;
    field->child_count = count;
    out->children = children;
    if (field->type.id != LATH_TYPE_MAP) return LATH_OK;
    if (fields->type.id != LATH_TYPE_STRUCT || fields->child_count != 2) return fail_children(r, schema);
    fields->nullable = ((lath_field *)fields->children)->nullable = false;
    return LATH_OK;
}

/* A dictionary or runs: `numbers` is the format of the indices or the ends. */
static lath_status read_encoded(reader *r, const char *numbers, const struct ArrowSchema *values,
                                lath_field *field, lath_foreign *out) {
    lath_arrow_format format;
    if (!numbers || !lath_arrow_format_parse(numbers, &format) || !lath_type_is_integer(&format.type))
        return lath_fail(r->err, LATH_CORRUPT, "the indices or run ends of a schema are not integers");
    out->size = lath_type_width(&format.type);
    out->is_signed = !lath_type_is_unsigned(&format.type);
    lath_foreign *child = lath_arena_alloc(r->arena, 1, sizeof *child);
    if (!(out->children = child)) return lath_fail_memory(r->err);
    return read_type(r, values, field, child);
}

static lath_status read_format(reader *r, const struct ArrowSchema *schema, lath_field *field,
                               lath_foreign *out) {
    lath_arrow_format format = {.layout = LATH_LAYOUT_DICTIONARY};
    if (!schema->dictionary && !lath_arrow_format_parse(schema->format, &format))
        return copy_text(r, schema->format, &r->unsupported);
    field->type = format.type;
    out->layout = format.layout;
    out->size = format.size;
    r->new_shapes += format.layout != LATH_LAYOUT_OWN && !lath_type_is_text(&format.type);
    if (schema->dictionary) return read_encoded(r, schema->format, schema->dictionary, field, out);
    if (format.layout == LATH_LAYOUT_RUNS)
        return schema->n_children == 2 && schema->children[0]
                   ? read_encoded(r, schema->children[0]->format, schema->children[1], field, out)
                   : fail_children(r, schema);
    if (format.type.time_zone) return copy_text(r, format.type.time_zone, &field->type.time_zone);
    return lath_type_is_nested(&format.type) ? read_children(r, schema, field, out) : LATH_OK;
}

static lath_status read_type(reader *r, const struct ArrowSchema *schema, lath_field *field,
                             lath_foreign *out) {
    if (!schema || !schema->release || !schema->format || schema->n_children < 0 ||
        (schema->n_children && !schema->children))
        return lath_fail(r->err, LATH_CORRUPT, "the schema is incomplete");
    if (++r->depth > MAX_DEPTH) return lath_fail_depth(r->err, LATH_UNSUPPORTED);
    out->field = field;
    LATH_TRY(read_format(r, schema, field, out));
    r->depth--;
    return LATH_OK;
}

lath_status lath_foreign_from_schema(const struct ArrowSchema *schema, lath_arena *arena, lath_foreign *out,
                                     lath_error *err) {
    if (schema->release && schema->format && strcmp(schema->format, "+s") != 0)
        return lath_fail(err, LATH_USAGE, "expected a stream of tables, found one of single columns");
    lath_field *root = lath_arena_alloc(arena, 1, sizeof *root);
    if (!root) return lath_fail_memory(err);
    *out = (lath_foreign){0};
    LATH_TRY(read_field(&(reader){.arena = arena, .err = err}, schema, root, out));
    root->nullable = false;
    return lath_schema_check_limits(root, err);
}
