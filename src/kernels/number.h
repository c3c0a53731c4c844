/* Plain numbers and booleans from text, with every byte checked. See cells.h for the common terms. */
#ifndef LATH_KERNELS_NUMBER_H
#define LATH_KERNELS_NUMBER_H

#include "kernels/cells.h"
#include "kernels/isa/dispatch.h"

/* Of the cells that fit. */
typedef struct lath_number_summary {
    size_t misfit_count;
    uint32_t whole_digits, places; /* the most before and after the mark */
    bool beyond_double;            /* some integer is above 2^53 */
} lath_number_summary;

/* A plain number is an optional minus, digits with no needless leading zero, and optionally the decimal
 * `mark` and more digits. */
struct lath_numbers_table {
    /* No mark, and below 9.22e18. */
    lath_number_summary (*integers)(const lath_cells *cells, int64_t *out, uint32_t *misfits);
    /* As multiples of 10^-scale, of at most 15 digits. */
    lath_number_summary (*scaled)(const lath_cells *cells, uint8_t mark, unsigned scale, int64_t *out,
                                  uint32_t *misfits);
    /* The nearest double, where it prints back to the same digits. At most 17 of them, and 15 before the
     * mark. */
    lath_number_summary (*doubles)(const lath_cells *cells, uint8_t mark, double *out, uint32_t *misfits);
    /* `true` or `false` in any case, as 1 or 0. Returns the number of misfits. */
    size_t (*booleans)(const lath_cells *cells, int64_t *out, uint32_t *misfits);
};
LATH_KERNEL_FAMILY(lath_numbers)

#endif
