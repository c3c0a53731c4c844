/* From physical values to those of the field's type, where the two differ. */
#ifndef LATH_PARQUET_READ_CONVERT_H
#define LATH_PARQUET_READ_CONVERT_H

#include "column/column.h"
#include "parquet/schema.h"

typedef struct lath_pq_conversion {
    const lath_pq_leaf *leaf;
    bool drops_nanoseconds; /* of INT96, on request */
    bool overflowed;        /* an INT96 value did not fit nanoseconds, so what was read is void */
} lath_pq_conversion;

/* False where the bytes can be taken as they are. */
bool lath_pq_needs_conversion(const lath_pq_leaf *leaf);

/* `physical` is an array of the leaf's width, or a text column for BYTE_ARRAY. */
lath_status lath_pq_convert(lath_pq_conversion *conversion, const lath_column *physical, uint8_t *out,
                            lath_error *err);

#endif
