#include "parquet/write/bounds.h"

#include "base/padded.h"
#include "base/utf8.h"

/* Numbers */

static int64_t infinity_of_width(size_t width) {
    return width == 2 ? 0x7C00 : width == 4 ? 0x7F800000 : INT64_C(0x7FF0000000000000);
}

static size_t count_nans(const uint8_t *values, size_t width, size_t count) {
    int64_t magnitude = (int64_t)lath_low_bits(8 * width - 1), infinity = infinity_of_width(width);
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += (lath_load_signed(values + i * width, width) & magnitude) > infinity;
    return found;
}

static lath_bound number_bound(const lath_leaf_plan *leaf, const lath_stage *stage, int64_t key,
                               bool is_min) {
    lath_bound bound = {.key = key, .size = (uint8_t)leaf->width, .is_exact = true};
    int64_t held = lath_order_key(key, stage->width, lath_stage_order(stage, leaf));
    lath_stage_expand(stage, leaf, &held, 1, bound.bytes);
    if (leaf->order != LATH_AS_FLOAT) return bound;
    bound.key = lath_order_key(lath_load_signed(bound.bytes, leaf->width), leaf->width, LATH_AS_FLOAT);
    /* Readers take a zero bound to be the wider of the two zeros only if it is written so. */
    if (!(lath_load64(bound.bytes) & lath_low_bits(8 * leaf->width - 1)))
        bound.bytes[leaf->width - 1] = is_min ? 0x80 : 0;
    return bound;
}

static lath_bounds bounds_of_numbers(const lath_leaf_plan *leaf, const lath_stage *stage, size_t first,
                                     size_t count) {
    lath_number_order order = lath_stage_order(stage, leaf);
    const uint8_t *values = lath_stage_number(stage, first);
    lath_extent extent = lath_narrow()->extent(values, stage->width, order, count);
    /* A reader that ignores the count of NaNs could prune them away by the other values' bounds. */
    if (order == LATH_AS_FLOAT && LATH_MAX(extent.max, ~extent.min) > infinity_of_width(stage->width))
        return (lath_bounds){LATH_BOUNDS_UNKNOWN, .nan_count = count_nans(values, stage->width, count)};
    return (lath_bounds){LATH_BOUNDS_KNOWN, number_bound(leaf, stage, extent.min, true),
                         number_bound(leaf, stage, extent.max, false), 0};
}

/* Byte strings */

/* Decimals are signed, so their first bit sorts the other way. */
static uint8_t sign_flip(const lath_leaf_plan *leaf) {
    return leaf->conversion == LATH_FROM_DECIMAL ? 0x80 : 0;
}

