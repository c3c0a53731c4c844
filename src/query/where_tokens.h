/* The tokens of a --where expression. */
#ifndef LATH_QUERY_WHERE_TOKENS_H
#define LATH_QUERY_WHERE_TOKENS_H

#include "column/type.h"

typedef enum lath_token_kind {
    LATH_TOKEN_END,
    LATH_TOKEN_WORD,
    LATH_TOKEN_NAME, /* in double quotes */
    LATH_TOKEN_TEXT,
    LATH_TOKEN_NUMBER,
    LATH_TOKEN_SYMBOL,
} lath_token_kind;

typedef struct lath_token {
    lath_token_kind kind;
    const char *start, *end; /* in the expression, quotes included */
} lath_token;

/* The token after `from`. It is set after a failure too. */
lath_status lath_token_read(const char *from, lath_token *out, lath_error *err);

/* Whether it is this word, in any case, or this symbol. */
bool lath_token_is(lath_token token, const char *spelling);

/* Whether it is a keyword that cannot be a bare name. */
bool lath_token_is_reserved(lath_token token);

/* What it says without its quotes, followed by LATH_PADDING zeros; or NULL. */
char *lath_token_value(lath_token token, lath_arena *arena);

#endif
