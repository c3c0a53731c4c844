/* Numbers, dates and times to text, a vector of values at a time.
 *
 * Each value is laid out at a fixed place in a slot of its own, and a span says which part of the slot is
 * its text, so that nothing is shifted by a length. Calls take at most LATH_PRINT_BLOCK values, and work on
 * a whole number of vectors: they read and write up to seven items past `count`. */
#ifndef LATH_KERNELS_PRINT_H
#define LATH_KERNELS_PRINT_H

#include "kernels/isa/dispatch.h"

enum { LATH_PRINT_BLOCK = 256, LATH_MAX_SLOT = 32, LATH_MAX_PRINTED_DIGITS = 22 };

/* Slots are written from `text + at` on; spans count from `text`. */
typedef struct lath_slots {
    uint8_t *text;
    size_t at;
    lath_span *spans;
} lath_slots;

/* Each number is magnitude / 10^places. */
typedef struct lath_numbers {
    _Alignas(64) uint64_t magnitudes[LATH_PRINT_BLOCK], places[LATH_PRINT_BLOCK];
    uint64_t negative[LATH_PRINT_BLOCK]; /* 0 or 1 */
    size_t most_digits; /* a bound that counts the zeros of 0.001; at most LATH_MAX_PRINTED_DIGITS */
} lath_numbers;

typedef enum lath_number_style {
    LATH_PRINT_WHOLE,   /* no point */
    LATH_PRINT_FIXED,   /* every place, of which there is at least one */
    LATH_PRINT_TRIMMED, /* the same, less the zeros that end it after the first place */
} lath_number_style;

/* Days are since 0000-01-01, up to the end of the year 9999. */
typedef struct lath_moments {
    _Alignas(64) uint32_t days[LATH_PRINT_BLOCK], seconds[LATH_PRINT_BLOCK], nanoseconds[LATH_PRINT_BLOCK];
} lath_moments;

/* Each call returns the bytes of one slot. */
struct lath_print_table {
    size_t (*numbers)(const lath_numbers *numbers, size_t count, lath_number_style style, lath_slots out);
    /* `2024-01-31`, from the start of the slot. */
    size_t (*dates)(const lath_moments *moments, size_t count, lath_slots out);
    /* `2024-01-31 10:00:00.25`, from the start of a slot of LATH_MAX_SLOT bytes. */
    size_t (*timestamps)(const lath_moments *moments, size_t count, lath_slots out);
};
LATH_KERNEL_FAMILY(lath_print)

#endif
