#include "query/sample.h"

#include <xxhash.h>

enum { BLOCK = 512 };

void lath_sample_free(lath_sample *sample) {
    lath_buffer_free(&sample->heights);
    lath_buffer_free(&sample->values);
    lath_buffer_free(&sample->bytes);
}

void lath_sample_heights(size_t piece, uint64_t first, size_t count, uint8_t *heights) {
    uint64_t place = lath_scramble(piece) + first, places[BLOCK], hashes[BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        size_t size = LATH_MIN(count - done, BLOCK);
        for (size_t i = 0; i < size; i++) places[i] = place++;
        lath_figures()->scramble((const int64_t *)places, size, hashes);
        for (size_t i = 0; i < size; i++)
            heights[done + i] = (uint8_t)__builtin_ctzll(hashes[i] | UINT64_C(1) << 63);
    }
}

/* Drops the values below the floor. */
static void thin(lath_sample *sample) {
    uint8_t *heights = sample->heights.data, *values = sample->values.data;
    size_t kept = 0, count = sample->heights.size;
    for (size_t i = 0, floor = sample->floor; i < count; i++) {
        uint8_t height = heights[kept] = heights[i];
        lath_store64(values + 8 * kept, lath_load64(values + 8 * i));
        kept += height >= floor;
    }
    sample->heights.size = kept;
    sample->values.size = 8 * kept;
    if (!sample->bytes.data) return;
    uint32_t end = 0;
    for (lath_span *span = (lath_span *)values; span < (lath_span *)values + kept; end = span++->end) {
        memmove(sample->bytes.data + end, sample->bytes.data + span->start, span->end - span->start);
        *span = (lath_span){end, end + span->end - span->start};
    }
    sample->bytes.size = end;
}

static void fit_capacity(lath_sample *sample) {
    while (sample->heights.size > sample->capacity) {
        sample->floor++;
        thin(sample);
    }
}

/* Keeps up to `most` bytes whole. */
static lath_status keep_bytes(lath_sample *sample, lath_ordered values, size_t count, size_t most,
                              lath_error *err) {
    for (const lath_span *span = values.spans; span < values.spans + count; span++) {
        const uint8_t *text = values.bytes + span->start;
        size_t size = span->end - span->start, start = sample->bytes.size;
        LATH_TRY(lath_buffer_append(&sample->bytes, text, LATH_MIN(size, most), err));
        if (size > most)
            LATH_TRY(lath_buffer_append(&sample->bytes, &(uint64_t){XXH3_64bits(text, size)},
                                        sizeof(uint64_t), err));
        lath_span kept = {(uint32_t)start, (uint32_t)sample->bytes.size};
        LATH_TRY(lath_buffer_append(&sample->values, &kept, sizeof kept, err));
    }
    return LATH_OK;
}

static lath_status keep(lath_sample *sample, lath_ordered values, size_t count, size_t most,
                        lath_error *err) {
    return values.words ? lath_buffer_append(&sample->values, values.words, count * sizeof(int64_t), err)
                        : keep_bytes(sample, values, count, most, err);
}

/* A bit for each of 64 heights that reaches the floor. Adding 128 - floor then sets a byte's top bit. */
static uint64_t high_rows(const uint8_t *heights, unsigned floor) {
    uint64_t rows = 0;
    for (size_t at = 0; at < 64; at += 8)
        rows |= lath_top_bits(lath_load64(heights + at) + LATH_EACH_BYTE(128 - floor)) << at;
    return rows;
}

lath_status lath_sample_add(lath_sample *sample, const lath_field *field, const lath_column *column,
                            const uint8_t *heights, lath_query_scratch *scratch, lath_error *err) {
    uint32_t *rows = lath_scratch_array(&scratch->valid_rows, column->length, sizeof *rows, err);
    if (!rows) return LATH_NO_MEMORY;
    size_t count = 0;
    for (size_t first = 0; first < column->length; first += 64) {
        uint64_t bits = high_rows(heights + first, sample->floor) & lath_low_bits(column->length - first);
        if (column->null_count) bits &= column->validity ? lath_load64(column->validity + first / 8) : 0;
        for (; bits; bits &= bits - 1) rows[count++] = (uint32_t)first + (uint32_t)__builtin_ctzll(bits);
    }
    if (!count) return LATH_OK;
    lath_ordered values;
    LATH_TRY(lath_ordered_read(field, column, (lath_row_set){rows, count}, scratch, &values, err));
    LATH_TRY(keep(sample, values, count, LATH_SAMPLED_BYTES, err));
    LATH_TRY(lath_buffer_reserve(&sample->heights, count, err));
    uint8_t *kept = sample->heights.data + sample->heights.size;
    for (size_t i = 0; i < count; i++) kept[i] = heights[rows[i]];
    sample->heights.size += count;
    fit_capacity(sample);
    return LATH_OK;
}

lath_status lath_sample_merge(lath_sample *sample, const lath_sample *other, lath_error *err) {
    lath_ordered values = {.spans = (const lath_span *)other->values.data, .bytes = other->bytes.data};
    if (!values.bytes) values.words = (const int64_t *)other->values.data;
    if (other->heights.size) {
        LATH_TRY(keep(sample, values, other->heights.size, SIZE_MAX, err));
        LATH_TRY(lath_buffer_append(&sample->heights, other->heights.data, other->heights.size, err));
    }
    sample->floor = LATH_MAX(sample->floor, other->floor);
    thin(sample);
    fit_capacity(sample);
    return LATH_OK;
}
