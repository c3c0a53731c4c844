/* A random sample of a column's values that does not depend on the order in which its batches come.
 *
 * A hash of its place in the input gives each row a height, of at least h with chance 2^-h. The sample is the
 * values of the rows at or above a floor: the lowest that leaves no more than its capacity. */
#ifndef LATH_QUERY_SAMPLE_H
#define LATH_QUERY_SAMPLE_H

#include "query/ordered.h"

/* Longer bytes are kept as this many, and then a hash of them all. */
enum { LATH_SAMPLED_BYTES = 64 };

/* All zero, with a capacity, is empty. */
typedef struct lath_sample {
    size_t capacity;
    unsigned floor;
    lath_buffer heights; /* a byte for each value */
    lath_buffer values;  /* words, or spans into `bytes` */
    lath_buffer bytes;
} lath_sample;

void lath_sample_free(lath_sample *sample);

/* Writes the heights of `count` rows of a piece, from its row `first` on. */
void lath_sample_heights(size_t piece, uint64_t first, size_t count, uint8_t *heights);

/* `heights` has LATH_PADDING spare bytes. */
lath_status lath_sample_add(lath_sample *sample, const lath_field *field, const lath_column *column,
                            const uint8_t *heights, lath_query_scratch *scratch, lath_error *err);
lath_status lath_sample_merge(lath_sample *sample, const lath_sample *other, lath_error *err);

/* The values in the shapes of query/ordered.h, as a column of int64 or of binary. */
static inline lath_column lath_sample_view(const lath_sample *sample) {
    return (lath_column){.form = sample->bytes.data ? LATH_FORM_SPANS : LATH_FORM_ARROW,
                         .length = sample->heights.size,
                         .values = sample->values.data,
                         .bytes = sample->bytes.data};
}

#endif
