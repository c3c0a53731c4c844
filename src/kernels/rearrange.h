/* Moving values of `size` bytes to their rows.
 * These calls read LATH_PADDING bytes past their inputs, and overwrite as many past their output. */
#ifndef LATH_KERNELS_REARRANGE_H
#define LATH_KERNELS_REARRANGE_H

#include "kernels/isa/dispatch.h"

struct lath_rearrange_table {
    /* out[i] = entries[indices[i]], where each index is below `entry_count`. */
    void (*gather)(const uint8_t *entries, size_t entry_count, size_t size, const uint32_t *indices,
                   size_t count, uint8_t *out);
    /* Moves `valid` values to the rows whose bit is set, which are as many. The other rows become zero.
     * `out` may be `from`. */
    void (*spread)(const uint8_t *from, size_t size, size_t valid, const uint8_t *validity, size_t rows,
                   uint8_t *out);
    /* The same in place, for valid + 1 offsets; the other rows become empty. */
    void (*spread_offsets)(uint32_t *offsets, size_t valid, const uint8_t *validity, size_t rows);
    /* Undoes BYTE_STREAM_SPLIT: byte b of value i lies at streams[b * stride + i]. */
    void (*interleave)(const uint8_t *streams, size_t stride, size_t size, size_t count, uint8_t *out);
};
LATH_KERNEL_FAMILY(lath_rearrange)

#endif
