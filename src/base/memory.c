#include "base/memory.h"

#include "base/budget.h"
#include <stdalign.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The sanitizers follow only what malloc gives. GCC and Clang announce them in different ways. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#elif defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define IS_SANITIZED false
#endif

enum {
    CACHE_LINE = 64,
    LARGEST_SMALL_PAGE = 64 << 10,
    HUGE_PAGE = 2 << 20,
    ARENA_BLOCK = 16 << 10,
    DOUBLING_LIMIT = 16 << 20
};

/* Stands before what lath_alloc() gives. */
typedef struct receipt {
    alignas(max_align_t) lath_budget *budget;
    size_t size;
} receipt;

void *lath_alloc(size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 4) return NULL;
    receipt charged = {lath_budget_current(), sizeof charged + size};
    if (!lath_budget_charge(charged.budget, charged.size)) return NULL;
    receipt *start = calloc(1, charged.size);
    if (!start) {
        lath_budget_refund(charged.budget, charged.size);
        return NULL;
    }
    *start = charged;
    return start + 1;
}

void lath_free(void *memory) {
    if (!memory) return;
    receipt *start = (receipt *)memory - 1;
    lath_budget_refund(start->budget, start->size);
    free(start);
}

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/* Large buffers bypass malloc, which would keep the freed ones resident and mix them with small pages. */
static bool is_mapped(size_t size) { return !IS_SANITIZED && size > HUGE_PAGE / 2; }

/* A fault on one huge page costs far less than those on 512 small ones. */
static uint8_t *map_huge_pages(size_t size) {
    uint8_t *map = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED) return NULL;
    size_t before = round_up((uintptr_t)map, HUGE_PAGE) - (uintptr_t)map;
    if (before) munmap(map, before);
    munmap(map + before + size, HUGE_PAGE - before);
    madvise(map + before, size, MADV_HUGEPAGE);
    return map + before;
}

/* Not by aligned_alloc, which in glibc passes by the thread's cache and splits a chunk each time. The byte
 * before the data says how far it is from the start. */
static uint8_t *take_from_heap(size_t size) {
    uint8_t *start = malloc(size + CACHE_LINE);
    if (!start) return NULL;
    size_t distance = CACHE_LINE - (uintptr_t)start % CACHE_LINE;
    start[distance - 1] = (uint8_t)distance;
    return start + distance;
}

static void return_to_heap(uint8_t *data) {
    if (data) free(data - data[-1]);
}

/* Moving the pages saves copying them, and faulting as many new ones. */
static lath_status extend_mapping(lath_buffer *buffer, size_t size, lath_error *err) {
    uint8_t *data = mremap(buffer->data, buffer->capacity + LATH_PADDING, size, MREMAP_MAYMOVE);
    if (data == MAP_FAILED) return lath_fail_memory(err);
    *buffer = (lath_buffer){data, buffer->size, .capacity = size - LATH_PADDING};
    return LATH_OK;
}

static lath_status move_to_larger(lath_buffer *buffer, size_t size, lath_error *err) {
    uint8_t *data = is_mapped(size) ? map_huge_pages(size) : take_from_heap(size);
    if (!data) return lath_fail_memory(err);
    if (buffer->data) memcpy(data, buffer->data, buffer->size);
    return_to_heap(buffer->data);
    *buffer = (lath_buffer){data, buffer->size, .capacity = size - LATH_PADDING};
    return LATH_OK;
}

static lath_status leave_lent_memory(lath_buffer *buffer, size_t extra, lath_error *err) {
    lath_buffer own = {0};
    LATH_TRY(lath_buffer_grow(&own, buffer->size + extra, err));
    memcpy(own.data, buffer->data, buffer->size);
    own.size = buffer->size;
    *buffer = own;
    return LATH_OK;
}

/* `size` includes the padding. */
static lath_status enlarge(lath_buffer *buffer, size_t size, lath_error *err) {
    lath_budget *budget = buffer->budget ? buffer->budget : lath_budget_current();
    size_t old_size = buffer->capacity + LATH_PADDING, charge = size - (buffer->budget ? old_size : 0);
    if (!lath_budget_charge(budget, charge)) return lath_fail_memory(err);
    lath_status status =
        is_mapped(old_size) ? extend_mapping(buffer, size, err) : move_to_larger(buffer, size, err);
    if (status == LATH_OK) buffer->budget = budget;
    else lath_budget_refund(budget, charge);
    return status;
}

lath_status lath_buffer_grow(lath_buffer *buffer, size_t extra, lath_error *err) {
    if (extra > SIZE_MAX / 4 - buffer->size) return lath_fail_memory(err);
    if (buffer->is_lent) return leave_lent_memory(buffer, extra, err);
    /* Spare room is charged too, so a large buffer takes less of it. */
    size_t spare = buffer->capacity > DOUBLING_LIMIT ? buffer->capacity / 4 : buffer->capacity;
    size_t size =
        round_up(LATH_MAX(buffer->size + extra, buffer->capacity + spare) + LATH_PADDING, CACHE_LINE);
    /* A huge page is resident as a whole, so doubling alone must not lead to one. */
    if (!is_mapped(buffer->size + extra + LATH_PADDING) && is_mapped(size)) size = HUGE_PAGE / 2;
    return enlarge(buffer, is_mapped(size) ? round_up(size, HUGE_PAGE) : size, err);
}

lath_status lath_buffer_replace(lath_buffer *buffer, size_t capacity, lath_error *err) {
    lath_buffer_free(buffer);
    if (capacity > SIZE_MAX / 4) return lath_fail_memory(err);
    size_t size = capacity + LATH_PADDING;
    return enlarge(buffer, round_up(size, is_mapped(size) ? LARGEST_SMALL_PAGE : CACHE_LINE), err);
}

lath_status lath_buffer_append(lath_buffer *buffer, const void *bytes, size_t size, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(buffer, size, err));
    if (size) memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    return LATH_OK;
}

void lath_buffer_free(lath_buffer *buffer) {
    if (buffer->is_lent) *buffer = (lath_buffer){0};
    size_t size = buffer->capacity + LATH_PADDING;
    lath_budget_refund(buffer->budget, size);
    if (is_mapped(size)) munmap(buffer->data, size);
    else return_to_heap(buffer->data);
    *buffer = (lath_buffer){0};
}

struct lath_arena_block {
    struct lath_arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) uint8_t bytes[];
};

void *lath_arena_alloc(lath_arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 4) return NULL;
    if (!IS_SANITIZED) size = round_up(size, alignof(max_align_t));
    struct lath_arena_block *block = arena->newest;
    if (IS_SANITIZED || !block || size > block->capacity - block->used) {
        /* A large object gets a block of its own, so that the room in the newest one is not lost. */
        bool alone = IS_SANITIZED || size > ARENA_BLOCK / 4;
        struct lath_arena_block **link = alone && block ? &block->older : &arena->newest;
        size_t capacity = alone ? size : ARENA_BLOCK;
        block = lath_alloc(1, sizeof *block + capacity);
        if (!block) return NULL;
        block->capacity = capacity;
        block->older = *link;
        *link = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

char *lath_arena_text(lath_arena *arena, const void *bytes, size_t size) {
    char *text = lath_arena_alloc(arena, size + 1, 1);
    if (text && size) memcpy(text, bytes, size);
    return text;
}

void lath_arena_free(lath_arena *arena) {
    while (arena->newest) {
        struct lath_arena_block *block = arena->newest;
        arena->newest = block->older;
        lath_free(block);
    }
}
