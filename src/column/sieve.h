/* Finds where a part of a LIKE pattern may lie in a text, in n log n steps however the two repeat.
 *
 * Each character of the part gets a random weight, and a wildcard none. Where the part lies, the text's
 * weighted sum is the part's own; elsewhere it hardly ever is. A convolution gives the sums of many places.
 */
#ifndef LATH_COLUMN_SIEVE_H
#define LATH_COLUMN_SIEVE_H

#include "column/type.h"

enum { LATH_MAX_SIEVED = 1 << 26 }; /* characters in a part */

typedef struct lath_sieve {
    uint32_t *weights, *sums; /* `size` of each; the weights are transformed */
    size_t size, characters;
    uint32_t wanted;
    const uint8_t *at, *end;
    size_t place, places; /* among the sums: that of `at`, and how many are whole */
} lath_sieve;

/* The bytes that a sieve for a part of so many characters needs. */
size_t lath_sieve_room(size_t characters);

/* The part has no LATH_LIKE_ANY, and the text is valid UTF-8. */
lath_sieve lath_sieve_start(lath_bytes part, size_t characters, lath_bytes text, void *room);

/* The next place that may hold the part, or NULL. */
const uint8_t *lath_sieve_next(lath_sieve *sieve);

#endif
