/* Takes apart numbers that are not plain, with every byte checked. See cells.h for the common terms. */
#ifndef LATH_KERNELS_NUMBER_PARTS_H
#define LATH_KERNELS_NUMBER_PARTS_H

#include "kernels/cells.h"
#include "kernels/isa/dispatch.h"

enum { LATH_MAX_PARTED = 128, LATH_MAX_PART_DIGITS = 24, LATH_MAX_GROUPED_DIGITS = 12 };

/* No UTF-8 text holds this byte. */
enum { LATH_NO_MARK = 0xFF };

/* A number is an optional sign; whole digits with no needless leading zero, the mark and more digits, or
 * both; and optionally an exponent of up to eight bytes. Thousands marks rule out an exponent. */
typedef struct lath_number_syntax {
    uint8_t mark, group_mark; /* or LATH_NO_MARK */
    bool takes_exponent;
} lath_number_syntax;

enum {
    LATH_HAS_MINUS = 1,
    LATH_HAS_PLUS = 2,
    LATH_HAS_GROUPS = 4,
    LATH_HAS_EXPONENT = 8,
    LATH_IS_MISFIT = 16
};

typedef struct lath_number_shape {
    uint8_t features; /* with LATH_IS_MISFIT, nothing else about the cell holds */
    uint8_t whole_digits, places, padding;
    int32_t exponent;
} lath_number_shape;

/* The last 16 digits of each, and those before them. */
typedef struct lath_digit_columns {
    uint64_t low[LATH_MAX_PARTED], high[LATH_MAX_PARTED];
} lath_digit_columns;

typedef struct lath_number_parts {
    lath_number_shape shapes[LATH_MAX_PARTED];
    lath_digit_columns whole, fraction;
} lath_number_parts;

struct lath_number_parter_table {
    /* At most LATH_MAX_PARTED cells. An empty one is a misfit. */
    void (*take_apart)(const lath_cells *cells, lath_number_syntax syntax, lath_number_parts *out);
    /* Leaves out the spaces around each cell, but for one in a cell that has nothing else. */
    void (*trim)(const lath_cells *cells, lath_span *out);
};
LATH_KERNEL_FAMILY(lath_number_parter)

#endif
