/* Looking up a block of keys in a hash table, a pass at a time and with no branch on the data.
 * column/key_table.c owns the table, and settles the keys that these passes miss. */
#ifndef LATH_KERNELS_KEYS_H
#define LATH_KERNELS_KEYS_H

#include "kernels/isa/dispatch.h"

enum {
    LATH_KEY_BLOCK = 512,
    LATH_KEY_INLINE = 15,     /* the longest text that its two words spell out */
    LATH_KEY_CACHED_BITS = 17 /* a table of more slots than this is taken to be out of cache */
};

/* A text's first 16 bytes, each word shifted up to drop what follows the text. Its size, but at most 16, is
 * then ORed into `high`. So the words tell short texts apart, and most long ones. */
typedef struct lath_key_words {
    uint64_t low, high;
} lath_key_words;

/* A table with linear probing. A hash's top `slot_bits` bits are its home slot. The hash is that of the
 * key's words, which is cheap. A long text that finds this home taken goes by its digest instead, a hash of
 * all its bytes, so texts that start alike do not pile up.
 * A slot is 0 or lath_key_tag() | id. Key 0 must be readable even while the table is empty. */
typedef struct lath_key_index {
    const uint32_t *slots;
    unsigned slot_bits;
    const void *keys;        /* by id: integers, or lath_key_words */
    const uint32_t *offsets; /* by id, into `bytes`; for text only */
    const uint8_t *bytes;
} lath_key_index;

/* A table in cache has under 2^16 keys, so its ids are the slots' low halves. */
static inline unsigned lath_key_id_bits(unsigned slot_bits) { return LATH_MAX(slot_bits, 16); }
static inline uint32_t lath_key_id_mask(unsigned slot_bits) {
    return ~(UINT32_MAX << lath_key_id_bits(slot_bits));
}

static inline uint32_t lath_key_home(uint32_t hash, unsigned slot_bits) { return hash >> (32 - slot_bits); }

static inline uint32_t lath_key_tag(uint32_t hash, unsigned slot_bits) {
    return hash << lath_key_id_bits(slot_bits) | UINT32_C(1) << 31;
}

/* The `size` integers from `first` on at even steps, modulo 2^64. A step is an odd number, whose inverse
 * is kept, times 2^twos. */
typedef struct lath_key_range {
    uint64_t first, step, inverse;
    unsigned twos;
    uint64_t size;
} lath_key_range;

typedef struct lath_key_block {
    _Alignas(64) uint64_t low[LATH_KEY_BLOCK];
    uint64_t high[LATH_KEY_BLOCK];
    uint32_t hashes[LATH_KEY_BLOCK];
    uint32_t digests[LATH_KEY_BLOCK]; /* of long texts that are missed or stored */
    uint32_t misses[LATH_KEY_BLOCK];  /* rows, ascending */
} lath_key_block;

/* `count` is at most LATH_KEY_BLOCK. A `width` is 1, 2, 4 or 8.
 * The `find` calls fill the block, and write the ids of the keys that they find in their home slots.
 * They list the other rows as misses, and return how many those are. All read LATH_PADDING bytes too far. */
struct lath_keys_table {
    size_t (*find_integers)(const lath_key_index *index, const void *values, size_t width, size_t count,
                            lath_key_block *block, uint32_t *ids);
    size_t (*find_text)(const lath_key_index *index, const lath_span *spans, const uint8_t *bytes,
                        size_t count, lath_key_block *block, uint32_t *ids);
    /* Fills the block for stored keys, whose `width` may also be that of lath_key_words. */
    void (*hash)(const lath_key_index *index, size_t width, size_t first, size_t count,
                 lath_key_block *block);
    /* The place of each integer in a range. Returns whether all of them have one. */
    bool (*place)(const lath_key_range *range, const void *values, size_t width, size_t count,
                  uint32_t *places);
    /* Writes what the slot at each place holds, less 1. Returns whether none of them was 0. */
    bool (*find_placed)(const uint32_t *slots, const uint32_t *places, size_t count, uint32_t *ids);
};
LATH_KERNEL_FAMILY(lath_keys)

LATH_INLINE uint64_t lath_key_integer(const void *values, size_t width, size_t row) {
    const uint8_t *at = (const uint8_t *)values + row * width;
    return width == 8 ? lath_load64(at) : width == 4 ? lath_load32(at) : width == 2 ? lath_load16(at) : *at;
}

#endif
