/* A test of rows, bound to columns and their types.
 *
 * Negation is pushed into the leaves, which SQL's logic allows. So a node is only ever asked whether it is
 * true, and a leaf that meets a null is not, unless it tests for one. */
#ifndef LATH_COLUMN_PREDICATE_H
#define LATH_COLUMN_PREDICATE_H

#include "column/scalar.h"

typedef enum lath_predicate_kind {
    LATH_PREDICATE_ALL, /* true with no children */
    LATH_PREDICATE_ANY, /* false with no children */
    LATH_PREDICATE_NULL,
    LATH_PREDICATE_CUTS,  /* an odd number of `cuts` are at most the value */
    LATH_PREDICATE_LIKE,  /* the value fits `pattern`, as column/like.h has it */
    LATH_PREDICATE_LESS,  /* than `other` */
    LATH_PREDICATE_EQUAL, /* to `other` */
} lath_predicate_kind;

typedef struct lath_operand {
    size_t place; /* among the columns of a batch */
    const lath_type *type;
} lath_operand;

typedef struct lath_predicate {
    lath_predicate_kind kind;
    const struct lath_predicate *children;
    size_t child_count;

    bool negated;
    lath_operand column, other;
    lath_bytes pattern;
    /* In rising order. `x >= 5` is {5}, `x = 5` is {5, 6}, and `x < 5` is {5} negated.
     * The text after 'a' is 'a' and a zero byte. Text is followed by LATH_PADDING spare bytes. */
    const lath_scalar *cuts;
    size_t cut_count;
    bool is_list; /* the cuts are pairs, each around one value */
} lath_predicate;

static inline lath_predicate lath_predicate_constant(bool truth) {
    return (lath_predicate){.kind = truth ? LATH_PREDICATE_ALL : LATH_PREDICATE_ANY};
}

static inline bool lath_predicate_is_constant(const lath_predicate *predicate, bool truth) {
    return predicate->kind == lath_predicate_constant(truth).kind && !predicate->child_count;
}

/* All or any of `children`, which are borrowed and rearranged, with constants folded. */
lath_predicate lath_predicate_join(bool all, lath_predicate *children, size_t count);

/* Sets `used[place]` for each column that the predicate reads. */
void lath_predicate_mark_columns(const lath_predicate *predicate, bool *used);

/* How many of a leaf's cuts are at most `value`. */
size_t lath_predicate_cuts_up_to(const lath_predicate *leaf, const lath_scalar *value);

/* What a column is to some part of the input. All zero says that nothing is known about it. */
typedef struct lath_binding {
    lath_operand column;         /* where that part's batches have it, and as what; or a NULL type */
    const lath_column *constant; /* or one row of the predicate's type, which stands for all rows */
} lath_binding;

/* A predicate for that part, given a binding for each place. It passes all rows that the original does,
 * and others only if a column is unknown or of a type that does not agree. If it is constant and false,
 * the part need not be read. It lies in `arena`, and borrows from the original. */
lath_status lath_predicate_rebind(const lath_predicate *predicate, const lath_binding *bindings,
                                  lath_arena *arena, lath_predicate *out, lath_error *err);

/* What some rows of a column may hold. All zero is anything. */
typedef struct lath_contents {
    bool lacks_nulls, lacks_nans, lacks_others;
    bool has_min, has_max; /* of the others; a bound need not be a value itself */
    lath_scalar min, max;
    bool (*may_hold)(void *context, const lath_scalar *value); /* or NULL */
    void *context;
} lath_contents;

/* False if no row can pass, given the contents of each place. */
bool lath_predicate_may_pass(const lath_predicate *predicate, const lath_contents *contents);

#endif
