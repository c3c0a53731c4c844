#include "pipeline/partition/layout.h"

#include "column/finder.h"
#include "column/select.h"
#include "column/type_name.h"
#include "csv/schema.h"
#include "pipeline/hive.h"
#include "text/cursor.h"
#include <limits.h>

/* The text of the other types would be read back as other values. */
static bool can_be_key(const lath_type *type) {
    return type->id <= LATH_TYPE_UINT64 || type->id == LATH_TYPE_FLOAT64 ||
           type->id == LATH_TYPE_DECIMAL128 ||
           (type->id >= LATH_TYPE_DATE && type->id <= LATH_TYPE_TIMESTAMP) || type->id == LATH_TYPE_STRING;
}

static lath_status check_key(const lath_field *schema, size_t position, lath_error *err) {
    const lath_field *key = &schema->children[position];
    lath_excerpt name = lath_excerpt_of(key->name);
    if (!can_be_key(&key->type))
        return lath_fail(err, LATH_USAGE,
                         "--partition-by: column \"%s\" is %s, which a folder's name cannot keep", name.text,
                         lath_type_name(&key->type).text);
    if (!*key->name)
        return lath_fail(err, LATH_USAGE, "--partition-by: column %zu has no name", position + 1);
    for (size_t i = 0; i < schema->child_count; i++)
        if (i != position && lath_names_alike(schema->children[i].name, key->name))
            return lath_fail(err, LATH_USAGE,
                             "--partition-by: readers would take \"%s\" and \"%s\" for one column", name.text,
                             lath_excerpt_of(schema->children[i].name).text);
    return LATH_OK;
}

lath_status lath_partition_layout_make(const lath_field *schema, const char *keys, lath_arena *arena,
                                       lath_partition_layout *out, lath_error *err) {
    size_t count = schema->child_count;
    lath_field *stored = lath_arena_alloc(arena, count, sizeof *stored);
    bool *is_key = lath_arena_alloc(arena, count, sizeof *is_key);
    /* The schema's own metadata describes the whole table. */
    *out = (lath_partition_layout){.whole = schema,
                                   .stored = {.name = "", .type.id = LATH_TYPE_STRUCT, .children = stored},
                                   .stored_positions = lath_arena_alloc(arena, count, sizeof(size_t)),
                                   .marks_text = lath_arena_alloc(arena, count, sizeof(bool))};
    if (!stored || !is_key || !out->stored_positions || !out->marks_text) return lath_fail_memory(err);
    LATH_TRY(lath_schema_find_list(schema, keys, arena, &out->keys, &out->key_count, err));
    for (size_t k = 0; k < out->key_count; k++) {
        LATH_TRY(check_key(schema, out->keys[k], err));
        if (is_key[out->keys[k]])
            return lath_fail(err, LATH_USAGE, "--partition-by names \"%s\" twice",
                             lath_excerpt_of(schema->children[out->keys[k]].name).text);
        is_key[out->keys[k]] = true;
    }
    for (size_t i = 0; i < count; i++) {
        if (is_key[i]) continue;
        out->stored_positions[out->stored.child_count] = i;
        stored[out->stored.child_count++] = schema->children[i];
    }
    if (out->stored.child_count) return LATH_OK;
    return lath_fail(err, LATH_USAGE, "--partition-by leaves no column for the files");
}

static lath_status refuse_value(const lath_field *key, lath_bytes text, const char *reason, lath_error *err) {
    return lath_fail(err, LATH_UNSUPPORTED, "column \"%s\": cannot name a folder after \"%s\", which %s",
                     lath_excerpt_of(key->name).text, lath_excerpt_bytes(text.data, text.size).text, reason);
}

static const char too_long[] = "is too long for a name once it is escaped";

