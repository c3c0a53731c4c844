#include "column/sieve.h"

#include "base/utf8.h"
#include "column/like.h"
#include "kernels/figures.h"

/* Sums are modulo this prime, whose generator has a power of every order 2^n up to 2^27. */
enum { PRIME = (15 << 27) + 1, GENERATOR = 31 };

static uint32_t add(uint32_t a, uint32_t b) { return (a + b) % PRIME; }
static uint32_t multiply(uint32_t a, uint32_t b) { return (uint32_t)((uint64_t)a * b % PRIME); }

static uint32_t root_of_unity(size_t order) {
    uint32_t root = 1;
    for (uint32_t left = (uint32_t)((PRIME - 1) / order), power = GENERATOR; left; left /= 2) {
        if (left % 2) root = multiply(root, power);
        power = multiply(power, power);
    }
    return root;
}

/* The Fourier transform. Its result has the bits of its indices reversed, and so has its input in a `second`.
 */
static void transform(uint32_t *values, size_t size, bool second) {
    for (size_t step = 1; step < size; step *= 2) {
        size_t half = second ? step : size / 2 / step;
        uint32_t root = root_of_unity(2 * half);
        for (uint32_t *block = values; block < values + size; block += 2 * half) {
            uint32_t turn = 1;
            for (size_t i = 0; i < half; i++, turn = multiply(turn, root)) {
                uint32_t a = block[i], b = second ? multiply(block[half + i], turn) : block[half + i];
                block[i] = add(a, b);
                block[half + i] = second ? add(a, PRIME - b) : multiply(add(a, PRIME - b), turn);
            }
        }
    }
}

/* At least half of the sums are then whole. */
static size_t size_for(size_t characters) { return (size_t)2 << lath_bit_width(characters - 1); }

size_t lath_sieve_room(size_t characters) { return 2 * size_for(characters) * sizeof(uint32_t); }

/* Steps past a character, and returns a number that stands for it. */
static uint32_t take_character(const uint8_t **at, const uint8_t *end) {
    uint32_t bytes = *(*at)++;
    while (*at < end && lath_utf8_continues(**at)) bytes = bytes << 8 | *(*at)++;
    return bytes % PRIME;
}

lath_sieve lath_sieve_start(lath_bytes part, size_t characters, lath_bytes text, void *room) {
    size_t size = size_for(characters);
    lath_sieve s = {room,       (uint32_t *)room + size, size,
                    characters, .at = text.data,         .end = text.data + text.size};
    memset(s.weights, 0, size * sizeof *s.weights);
    const uint8_t *at = part.data;
    for (size_t i = 0; i < characters; i++) {
        uint32_t character = take_character(&at, part.data + part.size);
        if (character == LATH_LIKE_ONE) continue;
        s.weights[i] = (uint32_t)(lath_scramble((uintptr_t)room + i) % PRIME);
        s.wanted = add(s.wanted, multiply(s.weights[i], character));
    }
    s.wanted = multiply(s.wanted, (uint32_t)size); /* as two transforms do */
    transform(s.weights, size, false);
    return s;
}

/* The text goes in backwards, and a second transform turns it round again. */
static void add_up_places(lath_sieve *s) {
    memset(s->sums, 0, s->size * sizeof *s->sums);
    size_t count = 0;
    for (const uint8_t *at = s->at; at < s->end && count < s->size; count++)
        s->sums[(s->size - count) % s->size] = take_character(&at, s->end);
    s->place = 0;
    s->places = count + 1 - LATH_MIN(s->characters, count + 1);
    transform(s->sums, s->size, false);
    for (size_t i = 0; i < s->size; i++) s->sums[i] = multiply(s->sums[i], s->weights[i]);
    transform(s->sums, s->size, true);
}

const uint8_t *lath_sieve_next(lath_sieve *s) {
    while (true) {
        if (s->place == s->places) add_up_places(s);
        if (!s->places) return NULL;
        const uint8_t *place = s->at;
        take_character(&s->at, s->end);
        if (s->sums[s->place++] == s->wanted) return place;
    }
}
