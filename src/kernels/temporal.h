/* Dates and times that share one layout, with every byte checked. See cells.h for the common terms. */
#ifndef LATH_KERNELS_TEMPORAL_H
#define LATH_KERNELS_TEMPORAL_H

#include "kernels/cells.h"
#include "kernels/isa/dispatch.h"

enum { LATH_MAX_TEMPLATE = 40, LATH_MAX_STEPS = 16 };

typedef enum lath_temporal_part {
    LATH_YEAR,
    LATH_MONTH,
    LATH_DAY,
    LATH_HOUR,
    LATH_MINUTE,
    LATH_SECOND,
    LATH_FRACTION,
    /* In a fixed layout, the rest are the same in all cells. */
    LATH_MONTH_NAME,
    LATH_WEEKDAY,
    LATH_AFTERNOON, /* the letter of AM or PM; hours then run from 1 to 12, and 12 counts as 0 */
    LATH_OFFSET_SIGN,
    LATH_OFFSET_HOUR,
    LATH_OFFSET_MINUTE,
    LATH_TEMPORAL_PARTS
} lath_temporal_part;

/* Where a part stands. One that the layout lacks has no bytes, and is zero. */
typedef struct lath_digit_run {
    uint8_t at, count;
} lath_digit_run;

/* Small letters, 3 to 10 of them, and then zeros. A list of these ends in an empty one. */
typedef char lath_temporal_name[12];

typedef enum lath_step_kind {
    LATH_STEP_PREFIX,   /* nothing more */
    LATH_STEP_DIGITS,   /* `least` to `most` of them, up to 4 */
    LATH_STEP_CHOICE,   /* one of the `choices`, as 0 or 1 */
    LATH_STEP_NAME,     /* three letters or more, in any case, that start one of `names`: its place from 1 */
    LATH_STEP_FRACTION, /* nothing, or the first choice and 1 to `most` digits, filled up with zeros to those
                         */
} lath_step_kind;

/* Takes the bytes of `prefix`, and then as many as it can for a part. */
typedef struct lath_temporal_step {
    uint8_t kind, part;
    uint8_t least, most, choices[2];
    uint8_t prefix[4], prefix_size;
    const lath_temporal_name *names;
} lath_temporal_step;

/* A cell fits if it is a real date and time, and the steps take all of it. With no steps the layout is fixed:
 * the cell has digits in the runs, and the example's bytes elsewhere. */
typedef struct lath_temporal_template {
    const uint8_t *example;
    uint32_t length;                          /* of a fixed layout, at most LATH_MAX_TEMPLATE */
    lath_digit_run runs[LATH_TEMPORAL_PARTS]; /* of the example */
    lath_temporal_step steps[LATH_MAX_STEPS];
    uint32_t step_count;
    uint32_t named_month; /* of a fixed layout, where the month is a word */
    uint32_t first_year, last_year, last_day;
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
