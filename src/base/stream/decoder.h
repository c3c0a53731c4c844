/* A reader that passes another reader's bytes through a library's streaming call. */
#ifndef LATH_BASE_STREAM_DECODER_H
#define LATH_BASE_STREAM_DECODER_H

#include "base/stream/reader.h"

/* Bytes still to be taken, or room still to be filled. Under 4 GiB. */
typedef struct lath_flow {
    uint8_t *next;
    size_t left;
} lath_flow;

static inline void lath_flow_advance(lath_flow *flow, size_t count) {
    flow->next += count;
    flow->left -= count;
}

typedef struct lath_decoder_ops {
    /* `out` has room for any one character. Moving neither flow asks for more input. */
    lath_status (*step)(void *state, lath_flow *in, lath_flow *out, lath_error *err);
    /* Fails unless the input may end here, with `unread` bytes that `step` left. */
    lath_status (*finish)(void *state, size_t unread, lath_flow *out, lath_error *err);
    void (*reset)(void *state);
    void (*free)(void *state);
} lath_decoder_ops;

/* Resets `state` and takes it over, even on failure. */
lath_status lath_chain_decoder(lath_reader **chain, const lath_decoder_ops *ops, void *state,
                               lath_error *err);

#endif
