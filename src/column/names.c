#include "column/names.h"

#include "column/key_table.h"
#include <stdio.h>

typedef struct namer {
    lath_key_table taken;
    lath_buffer name;
    size_t name_size;
    size_t *last_suffix; /* by id, so that many repeats take linear time */
    bool *is_placed;     /* by column */
} namer;

/* Puts `base`, followed by `mark` and `number` unless that is 0, in `name`, and takes it if it is free. */
static lath_status claim(namer *n, const char *base, const char *mark, size_t number, uint32_t *id,
                         bool *was_free, lath_error *err) {
    size_t room = strlen(base) + 32, before = n->taken.count;
    LATH_TRY(lath_buffer_reserve(&n->name, room, err));
    int size = number ? snprintf((char *)n->name.data, room, "%s%s%zu", base, mark, number)
                      : snprintf((char *)n->name.data, room, "%s", base);
    n->name_size = (size_t)size;
    lath_span spans[LATH_PADDING / sizeof(lath_span) + 1] = {{0, (uint32_t)size}};
    uint32_t ids[LATH_PADDING / sizeof(uint32_t) + 1];
    LATH_TRY(lath_key_table_add_text(&n->taken, spans, n->name.data, 1, ids, NULL, err));
    *id = ids[0];
    *was_free = n->taken.count > before;
    return LATH_OK;
}

static lath_status keep_name(const namer *n, lath_arena *arena, const char **name, lath_error *err) {
    *name = lath_arena_text(arena, n->name.data, n->name_size);
    return *name ? LATH_OK : lath_fail_memory(err);
}

static lath_status place_other(namer *n, size_t column, lath_arena *arena, const char **name,
                               lath_error *err) {
    uint32_t base_id, id;
    bool was_free;
    if (**name) LATH_TRY(claim(n, *name, "", 0, &base_id, &was_free, err));
    else LATH_TRY(claim(n, "column", "", column + 1, &base_id, &was_free, err));
    LATH_TRY(keep_name(n, arena, name, err));
    if (was_free) return LATH_OK;
    while (!was_free) LATH_TRY(claim(n, *name, "_", 1 + ++n->last_suffix[base_id], &id, &was_free, err));
    return keep_name(n, arena, name, err);
}

/* Names as written come first, so that a made one never takes the place of a later real one. */
static lath_status place_all(namer *n, const char **names, size_t count, lath_arena *arena, lath_error *err) {
    if (!n->last_suffix || !n->is_placed) return lath_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        uint32_t id;
        if (*names[i]) LATH_TRY(claim(n, names[i], "", 0, &id, &n->is_placed[i], err));
        if (n->is_placed[i]) LATH_TRY(keep_name(n, arena, &names[i], err));
    }
    for (size_t i = 0; i < count; i++)
        if (!n->is_placed[i]) LATH_TRY(place_other(n, i, arena, &names[i], err));
    return LATH_OK;
}

lath_status lath_make_names_distinct(const char **names, size_t count, lath_arena *arena, lath_error *err) {
    namer n = {.last_suffix = lath_alloc(count, sizeof *n.last_suffix),
               .is_placed = lath_alloc(count, sizeof *n.is_placed)};
    lath_status status = place_all(&n, names, count, arena, err);
    lath_key_table_free(&n.taken);
    lath_buffer_free(&n.name);
    lath_free(n.last_suffix);
    lath_free(n.is_placed);
    return status;
}

const char *lath_join_names(lath_arena *arena, const char *first, const char *second, const char *third) {
    size_t room = strlen(first) + strlen(second) + strlen(third) + 1;
    char *name = lath_arena_alloc(arena, room, 1);
    if (name) (void)snprintf(name, room, "%s%s%s", first, second, third);
    return name;
}
