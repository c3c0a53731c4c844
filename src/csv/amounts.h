/* The way for numbers that are not plain: with an exponent, thousands marks, a plus or very many digits. */
#ifndef LATH_CSV_AMOUNTS_H
#define LATH_CSV_AMOUNTS_H

#include "csv/parse.h"
#include "kernels/number_parts.h"

/* What the values of a slice are stored as: doubles, or else multiples of 10^-scale. */
typedef struct lath_csv_target {
    size_t size;
    bool is_double;
    int32_t scale;
    size_t precision; /* 0 if no number is to be taken */
} lath_csv_target;

/* Of at most LATH_MAX_PARTED listed rows, takes the numbers that add no more to the evidence than their
 * sizes. Leaves the other rows at the front of the list, and returns their number. */
size_t lath_csv_take_amounts(lath_csv_parse *p, const lath_csv_target *target, uint32_t *rows, size_t count);

#endif
