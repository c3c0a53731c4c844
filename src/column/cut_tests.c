/* A column against literals. */
#include "base/padded.h"
#include "column/leaf_tests.h"
#include "kernels/compare.h"
#include <xxhash.h>

/* With more, a hash table beats comparing each cut. */
enum { MOST_COMPARED_CUTS = 24 };

lath_status lath_rank_values(const lath_type *type, const lath_column *column, lath_buffer *scratch,
                             const int64_t **out, lath_error *err) {
    lath_rank_kind kind = lath_type_is_float(type)      ? LATH_RANK_FLOAT
                          : lath_type_is_unsigned(type) ? LATH_RANK_UNSIGNED
                                                        : LATH_RANK_SIGNED;
    size_t size = lath_type_width(type);
    *out = column->values;
    if (column->form == LATH_FORM_SCALED || (kind == LATH_RANK_SIGNED && size == sizeof **out))
        return LATH_OK;
    LATH_TRY(lath_buffer_reserve(scratch, column->length * sizeof **out, err));
    *out = (const int64_t *)scratch->data;
    lath_compare()->rank(column->values, kind, size, column->length, (int64_t *)scratch->data);
    return LATH_OK;
}

/* Hash tables. They are sparse, so that most values that are not listed meet an empty slot. */

static lath_status make_slots(lath_cut_cache *cache, size_t values, lath_error *err) {
    unsigned bits = lath_bit_width(values) + (values < 1024 ? 5 : 3);
    LATH_TRY(lath_buffer_reserve(&cache->slots, sizeof(uint32_t) << bits, err));
    memset(cache->slots.data, 0, sizeof(uint32_t) << bits);
    cache->slot_shift = 64 - bits;
    return LATH_OK;
}

LATH_INLINE size_t first_slot(const lath_cut_cache *cache, uint64_t hash) {
    return (hash ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> cache->slot_shift;
}

LATH_INLINE size_t next_slot(const lath_cut_cache *cache, size_t slot) {
    return (slot + 1) & UINT64_MAX >> cache->slot_shift;
}

static void add_slot(lath_cut_cache *cache, uint64_t hash, size_t cut) {
    uint32_t *slots = (uint32_t *)cache->slots.data;
    size_t slot = first_slot(cache, hash);
    while (slots[slot]) slot = next_slot(cache, slot);
    slots[slot] = (uint32_t)cut + 1;
}

/* Numbers. */

/* The least scaled integer whose double is at least the cut. */
static int64_t scale_cut(int64_t cut, int scale) {
    double divisor = (double)lath_ten_to(scale);
    int64_t low = -LATH_SCALED_LIMIT, high = LATH_SCALED_LIMIT;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (lath_float_rank((double)middle / divisor) < cut) low = middle + 1;
        else high = middle;
    }
    return low;
}

static lath_status list_ranks(lath_cut_cache *cache, lath_error *err) {
    const int64_t *ranks = (const int64_t *)cache->ranks.data;
    size_t count = cache->ranks.size / sizeof *ranks;
    LATH_TRY(make_slots(cache, count / 2, err));
    for (size_t i = cache->below % 2; i < count; i += 2)
        if (i + 1 == count || ranks[i] != ranks[i + 1]) add_slot(cache, (uint64_t)ranks[i], i);
    return LATH_OK;
}

static lath_status rank_cuts(const lath_predicate *leaf, int scale, lath_cut_cache *cache, lath_error *err) {
    cache->ranks.size = cache->below = 0;
    for (size_t i = 0; i < leaf->cut_count; i++) {
        lath_wide cut = leaf->cuts[i].number;
        if (leaf->column.type->id == LATH_TYPE_UINT64) cut = lath_wide_add(cut, INT64_MIN);
        int64_t rank = scale < 0 ? (int64_t)cut.low : scale_cut((int64_t)cut.low, scale);
        if (lath_wide_fits_int64(cut)) LATH_TRY(lath_buffer_append(&cache->ranks, &rank, sizeof rank, err));
        else cache->below += cut.high < 0;
    }
    if (leaf->cut_count > MOST_COMPARED_CUTS) LATH_TRY(list_ranks(cache, err));
    cache->is_made = true;
    cache->scale = scale;
    return LATH_OK;
}

LATH_INLINE bool lists_rank(const lath_cut_cache *cache, int64_t rank) {
    const uint32_t *slots = (const uint32_t *)cache->slots.data;
    for (size_t slot = first_slot(cache, (uint64_t)rank); slots[slot]; slot = next_slot(cache, slot))
        if (((const int64_t *)cache->ranks.data)[slots[slot] - 1] == rank) return true;
    return false;
}

/* Clamping a wide decimal changes no answer while all cuts lie within the clamps. */
static bool has_ranks(const lath_predicate *leaf) {
    const lath_type *type = leaf->column.type;
    if (type->id != LATH_TYPE_DECIMAL128) return type->id != LATH_TYPE_DECIMAL256;
    return !leaf->cut_count || (lath_wide_fits_int64(lath_wide_add(leaf->cuts[0].number, -1)) &&
                                lath_wide_fits_int64(leaf->cuts[leaf->cut_count - 1].number));
}

