/* The proleptic Gregorian calendar. */
#ifndef LATH_TEXT_CALENDAR_H
#define LATH_TEXT_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

static inline int lath_days_in_month(int64_t year, int month) {
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && is_leap);
}

/* Days since 1970-01-01. Counting years from March puts the leap day last, and makes the months before
 * it 153 days in every five. 400 years are 146097 days, and 0000-03-01 is 719468 days before 1970. */
static inline int64_t lath_days_from_civil(int64_t year, int month, int day) {
    year -= month < 3;
    int64_t cycles = (year >= 0 ? year : year - 399) / 400, years = year - cycles * 400;
    int months = month < 3 ? month + 9 : month - 3;
    return cycles * 146097 + years * 365 + years / 4 - years / 100 + (153 * months + 2) / 5 + day - 1 -
           719468;
}

#endif
