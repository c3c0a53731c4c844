/* Bits read and written one at a time, lowest first: the reference for every packing kernel. */
#ifndef LATH_TESTS_KERNELS_NAIVE_BITS_H
#define LATH_TESTS_KERNELS_NAIVE_BITS_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t naive_get_bits(const uint8_t *bytes, size_t first, unsigned width) {
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++)
        value |= (uint64_t)(bytes[(first + i) / 8] >> (first + i) % 8 & 1) << i;
    return value;
}

static inline void naive_put_bits(uint8_t *bytes, size_t first, unsigned width, uint64_t value) {
    for (unsigned i = 0; i < width; i++) {
        uint8_t *byte = &bytes[(first + i) / 8], bit = (uint8_t)(1U << (first + i) % 8);
        *byte = value >> i & 1 ? *byte | bit : *byte & ~bit;
    }
}

#endif
