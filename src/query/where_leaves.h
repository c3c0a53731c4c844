/* The comparisons of a --where expression, as leaves of a predicate. All that is made lies in `arena`. */
#ifndef LATH_QUERY_WHERE_LEAVES_H
#define LATH_QUERY_WHERE_LEAVES_H

#include "column/predicate.h"

typedef enum lath_term_kind {
    LATH_TERM_COLUMN,
    LATH_TERM_NULL,
    LATH_TERM_TEXT,    /* read as whatever it is compared with */
    LATH_TERM_LITERAL, /* of a known family */
} lath_term_kind;

typedef struct lath_term {
    lath_term_kind kind;
    const char *start; /* in the expression */
    const char *text;  /* of a literal, as lath_token_value() gives it */
    lath_family family;
    const lath_field *field;
    size_t position;
} lath_term;

/* The outcomes of a comparison for which a test is true. */
enum { LATH_IF_LESS = 1, LATH_IF_EQUAL = 2, LATH_IF_GREATER = 4, LATH_IF_ANY = 7 };

lath_predicate lath_leaf_is_null(const lath_term *term, bool negated);

lath_status lath_leaf_compare(const lath_term *left, unsigned outcomes, const lath_term *right,
                              lath_arena *arena, lath_predicate *out, lath_error *err);

/* A column against literals that are not null. `*faulty` is the one that a failure is about. */
lath_status lath_leaf_in_list(const lath_term *column, const lath_term *literals, size_t count, bool negated,
                              lath_arena *arena, lath_predicate *out, const lath_term **faulty,
                              lath_error *err);

/* `escape` is one character, or empty. */
lath_status lath_leaf_like(const lath_term *column, const char *pattern, const char *escape, bool negated,
                           lath_arena *arena, lath_predicate *out, lath_error *err);

#endif
