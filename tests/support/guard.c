#include "support/guard.h"

#include <sys/mman.h>
#include <unistd.h>

#include "support/test.h"

/* Mappings are kept for reuse: under emulation, making one costs far more than a test case. */
typedef struct region {
    uint8_t *start; /* between two inaccessible pages */
    size_t capacity;
    uint8_t *memory; /* what was handed out, or NULL while the region is free */
    size_t size;
} region;

enum { MAX_REGIONS = 256, MARGIN = 128 };
static region regions[MAX_REGIONS];

static void map_region(region *r, size_t capacity) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (r->capacity = page; r->capacity < capacity;) r->capacity *= 2;
    uint8_t *mapping = mmap(NULL, r->capacity + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mapping != MAP_FAILED, "cannot map %zu bytes", capacity);
    r->start = mapping + page;
    CHECK(mprotect(r->start, r->capacity, PROT_READ | PROT_WRITE) == 0, "cannot unprotect a mapping");
}

static uint8_t *take(size_t size, bool at_start) {
    region *r = regions;
    while (r->memory || (r->start && r->capacity < size + MARGIN)) {
        r++;
        CHECK(r < regions + MAX_REGIONS, "too many guarded buffers are in use");
    }
    if (!r->start) map_region(r, size + MARGIN);
    r->memory = at_start ? r->start : r->start + r->capacity - size;
    r->size = size;
    memset(at_start ? r->memory : r->memory - MARGIN, GUARD_FILL, size + MARGIN);
    return r->memory;
}

void *guarded_alloc(size_t size) { return take(size, false); }

void *guarded_copy(const void *bytes, size_t size) { return memcpy(take(size, false), bytes, size); }

void *guarded_copy_at_start(const void *bytes, size_t size) { return memcpy(take(size, true), bytes, size); }

void guarded_free(void *memory) {
    region *r = regions;
    while (r->memory != memory) {
        r++;
        CHECK(r < regions + MAX_REGIONS, "not a guarded buffer");
    }
    const uint8_t *margin = r->memory == r->start ? r->memory + r->size : r->memory - MARGIN;
    r->memory = NULL;
    CHECK(margin[0] == GUARD_FILL && memcmp(margin, margin + 1, MARGIN - 1) == 0,
          "a byte outside a buffer of %zu was written", r->size);
}
