/* What the parts of the import share. */
#ifndef LATH_COLUMN_ARROW_FOREIGN_ROWS_H
#define LATH_COLUMN_ARROW_FOREIGN_ROWS_H

#include "column/arrow/foreign.h"
#include "kernels/narrow.h"

/* The buffers of an array. */
enum { LATH_VALIDITY_BUFFER, LATH_VALUE_BUFFER, LATH_THIRD_BUFFER };
enum { LATH_VIEW_BYTES = 16 };

/* One array on its way to a column. */
typedef struct lath_import {
    lath_importer *importer;
    const lath_foreign *foreign;
    const struct ArrowArray *array;
    lath_picks picks;
    const uint8_t *present; /* NULL, or a bit for each pick, clear where a struct above it is null */
    lath_column *out;
    lath_error *err;
    unsigned forms;
} lath_import;

/* Where the i-th pick lies in the buffers. Not for a pick of -1. */
static inline size_t lath_import_place(const lath_import *im, size_t i) {
    return (size_t)(im->array->offset + (im->picks.list ? im->picks.list[i] : im->picks.first + (int64_t)i));
}

static inline size_t lath_foreign_offset_bytes(const lath_foreign *foreign) {
    return foreign->layout == LATH_LAYOUT_LARGE || foreign->layout == LATH_LAYOUT_LARGE_VIEW ? 8 : 4;
}

static inline int64_t lath_foreign_integer(const struct ArrowArray *array, size_t buffer, size_t place,
                                           size_t width) {
    return lath_load_signed((const uint8_t *)array->buffers[buffer] + place * width, width);
}

/* The offset after the array's last row. */
static inline int64_t lath_foreign_last_offset(const lath_foreign *foreign, const struct ArrowArray *array) {
    return lath_foreign_integer(array, LATH_VALUE_BUFFER, (size_t)(array->offset + array->length),
                                lath_foreign_offset_bytes(foreign));
}

/* Declares `name` as room for `count` items in the stock, or returns for lack of memory. */
#define LATH_IMPORT_ROOM(im, type, name, count)                                                              \
    __typeof__(type) *const name =                                                                           \
        lath_stock_alloc(&(im)->importer->stock, (count) * sizeof(type), (im)->err);                         \
    if (!(name)) return LATH_NO_MEMORY

/* Fails if a column of so many bytes or elements would pass the importer's limit. */
lath_status lath_import_check_size(const lath_import *im, uint64_t size);

lath_status lath_import_fail_offsets(const lath_import *im);

/* Each fills in the values of a column whose length and validity are set. */
lath_status lath_import_fixed(const lath_import *im);
lath_status lath_import_text(const lath_import *im);

#endif
