#include "column/select.h"

#include "base/ascii.h"
#include "base/spelling.h"

static lath_status fail_unknown(const lath_field *schema, const char *item, lath_error *err) {
    if (!schema->child_count)
        return lath_fail(err, LATH_USAGE, "no column \"%s\": the input has no columns",
                         lath_excerpt_of(item).text);
    lath_guess guess = {.typed = item};
    for (size_t i = 0; i < schema->child_count; i++) lath_guess_offer(&guess, schema->children[i].name);
    return lath_fail(err, LATH_USAGE, "no column \"%s\"\n  the nearest name is \"%s\"",
                     lath_excerpt_of(item).text, lath_excerpt_of(guess.nearest).text);
}

bool lath_schema_find_exact(const lath_field *schema, const char *name, size_t *index) {
    return (*index = lath_find_exact(&(lath_finder){.parent = schema}, name, SIZE_MAX)) != SIZE_MAX;
}

lath_status lath_schema_find(const lath_field *schema, const char *item, size_t *index, lath_error *err) {
    return lath_find_item(&(lath_finder){.parent = schema}, item, index, err);
}

lath_status lath_find_item(lath_finder *finder, const char *item, size_t *index, lath_error *err) {
    const lath_field *schema = finder->parent;
    size_t matches = 1;
    *index = lath_find_exact(finder, item, SIZE_MAX);
    if (*index == SIZE_MAX) *index = lath_find_any_case(finder, item, &matches);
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
    lath_finder finder = {schema, .arena = arena};
    for (*count = 0; *count < items; ++*count) {
        size_t size = strcspn(item, ",");
        item[size] = '\0';
        LATH_TRY(lath_find_item(&finder, item, *indexes + *count, err));
        item += size + 1;
    }
    return LATH_OK;
}
