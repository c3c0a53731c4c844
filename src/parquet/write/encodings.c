#include "parquet/write/encodings.h"

#include "kernels/bitmap.h"
#include "kernels/delta.h"
#include "parquet/write/hybrid.h"

enum { BLOCK = 1024 };

typedef struct values {
    const lath_leaf_plan *leaf;
    const lath_stage *stage;
    size_t first, count;
} values;

/* Runs of bytes behind their length. `bytes` of NULL stands for `max`, repeated. */
static lath_status append_byte_runs(const uint8_t *bytes, size_t count, uint8_t max, lath_buffer *scratch,
                                    lath_buffer *out, lath_error *err) {
    LATH_TRY(lath_buffer_append(out, &(uint32_t){0}, sizeof(uint32_t), err));
    size_t start = out->size;
    if (bytes) {
        LATH_TRY(lath_buffer_reserve(scratch, count * sizeof(uint32_t), err));
        lath_narrow()->resize(bytes, 1, false, count, scratch->data, sizeof(uint32_t));
        LATH_TRY(lath_hybrid_append(out, (const uint32_t *)scratch->data, count, lath_bit_width(max), err));
    } else if (count) {
        LATH_TRY(lath_hybrid_append_run(out, max, count, lath_bit_width(max), err));
    }
    lath_store32(out->data + start - sizeof(uint32_t), (uint32_t)(out->size - start));
    return LATH_OK;
}

lath_status lath_encode_levels(const lath_leaf_plan *leaf, const lath_stage *stage, lath_stage_range range,
                               lath_buffer *scratch, lath_buffer *out, lath_error *err) {
    size_t first = range.first.entries, count = range.size.entries;
    if (leaf->max_repetition)
        LATH_TRY(append_byte_runs(stage->repetitions.data + first, count, leaf->max_repetition, scratch, out,
                                  err));
    if (!leaf->max_definition) return LATH_OK;
    const uint8_t *definitions = range.size.values < count ? stage->definitions.data + first : NULL;
    return append_byte_runs(definitions, count, leaf->max_definition, scratch, out, err);
}

lath_status lath_encode_ids(const uint32_t *ids, size_t count, unsigned width, lath_buffer *out,
                            lath_error *err) {
    LATH_TRY(lath_buffer_append(out, &(uint8_t){(uint8_t)width}, 1, err));
    return lath_hybrid_append(out, ids, count, width, err);
}

static lath_status append_plain(values v, lath_buffer *out, lath_error *err) {
    if (!v.count) return LATH_OK;
    if (!v.leaf->is_number) {
        uint32_t start = lath_stage_offset(v.stage, v.first),
                 end = lath_stage_offset(v.stage, v.first + v.count);
        return lath_buffer_append(out, v.stage->bytes.data + start, end - start, err);
    }
    bool is_bool = v.leaf->physical == LATH_PQ_BOOLEAN;
    size_t size = is_bool ? lath_bitmap_bytes(v.count) : v.count * v.leaf->width;
    const uint8_t *held = lath_stage_number(v.stage, v.first);
    LATH_TRY(lath_buffer_reserve(out, size, err));
    if (is_bool) lath_bitmap()->append_bools(out->data + out->size, 0, held, v.count);
    else lath_stage_expand(v.stage, v.leaf, held, v.count, out->data + out->size);
    out->size += size;
    return LATH_OK;
}

/* Fills `out` with the integers that stand for `count` of the values, from `done` on. */
typedef void integer_source(values v, size_t done, size_t count, void *out);

static void physical_integers(values v, size_t done, size_t count, void *out) {
    lath_stage_expand(v.stage, v.leaf, lath_stage_number(v.stage, v.first + done), count, out);
}

