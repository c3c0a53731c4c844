/* ULEB128 and zigzag integers, as Thrift and Parquet's encodings store them. */
#ifndef LATH_BASE_VARINT_H
#define LATH_BASE_VARINT_H

#include <stdbool.h>
#include <stdint.h>

enum { LATH_MAX_VARINT = 10 };

/* Advances `*at`. False if the number runs past `end` or past ten bytes. */
static inline bool lath_varint_read(const uint8_t **at, const uint8_t *end, uint64_t *out) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && *at < end; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *out = value;
            return true;
        }
    }
    return false;
}

/* Returns the end of what it wrote. */
static inline uint8_t *lath_varint_write(uint8_t *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline uint64_t lath_zigzag(int64_t value) { return (uint64_t)value << 1 ^ (uint64_t)(value >> 63); }
static inline int64_t lath_unzigzag(uint64_t value) { return (int64_t)(value >> 1 ^ (0 - (value & 1))); }

#endif
