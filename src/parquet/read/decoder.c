#include "parquet/read/decoder.h"

#include "base/padded.h"
#include "column/checks.h"
#include "kernels/rearrange.h"
#include "parquet/read/alp.h"

enum { LENGTH_SIZE = sizeof(uint32_t), SKIP_BLOCK = 1024 };

void lath_pq_decoder_reset(lath_pq_decoder *d, int32_t encoding, uint8_t *bytes, size_t size,
                           bool is_shared) {
    d->encoding = encoding == LATH_PQ_PLAIN_DICTIONARY ? LATH_PQ_RLE_DICTIONARY : encoding;
    d->started = false;
    d->is_shared = is_shared;
    d->at = bytes;
    d->end = bytes + size;
    d->taken = 0;
}

void lath_pq_decoder_free(lath_pq_decoder *d) {
    lath_buffer_free(&d->built);
    lath_buffer_free(&d->bounds);
}

static size_t bytes_left(const lath_pq_decoder *d) { return (size_t)(d->end - d->at); }

static lath_status cut_short(lath_error *err) {
    return lath_fail(err, LATH_CORRUPT, "a page ends before its last value");
}

static bool suits(int32_t encoding, lath_pq_physical physical) {
    switch (encoding) {
    case LATH_PQ_PLAIN:
    case LATH_PQ_RLE_DICTIONARY: return true;
    case LATH_PQ_RLE: return physical == LATH_PQ_BOOLEAN;
    case LATH_PQ_DELTA_BINARY_PACKED: return physical == LATH_PQ_INT32 || physical == LATH_PQ_INT64;
    case LATH_PQ_DELTA_LENGTH_BYTE_ARRAY: return physical == LATH_PQ_BYTE_ARRAY;
    case LATH_PQ_DELTA_BYTE_ARRAY: return physical >= LATH_PQ_BYTE_ARRAY;
    case LATH_PQ_BYTE_STREAM_SPLIT: return physical != LATH_PQ_BOOLEAN && physical != LATH_PQ_BYTE_ARRAY;
    case LATH_PQ_ALP: return physical == LATH_PQ_FLOAT || physical == LATH_PQ_DOUBLE;
    default: return false;
    }
}

/* Starts a stream of lengths and moves to what follows it, which only a walk can find. */
static lath_status start_lengths(lath_pq_decoder *d, lath_delta_decoder *lengths, lath_error *err) {
    LATH_TRY(lath_pq_fault(lath_delta()->start(lengths, d->at, bytes_left(d)), err));
    lath_delta_decoder walker = *lengths;
    LATH_TRY(lath_pq_fault(lath_delta()->skip(&walker, LENGTH_SIZE, walker.values_left), err));
    d->at += walker.next - d->at;
    return LATH_OK;
}

lath_status lath_pq_decoder_start(lath_pq_decoder *d, lath_error *err) {
    if (LATH_LIKELY(d->started)) return LATH_OK;
    if (!suits(d->encoding, d->leaf->physical))
        return lath_fail(err, LATH_UNSUPPORTED, "encoding %d (%s) is not supported for %s", d->encoding,
                         lath_pq_encoding_name(d->encoding),
                         lath_pq_physical_name((int32_t)d->leaf->physical));
    d->started = true;
    size_t size = bytes_left(d);
    switch (d->encoding) {
    case LATH_PQ_PLAIN: d->runs = lath_hybrid_start_packed(d->at, size, 1); return LATH_OK; /* for booleans */
    case LATH_PQ_RLE:
        if (size < LENGTH_SIZE || lath_load32(d->at) > size - LENGTH_SIZE) return cut_short(err);
        d->runs = lath_hybrid_start(d->at + LENGTH_SIZE, lath_load32(d->at), 1);
        return LATH_OK;
    case LATH_PQ_RLE_DICTIONARY:
        if (!size) return cut_short(err);
        if (*d->at > 32) return lath_fail(err, LATH_CORRUPT, "dictionary indices claim %d bits", *d->at);
        d->runs = lath_hybrid_start(d->at + 1, size - 1, *d->at);
        return LATH_OK;
    case LATH_PQ_DELTA_BINARY_PACKED: return lath_pq_fault(lath_delta()->start(&d->deltas, d->at, size), err);
    case LATH_PQ_DELTA_LENGTH_BYTE_ARRAY: return start_lengths(d, &d->deltas, err);
    case LATH_PQ_DELTA_BYTE_ARRAY:
        LATH_TRY(start_lengths(d, &d->prefixes, err));
        return start_lengths(d, &d->deltas, err);
    default: return LATH_OK;
    }
}

