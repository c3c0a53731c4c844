/* A column of text on its way through the parsing kernels. */
#ifndef LATH_KERNELS_CELLS_H
#define LATH_KERNELS_CELLS_H

#include "base/bits.h"

/* Kernels take whole vectors of cells, so arrays of spans and of results have room for this many more. */
enum { LATH_SPARE_CELLS = 8 };

/* LATH_PADDING bytes before and after each cell are readable, and the spare spans are empty.
 *
 * A parsing kernel stores one 64-bit result for each cell, 0 for an empty one. A cell that is not
 * exactly what it expects is a misfit: the kernel lists its number, for a general parser to judge. */
typedef struct lath_cells {
    const uint8_t *text;
    const lath_span *spans;
    size_t count;
    uint32_t longest;
} lath_cells;

#endif
