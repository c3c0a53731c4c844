#include "pipeline/dataset/keys.h"

#include "column/finder.h"
#include "column/type_name.h"
#include "csv/schema.h"
#include "kernels/utf8.h"
#include "query/where.h"
#include <limits.h>

enum { MAX_KEYS = 256 };

/* A key or a value without its escapes, followed by a NUL and padding. */
typedef struct plain_text {
    uint8_t bytes[NAME_MAX + 1 + LATH_PADDING];
    size_t size;
} plain_text;

static lath_bytes unescape(lath_bytes escaped, plain_text *out) {
    escaped.size = LATH_MIN(escaped.size, (size_t)NAME_MAX); /* a longer name will fail to open */
    *out = (plain_text){0};
    out->size = lath_hive_unescape(escaped, out->bytes);
    return (lath_bytes){out->bytes, out->size};
}

static size_t find_key(const lath_folder_keys *keys, lath_hive_part part, plain_text *name) {
    return lath_find_alike(&(lath_finder){.parent = &keys->schema},
                           (const char *)unescape(part.key, name).data, 0);
}

static lath_status add_key(lath_folder_keys *keys, const plain_text *name, const lath_csv_options *options,
                           lath_arena *arena, lath_error *err) {
    size_t key = keys->schema.child_count;
    if (key == MAX_KEYS) return lath_fail(err, LATH_UNSUPPORTED, "the folders have over %d keys", MAX_KEYS);
    lath_field *field = (lath_field *)&keys->schema.children[key];
    *field = (lath_field){.name = lath_arena_text(arena, name->bytes, name->size), .nullable = true};
    if (!field->name) return lath_fail_memory(err);
    keys->schema.child_count++;

    lath_csv_column *column = &keys->columns[key];
    *column = lath_hive_column();
    column->rules.stated.date_order = options->spelling.date_order;
    for (size_t i = 0; i < options->type_count; i++)
        if (lath_find_alike(&(lath_finder){.parent = &keys->schema}, options->types[i].column, key) == key &&
            !lath_type_is_nested(&options->types[i].field.type))
            column->rules.stated_type = &options->types[i].field.type;
    lath_csv_judge(&column->evidence, &column->rules);
    return LATH_OK;
}

static lath_status add_part(lath_folder_keys *keys, lath_hive_part part, size_t file,
                            const lath_csv_options *options, lath_arena *arena, lath_error *err) {
    plain_text name, value;
    size_t key = find_key(keys, part, &name);
    lath_bytes text = unescape(part.value, &value);
    if (!lath_utf8()->is_valid(name.bytes, name.size) || memchr(name.bytes, 0, name.size) ||
        !lath_utf8()->is_valid(text.data, text.size))
        return lath_fail(err, LATH_CORRUPT, "the name of a key=value folder is not UTF-8 text");
    if (key == SIZE_MAX) {
        key = keys->schema.child_count;
        LATH_TRY(add_key(keys, &name, options, arena, err));
    }
    if (!lath_hive_is_null(part.value) &&
        lath_hive_add_value(&keys->columns[key], text, lath_hive_is_marked(part.value)))
        keys->deciders[key] = file;
    return LATH_OK;
}

lath_status lath_folder_keys_find(lath_folder_keys *keys, const lath_listing *listing,
                                  const lath_csv_options *options, lath_arena *arena, lath_error *err) {
    lath_field *fields = lath_arena_alloc(arena, MAX_KEYS, sizeof *fields);
    *keys = (lath_folder_keys){{.name = "", .type.id = LATH_TYPE_STRUCT, .children = fields},
                               lath_arena_alloc(arena, MAX_KEYS, sizeof *keys->columns),
                               lath_arena_alloc(arena, MAX_KEYS, sizeof *keys->deciders)};
    if (!fields || !keys->columns || !keys->deciders) return lath_fail_memory(err);
    for (size_t i = 0; i < lath_listing_count(listing); i++) {
        lath_listed file = lath_listing_file(listing, i);
        const char *rest = lath_hive_start(file.path, file.root_size);
        for (lath_hive_part part; lath_hive_next(&rest, &part);) {
            lath_status status = add_part(keys, part, i, options, arena, err);
            if (status != LATH_OK) lath_error_prefix(err, "%s: ", lath_excerpt_of(file.path).text);
            LATH_TRY(status);
        }
    }
    for (size_t key = 0; key < keys->schema.child_count; key++) {
        lath_csv_column concluded = keys->columns[key];
        lath_csv_make_final(&concluded);
        fields[key].type = concluded.evidence.reading.type;
    }
    return LATH_OK;
}

