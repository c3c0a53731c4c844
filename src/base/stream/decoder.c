#include "base/stream/decoder.h"

enum { FEED_BYTES = 64 << 10, SPILL_BYTES = 16, MAX_STEP_BYTES = 1 << 30 };

typedef struct decoder {
    lath_reader base;
    lath_reader *upstream;
    const lath_decoder_ops *ops;
    void *state;
    lath_flow in, spilled;
    bool upstream_ended;
    /* An upstream failure waits here until the bytes before it are decoded. */
    lath_status upstream_status;
    lath_error upstream_error;
    uint8_t spill[SPILL_BYTES]; /* takes a character that would straddle the end of a read */
    uint8_t feed[FEED_BYTES];
} decoder;

static void refill(decoder *d) {
    memmove(d->feed, d->in.next, d->in.left);
    size_t room = FEED_BYTES - d->in.left, got = 0;
    d->upstream_status = d->upstream->read(d->upstream, d->feed + d->in.left, room, &got, &d->upstream_error);
    d->upstream_ended = got < room || d->upstream_status != LATH_OK;
    d->in = (lath_flow){d->feed, d->in.left + got};
}

/* Puts some bytes in `out`, or none at the end. */
static lath_status decode_some(decoder *d, lath_flow *out, lath_error *err) {
    for (size_t room = out->left; out->left == room;) {
        size_t unread = d->in.left;
        LATH_TRY(d->ops->step(d->state, &d->in, out, err));
        if (d->in.left < unread || out->left < room) continue;
        if (!d->upstream_ended) {
            refill(d);
            continue;
        }
        if (d->upstream_status == LATH_OK) return d->ops->finish(d->state, unread, out, err);
        *err = d->upstream_error;
        return d->upstream_status;
    }
    return LATH_OK;
}

static size_t take_spilled(decoder *d, uint8_t *out, size_t size) {
    size = LATH_MIN(size, d->spilled.left);
    memcpy(out, d->spilled.next, size);
    lath_flow_advance(&d->spilled, size);
    return size;
}

static lath_status read_decoded(lath_reader *base, uint8_t *out, size_t size, size_t *got, lath_error *err) {
    decoder *d = (decoder *)base;
    *got = take_spilled(d, out, size);
    while (*got < size) {
        size_t wanted = LATH_MIN(size - *got, MAX_STEP_BYTES);
        bool spills = wanted < SPILL_BYTES;
        uint8_t *start = spills ? d->spill : out + *got;
        lath_flow flow = {start, spills ? SPILL_BYTES : wanted};
        lath_status status = decode_some(d, &flow, err);
        size_t made = (size_t)(flow.next - start);
        if (spills) d->spilled = (lath_flow){d->spill, made};
        *got += spills ? take_spilled(d, out + *got, wanted) : made;
        if (status != LATH_OK || !made) return status;
    }
    return LATH_OK;
}

static void start_over(decoder *d) {
    d->ops->reset(d->state);
    d->in = (lath_flow){d->feed, 0};
    d->spilled = (lath_flow){d->spill, 0};
    d->upstream_ended = false;
}

static void rewind_decoder(lath_reader *base) {
    decoder *d = (decoder *)base;
    d->upstream->rewind(d->upstream);
    start_over(d);
}

static void close_decoder(lath_reader *base) {
    decoder *d = (decoder *)base;
    d->upstream->close(d->upstream);
    d->ops->free(d->state);
    lath_free(d);
}

lath_status lath_chain_decoder(lath_reader **chain, const lath_decoder_ops *ops, void *state,
                               lath_error *err) {
    decoder *d = lath_alloc(1, sizeof *d);
    if (!d) {
        ops->free(state);
        return lath_fail_memory(err);
    }
    d->base = (lath_reader){read_decoded, rewind_decoder, close_decoder};
    d->upstream = *chain;
    d->ops = ops;
    d->state = state;
    start_over(d);
    *chain = &d->base;
    return LATH_OK;
}
