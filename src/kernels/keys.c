#include "kernels/keys.h"

#include "kernels/cell_lanes.h"

enum { TEXT = sizeof(lath_key_words), STRIDE = LATH_PADDING, MASK_WORDS = LATH_KEY_BLOCK / 64 };

/* Odd numbers with well-spread bits: the fractions of the golden ratio, pi and e. */
#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)
#define PI UINT64_C(0x243F6A8985A308D3)
#define EULER UINT64_C(0xB7E151638AED2A6B)

LATH_INLINE lath_u64v weigh_halves(lath_u64v words, uint64_t weights) {
    return lath_mul32(words, lath_splat(weights)) + lath_mul32(words >> 32, lath_splat(weights >> 32));
}

/* Two rounds, because one multiplication crowds keys that are evenly spaced, such as timestamps. */
LATH_INLINE lath_u64v hash_words(lath_pairs words, size_t width) {
    lath_u64v folded = width == TEXT ? words.low + (words.high << 29 | words.high >> 35) : words.low;
    lath_u64v sum = weigh_halves(folded, EULER);
    return lath_mul32(sum ^ sum >> 32, lath_splat(GOLDEN >> 32));
}

LATH_INLINE void keep_words(lath_pairs words, size_t width, size_t row, lath_key_block *block) {
    lath_store(block->low + row, words.low);
    if (width == TEXT) lath_store(block->high + row, words.high);
    lath_store_low_halves(block->hashes + row, hash_words(words, width));
}

/* Reads up to a vector of keys past `count`. */
LATH_INLINE void hash_keys(const uint8_t *keys, size_t width, size_t count, lath_key_block *block) {
    for (size_t row = 0; row < count; row += LATH_LANES) {
        lath_pairs words = {{0}, {0}};
        if (width == 8) words.low = lath_load(keys + row * width);
        else if (width == 4)
            words.low = __builtin_convertvector(*(const lath_half_vector *)(keys + row * width), lath_u64v);
        else {
            const uint8_t *places[LATH_LANES];
            for (size_t lane = 0; lane < LATH_LANES; lane++)
                places[lane] = keys + LATH_MIN(row + lane, count - 1) * width;
            words = lath_load_pairs(places);
            words.low &= lath_low_bits(8 * width);
        }
        keep_words(words, width, row, block);
    }
}

static void hash(const void *keys, size_t width, size_t count, lath_key_block *block) {
    switch (width) {
    case 4: hash_keys(keys, 4, count, block); break;
    case 8: hash_keys(keys, 8, count, block); break;
    default: hash_keys(keys, width, count, block); break;
    }
}

LATH_INLINE uint64_t zero_lanes(lath_u64v lanes) { return lath_lane_bits((lanes - 1) & ~lanes); }

LATH_INLINE const uint32_t *home_of(const lath_key_index *index, uint32_t hash) {
    return &index->slots[lath_scalar(lath_key_home(hash, index->slot_bits))];
}

/* An empty slot reads as id 0. That needs no test: if key 0 matches, 0 is the right answer. */
LATH_INLINE size_t id_at_home(const lath_key_index *index, bool cached, uint32_t hash) {
    if (cached) return lath_load16(home_of(index, hash));
    /* The tag saves a cache miss on a key that cannot match. */
    uint32_t id = *home_of(index, hash) ^ lath_key_tag(hash, index->slot_bits);
    return id & (0 - (uint32_t)(id <= lath_key_id_mask(index->slot_bits)));
}

/* Writes the id in each key's home slot. Sets a bit of `missed` where that id has other words, and for the
 * keys after the last whole eight. */
LATH_INLINE void probe_as(lath_key_index index, bool cached, size_t width, size_t count,
                          const lath_key_block *restrict block, uint32_t *restrict ids,
                          uint8_t *restrict missed) {
    for (size_t eight = 0; eight < count / 8; eight++) {
        uint64_t found = 0;
        for (size_t bit = 0; bit < 8; bit += LATH_LANES) {
            size_t row = 8 * eight + bit;
            const uint8_t *places[LATH_LANES];
#pragma GCC unroll 8
            for (size_t lane = 0; lane < LATH_LANES; lane++) {
                size_t id = lath_scalar(cached ? id_at_home(&index, true, block->hashes[row + lane])
                                               : ids[row + lane]);
                if (cached) ids[row + lane] = (uint32_t)id;
                places[lane] = (const uint8_t *)index.keys + id * width;
            }
            lath_pairs stored = lath_load_pairs(places);
            lath_u64v difference = (stored.low ^ lath_load(block->low + row)) & lath_low_bits(8 * width);
            if (width == TEXT) difference |= stored.high ^ lath_load(block->high + row);
            found |= zero_lanes(difference) << bit;
        }
        missed[eight] = (uint8_t)~found;
    }
    if (count % 8) missed[count / 8] = (uint8_t)lath_low_bits(count % 8);
}

