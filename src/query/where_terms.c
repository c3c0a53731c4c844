#include "query/where_terms.h"

#include "base/ascii.h"
#include "base/spelling.h"
#include "column/select.h"
#include "text/parse_number.h"

lath_status lath_where_advance(lath_where_parser *p) {
    lath_status status = lath_token_read(p->token.end, &p->token, p->err);
    p->fault = p->token.start;
    return status;
}

lath_status lath_where_fail_expected(lath_where_parser *p, const char *expected) {
    const lath_token token = p->token;
    p->fault = token.start;
    if (token.kind == LATH_TOKEN_END)
        return lath_fail(p->err, LATH_USAGE, "expected %s, found the end", expected);
    return lath_fail(p->err, LATH_USAGE, "expected %s, found %s", expected,
                     lath_excerpt_bytes(token.start, (size_t)(token.end - token.start)).text);
}

lath_status lath_where_expect(lath_where_parser *p, const char *spelling, const char *expected) {
    return lath_token_is(p->token, spelling) ? lath_where_advance(p) : lath_where_fail_expected(p, expected);
}

lath_status lath_where_take_not(lath_where_parser *p, bool *negated) {
    if (!lath_token_is(p->token, "not")) return LATH_OK;
    *negated = !*negated;
    return lath_where_advance(p);
}

static lath_status take_value(lath_where_parser *p, const char **out) {
    *out = lath_token_value(p->token, p->arena);
    return *out ? lath_where_advance(p) : lath_fail_memory(p->err);
}

lath_status lath_where_take_text(lath_where_parser *p, const char **out) {
    return p->token.kind == LATH_TOKEN_TEXT ? take_value(p, out)
                                            : lath_where_fail_expected(p, "text in single quotes");
}

/* Terms. */

/* Where a value is expected, a word may be text without its quotes. */
static lath_status suggest_quotes(lath_where_parser *p, const char *word, lath_status status) {
    lath_guess guess = {.typed = word};
    for (size_t i = 0; i < p->schema->child_count; i++) lath_guess_offer(&guess, p->schema->children[i].name);
    lath_excerpt shown = lath_excerpt_of(word);
    lath_error unknown = *p->err; /* with the nearest name */
    if (!lath_guess_if_close(&guess) || guess.distance >= strlen(word))
        lath_error_set(&unknown, "no column \"%s\"", shown.text);
    return lath_fail(p->err, status, "%s\n  text goes in single quotes, as in '%s'", unknown.message,
                     shown.text);
}

/* In `rating = "3"`, the third column is hardly what is meant. */
static lath_status fail_quoted_number(lath_where_parser *p, const lath_term *term) {
    return lath_fail(p->err, LATH_USAGE,
                     "no column \"%s\"\n  a number has no quotes and text single ones; the column at that "
                     "position is \"%s\"",
                     lath_excerpt_of(term->text).text, lath_excerpt_of(term->field->name).text);
}

static lath_status find_column(lath_where_parser *p, lath_term *term) {
    p->fault = term->start;
    if (lath_token_is(p->token, "("))
        return lath_fail(p->err, LATH_USAGE,
                         "a filter has no functions, and the parts of a date are only for --by\n"
                         "  for a month, write a range, as in t >= '2024-01-01' and t < '2024-02-01'");
    /* A name that differs in case might fit one of the other columns exactly. */
    if (p->is_partial && lath_find_exact(&p->finder, term->text, SIZE_MAX) == SIZE_MAX) return LATH_OK;
    lath_status status = lath_find_item(&p->finder, term->text, &term->position, p->err);
    if (status != LATH_OK) return p->follows_column ? suggest_quotes(p, term->text, status) : status;
    term->field = &p->schema->children[term->position];
    bool is_position = !lath_ascii_same(term->field->name, term->text);
    if (is_position && p->follows_column && !p->follows_position) return fail_quoted_number(p, term);
    p->follows_column = true;
    p->follows_position |= is_position;
    term->family = lath_family_of(&term->field->type);
    if (p->used) p->used[term->position] = true;
    return LATH_OK;
}

static lath_status check_number(lath_where_parser *p, const lath_term *term) {
    lath_number number;
    p->fault = term->start;
    if (lath_number_read(lath_bytes_of(term->text), '.', &number)) return LATH_OK;
    return lath_fail(
        p->err, LATH_USAGE,
        "%s is not a number\n  text, dates and times go in single quotes, and odd names in double quotes",
        lath_excerpt_of(term->text).text);
}

lath_status lath_where_take_term(lath_where_parser *p, lath_term *out) {
    const lath_token token = p->token;
    if (token.kind == LATH_TOKEN_END || token.kind == LATH_TOKEN_SYMBOL || lath_token_is_reserved(token))
        return lath_where_fail_expected(p, "a column or a value");
    *out = (lath_term){.kind = LATH_TERM_LITERAL, .start = token.start};
    LATH_TRY(take_value(p, &out->text));
    bool is_instant = lath_token_is(token, "date") || lath_token_is(token, "timestamp") ||
                      lath_token_is(token, "timestamptz");
    if (p->token.kind == LATH_TOKEN_TEXT && (is_instant || lath_token_is(token, "time"))) {
        out->family = is_instant ? LATH_FAMILY_INSTANT : LATH_FAMILY_TIME;
        return take_value(p, &out->text);
    }
    if (token.kind == LATH_TOKEN_NUMBER) {
        out->family = LATH_FAMILY_NUMBER;
        return check_number(p, out);
    }
    if (token.kind == LATH_TOKEN_TEXT) {
        out->kind = LATH_TERM_TEXT;
        out->family = LATH_FAMILY_BYTES;
    } else if (lath_token_is(token, "true") || lath_token_is(token, "false")) out->family = LATH_FAMILY_BOOL;
    else out->kind = lath_token_is(token, "null") ? LATH_TERM_NULL : LATH_TERM_COLUMN;
    return out->kind == LATH_TERM_COLUMN ? find_column(p, out) : LATH_OK;
}