static lath_status test_ranks(const lath_predicate *leaf, lath_cut_cache *cache, const lath_column *column,
                              const lath_trial *trial, lath_error *err) {
    int scale = column->form == LATH_FORM_SCALED ? column->scale : -1;
    if (!cache->is_made || cache->scale != scale) LATH_TRY(rank_cuts(leaf, scale, cache, err));
    const int64_t *ranks;
    LATH_TRY(lath_rank_values(leaf->column.type, column, trial->scratch, &ranks, err));
    if (leaf->cut_count > MOST_COMPARED_CUTS) {
        LATH_TRY_EACH_ROW(trial, lists_rank(cache, ranks[row]))
        return LATH_OK;
    }
    size_t count = cache->ranks.size / sizeof *ranks;
    lath_compare()->cut(ranks, trial->rows, (const int64_t *)cache->ranks.data, count, trial->out);
    if ((cache->below + count) % 2) /* the kernel counted from the other end */
        for (size_t i = 0; i < lath_words_for(trial->rows); i++) trial->out[i] = ~trial->out[i];
    return LATH_OK;
}

/* Text. */

LATH_INLINE lath_bytes text_at(const lath_column *column, size_t fixed_size, size_t row) {
    return fixed_size ? (lath_bytes){(const uint8_t *)column->values + row * fixed_size, fixed_size}
                      : lath_column_text(column, row);
}

LATH_INLINE uint64_t head_of(lath_bytes text) {
    return text.size ? lath_leading_word(text.data, text.size) : 0;
}

LATH_INLINE uint64_t hash_of(lath_bytes text) {
    return text.size <= 8 ? head_of(text) : XXH3_64bits(text.data, text.size);
}

LATH_INLINE bool lists_text(const lath_predicate *leaf, const lath_cut_cache *cache, lath_bytes text) {
    const uint32_t *slots = (const uint32_t *)cache->slots.data;
    for (size_t slot = first_slot(cache, hash_of(text)); slots[slot]; slot = next_slot(cache, slot)) {
        lath_bytes listed = leaf->cuts[slots[slot] - 1].text;
        if (listed.size == text.size &&
            (text.size <= 8 ? head_of(listed) == head_of(text) : !memcmp(listed.data, text.data, text.size)))
            return true;
    }
    return false;
}

LATH_INLINE bool is_cut_in(const lath_predicate *leaf, lath_bytes text) {
    uint64_t head = head_of(text);
    bool odd = false;
    for (size_t i = 0; i < leaf->cut_count; i++) {
        lath_bytes cut = leaf->cuts[i].text;
        odd ^= LATH_LIKELY(head_of(cut) != head) ? head_of(cut) < head : lath_bytes_compare(cut, text) <= 0;
    }
    return odd;
}

static lath_status test_text(const lath_predicate *leaf, lath_cut_cache *cache, const lath_column *column,
                             const lath_trial *trial, lath_error *err) {
    size_t fixed_size = lath_type_width(leaf->column.type);
    if (!leaf->is_list) {
        LATH_TRY_EACH_ROW(trial, is_cut_in(leaf, text_at(column, fixed_size, row)))
        return LATH_OK;
    }
    if (!cache->is_made) {
        LATH_TRY(make_slots(cache, leaf->cut_count / 2, err));
        for (size_t i = 0; i < leaf->cut_count; i += 2) add_slot(cache, hash_of(leaf->cuts[i].text), i);
        cache->is_made = true;
    }
    LATH_TRY_EACH_ROW(trial, lists_text(leaf, cache, text_at(column, fixed_size, row)))
    return LATH_OK;
}

static bool passes(const lath_predicate *leaf, lath_scalar value) {
    return lath_predicate_cuts_up_to(leaf, &value) % 2;
}

static void test_bools(const lath_predicate *leaf, const uint8_t *bits, const lath_trial *trial) {
    uint64_t if_false = 0 - (uint64_t)passes(leaf, (lath_scalar){.number = lath_wide_of(0)});
    uint64_t if_true = 0 - (uint64_t)passes(leaf, (lath_scalar){.number = lath_wide_of(1)});
    for (size_t i = 0; i < lath_words_for(trial->rows); i++)
        trial->out[i] = (lath_load64(bits + 8 * i) & (if_true ^ if_false)) ^ if_false;
}

lath_status lath_test_cuts(const lath_predicate *leaf, lath_cut_cache *cache, const lath_column *column,
                           const lath_trial *trial, lath_error *err) {
    const lath_type *type = leaf->column.type;
    if (lath_family_of(type) == LATH_FAMILY_BYTES) return test_text(leaf, cache, column, trial, err);
    if (type->id == LATH_TYPE_BOOL) test_bools(leaf, column->values, trial);
    else if (has_ranks(leaf)) return test_ranks(leaf, cache, column, trial, err);
    else LATH_TRY_EACH_ROW(trial, passes(leaf, lath_scalar_at(type, column, row)))
    return LATH_OK;
}
