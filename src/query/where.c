/* A recursive descent, which carries `negated` down to the leaves:
 *
 *   either  = both {OR both}
 *   both    = factor {AND factor}
 *   factor  = NOT factor | "(" either ")" | term [test]
 *   test    = comparison term | IS [NOT] NULL | [NOT] IN "(" term {"," term} ")"
 *           | [NOT] BETWEEN term AND term | [NOT] LIKE text [ESCAPE text]
 */
#include "query/where.h"

#include "base/ascii.h"
#include "base/spelling.h"
#include "base/utf8.h"
#include "column/matcher.h"
#include "column/select.h"
#include "query/where_leaves.h"
#include "query/where_tokens.h"
#include "text/parse_number.h"

typedef struct parser {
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
} parser;

typedef struct list {
    void *items;
    size_t count;
} list;

static lath_status append(parser *p, list *to, const void *item, size_t size) {
    if (!(to->count & (to->count - 1))) { /* full at each power of two */
        void *items = lath_arena_alloc(p->arena, LATH_MAX(2 * to->count, 1), size);
        if (!items) return lath_fail_memory(p->err);
        to->items = to->count ? memcpy(items, to->items, to->count * size) : items;
    }
    memcpy((uint8_t *)to->items + to->count++ * size, item, size);
    return LATH_OK;
}

/* Tokens. */

static lath_status advance(parser *p) {
    lath_status status = lath_token_read(p->token.end, &p->token, p->err);
    p->fault = p->token.start;
    return status;
}

static lath_status fail_expected(parser *p, const char *expected) {
    const lath_token token = p->token;
    p->fault = token.start;
    if (token.kind == LATH_TOKEN_END)
        return lath_fail(p->err, LATH_USAGE, "expected %s, found the end", expected);
    return lath_fail(p->err, LATH_USAGE, "expected %s, found %s", expected,
                     lath_excerpt_bytes(token.start, (size_t)(token.end - token.start)).text);
}

static lath_status expect(parser *p, const char *spelling, const char *expected) {
    return lath_token_is(p->token, spelling) ? advance(p) : fail_expected(p, expected);
}

static lath_status take_not(parser *p, bool *negated) {
    if (!lath_token_is(p->token, "not")) return LATH_OK;
    *negated = !*negated;
    return advance(p);
}

static lath_status take_value(parser *p, const char **out) {
    *out = lath_token_value(p->token, p->arena);
    return *out ? advance(p) : lath_fail_memory(p->err);
}

static lath_status take_text(parser *p, const char **out) {
    return p->token.kind == LATH_TOKEN_TEXT ? take_value(p, out) : fail_expected(p, "text in single quotes");
}

/* Terms. */

static bool is_reserved(lath_token token) {
    static const char *const words[] = {"and", "or", "not", "is", "in", "between", "like"};
    for (size_t i = 0; i < LATH_COUNT_OF(words); i++)
        if (lath_token_is(token, words[i])) return true;
    return false;
}

/* Where a value is expected, a word that is like no column's name is text without its quotes. */
static lath_status suggest_quotes(parser *p, const char *word, lath_status status) {
    lath_guess guess = {.typed = word};
    for (size_t i = 0; i < p->schema->child_count; i++) lath_guess_offer(&guess, p->schema->children[i].name);
    if (lath_guess_if_close(&guess)) return status;
    lath_excerpt shown = lath_excerpt_of(word);
    return lath_fail(p->err, status, "no column \"%s\"\n  text goes in single quotes, as in '%s'", shown.text,
                     shown.text);
}

/* In `rating = "3"`, the third column is hardly what is meant. */
static lath_status fail_quoted_number(parser *p, const lath_term *term) {
    return lath_fail(p->err, LATH_USAGE,
                     "no column \"%s\"\n  a number has no quotes and text single ones; the column at that "
                     "position is \"%s\"",
                     lath_excerpt_of(term->text).text, lath_excerpt_of(term->field->name).text);
}