/* Text. */

static lath_status read_plain_text(lath_pq_decoder *d, size_t count, lath_column *out, size_t *size,
                                   lath_error *err) {
    if (count > bytes_left(d) / LENGTH_SIZE) return cut_short(err);
    LATH_TRY(lath_pq_renew(&d->bounds, count * sizeof(lath_span), err));
    lath_span *spans = (lath_span *)d->bounds.data;
    const uint8_t *bytes = d->at;
    size_t at = 0, room = bytes_left(d);
    for (size_t i = 0; i < count; i++) {
        size_t start = at + LENGTH_SIZE, end = start + lath_load32(bytes + at);
        if (end > room) return cut_short(err);
        spans[i] = (lath_span){(uint32_t)start, (uint32_t)end};
        at = end;
    }
    *out = (lath_column){.form = LATH_FORM_SPANS, .length = count, .values = spans, .bytes = bytes};
    d->at += *size = at;
    return LATH_OK;
}

static lath_status read_lengths(lath_delta_decoder *from, size_t count, lath_buffer *out, size_t *total,
                                lath_error *err) {
    if (count > from->values_left) return cut_short(err);
    LATH_TRY(lath_pq_renew(out, count * LENGTH_SIZE, err));
    LATH_TRY(lath_pq_fault(lath_delta()->decode(from, LENGTH_SIZE, out->data, count), err));
    const uint32_t *lengths = (const uint32_t *)out->data;
    size_t sum = 0;
    uint32_t signs = 0;
    for (size_t i = 0; i < count; i++) sum += lengths[i], signs |= lengths[i];
    *total = sum;
    return signs > INT32_MAX ? lath_fail(err, LATH_CORRUPT, "a value has a negative length") : LATH_OK;
}

static lath_status read_suffix_lengths(lath_pq_decoder *d, size_t count, size_t *total, lath_error *err) {
    LATH_TRY(read_lengths(&d->deltas, count, &d->space->lengths, total, err));
    if (*total > bytes_left(d)) return cut_short(err);
    return lath_pq_renew(&d->bounds, (count + 1) * sizeof(uint32_t), err);
}

static lath_status read_delta_length_text(lath_pq_decoder *d, size_t count, lath_column *out, size_t *size,
                                          lath_error *err) {
    LATH_TRY(read_suffix_lengths(d, count, size, err));
    const uint32_t *lengths = (const uint32_t *)d->space->lengths.data;
    uint32_t *offsets = (uint32_t *)d->bounds.data, end = 0;
    offsets[0] = 0;
    for (size_t i = 0; i < count; i++) offsets[i + 1] = end += lengths[i];
    *out = (lath_column){.length = count, .values = offsets, .bytes = d->at};
    d->at += *size;
    return LATH_OK;
}

/* Moves the previous value to the start of `built`, with room after it. */
static lath_status keep_previous(lath_pq_decoder *d, size_t room, lath_error *err) {
    lath_buffer *built = &d->built;
    if (d->previous_size)
        memmove(built->data, built->data + built->size - d->previous_size, d->previous_size);
    built->size = d->previous_size;
    return lath_buffer_reserve(built, room, err);
}

