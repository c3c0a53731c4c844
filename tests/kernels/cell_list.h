/* Lays out texts as the parsing kernels take them, against guard pages. */
#ifndef LATH_TESTS_KERNELS_CELL_LIST_H
#define LATH_TESTS_KERNELS_CELL_LIST_H

#include "kernels/cells.h"
#include "support/test.h"

enum { MAX_CELLS = 4096, MAX_CELL = 48 };

typedef struct cell_list {
    size_t count;
    lath_span spans[MAX_CELLS + LATH_SPARE_CELLS];
    size_t size;
    uint8_t text[MAX_CELLS * (MAX_CELL + 1)];
} cell_list;

static inline void add_bytes(cell_list *list, const void *bytes, size_t size) {
    CHECK(list->count < MAX_CELLS && size <= MAX_CELL, "the list is full");
    list->spans[list->count++] = (lath_span){(uint32_t)list->size, (uint32_t)(list->size + size)};
    memcpy(list->text + list->size, bytes, size);
    /* A neighbour that could pass for part of a number shows a cell that is read too far. */
    list->text[list->size + size] = (uint8_t) "7-."[list->count % 3];
    list->size += size + 1;
}

static inline void add_cell(cell_list *list, const char *text) { add_bytes(list, text, strlen(text)); }

typedef struct guarded_cells {
    lath_cells cells;
    uint8_t *padded;
    uint64_t *out;
    uint32_t *misfits;
} guarded_cells;

static inline guarded_cells guard_cells(cell_list *list) {
    size_t room = list->count + LATH_SPARE_CELLS;
    guarded_cells g = {.padded = guarded_alloc(list->size + 2 * LATH_PADDING),
                       .out = guarded_alloc(room * sizeof *g.out),
                       .misfits = guarded_alloc(list->count * sizeof *g.misfits)};
    memcpy(g.padded + LATH_PADDING, list->text, list->size);
    memset(list->spans + list->count, 0, LATH_SPARE_CELLS * sizeof(lath_span));
    g.cells = (lath_cells){g.padded + LATH_PADDING, guarded_copy(list->spans, room * sizeof(lath_span)),
                           list->count, 0};
    for (size_t i = 0; i < list->count; i++)
        g.cells.longest = LATH_MAX(g.cells.longest, list->spans[i].end - list->spans[i].start);
    return g;
}

static inline void free_guarded_cells(guarded_cells *g) {
    guarded_free(g->padded);
    guarded_free(g->out);
    guarded_free(g->misfits);
    guarded_free((void *)g->cells.spans);
}

/* The cell with a NUL after it. Returns its size, since it may hold others. */
static inline size_t cell_text(const cell_list *list, size_t i, char out[MAX_CELL + 1]) {
    size_t size = list->spans[i].end - list->spans[i].start;
    memcpy(out, list->text + list->spans[i].start, size);
    out[size] = '\0';
    return size;
}

/* Calls `check` on the shape with each byte in turn set to each value, between good neighbours. */
static inline void check_corruptions(const char *shape, void (*check)(cell_list *)) {
    static cell_list list;
    size_t size = strlen(shape);
    for (size_t at = 0; at < size; at++) {
        for (int byte = 0; byte < 256; byte++) {
            char corrupt[MAX_CELL + 1];
            memcpy(corrupt, shape, size + 1);
            corrupt[at] = (char)byte;
            list.count = list.size = 0;
            for (int i = 0; i < byte % 9 + 1; i++) add_cell(&list, shape);
            add_bytes(&list, corrupt, size);
            add_cell(&list, shape);
            check(&list);
        }
    }
}

#endif
