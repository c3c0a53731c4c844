/* The cells of an aligned table: text that is safe for a terminal, and how much room it takes there. */
#ifndef LATH_TEXT_TABLE_CELL_H
#define LATH_TEXT_TABLE_CELL_H

#include "column/type.h"
#include <locale.h>

typedef enum lath_cell_kind {
    LATH_CELL_TEXT,   /* may be shortened */
    LATH_CELL_WHOLE,  /* never is: a date, a boolean */
    LATH_CELL_NUMBER, /* nor this, which is aligned on its point */
    LATH_CELL_NULL,
} lath_cell_kind;

/* Stored one after another, each followed by its text. Widths are in the terminal's cells. */
typedef struct lath_table_cell {
    uint32_t size, width;
    uint16_t fraction; /* of a number: the width from its point on */
    uint8_t kind;      /* a lath_cell_kind */
    bool cut;          /* the value may go on after `text` */
    char text[];
} lath_table_cell;

/* A locale that knows the widths of characters, if the system has one, and is otherwise "C". The calls below
 * need it on their thread. The caller frees it. */
lath_status lath_table_locale_open(locale_t *out, lath_error *err);

/* Appends a cell that shows `value`. Text is dropped from where it grows wider than `most`, unless that is 0.
 */
lath_status lath_table_cell_append(lath_buffer *cells, lath_bytes value, lath_cell_kind kind, size_t most,
                                   lath_error *err);

/* The bytes of the longest start of the text that is no wider than `most`, and its width. */
size_t lath_table_cell_head(const lath_table_cell *cell, size_t most, size_t *width);

_Static_assert(offsetof(lath_table_cell, text) == sizeof(lath_table_cell), "the text follows with no gap");

static inline const lath_table_cell *lath_table_cell_next(const lath_table_cell *cell) {
    return (const lath_table_cell *)((const uint8_t *)cell + (sizeof *cell + cell->size + 3) / 4 * 4);
}

#endif
