/* Any spelling of a number, one at a time. kernels/number.h is the fast way for the plain ones. */
#ifndef LATH_TEXT_PARSE_NUMBER_H
#define LATH_TEXT_PARSE_NUMBER_H

#include "column/type.h"

typedef enum lath_number_kind { LATH_FINITE, LATH_INFINITY, LATH_NAN } lath_number_kind;

enum {
    LATH_DOUBLE_DIGITS = 15, /* a double gives back any so many */
    LATH_PHONE_DIGITS = 7,
};

/* Points into the text that it was read from. */
typedef struct lath_number {
    lath_number_kind kind;
    bool negative;
    bool is_code; /* leading zeros, or + before seven digits: more likely an identifier than an amount */
    bool has_mark, has_exponent, has_signed_exponent;
    uint8_t group_mark;  /* the first byte of the thousands mark, or 0 */
    lath_bytes mantissa; /* its digits and marks */
    size_t whole_digits, places, groups;
    int32_t exponent;
    lath_u128 digits; /* all of them as one integer, if there are at most 38 */
} lath_number;

/* `decimal_mark` is '.' or ','. The other one may group thousands, as may a space or an apostrophe. */
bool lath_number_read(lath_bytes text, uint8_t decimal_mark, lath_number *out);

/* The number times 10^scale in `size` bytes, 8 to 32, of two's complement. False unless that is whole,
 * of at most `precision` digits, and fits. */
bool lath_number_to_fixed(const lath_number *number, int32_t scale, size_t precision, void *out, size_t size);

/* The nearest float of `size` bytes: 2, 4 or 8. False if a finite number becomes infinite, or any but
 * zero becomes zero. */
bool lath_number_to_float(const lath_number *number, void *out, size_t size);

/* Whether `nearest` fails to give back the number's digits, both in its shortest form and printed to as
 * many places. */
bool lath_number_loses_digits(const lath_number *number, double nearest);

/* Rewrites a number in place with a decimal point and no thousands marks. Returns its new size. */
size_t lath_number_normalise(uint8_t *text, size_t size, uint8_t decimal_mark);

#endif
