/* Parquet's DELTA_BINARY_PACKED. `value_size` is 4 for int32 and 8 for int64; arithmetic wraps.
 * These calls touch no byte outside the input and the output that they are given. */
#ifndef LATH_KERNELS_DELTA_H
#define LATH_KERNELS_DELTA_H

#include "kernels/isa/dispatch.h"

typedef struct lath_delta_decoder {
    uint64_t values_left; /* after `start`, the count in the header */
    const uint8_t *next;  /* the current miniblock or the next block; with no values left, the end of
                             the stream, the last miniblock's padding included */
    const uint8_t *end;
    const uint8_t *widths; /* of the current miniblock and those after it */
    uint64_t value;        /* the next to be given out; the delta after it is not yet read */
    uint64_t min_delta;
    uint32_t miniblocks_per_block, miniblock_values;
    uint32_t miniblocks_left; /* in this block, the current one included */
    uint32_t values_taken;    /* from the current miniblock */
} lath_delta_decoder;

enum { LATH_DELTA_BLOCK = 128, LATH_DELTA_MINIBLOCKS = 4 };

/* Writes blocks of 128 values in 4 miniblocks. */
typedef struct lath_delta_encoder {
    uint8_t *next; /* the end of the output so far; once all values are given, of the stream */
    uint64_t values_left;
    size_t value_size;
    size_t held; /* values in `block`: the last one written, then those that wait for a full block */
    uint8_t block[(LATH_DELTA_BLOCK + 1) * sizeof(uint64_t)];
} lath_delta_encoder;

/* The room that an encoder needs for `count` values. */
static inline size_t lath_delta_bound(size_t count, size_t value_size) {
    size_t block_bytes = 10 + LATH_DELTA_MINIBLOCKS + LATH_DELTA_BLOCK * value_size;
    return 32 + (count / LATH_DELTA_BLOCK + 1) * block_bytes + LATH_PADDING;
}

/* The decoding calls return NULL, or what is wrong with the stream. */
struct lath_delta_table {
    const char *(*start)(lath_delta_decoder *decoder, const uint8_t *bytes, size_t size);
    const char *(*decode)(lath_delta_decoder *decoder, size_t value_size, void *out, size_t count);
    const char *(*skip)(lath_delta_decoder *decoder, size_t value_size, size_t count);
    /* Starts a stream of exactly `total` values, which `encode` then takes in batches of any size. */
    void (*start_encoding)(lath_delta_encoder *encoder, size_t value_size, uint64_t total, uint8_t *out);
    void (*encode)(lath_delta_encoder *encoder, const void *values, size_t count);
};
LATH_KERNEL_FAMILY(lath_delta)

#endif
