/* Keys that are a part of a date or time, such as `month(pickup)`. */
#ifndef LATH_QUERY_KEY_PART_H
#define LATH_QUERY_KEY_PART_H

#include "column/finder.h"
#include "kernels/date_part.h"
#include "query/ordered.h"

typedef struct lath_key_part {
    lath_date_part of_date;
    bool in_utc; /* asked for as utc_PART */
} lath_key_part;

/* Reads a key as users write it: a column as lath_schema_find() takes it, or else PART(column).
 * The name may be in double quotes, as in a filter. */
lath_status lath_key_find(lath_finder *finder, const char *text, lath_arena *arena, size_t *column,
                          lath_key_part *part, lath_error *err);

/* The field of that part of a column. A type that lacks the part is LATH_USAGE. */
lath_status lath_key_part_field(const lath_field *whole, lath_key_part part, lath_arena *arena,
                                lath_field *out, lath_error *err);

/* `out` has the nulls of `column`, and values that lie in `values`. */
lath_status lath_key_part_take(const lath_field *whole, lath_key_part part, const lath_column *column,
                               lath_query_scratch *scratch, lath_buffer *values, lath_column *out,
                               lath_error *err);

#endif
