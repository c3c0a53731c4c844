/* Dates and times that share one layout, with every byte checked. See cells.h for the common terms. */
#ifndef LATH_KERNELS_TEMPORAL_H
#define LATH_KERNELS_TEMPORAL_H

#include "kernels/cells.h"
#include "kernels/isa/dispatch.h"

enum { LATH_MAX_TEMPLATE = 40 };

/* Where some digits stand. A part that the layout lacks has none, and is zero. */
typedef struct lath_digit_run {
    uint8_t at, count;
} lath_digit_run;

typedef struct lath_temporal_runs {
    lath_digit_run year, month, day, hour, minute, second, fraction;
} lath_temporal_runs;

/* A cell fits if it has digits in the runs, the example's bytes elsewhere, and is a real date and time. */
typedef struct lath_temporal_template {
    const uint8_t *example;
    uint32_t length; /* at most LATH_MAX_TEMPLATE */
    lath_temporal_runs runs;
    uint32_t named_month; /* where the month is a word */
    uint32_t first_year, last_year, last_day;
    bool twelve_hour; /* hours run from 1 to 12, and 12 counts as 0 */
    /* The result is days since 1970, seconds of the day and the fraction's digits, each times its
     * weight, plus `shift`. */
    int64_t day_weight, second_weight, fraction_weight, shift;
} lath_temporal_template;

struct lath_temporals_table {
    /* Returns the number of misfits. */
    size_t (*match)(const lath_cells *cells, const lath_temporal_template *template, int64_t *out,
                    uint32_t *misfits);
};
LATH_KERNEL_FAMILY(lath_temporals)

#endif
