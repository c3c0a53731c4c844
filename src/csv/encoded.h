/* Reads back the types that lath writes into a cell in a notation of their own: binary values with
 * escapes, and nested ones as JSON. Only a stated type is ever one of these. */
#ifndef LATH_CSV_ENCODED_H
#define LATH_CSV_ENCODED_H

#include "column/builder.h"

static inline bool lath_csv_is_encoded(const lath_type *type) {
    return type->id == LATH_TYPE_BINARY || type->id == LATH_TYPE_FIXED_BINARY || lath_type_is_nested(type);
}

/* Appends the cell's value. LATH_CORRUPT, with no message, means that it does not fit the builder's type;
 * the builder must then be cleared. */
lath_status lath_csv_append_encoded(lath_builder *builder, lath_bytes cell, lath_buffer *scratch,
                                    lath_error *err);

#endif