/* Out of cache, each kind of access has a pass of its own, so that many are under way at once. */
static void fetch_ids(lath_key_index index, size_t count, const lath_key_block *restrict block,
                      uint32_t *restrict ids) {
    for (size_t row = 0; row < count; row++) __builtin_prefetch(home_of(&index, block->hashes[row]));
    for (size_t row = 0; row < count; row++)
        ids[row] = (uint32_t)lath_scalar(id_at_home(&index, false, block->hashes[row]));
}

LATH_INLINE void probe(const lath_key_index *index, size_t width, size_t count, const lath_key_block *block,
                       uint32_t *ids, uint64_t *missed) {
    if (index->slot_bits <= LATH_KEY_CACHED_BITS) {
        probe_as(*index, true, width, count, block, ids, (uint8_t *)missed);
        return;
    }
    fetch_ids(*index, count, block, ids);
    probe_as(*index, false, width, count, block, ids, (uint8_t *)missed);
}

LATH_INLINE size_t list_rows(const uint64_t *bitmap, size_t count, uint32_t *rows) {
    uint64_t any = 0;
    for (size_t word = 0; word < MASK_WORDS; word++) any |= bitmap[word];
    size_t listed = 0;
    for (size_t first = 0; any && first < count; first += 64) {
        lath_store_positions(rows + listed, bitmap[first / 64], (uint32_t)first);
        listed += (size_t)__builtin_popcountll(bitmap[first / 64]);
    }
    return listed;
}

static size_t find_integers(const lath_key_index *index, const void *values, size_t width, size_t count,
                            lath_key_block *block, uint32_t *ids) {
    uint64_t missed[MASK_WORDS] = {0};
    hash(values, width, count, block);
    if (width == 8) probe(index, 8, count, block, ids, missed);
    else probe(index, width, count, block, ids, missed);
    return list_rows(missed, count, block->misses);
}

/* Keeps the words of eight texts. Returns a bit for each that is long. */
LATH_INLINE uint8_t spell_eight(const lath_span *spans, const uint8_t *bytes, size_t row,
                                lath_key_block *block) {
    uint64_t longs = 0;
    for (size_t bit = 0; bit < 8; bit += LATH_LANES) {
        const uint8_t *places[LATH_LANES];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LATH_LANES; lane++)
            places[lane] = bytes + lath_scalar(spans[bit + lane].start);
        lath_pairs words = lath_load_pairs(places);
        lath_u64v size = lath_min(lath_cell_lengths(spans + bit), lath_held(lath_splat(TEXT)), 4);
        lath_u64v excess = lath_held(lath_splat(8 * TEXT)) - (size << 3),
                  low_excess = lath_held(lath_splat(64)) - (size << 3);
        words.low = lath_shift_up(words.low, lath_max(low_excess, lath_splat(0), 4), 8);
        words.high = lath_shift_up(words.high, excess, 8) | size;
        keep_words(words, TEXT, row + bit, block);
        longs |= lath_lane_bits(size << 59) << bit;
    }
    return (uint8_t)longs;
}

/* Inlined, this and the other passes over text would lose their registers to each other. */
__attribute__((noinline)) static void spell(const lath_span *spans, const uint8_t *bytes, size_t count,
                                            lath_key_block *restrict block, uint8_t *restrict is_long) {
    size_t row = 0;
    for (; row + 8 <= count; row += 8) is_long[row / 8] = spell_eight(spans + row, bytes, row, block);
    if (row == count) return;
    lath_span last[8] = {{0}};
    memcpy(last, spans + row, (count - row) * sizeof *last);
    is_long[row / 8] = spell_eight(last, bytes, row, block);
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
    if (LATH_UNLIKELY(size > STRIDE)) return !memcmp(a, b, size);
    lath_u64v difference = {0};
#pragma GCC unroll 8
    for (size_t at = 0; at < STRIDE; at += LATH_VECTOR_BYTES)
        difference |= (lath_load(a + at) ^ lath_load(b + at)) & lath_load(stride_mask(size) + at);
    return !lath_share_bits(difference, difference);
}

