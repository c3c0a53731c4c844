#include "query/where_tokens.h"

#include "base/utf8.h"
#include "text/cursor.h"

static bool is_word_byte(char c) {
    return lath_is_letter((uint8_t)c) || lath_is_digit((uint8_t)c) || c == '_' || (uint8_t)c >= 0x80;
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

/* Appends the characters that start before `end`, as a terminal may be shown them, on one line. */
static const char *append_printable(char *line, const char *at, const char *end) {
    while (at < end) {
        char shown[LATH_MAX_ESCAPE] = " ";
        at += strchr("\t\r\n", *at) ? 1 : lath_utf8_printable((const uint8_t *)at, strnlen(at, 4), shown);
        memcpy(line + strlen(line), shown, strlen(shown) + 1);
    }
    return at;
}

/* Close to a terminal's count, without a locale: accents take no cell, and East Asian scripts and emoji two.
 */
static int cells_of(const char *text) {
    int cells = 0;
    for (uint32_t c; *text;
         cells += (c < 0x300 || c > 0x36F) + ((c >= 0x2E80 && c <= 0xD7A3) || c >= 0x1F300))
        text += lath_utf8_decode((const uint8_t *)text, strnlen(text, 4), &c);
    return cells;
}

void lath_where_point(const char *expression, const char *at, lath_error *err) {
    enum { BEFORE = 44, AFTER = 26 }; /* bytes, so that the line fits a terminal */
    const char *first = at - LATH_MIN(at - expression, BEFORE);
    while (first < at && lath_utf8_continues(*first)) first++;
    char line[(BEFORE + AFTER) * LATH_MAX_ESCAPE] = "";
    if (first > expression) memcpy(line, "...", sizeof "...");
    append_printable(line, first, at);
    int indent = cells_of(line);
    const char *rest = append_printable(line, at, at + strnlen(at, BEFORE + AFTER - (size_t)(at - first)));

    const lath_error cause = *err;
    int first_line = (int)strcspn(cause.message, "\n");
    lath_error_set(err, "--where: %.*s\n    %s%s\n    %*s^%s", first_line, cause.message, line,
                   *rest ? "..." : "", indent, "", cause.message + first_line);
}
