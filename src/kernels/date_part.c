#include "kernels/date_part.h"

#include "kernels/isa/simd.h"

enum { DAYS_PER_ERA = 146097, DAYS_PER_LEAP_CYCLE = 1461, DAYS_BEFORE_1970 = 719468, THURSDAY = 4 };

/* Rounds down. Vectors cannot divide integers, so a double guesses the quotient, which must be below 2^51
 * or so to be off by one at most, and the remainder corrects it. */
LATH_INLINE int64_t divide(int64_t value, int64_t divisor) {
    int64_t guess = (int64_t)((double)value * (1.0 / (double)divisor) + 0x1.8p52 - 0x1.8p52);
    int64_t rest = (int64_t)((uint64_t)value - (uint64_t)guess * (uint64_t)divisor);
    return guess - (rest < 0) + (rest >= divisor);
}

LATH_INLINE int64_t modulo(int64_t value, int64_t divisor) {
    return value - divide(value, divisor) * divisor;
}

/* Undoes lath_days_from_civil(). Years start in March, so the odd day comes last in a leap cycle and in an
 * era of 400 years, and both divide evenly in quarters of days. */
LATH_INLINE int64_t civil_part(lath_date_part part, int64_t days) {
    int64_t quarters = 4 * (days + DAYS_BEFORE_1970) + 3, century = divide(quarters, DAYS_PER_ERA);
    uint32_t in_century = (uint32_t)(quarters - century * DAYS_PER_ERA) | 3;
    uint32_t year = in_century / DAYS_PER_LEAP_CYCLE, day = in_century % DAYS_PER_LEAP_CYCLE / 4;
    uint32_t months = (5 * day + 2) / 153, is_next_year = months >= 10;
    if (part == LATH_PART_YEAR) return 100 * century + year + is_next_year;
    return part == LATH_PART_MONTH ? months + 3 - 12 * is_next_year : day - (153 * months + 2) / 5 + 1;
}

LATH_INLINE void take_each(lath_date_part part, const int64_t *restrict ticks, size_t count, int64_t unit,
                           int64_t *restrict out) {
    for (size_t i = 0; i < count; i++) {
        int64_t units = divide(ticks[i], unit);
        if (part == LATH_PART_DATE) out[i] = units;
        else if (part == LATH_PART_HOUR) out[i] = modulo(units, 24);
        else if (part == LATH_PART_WEEKDAY) out[i] = modulo(units + THURSDAY - 1, 7) + 1;
        else out[i] = civil_part(part, units);
    }
}

static void take(lath_date_part part, const int64_t *ticks, size_t count, int64_t ticks_per_day,
                 int64_t *out) {
    switch (part) {
    case LATH_PART_YEAR: take_each(LATH_PART_YEAR, ticks, count, ticks_per_day, out); break;
    case LATH_PART_MONTH: take_each(LATH_PART_MONTH, ticks, count, ticks_per_day, out); break;
    case LATH_PART_DAY: take_each(LATH_PART_DAY, ticks, count, ticks_per_day, out); break;
    case LATH_PART_HOUR: take_each(LATH_PART_HOUR, ticks, count, ticks_per_day / 24, out); break;
    case LATH_PART_WEEKDAY: take_each(LATH_PART_WEEKDAY, ticks, count, ticks_per_day, out); break;
    default: take_each(LATH_PART_DATE, ticks, count, ticks_per_day, out); break;
    }
}

const struct lath_date_parts_table LATH_ISA(lath_date_parts) = {take};
