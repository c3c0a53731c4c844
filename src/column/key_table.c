#include "column/key_table.h"

#include "column/key_range.h"
#include <unistd.h>
#include <xxhash.h>

enum {
    FIRST_SLOT_BITS = 11, /* room for a block of new keys, so the slots grow only between blocks */
    SPARSE_SLOTS_PER_KEY = 64,
    BUSY_LOOKUPS = 1 << 19, /* enough to repay four times as many */
    CROWDED_STEPS = 16,     /* for each lookup, where a fair hash takes under two */
    MAX_KEYS = (1 << 30) - LATH_KEY_BLOCK,
    AS_TEXT = sizeof(lath_key_words),
};

/* Up to LATH_KEY_BLOCK values: integers at `bytes`, or spans into it. */
typedef struct key_run {
    const uint8_t *bytes;
    const lath_span *spans;
    size_t count;
} key_run;

void lath_key_table_reset(lath_key_table *table, size_t width, size_t limit) {
    table->width = width;
    table->limit = limit;
    table->count = table->lookups = table->values.size = table->bytes.size = table->words.size = 0;
    table->slot_bits = 0;
    table->steps = table->seed = 0;
    table->range = (lath_key_range){0};
}

void lath_key_table_free(lath_key_table *table) {
    lath_buffer_free(&table->values);
    lath_buffer_free(&table->bytes);
    lath_buffer_free(&table->words);
    lath_buffer_free(&table->slots);
    *table = (lath_key_table){0};
}

/* Values of other widths are looked up as text. */
static bool holds_integers(const lath_key_table *table) {
    return table->width == 1 || table->width == 2 || table->width == 4 || table->width == 8;
}

/* Fixed-width values that go as text swap the two buffers' roles, so that `values` holds the values. */
static lath_buffer *text_offsets(lath_key_table *table) {
    return table->width ? &table->bytes : &table->values;
}
static lath_buffer *text_bytes(lath_key_table *table) {
    return table->width ? &table->values : &table->bytes;
}

static lath_key_index index_of(lath_key_table *table) {
    return (lath_key_index){.slots = (const uint32_t *)table->slots.data,
                            .slot_bits = table->slot_bits,
                            .keys = holds_integers(table) ? table->values.data : table->words.data,
                            .offsets = (const uint32_t *)text_offsets(table)->data,
                            .bytes = text_bytes(table)->data};
}

static bool is_long_text(const lath_key_index *index, size_t id) {
    return index->offsets[id + 1] - index->offsets[id] > LATH_KEY_INLINE;
}

/* Keys can be made to collide under the kernels' hash. This one is slower, but its seed is secret. */
static void hash_with_seed(const lath_key_table *table, lath_bytes key, size_t row, lath_key_block *block) {
    block->hashes[row] = block->digests[row] =
        (uint32_t)XXH3_64bits_withSeed(key.data, key.size, table->seed);
}

static lath_bytes stored_key(lath_key_table *table, size_t id) {
    if (holds_integers(table)) return (lath_bytes){table->values.data + id * table->width, table->width};
    const uint32_t *offsets = (const uint32_t *)text_offsets(table)->data + id;
    return lath_span_bytes(text_bytes(table)->data, (lath_span){offsets[0], offsets[1]});
}

static lath_bytes given_key(const key_run *run, size_t width, size_t row) {
    return run->spans ? lath_span_bytes(run->bytes, run->spans[row])
                      : (lath_bytes){run->bytes + row * width, width};
}

static lath_status rebuild_slots(lath_key_table *table, unsigned bits, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&table->slots, sizeof(uint32_t) << bits, err));
    uint32_t *slots = memset(table->slots.data, 0, sizeof(uint32_t) << bits);
    table->slot_bits = bits;
    lath_key_index index = index_of(table);
    size_t width = holds_integers(table) ? table->width : AS_TEXT;
    lath_key_block block;
    uint32_t mask = (uint32_t)lath_low_bits(bits);
    for (size_t first = 0; first < table->count; first += LATH_KEY_BLOCK) {
        size_t count = LATH_MIN(table->count - first, LATH_KEY_BLOCK);
        lath_keys()->hash(&index, width, first, count, &block);
        for (size_t i = 0; table->seed && i < count; i++)
            hash_with_seed(table, stored_key(table, first + i), i, &block);
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(&slots[lath_key_home(block.hashes[i], bits)], 1);
            if (width == AS_TEXT && is_long_text(&index, first + i))
                __builtin_prefetch(&slots[lath_key_home(block.digests[i], bits)], 1);
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t hash = block.hashes[i];
            if (width == AS_TEXT && is_long_text(&index, first + i) && slots[lath_key_home(hash, bits)])
                hash = block.digests[i];
            uint32_t at = lath_key_home(hash, bits);
            while (slots[at]) at = (at + 1) & mask;
            slots[at] = lath_key_tag(hash, bits) | (uint32_t)(first + i);
        }
    }
    return LATH_OK;
}

