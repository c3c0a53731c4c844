/* Rows as bytes in the scratch file. A chunk is some rows of one partition: a part for each column, one
 * after the other. Numbers are held as narrowly as they allow, since the file's bytes cost the most. */
#ifndef LATH_PIPELINE_PARTITION_PACK_H
#define LATH_PIPELINE_PARTITION_PACK_H

#include "column/builder.h"
#include "column/take.h"

/* How a column's values of 8 bytes are held. All zero is as they are. */
typedef struct lath_packing {
    uint8_t width;
    uint8_t places; /* doubles are multiples of 10^-places */
} lath_packing;

/* Where it can, replaces the values of a column in Arrow's layout by narrower ones in `stock`. `*held` is
 * then a field of their width, and else a copy of `field`. */
lath_status lath_pack_narrow(const lath_field *field, lath_column *column, lath_stock *stock,
                             lath_packing *packing, lath_field *held, lath_error *err);

/* Appends the part for some rows of such a column. */
lath_status lath_pack(const lath_field *held, lath_packing packing, const lath_column *column, size_t first,
                      size_t count, lath_buffer *out, lath_error *err);

/* Appends the part at `*bytes` to a builder, and steps past it. `stock` is scratch space. */
lath_status lath_unpack(const uint8_t **bytes, size_t rows, lath_stock *stock, lath_builder *out,
                        lath_error *err);

#endif
