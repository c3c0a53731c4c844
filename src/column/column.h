/* Borrowed views of values. */
#ifndef LATH_COLUMN_COLUMN_H
#define LATH_COLUMN_COLUMN_H

#include "column/type.h"
#include "kernels/texts.h"

/* How a column's values lie in memory. Every sink takes Arrow's layout; the other forms save a
 * conversion, and a source uses one only for a top-level column whose sink asked for it. The form may
 * change from batch to batch. */
typedef enum lath_form {
    LATH_FORM_ARROW = 0,
    /* String or binary: `values` are lath_span into `bytes`. */
    LATH_FORM_SPANS = 1 << 0,
    /* Float64: `values` are int64 multiples of 10^-scale, within the limits below. -0 is 0. */
    LATH_FORM_SCALED = 1 << 1,
    /* Any flat type: `values` are uint32 rows of `dictionary`, which is in Arrow's layout with no nulls. */
    LATH_FORM_DICTIONARY = 1 << 2,
    /* Any type but string: lath_span into `bytes`, the values' text as a CSV input spelled it. */
    LATH_FORM_SPELLED = 1 << 3,
    /* No form, but a request: a spelled column is to bring its values too, in `parsed`. */
    LATH_FORM_ALSO_PARSED = 1 << 4,
} lath_form;

enum { LATH_MAX_SCALED_PLACES = 9 };
#define LATH_SCALED_LIMIT INT64_C(1000000000000000) /* exclusive; every such integer is an exact double */

/* Every buffer starts at row 0 and may be read LATH_PADDING bytes past its end. A null row's value is
 * arbitrary, but its offsets, span or dictionary index are in range. */
typedef struct lath_column {
    lath_form form;
    size_t length, null_count;
    const uint8_t *validity; /* NULL when null_count is 0, and for the null type */
    const void *values;      /* fixed-width values; a bitmap for bool; length + 1 int32 offsets, not
                                always from 0, for string, binary, list and map */
    const uint8_t *bytes;
    const struct lath_column *children;
    const struct lath_column *dictionary;
    const struct lath_column *parsed; /* may be scaled, and has nulls where a cell spells one */
    uint64_t dictionary_id; /* not 0; the same in a later batch of this column only for the same entries */
    int scale;
} lath_column;

/* Some rows of a table: few enough to stay in cache, and at least one. */
typedef struct lath_batch {
    size_t rows;
    const lath_column *columns;
} lath_batch;

/* Neighbouring columns of a piece that come one after another: each batch has rows of a single column, and a
 * column ends before the next starts. Other pieces follow with the other columns of the same rows. */
typedef struct lath_strip {
    size_t first, count; /* a count of 0 is no strip, but batches of all columns */
} lath_strip;

/* Where the next batch of a strip starts. */
typedef struct lath_strip_place {
    size_t column, row;
} lath_strip_place;

static inline void lath_strip_advance(lath_strip_place *place, size_t batch_rows, size_t strip_rows) {
    place->row += batch_rows;
    if (place->row == strip_rows) *place = (lath_strip_place){place->column + 1, 0};
}

/* What a piece holds. */
typedef struct lath_outline {
    size_t rows;
    lath_strip strip;
    bool is_guess; /* then 0 rows means no idea */
} lath_outline;

static inline bool lath_column_is_valid(const lath_column *column, size_t row) {
    return !column->null_count || (column->validity && lath_bit_get(column->validity, row));
}

/* One value of a string or binary column in any form, or of a spelled column. */
static inline lath_bytes lath_column_text(const lath_column *column, size_t row) {
    if (column->form == LATH_FORM_DICTIONARY) {
        row = ((const uint32_t *)column->values)[row];
        column = column->dictionary;
    }
    const uint32_t *bounds =
        (const uint32_t *)column->values + (column->form == LATH_FORM_ARROW ? row : 2 * row);
    return (lath_bytes){column->bytes + bounds[0], bounds[1] - bounds[0]};
}

/* Rows of such a column that is not in Arrow's layout, as the kernels take them. */
static inline lath_scattered_text lath_column_scattered(const lath_column *column, size_t first,
                                                        size_t count) {
    const uint32_t *values = column->values;
    if (column->form != LATH_FORM_DICTIONARY)
        return (lath_scattered_text){column->bytes, values + 2 * first, NULL, count};
    return (lath_scattered_text){column->dictionary->bytes, column->dictionary->values, values + first,
                                 count};
}

/* The spans of the listed `rows`, or with NULL of `count` from `first` on. The column has offsets or spans.
 */
static inline void lath_column_pick_spans(const lath_column *column, const uint32_t *rows, size_t first,
                                          size_t count, lath_span *out) {
    const uint32_t *bounds = column->values; /* two neighbouring offsets are a span */
    size_t step = column->form == LATH_FORM_ARROW ? 1 : 2;
    if (rows)
        for (size_t i = 0; i < count; i++) memcpy(out + i, bounds + step * rows[i], sizeof *out);
    else if (step == 1)
        for (size_t i = 0; i < count; i++) memcpy(out + i, bounds + first + i, sizeof *out);
    else memcpy(out, bounds + 2 * first, count * sizeof *out);
}

/* All values of a text column as spans into `*bytes`. They are its own, or made in `scratch`. */
lath_status lath_column_spans(const lath_column *column, lath_buffer *scratch, const lath_span **spans,
                              const uint8_t **bytes, lath_error *err);

/* A view of the first `rows` rows. */
lath_column lath_column_head(const lath_column *column, size_t rows);

#endif
