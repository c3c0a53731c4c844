/* The encoder calls exit() if its allocator returns NULL. This allocator jumps out of the encoder instead,
 * and keeps a list of the blocks that are then to be freed. */
#include "base/brotli.h"

#include "base/bits.h"
#include <brotli/encode.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct block {
    LIST_ENTRY(block) links;
    alignas(max_align_t) uint8_t bytes[];
} block;

typedef struct allocator {
    LIST_HEAD(, block) blocks;
    jmp_buf no_memory;
} allocator;

static void *allocate(void *context, size_t size) {
    allocator *a = context;
    block *fresh = malloc(sizeof *fresh + size);
    if (!fresh) longjmp(a->no_memory, 1);
    LIST_INSERT_HEAD(&a->blocks, fresh, links);
    return fresh->bytes;
}

static void release(void *context, void *bytes) {
    (void)context;
    if (!bytes) return;
    block *old = (block *)((uint8_t *)bytes - offsetof(block, bytes));
    LIST_REMOVE(old, links);
    free(old);
}

static size_t encode(allocator *a, int level, const uint8_t *bytes, size_t size, uint8_t *out, size_t room) {
    BrotliEncoderState *encoder = BrotliEncoderCreateInstance(allocate, release, a);
    BrotliEncoderSetParameter(encoder, BROTLI_PARAM_QUALITY, (uint32_t)LATH_MIN(level, BROTLI_MAX_QUALITY));
    BrotliEncoderSetParameter(encoder, BROTLI_PARAM_SIZE_HINT, (uint32_t)size);
    size_t left = room;
    BrotliEncoderCompressStream(encoder, BROTLI_OPERATION_FINISH, &size, &bytes, &left, &out, NULL);
    size_t made = BrotliEncoderIsFinished(encoder) ? room - left : 0;
    BrotliEncoderDestroyInstance(encoder);
    return made;
}

/* The allocator lies outside this function, whose own variables a jump may reset. */
static size_t try_encoding(allocator *a, int level, const void *bytes, size_t size, uint8_t *out,
                           size_t room) {
    if (setjmp(a->no_memory)) return 0;
    return encode(a, level, bytes, size, out, room);
}

size_t lath_brotli_compress(int level, const void *bytes, size_t size, uint8_t *out, size_t room) {
    allocator a = {0};
    size_t made = try_encoding(&a, level, bytes, size, out, room);
    for (block *left = LIST_FIRST(&a.blocks), *next; left; left = next) {
        next = LIST_NEXT(left, links);
        free(left);
    }
    return made;
}
