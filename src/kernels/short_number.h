/* Columns of short numbers with equal places, as counts, money and measurements are. They need no search
 * for the mark, and those of four digits fit in half a word. For number.c only. */
#ifndef LATH_KERNELS_SHORT_NUMBER_H
#define LATH_KERNELS_SHORT_NUMBER_H

#include "kernels/cell_lanes.h"
#include "kernels/number.h"

typedef struct lath_short_form {
    uint8_t mark;
    unsigned places; /* 0 for no mark; otherwise the results are multiples of 10^-places, or doubles */
    bool as_doubles;
} lath_short_form;

/* Parses cells of at most eight bytes, up to the first vector that holds one of another form. Returns where
 * it stopped, and fills the summary for the cells before that. */
size_t LATH_ISA(lath_parse_short)(const lath_cells *cells, lath_short_form form, uint64_t *out,
                                  lath_number_summary *summary);

/* A lane below 2^52 is the mantissa of 2^52 plus itself. */
LATH_INLINE lath_f64v lath_as_double(lath_u64v lanes) {
    return (lath_f64v)(lanes | UINT64_C(0x4330000000000000)) - 0x1p52;
}

#endif
