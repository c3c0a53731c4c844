/* All of the library's memory comes from here, and counts against the thread's budget (base/budget.h). */
#ifndef LATH_BASE_MEMORY_H
#define LATH_BASE_MEMORY_H

#include "base/bits.h"
#include "base/error.h"

/* Zeroed memory for `count` items, or NULL. A count of zero is fine. */
void *lath_alloc(size_t count, size_t item_size);
void lath_free(void *memory);

/* Growing bytes, 64-byte aligned and followed by LATH_PADDING spare ones; large ones lie on huge pages.
 * All zero is an empty buffer. Set `size` to 0 to use it again. */
typedef struct lath_buffer {
    uint8_t *data;
    size_t size, capacity;
    struct lath_budget *budget; /* that is charged for it */
    bool is_lent; /* the memory is someone else's, so it is left behind on growing, and never freed */
} lath_buffer;

lath_status lath_buffer_grow(lath_buffer *buffer, size_t extra, lath_error *err);

/* Makes room for `extra` bytes after `size`. Only the first `size` bytes survive a move. */
static inline lath_status lath_buffer_reserve(lath_buffer *buffer, size_t extra, lath_error *err) {
    if (LATH_LIKELY(buffer->data && extra <= buffer->capacity - buffer->size)) return LATH_OK;
    return lath_buffer_grow(buffer, extra, err);
}

/* Swaps the buffer for an empty one with hardly more room than `capacity`, where growing would round that up
 * to whole huge pages. */
lath_status lath_buffer_replace(lath_buffer *buffer, size_t capacity, lath_error *err);

lath_status lath_buffer_append(lath_buffer *buffer, const void *bytes, size_t size, lath_error *err);
void lath_buffer_free(lath_buffer *buffer);

/* Many small objects that are freed together. All zero is an empty arena. */
typedef struct lath_arena {
    struct lath_arena_block *newest;
} lath_arena;

/* Zeroed and aligned for any type, or NULL. */
void *lath_arena_alloc(lath_arena *arena, size_t count, size_t item_size);

/* A copy with a NUL after it, or NULL. */
char *lath_arena_text(lath_arena *arena, const void *bytes, size_t size);
void lath_arena_free(lath_arena *arena);

#endif