/* The deepest folder of that key counts. */
static bool find_value(const lath_folder_keys *keys, size_t key, lath_listed file, plain_text *value) {
    bool found = false;
    const char *rest = lath_hive_start(file.path, file.root_size);
    for (lath_hive_part part; lath_hive_next(&rest, &part);) {
        plain_text name;
        if (find_key(keys, part, &name) != key) continue;
        found = !lath_hive_is_null(part.value);
        unescape(part.value, value);
    }
    return found;
}

typedef struct one_row {
    _Alignas(16) uint8_t value[LATH_CSV_MAX_VALUE];
    int32_t offsets[2];
    uint8_t no_validity;
    plain_text text;
} one_row;

lath_status lath_folder_key_value(const lath_folder_keys *keys, size_t key, lath_listed file,
                                  const lath_csv_column *reading, lath_arena *arena, lath_column *out,
                                  lath_error *err) {
    const lath_type *type = &reading->evidence.reading.type;
    one_row *row = lath_arena_alloc(arena, 1, sizeof *row);
    if (!row) return lath_fail_memory(err);
    bool is_valid = find_value(keys, key, file, &row->text);
    *out = (lath_column){.length = 1, .values = row->value, .bytes = row->text.bytes};
    if (lath_type_is_text(type)) {
        row->offsets[1] = (int32_t)row->text.size;
        out->values = row->offsets;
    } else if (is_valid) {
        lath_csv_value value;
        lath_csv_examine((lath_bytes){row->text.bytes, row->text.size}, &reading->rules, &value);
        is_valid = value.seen != LATH_SEEN_NULL_WORD;
        if (is_valid && !lath_csv_convert(&value, type, reading->evidence.reading.spelling, row->value))
            return lath_fail(err, LATH_CORRUPT, "%s, column \"%s\": expected %s, found \"%s\" in the path",
                             lath_excerpt_of(file.path).text,
                             lath_excerpt_of(keys->schema.children[key].name).text, lath_type_name(type).text,
                             lath_excerpt_bytes(row->text.bytes, row->text.size).text);
    }
    out->null_count = !is_valid;
    out->validity = is_valid ? NULL : &row->no_validity;
    return LATH_OK;
}

static lath_status test_keys(const lath_folder_keys *keys, lath_listed file, const char *where,
                             lath_arena *arena, bool *may_pass, lath_error *err) {
    lath_column *values = lath_arena_alloc(arena, keys->schema.child_count, sizeof *values);
    if (!values) return lath_fail_memory(err);
    for (size_t key = 0; key < keys->schema.child_count; key++) {
        lath_csv_column reading = keys->columns[key];
        lath_csv_make_final(&reading);
        LATH_TRY(lath_folder_key_value(keys, key, file, &reading, arena, &values[key], err));
    }
    return lath_where_may_pass(where, &keys->schema, &(lath_batch){1, values}, may_pass, err);
}

/* A fault is left for the pass to report, which knows all the columns. */
bool lath_folder_keys_may_pass(const lath_folder_keys *keys, lath_listed file, const char *where) {
    lath_arena arena = {0};
    lath_error ignored;
    bool may_pass = true;
    lath_status status = test_keys(keys, file, where, &arena, &may_pass, &ignored);
    lath_arena_free(&arena);
    return may_pass || status != LATH_OK;
}
