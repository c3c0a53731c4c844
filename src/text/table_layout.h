/* How much room each column of an aligned table gets. */
#ifndef LATH_TEXT_TABLE_LAYOUT_H
#define LATH_TEXT_TABLE_LAYOUT_H

#include "text/table_cell.h"

enum { LATH_TABLE_GAP = 2 };

typedef struct lath_table_column {
    /* The widest seen so far: of all cells, of those that are never shortened, and of numbers on each side
     * of the point. */
    size_t widest, rigid, whole, fraction;
    size_t width; /* 0 when the column is left out; those that are lie side by side */
} lath_table_column;

void lath_table_column_admit(lath_table_column *column, const lath_table_cell *cell);

/* Sets the widths for a terminal `limit` cells wide, or of no limit if that is 0. The first column is
 * always shown, even if its numbers do not fit. */
void lath_table_fit(lath_table_column *columns, size_t count, size_t limit);

#endif
