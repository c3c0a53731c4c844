/* A recursive descent, which carries `negated` down to the leaves:
 *
 *   either  = both {OR both}
 *   both    = factor {AND factor}
 *   factor  = NOT factor | "(" either ")" | term [test]
 *   test    = comparison term | IS [NOT] NULL | [NOT] IN "(" term {"," term} ")"
 *           | [NOT] BETWEEN term AND term | [NOT] LIKE text [ESCAPE text]
 */
#include "query/where.h"

#include "base/utf8.h"
#include "column/matcher.h"
#include "query/where_caret.h"
#include "query/where_terms.h"

typedef struct list {
    void *items;
    size_t count;
} list;

static lath_status append(lath_where_parser *p, list *to, const void *item, size_t size) {
    if (!(to->count & (to->count - 1))) { /* full at each power of two */
        void *items = lath_arena_alloc(p->arena, LATH_MAX(2 * to->count, 1), size);
        if (!items) return lath_fail_memory(p->err);
        to->items = to->count ? memcpy(items, to->items, to->count * size) : items;
    }
    memcpy((uint8_t *)to->items + to->count++ * size, item, size);
    return LATH_OK;
}

/* Tests. Each starts as true, which it stays if it is not to be bound. */

static bool binds(const lath_where_parser *p, const lath_term *term) {
    return !p->used && (term->kind != LATH_TERM_COLUMN || term->field);
}

static lath_status compare(lath_where_parser *p, const lath_term *left, unsigned outcomes,
                           const lath_term *right, bool negated, lath_predicate *out) {
    *out = lath_predicate_constant(true);
    if (!binds(p, left) || !binds(p, right)) return LATH_OK;
    p->fault = left->field || !right->field ? right->start : left->start;
    return lath_leaf_compare(left, negated ? outcomes ^ LATH_IF_ANY : outcomes, right, p->arena, out, p->err);
}

static lath_status parse_is(lath_where_parser *p, const lath_term *left, bool negated, lath_predicate *out) {
    LATH_TRY(lath_where_take_not(p, &negated));
    if (binds(p, left)) *out = lath_leaf_is_null(left, negated);
    return lath_where_expect(p, "null", "`null` or `not null`");
}

