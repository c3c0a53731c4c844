/* The type that holds every value of two others. */
#ifndef LATH_COLUMN_WIDEN_H
#define LATH_COLUMN_WIDEN_H

#include "column/type.h"

/* Of flat types; nested ones are compared by their kind alone. */
bool lath_types_equal(const lath_type *a, const lath_type *b);

/* `out` has a's name, lies in `arena`, and borrows from both. Members of structs are matched by
 * lath_find_alike(), and those that only one has are kept. A 64-bit integer beside a float gives float64, and
 * a coarse time beside a fine one the fine one, though some values may not fit: lath_cast_column() refuses
 * those. Metadata is kept where both agree on it. */
lath_status lath_field_widen(const lath_field *a, const lath_field *b, lath_arena *arena, lath_field *out,
                             bool *fits, lath_error *err);

#endif