static lath_status find_column(parser *p, lath_term *term) {
    p->fault = term->start;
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

static lath_status check_number(parser *p, const lath_term *term) {
    lath_number number;
    p->fault = term->start;
    if (lath_number_read(lath_bytes_of(term->text), '.', &number)) return LATH_OK;
    return lath_fail(
        p->err, LATH_USAGE,
        "%s is not a number\n  text, dates and times go in single quotes, and odd names in double quotes",
        lath_excerpt_of(term->text).text);
}

static lath_status parse_term(parser *p, lath_term *out) {
    const lath_token token = p->token;
    if (token.kind == LATH_TOKEN_END || token.kind == LATH_TOKEN_SYMBOL || is_reserved(token))
        return fail_expected(p, "a column or a value");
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

/* Tests. Each starts as true, which it stays if it is not to be bound. */

static bool binds(const parser *p, const lath_term *term) {
    return !p->used && (term->kind != LATH_TERM_COLUMN || term->field);
}

static lath_status compare(parser *p, const lath_term *left, unsigned outcomes, const lath_term *right,
                           bool negated, lath_predicate *out) {
    *out = lath_predicate_constant(true);
    if (!binds(p, left) || !binds(p, right)) return LATH_OK;
    p->fault = left->field || !right->field ? right->start : left->start;
    return lath_leaf_compare(left, negated ? outcomes ^ LATH_IF_ANY : outcomes, right, p->arena, out, p->err);
}

static lath_status parse_is(parser *p, const lath_term *left, bool negated, lath_predicate *out) {
    LATH_TRY(take_not(p, &negated));
    if (binds(p, left)) *out = lath_leaf_is_null(left, negated);
    return expect(p, "null", "`null` or `not null`");
}

/* The literals beside a column make one leaf; every other item is a comparison of its own. */
static lath_status parse_in(parser *p, const lath_term *left, bool negated, lath_predicate *out) {
    list literals = {0}, tests = {0};
    if (!lath_token_is(p->token, "(")) return fail_expected(p, "a list in parentheses");
    do {
        lath_term item;
        LATH_TRY(advance(p));
        LATH_TRY(parse_term(p, &item));
        if (left->field && (item.kind == LATH_TERM_TEXT || item.kind == LATH_TERM_LITERAL)) {
            LATH_TRY(append(p, &literals, &item, sizeof item));
        } else {
            LATH_TRY(compare(p, left, LATH_IF_EQUAL, &item, negated, out));
            LATH_TRY(append(p, &tests, out, sizeof *out));
        }
    } while (lath_token_is(p->token, ","));
    LATH_TRY(expect(p, ")", "`,` or `)`"));
    if (literals.count && binds(p, left)) {
        const lath_term *faulty = left;
        lath_status status =
            lath_leaf_in_list(left, literals.items, literals.count, negated, p->arena, out, &faulty, p->err);
        p->fault = faulty->start;
        LATH_TRY(status == LATH_OK ? append(p, &tests, out, sizeof *out) : status);
    }
    *out = lath_predicate_join(negated, tests.items, tests.count);
    return LATH_OK;
}

static lath_status parse_between(parser *p, const lath_term *left, bool negated, lath_predicate *out) {
    lath_term low, high;
    LATH_TRY(parse_term(p, &low));
    LATH_TRY(expect(p, "and", "`and`"));
    LATH_TRY(parse_term(p, &high));
    lath_predicate *ends = lath_arena_alloc(p->arena, 2, sizeof *ends);
    if (!ends) return lath_fail_memory(p->err);
    LATH_TRY(compare(p, left, LATH_IF_GREATER | LATH_IF_EQUAL, &low, negated, &ends[0]));
    LATH_TRY(compare(p, left, LATH_IF_LESS | LATH_IF_EQUAL, &high, negated, &ends[1]));
    *out = lath_predicate_join(!negated, ends, 2);
    return LATH_OK;
}

static lath_status parse_like(parser *p, const lath_term *left, bool negated, lath_predicate *out) {
    const char *start = p->token.start, *pattern = "", *escape = "";
    LATH_TRY(take_text(p, &pattern));
    if (lath_token_is(p->token, "escape")) {
        LATH_TRY(advance(p));
        const char *escape_start = p->token.start;
        LATH_TRY(take_text(p, &escape));
        p->fault = escape_start;
        if (*escape && escape[lath_utf8_decode((const uint8_t *)escape, strlen(escape), &(uint32_t){0})])
            return lath_fail(p->err, LATH_USAGE, "an escape is one character");
    }
    p->fault = start;
    return binds(p, left) ? lath_leaf_like(left, pattern, escape, negated, p->arena, out, p->err) : LATH_OK;
}

static lath_status test_truth(parser *p, const lath_term *term, bool negated, lath_predicate *out) {
    const lath_term truth = {LATH_TERM_LITERAL, term->start, "true", .family = LATH_FAMILY_BOOL};
    if (!binds(p, term)) return LATH_OK;
    if (term->family != LATH_FAMILY_BOOL && term->family != LATH_FAMILY_NULL &&
        !(term->field && term->field->is_untyped))
        return fail_expected(p, "a comparison");
    if (term->kind != LATH_TERM_LITERAL) return compare(p, term, LATH_IF_EQUAL, &truth, negated, out);
    *out = lath_predicate_constant(((*term->text | 0x20) == 't') != negated);
    return LATH_OK;
}

static unsigned outcomes_of(lath_token token) {
    static const char *const spellings[] = {"<", "=", "<=", ">", "!=", ">="};
    for (unsigned i = 0; i < LATH_COUNT_OF(spellings); i++)
        if (lath_token_is(token, spellings[i])) return i + 1;
    return lath_token_is(token, "<>")   ? LATH_IF_LESS | LATH_IF_GREATER
           : lath_token_is(token, "==") ? LATH_IF_EQUAL
                                        : 0;
}

static lath_status parse_test(parser *p, bool negated, lath_predicate *out) {
    static const struct {
        const char *word;
        lath_status (*parse)(parser *p, const lath_term *left, bool negated, lath_predicate *out);
    } tests[] = {{"is", parse_is}, {"in", parse_in}, {"between", parse_between}, {"like", parse_like}};
    lath_term left, right;
    *out = lath_predicate_constant(true);
    p->follows_column = p->follows_position = false;
    LATH_TRY(parse_term(p, &left));
    unsigned outcomes = outcomes_of(p->token);
    if (outcomes) {
        LATH_TRY(advance(p));
        LATH_TRY(parse_term(p, &right));
        return compare(p, &left, outcomes, &right, negated, out);
    }
    bool has_not = lath_token_is(p->token, "not");
    LATH_TRY(take_not(p, &negated));
    for (size_t i = has_not; i < LATH_COUNT_OF(tests); i++) {
        if (!lath_token_is(p->token, tests[i].word)) continue;
        LATH_TRY(advance(p));
        return tests[i].parse(p, &left, negated, out);
    }
    if (has_not) return fail_expected(p, "`in`, `between` or `like`");
    bool is_bare = p->token.kind == LATH_TOKEN_END || lath_token_is(p->token, ")") || is_reserved(p->token);
    return is_bare ? test_truth(p, &left, negated, out) : fail_expected(p, "a comparison");
}

/* Logic. */

static lath_status parse_chain(parser *p, bool is_or, bool negated, lath_predicate *out);

static lath_status parse_factor(parser *p, bool negated, lath_predicate *out) {
    bool is_not = lath_token_is(p->token, "not");
    if (!is_not && !lath_token_is(p->token, "(")) return parse_test(p, negated, out);
    if (++p->depth > LATH_MAX_DEPTH)
        return lath_fail(p->err, LATH_USAGE, "nested more than %d deep", LATH_MAX_DEPTH);
    LATH_TRY(advance(p));
    LATH_TRY(is_not ? parse_factor(p, !negated, out) : parse_chain(p, true, negated, out));
    p->depth--;
    return is_not ? LATH_OK : expect(p, ")", "`and`, `or` or `)`");
}

static lath_status parse_chain(parser *p, bool is_or, bool negated, lath_predicate *out) {
    for (list parts = {0};;) {
        LATH_TRY(is_or ? parse_chain(p, false, negated, out) : parse_factor(p, negated, out));
        LATH_TRY(append(p, &parts, out, sizeof *out));
        if (!lath_token_is(p->token, is_or ? "or" : "and")) {
            *out = lath_predicate_join(is_or == negated, parts.items, parts.count);
            return LATH_OK;
        }
        LATH_TRY(advance(p));
    }
}

static lath_status parse(parser *p, const char *text, lath_predicate *out) {
    p->finder = (lath_finder){p->schema, .arena = p->arena};
    p->token.end = text;
    lath_status status = advance(p);
    if (status == LATH_OK) status = parse_chain(p, true, false, out);
    if (status == LATH_OK && p->token.kind != LATH_TOKEN_END) status = fail_expected(p, "`and` or `or`");
    if (status == LATH_USAGE) lath_where_point(text, p->fault, p->err);
    return status;
}

lath_status lath_where_columns(const char *text, const lath_field *schema, bool *used, lath_error *err) {
    lath_arena arena = {0};
    lath_predicate unbound;
    lath_status status = parse(&(parser){schema, &arena, used, .err = err}, text, &unbound);
    lath_arena_free(&arena);
    return status;
}

lath_status lath_where_bind(const char *text, const lath_field *schema, lath_arena *arena,
                            lath_predicate *out, lath_error *err) {
    return parse(&(parser){schema, arena, .err = err}, text, out);
}

lath_status lath_where_may_pass(const char *text, const lath_field *schema, const lath_batch *batch,
                                bool *may_pass, lath_error *err) {
    lath_arena arena = {0};
    lath_predicate predicate;
    lath_matcher matcher = {.predicate = &predicate};
    lath_rows rows = {0};
    lath_status status = parse(&(parser){schema, &arena, .is_partial = true, .err = err}, text, &predicate);
    if (status == LATH_OK) status = lath_matcher_run(&matcher, batch, &rows, err);
    memset(may_pass, 0, batch->rows * sizeof *may_pass);
    for (size_t i = 0; i < rows.count; i++) may_pass[rows.list[i]] = true;
    lath_matcher_free(&matcher);
    lath_arena_free(&arena);
    return status;
}
