/* Other libraries' Arrow arrays, as lath's columns.
 *
 * The interface gives no sizes of buffers, so a producer is trusted that they are as long as its arrays say.
 * All else is checked: offsets, views, indices, UTF-8, precision and nulls. */
#ifndef LATH_COLUMN_ARROW_FOREIGN_H
#define LATH_COLUMN_ARROW_FOREIGN_H

#include "column/arrow/format.h"
#include "column/take.h"
#include <lath/arrow.h>

/* How a producer lays out a field. */
typedef struct lath_foreign {
    const lath_field *field;
    lath_layout layout;
    size_t size;    /* as in lath_arrow_format; for a dictionary or runs, the bytes of an index or an end */
    bool is_signed; /* of those */
    const struct lath_foreign *children; /* for a dictionary or runs, one: the values, of the same field */
    const char *unsupported;             /* a format in it that lath has no type for, else NULL */
} lath_foreign;

/* The result lies in `arena`. */
lath_status lath_foreign_from_schema(const struct ArrowSchema *schema, lath_arena *arena, lath_foreign *out,
                                     lath_error *err);

/* Checks what takes no look at the rows, and estimates the bytes of one once it is imported. */
lath_status lath_foreign_inspect(const lath_foreign *foreign, const struct ArrowArray *array, double *bytes,
                                 lath_error *err);

/* Some rows of an array, not counting its offset. */
typedef struct lath_picks {
    size_t count;
    int64_t first;       /* of consecutive rows */
    const int64_t *list; /* or, if this is not NULL, any rows; -1 gives a null */
} lath_picks;

typedef struct lath_importer {
    lath_stock stock;
    uint64_t batch; /* the number of the producer's, from 1 */
    size_t limit;   /* on the bytes or elements of a column; at most INT32_MAX */
    bool overfull;  /* the failure was for passing it, so fewer rows may do */
} lath_importer;

/* `array` has been inspected. `out` is in Arrow's layout or one of `forms`. It lies in the stock, or borrows
 * from the array where that is padded by its own later rows. */
lath_status lath_foreign_import(lath_importer *importer, const lath_foreign *foreign,
                                const struct ArrowArray *array, lath_picks picks, unsigned forms,
                                lath_column *out, lath_error *err);

#endif
