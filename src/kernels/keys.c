#include "kernels/keys.h"

#include "kernels/isa/simd.h"

enum { TEXT = sizeof(lath_key_words), WINDOW = 16, STRIDE = 4 * WINDOW };

/* Odd numbers with well-spread bits: the fractions of the golden ratio, pi and e. */
#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)
#define PI UINT64_C(0x243F6A8885A308D3)
#define EULER UINT64_C(0xB7E151628AED2A6B)

/* Two rounds, because one multiplication crowds keys that are evenly spaced, such as timestamps. */
LATH_INLINE uint32_t hash_words(uint64_t low, uint64_t high) {
    uint64_t mixed = low * GOLDEN;
    return (uint32_t)((mixed ^ mixed >> 32 ^ high) * EULER >> 32);
}

LATH_INLINE void hash_keys(const void *restrict keys, size_t width, size_t count, uint32_t *restrict hashes) {
    const lath_key_words *words = keys;
    for (size_t i = 0; i < count; i++)
        hashes[i] = width == TEXT ? hash_words(words[i].low, words[i].high)
                                  : hash_words(lath_key_integer(keys, width, i), 0);
}

static void hash(const void *keys, size_t width, size_t count, uint32_t *hashes) {
    switch (width) {
    case 1: hash_keys(keys, 1, count, hashes); break;
    case 2: hash_keys(keys, 2, count, hashes); break;
    case 4: hash_keys(keys, 4, count, hashes); break;
    case 8: hash_keys(keys, 8, count, hashes); break;
    default: hash_keys(keys, TEXT, count, hashes); break;
    }
}

/* An empty slot reads as id 0. That needs no test: if key 0 matches, 0 is the right answer. */
LATH_INLINE size_t probe(const lath_key_index *index, const void *values, size_t width, bool cached,
                         size_t count, lath_key_block *restrict block, uint32_t *restrict ids) {
    const uint32_t *slots = index->slots;
    const void *keys = index->keys;
    const lath_key_words *words = keys;
    unsigned bits = index->slot_bits, shift = 32 - bits;
    uint32_t id_mask = (uint32_t)lath_low_bits(bits);
    if (!cached)
        for (size_t i = 0; i < count; i++) __builtin_prefetch(&slots[block->hashes[i] >> shift]);
    size_t missed = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slots[block->hashes[i] >> shift], id = slot & id_mask;
        /* The tag saves a cache miss on a key that cannot match. */
        if (!cached) id &= 0 - (uint32_t)((slot ^ lath_key_tag(block->hashes[i], bits)) <= id_mask);
        uint64_t difference = width == TEXT
                                  ? (words[id].low ^ block->low[i]) | (words[id].high ^ block->high[i])
                                  : lath_key_integer(keys, width, id) ^ lath_key_integer(values, width, i);
        ids[i] = id;
        block->misses[missed] = (uint32_t)i;
        missed += difference != 0;
    }
    return missed;
}

LATH_INLINE size_t probe_any_size(const lath_key_index *index, const void *values, size_t width, size_t count,
                                  lath_key_block *block, uint32_t *ids) {
    return index->slot_bits <= LATH_KEY_CACHED_BITS ? probe(index, values, width, true, count, block, ids)
                                                    : probe(index, values, width, false, count, block, ids);
}

static size_t find_integers(const lath_key_index *index, const void *values, size_t width, size_t count,
                            lath_key_block *block, uint32_t *ids) {
    hash(values, width, count, block->hashes);
    switch (width) {
    case 1: return probe(index, values, 1, true, count, block, ids);
    case 2: return probe(index, values, 2, true, count, block, ids);
    case 4: return probe_any_size(index, values, 4, count, block, ids);
    default: return probe_any_size(index, values, 8, count, block, ids);
    }
}

