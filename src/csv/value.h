/* What one cell can be, and its value once the column's reading is known. */
#ifndef LATH_CSV_VALUE_H
#define LATH_CSV_VALUE_H

#include "csv/read.h"
#include "text/parse_number.h"
#include "text/parse_temporal.h"

/* What a cell shows about its column. A column's type follows from the union over its cells. */
enum {
    LATH_SEEN_NULL_WORD = 1 << 0, /* NA and the like, or spaces alone */
    LATH_SEEN_TEXT = 1 << 1,
    LATH_SEEN_CODE = 1 << 2,
    LATH_SEEN_BOOL = 1 << 3,

    LATH_SEEN_NUMBER = 1 << 4,
    LATH_SEEN_FRACTION = 1 << 5,
    LATH_SEEN_NON_FINITE = 1 << 6,
    LATH_SEEN_EXPONENT = 1 << 7,      /* 1.5e3, 1e-5 */
    LATH_SEEN_BARE_EXPONENT = 1 << 8, /* 1E5 */
    LATH_SEEN_BEYOND_DOUBLE = 1 << 9, /* an integer above 2^53 */
    LATH_SEEN_BEYOND_INT64 = 1 << 10,
    LATH_SEEN_LOST_DIGITS = 1 << 11,   /* a fraction that a double does not give back */
    LATH_SEEN_DECIMAL_POINT = 1 << 12, /* 4.75, 1,250,000 */
    LATH_SEEN_DECIMAL_COMMA = 1 << 13, /* 4,75, 1.250.000 */
    LATH_SEEN_OPEN_POINT = 1 << 14,    /* 1.250 */
    LATH_SEEN_OPEN_COMMA = 1 << 15,    /* 1,250 */
    LATH_SEEN_GROUPS = 1 << 16,
    LATH_SEEN_CODE_GROUPS = 1 << 17, /* 123 456 789, which need not be an amount */

    LATH_SEEN_TIME = 1 << 18,
    LATH_SEEN_DATE = 1 << 19,
    LATH_SEEN_CLOCK = 1 << 20, /* after a date */
    LATH_SEEN_OFFSET = 1 << 21,
    LATH_SEEN_NO_OFFSET = 1 << 22,
    LATH_SEEN_NANOSECONDS = 1 << 23,
    LATH_SEEN_FAR_DATE = 1 << 24, /* beyond what nanoseconds hold */
    LATH_SEEN_SHORT_YEAR = 1 << 25,
    LATH_SEEN_DAY_FIRST = 1 << 26,
    LATH_SEEN_MONTH_FIRST = 1 << 27,
    /* The mark between a day and a month in numbers, before the year. */
    LATH_SEEN_SLASHES = 1 << 28,
    LATH_SEEN_DASHES = 1 << 29,
    LATH_SEEN_DOTS = 1 << 30,

    LATH_SEEN_NUMERIC_DATE = LATH_SEEN_SLASHES | LATH_SEEN_DASHES | LATH_SEEN_DOTS,
    LATH_SEEN_KINDS = LATH_SEEN_BOOL | LATH_SEEN_NUMBER | LATH_SEEN_TIME | LATH_SEEN_DATE,
};

/* 192.168.100.200. An enumerator cannot have this bit. */
#define LATH_SEEN_ADDRESS (UINT32_C(1) << 31)

/* The most whole digits of a number whose mark is open: 999,999. */
enum { LATH_CSV_OPEN_DIGITS = 6 };

/* What is given about a column before any of its cells. */
typedef struct lath_csv_rules {
    const lath_type *stated_type;   /* NULL to infer one */
    const lath_field *stated_field; /* that has it */
    lath_csv_spelling stated;
    uint8_t delimiter;
    uint32_t file_marks;        /* the LATH_SEEN_DECIMAL_ bits that the file's columns settle */
    lath_date_order order_hint; /* what to try while the order is open */
} lath_csv_rules;

typedef struct lath_csv_value {
    uint32_t seen;
    lath_bytes text; /* without the spaces around it */
    bool truth;
    lath_number number;
    double nearest; /* where examining the number had to find it; else NaN */
    lath_temporal temporal;
} lath_csv_value;

/* With a stated type, only what bears on the spelling is seen. */
void lath_csv_examine(lath_bytes cell, const lath_csv_rules *rules, lath_csv_value *value);

enum { LATH_CSV_MAX_VALUE = 32 };

/* Stores a value as a bool, number, date, time, timestamp or duration; those of fewer than 8 bytes take
 * 8. The value takes on the spelling. False if it does not fit. */
bool lath_csv_convert(lath_csv_value *value, const lath_type *type, lath_csv_spelling spelling, void *out);

/* The range of an integer type, or of bool, as far as it lies in int64. */
void lath_csv_integer_range(const lath_type *type, int64_t *least, int64_t *most);

#endif
