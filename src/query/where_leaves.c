#include "query/where_leaves.h"

#include "base/utf8.h"
#include "column/like.h"
#include "column/type_name.h"
#include "query/where_literals.h"
#include <stdlib.h>

static lath_operand operand_of(const lath_term *column) {
    return (lath_operand){column->position, &column->field->type};
}

static lath_predicate leaf_on(const lath_term *column, lath_predicate_kind kind, bool negated) {
    return (lath_predicate){.kind = kind, .negated = negated, .column = operand_of(column)};
}

static bool is_always_null(const lath_term *term) {
    return term->kind == LATH_TERM_NULL || (term->field && term->family == LATH_FAMILY_NULL);
}

/* A column with no values would be all nulls if it had the other side's type. */
static bool is_null_beside(const lath_term *term, const lath_term *other) {
    return is_always_null(term) ||
           (term->field && term->field->is_untyped && other->family != LATH_FAMILY_BYTES);
}

lath_predicate lath_leaf_is_null(const lath_term *term, bool negated) {
    return term->field ? leaf_on(term, LATH_PREDICATE_NULL, negated)
                       : lath_predicate_constant(is_always_null(term) != negated);
}

/* Types that do not go together. */

static lath_error describe(const lath_term *term) {
    static const char *const literals[LATH_FAMILY_NESTED + 1] = {[LATH_FAMILY_BOOL] = "true or false",
                                                                 [LATH_FAMILY_NUMBER] = "a number",
                                                                 [LATH_FAMILY_INSTANT] = "a date",
                                                                 [LATH_FAMILY_TIME] = "a time",
                                                                 [LATH_FAMILY_BYTES] = "text"};
    lath_error text;
    if (!term->field) lath_error_set(&text, "%s", literals[term->family]);
    else
        lath_error_set(&text, "the %s column \"%s\"", lath_type_name(&term->field->type).text,
                       lath_excerpt_of(term->field->name).text);
    return text;
}

static lath_status fail_mismatch(const lath_term *column, const lath_term *other, lath_error *err) {
    const lath_field *text = other->field && other->field->text_cause ? other->field : column->field;
    lath_error remedy = {0};
    if (text->text_cause)
        lath_error_set(&remedy, "\n  \"%s\" is text: %s", lath_excerpt_of(text->name).text, text->text_cause);
    else if (column->family == LATH_FAMILY_NESTED || other->family == LATH_FAMILY_NESTED)
        lath_error_set(&remedy, "\n  a list, map or struct can only be tested with `is null`");
    else if (!other->field && other->family == LATH_FAMILY_NUMBER && column->family != LATH_FAMILY_BOOL)
        lath_error_set(&remedy, "\n  text, dates and times go in single quotes");
    return lath_fail(err, LATH_USAGE, "cannot compare %s with %s%s", describe(column).message,
                     describe(other).message, remedy.message);
}

/* A date starts at a known instant only in UTC. */
static bool is_wall_clock_beside_zone(const lath_term *a, const lath_term *b) {
    if (!a->field || !b->field || a->field->type.time_zone) return false;
    const lath_type *zoned = &b->field->type;
    return a->field->type.id == LATH_TYPE_DATE ? lath_type_has_local_zone(zoned) : zoned->time_zone != NULL;
}

static lath_status check_types(const lath_term *column, const lath_term *other, lath_error *err) {
    bool fits = column->family != LATH_FAMILY_NESTED &&
                (other->kind == LATH_TERM_TEXT || other->family == column->family) &&
                !is_wall_clock_beside_zone(column, other) && !is_wall_clock_beside_zone(other, column);
    return fits ? LATH_OK : fail_mismatch(column, other, err);
}

/* Comparisons. */

static int compare_gaps(const void *a, const void *b) {
    return lath_scalar_compare(&((const lath_gap *)a)->from, &((const lath_gap *)b)->from);
}

lath_status lath_leaf_in_list(const lath_term *column, const lath_term *literals, size_t count, bool negated,
                              lath_arena *arena, lath_predicate *out, const lath_term **faulty,
                              lath_error *err) {
    *out = lath_predicate_constant(false);
    for (size_t i = 0; i < count; i++)
        if (is_null_beside(column, &literals[i])) return LATH_OK;
    lath_gap *gaps = lath_arena_alloc(arena, count, sizeof *gaps);
    lath_scalar *cuts = lath_arena_alloc(arena, 2 * count, sizeof *cuts);
    if (!gaps || !cuts) return lath_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        *faulty = &literals[i];
        LATH_TRY(check_types(column, &literals[i], err));
        LATH_TRY(lath_literal_place(&literals[i], &column->field->type, arena, &gaps[i], err));
    }
    qsort(gaps, count, sizeof *gaps, compare_gaps);
    *out = leaf_on(column, LATH_PREDICATE_CUTS, negated);
    out->is_list = true;
    out->cuts = cuts;
    for (const lath_gap *gap = gaps; gap < gaps + count; gap++) {
        bool repeats = out->cut_count && !lath_scalar_compare(&cuts[out->cut_count - 2], &gap->from);
        if (repeats || !lath_scalar_compare(&gap->from, &gap->above)) continue;
        cuts[out->cut_count++] = gap->from;
        cuts[out->cut_count++] = gap->above;
    }
    return LATH_OK;
}

static unsigned mirrored(unsigned outcomes) {
    return (outcomes & LATH_IF_EQUAL) | (outcomes & LATH_IF_LESS ? LATH_IF_GREATER : 0) |
           (outcomes & LATH_IF_GREATER ? LATH_IF_LESS : 0);
}

