/* Finding a struct's children by name, fast enough to look for each of very many. */
#ifndef LATH_COLUMN_FINDER_H
#define LATH_COLUMN_FINDER_H

#include "column/type.h"

/* Steps through a name without its case, spaces and underscores, but for those that part two digits.
 * `previous` is the last result, or 0 at the start. Returns 0 at the end. */
char lath_name_next_letter(const char **name, char previous);
bool lath_names_alike(const char *a, const char *b);

/* Set `parent`, and `arena` if there may be many searches: after a few, the children are sorted in it. */
typedef struct lath_finder {
    const lath_field *parent;
    lath_arena *arena;
    size_t searches;
    const lath_field **sorted;
} lath_finder;

/* Each gives a child's position, or SIZE_MAX. */

/* The first child called `name`. `guess` is tried before the others. */
size_t lath_find_exact(lath_finder *finder, const char *name, size_t guess);

/* That, or else the only one whose name is alike. */
size_t lath_find_alike(lath_finder *finder, const char *name, size_t guess);

/* One of the `*count` children that are called `name` but for case. */
size_t lath_find_any_case(lath_finder *finder, const char *name, size_t *count);

/* For each child of `field`, which child of `other` is the same member. */
void lath_find_counterparts(const lath_field *field, const lath_field *other, size_t *out);

#endif
