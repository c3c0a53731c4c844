/* Decoding Parquet's hybrid of repeated and bit-packed runs: levels, dictionary indices and booleans.
 * These calls read LATH_PADDING bytes past their input, and overwrite as many past their output. */
#ifndef LATH_KERNELS_HYBRID_H
#define LATH_KERNELS_HYBRID_H

#include "kernels/isa/dispatch.h"

typedef struct lath_hybrid_decoder {
    const uint8_t *next, *end; /* the runs after the current one */
    const uint8_t *packed;     /* the bytes of the current run */
    size_t taken, left;        /* values of the current run */
    bool repeats;              /* `value` */
    uint32_t value;
    unsigned width; /* 0 to 32 */
} lath_hybrid_decoder;

static inline lath_hybrid_decoder lath_hybrid_start(const uint8_t *bytes, size_t size, unsigned width) {
    return (lath_hybrid_decoder){.next = bytes, .end = bytes + size, .width = width};
}

/* Bytes with no headers, as one packed run. `width` is not 0. */
static inline lath_hybrid_decoder lath_hybrid_start_packed(const uint8_t *bytes, size_t size,
                                                           unsigned width) {
    return (lath_hybrid_decoder){bytes, bytes, bytes, .left = 8 * size / width, .width = width};
}

/* Each call returns NULL, or what is wrong with the stream. */
struct lath_hybrid_table {
    const char *(*skip)(lath_hybrid_decoder *decoder, size_t count);
    /* For a width of 1: appends to a bitmap of `length` bits. The rest of the last byte becomes zero. */
    const char *(*read_bits)(lath_hybrid_decoder *decoder, size_t count, uint8_t *bitmap, size_t length);
    /* For a width up to 8. */
    const char *(*read_bytes)(lath_hybrid_decoder *decoder, size_t count, uint8_t *out);
    /* The next two check that each value is below `entry_count`. */
    const char *(*read_indices)(lath_hybrid_decoder *decoder, size_t count, size_t entry_count,
                                uint32_t *out);
    /* Gives the entries, of `size` bytes each, that the values name. */
    const char *(*look_up)(lath_hybrid_decoder *decoder, size_t count, size_t entry_count,
                           const uint8_t *entries, size_t size, uint8_t *out);
};
LATH_KERNEL_FAMILY(lath_hybrid)

#endif
