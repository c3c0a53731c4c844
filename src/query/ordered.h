/* Values of every flat type in one of two shapes, whose plain order is the type's: an int64 word, or
 * bytes. Equal values have one spelling: -0 is 0, and every NaN is the same one, above infinity.
 * Grouping, sorting, min and max are written for these two shapes only. */
#ifndef LATH_QUERY_ORDERED_H
#define LATH_QUERY_ORDERED_H

#include "column/builder.h"
#include "kernels/figures.h"
#include "query/scratch.h"

static inline bool lath_type_adds_up(const lath_type *type) { return type->id <= LATH_TYPE_DECIMAL256; }

/* Integers, times and decimals of up to 18 digits are their own words; uint64 is less by 2^63.
 * Longer decimals are bytes: big-endian, with the sign bit flipped. */
static inline bool lath_ordered_as_bytes(const lath_type *type) {
    if (lath_type_is_decimal(type)) return type->precision > 18;
    return lath_type_is_text(type) || type->id == LATH_TYPE_FIXED_BINARY;
}

/* A long decimal is the sum of each limb times 2^(64 * limb). Only the top one has a sign. */
static inline lath_i128 lath_ordered_limb(lath_bytes decimal, size_t limb) {
    size_t at = decimal.size - 8 * (limb + 1);
    return (lath_i128)__builtin_bswap64(lath_load64(decimal.data + at)) + (at ? 0 : INT64_MIN);
}

/* One value in either shape. */
typedef struct lath_value {
    int64_t word;
    lath_bytes bytes;
} lath_value;

/* Words, or spans into `bytes`. */
typedef struct lath_ordered {
    const int64_t *words;
    const lath_span *spans;
    const uint8_t *bytes;
} lath_ordered;

enum { LATH_ORDERED_FORMS = LATH_FORM_SPANS | LATH_FORM_SCALED | LATH_FORM_DICTIONARY };

/* Reads rows that are not null, from a column in one of those forms. The result lasts until `scratch` next
 * reads. */
lath_status lath_ordered_read(const lath_field *field, const lath_column *column, lath_row_set rows,
                              lath_query_scratch *scratch, lath_ordered *out, lath_error *err);

/* The same, but leaves floats in `words` as doubles, or as the integers of LATH_FORM_SCALED. */
lath_status lath_ordered_read_unordered_floats(const lath_field *field, const lath_column *column,
                                               lath_row_set rows, lath_query_scratch *scratch,
                                               lath_ordered *out, lath_error *err);

enum { LATH_RESULT_BATCH = 1024, LATH_MAX_DECIMAL_WIDTH = 32 };

/* Append values in their own type: at most LATH_RESULT_BATCH words, or bytes, whose `data` of NULL is
 * a null. */
lath_status lath_ordered_append_words(lath_builder *builder, const int64_t *words, const bool *valid,
                                      size_t count, lath_error *err);
lath_status lath_ordered_append_bytes(lath_builder *builder, lath_bytes value, lath_error *err);

#endif
