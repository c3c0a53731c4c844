/* Parquet's split-block bloom filters. */
#ifndef LATH_PARQUET_BLOOM_H
#define LATH_PARQUET_BLOOM_H

#include "base/memory.h"

enum { LATH_BLOOM_BLOCK_BYTES = 32 };

/* Of a PLAIN value, without the length of a byte array. */
uint64_t lath_bloom_hash(const void *value, size_t size);

/* Which of a filter's `blocks` holds this hash, so that a reader need fetch no other. */
static inline size_t lath_bloom_block_of(uint64_t hash, size_t blocks) { return (hash >> 32) * blocks >> 32; }

bool lath_bloom_block_may_hold(const uint8_t block[LATH_BLOOM_BLOCK_BYTES], uint64_t hash);

/* Replaces `out` with a filter that wrongly holds about 1% of other hashes. Repeats do not enlarge it. */
lath_status lath_bloom_build(const uint64_t *hashes, size_t count, lath_buffer *out, lath_error *err);

#endif
