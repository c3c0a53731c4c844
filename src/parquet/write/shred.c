#include "parquet/write/shred.h"

/* The entries of a batch, part of the way from a top-level column to a leaf. An entry is live, and has
 * the leaf's greatest definition level, until it meets a null or an empty list. The arrays are NULL
 * for as long as the entries are just the batch's rows. */
typedef struct walk {
    size_t entries, live;
    uint32_t *rows; /* for each live entry, its row in the column that the walk has reached */
    uint8_t *definitions, *repetitions;
    uint8_t definition, repetition; /* the levels of that column */
    uint8_t max_definition;
} walk;

void lath_shredder_free(lath_shredder *shredder) {
    lath_buffer_free(&shredder->entries[0]);
    lath_buffer_free(&shredder->entries[1]);
    lath_buffer_free(&shredder->gathered);
    lath_buffer_free(&shredder->converted);
}

/* Gives the walk new arrays, and leaves the old ones readable until the next call. */
static lath_status take_arrays(lath_shredder *shredder, walk *w, size_t entries, lath_error *err) {
    lath_buffer *buffer = &shredder->entries[(uint8_t *)w->rows == shredder->entries[0].data];
    LATH_TRY(lath_buffer_reserve(buffer, (entries + 64) * (sizeof *w->rows + 2), err));
    w->rows = (uint32_t *)buffer->data;
    w->definitions = (uint8_t *)(w->rows + entries);
    w->repetitions = w->definitions + entries;
    w->entries = entries;
    return LATH_OK;
}

static void drop_later_nulls(walk *w, const uint8_t *validity) {
    uint32_t *rows = w->rows;
    uint8_t *definitions = w->definitions, null_level = w->definition, live_level = w->max_definition;
    size_t read = 0, kept = 0;
    for (size_t i = 0, count = w->entries; i < count; i++) {
        if (definitions[i] != live_level) continue;
        uint32_t row = rows[read++];
        unsigned valid = validity ? lath_bit_get(validity, row) : 0;
        definitions[i] = (uint8_t)(null_level + valid * (live_level - null_level));
        rows[kept] = row;
        kept += valid;
    }
    w->live = kept;
}

static lath_status drop_nulls(lath_shredder *shredder, walk *w, const uint8_t *validity, lath_error *err) {
    if (w->rows) {
        drop_later_nulls(w, validity);
        return LATH_OK;
    }
    LATH_TRY(take_arrays(shredder, w, w->entries, err));
    w->repetitions = NULL;
    w->live = 0;
    if (validity)
        w->live = lath_narrow()->list_valid(validity, w->entries, w->definition, w->max_definition, w->rows,
                                            w->definitions);
    else memset(w->definitions, w->definition, w->entries);
    return LATH_OK;
}

static lath_status enter_lists(lath_shredder *shredder, walk *w, const uint32_t *offsets, lath_error *err) {
    const walk outer = *w;
    size_t entries = outer.entries;
    for (size_t i = 0; i < outer.live; i++) {
        size_t row = outer.rows ? outer.rows[i] : i, length = offsets[row + 1] - offsets[row];
        entries += length - (length != 0);
    }
    LATH_TRY(take_arrays(shredder, w, entries, err));
    w->definition++;
    w->repetition++;
    const walk inner = *w;
    memset(inner.definitions, inner.max_definition, entries);
    memset(inner.repetitions, inner.repetition, entries);
    size_t read = 0, live = 0, at = 0;
    for (size_t i = 0; i < outer.entries; i++) {
        inner.repetitions[at] = outer.repetitions ? outer.repetitions[i] : 0;
        if (outer.rows && outer.definitions[i] != outer.max_definition) {
            inner.definitions[at++] = outer.definitions[i];
            continue;
        }
        size_t row = outer.rows ? outer.rows[read++] : i;
        uint32_t start = offsets[row], end = offsets[row + 1];
        if (start == end) inner.definitions[at++] = outer.definition;
        for (uint32_t element = start; element < end; element++) inner.rows[live++] = element;
        at += end - start;
    }
    w->live = live;
    return LATH_OK;
}

/* Values */

LATH_INLINE void gather_of_width(size_t width, const uint8_t *values, const uint32_t *rows, size_t count,
                                 uint8_t *restrict out) {
    for (size_t i = 0; i < count; i++) memcpy(out + i * width, values + rows[i] * width, width);
}

/* Replaces `*values` with those of the live entries, back to back. */
static lath_status gather(lath_shredder *shredder, const walk *w, size_t width, const void **values,
                          lath_error *err) {
    if (!w->rows) return LATH_OK;
    if (w->rows[w->live - 1] - w->rows[0] == w->live - 1) { /* rows only ever rise */
        *values = (const uint8_t *)*values + w->rows[0] * width;
        return LATH_OK;
    }
    LATH_TRY(lath_buffer_reserve(&shredder->gathered, w->live * width, err));
    uint8_t *out = shredder->gathered.data;
    if (width == 4) gather_of_width(4, *values, w->rows, w->live, out);
    else if (width == 8) gather_of_width(8, *values, w->rows, w->live, out);
    else gather_of_width(width, *values, w->rows, w->live, out);
    *values = out;
    return LATH_OK;
}