/* While the slots fit in cache they are kept so sparse that nearly every key is in its home slot.
 * Beyond that they may be half full. */
static lath_status make_room(lath_key_table *table, lath_error *err) {
    if (table->count > MAX_KEYS) return lath_fail(err, LATH_UNSUPPORTED, "more than 2^30 distinct values");
    if (!table->seed && table->steps > CROWDED_STEPS * (table->lookups + LATH_KEY_BLOCK)) {
        if (getentropy(&table->seed, sizeof table->seed) != 0) table->seed = (uintptr_t)table;
        LATH_TRY(rebuild_slots(table, table->slot_bits, err));
    }
    size_t per_key = table->lookups < BUSY_LOOKUPS ? SPARSE_SLOTS_PER_KEY : 4 * SPARSE_SLOTS_PER_KEY;
    unsigned sparse = LATH_MIN(lath_bit_width(table->count * per_key), LATH_KEY_CACHED_BITS);
    if (table->compact) sparse = 0;
    unsigned dense = lath_bit_width(table->count + LATH_KEY_BLOCK - 1) + 1;
    if (dense > table->slot_bits) return rebuild_slots(table, LATH_MIN(LATH_MAX(sparse, dense + 1), 31), err);
    return sparse > table->slot_bits ? rebuild_slots(table, sparse, err) : LATH_OK;
}

/* The first probe reads key 0 before there is one. add_run() discards what it finds. */
static lath_status start(lath_key_table *table, lath_error *err) {
    lath_buffer *buffers[] = {&table->values, &table->bytes, &table->words};
    for (size_t i = 0; i < LATH_COUNT_OF(buffers); i++) {
        LATH_TRY(lath_buffer_reserve(buffers[i], AS_TEXT, err));
        memset(buffers[i]->data, 0, AS_TEXT);
    }
    if (!holds_integers(table)) text_offsets(table)->size = sizeof(uint32_t);
    return rebuild_slots(table, FIRST_SLOT_BITS, err);
}

static lath_status store_text(lath_key_table *table, lath_key_words words, lath_bytes text, lath_error *err) {
    if (text.size > INT32_MAX - text_bytes(table)->size)
        return lath_fail(err, LATH_UNSUPPORTED, "more than 2 GiB of distinct values");
    uint32_t end = (uint32_t)(text_bytes(table)->size + text.size);
    LATH_TRY(lath_buffer_append(text_bytes(table), text.data, text.size, err));
    LATH_TRY(lath_buffer_append(text_offsets(table), &end, sizeof end, err));
    return lath_buffer_append(&table->words, &words, sizeof words, err);
}

static bool is_stored_text(lath_key_table *table, uint32_t id, lath_key_words words, lath_bytes text) {
    const lath_key_words *stored = (const lath_key_words *)table->words.data + id;
    if (stored->low != words.low || stored->high != words.high) return false;
    const uint32_t *offsets = (const uint32_t *)text_offsets(table)->data;
    return text.size <= LATH_KEY_INLINE ||
           (offsets[id + 1] - offsets[id] == text.size &&
            !memcmp(text_bytes(table)->data + offsets[id], text.data, text.size));
}

LATH_INLINE bool is_stored(lath_key_table *table, const uint8_t *integers, size_t width, uint32_t id,
                           lath_key_words words, lath_bytes text) {
    return width == AS_TEXT ? is_stored_text(table, id, words, text)
                            : lath_key_integer(integers, width, id) == words.low;
}

/* Follows each missed key from its home slot to its own, or to an empty one, which it takes.
 * Shortens the run when the limit stops it. */