/* Long text gets words that no stored key has, so the probe lists it among the misses at no cost. */
static void spell_short_text(const lath_span *restrict spans, const uint8_t *restrict bytes, size_t count,
                             lath_key_block *restrict block) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        block->low[i] = lath_load64(bytes + spans[i].start);
        block->high[i] = lath_load64(bytes + spans[i].start + 8);
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t bounds = lath_load64(&spans[i]);
        uint64_t size = LATH_MIN((uint32_t)((bounds >> 32) - bounds), LATH_KEY_INLINE + 1U);
        uint64_t partial = ~(UINT64_MAX << (size % 8 * 8)), fills_low = 0 - (uint64_t)(size >= 8);
        block->low[i] &= partial | fills_low;
        block->high[i] = (block->high[i] & partial & fills_low) | size << 56;
        block->hashes[i] = hash_words(block->low[i], block->high[i]);
    }
}

LATH_INLINE uint64_t fold_product(uint64_t a, uint64_t b) {
    lath_u128 product = (lath_u128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Long text is read in windows that stop at its end and then overlap, so up to STRIDE bytes there is no
 * branch on its size. */
LATH_INLINE uint64_t hash_long_text(const uint8_t *text, size_t size) {
    uint64_t digest = size;
    for (size_t start = 0; start < size; start += STRIDE) {
        for (size_t step = 0; step < STRIDE; step += WINDOW) {
            const uint8_t *window = text + LATH_MIN(start + step, size - WINDOW);
            digest = fold_product(lath_load64(window) ^ PI, lath_load64(window + 8) ^ EULER) + digest * 5;
        }
    }
    return digest;
}

LATH_INLINE bool same_long_text(const uint8_t *a, const uint8_t *b, size_t size) {
    typedef uint64_t window __attribute__((vector_size(WINDOW), aligned(1), may_alias));
    window difference = {0};
    for (size_t start = 0; start < size; start += STRIDE) {
        for (size_t step = 0; step < STRIDE; step += WINDOW) {
            size_t at = LATH_MIN(start + step, size - WINDOW);
            difference |= *(const window *)(a + at) ^ *(const window *)(b + at);
        }
    }
    return !(difference[0] | difference[1]);
}

/* Gives the long keys among the misses their real words and a probe of their own. */
static size_t find_long_text(const lath_key_index *index, const lath_span *spans, const uint8_t *bytes,
                             size_t missed, lath_key_block *restrict block, uint32_t *restrict ids) {
    uint32_t rows[LATH_KEY_BLOCK];
    size_t count = 0;
    for (size_t i = 0; i < missed; i++) {
        uint32_t row = rows[count] = block->misses[i];
        count += block->high[row] >> 56 > LATH_KEY_INLINE;
        ids[row] = UINT32_MAX;
    }
    if (!count) return missed;
    unsigned shift = 32 - index->slot_bits;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i], size = spans[row].end - spans[row].start;
        block->low[row] = hash_long_text(bytes + spans[row].start, size);
        block->high[row] = LATH_KEY_LONG | size;
        block->hashes[row] = hash_words(block->low[row], block->high[row]);
        __builtin_prefetch(&index->slots[block->hashes[row] >> shift]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i], size = spans[row].end - spans[row].start;
        uint32_t id = index->slots[block->hashes[row] >> shift] & UINT32_MAX >> shift;
        if (index->offsets[id + 1] - index->offsets[id] == size &&
            same_long_text(index->bytes + index->offsets[id], bytes + spans[row].start, size))
            ids[row] = id;
    }
    size_t left = 0;
    for (size_t i = 0; i < missed; i++) {
        uint32_t row = block->misses[left] = block->misses[i];
        left += ids[row] == UINT32_MAX;
    }
    return left;
}

static size_t find_text(const lath_key_index *index, const lath_span *spans, const uint8_t *bytes,
                        size_t count, lath_key_block *block, uint32_t *ids) {
    spell_short_text(spans, bytes, count, block);
    size_t missed = probe_any_size(index, NULL, TEXT, count, block, ids);
    return find_long_text(index, spans, bytes, missed, block, ids);
}

const struct lath_keys_table LATH_ISA(lath_keys) = {find_integers, find_text, hash};
