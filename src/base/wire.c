#include "base/wire.h"

enum { ALIGNMENT = 16 };

static size_t gap_after(size_t size) { return (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT; }

void lath_wire_put(lath_wire_out *out, const void *bytes, size_t size) {
    lath_error ignored;
    if (size && !out->failed) out->failed = lath_buffer_append(&out->bytes, bytes, size, &ignored) != LATH_OK;
}

void lath_wire_put_number(lath_wire_out *out, uint64_t number) { lath_wire_put(out, &number, sizeof number); }

void lath_wire_align(lath_wire_out *out) {
    static const uint8_t zeros[ALIGNMENT] = {0};
    lath_wire_put(out, zeros, gap_after(out->bytes.size));
}

void lath_wire_put_block(lath_wire_out *out, const void *bytes, size_t size) {
    lath_wire_put_number(out, size);
    if (size) lath_wire_align(out);
    lath_wire_put(out, bytes, size);
}

void lath_wire_put_text(lath_wire_out *out, const char *text) {
    lath_wire_put_block(out, text, text ? strlen(text) + 1 : 0);
}

lath_status lath_wire_written(const lath_wire_out *out, lath_error *err) {
    return out->failed ? lath_fail_memory(err) : LATH_OK;
}

static const uint8_t *take(lath_wire_in *in, size_t size) {
    if (!size || !lath_wire_require(in, size <= in->size - in->at)) return NULL;
    in->at += size;
    return in->data + in->at - size;
}

void lath_wire_get(lath_wire_in *in, void *out, size_t size) {
    const uint8_t *bytes = take(in, size);
    if (bytes) memcpy(out, bytes, size);
    else memset(out, 0, size);
}

uint64_t lath_wire_get_number(lath_wire_in *in, uint64_t most) {
    uint64_t number;
    lath_wire_get(in, &number, sizeof number);
    return lath_wire_require(in, number <= most) ? number : 0;
}

void lath_wire_skip_gap(lath_wire_in *in) { take(in, gap_after(in->at)); }

lath_wire_in lath_wire_get_block(lath_wire_in *in) {
    size_t size = lath_wire_get_number(in, in->size);
    if (size) lath_wire_skip_gap(in);
    const uint8_t *data = take(in, size);
    return (lath_wire_in){.data = data, .size = data ? size : 0, .failed = in->failed};
}

const char *lath_wire_get_text(lath_wire_in *in) {
    lath_wire_in block = lath_wire_get_block(in);
    return block.size && lath_wire_require(in, !block.data[block.size - 1]) ? (const char *)block.data : NULL;
}

const void *lath_wire_get_items(lath_wire_in *in, size_t item_size, size_t most, size_t *count) {
    lath_wire_in block = lath_wire_get_block(in);
    bool fits = lath_wire_require(in, block.size % item_size == 0 && block.size / item_size <= most);
    *count = fits ? block.size / item_size : 0;
    return block.data;
}

lath_status lath_wire_read(const lath_wire_in *in, lath_error *err) {
    if (!in->failed) return LATH_OK;
    return lath_fail(err, LATH_CORRUPT, "a task or its result is damaged, or does not belong to this job");
}
