/* What every target includes. A target draws its choices from the first bytes of the input. */
#ifndef LATH_FUZZ_FUZZ_H
#define LATH_FUZZ_FUZZ_H

#include "support/trial.h"
#include "text/cursor.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each target defines it. */
void fuzz(lath_cursor input);

/* For calls that only lack of memory can fail. They may name `err`. */
#define MUST(call)                                                                                           \
    do {                                                                                                     \
        lath_error err;                                                                                      \
        REQUIRE((call) == LATH_OK, "%s", err.message);                                                       \
    } while (0)

/* Past the end of the input, every byte is 0. */
static inline uint8_t draw_byte(lath_cursor *c) { return c->at < c->end ? *c->at++ : 0; }

static inline uint16_t draw_short(lath_cursor *c) {
    uint8_t low = draw_byte(c);
    return (uint16_t)(low | draw_byte(c) << 8);
}

#define DRAW_FROM(cursor, array) ((array)[draw_byte(cursor) % LATH_COUNT_OF(array)])

/* Fewer at the end of the input. */
static inline lath_bytes draw_bytes(lath_cursor *c, size_t size) {
    lath_bytes bytes = {c->at, LATH_MIN(size, (size_t)(c->end - c->at))};
    c->at += bytes.size;
    return bytes;
}

static inline lath_bytes draw_rest(lath_cursor *c) { return draw_bytes(c, SIZE_MAX); }

/* Up to the next `mark`, which is passed over, or else to the end. */
static inline lath_bytes draw_until(lath_cursor *c, uint8_t mark) {
    const uint8_t *found = memchr(c->at, mark, (size_t)(c->end - c->at));
    lath_bytes bytes = found ? draw_bytes(c, (size_t)(found - c->at)) : draw_rest(c);
    draw_byte(c);
    return bytes;
}

static inline void append(lath_buffer *out, lath_bytes bytes) {
    MUST(lath_buffer_append(out, bytes.data, bytes.size, &err));
}

/* Copies for the caller to free: with not a byte to spare, so that an overread is seen, and with a NUL. */
uint8_t *exact_copy(lath_bytes bytes);
char *text_copy(lath_bytes bytes);

/* A file that seeds.py made. It stays in memory. */
lath_bytes load_fixture(const char *name);

#endif
