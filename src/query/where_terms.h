/* Steps through the tokens of a --where expression, and reads its columns and values. */
#ifndef LATH_QUERY_WHERE_TERMS_H
#define LATH_QUERY_WHERE_TERMS_H

#include "column/finder.h"
#include "query/where_leaves.h"
#include "query/where_tokens.h"

typedef struct lath_where_parser {
    const lath_field *schema;
    lath_arena *arena;
    bool *used;      /* if not NULL, names are collected here and no leaves are made */
    bool is_partial; /* the schema may lack columns, and a test of one of those may be true */
    bool follows_column, follows_position; /* in this test */
    lath_finder finder;
    lath_token token;
    const char *fault; /* where the caret would go */
    int depth;
    lath_error *err;
} lath_where_parser;

lath_status lath_where_advance(lath_where_parser *p);
lath_status lath_where_fail_expected(lath_where_parser *p, const char *expected);

/* Steps past a word or symbol, or fails as above. */
lath_status lath_where_expect(lath_where_parser *p, const char *spelling, const char *expected);

/* Steps past `not` if it is there, and then flips `*negated`. */
lath_status lath_where_take_not(lath_where_parser *p, bool *negated);
lath_status lath_where_take_text(lath_where_parser *p, const char **out);

/* A column that a partial schema lacks gets no field. */
lath_status lath_where_take_term(lath_where_parser *p, lath_term *out);

#endif