/* Flips a bit of `missed` for each listed row whose text is, or with `!wanted` is not, that of its id. */
LATH_INLINE void check_long_text(const lath_key_index *index, const lath_span *spans, const uint8_t *bytes,
                                 const uint32_t *rows, size_t count, const uint32_t *ids, bool wanted,
                                 uint64_t *missed) {
    for (size_t i = 0; index->slot_bits > LATH_KEY_CACHED_BITS && i < count; i++)
        __builtin_prefetch(index->bytes + index->offsets[ids[rows[i]]]);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i], size = spans[row].end - spans[row].start;
        const uint32_t *stored = index->offsets + ids[row];
        bool same = stored[1] - stored[0] == size &&
                    same_long_text(index->bytes + *stored, bytes + spans[row].start, size);
        if (LATH_LIKELY(same) == wanted) missed[row / 64] ^= UINT64_C(1) << row % 64;
    }
}

LATH_INLINE size_t list_long_rows(const uint64_t *is_long, const uint64_t *missed, bool wanted, size_t count,
                                  uint32_t *rows) {
    uint64_t chosen[MASK_WORDS];
    for (size_t word = 0; word < MASK_WORDS; word++)
        chosen[word] = is_long[word] & (wanted ? missed[word] : ~missed[word]);
    return list_rows(chosen, count, rows);
}

/* Checks the long texts whose words matched, and looks the others up by their digests. */
__attribute__((noinline)) static void find_long_text(lath_key_index index, const lath_span *spans,
                                                     const uint8_t *bytes, size_t count,
                                                     lath_key_block *restrict block, uint32_t *restrict ids,
                                                     const uint64_t *is_long, uint64_t *missed) {
    uint32_t *rows = block->misses;
    check_long_text(&index, spans, bytes, rows, list_long_rows(is_long, missed, false, count, rows), ids,
                    false, missed);
    size_t left = list_long_rows(is_long, missed, true, count, rows);
    for (size_t i = 0; i < left; i++) {
        lath_span span = spans[rows[i]];
        uint32_t digest = block->digests[rows[i]] =
            (uint32_t)hash_long_text(bytes + span.start, span.end - span.start);
        __builtin_prefetch(home_of(&index, digest));
    }
    for (size_t i = 0; i < left; i++)
        ids[rows[i]] = (uint32_t)id_at_home(&index, false, block->digests[rows[i]]);
    check_long_text(&index, spans, bytes, rows, left, ids, true, missed);
}

__attribute__((noinline)) static void probe_text(const lath_key_index *index, size_t count,
                                                 const lath_key_block *block, uint32_t *ids,
                                                 uint64_t *missed) {
    probe(index, TEXT, count, block, ids, missed);
}

static size_t find_text(const lath_key_index *index, const lath_span *spans, const uint8_t *bytes,
                        size_t count, lath_key_block *block, uint32_t *ids) {
    uint64_t is_long[MASK_WORDS] = {0}, missed[MASK_WORDS] = {0}, any_long = 0;
    spell(spans, bytes, count, block, (uint8_t *)is_long);
    probe_text(index, count, block, ids, missed);
    for (size_t word = 0; word < MASK_WORDS; word++) any_long |= is_long[word];
    if (any_long) find_long_text(*index, spans, bytes, count, block, ids, is_long, missed);
    return list_rows(missed, count, block->misses);
}

static void hash_stored(const lath_key_index *index, size_t width, size_t first, size_t count,
                        lath_key_block *block) {
    hash((const uint8_t *)index->keys + first * width, width, count, block);
    for (size_t i = 0; width == TEXT && i < count; i++) {
        const uint32_t *offsets = index->offsets + first + i;
        if (offsets[1] - offsets[0] > LATH_KEY_INLINE)
            block->digests[i] = (uint32_t)hash_long_text(index->bytes + offsets[0], offsets[1] - offsets[0]);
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
