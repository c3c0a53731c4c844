/* Where a literal lies among the values that a column can hold. */
#ifndef LATH_QUERY_WHERE_LITERALS_H
#define LATH_QUERY_WHERE_LITERALS_H

#include "query/where_leaves.h"

/* The two are the same if the type has no value equal to the literal. */
typedef struct lath_gap {
    lath_scalar from;  /* the least value that is not below it */
    lath_scalar above; /* the least that is above it */
} lath_gap;

/* The literal is text or of the type's family. Bytes lie in `arena`. */
lath_status lath_literal_place(const lath_term *literal, const lath_type *type, lath_arena *arena,
                               lath_gap *out, lath_error *err);

#endif
