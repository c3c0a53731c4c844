/* The definition and repetition levels of one data page. */
#ifndef LATH_PARQUET_READ_PAGE_LEVELS_H
#define LATH_PARQUET_READ_PAGE_LEVELS_H

#include "kernels/hybrid.h"
#include "parquet/read/pages.h"

enum { LATH_PQ_LEVEL_BLOCK = 2048 };

typedef struct lath_pq_page_levels {
    const lath_pq_node *node;
    lath_hybrid_decoder definition, repetition;
    size_t left; /* entries not yet passed */
    /* Only the start of the next row ends a row, so repetition levels are decoded a block ahead. */
    size_t ahead_at, ahead_end;
    lath_buffer ahead;
} lath_pq_page_levels;

/* `node` must be set. `*size` becomes the bytes that the levels take at the start of the body. */
lath_status lath_pq_levels_start(lath_pq_page_levels *levels, const lath_pq_page *page, lath_buffer *body,
                                 size_t *size, lath_error *err);

/* Whether starting rewrites the levels where they lie. */
bool lath_pq_levels_change_body(const lath_pq_page_levels *levels, const lath_pq_page *page);

/* Passes the entries of up to `*rows` rows, which it takes off `*rows`. If there are repetition levels and
 * `space` is not NULL, they are added to its batch. */
lath_status lath_pq_levels_pass(lath_pq_page_levels *levels, size_t *rows, lath_pq_workspace *space,
                                size_t *entries, lath_error *err);

/* The next three take the definition levels of entries that were passed, and count those with a value. */

lath_status lath_pq_levels_skip(lath_pq_page_levels *levels, size_t entries, size_t *values, lath_error *err);

/* Overwrites LATH_PADDING bytes past the levels. */
lath_status lath_pq_levels_read(lath_pq_page_levels *levels, size_t entries, uint8_t *out, size_t *values,
                                lath_error *err);

/* Where the maximum is 1, the levels are a validity bitmap already. Appends to one of `length` bits. */
lath_status lath_pq_levels_read_bits(lath_pq_page_levels *levels, size_t entries, uint8_t *bitmap,
                                     size_t length, size_t *values, lath_error *err);

#endif
