#include "base/compressor.h"

#include "base/file.h"

enum { BLOCK_BYTES = 1 << 20, BLOCKS_PER_WORKER = 2 };

typedef struct block {
    const uint8_t *bytes;
    size_t size;
    lath_buffer packed;
    lath_codec_context codecs;
} block;

struct lath_compressor {
    lath_codec codec;
    lath_crew *crew;
    int fd;
    bool has_written;
    lath_buffer rest; /* the start of a block; all others are compressed where the caller has them */
    size_t queued, capacity;
    block blocks[];
};

lath_status lath_compressor_open(lath_codec codec, lath_crew *crew, int fd, lath_compressor **out,
                                 lath_error *err) {
    size_t capacity = BLOCKS_PER_WORKER * lath_crew_workers(crew);
    *out = lath_alloc(1, sizeof **out + capacity * sizeof(block));
    if (!*out) return lath_fail_memory(err);
    **out = (lath_compressor){.codec = codec, .crew = crew, .fd = fd, .capacity = capacity};
    return LATH_OK;
}

void lath_compressor_close(lath_compressor *compressor) {
    if (!compressor) return;
    for (size_t i = 0; i < compressor->capacity; i++) {
        lath_buffer_free(&compressor->blocks[i].packed);
        lath_codec_context_free(&compressor->blocks[i].codecs);
    }
    lath_buffer_free(&compressor->rest);
    lath_free(compressor);
}

static lath_status pack_block(void *context, size_t index, size_t worker, lath_error *err) {
    (void)worker; /* which is why the caller need not know its own number */
    lath_compressor *compressor = context;
    block *b = &compressor->blocks[index];
    b->packed.size = 0;
    return lath_compress(&b->codecs, compressor->codec, 0, b->bytes, b->size, &b->packed, err);
}

static lath_status write_queue(lath_compressor *compressor, lath_error *err) {
    size_t count = compressor->queued;
    if (!count) return LATH_OK;
    compressor->queued = compressor->rest.size = 0;
    compressor->has_written = true;
    LATH_TRY(lath_crew_share(compressor->crew, 0, count, pack_block, compressor, err));
    for (const block *b = compressor->blocks; b < compressor->blocks + count; b++)
        LATH_TRY(lath_file_write(compressor->fd, b->packed.data, b->packed.size, err));
    return LATH_OK;
}

static lath_status enqueue(lath_compressor *compressor, const uint8_t *bytes, size_t size, lath_error *err) {
    block *b = &compressor->blocks[compressor->queued++];
    b->bytes = bytes;
    b->size = size;
    return compressor->queued == compressor->capacity ? write_queue(compressor, err) : LATH_OK;
}

lath_status lath_compressor_write(lath_compressor *compressor, const void *bytes, size_t size,
                                  lath_error *err) {
    lath_buffer *rest = &compressor->rest;
    const uint8_t *next = bytes, *end = next + size;
    size_t topping = LATH_MIN(size, BLOCK_BYTES - rest->size);
    LATH_TRY(lath_buffer_append(rest, next, topping, err));
    if (rest->size < BLOCK_BYTES) return LATH_OK;
    LATH_TRY(enqueue(compressor, rest->data, BLOCK_BYTES, err));
    for (next += topping; end - next >= BLOCK_BYTES; next += BLOCK_BYTES)
        LATH_TRY(enqueue(compressor, next, BLOCK_BYTES, err));
    LATH_TRY(write_queue(compressor, err));
    return lath_buffer_append(rest, next, (size_t)(end - next), err);
}

/* An empty file is neither gzip nor zstd, so no bytes still make a block. */
lath_status lath_compressor_finish(lath_compressor *compressor, lath_error *err) {
    if (compressor->has_written && !compressor->rest.size) return LATH_OK;
    LATH_TRY(lath_buffer_reserve(&compressor->rest, 0, err));
    LATH_TRY(enqueue(compressor, compressor->rest.data, compressor->rest.size, err));
    return write_queue(compressor, err);
}

void lath_compressor_restart(lath_compressor *compressor) {
    compressor->has_written = false;
    compressor->rest.size = 0;
}
