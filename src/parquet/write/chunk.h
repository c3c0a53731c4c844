/* Turns one leaf's staged rows into the compressed pages of a column chunk. */
#ifndef LATH_PARQUET_WRITE_CHUNK_H
#define LATH_PARQUET_WRITE_CHUNK_H

#include "parquet/write/bounds.h"
#include "parquet/write/dictionary.h"

typedef struct lath_page_summary {
    lath_stage_mark size;
    size_t stored_bytes; /* with the header */
    lath_pq_encoding encoding;
    lath_bounds bounds;
} lath_page_summary;

/* All zero is an empty chunk. It holds no file offsets. */
typedef struct lath_chunk {
    /* The dictionary page, if any, then the data pages lie in each lath_buffer of `parts`, then in `bytes`.
     */
    lath_buffer parts, bytes;
    size_t stored_bytes; /* in all of those */
    lath_buffer pages;   /* a lath_page_summary for each data page */
    lath_buffer hashes;  /* that wait to become `bloom` */
    lath_buffer bloom;
    size_t dictionary_bytes, uncompressed_bytes; /* with headers */
    size_t dictionary_entries;
    size_t text_bytes; /* of all byte arrays, decoded */
} lath_chunk;

static inline size_t lath_chunk_page_count(const lath_chunk *chunk) {
    return chunk->pages.size / sizeof(lath_page_summary);
}

static inline const lath_page_summary *lath_chunk_pages(const lath_chunk *chunk) {
    return (const lath_page_summary *)chunk->pages.data;
}

static inline size_t lath_chunk_part_count(const lath_chunk *chunk) {
    return chunk->parts.size / sizeof(lath_buffer);
}

static inline lath_buffer *lath_chunk_parts(const lath_chunk *chunk) {
    return (lath_buffer *)chunk->parts.data;
}

/* Keeps the memory, but for what it took from other chunks. */
void lath_chunk_clear(lath_chunk *chunk);
void lath_chunk_free(lath_chunk *chunk);

/* Adds the pages of another unfinished chunk, which has no parts, and is then fit only to be cleared. */
lath_status lath_chunk_take(lath_chunk *chunk, lath_chunk *other, lath_error *err);

/* One worker's state. All zero but for `plan` is ready for use. */
typedef struct lath_chunk_encoder {
    const lath_write_plan *plan;
    lath_dictionary dictionary;
    lath_codec_context codec;
    lath_buffer body, header, scratch;
} lath_chunk_encoder;

void lath_chunk_encoder_free(lath_chunk_encoder *encoder);

/* The calls below move rows from the stage to the chunk. Once a chunk has pages it gets no dictionary. */

/* Encodes the full pages of byte strings and floats that are no use to a dictionary, while they are still in
 * cache, and of any byte strings that pass `most_waiting` bytes. */
lath_status lath_chunk_spill(lath_chunk_encoder *encoder, const lath_leaf_plan *leaf, lath_stage *stage,
                             size_t most_waiting, lath_chunk *chunk, lath_error *err);

/* Encodes every row, without a dictionary. */
lath_status lath_chunk_flush(lath_chunk_encoder *encoder, const lath_leaf_plan *leaf, lath_stage *stage,
                             lath_chunk *chunk, lath_error *err);

/* Encodes every row, in the best encoding that is still open, and ends the chunk. */
lath_status lath_chunk_finish(lath_chunk_encoder *encoder, const lath_leaf_plan *leaf, lath_stage *stage,
                              lath_chunk *chunk, lath_error *err);

#endif
