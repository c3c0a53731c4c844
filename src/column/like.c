#include "column/like.h"

#include "base/utf8.h"
#include "column/sieve.h"
#include "kernels/compare.h"

/* A search may compare so many bytes for each that it passes, and then turns to a sieve. */
enum { CHEAP_BYTES = 64 };

/* A stretch of a pattern between two LATH_LIKE_ANY, or its ends. */
typedef struct like_part {
    lath_bytes bytes;
    size_t plain;      /* bytes before the first LATH_LIKE_ONE, up to CHEAP_BYTES */
    size_t characters; /* that it takes of a text */
} like_part;

static bool may_need_sieve(const like_part *part) {
    return part->bytes.size > CHEAP_BYTES && part->characters <= LATH_MAX_SIEVED;
}

/* Of a part that a LATH_LIKE_ANY ends. Only the first may be empty. */
static lath_status add_part(lath_like *like, const like_part *part, lath_error *err) {
    if (like->parts.size && !part->bytes.size) return LATH_OK;
    if (may_need_sieve(part))
        LATH_TRY(lath_buffer_reserve(&like->room, lath_sieve_room(part->characters), err));
    return lath_buffer_append(&like->parts, part, sizeof *part, err);
}

lath_status lath_like_init(lath_like *like, lath_bytes pattern, lath_error *err) {
    like_part part = {.bytes.data = pattern.data};
    *like = (lath_like){0};
    for (const uint8_t *at = pattern.data; at < pattern.data + pattern.size; at++) {
        if (*at == LATH_LIKE_ANY) {
            LATH_TRY(add_part(like, &part, err));
            part = (like_part){.bytes.data = at + 1};
            continue;
        }
        part.plain += part.plain == part.bytes.size && *at != LATH_LIKE_ONE && part.plain < CHEAP_BYTES;
        part.characters += !lath_utf8_continues(*at);
        part.bytes.size++;
    }
    return lath_buffer_append(&like->parts, &part, sizeof part, err);
}

void lath_like_free(lath_like *like) {
    lath_buffer_free(&like->parts);
    lath_buffer_free(&like->room);
}

/* The end of the part if the text starts with it, else NULL. */
static const uint8_t *take_part(const like_part *part, const uint8_t *at, const uint8_t *end) {
    for (size_t i = 0; i < part->bytes.size; i++) {
        uint8_t wanted = part->bytes.data[i];
        if (at == end || (wanted != LATH_LIKE_ONE && *at != wanted)) return NULL;
        at++;
        while (wanted == LATH_LIKE_ONE && at < end && lath_utf8_continues(*at)) at++;
    }
    return at;
}

static const uint8_t *sieve_part(const lath_like *like, const like_part *part, const uint8_t *at,
                                 const uint8_t *end) {
    lath_sieve sieve = lath_sieve_start(part->bytes, part->characters, (lath_bytes){at, (size_t)(end - at)},
                                        like->room.data);
    while ((at = lath_sieve_next(&sieve))) {
        const uint8_t *after = take_part(part, at, end);
        if (after) return after;
    }
    return NULL;
}

/* The end of the part's first appearance, else NULL. */
static const uint8_t *find_part(const lath_like *like, const like_part *part, const uint8_t *at,
                                const uint8_t *end) {
    size_t size = part->bytes.size, compared = 0;
    for (const uint8_t *start = at; (size_t)(end - at) >= size; at++) {
        if (part->plain) at = lath_compare()->find(at, (size_t)(end - at), part->bytes.data, part->plain);
        if (!at) return NULL;
        if (part->plain == size) return at + size;
        if (lath_utf8_continues(*at)) continue;
        if (may_need_sieve(part) && (compared += size) > CHEAP_BYTES * ((size_t)(at - start) + size))
            return sieve_part(like, part, at, end);
        const uint8_t *after = take_part(part, at, end);
        if (after) return after;
    }
    return NULL;
}

/* A part takes a fixed number of characters, so its earliest place leaves the most for the rest. */
bool lath_like_fits(const lath_like *like, lath_bytes text) {
    const like_part *part = (const like_part *)like->parts.data;
    const like_part *last = part + like->parts.size / sizeof *part - 1;
    if (!text.size) text.data = (const uint8_t *)"";
    const uint8_t *end = text.data + text.size, *at = take_part(part, text.data, end);
    if (part == last) return at == end;
    while (at && ++part < last) at = find_part(like, part, at, end);
    if (!at) return false;
    const uint8_t *start = end;
    for (size_t left = last->characters; left && start > at;) left -= !lath_utf8_continues(*--start);
    return take_part(last, start, end) == end;
}
