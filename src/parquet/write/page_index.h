/* The two indexes that let a reader skip pages of a chunk. Each call appends one, serialised. */
#ifndef LATH_PARQUET_WRITE_PAGE_INDEX_H
#define LATH_PARQUET_WRITE_PAGE_INDEX_H

#include "parquet/write/chunk.h"

/* `offset` is where the chunk starts in the file. */
lath_status lath_offset_index_append(const lath_chunk *chunk, uint64_t offset, lath_buffer *scratch,
                                     lath_buffer *out, lath_error *err);

/* Every page with values must have known bounds. */
lath_status lath_column_index_append(const lath_leaf_plan *leaf, const lath_chunk *chunk,
                                     lath_buffer *scratch, lath_buffer *out, lath_error *err);

#endif