static int compare_text(lath_bytes a, lath_bytes b, uint8_t flip) {
    if (flip && a.data[0] != b.data[0]) return (a.data[0] ^ flip) - (b.data[0] ^ flip);
    int order = memcmp(a.data, b.data, LATH_MIN(a.size, b.size));
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

typedef struct text_extent {
    lath_bytes min, max;
    uint64_t min_head, max_head;
    uint8_t flip;
} text_extent;

/* The first 8 bytes, as a number that sorts the same way. They settle most comparisons. */
LATH_INLINE uint64_t head_of(lath_bytes text, uint8_t flip) {
    return lath_leading_word(text.data, text.size) ^ (uint64_t)flip << 56;
}

static text_extent start_extent(const lath_leaf_plan *leaf, lath_bytes text) {
    uint8_t flip = sign_flip(leaf);
    return (text_extent){text, text, head_of(text, flip), head_of(text, flip), flip};
}

LATH_INLINE void extend(text_extent *extent, lath_bytes text) {
    uint64_t head = head_of(text, extent->flip);
    if (head <= extent->min_head && compare_text(text, extent->min, extent->flip) < 0) {
        extent->min = text;
        extent->min_head = head;
    }
    if (head >= extent->max_head && compare_text(text, extent->max, extent->flip) > 0) {
        extent->max = text;
        extent->max_head = head;
    }
}

static lath_bound text_bound(lath_bytes text, size_t size) {
    lath_bound bound = {.size = (uint8_t)size, .is_exact = size == text.size};
    memcpy(bound.bytes, text.data, size);
    return bound;
}

static lath_bound shortened_min(lath_bytes text, bool is_utf8) {
    size_t size = LATH_MIN(text.size, (size_t)LATH_MAX_BOUND);
    while (is_utf8 && size && size < text.size && lath_utf8_continues(text.data[size])) size--;
    return text_bound(text, size);
}

/* Cuts a long text after the last byte that can be raised by one; false if there is none. */
static bool shortened_max(lath_bytes text, bool is_utf8, lath_bound *out) {
    *out = text_bound(text, LATH_MIN(text.size, (size_t)LATH_MAX_BOUND));
    for (; !out->is_exact && out->size; out->size--) {
        uint8_t *last = &out->bytes[out->size - 1];
        bool can_rise =
            is_utf8 ? (*last & 0x7F) != 0x7F && *last < 0xBF && !lath_utf8_continues(text.data[out->size])
                    : *last < 0xFF;
        if (!can_rise) continue;
        ++*last;
        return true;
    }
    return out->is_exact;
}

static lath_bounds bounds_of_extent(const lath_leaf_plan *leaf, const text_extent *extent) {
    bool is_utf8 = leaf->stored->node->field->type.id == LATH_TYPE_STRING;
    lath_bounds bounds = {.min = shortened_min(extent->min, is_utf8)};
    bool is_known = leaf->has_order && shortened_max(extent->max, is_utf8, &bounds.max) &&
                    (!leaf->has_whole_bounds || (bounds.min.is_exact && bounds.max.is_exact));
    bounds.state = is_known ? LATH_BOUNDS_KNOWN : LATH_BOUNDS_UNKNOWN;
    return bounds;
}

lath_bounds lath_bounds_of(const lath_leaf_plan *leaf, const lath_stage *stage, size_t first, size_t count) {
    if (!count) return (lath_bounds){0};
    if (leaf->is_number) return bounds_of_numbers(leaf, stage, first, count);
    text_extent extent = start_extent(leaf, lath_stage_text(stage, leaf, first));
    for (size_t i = first + 1; i < first + count; i++) extend(&extent, lath_stage_text(stage, leaf, i));
    return bounds_of_extent(leaf, &extent);
}

lath_status lath_bounds_of_ids(const lath_leaf_plan *leaf, const lath_stage *entries, const uint32_t *ids,
                               size_t count, lath_buffer *scratch, lath_bounds *out, lath_error *err) {
    size_t entry_count = entries->size.values;
    LATH_TRY(lath_buffer_reserve(scratch, entry_count, err));
    uint8_t *used = memset(scratch->data, 0, entry_count);
    for (size_t i = 0; i < count; i++) used[ids[i]] = 1;
    text_extent extent = start_extent(leaf, lath_stage_text(entries, leaf, ids[0]));
    /* An unused entry is replaced by a used one, since a branch here would be unpredictable. */
    for (size_t id = 0; id < entry_count; id++)
        extend(&extent, lath_stage_text(entries, leaf, used[id] ? id : ids[0]));
    *out = bounds_of_extent(leaf, &extent);
    return LATH_OK;
}

int lath_bound_compare(const lath_leaf_plan *leaf, const lath_bound *a, const lath_bound *b) {
    if (leaf->is_number) return (a->key > b->key) - (a->key < b->key);
    return compare_text(lath_bound_bytes(a), lath_bound_bytes(b), sign_flip(leaf));
}

void lath_bounds_merge(const lath_leaf_plan *leaf, lath_bounds *into, const lath_bounds *other) {
    if (other->state == LATH_BOUNDS_KNOWN) {
        bool is_first = into->state == LATH_BOUNDS_EMPTY;
        if (is_first || lath_bound_compare(leaf, &other->min, &into->min) < 0) into->min = other->min;
        if (is_first || lath_bound_compare(leaf, &other->max, &into->max) > 0) into->max = other->max;
    }
    into->state = LATH_MAX(into->state, other->state);
    into->nan_count += other->nan_count;
}