static lath_status add_bools(lath_shredder *shredder, const lath_leaf_plan *leaf, const walk *w,
                             const uint8_t *bitmap, lath_stage *stage, lath_error *err) {
    size_t count = w->live;
    const uint32_t *rows = w->rows;
    LATH_TRY(lath_buffer_reserve(&shredder->converted, count, err));
    uint8_t *out = shredder->converted.data;
    for (size_t i = 0; i < count; i++) out[i] = lath_bit_get(bitmap, rows ? rows[i] : i);
    return lath_stage_add_numbers(stage, leaf, out, 1, true, count, err);
}

static lath_status add_text(lath_shredder *shredder, const walk *w, const lath_column *column,
                            lath_stage *stage, lath_error *err) {
    const lath_span *spans;
    const uint8_t *bytes;
    LATH_TRY(lath_column_spans(column, &shredder->converted, &spans, &bytes, err));
    const void *live_spans = spans;
    LATH_TRY(gather(shredder, w, sizeof *spans, &live_spans, err));
    return lath_stage_add_text(stage, live_spans, bytes, w->live, err);
}

/* May touch 7 bytes past each array. */
static void store_reversed(uint8_t *out, const uint8_t *bytes, size_t size) {
    for (; size > 8; size -= 8, out += 8) lath_store64(out, __builtin_bswap64(lath_load64(bytes + size - 8)));
    lath_store64(out, __builtin_bswap64(lath_load64(bytes) << 8 * (8 - size)));
}

/* Keeps the low bytes of each decimal, as an integer or most significant first. */
static lath_status add_decimals(lath_shredder *shredder, const lath_leaf_plan *leaf, const uint8_t *values,
                                size_t width, size_t count, lath_stage *stage, lath_error *err) {
    size_t kept = leaf->width;
    LATH_TRY(lath_buffer_reserve(&shredder->converted, count * kept, err));
    uint8_t *out = shredder->converted.data;
    uint64_t lost = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *value = values + i * width;
        uint64_t sign = (uint64_t)((int64_t)(int8_t)value[kept - 1] >> 7);
        for (size_t at = kept; at < width; at += 8)
            lost |= (lath_load64(value + at) ^ sign) & lath_low_bits(8 * (width - at));
        if (leaf->is_number) lath_store64(out + i * kept, lath_load64(value));
        else store_reversed(out + i * kept, value, kept);
    }
    if (lost) return lath_fail(err, LATH_CORRUPT, "a decimal has more digits than its type allows");
    return leaf->is_number ? lath_stage_add_numbers(stage, leaf, out, kept, true, count, err)
                           : lath_stage_add_fixed(stage, leaf, out, count, err);
}

/* Parquet counts no time in seconds. */
static lath_status add_as_milliseconds(lath_shredder *shredder, const lath_leaf_plan *leaf,
                                       const void *values, size_t count, lath_stage *stage, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&shredder->converted, count * sizeof(int64_t), err));
    int64_t *out = (int64_t *)shredder->converted.data;
    int64_t limit = (int64_t)lath_low_bits(8 * leaf->width - 1) / 1000;
    lath_extent extent = lath_narrow()->extent(values, leaf->width, LATH_AS_SIGNED, count);
    if (extent.min < -limit || extent.max > limit)
        return lath_fail(err, LATH_UNSUPPORTED, "a count of seconds is too large to store in milliseconds");
    lath_narrow()->resize(values, leaf->width, true, count, out, sizeof *out);
    for (size_t i = 0; i < count; i++) out[i] *= 1000;
    return lath_stage_add_numbers(stage, leaf, out, sizeof *out, true, count, err);
}

static lath_status add_values(lath_shredder *shredder, const lath_leaf_plan *leaf, const walk *w,
                              const lath_column *column, lath_stage *stage, lath_error *err) {
    const void *values = column->values;
    size_t width = leaf->arrow_width;
    if (leaf->conversion == LATH_FROM_TEXT) return add_text(shredder, w, column, stage, err);
    if (leaf->conversion == LATH_FROM_BITS) return add_bools(shredder, leaf, w, values, stage, err);
    LATH_TRY(gather(shredder, w, width, &values, err));
    switch (leaf->conversion) {
    case LATH_FROM_DECIMAL: return add_decimals(shredder, leaf, values, width, w->live, stage, err);
    case LATH_FROM_SECONDS: return add_as_milliseconds(shredder, leaf, values, w->live, stage, err);
    case LATH_FROM_FIXED: return lath_stage_add_fixed(stage, leaf, values, w->live, err);
    default:
        return lath_stage_add_numbers(stage, leaf, values, width, leaf->conversion == LATH_FROM_SIGNED,
                                      w->live, err);
    }
}

lath_status lath_shred(lath_shredder *shredder, const lath_leaf_plan *leaf, const lath_column *column,
                       size_t rows, lath_stage *stage, lath_error *err) {
    walk w = {.entries = rows, .live = rows, .max_definition = leaf->max_definition};
    for (const lath_leaf_step *step = leaf->steps; step < leaf->steps + leaf->step_count; step++) {
        if (step != leaf->steps) column = &column->children[step->position];
        size_t live = w.live;
        if (column->null_count) LATH_TRY(drop_nulls(shredder, &w, column->validity, err));
        if (w.live < live && !step->optional)
            return lath_fail(err, LATH_CORRUPT, "found a null where the schema allows none");
        w.definition += step->optional;
        if (step->repeats) LATH_TRY(enter_lists(shredder, &w, column->values, err));
    }
    LATH_TRY(lath_stage_add_levels(stage, leaf, w.repetitions, w.live < w.entries ? w.definitions : NULL,
                                   rows, w.entries, err));
    return w.live ? add_values(shredder, leaf, &w, column, stage, err) : LATH_OK;
}
