#include "text/table_layout.h"

enum {
    READABLE_WIDTH = 14, /* columns are left out sooner than text is made narrower than this */
    MARKER_WIDTH = 1 + LATH_TABLE_GAP,
};

void lath_table_column_admit(lath_table_column *column, const lath_table_cell *cell) {
    size_t width = cell->width;
    if (cell->kind == LATH_CELL_NUMBER) {
        column->whole = LATH_MAX(column->whole, width - cell->fraction);
        column->fraction = LATH_MAX(column->fraction, cell->fraction);
        width = column->whole + column->fraction;
    }
    if (cell->kind != LATH_CELL_TEXT) column->rigid = LATH_MAX(column->rigid, width);
    column->widest = LATH_MAX(column->widest, width);
}

static size_t width_under(const lath_table_column *column, size_t cap) {
    size_t capped = column->widest ? LATH_MIN(column->widest, cap) : 1;
    return LATH_MAX(capped, column->rigid);
}

/* Of the columns that are shown, each with the gap after it. */
static size_t total_under(const lath_table_column *columns, size_t count, size_t cap) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        if (columns[i].width) total += width_under(&columns[i], cap) + LATH_TABLE_GAP;
    return total;
}

/* Shows columns from both ends in turn, for as long as either end has one that fits. */
static void keep_outer_columns(lath_table_column *columns, size_t count, size_t room) {
    for (size_t i = 0; i < count; i++) columns[i].width = 0;
    size_t left = 0, right = count, used = 0;
    for (size_t turn = 0, refusals = 0; left < right && refusals < 2; turn++) {
        lath_table_column *next = &columns[turn % 2 ? right - 1 : left];
        size_t needed = width_under(next, READABLE_WIDTH) + LATH_TABLE_GAP;
        refusals = turn && used + needed > room ? refusals + 1 : 0;
        if (refusals) continue;
        next->width = 1;
        used += needed;
        if (turn % 2) right--;
        else left++;
    }
}

void lath_table_fit(lath_table_column *columns, size_t count, size_t limit) {
    for (size_t i = 0; i < count; i++) columns[i].width = width_under(&columns[i], SIZE_MAX);
    if (!limit) return;
    size_t room = limit + LATH_TABLE_GAP; /* the last column needs no gap */
    if (count > 1 && total_under(columns, count, READABLE_WIDTH) > room) {
        room -= MARKER_WIDTH;
        keep_outer_columns(columns, count, room);
    }
    /* The widest text gives way first: find the highest cap on widths under which all fit. */
    size_t cap = 1;
    for (size_t most = limit; cap < most;) {
        size_t middle = most - (most - cap) / 2;
        if (total_under(columns, count, middle) <= room) cap = middle;
        else most = middle - 1;
    }
    for (size_t i = 0; i < count; i++)
        if (columns[i].width) columns[i].width = width_under(&columns[i], cap);
}
