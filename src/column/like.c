#include "column/like.h"

#include "base/utf8.h"
#include "kernels/compare.h"

lath_status lath_like_split(lath_bytes pattern, lath_buffer *parts, lath_error *err) {
    lath_like_part part = {.bytes.data = pattern.data};
    parts->size = 0;
    for (const uint8_t *at = pattern.data; at < pattern.data + pattern.size; at++) {
        if (*at == LATH_LIKE_ANY) {
            LATH_TRY(lath_buffer_append(parts, &part, sizeof part, err));
            part = (lath_like_part){.bytes.data = at + 1};
            continue;
        }
        part.plain += part.plain == part.bytes.size && *at != LATH_LIKE_ONE;
        part.characters += !lath_utf8_continues(*at);
        part.bytes.size++;
    }
    return lath_buffer_append(parts, &part, sizeof part, err);
}

/* The end of the part if the text starts with it, else NULL. */
static const uint8_t *take_part(const lath_like_part *part, const uint8_t *at, const uint8_t *end) {
    for (size_t i = 0; i < part->bytes.size; i++) {
        uint8_t wanted = part->bytes.data[i];
        if (at == end || (wanted != LATH_LIKE_ONE && *at != wanted)) return NULL;
        at++;
        while (wanted == LATH_LIKE_ONE && at < end && lath_utf8_continues(*at)) at++;
    }
    return at;
}

/* The end of the part's first appearance, else NULL. */
static const uint8_t *find_part(const lath_like_part *part, const uint8_t *at, const uint8_t *end) {
    if (!part->bytes.size) return at;
    for (; at < end; at++) {
        if (part->plain) at = lath_compare()->find(at, (size_t)(end - at), part->bytes.data, part->plain);
        if (!at) return NULL;
        if (part->plain == part->bytes.size) return at + part->plain;
        const uint8_t *after = lath_utf8_continues(*at) ? NULL : take_part(part, at, end);
        if (after) return after;
    }
    return NULL;
}

/* A part takes a fixed number of characters, so its earliest place leaves the most for the rest. */
bool lath_like_fits(const lath_buffer *parts, lath_bytes text) {
    const lath_like_part *part = (const lath_like_part *)parts->data;
    const lath_like_part *last = part + parts->size / sizeof *part - 1;
    if (!text.size) text.data = (const uint8_t *)"";
    const uint8_t *end = text.data + text.size, *at = take_part(part, text.data, end);
    if (part == last) return at == end;
    while (at && ++part < last) at = find_part(part, at, end);
    if (!at) return false;
    const uint8_t *start = end;
    for (size_t left = last->characters; left && start > at;) left -= !lath_utf8_continues(*--start);
    return take_part(last, start, end) == end;
}
