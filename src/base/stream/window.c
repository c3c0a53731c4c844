/* The lock is held neither to decode nor to copy, so one thread decodes while the others parse. */
#include "base/stream/window.h"

#include "base/lookout.h"

enum { BLOCK_BYTES = 256 << 10 };

typedef struct stream_block {
    struct stream_block *next_spare;
    uint8_t bytes[BLOCK_BYTES];
} stream_block;

struct lath_window {
    pthread_mutex_t lock;
    pthread_cond_t grown;
    lath_reader *reader;
    lath_buffer blocks;   /* stream_block pointers; all blocks but the stream's last are full */
    uint64_t first_block; /* its number in the stream */
    uint64_t decoded;
    stream_block *spare;
    bool decoding, ended;
    lath_status status; /* for every read that passes `decoded` once the stream has ended */
    lath_error error;
};

static stream_block **held_blocks(const lath_window *window) { return (void *)window->blocks.data; }
static size_t held_count(const lath_window *window) { return window->blocks.size / sizeof(stream_block *); }

static void drop_blocks(lath_window *window, size_t count) {
    if (!count) return;
    stream_block **blocks = held_blocks(window);
    for (size_t i = 0; i < count; i++) {
        blocks[i]->next_spare = window->spare;
        window->spare = blocks[i];
    }
    window->blocks.size -= count * sizeof(stream_block *);
    memmove((void *)blocks, (void *)(blocks + count), window->blocks.size);
    window->first_block += count;
}

static lath_status add_block(lath_window *window, stream_block **block, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&window->blocks, sizeof(stream_block *), err));
    *block = window->spare ? window->spare : lath_alloc(1, sizeof(stream_block));
    if (!*block) return lath_fail_memory(err);
    window->spare = (*block)->next_spare;
    return lath_buffer_append(&window->blocks, (void *)block, sizeof(stream_block *), err);
}

static void decode_block(lath_window *window) {
    stream_block *block = NULL;
    size_t got = 0;
    lath_status status = add_block(window, &block, &window->error);
    if (status == LATH_OK) {
        window->decoding = true;
        pthread_mutex_unlock(&window->lock);
        status = window->reader->read(window->reader, block->bytes, BLOCK_BYTES, &got, &window->error);
        pthread_mutex_lock(&window->lock);
        window->decoding = false;
    }
    window->decoded += got;
    window->status = status;
    window->ended = got < BLOCK_BYTES || status != LATH_OK;
    pthread_cond_broadcast(&window->grown);
}

/* Finds the bytes from `offset` to the end of their block; there are none past the end of the stream. */
static lath_status locate(lath_window *window, uint64_t offset, const uint8_t **bytes, size_t *size,
                          lath_error *err) {
    while (offset >= window->decoded && !window->ended) {
        if (window->decoding) lath_await_change(&window->grown, &window->lock);
        else decode_block(window);
    }
    if (offset >= window->decoded) {
        if (window->status != LATH_OK) *err = window->error;
        return window->status;
    }
    uint64_t number = offset / BLOCK_BYTES;
    if (number < window->first_block)
        return lath_fail(err, LATH_IO, "cannot go back to an earlier part of the stream");
    *bytes = held_blocks(window)[number - window->first_block]->bytes + offset % BLOCK_BYTES;
    *size = (size_t)(LATH_MIN(window->decoded, (number + 1) * BLOCK_BYTES) - offset);
    return LATH_OK;
}

lath_status lath_window_read(lath_window *window, uint64_t offset, size_t size, uint8_t *out, size_t *got,
                             lath_error *err) {
    for (*got = 0; *got < size;) {
        const uint8_t *bytes = NULL;
        size_t count = 0;
        pthread_mutex_lock(&window->lock);
        lath_status status = locate(window, offset + *got, &bytes, &count, err);
        pthread_mutex_unlock(&window->lock);
        if (!count) return status;
        count = LATH_MIN(count, size - *got);
        memcpy(out + *got, bytes, count);
        *got += count;
    }
    return LATH_OK;
}

void lath_window_release(lath_window *window, uint64_t offset) {
    pthread_mutex_lock(&window->lock);
    uint64_t first_kept = LATH_MIN(offset, window->decoded) / BLOCK_BYTES;
    if (first_kept > window->first_block) drop_blocks(window, (size_t)(first_kept - window->first_block));
    pthread_mutex_unlock(&window->lock);
}

bool lath_window_has_released(const lath_window *window) { return window->first_block > 0; }

void lath_window_rewind(lath_window *window) {
    if (!lath_window_has_released(window)) return;
    drop_blocks(window, held_count(window));
    window->first_block = window->decoded = 0;
    window->ended = false;
    window->reader->rewind(window->reader);
}

lath_status lath_window_open(lath_reader *reader, lath_window **out, lath_error *err) {
    lath_window *window = lath_alloc(1, sizeof *window);
    if (!window) return lath_fail_memory(err);
    pthread_mutex_init(&window->lock, NULL);
    pthread_cond_init(&window->grown, NULL);
    window->reader = reader;
    *out = window;
    return LATH_OK;
}

void lath_window_close(lath_window *window) {
    if (!window) return;
    drop_blocks(window, held_count(window));
    while (window->spare) {
        stream_block *block = window->spare;
        window->spare = block->next_spare;
        lath_free(block);
    }
    lath_buffer_free(&window->blocks);
    pthread_cond_destroy(&window->grown);
    pthread_mutex_destroy(&window->lock);
    lath_free(window);
}
