/* Values of every flat type in one of two shapes, whose plain order is the type's: an int64 word, or
 * bytes. Equal values have one spelling: -0 is 0, and every NaN is the same one, above infinity.
 * Grouping, sorting, min and max are written for these two shapes only. */
#ifndef LATH_QUERY_ORDERED_H
#define LATH_QUERY_ORDERED_H

#include "column/builder.h"
#include "kernels/figures.h"

static inline bool lath_type_adds_up(const lath_type *type) {
    if (lath_type_is_decimal(type)) return type->scale >= 0 && type->scale <= LATH_MAX_DECIMAL_DIGITS;
    return type->id <= LATH_TYPE_FLOAT64;
}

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

/* Says that a column's type has no such `figure`, and names the cell that kept it as text, if one did. */
lath_status lath_fail_type(const lath_field *field, const char *figure, lath_error *err);

/* Some rows of a column, in order. `rows` of NULL means the first `count`. */
typedef struct lath_row_set {
    const uint32_t *rows;
    size_t count;
} lath_row_set;

/* Words, or spans into `bytes`. */
typedef struct lath_ordered {
    const int64_t *words;
    const lath_span *spans;
    const uint8_t *bytes;
} lath_ordered;

/* One worker's room for a column of a batch. All zero is empty. */
typedef struct lath_query_scratch {
    lath_buffer valid_rows, entries, gathered, converted, groups, scaled;
} lath_query_scratch;

void lath_query_scratch_free(lath_query_scratch *scratch);

/* Makes an unused buffer hold `count` items. Returns them, or NULL with `err` set. */
void *lath_scratch_array(lath_buffer *buffer, size_t count, size_t item_size, lath_error *err);

/* The rows that are not null. */
lath_status lath_valid_rows(const lath_column *column, lath_query_scratch *scratch, lath_row_set *out,
                            lath_error *err);

/* Those rows of an array that has a uint32 for each row. */
lath_status lath_rows_pick(lath_row_set rows, const uint32_t *from, lath_buffer *scratch,
                           const uint32_t **out, lath_error *err);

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
