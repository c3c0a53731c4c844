#include "column/key_range.h"

/* A range may have SPARSE places for each key while it stays in cache, and DENSE beyond that. */
enum { SPARSE = 128, CACHED_PLACES = 1 << 16, DENSE = 8, MAX_PLACES = 1 << 29 };

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Of an odd number, modulo 2^64. It is its own in 3 bits, and each of Newton's steps doubles them. */
static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (int bits = 3; bits < 64; bits *= 2) inverse *= 2 - odd * inverse;
    return inverse;
}

static void widen_bounds(const uint8_t *values, size_t width, size_t count, int64_t *low, int64_t *high) {
    int64_t least = *low, greatest = *high;
    for (size_t i = 0; i < count; i++) {
        int64_t value = (int64_t)lath_key_integer(values, width, i);
        least = LATH_MIN(least, value);
        greatest = LATH_MAX(greatest, value);
    }
    *low = least;
    *high = greatest;
}

/* A range for the stored keys and the given ones, with as much again spare, mostly on the side where it
 * has grown. Its size is 0 if it would be too sparse. */
static lath_key_range plan_range(const lath_key_table *table, const uint8_t *values, size_t count) {
    size_t width = table->width, keys = table->count + count;
    int64_t known = (int64_t)lath_key_integer(table->count ? table->values.data : values, width, 0);
    uint64_t step = table->count > 1 ? table->range.step : 0;
    for (size_t i = 0; i < count && step != 1; i++) {
        int64_t value = (int64_t)lath_key_integer(values, width, i);
        step = common_divisor((uint64_t)LATH_MAX(value, known) - (uint64_t)LATH_MIN(value, known), step);
    }
    step = LATH_MAX(step, 1);
    int64_t stored_low = known, high = known;
    widen_bounds(table->values.data, width, table->count, &stored_low, &high);
    int64_t low = stored_low;
    widen_bounds(values, width, count, &low, &high);

    uint64_t span = ((uint64_t)high - (uint64_t)low) / step;
    size_t sparse = table->compact ? 0 : LATH_MIN(keys * SPARSE, CACHED_PLACES);
    if (span >= LATH_MAX(sparse, LATH_MIN(keys * DENSE, MAX_PLACES))) return (lath_key_range){0};
    uint64_t below = low < stored_low ? span - span / 4 : span / 4;
    unsigned twos = (unsigned)__builtin_ctzll(step);
    return (lath_key_range){(uint64_t)low - below * step, step, inverse_of(step >> twos), twos, 2 * span + 1};
}

static lath_status rebuild_slots(lath_key_table *table, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&table->slots, table->range.size * sizeof(uint32_t), err));
    uint32_t *slots = memset(table->slots.data, 0, table->range.size * sizeof(uint32_t));
    uint32_t places[LATH_KEY_BLOCK];
    for (size_t first = 0; first < table->count; first += LATH_KEY_BLOCK) {
        size_t count = LATH_MIN(table->count - first, LATH_KEY_BLOCK);
        lath_keys()->place(&table->range, table->values.data + first * table->width, table->width, count,
                           places);
        for (size_t i = 0; i < count; i++) slots[places[i]] = (uint32_t)(first + i + 1);
    }
    return LATH_OK;
}

/* Whether a key is new is too hard to predict, so each row is listed, and counted only if it is. */
static size_t add_new_keys(lath_key_table *table, const uint8_t *values, const uint32_t *places, size_t count,
                           uint32_t *ids) {
    uint32_t *slots = (uint32_t *)table->slots.data, rows[LATH_KEY_BLOCK], first = (uint32_t)table->count;
    size_t row = 0, added = 0, room = table->limit ? table->limit - first : SIZE_MAX;
    for (; row < count; row++) {
        uint32_t slot = slots[places[row]], is_new = !slot;
        if (LATH_UNLIKELY(added + is_new > room)) break;
        rows[added] = (uint32_t)row;
        added += is_new;
        slot |= (first + (uint32_t)added) & (0 - is_new);
        slots[places[row]] = slot;
        ids[row] = slot - 1;
    }
    size_t width = table->width;
    uint8_t *end = table->values.data + table->values.size;
    for (size_t i = 0; i < added; i++) lath_store64(end + i * width, lath_load64(values + rows[i] * width));
    table->count += added;
    table->values.size += added * width;
    return row;
}

lath_status lath_key_range_add(lath_key_table *table, const uint8_t *values, size_t *count, uint32_t *ids,
                               lath_error *err) {
    uint32_t places[LATH_KEY_BLOCK];
    if (!lath_keys()->place(&table->range, values, table->width, *count, places)) {
        table->range = plan_range(table, values, *count);
        if (!table->range.size) return LATH_OK;
        LATH_TRY(rebuild_slots(table, err));
        lath_keys()->place(&table->range, values, table->width, *count, places);
    }
    if (lath_keys()->find_placed((const uint32_t *)table->slots.data, places, *count, ids)) return LATH_OK;
    LATH_TRY(lath_buffer_reserve(&table->values, *count * table->width, err));
    *count = add_new_keys(table, values, places, *count, ids);
    return LATH_OK;
}
