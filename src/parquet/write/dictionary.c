#include "parquet/write/dictionary.h"

enum {
    BLOCK = 1024,
    SAMPLE_VALUES = 4096,
    MAX_ENTRY_BYTES = 2 << 20, /* a reader decodes all of them to get at any one page */
    MAX_RANKED_RANGE = 1 << 18,
};

void lath_dictionary_free(lath_dictionary *dictionary) {
    lath_stage_free(&dictionary->entries);
    lath_key_table_free(&dictionary->table);
    lath_buffer_free(&dictionary->ids);
    lath_buffer_free(&dictionary->ranks);
}

static bool is_affordable(size_t entries, size_t entry_bytes, size_t values, size_t budget) {
    if (budget == SIZE_MAX) return true;
    return entry_bytes <= MAX_ENTRY_BYTES && entry_bytes + values * lath_id_width(entries) / 8 <= budget;
}

/* By hashing: entries come in the order first seen. */

/* Numbers the first `count` values, and says whether it got through them within the budget. */
static lath_status hash_values(lath_dictionary *dictionary, const lath_leaf_plan *leaf,
                               const lath_stage *stage, size_t count, size_t budget, bool *done,
                               lath_error *err) {
    lath_key_table *table = &dictionary->table;
    lath_key_table_reset(table, leaf->is_number ? stage->width : 0, 0);
    LATH_TRY(lath_buffer_reserve(&dictionary->ids, count * sizeof(uint32_t), err));
    *done = true;
    for (size_t first = 0; first < count && *done; first += BLOCK) {
        size_t step = LATH_MIN(count - first, (size_t)BLOCK);
        uint32_t *ids = (uint32_t *)dictionary->ids.data + first, prefix = lath_leaf_prefix(leaf);
        if (leaf->is_number) {
            LATH_TRY(lath_key_table_add_fixed(table, lath_stage_number(stage, first), step, ids, NULL, err));
        } else {
            lath_span spans[BLOCK + LATH_PADDING / sizeof(lath_span)];
            const uint32_t *ends = (const uint32_t *)stage->values.data + first;
            spans[0] = (lath_span){lath_stage_offset(stage, first) + prefix, ends[0]};
            for (size_t i = 1; i < step; i++) spans[i] = (lath_span){ends[i - 1] + prefix, ends[i]};
            LATH_TRY(lath_key_table_add_text(table, spans, stage->bytes.data, step, ids, NULL, err));
        }
        size_t bytes =
            leaf->is_number ? table->count * leaf->width : table->count * prefix + table->bytes.size;
        *done = is_affordable(table->count, bytes, count, budget);
    }
    return LATH_OK;
}

static lath_status copy_hashed_entries(lath_dictionary *dictionary, const lath_leaf_plan *leaf,
                                       lath_error *err) {
    lath_stage *entries = &dictionary->entries;
    lath_column distinct = lath_key_table_view(&dictionary->table);
    if (leaf->is_number) {
        entries->size.values = distinct.length;
        return lath_buffer_append(&entries->values, distinct.values, distinct.length * entries->width, err);
    }
    if (leaf->width) return lath_stage_add_fixed(entries, leaf, distinct.bytes, distinct.length, err);
    const lath_span *spans;
    const uint8_t *bytes;
    LATH_TRY(lath_column_spans(&distinct, &dictionary->ranks, &spans, &bytes, err));
    return lath_stage_add_text(entries, spans, bytes, distinct.length, err);
}

lath_status lath_dictionary_probe(lath_dictionary *dictionary, const lath_leaf_plan *leaf,
                                  const lath_stage *stage, lath_variety *out, lath_error *err) {
    size_t count = LATH_MIN(stage->size.values, (size_t)SAMPLE_VALUES);
    count = LATH_MIN(count, lath_stage_values_filling(stage, leaf, 0, LATH_VARIETY_SAMPLE_BYTES));
    bool done;
    LATH_TRY(hash_values(dictionary, leaf, stage, count, SIZE_MAX, &done, err));
    /* Of n values drawn evenly from k, about n / 2k are repeats: a full sample puts these two limits at
     * 7,000 and 500,000 distinct values. */
    size_t repeats = count - dictionary->table.count;
    /* Those k must also fit in a dictionary, give or take a factor of two. */
    size_t text_bytes = leaf->is_number ? 0 : lath_stage_offset(stage, count);
    bool may_fit = count * text_bytes <= repeats * 4 * MAX_ENTRY_BYTES;
    *out = repeats * 4 >= count                ? LATH_FEW_VALUES
           : repeats * 256 >= count && may_fit ? LATH_MANY_VALUES
                                               : LATH_UNIQUE_VALUES;
    return LATH_OK;
}

