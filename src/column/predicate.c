#include "column/predicate.h"

lath_predicate lath_predicate_join(bool all, lath_predicate *children, size_t count) {
    lath_predicate joined = lath_predicate_constant(all);
    joined.children = children;
    for (size_t i = 0; i < count; i++) {
        if (lath_predicate_is_constant(&children[i], !all)) return children[i];
        if (!lath_predicate_is_constant(&children[i], all)) children[joined.child_count++] = children[i];
    }
    return joined.child_count == 1 ? children[0] : joined;
}

void lath_predicate_mark_columns(const lath_predicate *predicate, bool *used) {
    if (predicate->column.type) used[predicate->column.place] = true;
    if (predicate->other.type) used[predicate->other.place] = true;
    for (size_t i = 0; i < predicate->child_count; i++)
        lath_predicate_mark_columns(&predicate->children[i], used);
}

size_t lath_predicate_cuts_up_to(const lath_predicate *leaf, const lath_scalar *value) {
    size_t low = 0, high = leaf->cut_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lath_scalar_compare(&leaf->cuts[middle], value) <= 0) low = middle + 1;
        else high = middle;
    }
    return low;
}
