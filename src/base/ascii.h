/* Words and counts. Unlike the C library's, these do not depend on the locale. */
#ifndef LATH_BASE_ASCII_H
#define LATH_BASE_ASCII_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool lath_is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }
static inline bool lath_is_letter(uint8_t byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
static inline bool lath_is_letter_or_digit(uint8_t byte) {
    return lath_is_letter(byte) || lath_is_digit(byte);
}
static inline int lath_ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

/* Whether text that ends after `size` bytes, or at a NUL, starts with `word`, ignoring case. */
static inline bool lath_ascii_starts(const char *text, size_t size, const char *word) {
    for (size_t i = 0; word[i]; i++)
        if (i == size || lath_ascii_lower(text[i]) != lath_ascii_lower(word[i])) return false;
    return true;
}

/* Steps `*text` past `word` if it starts with it. */
static inline bool lath_ascii_take(const char **text, const char *word) {
    if (!lath_ascii_starts(*text, SIZE_MAX, word)) return false;
    *text += strlen(word);
    return true;
}

static inline bool lath_ascii_same(const char *a, const char *b) { return lath_ascii_take(&a, b) && !*a; }

/* Steps `*text` past digits. False if there are none, or too many. */
static inline bool lath_ascii_take_count(const char **text, uint64_t *count) {
    const char *start = *text;
    for (*count = 0; lath_is_digit((uint8_t) * *text); ++*text)
        if (__builtin_mul_overflow(*count, 10, count) || __builtin_add_overflow(*count, **text - '0', count))
            return false;
    return *text != start;
}

#endif
