/* Collects the values of one leaf for a batch, page after page, and then moves them to their rows.
 *
 * Text and PLAIN values stay in their page, and indices stay indices, for as long as the batch has nothing
 * else. */
#ifndef LATH_PARQUET_READ_VALUES_H
#define LATH_PARQUET_READ_VALUES_H

#include "column/builder.h"
#include "parquet/read/convert.h"
#include "parquet/read/decoder.h"

typedef struct lath_pq_values {
    lath_pq_decoder *decoder; /* where they come from */
    lath_pq_conversion *conversion;
    size_t width; /* 1 for a boolean, 0 for text */
    bool converts;
    unsigned forms;       /* that the result may have */
    size_t count;         /* the owned ones, then the lent ones */
    size_t longest_entry; /* of the dictionary, if that holds text */
    lath_buffer fixed, indices;
    lath_builder text;
    lath_column lent;
} lath_pq_values;

/* They are all zero, or were those of another leaf and keep that memory. Free them after a failure too. */
lath_status lath_pq_values_aim(lath_pq_values *values, lath_pq_decoder *decoder,
                               lath_pq_conversion *conversion, unsigned forms, lath_error *err);
void lath_pq_values_free(lath_pq_values *values);
void lath_pq_values_clear(lath_pq_values *values);

/* Whether PLAIN has them in their final layout, so that those of a page without levels are not copied. */
bool lath_pq_values_lie_in_page(const lath_pq_values *values);

/* Takes values from the decoder's page, which holds indices if there is a `dictionary`. */
lath_status lath_pq_values_add(lath_pq_values *values, size_t count, const lath_column *dictionary,
                               lath_error *err);

/* Comes before the decoder's page is replaced. */
lath_status lath_pq_values_leave_page(lath_pq_values *values, lath_error *err);

/* Gives a column of `rows` rows, where `validity` marks those with a value, but leaves its nulls unset.
 * Booleans are still bytes. */
lath_status lath_pq_values_finish(lath_pq_values *values, const uint8_t *validity, size_t rows,
                                  lath_column *out, lath_error *err);

#endif
