#include "kernels/date_part.h"
#include "support/test.h"
#include "text/calendar.h"

/* Walks day by day through the leap rules of 1900 and 2000, on both sides of 1970. */
TEST(parts_follow_the_calendar) {
    const int64_t per_hour = INT64_C(3600000000000), per_day = 24 * per_hour;
    int64_t days = lath_days_from_civil(1899, 1, 1), weekday = 7;
    for (int64_t months = INT64_C(1899) * 12; months < INT64_C(2002) * 12; months++) {
        int64_t year = months / 12, month = months % 12 + 1, ticks[31], want[LATH_PART_COUNT][31], got[31];
        size_t count = (size_t)lath_days_in_month(year, (int)month);
        for (size_t i = 0; i < count; i++, days++, weekday = weekday % 7 + 1) {
            int64_t hour = (int64_t)i % 24;
            ticks[i] = days * per_day + hour * per_hour + (hour % 2 ? per_hour - 1 : 0);
            const int64_t parts[LATH_PART_COUNT] = {0, year, month, (int64_t)i + 1, hour, weekday, days};
            for (size_t part = 0; part < LATH_PART_COUNT; part++) want[part][i] = parts[part];
        }
        for (lath_date_part part = LATH_PART_YEAR; part < LATH_PART_COUNT; part++) {
            lath_date_parts()->take(part, ticks, count, per_day, got);
            CHECK(!memcmp(got, want[part], count * sizeof *got), "part %d in month %d", (int)part,
                  (int)months);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_follow_the_calendar)};
    return RUN_ON_EACH_ISA(lath_date_parts, tests);
}
