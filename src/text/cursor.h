/* Reading a short text from left to right, whatever the locale. */
#ifndef LATH_TEXT_CURSOR_H
#define LATH_TEXT_CURSOR_H

#include "base/ascii.h"
#include "column/type.h"

typedef struct lath_cursor {
    const uint8_t *at, *end;
} lath_cursor;

static inline lath_cursor lath_cursor_on(lath_bytes text) {
    return (lath_cursor){text.data, text.data + text.size};
}

static inline bool lath_is_space(uint8_t byte) { return byte == ' ' || byte == '\t'; }

/* 0 at the end. */
static inline uint8_t lath_peek(const lath_cursor *c) { return c->at < c->end ? *c->at : 0; }

static inline bool lath_take_byte(lath_cursor *c, uint8_t byte) {
    if (c->at == c->end || *c->at != byte) return false;
    c->at++;
    return true;
}

/* In any letter case. */
static inline bool lath_take_word(lath_cursor *c, const char *word) {
    if (!lath_ascii_starts((const char *)c->at, (size_t)(c->end - c->at), word)) return false;
    c->at += strlen(word);
    return true;
}

static inline bool lath_is_word(lath_bytes text, const char *word) {
    lath_cursor c = lath_cursor_on(text);
    return lath_take_word(&c, word) && c.at == c.end;
}

/* Returns how many there were. */
static inline size_t lath_take_digits(lath_cursor *c) {
    const uint8_t *first = c->at;
    while (c->at < c->end && lath_is_digit(*c->at)) c->at++;
    return (size_t)(c->at - first);
}

static inline lath_bytes lath_trim(lath_bytes text) {
    while (text.size && lath_is_space(text.data[text.size - 1])) text.size--;
    for (; text.size && lath_is_space(*text.data); text.size--) text.data++;
    return text;
}

#endif
