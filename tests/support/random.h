/* Seeded random numbers, the same on every machine. `state` starts as any seed. */
#ifndef LATH_TESTS_SUPPORT_RANDOM_H
#define LATH_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t random_word(uint64_t *state) {
    uint64_t word = *state += UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

static inline uint64_t random_below(uint64_t *state, uint64_t limit) { return random_word(state) % limit; }

static inline void random_fill(uint64_t *state, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)random_word(state);
}

#endif
