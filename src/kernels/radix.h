/* Binary numbers to the decimal parts that kernels/print.h prints, under the same rules for `count`. */
#ifndef LATH_KERNELS_RADIX_H
#define LATH_KERNELS_RADIX_H

#include "kernels/print.h"

struct lath_radix_table {
    void (*integers)(const uint64_t *values, size_t count, bool is_signed, unsigned places,
                     lath_numbers *out);
    /* Finds the shortest decimal that reads back as each double, perhaps with zeros after it. That covers
     * zero, and sizes from 0.0001 to 2^52 but for some powers of two; the others get 0 places. Returns
     * whether all were found. */
    bool (*doubles)(const double *values, size_t count, lath_numbers *out);
};
LATH_KERNEL_FAMILY(lath_radix)

#endif
