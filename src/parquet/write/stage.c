#include "parquet/write/stage.h"

#include "base/padded.h"

enum { BLOCK = 1024, MAX_PLACES = 9 };
static const double powers_of_ten[MAX_PLACES + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

void lath_stage_clear(lath_stage *stage) {
    stage->size = (lath_stage_mark){0};
    stage->width = stage->places = 0;
    stage->unscaled = stage->has_repeats = false;
    stage->values.size = stage->bytes.size = stage->definitions.size = stage->repetitions.size = 0;
}

void lath_stage_free(lath_stage *stage) {
    lath_buffer_free(&stage->values);
    lath_buffer_free(&stage->bytes);
    lath_buffer_free(&stage->definitions);
    lath_buffer_free(&stage->repetitions);
    lath_stage_clear(stage);
}

lath_status lath_stage_expect(lath_stage *stage, size_t rows, lath_error *err) {
    enum { MOST_BYTES = 512 << 10 }; /* larger buffers grow without holes */
    size_t size = LATH_MIN(rows, (size_t)MOST_BYTES) * stage->width;
    if (size > MOST_BYTES || size <= stage->values.capacity) return LATH_OK;
    return lath_buffer_reserve(&stage->values, size - stage->values.size, err);
}

static lath_status fill_to(lath_buffer *buffer, size_t size, uint8_t byte, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(buffer, size - buffer->size, err));
    memset(buffer->data + buffer->size, byte, size - buffer->size);
    buffer->size = size;
    return LATH_OK;
}

lath_status lath_stage_add_levels(lath_stage *stage, const lath_leaf_plan *leaf, const uint8_t *repetitions,
                                  const uint8_t *definitions, size_t rows, size_t entries, lath_error *err) {
    if (repetitions) LATH_TRY(lath_buffer_append(&stage->repetitions, repetitions, entries, err));
    if (definitions) {
        LATH_TRY(fill_to(&stage->definitions, stage->size.entries, leaf->max_definition, err));
        LATH_TRY(lath_buffer_append(&stage->definitions, definitions, entries, err));
    } else if (stage->definitions.size) {
        LATH_TRY(fill_to(&stage->definitions, stage->size.entries + entries, leaf->max_definition, err));
    }
    stage->size.rows += rows;
    stage->size.entries += entries;
    return LATH_OK;
}

/* Numbers */

static size_t width_needed(const void *values, size_t width, bool is_signed, size_t count) {
    lath_number_order order = is_signed ? LATH_AS_SIGNED : LATH_AS_UNSIGNED;
    lath_extent extent = lath_narrow()->extent(values, width, order, count);
    uint64_t magnitude = is_signed
                             ? (uint64_t)LATH_MAX(extent.max, ~extent.min)
                             : (uint64_t)lath_order_key(extent.max, width, order) & lath_low_bits(8 * width);
    return magnitude <= INT8_MAX ? 1 : magnitude <= INT16_MAX ? 2 : magnitude <= INT32_MAX ? 4 : 8;
}

static lath_status widen(lath_stage *stage, size_t width, lath_error *err) {
    size_t count = stage->size.values;
    if (count) {
        LATH_TRY(lath_buffer_reserve(&stage->values, count * width, err));
        uint8_t *wide = stage->values.data + stage->values.size;
        lath_narrow()->resize(stage->values.data, stage->width, true, count, wide, width);
        stage->values.size = count * width;
        memmove(stage->values.data, wide, stage->values.size);
    }
    stage->width = (uint8_t)width;
    return LATH_OK;
}

static lath_status add_at_width(lath_stage *stage, const void *values, size_t width, bool is_signed,
                                size_t count, size_t needed, lath_error *err) {
    if (needed > stage->width) LATH_TRY(widen(stage, needed, err));
    LATH_TRY(lath_buffer_reserve(&stage->values, count * stage->width, err));
    lath_narrow()->resize(values, width, is_signed, count, stage->values.data + stage->values.size,
                          stage->width);
    stage->values.size += count * stage->width;
    stage->size.values += count;
    return LATH_OK;
}

static lath_status add_integers(lath_stage *stage, const void *values, size_t width, bool is_signed,
                                size_t count, lath_error *err) {
    bool surely_fit = width + !is_signed <= stage->width;
    size_t needed = surely_fit ? 0 : width_needed(values, width, is_signed, count);
    return add_at_width(stage, values, width, is_signed, count, needed, err);
}

static lath_status add_doubles(lath_stage *stage, const lath_leaf_plan *leaf, const double *values,
                               size_t count, lath_error *err);

/* Holds the doubles with at least `places` places, or as they are if that is too many. */
static lath_status rescale(lath_stage *stage, const lath_leaf_plan *leaf, unsigned places, lath_error *err) {
    size_t count = stage->size.values;
    lath_buffer doubles = {0};
    if (count) {
        LATH_TRY(lath_buffer_reserve(&doubles, count * sizeof(double), err));
        lath_stage_expand(stage, leaf, stage->values.data, count, doubles.data);
    }
    stage->size.values = stage->values.size = stage->width = 0;
    stage->unscaled = places > MAX_PLACES;
    stage->places = stage->unscaled ? 0 : (uint8_t)places;
    lath_status status = add_doubles(stage, leaf, (const double *)doubles.data, count, err);
    lath_buffer_free(&doubles);
    return status;
}