static lath_status append_deltas(values v, integer_source *source, size_t width, lath_buffer *out,
                                 lath_error *err) {
    LATH_TRY(lath_buffer_reserve(out, lath_delta_bound(v.count, width), err));
    lath_delta_encoder encoder;
    lath_delta()->start_encoding(&encoder, width, v.count, out->data + out->size);
    for (size_t done = 0; done < v.count; done += BLOCK) {
        uint64_t integers[BLOCK];
        size_t step = LATH_MIN(v.count - done, (size_t)BLOCK);
        source(v, done, step, integers);
        lath_delta()->encode(&encoder, integers, step);
    }
    out->size = (size_t)(encoder.next - out->data);
    return LATH_OK;
}

static lath_bytes text_at(values v, size_t index) {
    return lath_stage_text(v.stage, v.leaf, v.first + index);
}

static size_t shared_prefix(values v, size_t index) {
    if (!index) return 0;
    lath_bytes before = text_at(v, index - 1), text = text_at(v, index);
    size_t limit = LATH_MIN(before.size, text.size);
    for (size_t at = 0; at < limit; at += 8) {
        uint64_t difference = lath_load64(before.data + at) ^ lath_load64(text.data + at);
        if (difference) return LATH_MIN(limit, at + (size_t)__builtin_ctzll(difference) / 8);
    }
    return limit;
}

static void lengths(values v, size_t done, size_t count, void *out) {
    for (size_t i = 0; i < count; i++) lath_store32((uint32_t *)out + i, (uint32_t)text_at(v, done + i).size);
}

static void prefix_lengths(values v, size_t done, size_t count, void *out) {
    for (size_t i = 0; i < count; i++)
        lath_store32((uint32_t *)out + i, (uint32_t)shared_prefix(v, done + i));
}

static void suffix_lengths(values v, size_t done, size_t count, void *out) {
    for (size_t i = 0; i < count; i++)
        lath_store32((uint32_t *)out + i, (uint32_t)(text_at(v, done + i).size - shared_prefix(v, done + i)));
}

static lath_status append_delta_text(values v, bool share_prefixes, lath_buffer *out, lath_error *err) {
    if (share_prefixes) LATH_TRY(append_deltas(v, prefix_lengths, sizeof(uint32_t), out, err));
    LATH_TRY(append_deltas(v, share_prefixes ? suffix_lengths : lengths, sizeof(uint32_t), out, err));
    for (size_t i = 0; i < v.count; i++) {
        lath_bytes text = text_at(v, i);
        size_t shared = share_prefixes ? shared_prefix(v, i) : 0;
        LATH_TRY(lath_buffer_append(out, text.data + shared, text.size - shared, err));
    }
    return LATH_OK;
}

static lath_status append_split(values v, lath_buffer *scratch, lath_buffer *out, lath_error *err) {
    LATH_TRY(append_plain(v, scratch, err));
    size_t size = scratch->size;
    scratch->size = 0;
    LATH_TRY(lath_buffer_reserve(out, size, err));
    lath_narrow()->split_bytes(scratch->data, v.leaf->width, v.count, out->data + out->size);
    out->size += size;
    return LATH_OK;
}

lath_status lath_encode_values(lath_pq_encoding encoding, const lath_leaf_plan *leaf, const lath_stage *stage,
                               size_t first, size_t count, lath_buffer *scratch, lath_buffer *out,
                               lath_error *err) {
    values v = {leaf, stage, first, count};
    switch (encoding) {
    case LATH_PQ_RLE:
        return append_byte_runs(count ? lath_stage_number(stage, first) : NULL, count, 1, scratch, out, err);
    case LATH_PQ_DELTA_BINARY_PACKED: return append_deltas(v, physical_integers, leaf->width, out, err);
    case LATH_PQ_DELTA_LENGTH_BYTE_ARRAY: return append_delta_text(v, false, out, err);
    case LATH_PQ_DELTA_BYTE_ARRAY: return append_delta_text(v, true, out, err);
    case LATH_PQ_BYTE_STREAM_SPLIT: return append_split(v, scratch, out, err);
    default: return append_plain(v, out, err);
    }
}