LATH_INLINE lath_status settle(lath_key_table *table, size_t width, key_run *run, const lath_key_block *block,
                               size_t missed, uint32_t *ids, lath_error *err) {
    if (width != AS_TEXT) LATH_TRY(lath_buffer_reserve(&table->values, missed * width, err));
    uint32_t *slots = (uint32_t *)table->slots.data;
    uint8_t *integers = table->values.data;
    unsigned bits = table->slot_bits;
    uint32_t mask = (uint32_t)lath_low_bits(bits), id_mask = lath_key_id_mask(bits);
    size_t count = table->count, limit = table->limit ? table->limit : SIZE_MAX, steps = 0;
    for (size_t i = 0; i < missed; i++) {
        uint32_t row = block->misses[i], hash = block->hashes[row];
        lath_key_words words = {0};
        lath_bytes text = {0};
        if (width == AS_TEXT) {
            words = (lath_key_words){block->low[row], block->high[row]};
            text =
                (lath_bytes){run->bytes + run->spans[row].start, run->spans[row].end - run->spans[row].start};
        } else words.low = block->low[row];
        uint32_t at = lath_key_home(hash, bits), tag = lath_key_tag(hash, bits);
        for (bool has_digest = text.size > LATH_KEY_INLINE; slots[at]; has_digest = false, steps++) {
            uint32_t id = slots[at] ^ tag;
            if (id <= id_mask && is_stored(table, integers, width, id, words, text)) break;
            at = (at + 1) & mask;
            if (!has_digest) continue;
            at = lath_key_home(block->digests[row], bits);
            tag = lath_key_tag(block->digests[row], bits);
        }
        if (!slots[at]) {
            if (count == limit) {
                run->count = row;
                break;
            }
            if (width == AS_TEXT) LATH_TRY(store_text(table, words, text, err));
            else memcpy(integers + count * width, &words.low, width);
            slots[at] = tag | (uint32_t)count++;
        }
        ids[row] = slots[at] & id_mask;
    }
    table->count = count;
    table->steps += steps;
    if (width != AS_TEXT) table->values.size = count * width;
    return LATH_OK;
}

static lath_status add_run(lath_key_table *table, key_run *run, uint32_t *ids, lath_error *err) {
    if (!run->spans && !table->slot_bits) {
        LATH_TRY(lath_key_range_add(table, run->bytes, &run->count, ids, err));
        if (table->range.size) return LATH_OK;
    }
    LATH_TRY(table->count ? make_room(table, err) : start(table, err));
    table->lookups += run->count;
    lath_key_block block;
    lath_key_index index = index_of(table);
    size_t missed =
        run->spans ? lath_keys()->find_text(&index, run->spans, run->bytes, run->count, &block, ids)
                   : lath_keys()->find_integers(&index, run->bytes, table->width, run->count, &block, ids);
    if (!table->count) {
        for (missed = 0; missed < run->count; missed++) block.misses[missed] = (uint32_t)missed;
    }
    for (size_t i = 0; table->seed && i < missed; i++)
        hash_with_seed(table, given_key(run, table->width, block.misses[i]), block.misses[i], &block);
    if (run->spans) return settle(table, AS_TEXT, run, &block, missed, ids, err);
    switch (table->width) {
    case 1: return settle(table, 1, run, &block, missed, ids, err);
    case 2: return settle(table, 2, run, &block, missed, ids, err);
    case 4: return settle(table, 4, run, &block, missed, ids, err);
    default: return settle(table, 8, run, &block, missed, ids, err);
    }
}

/* `spans` is NULL for fixed-width values. */
static lath_status add(lath_key_table *table, const uint8_t *bytes, const lath_span *spans, size_t count,
                       uint32_t *ids, size_t *taken, lath_error *err) {
    size_t done = 0, width = table->width, most = LATH_MIN(LATH_KEY_BLOCK, UINT32_MAX / LATH_MAX(width, 1));
    lath_span even_spans[LATH_KEY_BLOCK];
    bool fixed_as_text = !spans && !holds_integers(table);
    for (size_t i = 0; fixed_as_text && i < LATH_MIN(count, most); i++)
        even_spans[i] = (lath_span){(uint32_t)(i * width), (uint32_t)((i + 1) * width)};
    while (done < count) {
        size_t wanted = LATH_MIN(count - done, most);
        key_run run = {bytes + done * width,
                       spans           ? spans + done
                       : fixed_as_text ? even_spans
                                       : NULL,
                       wanted};
        LATH_TRY(add_run(table, &run, ids + done, err));
        done += run.count;
        if (run.count < wanted) break;
    }
    if (taken) *taken = done;
    return LATH_OK;
}

lath_status lath_key_table_add_fixed(lath_key_table *table, const void *values, size_t count, uint32_t *ids,
                                     size_t *taken, lath_error *err) {
    return add(table, values, NULL, count, ids, taken, err);
}

lath_status lath_key_table_add_text(lath_key_table *table, const lath_span *spans, const uint8_t *bytes,
                                    size_t count, uint32_t *ids, size_t *taken, lath_error *err) {
    return add(table, bytes, spans, count, ids, taken, err);
}
