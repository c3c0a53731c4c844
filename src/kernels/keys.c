#include "kernels/keys.h"

#include "kernels/isa/pairs.h"

enum { TEXT = sizeof(lath_key_words), STRIDE = LATH_PADDING, MASK_WORDS = LATH_KEY_BLOCK / 64 };

typedef uint32_t half_vector __attribute__((vector_size(LATH_VECTOR_BYTES / 2), aligned(4), may_alias));

/* Odd numbers with well-spread bits: the fractions of the golden ratio, pi and e. */
#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)
#define PI UINT64_C(0x243F6A8985A308D3)
#define EULER UINT64_C(0xB7E151638AED2A6B)

LATH_INLINE lath_u64v weigh_halves(lath_u64v words, uint64_t weights) {
    return lath_mul32(words, lath_splat(weights)) + lath_mul32(words >> 32, lath_splat(weights >> 32));
}

/* Two rounds, because one multiplication crowds keys that are evenly spaced, such as timestamps. */
LATH_INLINE half_vector hash_words(lath_pairs words, size_t width) {
    lath_u64v sum = weigh_halves(words.low, EULER);
    if (width == TEXT) sum += weigh_halves(words.high, PI);
    return __builtin_convertvector(lath_mul32(sum ^ sum >> 32, lath_splat(GOLDEN >> 32)), half_vector);
}

LATH_INLINE void keep_words(lath_pairs words, size_t width, size_t row, unsigned shift,
                            lath_key_block *block) {
    half_vector hashes = hash_words(words, width);
    lath_store(block->low + row, words.low);
    if (width == TEXT) lath_store(block->high + row, words.high);
    *(half_vector *)(block->hashes + row) = hashes;
    *(half_vector *)(block->homes + row) = hashes >> shift;
}

/* Reads up to a vector of keys past `count`. */
LATH_INLINE void hash_keys(const uint8_t *keys, size_t width, size_t count, unsigned shift,
                           lath_key_block *block) {
    for (size_t row = 0; row < count; row += LATH_LANES) {
        lath_pairs words = {{0}, {0}};
        if (width == 8) words.low = lath_load(keys + row * width);
        else if (width == 4)
            words.low = __builtin_convertvector(*(const half_vector *)(keys + row * width), lath_u64v);
        else {
            const uint8_t *places[LATH_LANES];
            for (size_t lane = 0; lane < LATH_LANES; lane++)
                places[lane] = keys + LATH_MIN(row + lane, count - 1) * width;
            words = lath_load_pairs(places);
            words.low &= lath_low_bits(8 * width);
        }
        keep_words(words, width, row, shift, block);
    }
}

static void hash(const void *keys, size_t width, size_t count, unsigned slot_bits, lath_key_block *block) {
    unsigned shift = 32 - slot_bits;
    switch (width) {
    case 4: hash_keys(keys, 4, count, shift, block); break;
    case 8: hash_keys(keys, 8, count, shift, block); break;
    default: hash_keys(keys, width, count, shift, block); break;
    }
}

LATH_INLINE uint64_t zero_lanes(lath_u64v lanes) { return lath_lane_bits((lanes - 1) & ~lanes); }

/* An empty slot reads as id 0. That needs no test: if key 0 matches, 0 is the right answer. */
LATH_INLINE size_t id_at_home(const lath_key_index *index, bool cached, const lath_key_block *block,
                              size_t row) {
    const uint32_t *slot = &index->slots[block->homes[row]];
    if (cached) return lath_load16(slot);
    /* The tag saves a cache miss on a key that cannot match. */
    uint32_t id = *slot ^ lath_key_tag(block->hashes[row], index->slot_bits);
    return id & (0 - (uint32_t)(id <= lath_key_id_mask(index->slot_bits)));
}

LATH_INLINE void read_homes(const lath_key_index *index, bool cached, const lath_key_block *block,
                            size_t first, size_t count, uint32_t *restrict ids) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        ids[first + i] = (uint32_t)lath_scalar(id_at_home(index, cached, block, first + i));
}

static void read_all_homes(lath_key_index index, const lath_key_block *restrict block, size_t first,
                           size_t count, uint32_t *restrict ids) {
    if (index.slot_bits <= LATH_KEY_CACHED_BITS) {
        read_homes(&index, true, block, first, count - first, ids);
        return;
    }
    for (size_t row = first; row < count; row++) __builtin_prefetch(&index.slots[block->homes[row]]);
    read_homes(&index, false, block, first, count - first, ids);
}

/* Sets a bit of `missed` for each key that is not the one of its id, and for those after the last whole
 * eight. */
