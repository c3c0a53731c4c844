/* Quoting cells of text, and joining cells into rows. Inputs are read, and outputs overwritten, up to
 * LATH_PADDING bytes past their ends. */
#ifndef LATH_KERNELS_GRID_H
#define LATH_KERNELS_GRID_H

#include "kernels/isa/dispatch.h"

/* What quoting a cell may add to it: bytes for each byte, and bytes more. */
enum { LATH_CSV_GROWTH = 2, LATH_JSON_GROWTH = 6, LATH_QUOTE_MARGIN = 3 };

/* The cell of a column and a row is `spans[column * stride + row]` of `text`. */
typedef struct lath_grid {
    const uint8_t *text;
    const lath_span *spans;
    size_t stride, columns, rows;
    const uint8_t *followers; /* for each column, the byte after its cells */
} lath_grid;

/* The quoting calls copy the `spans` of `from` to `text + at` and on, point the spans at the copies, and
 * return the offset after the last. */
struct lath_grids_table {
    /* Every copy has its quotes doubled, and lies between quotes with a spare byte in front. Its span
     * includes the quotes if it is empty or `\N`, starts with a space or `#`, or holds a quote, a line
     * break, a tab or any of `,;|`. */
    size_t (*quote_csv)(const uint8_t *from, lath_span *spans, size_t count, uint8_t *text, size_t at);
    /* For cells that seldom need quotes. The spans hold what they would above, but an empty cell's may stay
     * empty, and nothing is promised of the bytes around them. */
    size_t (*quote_values)(const uint8_t *from, lath_span *spans, size_t count, uint8_t *text, size_t at);
    size_t (*quote_json)(const uint8_t *from, lath_span *spans, size_t count, uint8_t *text, size_t at);

    uint64_t (*total_size)(const lath_span *spans, size_t count);

    /* Makes `cell` the span of each row whose bit, counting from `first`, is zero. */
    void (*fill_nulls)(const uint8_t *validity, size_t first, size_t count, lath_span cell, lath_span *spans);

    /* Writes the rows one after another, and returns their end. */
    uint8_t *(*join)(const lath_grid *grid, uint8_t *out);
};
LATH_KERNEL_FAMILY(lath_grids)

#endif
