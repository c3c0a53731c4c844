/* Words and bitmaps. A bitmap is Arrow's: the lowest bit of the first byte comes first. */
#ifndef LATH_BASE_BITS_H
#define LATH_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lath needs a little-endian processor");

#define LATH_INLINE static inline __attribute__((always_inline))
#define LATH_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define LATH_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LATH_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LATH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LATH_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Bytes that hot loops may read, and in their own output overwrite, past the end of a buffer. */
enum { LATH_PADDING = 64 };

typedef __int128 lath_i128;
typedef unsigned __int128 lath_u128;

/* The bytes [start, end) of some text. */
typedef struct lath_span {
    uint32_t start, end;
} lath_span;

static inline uint16_t lath_load16(const void *from) {
    uint16_t word;
    memcpy(&word, from, sizeof word);
    return word;
}
static inline uint32_t lath_load32(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}
static inline uint64_t lath_load64(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}
static inline void lath_store32(void *to, uint32_t word) { memcpy(to, &word, sizeof word); }
static inline void lath_store64(void *to, uint64_t word) { memcpy(to, &word, sizeof word); }

/* `count` is 0 to 64. */
static inline uint64_t lath_low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline unsigned lath_bit_width(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

#define LATH_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

/* Gathers the top bits of eight bytes. The multiplier moves bit 8i to bit 56 + i; no two products meet. */
static inline uint64_t lath_top_bits(uint64_t word) {
    return (word >> 7 & LATH_EACH_BYTE(1)) * UINT64_C(0x0102040810204080) >> 56;
}

static inline size_t lath_bitmap_bytes(size_t bits) { return (bits + 7) / 8; }
static inline bool lath_bit_get(const uint8_t *bitmap, size_t bit) { return bitmap[bit / 8] >> bit % 8 & 1; }

#endif
