/* From physical values to those of the field's type, where the two differ. */
#ifndef LATH_PARQUET_READ_CONVERT_H
#define LATH_PARQUET_READ_CONVERT_H

#include "column/column.h"
#include "parquet/schema.h"

enum {
    LATH_PQ_INT96_FAR = 1,  /* outside the years 1677 to 2262, which nanoseconds can hold */
    LATH_PQ_INT96_FINE = 2, /* not a whole microsecond */
};

typedef struct lath_pq_conversion {
    const lath_pq_leaf *leaf;
    bool drops_nanoseconds; /* of INT96, on request */
    unsigned int96_seen;    /* while reading nanoseconds; a far value makes what was read void */
} lath_pq_conversion;

/* False where the bytes can be taken as they are. */
bool lath_pq_needs_conversion(const lath_pq_leaf *leaf);

/* `physical` is an array of the leaf's width, or a text column for BYTE_ARRAY. */
lath_status lath_pq_convert(lath_pq_conversion *conversion, const lath_column *physical, uint8_t *out,
                            lath_error *err);

/* The error for a fine value where the unit has to be microseconds. */
lath_status lath_pq_fail_int96_too_fine(lath_error *err);

#endif
