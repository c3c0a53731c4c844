/* Making the names of columns. */
#ifndef LATH_COLUMN_NAMES_H
#define LATH_COLUMN_NAMES_H

#include "base/memory.h"

/* Replaces each name with a copy in `arena`. An empty one becomes `columnN`, and a repeat takes the first
 * of `_2`, `_3`, ... that no other column has. */
lath_status lath_make_names_distinct(const char **names, size_t count, lath_arena *arena, lath_error *err);

/* The three as one name in `arena`, or NULL. */
const char *lath_join_names(lath_arena *arena, const char *first, const char *second, const char *third);

#endif
