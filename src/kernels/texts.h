/* Bringing scattered text into Arrow's layout.
 * These calls read LATH_PADDING bytes past the text, and overwrite as many past their output. */
#ifndef LATH_KERNELS_TEXTS_H
#define LATH_KERNELS_TEXTS_H

#include "kernels/isa/dispatch.h"

typedef struct lath_scattered_text {
    const uint8_t *bytes;
    const uint32_t *bounds;  /* a span for each value, or else the offsets of a dictionary */
    const uint32_t *indices; /* into that dictionary, or NULL */
    size_t count;
} lath_scattered_text;

typedef struct lath_text_sizes {
    size_t total, longest;
} lath_text_sizes;

struct lath_texts_table {
    /* Of `count` values that lie between count + 1 offsets. */
    size_t (*longest)(const uint32_t *offsets, size_t count);
    lath_text_sizes (*measure)(const lath_scattered_text *text);
    /* Copies the values, none above `longest`, to `bytes` from `start` on. Stores where each ends, and
     * returns where the last does. */
    size_t (*join)(const lath_scattered_text *text, size_t longest, uint8_t *bytes, size_t start,
                   uint32_t *ends);
};
LATH_KERNEL_FAMILY(lath_texts)

#endif
