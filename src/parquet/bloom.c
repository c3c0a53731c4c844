#include "parquet/bloom.h"

#include <xxhash.h>

enum { WORDS = 8, BITS_PER_HASH = 11, MAX_BYTES = 128 << 20 /* the most that Arrow and parquet-java read */ };

uint64_t lath_bloom_hash(const void *value, size_t size) { return XXH64(value, size, 0); }

static uint32_t bit_in_word(uint64_t hash, size_t word) {
    static const uint32_t salts[WORDS] = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                          0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};
    return UINT32_C(1) << ((uint32_t)hash * salts[word] >> 27);
}

bool lath_bloom_block_may_hold(const uint8_t block[LATH_BLOOM_BLOCK_BYTES], uint64_t hash) {
    for (size_t word = 0; word < WORDS; word++)
        if (!(lath_load32(block + 4 * word) & bit_in_word(hash, word))) return false;
    return true;
}

/* Joining neighbouring blocks gives exactly the filter of half the size. Does so if that leaves at most
 * half of the bits set, which is where eight bits per hash go wrong about once in 150 times. */
static bool fold(uint32_t *words, size_t blocks) {
    size_t folded_words = blocks / 2 * WORDS, ones = 0;
    for (size_t i = 0; i < folded_words; i++) {
        size_t from = 2 * i - i % WORDS;
        ones += (size_t)__builtin_popcount(words[from] | words[from + WORDS]);
    }
    if (ones > folded_words * 32 / 2) return false;
    for (size_t i = 0; i < folded_words; i++) {
        size_t from = 2 * i - i % WORDS;
        words[i] = words[from] | words[from + WORDS];
    }
    return true;
}

lath_status lath_bloom_build(const uint64_t *hashes, size_t count, lath_buffer *out, lath_error *err) {
    size_t size = LATH_BLOOM_BLOCK_BYTES; /* Arrow reads only powers of two */
    while (size < MAX_BYTES && size * 8 < count * BITS_PER_HASH) size *= 2;
    out->size = 0;
    LATH_TRY(lath_buffer_reserve(out, size, err));
    uint32_t *words = memset(out->data, 0, size);
    size_t blocks = size / LATH_BLOOM_BLOCK_BYTES;
    for (size_t i = 0; i < count; i++) {
        uint32_t *block = words + WORDS * lath_bloom_block_of(hashes[i], blocks);
        for (size_t word = 0; word < WORDS; word++) block[word] |= bit_in_word(hashes[i], word);
    }
    while (blocks > 1 && fold(words, blocks)) blocks /= 2;
    out->size = blocks * LATH_BLOOM_BLOCK_BYTES;
    return LATH_OK;
}