static lath_status long_prefix(lath_error *err) {
    return lath_fail(err, LATH_CORRUPT, "a prefix is longer than the value before it");
}

static lath_status read_prefixed_text(lath_pq_decoder *d, size_t count, lath_column *out, size_t *size,
                                      lath_error *err) {
    size_t suffix_total, prefix_total;
    LATH_TRY(read_suffix_lengths(d, count, &suffix_total, err));
    LATH_TRY(read_lengths(&d->prefixes, count, &d->space->prefixes, &prefix_total, err));
    LATH_TRY(lath_pq_check_room(d->space, prefix_total + suffix_total, err));
    LATH_TRY(keep_previous(d, prefix_total + suffix_total, err));

    const uint32_t *prefixes = (const uint32_t *)d->space->prefixes.data;
    const uint32_t *suffixes = (const uint32_t *)d->space->lengths.data;
    uint32_t *offsets = (uint32_t *)d->bounds.data;
    const uint8_t *suffix = d->at, *previous = d->built.data;
    uint8_t *bytes = d->built.data + d->built.size, *next = bytes;
    offsets[0] = 0;
    for (size_t i = 0; i < count; i++) {
        size_t prefix_size = prefixes[i], suffix_size = suffixes[i];
        if (prefix_size > (size_t)(next - previous)) return long_prefix(err);
        lath_copy_padded(next, previous, prefix_size);
        lath_copy_padded(next + prefix_size, suffix, suffix_size);
        suffix += suffix_size;
        previous = next;
        next += prefix_size + suffix_size;
        offsets[i + 1] = (uint32_t)(next - bytes);
    }
    d->at += suffix_total;
    d->previous_size = (size_t)(next - previous);
    d->built.size += *size = (size_t)(next - bytes);
    *out = (lath_column){.length = count, .values = offsets, .bytes = bytes};
    return LATH_OK;
}

/* Builds each value over the one before, so that only suffixes are copied. */
static lath_status skip_prefixed_text(lath_pq_decoder *d, size_t count, lath_error *err) {
    size_t suffix_total, prefix_total;
    LATH_TRY(read_suffix_lengths(d, count, &suffix_total, err));
    LATH_TRY(read_lengths(&d->prefixes, count, &d->space->prefixes, &prefix_total, err));
    LATH_TRY(keep_previous(d, suffix_total, err));
    const uint32_t *prefixes = (const uint32_t *)d->space->prefixes.data;
    const uint32_t *suffixes = (const uint32_t *)d->space->lengths.data;
    for (size_t i = 0; i < count; i++) {
        if (prefixes[i] > d->previous_size) return long_prefix(err);
        lath_copy_padded(d->built.data + prefixes[i], d->at, suffixes[i]);
        d->at += suffixes[i];
        d->built.size = d->previous_size = (size_t)prefixes[i] + suffixes[i];
    }
    return LATH_OK;
}

static lath_status read_text(lath_pq_decoder *d, size_t count, lath_column *out, size_t *size,
                             lath_error *err) {
    if (d->encoding == LATH_PQ_PLAIN) return read_plain_text(d, count, out, size, err);
    if (d->encoding == LATH_PQ_DELTA_BYTE_ARRAY) return read_prefixed_text(d, count, out, size, err);
    return read_delta_length_text(d, count, out, size, err);
}

/* Zeroes the lengths between the PLAIN values just read, so that they can be validated as one text. */
static lath_status blank_lengths(lath_pq_decoder *d, lath_column *text, size_t size, lath_error *err) {
    uint8_t *bytes = d->at - size;
    if (d->is_shared) {
        LATH_TRY(keep_previous(d, size, err));
        text->bytes = bytes = memcpy(d->built.data + d->built.size, bytes, size);
    }
    const lath_span *spans = text->values;
    for (size_t i = 0, count = text->length; i < count; i++)
        lath_store32(bytes + spans[i].start - LENGTH_SIZE, 0);
    return LATH_OK;
}