static lath_status add_doubles(lath_stage *stage, const lath_leaf_plan *leaf, const double *values,
                               size_t count, lath_error *err) {
    while (count && !stage->unscaled) {
        int32_t scaled[BLOCK];
        size_t step = LATH_MIN(count, (size_t)BLOCK);
        unsigned places = stage->places;
        while (places <= MAX_PLACES && !lath_narrow()->scale(values, step, powers_of_ten[places], scaled))
            places++;
        if (places != stage->places) {
            LATH_TRY(rescale(stage, leaf, places, err));
            continue;
        }
        LATH_TRY(add_integers(stage, scaled, sizeof *scaled, true, step, err));
        values += step;
        count -= step;
    }
    return count ? add_at_width(stage, values, sizeof *values, true, count, sizeof *values, err) : LATH_OK;
}

lath_status lath_stage_add_numbers(lath_stage *stage, const lath_leaf_plan *leaf, const void *values,
                                   size_t width, bool is_signed, size_t count, lath_error *err) {
    if (!count) return LATH_OK;
    if (leaf->physical == LATH_PQ_DOUBLE) return add_doubles(stage, leaf, values, count, err);
    if (leaf->order == LATH_AS_SIGNED) return add_integers(stage, values, width, is_signed, count, err);
    return add_at_width(stage, values, width, true, count, width, err);
}

void lath_stage_expand(const lath_stage *stage, const lath_leaf_plan *leaf, const void *held, size_t count,
                       void *out) {
    if (lath_stage_order(stage, leaf) == leaf->order) {
        lath_narrow()->resize(held, stage->width, true, count, out, leaf->width);
        return;
    }
    for (size_t done = 0; done < count; done += BLOCK) {
        int32_t scaled[BLOCK];
        double doubles[BLOCK];
        size_t step = LATH_MIN(count - done, (size_t)BLOCK);
        lath_narrow()->resize((const uint8_t *)held + done * stage->width, stage->width, true, step, scaled,
                              sizeof *scaled);
        lath_narrow()->unscale(scaled, step, powers_of_ten[stage->places], doubles);
        memcpy((uint8_t *)out + done * sizeof(double), doubles, step * sizeof(double));
    }
}

static lath_status add_number_range(lath_stage *stage, const lath_leaf_plan *leaf, const lath_stage *from,
                                    size_t first, size_t count, lath_error *err) {
    /* Only a whole stage surely needs all of its places. */
    if (!stage->size.values && count == from->size.values) stage->places = from->places;
    bool same_scale = stage->places == from->places && stage->unscaled == from->unscaled;
    if (same_scale && lath_stage_order(from, leaf) == LATH_AS_SIGNED)
        return add_integers(stage, lath_stage_number(from, first), from->width, true, count, err);
    for (size_t done = 0; done < count; done += BLOCK) {
        double physical[BLOCK];
        size_t step = LATH_MIN(count - done, (size_t)BLOCK);
        lath_stage_expand(from, leaf, lath_stage_number(from, first + done), step, physical);
        LATH_TRY(lath_stage_add_numbers(stage, leaf, physical, leaf->width, true, step, err));
    }
    return LATH_OK;
}

/* Byte strings */

/* Counts `count` more values, and returns in `*ends` where their ends go. */
static lath_status make_text_room(lath_stage *stage, size_t count, uint64_t bytes, uint32_t **ends,
                                  lath_error *err) {
    if (bytes > UINT32_MAX - stage->bytes.size)
        return lath_fail(err, LATH_UNSUPPORTED, "more than 4 GiB of values wait for one page or row group");
    LATH_TRY(lath_buffer_reserve(&stage->bytes, bytes, err));
    LATH_TRY(lath_buffer_reserve(&stage->values, count * sizeof **ends, err));
    *ends = (uint32_t *)stage->values.data + stage->size.values;
    stage->values.size += count * sizeof **ends;
    stage->size.values += count;
    return LATH_OK;
}

lath_status lath_stage_add_text(lath_stage *stage, const lath_span *spans, const uint8_t *bytes, size_t count,
                                lath_error *err) {
    uint64_t total = count * sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) total += spans[i].end - spans[i].start;
    uint32_t *ends;
    LATH_TRY(make_text_room(stage, count, total, &ends, err));
    uint8_t *out = stage->bytes.data;
    size_t at = stage->bytes.size;
    for (size_t i = 0; i < count; i++) {
        lath_span span = spans[i];
        uint32_t size = span.end - span.start;
        lath_store32(out + at, size);
        at += sizeof size;
        lath_copy_padded(out + at, bytes + span.start, size);
        at += size;
        ends[i] = (uint32_t)at;
    }
    stage->bytes.size = at;
    return LATH_OK;
}