/* The literals beside a column make one leaf; every other item is a comparison of its own. */
static lath_status parse_in(lath_where_parser *p, const lath_term *left, bool negated, lath_predicate *out) {
    list literals = {0}, tests = {0};
    if (!lath_token_is(p->token, "(")) return lath_where_fail_expected(p, "a list in parentheses");
    do {
        lath_term item;
        LATH_TRY(lath_where_advance(p));
        LATH_TRY(lath_where_take_term(p, &item));
        if (left->field && (item.kind == LATH_TERM_TEXT || item.kind == LATH_TERM_LITERAL)) {
            LATH_TRY(append(p, &literals, &item, sizeof item));
        } else {
            LATH_TRY(compare(p, left, LATH_IF_EQUAL, &item, negated, out));
            LATH_TRY(append(p, &tests, out, sizeof *out));
        }
    } while (lath_token_is(p->token, ","));
    LATH_TRY(lath_where_expect(p, ")", "`,` or `)`"));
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

static lath_status parse_between(lath_where_parser *p, const lath_term *left, bool negated,
                                 lath_predicate *out) {
    lath_term low, high;
    LATH_TRY(lath_where_take_term(p, &low));
    LATH_TRY(lath_where_expect(p, "and", "`and`"));
    LATH_TRY(lath_where_take_term(p, &high));
    lath_predicate *ends = lath_arena_alloc(p->arena, 2, sizeof *ends);
    if (!ends) return lath_fail_memory(p->err);
    LATH_TRY(compare(p, left, LATH_IF_GREATER | LATH_IF_EQUAL, &low, negated, &ends[0]));
    LATH_TRY(compare(p, left, LATH_IF_LESS | LATH_IF_EQUAL, &high, negated, &ends[1]));
    *out = lath_predicate_join(!negated, ends, 2);
    return LATH_OK;
}

static lath_status parse_like(lath_where_parser *p, const lath_term *left, bool negated,
                              lath_predicate *out) {
    const char *start = p->token.start, *pattern = "", *escape = "";
    LATH_TRY(lath_where_take_text(p, &pattern));
    if (lath_token_is(p->token, "escape")) {
        LATH_TRY(lath_where_advance(p));
        const char *escape_start = p->token.start;
        LATH_TRY(lath_where_take_text(p, &escape));
        p->fault = escape_start;
        if (*escape && escape[lath_utf8_decode((const uint8_t *)escape, strlen(escape), &(uint32_t){0})])
            return lath_fail(p->err, LATH_USAGE, "an escape is one character");
    }
    p->fault = start;
    return binds(p, left) ? lath_leaf_like(left, pattern, escape, negated, p->arena, out, p->err) : LATH_OK;
}

static lath_status test_truth(lath_where_parser *p, const lath_term *term, bool negated,
                              lath_predicate *out) {
    const lath_term truth = {LATH_TERM_LITERAL, term->start, "true", .family = LATH_FAMILY_BOOL};
    if (!binds(p, term)) return LATH_OK;
    if (term->family != LATH_FAMILY_BOOL && term->family != LATH_FAMILY_NULL &&
        !(term->field && term->field->is_untyped))
        return lath_where_fail_expected(p, "a comparison");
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

static lath_status parse_test(lath_where_parser *p, bool negated, lath_predicate *out) {
    static const struct {
        const char *word;
        lath_status (*parse)(lath_where_parser *p, const lath_term *left, bool negated, lath_predicate *out);
    } tests[] = {{"is", parse_is}, {"in", parse_in}, {"between", parse_between}, {"like", parse_like}};
    lath_term left, right;
    *out = lath_predicate_constant(true);
    p->follows_column = p->follows_position = false;
    LATH_TRY(lath_where_take_term(p, &left));
    unsigned outcomes = outcomes_of(p->token);
    if (outcomes) {
        LATH_TRY(lath_where_advance(p));
        LATH_TRY(lath_where_take_term(p, &right));
        return compare(p, &left, outcomes, &right, negated, out);
    }
    bool has_not = lath_token_is(p->token, "not");
    LATH_TRY(lath_where_take_not(p, &negated));
    for (size_t i = has_not; i < LATH_COUNT_OF(tests); i++) {
        if (!lath_token_is(p->token, tests[i].word)) continue;
        LATH_TRY(lath_where_advance(p));
        return tests[i].parse(p, &left, negated, out);
    }
    if (has_not) return lath_where_fail_expected(p, "`in`, `between` or `like`");
    bool is_bare =
        p->token.kind == LATH_TOKEN_END || lath_token_is(p->token, ")") || lath_token_is_reserved(p->token);
    return is_bare ? test_truth(p, &left, negated, out) : lath_where_fail_expected(p, "a comparison");
}

/* Logic. */

static lath_status parse_chain(lath_where_parser *p, bool is_or, bool negated, lath_predicate *out);

static lath_status parse_factor(lath_where_parser *p, bool negated, lath_predicate *out) {
    bool is_not = lath_token_is(p->token, "not");
    if (!is_not && !lath_token_is(p->token, "(")) return parse_test(p, negated, out);
    if (++p->depth > LATH_MAX_DEPTH)
        return lath_fail(p->err, LATH_USAGE, "nested more than %d deep", LATH_MAX_DEPTH);
    LATH_TRY(lath_where_advance(p));
    LATH_TRY(is_not ? parse_factor(p, !negated, out) : parse_chain(p, true, negated, out));
    p->depth--;
    return is_not ? LATH_OK : lath_where_expect(p, ")", "`and`, `or` or `)`");
}

static lath_status parse_chain(lath_where_parser *p, bool is_or, bool negated, lath_predicate *out) {
    for (list parts = {0};;) {
        LATH_TRY(is_or ? parse_chain(p, false, negated, out) : parse_factor(p, negated, out));
        LATH_TRY(append(p, &parts, out, sizeof *out));
        if (!lath_token_is(p->token, is_or ? "or" : "and")) {
            *out = lath_predicate_join(is_or == negated, parts.items, parts.count);
            return LATH_OK;
        }
        LATH_TRY(lath_where_advance(p));
    }
}

static lath_status parse(lath_where_parser *p, const char *text, lath_predicate *out) {
    p->finder = (lath_finder){p->schema, .arena = p->arena};
    p->token.end = text;
    lath_status status = lath_where_advance(p);
    if (status == LATH_OK) status = parse_chain(p, true, false, out);
    if (status == LATH_OK && p->token.kind != LATH_TOKEN_END)
        status = lath_where_fail_expected(p, "`and` or `or`");
    if (status == LATH_USAGE) lath_where_point(text, p->fault, p->err);
    return status;
}

lath_status lath_where_columns(const char *text, const lath_field *schema, bool *used, lath_error *err) {
    lath_arena arena = {0};
    lath_predicate unbound;
    lath_status status = parse(&(lath_where_parser){schema, &arena, used, .err = err}, text, &unbound);
    lath_arena_free(&arena);
    return status;
}

lath_status lath_where_bind(const char *text, const lath_field *schema, lath_arena *arena,
                            lath_predicate *out, lath_error *err) {
    return parse(&(lath_where_parser){schema, arena, .err = err}, text, out);
}

lath_status lath_where_may_pass(const char *text, const lath_field *schema, const lath_batch *batch,
                                bool *may_pass, lath_error *err) {
    lath_arena arena = {0};
    lath_predicate predicate;
    lath_matcher matcher = {.predicate = &predicate};
    lath_rows rows = {0};
    lath_status status =
        parse(&(lath_where_parser){schema, &arena, .is_partial = true, .err = err}, text, &predicate);
    if (status == LATH_OK) status = lath_matcher_run(&matcher, batch, &rows, err);
    memset(may_pass, 0, batch->rows * sizeof *may_pass);
    for (size_t i = 0; i < rows.count; i++) may_pass[rows.list[i]] = true;
    lath_matcher_free(&matcher);
    lath_arena_free(&arena);
    return status;
}
