/* Column names that are never empty and never repeat. */
#ifndef LATH_CSV_NAMES_H
#define LATH_CSV_NAMES_H

#include "base/memory.h"

/* Replaces each name with a copy in `arena`. An empty one becomes `columnN`, and a repeat takes the first
 * of `_2`, `_3`, ... that no other column has. */
lath_status lath_csv_make_names_distinct(const char **names, size_t count, lath_arena *arena,
                                         lath_error *err);

#endif
