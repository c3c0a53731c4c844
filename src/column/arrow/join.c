#include "column/arrow/join.h"

static lath_status join_in_place(const lath_field *schema, size_t rows, lath_block_list *parts,
                                 lath_block_list *out, lath_error *err) {
    lath_block *block = lath_alloc(1, sizeof *block + schema->child_count * sizeof(lath_column));
    if (!block) return lath_fail_memory(err);
    block->table = (lath_column){.length = rows, .children = block->descendants};
    lath_column *column = block->descendants;
    for (const lath_block *part = parts->first; part; part = part->next) *column++ = part->table;
    block->parts = *parts;
    *parts = (lath_block_list){0};
    lath_block_list_push(out, block);
    return LATH_OK;
}

typedef struct cursor {
    lath_block_list parts; /* of one column */
    size_t row;            /* in the first of them */
} cursor;

static size_t rows_at_hand(const cursor *c) { return c->parts.first->table.length - c->row; }

/* Copies the rows up to the next end of any column's part. */
static lath_status copy_stretch(cursor *cursors, lath_builder *rows, lath_block_list *out, lath_error *err) {
    size_t columns = rows->field->child_count;
    lath_builder_clear(rows);
    rows->length = rows_at_hand(cursors);
    for (size_t i = 1; i < columns; i++) rows->length = LATH_MIN(rows->length, rows_at_hand(&cursors[i]));
    for (size_t i = 0; i < columns; i++) {
        cursor *c = &cursors[i];
        LATH_TRY(lath_builder_append_column(&rows->children[i], &c->parts.first->table, c->row, rows->length,
                                            err));
        c->row += rows->length;
        if (rows_at_hand(c)) continue;
        lath_block_release(lath_block_list_pop(&c->parts));
        c->row = 0;
    }
    lath_block *block = NULL;
    LATH_TRY(lath_block_copy(rows, &block, err));
    lath_block_list_push(out, block);
    return LATH_OK;
}

/* A column of unforeseen size has come in several parts, so the others must be cut where it is. */
static lath_status join_by_copying(const lath_field *schema, size_t rows, lath_block_list *parts,
                                   lath_block_list *out, lath_error *err) {
    cursor *cursors = lath_alloc(schema->child_count, sizeof *cursors);
    if (!cursors) return lath_fail_memory(err);
    for (size_t i = 0; i < schema->child_count; i++)
        for (size_t found = 0; found < rows; found += cursors[i].parts.last->table.length)
            lath_block_list_push(&cursors[i].parts, lath_block_list_pop(parts));
    lath_builder builder;
    lath_status status = lath_builder_init(&builder, schema, err);
    while (status == LATH_OK && cursors->parts.first) status = copy_stretch(cursors, &builder, out, err);
    lath_builder_free(&builder);
    for (size_t i = 0; i < schema->child_count; i++) lath_block_list_clear(&cursors[i].parts);
    lath_free(cursors);
    return status;
}

lath_status lath_block_join(const lath_field *schema, size_t rows, lath_block_list *parts,
                            lath_block_list *out, lath_error *err) {
    for (const lath_block *part = parts->first; part; part = part->next)
        if (part->table.length != rows) return join_by_copying(schema, rows, parts, out, err);
    return join_in_place(schema, rows, parts, out, err);
}