static lath_status try_samples(lath_dictionary *dictionary, const lath_leaf_plan *leaf,
                               const lath_stage *stage, size_t budget, bool *may_pay, lath_error *err) {
    lath_variety variety;
    LATH_TRY(lath_dictionary_probe(dictionary, leaf, stage, &variety, err));
    *may_pay = variety != LATH_UNIQUE_VALUES;
    size_t count = stage->size.values, sampled = dictionary->table.count;
    if (!*may_pay || !leaf->is_number || count < 4 * SAMPLE_VALUES) return LATH_OK;
    /* Numbers that drift, as a clock does, repeat only nearby, and keep adding entries at the first pace. */
    uint32_t ids[BLOCK];
    LATH_TRY(lath_key_table_add_fixed(&dictionary->table, lath_stage_number(stage, count / 2), BLOCK, ids,
                                      NULL, err));
    for (size_t i = 0; i < BLOCK; i++)
        if (ids[i] < sampled) return LATH_OK;
    size_t entries = sampled * count / SAMPLE_VALUES;
    *may_pay = is_affordable(entries, entries * leaf->width, count, budget);
    return LATH_OK;
}

/* By rank, for integers in a short range. Entries come sorted, which compresses best. */

LATH_INLINE void mark_present(size_t width, const uint8_t *values, size_t count, int64_t least,
                              uint32_t *restrict ranks) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) ranks[lath_load_signed(values + i * width, width) - least] = 1;
}

static lath_status rank_values(lath_dictionary *dictionary, const lath_stage *stage, size_t range,
                               lath_error *err) {
    lath_stage *entries = &dictionary->entries;
    size_t width = stage->width;
    int64_t least = dictionary->least;
    LATH_TRY(lath_buffer_reserve(&dictionary->ranks, range * sizeof(uint32_t), err));
    LATH_TRY(lath_buffer_reserve(&entries->values, range * width, err));
    uint32_t *ranks = memset(dictionary->ranks.data, 0, range * sizeof *ranks), count = 0;
    LATH_WITH_WIDTH(width, mark_present, stage->values.data, stage->size.values, least, ranks);
    uint8_t *sorted = entries->values.data;
    for (size_t i = 0; i < range; i++) {
        uint32_t present = ranks[i];
        lath_store64(sorted + count * width, (uint64_t)least + i);
        ranks[i] = count;
        count += present;
    }
    entries->size.values = count;
    entries->values.size = count * width;
    return LATH_OK;
}

LATH_INLINE void look_up_ranks(size_t width, const uint8_t *values, size_t count, int64_t least,
                               const uint32_t *ranks, uint32_t *ids) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) ids[i] = ranks[lath_load_signed(values + i * width, width) - least];
}

/* The number of integers from the stage's least to its greatest, or 0 if ranking them would not pay. */
static size_t short_range(lath_dictionary *dictionary, const lath_leaf_plan *leaf, const lath_stage *stage) {
    if (!leaf->is_number || lath_stage_order(stage, leaf) != LATH_AS_SIGNED) return 0;
    size_t count = stage->size.values;
    lath_extent extent = lath_narrow()->extent(stage->values.data, stage->width, LATH_AS_SIGNED, count);
    uint64_t spread = (uint64_t)extent.max - (uint64_t)extent.min;
    dictionary->least = extent.min;
    return spread < MAX_RANKED_RANGE && spread < 8 * count ? spread + 1 : 0;
}

lath_status lath_dictionary_build(lath_dictionary *dictionary, const lath_leaf_plan *leaf,
                                  const lath_stage *stage, size_t budget, bool *built, lath_error *err) {
    size_t count = stage->size.values, range = short_range(dictionary, leaf, stage);
    *built = false;
    bool surely_repeats = range && range <= count / 2;
    if (budget != SIZE_MAX && count > SAMPLE_VALUES && !surely_repeats) {
        bool may_pay;
        LATH_TRY(try_samples(dictionary, leaf, stage, budget, &may_pay, err));
        if (!may_pay) return LATH_OK;
    }
    lath_stage *entries = &dictionary->entries;
    lath_stage_clear(entries);
    entries->width = stage->width;
    entries->places = stage->places;
    entries->unscaled = stage->unscaled;
    dictionary->range = range;
    dictionary->ranks.size = 0;
    if (range) {
        LATH_TRY(rank_values(dictionary, stage, range, err));
        *built = is_affordable(entries->size.values, entries->size.values * leaf->width, count, budget);
        return LATH_OK;
    }
    LATH_TRY(hash_values(dictionary, leaf, stage, count, budget, built, err));
    return *built ? copy_hashed_entries(dictionary, leaf, err) : LATH_OK;
}

lath_status lath_dictionary_ids(lath_dictionary *dictionary, const lath_stage *stage, size_t first,
                                size_t count, const uint32_t **ids, lath_error *err) {
    if (!dictionary->range) {
        *ids = (const uint32_t *)dictionary->ids.data + first;
        return LATH_OK;
    }
    LATH_TRY(lath_buffer_reserve(&dictionary->ids, count * sizeof **ids, err));
    uint32_t *out = (uint32_t *)dictionary->ids.data;
    const uint8_t *values = lath_stage_number(stage, first);
    if (dictionary->entries.size.values == dictionary->range) { /* every integer in it occurs */
        uint32_t least = (uint32_t)dictionary->least;
        lath_narrow()->resize(values, stage->width, true, count, out, sizeof *out);
        for (size_t i = 0; i < count; i++) out[i] -= least;
    } else {
        LATH_WITH_WIDTH(stage->width, look_up_ranks, values, count, dictionary->least,
                        (const uint32_t *)dictionary->ranks.data, out);
    }
    *ids = out;
    return LATH_OK;
}
