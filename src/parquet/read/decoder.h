/* The values of one page, in any encoding, as their physical type. Nulls are not among them. */
#ifndef LATH_PARQUET_READ_DECODER_H
#define LATH_PARQUET_READ_DECODER_H

#include "column/column.h"
#include "kernels/delta.h"
#include "kernels/hybrid.h"
#include "parquet/read/workspace.h"
#include "parquet/schema.h"

typedef struct lath_pq_decoder {
    const lath_pq_leaf *leaf;
    lath_pq_workspace *space;
    int32_t encoding;
    bool started;      /* a page of nulls may lack even a header, so none is read until a value is needed */
    uint8_t *at, *end; /* of a padded page, which decoding may change unless it `is_shared` */
    bool is_shared;
    size_t taken;
    lath_hybrid_decoder runs; /* of dictionary indices or booleans */
    lath_delta_decoder deltas, prefixes;
    lath_buffer built; /* by DELTA_BYTE_ARRAY; it ends with the previous value */
    size_t previous_size;
    lath_buffer bounds; /* of the text that was last read */
} lath_pq_decoder;

/* Its members up to `space` must be set. The previous value of DELTA_BYTE_ARRAY is kept. */
void lath_pq_decoder_reset(lath_pq_decoder *decoder, int32_t encoding, uint8_t *bytes, size_t size,
                           bool is_shared);
void lath_pq_decoder_free(lath_pq_decoder *decoder);

/* Comes before the calls below, and before any use of `runs` for indices. */
lath_status lath_pq_decoder_start(lath_pq_decoder *decoder, lath_error *err);

lath_status lath_pq_decoder_skip(lath_pq_decoder *decoder, size_t count, lath_error *err);

/* Overwrites LATH_PADDING bytes past the values. */
lath_status lath_pq_decode_fixed(lath_pq_decoder *decoder, size_t count, uint8_t *out, lath_error *err);

/* Gives the place of PLAIN values in the page, where they need not be aligned. */
lath_status lath_pq_lend_fixed(lath_pq_decoder *decoder, size_t count, const void **values, lath_error *err);

/* Gives offsets or spans, which lie in `bounds`, and validates a string column. Valid until the next call. */
lath_status lath_pq_decode_text(lath_pq_decoder *decoder, size_t count, lath_column *out, lath_error *err);

#endif