LATH_INLINE void compare_keys(const uint8_t *keys, size_t width, size_t count,
                              const lath_key_block *restrict block, const uint32_t *restrict ids,
                              uint8_t *restrict missed) {
    for (size_t eight = 0; eight < count / 8; eight++) {
        uint64_t found = 0;
        for (size_t bit = 0; bit < 8; bit += LATH_LANES) {
            size_t row = 8 * eight + bit;
            const uint8_t *places[LATH_LANES];
#pragma GCC unroll 8
            for (size_t lane = 0; lane < LATH_LANES; lane++)
                places[lane] = keys + lath_scalar(ids[row + lane]) * width;
            lath_pairs stored = lath_load_pairs(places);
            lath_u64v difference = (stored.low ^ lath_load(block->low + row)) & lath_low_bits(8 * width);
            if (width == TEXT) difference |= stored.high ^ lath_load(block->high + row);
            found |= zero_lanes(difference) << bit;
        }
        missed[eight] = (uint8_t)~found;
    }
    if (count % 8) missed[count / 8] = (uint8_t)lath_low_bits(count % 8);
}

LATH_INLINE size_t list_rows(const uint64_t *bitmap, size_t count, uint32_t *rows) {
    size_t listed = 0;
    for (size_t first = 0; first < count; first += 64) {
        lath_store_positions(rows + listed, bitmap[first / 64], (uint32_t)first);
        listed += (size_t)__builtin_popcountll(bitmap[first / 64]);
    }
    return listed;
}

static size_t find_integers(const lath_key_index *index, const void *values, size_t width, size_t count,
                            lath_key_block *block, uint32_t *ids) {
    uint64_t missed[MASK_WORDS] = {0};
    hash(values, width, count, index->slot_bits, block);
    read_all_homes(*index, block, 0, count, ids);
    if (width == 8) compare_keys(index->keys, 8, count, block, ids, (uint8_t *)missed);
    else compare_keys(index->keys, width, count, block, ids, (uint8_t *)missed);
    return list_rows(missed, count, block->misses);
}

/* Keeps the words of a vector of texts. Returns a bit for each that is long, and so has none yet. */
LATH_INLINE uint64_t spell_vector(const lath_span *spans, const uint8_t *bytes, size_t row, unsigned shift,
                                  lath_key_block *block) {
    const uint8_t *places[LATH_LANES];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LATH_LANES; lane++) places[lane] = bytes + lath_scalar(spans[lane].start);
    lath_pairs words = lath_load_pairs(places);
    lath_u64v bounds = lath_load(spans), size = (bounds >> 32) - (bounds & UINT32_MAX);
    lath_u64v partial = ~(lath_splat(UINT64_MAX) << (size * 8 & 63));
    lath_u64v fills_low = (lath_u64v)((lath_i64v)size > 7);
    words.low &= partial | fills_low;
    words.high = (words.high & partial & fills_low) | size << 56;
    keep_words(words, TEXT, row, shift, block);
    return lath_lane_bits(LATH_KEY_INLINE - size);
}

LATH_INLINE uint8_t spell_eight(const lath_span *spans, const uint8_t *bytes, size_t row, unsigned shift,
                                lath_key_block *block) {
    uint64_t longs = 0;
    for (size_t bit = 0; bit < 8; bit += LATH_LANES)
        longs |= spell_vector(spans + bit, bytes, row + bit, shift, block) << bit;
    return (uint8_t)longs;
}

/* The scalar units would idle meanwhile, so they read a cached table's homes for the rows some way back.
 * Returns how many rows have had that. Inlined, it would lose its registers to the caller's loops. */
__attribute__((noinline)) static size_t spell_short_text(lath_key_index index, const lath_span *spans,
                                                         const uint8_t *bytes, size_t count,
                                                         lath_key_block *restrict block,
                                                         uint8_t *restrict is_long, uint32_t *restrict ids) {
    unsigned shift = 32 - index.slot_bits;
    size_t whole = count / 8 * 8, lag = index.slot_bits <= LATH_KEY_CACHED_BITS ? LATH_MIN(whole, 48) : whole,
           row = 0;
    for (; row < lag; row += 8) is_long[row / 8] = spell_eight(spans + row, bytes, row, shift, block);
    for (; row < whole; row += 8) {
        is_long[row / 8] = spell_eight(spans + row, bytes, row, shift, block);
        read_homes(&index, true, block, row - lag, 8, ids);
    }
    if (row < count) {
        lath_span last[8] = {{0}};
        memcpy(last, spans + row, (count - row) * sizeof *last);
        is_long[row / 8] = spell_eight(last, bytes, row, shift, block);
    }
    return whole - lag;
}

/* Long text is read a stride at a time, so most of it takes no branch on its size. This gives a stride's
 * worth of bytes that are 0xFF while the text lasts. */
