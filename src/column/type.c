#include "column/type.h"

#include "base/ascii.h"

size_t lath_type_width(const lath_type *type) {
    static const uint8_t widths[LATH_TYPE_STRUCT + 1] = {
        [LATH_TYPE_INT8] = 1,        [LATH_TYPE_INT16] = 2,     [LATH_TYPE_INT32] = 4,
        [LATH_TYPE_INT64] = 8,       [LATH_TYPE_UINT8] = 1,     [LATH_TYPE_UINT16] = 2,
        [LATH_TYPE_UINT32] = 4,      [LATH_TYPE_UINT64] = 8,    [LATH_TYPE_FLOAT16] = 2,
        [LATH_TYPE_FLOAT32] = 4,     [LATH_TYPE_FLOAT64] = 8,   [LATH_TYPE_DECIMAL128] = 16,
        [LATH_TYPE_DECIMAL256] = 32, [LATH_TYPE_DATE] = 4,      [LATH_TYPE_TIME32] = 4,
        [LATH_TYPE_TIME64] = 8,      [LATH_TYPE_TIMESTAMP] = 8, [LATH_TYPE_DURATION] = 8,
    };
    return type->id == LATH_TYPE_FIXED_BINARY ? (size_t)type->fixed_size : widths[type->id];
}

int64_t lath_ticks_per_second(lath_time_unit unit) {
    static const int64_t ticks[] = {1, 1000, 1000000, 1000000000};
    return ticks[unit];
}

bool lath_type_has_local_zone(const lath_type *type) {
    static const char *const utc[] = {"UTC", "Etc/UTC", "GMT", "Etc/GMT", "Z", "+00:00", "-00:00"};
    for (size_t i = 0; type->time_zone && i < LATH_COUNT_OF(utc); i++)
        if (lath_ascii_same(type->time_zone, utc[i])) return false;
    return type->time_zone;
}

size_t lath_field_count(const lath_field *field) {
    size_t count = 1;
    for (size_t i = 0; i < field->child_count; i++) count += lath_field_count(&field->children[i]);
    return count;
}

static bool count_leaves(const lath_field *parent, size_t depth, size_t *leaves) {
    if (parent->type.id == LATH_TYPE_MAP) parent = parent->children;
    for (size_t i = 0; i < parent->child_count; i++) {
        const lath_field *child = &parent->children[i];
        if (!child->child_count) ++*leaves;
        else if (depth == LATH_MAX_DEPTH || !count_leaves(child, depth + 1, leaves)) return false;
    }
    return true;
}

lath_status lath_check_column_count(size_t count, lath_error *err) {
    if (count <= LATH_MAX_COLUMNS) return LATH_OK;
    return lath_fail(err, LATH_UNSUPPORTED, "%zu columns are more than the limit of %d", count,
                     LATH_MAX_COLUMNS);
}

lath_status lath_schema_check_limits(const lath_field *schema, lath_error *err) {
    size_t leaves = 0;
    if (!count_leaves(schema, 0, &leaves)) return lath_fail_depth(err, LATH_UNSUPPORTED);
    return lath_check_column_count(leaves, err);
}

static bool copy_text(const char **text, lath_arena *arena) {
    return !*text || (*text = lath_arena_text(arena, *text, strlen(*text)));
}

static bool copy_bytes(lath_bytes *bytes, lath_arena *arena) {
    return !bytes->data || (bytes->data = (const uint8_t *)lath_arena_text(arena, bytes->data, bytes->size));
}

lath_status lath_field_copy(const lath_field *field, lath_arena *arena, lath_field *out, lath_error *err) {
    lath_field *children = lath_arena_alloc(arena, field->child_count, sizeof *children);
    lath_key_value *metadata = lath_arena_alloc(arena, field->metadata_count, sizeof *metadata);
    *out = *field;
    out->children = children;
    out->metadata = metadata;
    bool copied = children && metadata && copy_text(&out->name, arena) &&
                  copy_text(&out->type.time_zone, arena) && copy_text(&out->text_cause, arena);
    for (size_t i = 0; copied && i < field->metadata_count; i++) {
        metadata[i] = field->metadata[i];
        copied = copy_bytes(&metadata[i].key, arena) && copy_bytes(&metadata[i].value, arena);
    }
    if (!copied) return lath_fail_memory(err);
    for (size_t i = 0; i < field->child_count; i++)
        LATH_TRY(lath_field_copy(&field->children[i], arena, &children[i], err));
    return LATH_OK;
}

lath_status lath_field_check_order(const lath_field *field, lath_error *err) {
    if (!field->hides_order) return LATH_OK;
    lath_excerpt name = lath_excerpt_of(field->name);
    const char *quote = ""; /* for a shell */
    for (const uint8_t *at = (const uint8_t *)name.text; *at; at++)
        if (!lath_is_letter_or_digit(*at) && *at != '_') quote = strchr(name.text, '\'') ? "\"" : "'";
    return lath_fail(err, LATH_USAGE,
                     "column \"%s\" would be ordered as text, letter by letter, and not by value\n  %s\n"
                     "  to order it as text, pass --type %s%s=string%s",
                     name.text, field->text_cause, quote, name.text, quote);
}