/* Two outcomes are the negation of the third. */
static lath_predicate compare_columns(const lath_term *left, unsigned outcomes, const lath_term *right) {
    bool negated = outcomes & (outcomes - 1);
    unsigned one = negated ? LATH_IF_ANY ^ outcomes : outcomes;
    lath_predicate leaf = leaf_on(one == LATH_IF_GREATER ? right : left,
                                  one == LATH_IF_EQUAL ? LATH_PREDICATE_EQUAL : LATH_PREDICATE_LESS, negated);
    leaf.other = operand_of(one == LATH_IF_GREATER ? left : right);
    return leaf;
}

lath_status lath_leaf_compare(const lath_term *left, unsigned outcomes, const lath_term *right,
                              lath_arena *arena, lath_predicate *out, lath_error *err) {
    *out = lath_predicate_constant(false);
    if (is_null_beside(left, right) || is_null_beside(right, left)) return LATH_OK;
    if (!left->field && !right->field)
        return lath_fail(err, LATH_USAGE, "one side must be a column\n  an odd name goes in double quotes");
    if (!left->field) return lath_leaf_compare(right, mirrored(outcomes), left, arena, out, err);
    LATH_TRY(check_types(left, right, err));
    if (outcomes != mirrored(outcomes)) {
        LATH_TRY(lath_field_check_order(left->field, err));
        if (right->field) LATH_TRY(lath_field_check_order(right->field, err));
    }
    if (right->field) {
        *out = compare_columns(left, outcomes, right);
        return LATH_OK;
    }
    bool if_less = outcomes & LATH_IF_LESS, if_equal = outcomes & LATH_IF_EQUAL;
    if (outcomes == mirrored(outcomes))
        return lath_leaf_in_list(left, right, 1, if_less, arena, out, &right, err);
    lath_gap *gap = lath_arena_alloc(arena, 1, sizeof *gap);
    if (!gap) return lath_fail_memory(err);
    *out = leaf_on(left, LATH_PREDICATE_CUTS, if_less);
    out->cuts = if_less == if_equal ? &gap->above : &gap->from;
    out->cut_count = 1;
    return lath_literal_place(right, &left->field->type, arena, gap, err);
}

/* LIKE. */

static lath_status mark_wildcards(const char *pattern, const char *escape, uint8_t *out, lath_error *err) {
    for (size_t escape_size = strlen(escape); *pattern;) {
        bool is_escaped = escape_size && !strncmp(pattern, escape, escape_size);
        if (is_escaped) pattern += escape_size;
        if (!*pattern) return lath_fail(err, LATH_USAGE, "the pattern ends with its escape character");
        size_t size = lath_utf8_decode((const uint8_t *)pattern, strnlen(pattern, 4), &(uint32_t){0});
        if (!size) return lath_fail(err, LATH_USAGE, "the pattern is not UTF-8");
        memcpy(out, pattern, size);
        if (!is_escaped && *out == '%') *out = LATH_LIKE_ANY;
        if (!is_escaped && *out == '_') *out = LATH_LIKE_ONE;
        out += size;
        pattern += size;
    }
    return LATH_OK;
}

/* The texts with a prefix lie between it and the prefix with its last byte raised, which UTF-8 has room for.
 * As cuts, they are quicker to test than a pattern, and statistics can rule them out. */
static lath_status start_with(const lath_term *column, lath_bytes prefix, bool negated, lath_arena *arena,
                              lath_predicate *out, lath_error *err) {
    lath_scalar *cuts = lath_arena_alloc(arena, 2, sizeof *cuts);
    uint8_t *raised = lath_arena_alloc(arena, prefix.size + LATH_PADDING, 1);
    if (!cuts || !raised) return lath_fail_memory(err);
    memcpy(raised, prefix.data, prefix.size);
    raised[prefix.size - 1]++;
    cuts[0].text = prefix;
    cuts[1].text = (lath_bytes){raised, prefix.size};
    *out = leaf_on(column, LATH_PREDICATE_CUTS, negated);
    out->cuts = cuts;
    out->cut_count = 2;
    return LATH_OK;
}

lath_status lath_leaf_like(const lath_term *column, const char *pattern, const char *escape, bool negated,
                           lath_arena *arena, lath_predicate *out, lath_error *err) {
    *out = lath_predicate_constant(false);
    if (is_always_null(column)) return LATH_OK;
    if (!column->field || column->field->type.id != LATH_TYPE_STRING)
        return lath_fail(err, LATH_USAGE, "`like` needs a string column, not %s", describe(column).message);
    uint8_t *marked = lath_arena_alloc(arena, strlen(pattern) + 1 + LATH_PADDING, 1);
    lath_predicate *both = lath_arena_alloc(arena, 2, sizeof *both);
    if (!marked || !both) return lath_fail_memory(err);
    LATH_TRY(mark_wildcards(pattern, escape, marked, err));

    lath_bytes prefix = {marked, 0};
    while (marked[prefix.size] && marked[prefix.size] < LATH_LIKE_ONE) prefix.size++;
    *out = both[1] = leaf_on(column, LATH_PREDICATE_LIKE, negated);
    out->pattern = both[1].pattern = (lath_bytes){marked, strlen((const char *)marked)};
    if (!prefix.size) return LATH_OK;
    LATH_TRY(start_with(column, prefix, negated, arena, &both[0], err));
    bool prefix_is_all = marked[prefix.size] == LATH_LIKE_ANY && !marked[prefix.size + 1];
    *out = lath_predicate_join(!negated, both, prefix_is_all ? 1 : 2);
    return LATH_OK;
}
