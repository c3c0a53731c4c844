/* Parts of dates and times, in the proleptic Gregorian calendar. */
#ifndef LATH_KERNELS_DATE_PART_H
#define LATH_KERNELS_DATE_PART_H

#include "kernels/isa/dispatch.h"

typedef enum lath_date_part {
    LATH_PART_NONE,
    LATH_PART_YEAR,
    LATH_PART_MONTH,
    LATH_PART_DAY,
    LATH_PART_HOUR,
    LATH_PART_WEEKDAY, /* Monday is 1 */
    LATH_PART_DATE,    /* days since 1970 */
    LATH_PART_COUNT
} lath_date_part;

struct lath_date_parts_table {
    /* `ticks` count from 1970, and may be any int64 if they are seconds or finer. Days, which have no hour,
     * are within int32. */
    void (*take)(lath_date_part part, const int64_t *ticks, size_t count, int64_t ticks_per_day,
                 int64_t *out);
};
LATH_KERNEL_FAMILY(lath_date_parts)

#endif
