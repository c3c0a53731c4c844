/* State as bytes, for another process of the same build. A failure sticks, and is asked for once at the end.
 */
#ifndef LATH_BASE_WIRE_H
#define LATH_BASE_WIRE_H

#include "base/memory.h"

/* All zero is empty. The owner frees `bytes`. */
typedef struct lath_wire_out {
    lath_buffer bytes;
    bool failed;
} lath_wire_out;

void lath_wire_put(lath_wire_out *out, const void *bytes, size_t size);
void lath_wire_put_number(lath_wire_out *out, uint64_t number);

/* Makes what follows aligned for any type. The reader skips the gap. */
void lath_wire_align(lath_wire_out *out);

/* Goes with its size, aligned for any type. */
void lath_wire_put_block(lath_wire_out *out, const void *bytes, size_t size);

/* `text` may be NULL. */
void lath_wire_put_text(lath_wire_out *out, const char *text);
lath_status lath_wire_written(const lath_wire_out *out, lath_error *err);

/* A view of a lath_buffer, or of a block in one. After a failure all that is read is zero or empty. */
typedef struct lath_wire_in {
    const uint8_t *data;
    size_t size, at;
    bool failed;
} lath_wire_in;

static inline lath_wire_in lath_wire_view(const lath_buffer *bytes) {
    return (lath_wire_in){.data = bytes->data, .size = bytes->size};
}

/* Returns whether all is well so far. */
static inline bool lath_wire_require(lath_wire_in *in, bool condition) {
    in->failed |= !condition;
    return !in->failed;
}

/* The same for a bool in a struct that was read whole, which may be any byte. */
static inline bool lath_wire_require_bool(lath_wire_in *in, const bool *flag) {
    return lath_wire_require(in, *(const uint8_t *)flag <= 1);
}

void lath_wire_get(lath_wire_in *in, void *out, size_t size);
uint64_t lath_wire_get_number(lath_wire_in *in, uint64_t most);
void lath_wire_skip_gap(lath_wire_in *in);
lath_wire_in lath_wire_get_block(lath_wire_in *in);
const char *lath_wire_get_text(lath_wire_in *in);

/* A block of at most `most` items, in place. */
const void *lath_wire_get_items(lath_wire_in *in, size_t item_size, size_t most, size_t *count);
lath_status lath_wire_read(const lath_wire_in *in, lath_error *err);

#endif