lath_status lath_stage_add_fixed(lath_stage *stage, const lath_leaf_plan *leaf, const uint8_t *values,
                                 size_t count, lath_error *err) {
    uint32_t *ends;
    LATH_TRY(make_text_room(stage, count, count * leaf->width, &ends, err));
    for (size_t i = 0; i < count; i++) ends[i] = (uint32_t)(stage->bytes.size + (i + 1) * leaf->width);
    return lath_buffer_append(&stage->bytes, values, count * leaf->width, err);
}

static lath_status add_text_range(lath_stage *stage, const lath_stage *from, size_t first, size_t count,
                                  lath_error *err) {
    uint32_t start = lath_stage_offset(from, first), size = lath_stage_offset(from, first + count) - start;
    uint32_t *ends;
    LATH_TRY(make_text_room(stage, count, size, &ends, err));
    const uint32_t *old_ends = (const uint32_t *)from->values.data + first;
    uint32_t shift = (uint32_t)stage->bytes.size - start;
    for (size_t i = 0; i < count; i++) ends[i] = old_ends[i] + shift;
    return lath_buffer_append(&stage->bytes, from->bytes.data + start, size, err);
}

/* Ranges */

static void drop_front(lath_buffer *buffer, size_t size) {
    if (!buffer->size) return;
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size);
}

static void drop_text(lath_stage *stage, size_t count) {
    uint32_t dropped = lath_stage_offset(stage, count), *ends = (uint32_t *)stage->values.data;
    drop_front(&stage->bytes, dropped);
    drop_front(&stage->values, count * sizeof *ends);
    for (size_t i = 0; i < stage->size.values - count; i++) ends[i] -= dropped;
}

void lath_stage_drop(lath_stage *stage, const lath_leaf_plan *leaf, lath_stage_mark mark) {
    if (leaf->is_number) drop_front(&stage->values, mark.values * stage->width);
    else drop_text(stage, mark.values);
    drop_front(&stage->definitions, mark.entries);
    drop_front(&stage->repetitions, mark.entries);
    stage->size.rows -= mark.rows;
    stage->size.entries -= mark.entries;
    stage->size.values -= mark.values;
}

static const uint8_t *levels_from(const lath_buffer *levels, size_t entry) {
    return levels->size ? levels->data + entry : NULL;
}

lath_status lath_stage_add_range(lath_stage *stage, const lath_leaf_plan *leaf, const lath_stage *from,
                                 lath_stage_range range, lath_error *err) {
    lath_stage_mark first = range.first, size = range.size;
    const uint8_t *definitions =
        size.values < size.entries ? levels_from(&from->definitions, first.entries) : NULL;
    LATH_TRY(lath_stage_add_levels(stage, leaf, levels_from(&from->repetitions, first.entries), definitions,
                                   size.rows, size.entries, err));
    if (!size.values) return LATH_OK;
    return leaf->is_number ? add_number_range(stage, leaf, from, first.values, size.values, err)
                           : add_text_range(stage, from, first.values, size.values, err);
}

static size_t count_level(const uint8_t *levels, size_t first, size_t count, uint8_t level) {
    return levels ? lath_narrow()->count_equal(levels + first, count, level) : count;
}

lath_stage_range lath_stage_cut(const lath_stage *stage, const lath_leaf_plan *leaf, lath_stage_mark first,
                                size_t rows, size_t values) {
    const uint8_t *repetitions = levels_from(&stage->repetitions, first.entries);
    const uint8_t *definitions = levels_from(&stage->definitions, first.entries);
    size_t left = stage->size.entries - first.entries;
    lath_stage_mark size = {0};
    /* An entry adds at most one row and one value, so no step passes a limit. */
    while (size.entries < left && size.rows < rows && size.values < values) {
        size_t step = LATH_MIN(left - size.entries, LATH_MIN(rows - size.rows, values - size.values));
        size.rows += count_level(repetitions, size.entries, step, 0);
        size.values += count_level(definitions, size.entries, step, leaf->max_definition);
        size.entries += step;
    }
    if (repetitions) {
        const uint8_t *rest = repetitions + size.entries, *next_row = memchr(rest, 0, left - size.entries);
        size_t step = next_row ? (size_t)(next_row - rest) : left - size.entries;
        size.values += count_level(definitions, size.entries, step, leaf->max_definition);
        size.entries += step;
    }
    return (lath_stage_range){first, size};
}

size_t lath_stage_values_filling(const lath_stage *stage, const lath_leaf_plan *leaf, size_t first,
                                 size_t bytes) {
    if (leaf->width) return (bytes + leaf->width - 1) / leaf->width;
    size_t low = first, high = stage->size.values + 1, start = lath_stage_offset(stage, first);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (lath_stage_offset(stage, middle) - start < bytes) low = middle + 1;
        else high = middle;
    }
    return low - first;
}
