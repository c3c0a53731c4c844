#include "parquet/write/hybrid.h"

#include "base/varint.h"
#include "kernels/bitpack.h"

enum { GROUP = 8, MAX_RUN_BYTES = LATH_MAX_VARINT + sizeof(uint32_t) };

lath_status lath_hybrid_append_run(lath_buffer *out, uint32_t value, size_t count, unsigned width,
                                   lath_error *err) {
    LATH_TRY(lath_buffer_reserve(out, MAX_RUN_BYTES, err));
    uint8_t *next = lath_varint_write(out->data + out->size, (uint64_t)count << 1);
    lath_store32(next, value);
    out->size = (size_t)(next - out->data) + lath_bitmap_bytes(width);
    return LATH_OK;
}

/* Pads with zeros to a whole group, so only the stream's last run may have a part of one. */
static lath_status append_packed(lath_buffer *out, const uint32_t *values, size_t count, unsigned width,
                                 lath_error *err) {
    if (!count) return LATH_OK;
    size_t groups = (count + GROUP - 1) / GROUP, whole = count / GROUP;
    LATH_TRY(lath_buffer_reserve(out, LATH_MAX_VARINT + groups * width, err));
    uint8_t *next = lath_varint_write(out->data + out->size, (uint64_t)groups << 1 | 1);
    lath_bitpack()->pack(values, width, whole * GROUP, next);
    if (whole < groups) {
        uint32_t last[GROUP + LATH_PADDING / sizeof(uint32_t)] = {0};
        memcpy(last, values + whole * GROUP, count % GROUP * sizeof *values);
        lath_bitpack()->pack(last, width, GROUP, next + whole * width);
    }
    out->size = (size_t)(next - out->data) + groups * width;
    return LATH_OK;
}

static bool all_equal(const uint32_t *values, size_t count) {
    uint32_t first = values[0];
    if ((first ^ values[count - 1]) | (first ^ values[count / 2]) | (first ^ values[count / 4])) return false;
    return !memcmp(values, values + 1, (count - 1) * sizeof *values);
}

lath_status lath_hybrid_append(lath_buffer *out, const uint32_t *values, size_t count, unsigned width,
                               lath_error *err) {
    /* Short runs save little once compressed, and slow readers down; so look only for runs that fill a
     * block of 16 bytes or more when packed. */
    size_t block = width < GROUP ? GROUP * (16 / width) : 2 * GROUP;
    size_t written = 0, at = 0;
    while (at + block <= count) {
        if (!all_equal(values + at, block)) {
            at += block;
            continue;
        }
        size_t end = at + block;
        while (end + block <= count && all_equal(values + end - 1, block + 1)) end += block;
        while (end < count && values[end] == values[at]) end++;
        LATH_TRY(append_packed(out, values + written, at - written, width, err));
        LATH_TRY(lath_hybrid_append_run(out, values[at], end - at, width, err));
        written = at = end;
    }
    return append_packed(out, values + written, count - written, width, err);
}
