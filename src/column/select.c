#include "column/select.h"

#include "base/ascii.h"

enum { MAX_COMPARED_BYTES = 64 };

/* Edits that turn one name into the other, ignoring case and anything far into a long name. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_size = strnlen(a, MAX_COMPARED_BYTES), b_size = strnlen(b, MAX_COMPARED_BYTES);
    size_t row[MAX_COMPARED_BYTES + 1];
    for (size_t j = 0; j <= b_size; j++) row[j] = j;
    for (size_t i = 0; i < a_size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_size; j++) {
            size_t replace = diagonal + (lath_ascii_lower(a[i]) != lath_ascii_lower(b[j]));
            size_t insert_or_delete = LATH_MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = LATH_MIN(replace, insert_or_delete);
        }
    }
    return row[b_size];
}

static lath_status fail_unknown(const lath_field *schema, const char *item, lath_error *err) {
    if (!schema->child_count)
        return lath_fail(err, LATH_USAGE, "no column \"%s\": the input has no columns",
                         lath_excerpt_of(item).text);
    const char *nearest = schema->children[0].name;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < schema->child_count; i++) {
        size_t distance = edit_distance(item, schema->children[i].name);
        if (distance < least) nearest = schema->children[i].name;
        least = LATH_MIN(least, distance);
    }
    return lath_fail(err, LATH_USAGE, "no column \"%s\"\n  the nearest name is \"%s\"",
                     lath_excerpt_of(item).text, lath_excerpt_of(nearest).text);
}

bool lath_schema_find_exact(const lath_field *schema, const char *name, size_t *index) {
    for (*index = 0; *index < schema->child_count; ++*index)
        if (strcmp(schema->children[*index].name, name) == 0) return true;
    return false;
}

lath_status lath_schema_find(const lath_field *schema, const char *item, size_t *index, lath_error *err) {
    if (lath_schema_find_exact(schema, item, index)) return LATH_OK;
    size_t matches = 0;
    for (size_t i = 0; i < schema->child_count; i++) {
        if (!lath_ascii_same(schema->children[i].name, item)) continue;
        if (matches++ == 0) *index = i;
    }
    if (matches == 1) return LATH_OK;
    if (matches > 1)
        return lath_fail(err, LATH_USAGE, "\"%s\" fits %zu columns\n  spell it exactly, as in \"%s\"",
                         lath_excerpt_of(item).text, matches,
                         lath_excerpt_of(schema->children[*index].name).text);

    const char *rest = item;
    uint64_t position = 0;
    if (!lath_ascii_take_count(&rest, &position) || *rest) return fail_unknown(schema, item, err);
    if (position < 1 || position > schema->child_count)
        return lath_fail(err, LATH_USAGE, "no column %s: positions count from 1, and the input has %zu",
                         lath_excerpt_of(item).text, schema->child_count);
    *index = (size_t)position - 1;
    return LATH_OK;
}

lath_status lath_schema_find_list(const lath_field *schema, const char *list, lath_arena *arena,
                                  size_t **indexes, size_t *count, lath_error *err) {
    size_t items = 1;
    for (const char *c = list; *c; c++) items += *c == ',';
    char *item = lath_arena_text(arena, list, strlen(list));
    *indexes = lath_arena_alloc(arena, items, sizeof **indexes);
    if (!item || !*indexes) return lath_fail_memory(err);
    *count = 1;
    if (lath_schema_find_exact(schema, list, *indexes)) return LATH_OK; /* one name, commas and all */
    for (*count = 0; *count < items; ++*count) {
        size_t size = strcspn(item, ",");
        item[size] = '\0';
        LATH_TRY(lath_schema_find(schema, item, *indexes + *count, err));
        item += size + 1;
    }
    return LATH_OK;
}
