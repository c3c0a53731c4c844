/* Any spelling of a date or a time, one at a time. See temporal_layout.h for the fast way. */
#ifndef LATH_TEXT_PARSE_TEMPORAL_H
#define LATH_TEXT_PARSE_TEMPORAL_H

#include "column/type.h"
#include "kernels/temporal.h"

/* Points into the text that it was read from. The clock is valid; the date may not be. */
typedef struct lath_temporal {
    lath_bytes text;
    bool has_date, has_clock, has_offset;
    bool has_short_year;
    uint8_t numeric_order; /* of day and month as numbers before the year, the mark between them; else 0 */
    int64_t year;
    int month, day; /* with `numeric_order`, as if the day came first */
    int weekday;    /* as written: Monday is 1, and 0 is none */
    bool is_afternoon;
    int32_t second_of_day, nanosecond, offset_seconds;
    uint8_t fraction_size; /* with the zeros past its ninth digit */
    lath_digit_run runs[LATH_TEMPORAL_PARTS];
} lath_temporal;

extern const lath_temporal_name lath_month_names[], lath_weekday_names[];

bool lath_temporal_read(lath_bytes text, lath_temporal *out);

/* Gives the reading in which the month comes first. */
void lath_temporal_swap_order(lath_temporal *temporal);

bool lath_temporal_is_real_date(const lath_temporal *temporal);

/* As a date, time or timestamp. False where the type would lose or invent a part. */
bool lath_temporal_to_ticks(const lath_temporal *temporal, const lath_type *type, int64_t *out);

/* Years that nanoseconds since 1970 hold whole, at any offset. */
enum { LATH_FIRST_NANOSECOND_YEAR = 1678, LATH_LAST_NANOSECOND_YEAR = 2261 };

/* `[-]hours:MM:SS[.fraction]`, with any number of hours. */
bool lath_duration_read(lath_bytes text, lath_time_unit unit, int64_t *out);

#endif
