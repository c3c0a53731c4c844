/* What a predicate can tell about a part of the input without its rows. */
#include "column/matcher.h"
#include "kernels/compare.h"

/* Rebinding. */

static lath_status test_constants(lath_predicate leaf, const lath_column *column, const lath_column *other,
                                  lath_predicate *out, lath_error *err) {
    const lath_column columns[] = {*column, *other};
    leaf.column.place = 0;
    leaf.other.place = 1;
    lath_matcher matcher = {.predicate = &leaf};
    lath_rows rows = {0};
    lath_status status = lath_matcher_run(&matcher, &(lath_batch){1, columns}, &rows, err);
    lath_matcher_free(&matcher);
    *out = lath_predicate_constant(rows.count);
    return status;
}

static bool rebind_operand(lath_operand *operand, const lath_binding *bindings, bool any_type) {
    if (!operand->type) return true;
    lath_operand found = bindings[operand->place].column;
    if (!found.type || !(any_type || lath_scalars_agree(found.type, operand->type))) return false;
    *operand = found;
    return true;
}

static lath_status rebind_leaf(const lath_predicate *leaf, const lath_binding *bindings, lath_predicate *out,
                               lath_error *err) {
    const lath_column *column = bindings[leaf->column.place].constant;
    const lath_column *other = leaf->other.type ? bindings[leaf->other.place].constant : column;
    if (column && other) return test_constants(*leaf, column, other, out, err);
    *out = *leaf;
    /* What a decimal or an integer means beside a float depends on both types. */
    bool mixes_numbers =
        leaf->other.type && lath_type_is_float(leaf->column.type) != lath_type_is_float(leaf->other.type);
    bool is_known = rebind_operand(&out->column, bindings, leaf->kind == LATH_PREDICATE_NULL) &&
                    rebind_operand(&out->other, bindings, false);
    if (mixes_numbers)
        is_known &=
            out->column.type->id == leaf->column.type->id && out->other.type->id == leaf->other.type->id;
    if (!is_known) *out = lath_predicate_constant(true);
    return LATH_OK;
}

lath_status lath_predicate_rebind(const lath_predicate *predicate, const lath_binding *bindings,
                                  lath_arena *arena, lath_predicate *out, lath_error *err) {
    if (predicate->column.type) return rebind_leaf(predicate, bindings, out, err);
    lath_predicate *children = lath_arena_alloc(arena, predicate->child_count, sizeof *children);
    if (!children) return lath_fail_memory(err);
    for (size_t i = 0; i < predicate->child_count; i++)
        LATH_TRY(lath_predicate_rebind(&predicate->children[i], bindings, arena, &children[i], err));
    *out = lath_predicate_join(predicate->kind == LATH_PREDICATE_ALL, children, predicate->child_count);
    return LATH_OK;
}

/* Judging by contents. */

static bool may_have_nans(const lath_operand *column, const lath_contents *held) {
    return lath_type_is_float(column->type) && !held->lacks_nans;
}

static bool may_have_values(const lath_operand *column, const lath_contents *contents) {
    return !column->type || !contents[column->place].lacks_others ||
           may_have_nans(column, &contents[column->place]);
}

static bool may_pass_cuts(const lath_predicate *leaf, const lath_contents *held) {
    const lath_scalar nan = {.number = lath_wide_of(LATH_NAN_RANK)};
    if (may_have_nans(&leaf->column, held) && lath_predicate_cuts_up_to(leaf, &nan) % 2 != leaf->negated)
        return true;
    if (held->lacks_others) return false;
    size_t first = held->has_min ? lath_predicate_cuts_up_to(leaf, &held->min) : 0;
    size_t last = held->has_max ? lath_predicate_cuts_up_to(leaf, &held->max) : leaf->cut_count;
    if (!leaf->is_list || leaf->negated || !held->may_hold)
        return first != last || first % 2 != leaf->negated;
    for (size_t i = first - first % 2; i < last; i += 2)
        if (held->may_hold(held->context, &leaf->cuts[i])) return true;
    return false;
}

bool lath_predicate_may_pass(const lath_predicate *predicate, const lath_contents *contents) {
    if (!predicate->column.type) {
        bool all = predicate->kind == LATH_PREDICATE_ALL;
        for (size_t i = 0; i < predicate->child_count; i++)
            if (lath_predicate_may_pass(&predicate->children[i], contents) != all) return !all;
        return all;
    }
    const lath_contents *held = &contents[predicate->column.place];
    if (predicate->kind == LATH_PREDICATE_CUTS) return may_pass_cuts(predicate, held);
    if (predicate->kind == LATH_PREDICATE_NULL && !predicate->negated) return !held->lacks_nulls;
    return may_have_values(&predicate->column, contents) && may_have_values(&predicate->other, contents);
}