lath_status lath_pq_decode_text(lath_pq_decoder *d, size_t count, lath_column *out, lath_error *err) {
    size_t size;
    LATH_TRY(read_text(d, count, out, &size, err));
    if (d->leaf->node->field->type.id != LATH_TYPE_STRING) return LATH_OK;
    if (d->encoding == LATH_PQ_PLAIN) LATH_TRY(blank_lengths(d, out, size, err));
    return lath_check_utf8_column(out, err);
}

/* Fixed widths. */

static lath_status read_prefixed_fixed(lath_pq_decoder *d, size_t count, uint8_t *out, lath_error *err) {
    lath_column text;
    size_t size;
    LATH_TRY(read_prefixed_text(d, count, &text, &size, err));
    for (size_t i = 0; i < count; i++)
        if (lath_column_text(&text, i).size != d->leaf->width)
            return lath_fail(err, LATH_CORRUPT, "a value of %zu bytes is in a column of %zu",
                             lath_column_text(&text, i).size, d->leaf->width);
    memcpy(out, text.bytes, size);
    return LATH_OK;
}

lath_status lath_pq_lend_fixed(lath_pq_decoder *d, size_t count, const void **values, lath_error *err) {
    if ((d->taken + count) * d->leaf->width > bytes_left(d)) return cut_short(err);
    *values = d->at + d->taken * d->leaf->width;
    d->taken += count;
    return LATH_OK;
}

lath_status lath_pq_decode_fixed(lath_pq_decoder *d, size_t count, uint8_t *out, lath_error *err) {
    size_t width = d->leaf->width, first = d->taken, size = bytes_left(d);
    d->taken += count;
    if (d->leaf->physical == LATH_PQ_BOOLEAN)
        return lath_pq_fault(lath_hybrid()->read_bytes(&d->runs, count, out), err);
    switch (d->encoding) {
    case LATH_PQ_DELTA_BINARY_PACKED:
        return lath_pq_fault(lath_delta()->decode(&d->deltas, width, out, count), err);
    case LATH_PQ_DELTA_BYTE_ARRAY: return read_prefixed_fixed(d, count, out, err);
    case LATH_PQ_ALP:
        return lath_pq_fault(lath_pq_alp_decode((lath_bytes){d->at, size}, width, first, count, out), err);
    }
    if (d->taken * width > size) return cut_short(err);
    if (d->encoding == LATH_PQ_PLAIN) memcpy(out, d->at + first * width, count * width);
    else lath_rearrange()->interleave(d->at + first, size / width, width, count, out);
    return LATH_OK;
}

static lath_status skip_text(lath_pq_decoder *d, size_t count, lath_error *err) {
    lath_column text;
    for (size_t step, size; count; count -= step) {
        step = LATH_MIN(count, SKIP_BLOCK);
        if (d->encoding == LATH_PQ_DELTA_BYTE_ARRAY) LATH_TRY(skip_prefixed_text(d, step, err));
        else LATH_TRY(read_text(d, step, &text, &size, err));
    }
    return LATH_OK;
}

lath_status lath_pq_decoder_skip(lath_pq_decoder *d, size_t count, lath_error *err) {
    d->taken += count;
    if (d->encoding == LATH_PQ_RLE_DICTIONARY || d->leaf->physical == LATH_PQ_BOOLEAN)
        return lath_pq_fault(lath_hybrid()->skip(&d->runs, count), err);
    if (d->encoding == LATH_PQ_DELTA_BINARY_PACKED)
        return lath_pq_fault(lath_delta()->skip(&d->deltas, d->leaf->width, count), err);
    if (d->encoding == LATH_PQ_DELTA_BYTE_ARRAY || d->leaf->physical == LATH_PQ_BYTE_ARRAY)
        return skip_text(d, count, err);
    return LATH_OK;
}