lath_status lath_partition_label_add(lath_buffer *label, const lath_field *key, const lath_bytes *text,
                                     lath_error *err) {
    if (!text) return lath_buffer_append(label, LATH_HIVE_NULL "/", sizeof LATH_HIVE_NULL, err);
    if (lath_hive_is_null(*text)) return refuse_value(key, *text, "readers take for a null", err);
    if (text->size > NAME_MAX) return refuse_value(key, *text, too_long, err);
    LATH_TRY(lath_hive_escape(label, *text, false, err));
    return lath_buffer_append(label, "/", 1, err);
}

/* Steps `*label` past a value, which `plain` gets. False for a null. */
static bool take_value(lath_bytes *label, uint8_t plain[NAME_MAX + LATH_PADDING], lath_bytes *text) {
    const uint8_t *slash = memchr(label->data, '/', label->size);
    lath_bytes escaped = {label->data, (size_t)(slash - label->data)};
    *label = (lath_bytes){slash + 1, label->size - escaped.size - 1};
    *text = (lath_bytes){plain, lath_hive_unescape(escaped, plain)};
    return !lath_hive_is_null(escaped);
}

static lath_csv_column read_back(const lath_column *labels, size_t key) {
    lath_csv_column column = lath_hive_column();
    for (size_t i = 0; i < labels->length; i++) {
        uint8_t plain[NAME_MAX + LATH_PADDING] = {0};
        lath_bytes label = lath_column_text(labels, i), text;
        for (size_t k = 0; k < key; k++) take_value(&label, plain, &text);
        if (take_value(&label, plain, &text)) lath_hive_add_value(&column, text, false);
    }
    lath_csv_make_final(&column);
    return column;
}

lath_status lath_partition_layout_settle(lath_partition_layout *layout, const lath_column *labels,
                                         lath_error *err) {
    for (size_t k = 0; k < layout->key_count; k++) {
        const lath_field *key = &layout->whole->children[layout->keys[k]];
        const lath_csv_evidence found = read_back(labels, k).evidence;
        bool is_read_as_text = found.reading.type.id == LATH_TYPE_STRING;
        layout->marks_text[k] = key->type.id == LATH_TYPE_STRING && !is_read_as_text;
        if (key->type.id != LATH_TYPE_STRING && found.reading.problem)
            return refuse_value(key, (lath_bytes){found.witness.text, found.witness.size},
                                "would be read back as text", err);
    }
    return LATH_OK;
}

/* Readers pass over a folder that starts with a dot or an underscore. */
static lath_status add_key(lath_buffer *out, const char *name, lath_error *err) {
    if (*name == '.' || *name == '_')
        LATH_TRY(lath_buffer_append(out, *name++ == '.' ? "%2E" : "%5F", 3, err));
    LATH_TRY(lath_hive_escape(out, (lath_bytes){(const uint8_t *)name, strlen(name)}, false, err));
    return lath_buffer_append(out, "=", 1, err);
}

static bool needs_mark(const lath_partition_layout *layout, size_t k, lath_bytes text) {
    if (lath_is_word(text, "null")) return true; /* DuckDB takes a bare NULL for a null */
    if (!layout->is_share) return layout->marks_text[k];
    return layout->whole->children[layout->keys[k]].type.id == LATH_TYPE_STRING &&
           !lath_hive_is_plain_text(text);
}

lath_status lath_partition_path(const lath_partition_layout *layout, lath_bytes label, lath_buffer *out,
                                lath_error *err) {
    out->size = 0;
    for (size_t k = 0; k < layout->key_count; k++) {
        const lath_field *key = &layout->whole->children[layout->keys[k]];
        uint8_t plain[NAME_MAX + LATH_PADDING] = {0};
        lath_bytes text;
        bool has_value = take_value(&label, plain, &text);
        size_t start = out->size;
        LATH_TRY(add_key(out, key->name, err));
        LATH_TRY(lath_hive_escape(out, text, has_value && needs_mark(layout, k, text), err));
        if (out->size - start > NAME_MAX) return refuse_value(key, text, too_long, err);
        LATH_TRY(lath_buffer_append(out, "/", 1, err));
    }
    return lath_buffer_append(out, "", 1, err);
}