LATH_INLINE const uint8_t *stride_mask(size_t left) {
    static const uint64_t edge[2 * STRIDE / 8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                  UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return (const uint8_t *)edge + STRIDE - LATH_MIN(left, STRIDE);
}

/* Each word is offset by a constant of its own, and its halves are multiplied: the NH hash of UMAC. */
LATH_INLINE uint64_t hash_long_text(const uint8_t *text, size_t size) {
    static const uint64_t offsets[STRIDE / 8] = {PI,          EULER,          PI * PI,    EULER * EULER,
                                                 PI * GOLDEN, EULER * GOLDEN, PI * EULER, GOLDEN * GOLDEN};
    uint64_t digest = size;
    for (size_t start = 0; start < size; start += STRIDE) {
        const uint8_t *mask = stride_mask(size - start);
        lath_u64v sums = {0};
#pragma GCC unroll 8
        for (size_t at = 0; at < STRIDE; at += LATH_VECTOR_BYTES) {
            lath_u64v words =
                (lath_load(text + start + at) & lath_load(mask + at)) + lath_load(offsets + at / 8);
            sums += lath_mul32(words, words >> 32);
        }
        lath_u128 product = (lath_u128)(digest + lath_sum_lanes(sums)) * GOLDEN;
        digest = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return digest;
}

LATH_INLINE bool same_long_text(const uint8_t *a, const uint8_t *b, size_t size) {
    lath_u64v difference = {0};
    for (size_t start = 0; start < size; start += STRIDE) {
        const uint8_t *mask = stride_mask(size - start);
#pragma GCC unroll 8
        for (size_t at = 0; at < STRIDE; at += LATH_VECTOR_BYTES)
            difference |= (lath_load(a + start + at) ^ lath_load(b + start + at)) & lath_load(mask + at);
    }
    return zero_lanes(difference) == lath_low_bits(LATH_LANES);
}

/* Gives the long texts their words and a probe of their own, and corrects their bits in `missed`. */
static void find_long_text(lath_key_index index, const lath_span *spans, const uint8_t *bytes, size_t count,
                           lath_key_block *restrict block, uint32_t *restrict ids, uint64_t *missed) {
    const uint32_t *rows = block->misses;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i], size = spans[row].end - spans[row].start;
        uint64_t digest = hash_long_text(bytes + spans[row].start, size);
        block->low[row] = digest;
        block->high[row] = LATH_KEY_LONG | size;
        block->hashes[row] = (uint32_t)digest;
        block->homes[row] = (uint32_t)digest >> (32 - index.slot_bits);
        __builtin_prefetch(&index.slots[block->homes[row]]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[rows[i]] = (uint32_t)id_at_home(&index, false, block, rows[i]);
        __builtin_prefetch(index.bytes + index.offsets[id]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i], id = ids[row], size = spans[row].end - spans[row].start;
        if (index.offsets[id + 1] - index.offsets[id] != size ||
            !same_long_text(index.bytes + index.offsets[id], bytes + spans[row].start, size))
            missed[row / 64] |= UINT64_C(1) << row % 64;
    }
}

static size_t find_text(const lath_key_index *index, const lath_span *spans, const uint8_t *bytes,
                        size_t count, lath_key_block *block, uint32_t *ids) {
    uint64_t is_long[MASK_WORDS] = {0}, missed[MASK_WORDS] = {0};
    size_t looked_up = spell_short_text(*index, spans, bytes, count, block, (uint8_t *)is_long, ids);
    read_all_homes(*index, block, looked_up, count, ids);
    compare_keys(index->keys, TEXT, count, block, ids, (uint8_t *)missed);
    for (size_t word = 0; word < MASK_WORDS; word++) missed[word] &= ~is_long[word];
    find_long_text(*index, spans, bytes, list_rows(is_long, count, block->misses), block, ids, missed);
    return list_rows(missed, count, block->misses);
}

static void hash_stored(const void *keys, size_t width, size_t count, unsigned slot_bits,
                        lath_key_block *block) {
    hash(keys, width, count, slot_bits, block);
    for (size_t i = 0; width == TEXT && i < count; i++) {
        if (block->high[i] < LATH_KEY_LONG) continue;
        block->hashes[i] = (uint32_t)block->low[i];
        block->homes[i] = block->hashes[i] >> (32 - slot_bits);
    }
}

/* Multiplying by the inverse and rotating divides a multiple of the step exactly. It maps no two words to
 * the same result, so anything else lands outside the range. */
LATH_INLINE bool place_integers(lath_key_range range, const void *restrict values, size_t width, size_t count,
                                uint32_t *restrict places) {
    uint64_t outside = 0, right = range.twos, left = (64 - right) % 64;
    for (size_t i = 0; i < count; i++) {
        uint64_t product = (lath_key_integer(values, width, i) - range.first) * range.inverse;
        uint64_t place = product >> right | product << left;
        outside |= place | (range.size - 1 - place);
        places[i] = (uint32_t)place;
    }
    return !(outside >> 63);
}

static bool place(const lath_key_range *range, const void *values, size_t width, size_t count,
                  uint32_t *places) {
    switch (width) {
    case 4: return place_integers(*range, values, 4, count, places);
    case 8: return place_integers(*range, values, 8, count, places);
    default: return place_integers(*range, values, width, count, places);
    }
}

static bool find_placed(const uint32_t *slots, const uint32_t *places, size_t count, uint32_t *restrict ids) {
    uint32_t all = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) all |= ids[i] = (uint32_t)lath_scalar(slots[places[i]]) - 1;
    return !(all >> 31);
}

const struct lath_keys_table LATH_ISA(lath_keys) = {find_integers, find_text, hash_stored, place,
                                                    find_placed};
