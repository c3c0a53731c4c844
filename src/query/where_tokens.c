#include "query/where_tokens.h"

#include "text/cursor.h"

static bool is_word_byte(char c) {
    return lath_is_letter_or_digit((uint8_t)c) || c == '_' || (uint8_t)c >= 0x80;
}

static bool starts_number(const char *at) {
    at += *at == '-' || *at == '+';
    return lath_is_digit((uint8_t)at[*at == '.']);
}

/* Takes whatever hangs on to the digits too, so that `12ab` and `2024-01-31` are each one mistake. */
static const char *end_of_number(const char *at) {
    do at++;
    while (is_word_byte(*at) || (*at && strchr(".:+-", *at)));
    return at;
}

/* A doubled quote stands for one. NULL if there is no closing quote. */
static const char *end_of_quoted(const char *at) {
    const char quote = *at;
    do at = strchr(at + 1, quote);
    while (at && *++at == quote);
    return at;
}

lath_status lath_token_read(const char *from, lath_token *out, lath_error *err) {
    static const char pairs[][3] = {"<=", ">=", "<>", "!=", "==", "&&", "||"};
    from += strspn(from, " \t\r\n");
    *out = (lath_token){LATH_TOKEN_END, from, from};
    if (*from == '\'' || *from == '"') {
        *out = (lath_token){*from == '"' ? LATH_TOKEN_NAME : LATH_TOKEN_TEXT, from, end_of_quoted(from)};
        if (!out->end) return lath_fail(err, LATH_USAGE, "this quote is never closed");
    } else if (starts_number(from)) {
        *out = (lath_token){LATH_TOKEN_NUMBER, from, end_of_number(from)};
    } else if (is_word_byte(*from)) {
        out->kind = LATH_TOKEN_WORD;
        while (is_word_byte(*out->end)) out->end++;
    } else if (*from) {
        *out = (lath_token){LATH_TOKEN_SYMBOL, from, from + 1};
        for (size_t i = 0; i < LATH_COUNT_OF(pairs); i++) out->end += !strncmp(from, pairs[i], 2);
    }
    return LATH_OK;
}

bool lath_token_is(lath_token token, const char *spelling) {
    size_t size = (size_t)(token.end - token.start);
    if (token.kind == LATH_TOKEN_WORD)
        return lath_is_word((lath_bytes){(const uint8_t *)token.start, size}, spelling);
    return token.kind == LATH_TOKEN_SYMBOL && strlen(spelling) == size &&
           !memcmp(token.start, spelling, size);
}

bool lath_token_is_reserved(lath_token token) {
    static const char *const words[] = {"and", "or", "not", "is", "in", "between", "like"};
    for (size_t i = 0; i < LATH_COUNT_OF(words); i++)
        if (lath_token_is(token, words[i])) return true;
    return false;
}

char *lath_token_value(lath_token token, lath_arena *arena) {
    bool is_quoted = token.kind == LATH_TOKEN_NAME || token.kind == LATH_TOKEN_TEXT;
    char *value = lath_arena_alloc(arena, (size_t)(token.end - token.start) + 1 + LATH_PADDING, 1),
         *out = value;
    for (const char *at = token.start + is_quoted; value && at < token.end - is_quoted; at++) {
        *out++ = *at;
        at += is_quoted && *at == *token.start;
    }
    return value;
}
