/* What a file's statistics, page indexes and bloom filters say that a flat column holds.
 * Whatever is missing, of an unknown order, malformed or self-contradictory says nothing. */
#ifndef LATH_PARQUET_READ_STATISTICS_H
#define LATH_PARQUET_READ_STATISTICS_H

#include "column/predicate.h"
#include "parquet/footer.h"

/* A column in one row group. */
typedef struct lath_pq_chunk_guide {
    lath_input *input;
    const lath_pq_footer *footer;
    const lath_pq_leaf *leaf;
    const lath_pq_column_chunk *chunk; /* NULL if nothing can be known */
    int64_t rows;

    bool sought_bloom;
    uint64_t bloom_offset, bloom_blocks;

    const lath_pq_page_location *pages;
    size_t page_count; /* 0 without a page index */
    lath_pq_column_index index;
} lath_pq_chunk_guide;

lath_pq_chunk_guide lath_pq_guide_to(lath_input *input, const lath_pq_footer *footer, size_t group,
                                     size_t column);

/* Refers to `guide` for the bloom filter, which is read only when asked. */
lath_contents lath_pq_chunk_contents(lath_pq_chunk_guide *guide);

bool lath_pq_chunk_has_only_nulls(lath_pq_chunk_guide *guide);

/* Fails only for lack of memory, or if the input cannot be read. */
lath_status lath_pq_read_page_index(lath_pq_chunk_guide *guide, lath_arena *arena, lath_error *err);

/* The row after a page's last. */
int64_t lath_pq_page_end(const lath_pq_chunk_guide *guide, size_t page);
lath_contents lath_pq_page_contents(const lath_pq_chunk_guide *guide, size_t page);

#endif
